"""BOP's files as people save and damage them, its check, its mix-ups and its limits."""

import shutil

import numpy as np
import pytest
from PIL import Image

import twinbench
from naive.bop_inputs import disturbed, image_of, plate, pose_of, random_pose, save
from support import FIXTURES
from support.capped import capped_outcomes
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

SCENE = "test/000001"
ROW = "1,1,1,0.9,1 0 0 0 1 0 0 0 1,-100 0 1000,0.25"


@pytest.fixture
def plates(tmp_path):
    case = shutil.copytree(FIXTURES / "bop/plates", tmp_path / "case")
    return case / "toy_icbin-test.csv", case / "data"


def replace_in(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def codes(notes):
    return {note.code: note.count for note in notes}


@pytest.mark.parametrize(
    ("old", "new", "problems"),
    [
        ("scene_id,im_id,obj_id,score,R,t,time\n", "", {}),
        (",", " , ", {}),
        (",", ";", {"csv-form": 1}),
        (",", "\t", {"csv-form": 1}),
        (",-100 0 1000,", ',"-100 0 1000",', {"csv-form": 1}),
        ("\n1,2,2,", "\n1,2.0,2,", {"csv-form": 1}),
        ("0.75\n", "0.75\n\n \n", {"blank-line": 2}),
        ("0.75\n", "7.5E-1", {}),
        ("0.75\n", "0.75,\n,,,,,,\n", {"blank-line": 1, "csv-form": 1}),
    ],
)
def test_other_forms_of_a_result(matlab, plates, old, new, problems):
    replace_in(plates[0], old, new)
    report = assert_same_outcome(matlab, "bop", *plates, errors="mssd")
    assert (report.metrics["ar_mssd"], report.metrics["time_per_image"]) == pytest.approx(
        (0.6, 0.5)
    )
    assert codes(assert_same_findings(matlab, "bop", *plates).problems) == problems


def test_every_malformed_row_is_listed(matlab, plates):
    faults = [("0.9", "nan"), ("0.9", "0,9"), ("1,1,1", "1,1.5,1"), (" 1,-100", ",1 -100")]
    faults += [(",0.25", ""), ("1000", "1_000"), ("1000", "1-2"), ("1,1,1", "1,1,1e400")]
    plates[0].write_text("\n".join([ROW, *(ROW.replace(*fault) for fault in faults)]))
    report = assert_same_outcome(matlab, "bop", *plates, errors="mssd")
    assert codes(report.notes)["set-aside"] == len(faults)
    findings = assert_same_findings(matlab, "bop", *plates)
    assert codes(findings.problems) == {"twinbench:bop:line": len(faults)}
    assert findings.coverage == {"unit": "image", "answered": 1, "total": 2}


@pytest.mark.parametrize("text", ["", "scene_id,im_id,obj_id,score,R,t,time"])
def test_a_result_without_rows_scores_nothing(matlab, plates, text):
    plates[0].write_text(text)
    report = assert_same_outcome(matlab, "bop", *plates)
    assert (report.metrics["ar"], report.metrics["time_per_image"]) == (0, -1)
    assert codes(assert_same_findings(matlab, "bop", plates[0]).problems) == {"no-estimates": 1}


def test_columns_in_another_order_are_refused(matlab, plates):
    replace_in(plates[0], "im_id,obj_id", "obj_id,im_id")
    assert "line 1:" in str(assert_same_refusal(matlab, "bop", *plates, "bop:line"))


@pytest.mark.parametrize(
    ("times", "expected", "mismatches"),
    [((1, 1.0009), 1, 0), ((1, 1.002), -1, 1), ((1, -1), -1, 0), ((-1, 1, 2), -1, 0)],
)
def test_times(matlab, plates, times, expected, mismatches):
    plates[0].write_text("".join(f"{ROW.replace('0.25', str(time))}\n" for time in times))
    report = assert_same_outcome(matlab, "bop", *plates, errors="re")
    assert report.metrics["time_per_image"] == expected
    assert codes(report.notes).get("time-mismatch", 0) == mismatches


@pytest.mark.parametrize(
    ("name", "options", "folder", "recall"),
    [  # The second plate's MSPD is 6 pixels, which passes 5 only in a wider image.
        ("a_LMO-val_b-c.v2.csv", {}, "val", 0.5),
        ("a_hb-test.csv", {}, "test_primesense", 0.5),
        ("a_hb-test-kinect.csv", {}, "test_kinect", 0.75),
        ("my_best-run.csv", {"dataset": "itodd"}, "test", 0.75),
        ("a_mine-test.csv", {"im_width": 800, "split": "val"}, "val", 0.75),
    ],
)
def test_the_name_settles_the_data_set(matlab, plates, name, options, folder, recall):
    (plates[1] / "test").rename(plates[1] / folder)
    pred = plates[0].rename(plates[0].with_name(name))
    report = assert_same_outcome(matlab, "bop", pred, plates[1], errors="mspd", **options)
    assert report.metrics["recall_mspd@5px"] == recall


@pytest.mark.parametrize(("name", "cause"), [("results.csv", "name"), ("a_b-test.csv", "width")])
def test_an_unknown_data_set_needs_options(matlab, plates, name, cause):
    pred = plates[0].rename(plates[0].with_name(name))
    assert_same_refusal(matlab, "bop", pred, plates[1], f"bop:{cause}")
    assert assert_same_findings(matlab, "bop", pred, plates[1]).fit == (cause == "width")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("test_targets_bop19.json", '"im_id": 2', '"im_id": 1', "bop:truth"),
        ("test_targets_bop19.json", '"im_id": 2', '"im_id": 3', "bop:truth"),
        ("test_targets_bop19.json", '"im_id": 2', '"im_id": "2"', None),
        ("test_targets_bop19.json", '"scene_id": 1', '"scene_id": 9', "file:missing"),
        (f"{SCENE}/scene_gt.json", '"2":', '"000002":', None),
        (f"{SCENE}/scene_gt.json", "-100.0", "null", "bop:truth"),
        (f"{SCENE}/scene_gt_info.json", '{"visib_fract": 1}, ', "", "bop:truth"),
        (f"{SCENE}/scene_camera.json", "0.0, 0.0, 1.0", "320.0, 240.0, 1.0", "bop:truth"),
        ("models_eval/models_info.json", "100", "0", "bop:truth"),
        ("models_eval/models_info.json", "[[-1.0, ", "[[", "pose:symmetries"),
        ("models_eval/obj_000002.ply", "vertex_indices", "other", "pose:model"),
    ],
)
def test_faults_in_the_data_set(matlab, plates, name, old, new, cause):
    replace_in(plates[1] / name, old, new)
    if cause:
        assert_same_refusal(matlab, "bop", *plates, cause)
    else:
        assert assert_same_outcome(matlab, "bop", *plates).metrics["ar_mssd"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("suffix", "value", "dtype"),
    [
        ("png", 0, np.uint16),
        ("png", 257 * 8, np.uint16),
        ("tif", 4000, np.uint16),
        ("tif", 4000.5, np.float32),
    ],
)
def test_forms_of_depth(matlab, plates, suffix, value, dtype):
    for file in plates[1].rglob("*.png"):
        file.unlink()
        Image.fromarray(np.full((480, 640), value, dtype)).save(file.with_suffix(f".{suffix}"))
    assert assert_same_outcome(matlab, "bop", *plates).metrics["ar_vsd"] == pytest.approx(0.525)


def test_depth_of_eight_bits_is_refused(matlab, plates, monkeypatch):
    monkeypatch.setattr("twinbench.scorers.bop.layout.read_image", lambda _: Image.new("L", (4, 3)))
    with pytest.raises(twinbench.InputError, match="cut it to 8"):
        twinbench.evaluate("bop", *plates)
    monkeypatch.undo()

    Image.new("L", (640, 480), 9).save(plates[1] / SCENE / "depth/000002.png")
    assert_same_refusal(matlab, "bop", *plates, "bop:depth")
    shutil.rmtree(plates[1] / SCENE / "depth")
    assert "mssd,mspd" in str(assert_same_refusal(matlab, "bop", *plates, "file:missing"))


def inverted(pose):
    return np.linalg.inv(np.vstack([pose, [0, 0, 0, 1]]))[:3]


MIXUPS = {
    "metres": lambda rng, pose: pose / [1, 1, 1, 1000],
    "transposed-rotation": lambda rng, pose: np.column_stack([pose[:, :3].T, pose[:, 3]]),
    "inverted-pose": lambda rng, pose: inverted(pose),
}
WEAK = {
    "noisy": lambda rng, pose: disturbed(rng, pose, 40),
    "random": lambda rng, pose: random_pose(rng),
    "constant": lambda rng, pose: pose_of(z=0),
}


@pytest.mark.parametrize("kind", MIXUPS | WEAK)
def test_mixups(matlab, tmp_path, kind):
    rng, world = np.random.default_rng(1), {"objects": {1: plate()}, "images": {}, "rows": []}
    for k in range(40):
        poses = [random_pose(rng) for _ in range(3)]
        world["images"][1, k] = image_of([(1, pose, 1) for pose in poses])
        guesses = [(MIXUPS | WEAK)[kind](rng, disturbed(rng, pose, 2)) for pose in poses]
        world["rows"] += [(1, k, 1, rng.random(), pose, 1) for pose in guesses]
    pred, root = save(tmp_path, world | {"targets": [(1, k, 1, 3) for k in range(40)]})
    expected = {kind} & MIXUPS.keys()
    assert codes(assert_same_findings(matlab, "bop", pred, root).problems).keys() == expected
    assert (
        codes(twinbench.evaluate("bop", pred, root, errors="te").notes).keys() & MIXUPS == expected
    )

    (root / SCENE / "scene_gt.json").unlink()
    for gt, total in ((root, 40), (None, None)):
        findings = assert_same_findings(matlab, "bop", pred, gt)
        assert codes(findings.problems).keys() == expected & {"metres"}
        assert findings.coverage["total"] == total


def test_limits(tmp_path):
    turns = [{"axis": [0, 0, 1], "offset": [0, 0, 0]}]
    world = {
        "objects": {1: plate(symmetries_continuous=turns)},
        "images": {(1, 1): image_of([(1, pose_of(), 1)] * 1500)},
        "targets": [(1, 1, 1, 1500)],
        "rows": [(1, 1, 1, 1, pose_of(), 1)] * 1500,
    }
    files = save(tmp_path, world)
    assert capped_outcomes("bop", *files, errors="mssd") == ("twinbench:limit:pairs",) * 2
    outcomes = capped_outcomes("bop", *files, errors="mssd", max_sym_disc_step=1e-6)
    assert outcomes == ("twinbench:limit:symmetries",) * 2
