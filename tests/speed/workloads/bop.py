"""A synthetic data set of LM-O's size: 200 images, 1,445 targets and models of 1,000 vertices.

The toolkit needs OpenGL, so its times are not taken in this run. They are CPU seconds that were
recorded on an AMD EPYC, for real LM-O poses and results of these sizes.
"""

import json

import numpy as np

from naive import bop as naive
from naive import bop_detection
from naive import bop_inputs as inputs
from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    recorded,
    time_octave_eval,
    time_python_eval,
)

OBJECTS = (1, 5, 6, 8, 9, 10, 11, 12)
IMAGES, TARGETS, ROWS = 200, 1445, 1645
DRAWN_IMAGES, DRAWN_TARGETS = 3, 22
TOOLKIT = recorded("BOP toolkit, recorded", 19.5)
TOOLKIT_WITH_VSD = recorded("BOP toolkit, recorded", 71)
TOOLKIT_DETECTING = recorded("BOP toolkit, recorded", 14)
DETECTION_TARGETS = {"Python": 30, "Octave": 10}
MOST_ROWS = 20_000  # what the cap allows
TIMERS = [("Python", time_python_eval, 25, 70), ("Octave", time_octave_eval, 5, 15)]


def generate(scale=1, drawn=0, row_count=ROWS):
    rng = np.random.default_rng(0)
    turn = {"symmetries_discrete": [inputs.HALF_TURN.ravel().tolist()]}
    objects = {k: inputs.pebble(rng, 1000, **(turn if k in (10, 11) else {})) for k in OBJECTS}
    wall = rng.integers(1000, 1010, (480, 640), np.uint16)
    images, targets, rows = {}, [], []
    for k in range(scale * IMAGES):
        key, poses = (2 + k // IMAGES, k), [inputs.random_pose(rng) for _ in OBJECTS]
        instances = [(j, pose, 1) for j, pose in zip(OBJECTS, poses, strict=True)]
        images[key] = inputs.image_of(instances, wall if k < drawn else None)
        targets += [(*key, j, 1) for j in OBJECTS]
    for k in rng.permutation(scale * row_count) % len(targets):
        scene, image, j, _ = targets[k]
        true = images[scene, image]["instances"][OBJECTS.index(j)][1]
        pose = inputs.disturbed(rng, true, rng.choice([2, 5, 10, 40]))
        rows.append((scene, image, j, rng.random(), pose, 0.5))
    kept = np.sort(rng.permutation(len(targets))[: scale * TARGETS])
    return {
        "objects": objects,
        "images": images,
        "targets": [targets[k] for k in kept],
        "rows": rows,
    }


def rows(folder):
    def saved(name, world):
        return inputs.save(folder / name, world, "mine_lmo-test.csv")

    world, errors = generate(drawn=IMAGES), "mssd,mspd"
    files, tenfold = saved("usual", world), saved("tenfold", generate(10))
    expected = naive.scores(world, errors.split(","))
    first = [(2, k, j, 1) for k in range(DRAWN_IMAGES) for j in OBJECTS][:DRAWN_TARGETS]
    few = saved("few", generate(drawn=DRAWN_IMAGES) | {"targets": first})
    # The naive renderer would take minutes here; the tests hold the portable one to it.
    drawn = time_python_eval("portable", "bop", *few, runs=1, backend="portable")

    for name, timer, target, target_with_vsd in TIMERS:
        subject = timer(name, "bop", *files, errors=errors, backend="native")
        check_agreement(subject.answer, expected)
        yield Row("BOP MSSD and MSPD, 1,445 targets", subject, TOOLKIT, at_least=target)
        larger = timer(name, "bop", *tenfold, runs=1, errors=errors, backend="native")
        yield growth_row("BOP MSSD and MSPD", subject, larger)
        subject = timer(name, "bop", *few, backend="native")
        check_agreement(subject.answer, drawn.answer)
        yield Row("BOP with VSD, 22 targets", subject, TOOLKIT_WITH_VSD, at_least=target_with_vsd)
        yield Row(
            "BOP with VSD, 1,445 targets", timer(name, "bop", *files, runs=1, backend="native")
        )
    yield bootstrap_row("BOP MSSD and MSPD", "bop", *files, errors=errors)
    yield from detection_rows(folder)


def detection_rows(folder):
    def saved(name, world):
        pred, root = inputs.save(folder / name, world, "mine_lmo-test.csv")
        listed = [{"scene_id": scene, "im_id": image} for scene, image in world["images"]]
        (root / "test_targets_bop24.json").write_text(json.dumps(listed))
        return pred, root

    world, options = generate(), {"task": "detection", "backend": "native"}
    files, full = saved("detection", world), saved("full", generate(row_count=MOST_ROWS))
    expected = bop_detection.scores(world, list(world["images"]))
    for name, timer, *_ in TIMERS:
        subject = timer(name, "bop", *files, **options)
        check_agreement(subject.answer, expected)
        target = DETECTION_TARGETS[name]
        yield Row("BOP detection, 1,645 estimates", subject, TOOLKIT_DETECTING, at_least=target)
        yield Row("BOP detection, 20,000 estimates", timer(name, "bop", *full, runs=1, **options))
