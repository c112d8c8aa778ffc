"""Synthetic pose systems with one planted defect each, on StereOBJ-1M and both of BOP's tasks.

Poses are (frames, objects, 3, 4), in millimetres.
"""

import itertools
from functools import partial

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import twinbench
from naive import bop_inputs, stereobj
from naive.pose_systems import joined, rotations
from support.parity import assert_same_outcome, assert_same_tables
from twinbench.core import catalog

TABLES = ["causes", "worst", "shapes", "drawn_facts", "drawn_cells", "signed_errors", "errors"]
TASKS = ("stereobj", "localization", "detection")
IDS, CLASSES, FRAMES = (1, 5, 6), ("hammer", "tape_measure", "wrench"), 12
# A half turn maps it onto itself, and its diameter is 108.
BOX = np.array([*itertools.product([-40, 40], [-30, 30], [-20, 20])], float)
SOME = np.s_[::3, 1]


def scene(seed=0):
    """Three objects in a row, 25 cm apart."""
    rng = np.random.default_rng(seed)
    places = rng.normal([[-250, 0, 900], [0, 0, 900], [250, 0, 900]], 15, (FRAMES, 3, 3))
    return joined(rotations(rng, (FRAMES, 3)), places)


def shifted(poses, shift):
    return joined(poses[..., :3], poses[..., 3] + shift)


def turned(poses, degrees):
    turn = Rotation.from_rotvec(degrees, degrees=True).as_matrix()
    return joined(turn @ poses[..., :3], poses[..., 3])


def noisy(truth, seed=1):
    rng = np.random.default_rng(seed)
    rotation = rotations(rng, truth.shape[:2], 0.5) @ truth[..., :3]
    return joined(rotation, rng.normal(truth[..., 3], 1.5))


def inputs(folder, task, truth, pred, more=()):
    """Return a benchmark with its two files, and its options. `more` are further rows of BOP's."""
    places = [*np.ndindex(truth.shape[:2])]
    given = [place for place in places if np.isfinite(pred[place]).all()]
    if task == "stereobj":
        files = []
        for name, poses, kept in (("pred", pred, given), ("gt", truth, places)):
            flat = {(CLASSES[k], "s", f"{f:06}"): poses[f, k] / [1, 1, 1, 1000] for f, k in kept}
            files.append(stereobj.write_json(folder / f"{name}.json", stereobj.nested(flat)))
        models = stereobj.write_models(folder / "objects", dict.fromkeys(CLASSES, BOX / 1000))
        return ("stereobj", *files), {"objects_dir": models}
    box = {"points": BOX, "faces": [[0, 1, 2]], "info": {"diameter": 108}}
    world = {
        "objects": dict.fromkeys(IDS, box),
        "images": {
            (1, f): bop_inputs.image_of([(k, pose, 1) for k, pose in zip(IDS, each, strict=True)])
            for f, each in enumerate(truth)
        },
        "targets": [(1, f, IDS[k], 1) for f, k in places],
        "rows": [*((1, f, IDS[k], 0.9 - f / 100, pred[f, k], 1) for f, k in given), *more],
    }
    files = bop_inputs.save(folder, world, "mine_lmo-test.csv")
    options = {"errors": "mssd,mspd", "targets_file": files[1] / "test_targets_bop19.json"}
    return ("bop", *files), options | {"task": task}


def scored(folder, *arguments, **more_options):
    given, options = inputs(folder, *arguments)
    return twinbench.evaluate(*given, **options | more_options)


def in_both(matlab, folder, *arguments, **more_options):
    given, options = inputs(folder, *arguments)
    report = assert_same_outcome(matlab, *given, **options | more_options, tolerance=1e-9)
    assert_same_tables(matlab, report, TABLES, 1e-7)
    listed = {cause["name"] for cause in catalog.entry(given[0]).explain["causes"]}
    assert set(report.table("causes")["cause"]) <= listed
    return report


def assert_first(report, cause, mended):
    causes = report.table("causes")
    metric = causes["metric"][0]
    assert causes["cause"][0] == report.table("worst")["cause"][0] == cause
    assert causes["mended"][0] == pytest.approx(mended.metrics[metric], abs=1e-9)
    assert causes["regained"][0] == pytest.approx(mended.metrics[metric] - report.metrics[metric])


DEFECTS = {
    "missing": lambda truth: truth[SOME] * np.nan,
    "another object": lambda truth: joined(truth[SOME][..., :3], 1.2 * truth[::3, 2, :, 3]),
    "elsewhere": lambda truth: shifted(truth[SOME], [0, 200, 0]),
    "flip": lambda truth: truth[SOME] * [-1, -1, 1, 1],
    "rotation": lambda truth: turned(truth[SOME], [0, 35, 0]),
    "depth": lambda truth: truth[SOME] * [1, 1, 1, 1.05],
    "lateral": lambda truth: shifted(truth[SOME], [25, 0, 0]),
}


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("cause", DEFECTS)
def test_a_defect_of_some_estimates_is_the_first_cause(matlab, tmp_path, task, cause):
    truth = scene()
    # The others are a little off, in a way that is not the defect.
    signs = np.resize([1, -1], (FRAMES, 3, 1))
    pred = shifted(truth, signs * np.array([0, 0, 1] if cause == "lateral" else [0, 1, 0]))
    mended = pred.copy()
    pred[SOME], mended[SOME] = DEFECTS[cause](truth), truth[SOME]
    # test_causes_rare.py compares the other causes with MATLAB's.
    is_compared = (cause, task) in [("missing", "detection"), ("flip", "stereobj")]
    report = (partial(in_both, matlab) if is_compared else scored)(
        tmp_path / "given", task, truth, pred
    )
    assert_first(report, cause, scored(tmp_path / "mended", task, truth, mended))
    errors = dict(zip(*[report.table("errors")[name] for name in ("error", "count")], strict=True))
    assert report.table("causes")["count"][0] == errors[cause] == sum(errors.values()) == 4
    assert ("prediction" in report.table("shapes")["role"]) or cause == "missing"
    if cause == "another object":
        names = ("tape_measure", "wrench") if task == "stereobj" else ("can", "cat")
        assert report.table("worst")["caption"][0] == "The estimate of {} lies on {}.".format(
            *names
        )


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("cause", "axis", "size"),
    [
        ("depth bias", 2, 12),
        ("lateral bias", 0, -12),
        ("rotation bias", 4, 10),
        ("lateral bias", 1, 90),
    ],
)
def test_a_bias_is_the_first_cause(matlab, tmp_path, task, cause, axis, size):
    truth, unit = scene(), np.eye(6)[axis]
    pred = turned(shifted(noisy(truth), size * unit[:3]), size * unit[3:])
    pred[0, 0] = shifted(truth[0, 0], [0, 400, 0])
    is_compared = size < 90 and task == ("localization" if axis == 2 else "stereobj")
    report = (partial(in_both, matlab) if is_compared else scored)(
        tmp_path / "given", task, truth, pred
    )

    between = (pred[..., :3] @ truth[..., :3].swapaxes(2, 3)).reshape(-1, 3, 3)
    turns = Rotation.from_matrix(between).as_rotvec(degrees=True)
    offsets = np.hstack([(pred - truth)[..., 3].reshape(-1, 3), turns])[1:]
    signed, median = report.table("signed_errors"), np.median(offsets, axis=0)
    assert signed["unit"] == ["mm"] * 3 + ["degrees"] * 3
    assert signed["p10"] == pytest.approx(np.percentile(offsets, 10, axis=0))
    assert signed["median"] == pytest.approx(median)
    assert signed["bias"] == pytest.approx(median * unit)
    mended = turned(shifted(pred, -(median * unit)[:3]), -(median * unit)[3:])
    assert_first(report, cause, scored(tmp_path / "mended", task, truth, mended))


def test_noise_and_gross_misses_are_no_bias():
    models = dict.fromkeys(CLASSES, BOX / 1000)
    for seed in range(25):
        truth = scene(seed)
        pred = noisy(truth, 100 + seed)
        # A third of all estimates lie on their right-hand neighbours.
        pred[::2, :2, :, 3] = truth[::2, 1:, :, 3]
        given = [
            {
                (CLASSES[k], "s", str(f)): each[f, k] / [1, 1, 1, 1000]
                for f, k in np.ndindex(FRAMES, 3)
            }
            for each in (pred, truth)
        ]
        report = twinbench.evaluate("stereobj", *given, models=models)
        signed = report.table("signed_errors")
        assert not any("bias" in cause for cause in report.table("causes")["cause"])
        assert not signed["bias"].any()
        assert np.abs([signed["p10"], signed["p90"]]).max() < 5


def test_a_symmetric_turn_is_no_error(matlab, tmp_path):
    truth = scene()
    pred = truth.copy()
    pred[:, 1] *= [-1, -1, 1, 1]
    report = in_both(matlab, tmp_path, "stereobj", truth, pred, symmetric="tape_measure")
    assert report.table("causes")["cause"] == report.table("worst")["item"] == []
    assert report.table("signed_errors")["count"].tolist() == [36, 36, 36, 24, 24, 24]


@pytest.mark.parametrize(("cause", "shift"), [("duplicate", 30), ("false estimate", 300)])
def test_spare_estimates_in_detection(matlab, tmp_path, cause, shift):
    truth = scene()
    more = [(1, f, 5, (f + 1) * 1e300, shifted(truth[f, 1], [0, shift, 0]), 1) for f in range(4)]
    evaluate = partial(in_both, matlab) if cause == "duplicate" else scored
    report = evaluate(tmp_path / "given", "detection", truth, truth, more, protocol="strict")
    assert_first(report, cause, scored(tmp_path / "mended", "detection", truth, truth))
    assert [report.table("causes")[name].tolist() for name in ("count", "out_of")] == [[4], [40]]
    assert report.table("worst")["item"] == [f"1/{f}/5" for f in (3, 2, 1, 0)]


@pytest.mark.parametrize("task", TASKS)
def test_a_perfect_system_has_no_cause(matlab, tmp_path, task):
    # A false estimate that comes last costs nothing.
    last = [(1, 0, 5, 0, bop_inputs.pose_of(), 1)]
    given = tmp_path, task, scene()[:2], scene()[:2], last
    report = in_both(matlab, *given) if task == "localization" else scored(*given)
    assert report.table("causes")["cause"] == []
