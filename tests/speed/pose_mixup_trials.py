"""How often synthetic pose estimators draw a mix-up note, rightly and wrongly.

Run it from tests/ as `python -m speed.pose_mixup_trials [SEEDS]`. Each seed gives every system one
trial on each kind of scene, in both pose benchmarks.
"""

import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np

import twinbench
from naive import bop_inputs, stereobj
from naive import pose_systems as systems

CODES = {
    "metres",
    "millimetres",
    "transposed-rotation",
    "inverted-pose",
    "pose-convention",
    "behind-camera",
    "renumbered-objects",
}
SCENES = (systems.scattered, systems.filmed, systems.still)
SYSTEMS = systems.MIXED_UP | systems.MERELY_WEAK


def trials(seed, scenes, folder):
    """Yield the name of each system, for each benchmark that notes a mix-up in it."""
    rng = np.random.default_rng(seed)
    truth = scenes(rng)
    root = bop_inputs.save(folder, systems.bop_world(truth))[1]
    models = stereobj.write_models(folder, dict.fromkeys(systems.CLASSES, np.eye(3) / 10))
    evaluators = {
        systems.as_bop: twinbench.Evaluator("bop", root, dataset="toy", errors="te"),
        systems.as_stereobj: twinbench.Evaluator(
            "stereobj", systems.as_stereobj(truth), objects_dir=models
        ),
    }
    for name, system in SYSTEMS.items():
        noise = rng.uniform(1, 6), rng.uniform(0.002, 0.02), rng.uniform(0, 0.5)
        pred = system(rng, systems.estimated(rng, truth, *noise))
        for form, evaluator in evaluators.items():
            evaluator.update(form(pred))
            if CODES & {note.code for note in evaluator.compute().notes}:
                yield name


def main(seeds=10):
    noted = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed, scenes in product(range(seeds), SCENES):
            noted.update((name, scenes) for name in trials(seed, scenes, Path(folder)))
    for title, group in (("hits", systems.MIXED_UP), ("false alarms", systems.MERELY_WEAK)):
        print(f"\n| {title} of {2 * seeds} | {' | '.join(s.__name__ for s in SCENES)} |")
        print("|---" * (1 + len(SCENES)) + "|")
        for name in group:
            print(f"| {name} | {' | '.join(str(noted[name, s]) for s in SCENES)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
