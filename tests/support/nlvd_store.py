"""Annotation folders for the tests of the NLVD store."""

import json
import os
import random
import shutil

from support.paths import FIXTURES

ANNOTATIONS = FIXTURES / "nlvd-api" / "annotations"


def copy_of(form, root):
    """Copy a fixture to <root>/annotations/vg_v1."""
    return shutil.copytree(ANNOTATIONS / form, root / "annotations" / "vg_v1")


def keep_only_stores(folder):
    for path in folder.iterdir():
        if path.suffix != ".h5":
            path.unlink()


def edit_unseen(path, old, new):
    """Edit a file, keeping its size and its modification time."""
    before, text = path.stat(), path.read_bytes()
    assert old in text
    assert len(old) == len(new)
    path.write_bytes(text.replace(old, new, 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def write_untidy(root, seed):
    """Write a test subset with shuffled maps, shared, absent and unlisted regions, and oddities."""
    rng = random.Random(seed)
    images = rng.sample(range(1000), rng.choice([1, 2, 12]))
    region_ids = [*rng.sample(range(1000), rng.choice([1, 40])), 2**32 - 1]
    texts = [*rng.sample(range(1, 99), 6), 2**32 - 1]
    phrases = ["a cup .", "", "a café 猫 🐈 .", 'a "quoted" \\ sign\n', " x ", "7", "[1, 2]"]
    usual = rng.choice([{}, {"region_id": 5}, {"end": 1}, {"from": "a model"}])
    oddities = [{}] * 6 + [{"x": 1.5}, {"y": 2.0}, {"tags": ["é", "b"]}, {"a-b": None}]
    rid2r = {}
    for region in region_ids:
        record = {name: rng.randint(-2, 60) for name in ("height", "x", "width", "y")}
        record |= {"phrase_id": rng.choice(texts)} | usual | rng.choice(oddities)
        rid2r[region] = dict(reversed(record.items())) if rng.random() < 0.1 else record
    im2rid = {image: rng.choices([*region_ids, 1001], k=rng.choice([0, 1, 9])) for image in images}
    im2rid[images[0]].append(region_ids[0])
    tid2p = dict(zip(texts, phrases, strict=True))
    files = {
        "test_region_description": {"rid2r": rid2r, "v": [1], "im2rid": im2rid, "tid2p": tid2p},
        "level1_im2p": {image: rng.sample(texts, rng.choice([0, 1, 4])) for image in images},
        "level2_im2p": dict.fromkeys([2000, *images[1:], images[0]], texts),
        "subset_splits": {"train": [], "test": [1500, *reversed(images)]},
    }
    if seed % 3 == 0:
        del files["subset_splits"]
    folder = root / "annotations" / "vg_v1"
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    lines = "".join(f"\t{text}: [5, 5, 40, 40, 0.{text}]\n" for text in texts)
    (root / "results.txt").write_text("".join(f"{image}:\n{lines}" for image in images))
    return folder
