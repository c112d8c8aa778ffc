"""Which data set a BOP result and a folder are of, and what is said when files are missing."""

import json
import shutil

import pytest

import twinbench
from naive.bop_inputs import HALF_TURN, image_of, plate, pose_of, save
from support import FIXTURES
from support.bridge import MatlabError
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

LMO_OBJECTS = [1, 5, 6, 8, 9, 10, 11, 12]
SCENE = "test/000001"


def saved(folder, name, poses, split="test", suffix="", **info):
    """One image with a plate for each object of `poses`, which holds its estimate."""
    world = {
        "objects": {k: plate(**info) for k in poses},
        "images": {(1, 1): image_of([(k, pose_of(), 1) for k in poses])},
        "targets": [(1, 1, k, 1) for k in poses],
        "rows": [(1, 1, k, 1, pose, 1) for k, pose in poses.items()],
    }
    pred, root = save(folder, world, name, split)
    for file in list(root.rglob("scene_*.json")):
        file.rename(file.with_stem(file.stem + suffix))
    return pred, root


def codes(notes):
    return {note.code: note.count for note in notes}


def refusal(matlab, pred, root, cause, **options):
    """Return the message, which must be the same in both languages."""
    options = {"errors": "mssd"} | options
    message = str(assert_same_refusal(matlab, "bop", pred, root, cause, **options))
    with pytest.raises(MatlabError) as raised:
        matlab.run("twinbench.evaluate('bop', a{:});", a=[pred, root, *sum(options.items(), ())])
    assert message in str(raised.value)
    return message


@pytest.mark.parametrize(
    ("name", "split", "suffix", "width", "by_add", "by_adi", "objects"),
    [
        ("hopev2", "test", "", 1920, 28, None, 28),
        ("handal", "test", "", 1920, 34, 35, 40),
        ("hbs", "test_primesense", "", 640, 33, 29, 16),
        ("ipd", "test", "_photoneo", 2064, 0, 8, 10),
        ("xyzibd", "test", "_xyz", 1440, 4, 17, 15),
        ("itoddmv", "test", "_3dlong", 1280, 26, 27, 28),
    ],
)
def test_the_newer_data_sets(matlab, tmp_path, name, split, suffix, width, by_add, by_adi, objects):
    # Each plate is half a turn off, which only ADI forgives, and 9 mm or 4.5 pixels aside.
    turned = {k: pose_of(9) @ HALF_TURN for k in (by_add, by_adi) if k is not None}
    symmetric = {"symmetries_discrete": [HALF_TURN.ravel().tolist()]}
    files = saved(tmp_path, f"a_{name}-test.csv", turned, split, suffix, **symmetric)
    report = assert_same_outcome(matlab, "bop", *files, errors="ad,mspd")
    assert report.metrics[f"obj{by_add}/recall_ad@0.1d"] == 0
    assert report.metrics["mean/recall_ad@0.1d"] == (by_adi is not None) / objects
    assert codes(report.notes).keys() == {"absent-objects-in-mean"}
    assert assert_same_findings(matlab, "bop", *files).fit

    for share, recall in ((0.999, 1), (1.001, 0)):
        aside = {by_add: pose_of(2 * 5 * width / 640 * share)}
        files = saved(tmp_path / str(recall), f"a_{name}-test.csv", aside, split, suffix)
        assert twinbench.evaluate("bop", *files, errors="mspd").metrics["recall_mspd@5px"] == recall


def test_a_data_set_with_several_sensors(matlab, tmp_path):
    files = saved(tmp_path, "a_ipd-test.csv", {0: pose_of()})
    assert "by vsd" in refusal(matlab, *files, "options:value", errors="mssd,vsd")
    report = assert_same_outcome(matlab, "bop", *files, errors="mssd")
    assert (report.metrics["ar_mssd"], codes(report.notes)) == (1, {"no-sensor-suffix": 1})
    (files[1] / SCENE / "scene_gt.json").rename(files[1] / SCENE / "scene_gt_cam1.json")
    assert "scene_gt_photoneo.json" in refusal(matlab, *files, "file:missing")
    assert assert_same_findings(matlab, "bop", *files).fit


def test_fisheye_cameras_are_refused_but_checked(matlab, tmp_path):
    files = saved(tmp_path, "a_hot3d-test.csv", {1: pose_of()}, suffix="_rgb")
    assert "fisheye" in refusal(matlab, *files, "bop:fisheye")
    assert assert_same_findings(matlab, "bop", *files).fit
    files = saved(tmp_path / "pinhole", "a_hot3d-test.csv", {1: pose_of() @ HALF_TURN})
    assert assert_same_outcome(matlab, "bop", *files, errors="ad").metrics["recall_ad@0.1d"] == 1


@pytest.mark.parametrize(
    ("options", "count"),
    [({"dataset": "handal"}, 1), ({"dataset": "handal", "vsd_delta": 15}, None), ({}, None)],
)
def test_an_assumed_tolerance_is_noted(matlab, options, count):
    case = FIXTURES / "bop/plates"
    files = case / "toy_icbin-test.csv", case / "data"
    report = assert_same_outcome(matlab, "bop", *files, errors="vsd", **options)
    assert codes(report.notes).get("assumed-delta") == count


@pytest.mark.parametrize(
    ("name", "folder", "objects", "other"),
    [
        ("ycbv", "data", LMO_OBJECTS, "the objects of lmo"),
        ("tless", "LM-O", [1], "the name of lmo"),
        ("lmo", "data", range(1, 22), "the objects of tyol or ycbv"),
        ("ycbv", "data", range(1, 16), None),  # Its first objects, although lm has just these.
        ("lmo", "lmo", [1, 2], None),
        ("hopev2", "hope", [1], None),
        ("mine", "lmo", LMO_OBJECTS, None),
    ],
)
def test_the_folder_of_another_data_set(matlab, tmp_path, name, folder, objects, other):
    pred, root = saved(tmp_path, f"a_{name}-test.csv", dict.fromkeys(objects, pose_of()))
    root = root.rename(root.with_name(folder))
    if other:
        message = refusal(matlab, pred, root, "bop:dataset")
        assert f"is for {name}," in message
        assert other in message
        problems = assert_same_findings(matlab, "bop", pred, root).problems
        assert codes(problems) == {"twinbench:bop:dataset": 1}
    else:
        report = assert_same_outcome(matlab, "bop", pred, root, errors="te")
        assert report.metrics["recall_te@5cm"] == 1
        assert codes(report.notes).get("unlisted-objects") == (1 if name == "lmo" else None)


def test_a_result_for_other_images(matlab, tmp_path):
    pred, root = saved(tmp_path, "a_ycbv-test.csv", {1: pose_of()})
    text = pred.read_text()
    pred.write_text(text.replace("\n1,1,1,", "\n48,1,1,"))
    assert "scene 48, image 1" in refusal(matlab, pred, root, "bop:noMatch")
    assert "twinbench:bop:noMatch" in codes(
        assert_same_findings(matlab, "bop", pred, root).problems
    )
    pred.write_text(text.replace("\n1,1,1,", "\n1,1,2,"))  # Only the object is wrong.
    assert assert_same_outcome(matlab, "bop", pred, root, errors="mssd").metrics["ar_mssd"] == 0


@pytest.mark.parametrize("mark", [" (1)", "(2)", " - Copy"])
def test_the_name_of_a_copy(matlab, tmp_path, mark):
    files = saved(tmp_path, f"toy_icbin-test{mark}.csv", {1: pose_of()})
    report = assert_same_outcome(matlab, "bop", *files, errors="mssd")
    assert (report.metrics["ar_mssd"], report.options["split"]) == (1, "test")
    assert codes(assert_same_findings(matlab, "bop", files[0]).problems) == {"result-name": 1}
    assert twinbench.check("bop", files[0], dataset="icbin").fit


@pytest.mark.parametrize(
    ("removed", "words"),
    [
        ("test_targets_bop19.json", "targets_file"),
        (f"{SCENE}/scene_gt.json", "withhold"),
        (f"{SCENE}/scene_gt_info.json", "visibility"),
        (f"{SCENE}/scene_camera.json", "camera matrix"),
        (SCENE, "a target names scene 1"),
        ("test", "The result file's name"),
        ("models_eval", "archive of models"),
    ],
)
def test_a_missing_file_is_explained(matlab, tmp_path, removed, words):
    pred, root = saved(tmp_path, "a_icbin-test.csv", {1: pose_of()})
    shutil.move(root / removed, tmp_path)
    assert words in refusal(matlab, pred, root, "file:missing")


def test_targets_that_are_elsewhere_or_for_detection(matlab, tmp_path):
    pred, root = saved(tmp_path, "a_icbin-test.csv", {1: pose_of()})
    root = root.rename(tmp_path / "icbin")
    assert "own folder" in refusal(matlab, pred, tmp_path, "file:missing")
    images = (root / "test_targets_bop19.json").rename(root / "test_targets_bop24.json")
    images.write_text(json.dumps([{"scene_id": 1, "im_id": 1}]))
    assert "detection" in refusal(matlab, pred, root, "file:missing")
    assert "detection" in refusal(matlab, pred, root, "bop:truth", targets_file=images)


FLAT, AXIS = HALF_TURN.ravel().tolist(), {"axis": [0, 0, 1], "offset": [0, 0, 0]}


@pytest.mark.parametrize(
    ("kind", "value", "is_read"),
    [
        ("discrete", [FLAT, HALF_TURN.tolist()], True),
        ("discrete", FLAT, True),
        ("discrete", HALF_TURN.tolist(), True),
        ("discrete", [[*FLAT[:15], True]], False),
        ("discrete", [[FLAT[:8], FLAT[8:]]], False),
        ("discrete", {}, False),
        ("continuous", AXIS, True),
        ("continuous", [AXIS | {"axis": [[0], [0], [1]]}], True),
        ("continuous", [AXIS | {"axis": [0, 0, True]}], False),
        ("continuous", {}, False),
        ("continuous", "", False),
        ("continuous", None, False),
    ],
)
def test_forms_of_a_symmetry(matlab, tmp_path, kind, value, is_read):
    info = {f"symmetries_{kind}": value}
    files = saved(tmp_path, "a_icbin-test.csv", {1: pose_of() @ HALF_TURN}, **info)
    if is_read:
        assert assert_same_outcome(matlab, "bop", *files, errors="mssd").metrics["ar_mssd"] == 1
    else:
        assert "object 1:" in refusal(matlab, *files, "pose:symmetries")


def test_a_misspelt_symmetry_is_noted(matlab, tmp_path):
    files = saved(tmp_path, "a_icbin-test.csv", {1: pose_of()}, Symmetry_discrete=[FLAT])
    report = assert_same_outcome(matlab, "bop", *files, errors="mssd")
    assert codes(report.notes) == {"symmetry-keys": 1}


def test_lists_of_one_as_jsonencode_writes_them(matlab, tmp_path):
    pred, root = saved(tmp_path, "a_icbin-test.csv", {1: pose_of(12)})
    expected = twinbench.evaluate("bop", pred, root, errors="mssd")
    for file in [root / "test_targets_bop19.json", *root.rglob("scene_gt*.json")]:
        file.write_text(file.read_text().replace("[{", "{").replace("}]", "}"))
    report = assert_same_outcome(matlab, "bop", pred, root, errors="mssd")
    assert (report.metrics["ar_mssd"], report.signature) == (0.8, expected.signature)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("test_targets_bop19.json", '"obj_id": 2', '"obj_id": "0_2"', "target 2: it needs obj_id"),
        ("test_targets_bop19.json", '"obj_id": 2', '"obj_id": "2+0i"', "target 2: it needs obj_id"),
        (f"{SCENE}/scene_gt_info.json", "1}]", "true}]", "image 1: it needs visib_fract"),
        (f"{SCENE}/scene_gt.json", '{"1":', '{"01": [], "1":', "Keep one"),
        (f"{SCENE}/scene_gt.json", '{"1":', '{"a":', 'no key "1"'),
    ],
)
def test_a_fault_in_the_truth_has_its_place(matlab, tmp_path, name, old, new, words):
    pred, root = saved(tmp_path, "a_icbin-test.csv", {1: pose_of(), 2: pose_of()})
    (root / name).write_text((root / name).read_text().replace(old, new))
    assert words in refusal(matlab, pred, root, "bop:truth")
