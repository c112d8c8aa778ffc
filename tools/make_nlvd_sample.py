"""Write the synthetic NLVD sample that the demos use.

Run `python tools/make_nlvd_sample.py [FOLDER]`; the default is the folder that ships. The phrases
and boxes are random, there are no pictures, and nothing comes from Visual Genome.
"""

from __future__ import annotations

import json
import random
import sys
from collections import Counter
from pathlib import Path
from typing import Any

SAMPLE = Path(__file__).resolve().parents[1] / "shared/sample/nlvd/annotations/vg_v1"
SUBSET_SIZES = {"train": 6, "val": 3, "test": 24}
COLOURS = ["red", "blue", "green", "white", "black"]
THINGS = ["cup", "dog", "chair", "kite", "bicycle", "umbrella"]


class Dice:
    """Seeded draws built on `random()`, the one method that every Python release keeps stable."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def sample(self, items: list[int], count: int) -> list[int]:
        """Return up to `count` of the items, in random order."""
        return sorted(items, key=lambda _: self._random())[:count]


def make_files() -> dict[str, Any]:
    """Return the content of each file by name."""
    dice = Dice(2017)
    unassigned = iter(dice.sample(list(range(1, 1000)), sum(SUBSET_SIZES.values())))
    splits = {name: [next(unassigned) for _ in range(size)] for name, size in SUBSET_SIZES.items()}
    phrases = {
        image: [_phrase(dice) for _ in range(dice.between(3, 6))]
        for images in splits.values()
        for image in sorted(images)
    }
    counts = Counter(phrase for own in phrases.values() for phrase in own)
    text_ids = {phrase: rank for rank, (phrase, _) in enumerate(counts.most_common(), start=1)}

    files: dict[str, Any] = {"subset_splits.json": splits}
    for subset, images in splits.items():
        own = {image: [text_ids[phrase] for phrase in phrases[image]] for image in sorted(images)}
        used = {text_id for ids in own.values() for text_id in ids}
        files[f"{subset}_region_description.json"] = {
            "im2rid": {image: [10 * image + k for k in range(len(own[image]))] for image in own},
            "rid2r": {
                10 * image + k: _region(dice, text_id)
                for image in own
                for k, text_id in enumerate(own[image])
            },
            "tid2p": {id_: phrase for phrase, id_ in text_ids.items() if id_ in used},
        }
        if subset == "test":
            files |= {f"level{level}_im2p.json": _queries(dice, own, level) for level in (1, 2)}
    return files


def _phrase(dice: Dice) -> str:
    colour = COLOURS[dice.between(0, len(COLOURS) - 1)]
    return f"a {colour} {THINGS[dice.between(0, len(THINGS) - 1)]} ."


def _region(dice: Dice, text_id: int) -> dict[str, int]:
    width, height = dice.between(40, 300), dice.between(40, 240)
    x, y = dice.between(0, 640 - width), dice.between(0, 480 - height)
    return {"x": x, "y": y, "width": width, "height": height, "phrase_id": text_id}


def _queries(dice: Dice, own: dict[int, list[int]], level: int) -> dict[int, list[int]]:
    """Ask each phrase of its own images, and of as many others as the level's rule says."""
    queries: dict[int, list[int]] = {image: [] for image in own}
    for text_id in sorted({text_id for ids in own.values() for text_id in ids}):
        positives = [image for image in own if text_id in own[image]]
        count = len(positives) if level == 1 else max(20, 5 * len(positives))
        negatives = dice.sample([image for image in own if image not in positives], count)
        for image in positives + negatives:
            queries[image].append(text_id)
    return queries


def main(folder: Path) -> None:
    """Write the sample's files into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in make_files().items():
        (folder / name).write_bytes(json.dumps(content, separators=(",", ":")).encode() + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else SAMPLE)
