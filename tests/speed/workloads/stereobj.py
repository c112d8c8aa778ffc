"""A whole synthetic submission, from files to the table, against a distance matrix per frame."""

import numpy as np

import twinbench
from naive import stereobj as naive
from speed.measure import (
    Row,
    Timing,
    bootstrap_row,
    check_agreement,
    growth_row,
    recorded,
    time_call,
    time_octave_eval,
    time_python_eval,
)
from twinbench.core import catalog

POSES = 200_000
MODEL_POINTS = 2_620
PUBLISHED_POINTS = 1_024
SAMPLED_FRAMES = 10
FRAMES_IN_SEQUENCE = 500
# The published script's recorded CPU seconds for a frame, by whether its class is symmetric.
PUBLISHED_SECONDS = {True: 0.015, False: 0.001}


def rows(folder):
    models, pred, gt = synthetic_submission(POSES)
    objects = naive.write_models(folder / "objects", models)
    inputs = write_inputs(folder, pred, gt)
    sample = [key for name in models for key in [k for k in gt if k[0] == name][:SAMPLED_FRAMES]]
    baseline = distance_matrices(models, pred, gt, sample).scaled(POSES / len(sample))

    report = twinbench.evaluate("stereobj", *inputs, objects_dir=objects, backend="native")
    errors = dict(zip(gt, report.table("frames")["error"], strict=True))
    check_agreement([errors[key] for key in sample], baseline.answer)

    work = f"{POSES:,} poses of {len(models)} classes, files to table, 2 threads"
    options = {"objects_dir": objects, "backend": "native", "threads": 2}
    python = time_python_eval("Python, native", "stereobj", *inputs, **options)
    check_agreement(python.answer, report.metrics)
    yield Row(work, python, baseline, at_least=200, under_mb=1000)
    seconds = sum(PUBLISHED_SECONDS[key[0] in naive.SYMMETRIC] for key in gt)
    yield Row(work, python, recorded("published script on one core, recorded per frame", seconds))
    octave = time_octave_eval("Octave, native", "stereobj", *inputs, runs=1, **options)
    check_agreement(octave.answer, report.metrics, 1e-6)
    yield Row(work, octave, baseline, at_least=50, under_mb=1000)

    yield bootstrap_row(f"{POSES:,} poses", "stereobj", *inputs, **options)

    tenth = write_inputs(folder / "tenth", *synthetic_submission(POSES // 10)[1:])
    for whole, timer in ((python, time_python_eval), (octave, time_octave_eval)):
        usual = timer(f"{whole.name}, a tenth", "stereobj", *tenth, **options)
        yield growth_row(f"{POSES // 10:,} poses", usual, whole)


def write_inputs(folder, pred, gt):
    return [
        naive.write_json(folder / name, naive.nested(poses))
        for name, poses in (("pred.json", pred), ("gt.json", gt))
    ]


def synthetic_submission(count):
    """Return the models, the prediction and the truth, whose numbers keep all 17 digits."""
    rng = np.random.default_rng(0)
    names = catalog.entry("stereobj").data["classes"]
    models = {name: naive.random_model(rng, MODEL_POINTS) for name in names}
    keys = [
        (name, f"scene_{k // FRAMES_IN_SEQUENCE}", f"{k % FRAMES_IN_SEQUENCE:06}")
        for name, share in zip(names, np.array_split(range(count), len(names)), strict=True)
        for k in range(share.size)
    ]
    pred, gt = (dict(zip(keys, poses, strict=True)) for poses in naive.random_poses(rng, count))
    return models, pred, gt


def distance_matrices(models, pred, gt, keys) -> Timing:
    """Time the errors alone: the baseline is spared reading the files and finding diameters."""

    def errors():
        return [
            naive.frame_error(
                models[key[0]][:PUBLISHED_POINTS], pred[key], gt[key], key[0] in naive.SYMMETRIC
            )
            for key in keys
        ]

    return time_call("NumPy distance matrix per frame (from a sample)", errors)
