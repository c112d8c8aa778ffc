"""BOP's scores and tables: against the naive version, by hand, and between the languages."""

import json
import pickle
import shutil

import numpy as np
import pytest

import twinbench
from naive import bop as naive
from naive.bop_inputs import HALF_TURN, crowded, image_of, plate, pose_of, save
from support import FIXTURES
from support.parity import (
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)
from twinbench.demos import bop as demo
from twinbench.engine.bootstrap import resampler_of
from twinbench.engine.evaluation import Reading

ERRORS = ["vsd", "mssd", "mspd", "ad", "add", "adi", "proj", "re", "te", "rete"]
OPTIONS = {"errors": ",".join(ERRORS), "im_width": 80, "max_sym_disc_step": 0.3}
PLATES = FIXTURES / "bop/plates/toy_icbin-test.csv", FIXTURES / "bop/plates/data"


def assert_as_naive(metrics, world, quirks, **options):
    expected = naive.scores(world, ERRORS, quirks, step=0.3, width=80, **options)
    assert {key: metrics[key] for key in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("seed", "options", "protocol", "backend"),
    [
        (0, {}, "published", "native"),
        (1, {}, "strict", "portable"),
        (2, {"n_top": 0}, "strict", "native"),
        (3, {"n_top": 2, "visib_gt_min": 0.3}, "published", "portable"),
    ],
)
def test_crowded_scenes(matlab, tmp_path, seed, options, protocol, backend):
    world = crowded(seed)
    given = OPTIONS | options | {"protocol": protocol, "backend": backend}
    report = assert_same_outcome(matlab, "bop", *save(tmp_path, world), **given)
    quirks = naive.QUIRKS if protocol == "published" else ()
    assert_as_naive(report.metrics, world, quirks, **options)
    assert 0 < report.metrics["ar_vsd"] < 1
    assert_same_tables(matlab, report, report._tables(), 1e-8)


def test_each_quirk_works_alone(tmp_path):
    world = crowded(0)
    reading = Reading.of("bop", *save(tmp_path, world), OPTIONS)
    published = reading.report("published")
    for quirk in naive.QUIRKS:
        without = reading.report("published", frozenset({quirk}))
        assert_as_naive(without.metrics, world, naive.QUIRKS - {quirk})
        assert without.metrics != published.metrics, quirk
        assert quirk in {note.code for note in published.notes}


@pytest.mark.parametrize("unit", ["image", "scene"])
def test_weights_equal_repeated_units(tmp_path, unit):
    world = crowded(4, images=3)
    report = twinbench.evaluate("bop", *save(tmp_path, world), **OPTIONS, resample=unit)
    weights = dict(zip(report.table("units")["unit"], [3, 2, 0], strict=False))
    name = {"image": "{0}/{1}", "scene": "{0}"}[unit]
    repeated = [each for each in world["targets"] for _ in range(weights[name.format(*each)])]
    keys = report._headline()
    found = resampler_of(report, keys)(np.array([[*weights.values()]]))
    expected = naive.scores(world | {"targets": repeated}, ERRORS, step=0.3, width=80)
    assert found[0] == pytest.approx([expected[key] for key in keys])


@pytest.mark.parametrize(("dataset", "unit", "units"), [("lm", "image", 2), ("ycbv", "scene", 1)])
def test_videos_are_resampled_whole(matlab, dataset, unit, units):
    report = assert_same_outcome(matlab, "bop", *PLATES, dataset=dataset, bootstrap=10)
    assert (report.resampling["unit"], report.resampling["units"]) == (unit, units)


def test_the_breakdown(matlab, tmp_path):
    symmetric = plate(symmetries_discrete=[HALF_TURN.ravel().tolist()])
    cases = [  # The object, its estimate and its visibility.
        (1, pose_of(3), 1),
        (1, None, 0.1),
        (1, pose_of(degrees=(0, 0, 180)), 0.25),
        (1, pose_of(degrees=(30, 0, 0)), 0.6),
        (1, pose_of(5, z=1040), 1),
        (2, pose_of(20, degrees=(0, 0, 180)), 1),
    ]
    world = {
        "objects": {1: plate(), 2: symmetric},
        "images": {(1, k): image_of([(c[0], pose_of(), c[2])]) for k, c in enumerate(cases)},
        "targets": [(1, k, c[0], 1) for k, c in enumerate(cases)],
        "rows": [(1, k, c[0], 1, c[1], -1) for k, c in enumerate(cases) if c[1] is not None],
    }
    report = assert_same_outcome(matlab, "bop", *save(tmp_path, world), errors="re")
    assert_same_tables(matlab, report, report._tables(), 1e-8)
    assert report.table("errors")["count"].tolist() == [1, 1, 1, 1, 1, 0, 0, 0, 0, 0]
    assert report.table("by_object")["lateral"].tolist() == [0, 1]
    assert report.table("by_visibility")["instances"].tolist() == [1, 1, 1, 3]
    assert report.table("by_visibility")["flip"].tolist() == [0, 1, 0, 0]
    # The error re knows no symmetry, and no shift.
    assert sorted(report.table("worst")["item"]) == ["1/1/1", "1/2/1", "1/3/1", "1/5/2"]
    assert report.table("items")["score"].tolist() == [1, 0, 0, 0, 1, 0]


@pytest.mark.parametrize("backend", ["portable", "native"])
@pytest.mark.parametrize(
    ("rows", "instances", "recall"),
    [([], 1, 0), ([pose_of()], 1, 1), ([pose_of()], 0, 0), ([pose_of(np.nan)], 1, 0)],
)
def test_the_smallest_inputs(matlab, tmp_path, rows, instances, recall, backend):
    depth = np.full((480, 640), 2000, np.uint16)
    world = {
        "objects": {1: plate()},
        "images": {(1, 1): image_of([(1, pose_of(), 1)] * instances, depth)},
        "targets": [(1, 1, 1, 1)],
        "rows": [(1, 1, 1, 1, pose, 1) for pose in rows],
    }
    report = assert_same_outcome(matlab, "bop", *save(tmp_path, world), **OPTIONS, backend=backend)
    assert report.metrics["ar"] == report.metrics["auc_ad@10cm"] == recall
    assert_same_tables(matlab, report, report._tables())


def test_the_toolkits_summary_is_written_only_on_request(matlab, tmp_path):
    case = shutil.copytree(FIXTURES / "bop/plates", tmp_path / "case")
    files, before = (case / PLATES[0].name, case / "data"), sorted(tmp_path.rglob("*"))
    assert_same_outcome(matlab, "bop", *files)
    assert sorted(tmp_path.rglob("*")) == before

    twinbench.pose.evaluate_bop(*files, scores_dir=tmp_path / "py")
    matlab.run("twinbench.evaluate('bop', a{:}, 'scores_dir', b);", a=files, b=tmp_path / "m")
    recalls = {"": 1.85 / 3, "_mspd": 0.725, "_mssd": 0.6, "_vsd": 0.525}
    expected = {f"bop19_average_recall{end}": value for end, value in recalls.items()}
    for name in ("py", "m"):
        written = json.loads((tmp_path / name / "toy_icbin-test/scores_bop19.json").read_bytes())
        assert written == pytest.approx(expected | {"bop19_average_time_per_image": 0.5})
    assert_same_refusal(matlab, "bop", *files, "options:value", scores_dir=tmp_path, errors="mssd")


def test_merged_evaluators_equal_the_file(matlab, tmp_path):
    world = crowded(5, images=3)
    world["rows"].sort(key=lambda row: row[:2])
    pred, root = save(tmp_path, world)
    options = OPTIONS | {"dataset": "toy"}
    expected = json.loads(twinbench.evaluate("bop", pred, root, **options).to_json())
    evaluators = [twinbench.Evaluator("bop", root, **options) for _ in "ab"]
    make = "twinbench.Evaluator('bop', root, pairs{:})"
    matlab.run(f"a = {make}; b = {make};", root=root, pairs=sum(options.items(), ()))
    for file in [*root.rglob("*.json"), *root.rglob("*.ply")]:
        file.unlink()

    keys = list(world["images"])
    for name, evaluator, batch in zip("ab", evaluators, (keys[:2], keys[1:]), strict=True):
        for key in batch:
            rows = [row[2:5] for row in world["rows"] if row[:2] == key]
            ids, scores, poses = map(np.array, zip(*rows, strict=True))
            item = {"obj_id": ids, "score": scores, "pose": poses, "time": 0.5}
            evaluator.update({key: item})
            item |= {"scene_id": key[0], "im_id": key[1], "pose": np.moveaxis(poses, 0, 2)}
            matlab.run(f"{name}.update(item);", item=item)
    evaluators[0].merge(pickle.loads(pickle.dumps(evaluators[1])))
    matlab.run("a.merge(b); text = twinbench.to_json(a.compute());")
    assert json.loads(evaluators[0].compute().to_json()) == expected
    assert_same_report(expected, json.loads(matlab.get("text")))


def test_the_demos_print_the_same(matlab, tmp_path, capsys):
    demo.run(None, tmp_path / "py")
    printed = capsys.readouterr().out
    assert "ADD is 100 mm and MSSD is 0 mm." in printed
    assert f"ar_mssd is {(10 + 9 + 7 + 5) / 40:.6f}" in printed
    assert "ap is 0.500000" in printed
    assert matlab.run("twinbench.demos.bop('', f);", f=tmp_path / "m") == printed
