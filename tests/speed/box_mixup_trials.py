"""How often the search for box mix-ups finds one, and how often it accuses a sound system.

Run it from tests/ as `python -m speed.box_mixup_trials`. Everything is seeded and synthetic.
"""

from collections import Counter
from itertools import product
from typing import NamedTuple

import numpy as np

from twinbench.kit.box_mixups import find_reading

PHOTOS = np.array([[640, 480], [480, 640], [500, 333], [1024, 683], [800, 600], [375, 500]])
PAGES = np.array([[596, 842], [612, 792], [842, 596], [794, 1123], [1240, 1754]])
BOX_COUNTS = (30, 100, 1000)


class Scene(NamedTuple):
    """True boxes, each with its item, its image and that image's size."""

    true: np.ndarray
    item: np.ndarray
    image: np.ndarray
    size: np.ndarray
    has_sizes: bool  # whether the search is told them


def scene(rng, count, kind, sizes):
    """Photos have five items of one box each. A page is one item, with one or two wide tables."""
    image = np.arange(count) // 5 if kind == "photos" else np.arange(count) * 2 // 3
    choices = (PHOTOS if kind == "photos" else PAGES)[: 1 if sizes == "same" else None]
    size = rng.choice(choices, count)[image].astype(float)
    if kind == "photos":
        sides = rng.uniform(0.08, 0.7, (count, 2))
        low = rng.random((count, 2)) * (1 - sides)
    else:
        sides = rng.uniform([0.6, 0.08], [0.8, 0.4], (count, 2))
        low = rng.uniform([0.4, 0.05], [0.6, 0.95], (count, 2)) * (1 - sides)
    true = (np.hstack([low, low + sides]) * np.tile(size, 2)).round()
    item = np.arange(count) if kind == "photos" else image
    return Scene(true, item, image, size, sizes != "unknown")


def search(numbers, of, box_format="xyxy"):
    sizes = of.size if of.has_sizes else None
    return find_reading(numbers, of.item, of.true, of.item, box_format, sizes, of.image)


def sides_of(boxes):
    return boxes[:, 2:] - boxes[:, :2]


def centres_of(boxes):
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def jittered(rng, boxes, share):
    return boxes + rng.normal(0, share, boxes.shape) * np.tile(sides_of(boxes), 2)


def unrelated(rng, of):
    """Return other images' boxes, at this image's size."""
    return rng.permutation(of.true / np.tile(of.size, 2)) * np.tile(of.size, 2)


def detector(rng, of, right=1.0, noise=0.02):
    is_right = rng.random((len(of.true), 1)) < right
    return jittered(rng, np.where(is_right, of.true, unrelated(rng, of)), noise)


FORMATS = {
    "xyxy": lambda b: b,
    "xywh": lambda b: np.hstack([b[:, :2], sides_of(b)]),
    "cxcywh": lambda b: np.hstack([centres_of(b), sides_of(b)]),
    "yxyx": lambda b: b[:, [1, 0, 3, 2]],
    "yxhw": lambda b: np.hstack([b[:, :2], sides_of(b)])[:, [1, 0, 3, 2]],
    "cycxhw": lambda b: np.hstack([centres_of(b), sides_of(b)])[:, [1, 0, 3, 2]],
    "xxyy": lambda b: b[:, [0, 2, 1, 3]],
    "yyxx": lambda b: b[:, [1, 3, 0, 2]],
    "xyhw": lambda b: np.hstack([b[:, :2], sides_of(b)[:, ::-1]]),
    "yxwh": lambda b: np.hstack([b[:, 1::-1], sides_of(b)]),
}


def longer(size):
    return size.max(axis=1, keepdims=True)


def shorter(size):
    return size.min(axis=1, keepdims=True)


# Each takes boxes and their images' sizes, as rows (width, height, width, height).
SCALES = {
    "pixels": lambda b, s: b,
    "0 to 1": lambda b, s: b / s,
    "0 to 1000": lambda b, s: (b / s * 1000).round(),
    "resized to 320 x 320": lambda b, s: b / s * 320,
    "longer side 1600": lambda b, s: b / longer(s) * 1600,
    "shorter side 256": lambda b, s: b / shorter(s) * 256,
    "padded square of 416": lambda b, s: (b + (longer(s) - s) / 2) / longer(s) * 416,
    "another DPI": lambda b, s: b * 200 / 72,
    "scaled and moved": lambda b, s: b * 0.5 + [90, 40, 90, 40],
    "flipped y": lambda b, s: b[:, [0, 3, 2, 1]] * [1, -1, 1, -1] + s * [0, 1, 0, 1],
}


def grown(boxes, shares):
    return boxes + np.tile(sides_of(boxes), 2) * shares


# Each takes a generator and a scene. All write pixels in the right format.
WEAK = {
    "loose": lambda rng, of: detector(rng, of, noise=rng.uniform(0.05, 0.6)),
    "seldom right": lambda rng, of: detector(rng, of, rng.uniform(0, 0.3), 0.05),
    "random": lambda rng, of: (
        np.sort(rng.random((len(of.true), 2, 2)), axis=1).reshape(-1, 4) * np.tile(of.size, 2)
    ),
    "one box for all": lambda rng, of: np.tile(rng.choice(of.true), (len(of.true), 1)),
    "one box an image": lambda rng, of: unrelated(rng, of)[np.searchsorted(of.image, of.image)],
    "middle of the image": lambda rng, of: grown(
        np.hstack([0 * of.size, of.size]), rng.uniform(0, 0.4) * np.array([1, 1, -1, -1])
    ),
    "too large or small": lambda rng, of: grown(
        detector(rng, of), rng.uniform(-0.3, 0.6) * np.array([-1, -1, 1, 1])
    ),
    "biased edges": lambda rng, of: grown(detector(rng, of), rng.uniform(-0.35, 0.35, 4)),
    "fixed margin": lambda rng, of: (
        detector(rng, of) + rng.uniform(5, 60) * np.array([-1, -1, 1, 1])
    ),
    "displaced": lambda rng, of: (
        of.true + np.tile(rng.normal(0, rng.uniform(10, 90), of.size.shape), 2)
    ),
}


def scenes(rng):
    for count, kind, sizes in product(
        BOX_COUNTS, ("photos", "pages"), ("same", "known", "unknown")
    ):
        yield scene(rng, count, kind, sizes)


def mix_up_trials(rng, name, rounds):
    """Count by system and by what is known: trials, notes, and notes with the right format."""
    counts = Counter()
    for _, (system, quality) in product(range(rounds), [("good", ()), ("weak", (0.4, 0.06))]):
        for of in scenes(rng):
            box_format = rng.choice(list(FORMATS)[name == "pixels" :])
            boxes = SCALES[name](detector(rng, of, *quality), np.tile(of.size, 2))
            found = search(FORMATS[box_format](boxes), of)
            column = system, of.has_sizes
            counts[column, "trials"] += 1
            counts[column, "noted"] += found is not None
            counts["wrong format"] += found is not None and found.box_format != box_format
    return counts


def main(seed=3, rounds=2, weak_rounds=6):
    rng, columns = np.random.default_rng(seed), list(product(("good", "weak"), (True, False)))
    print(
        "| scale, in a random format | good | good, no sizes | weak | weak, no sizes | misnamed |"
    )
    for name in SCALES:
        counts = mix_up_trials(rng, name, rounds)
        cells = [f"{counts[column, 'noted']} of {counts[column, 'trials']}" for column in columns]
        print(f"| {name} | {' | '.join(cells)} | {counts['wrong format']} |")
    print("\n| sound system | false alarms |")
    for name, system in WEAK.items():
        found = [search(system(rng, of), of) for _ in range(weak_rounds) for of in scenes(rng)]
        print(f"| {name} | {len(found) - found.count(None)} of {len(found)} |")


if __name__ == "__main__":
    main()
