"""Synthetic detections of the size of OmniLabel's validation set."""

import json
import sys

import numpy as np
import orjson

from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    peer,
    recorded,
    time_command,
    time_octave_eval,
    time_python_eval,
)

IMAGES, SAMPLED_IMAGES = 12_000, 120
CATEGORIES = (80, 365, 600)  # Each image has the label space of one of three sources.
DESCRIPTIONS, TRUTHS, DETECTIONS = 4, 13, 300  # of an image
PUBLISHED = recorded("published tool, recorded on 300 images", 12.5).scaled(IMAGES / 300)

# The published tool is built on pycocotools, and is in no package index. This gives a package
# for COCO each pair as an image, and categories and descriptions as its two classes.
PREAMBLES = {
    "hotcoco": "from hotcoco import COCO as indexed, COCOeval",
    "pycocotools": """
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
def indexed(dataset):
    truth = COCO()
    truth.dataset = dataset
    truth.createIndex()
    return truth
""",
}
BASELINE = """
import json, sys
pred, gt = (json.load(open(path)) for path in sys.argv[1:])
kind = {one["id"]: one["anno_info"]["type"] for one in gt["descriptions"]}
pairs = sorted((image, one["id"]) for one in gt["descriptions"] for image in one["image_ids"])
place = {pair: k for k, pair in enumerate(pairs)}
figures = {}
for key, wanted in (("ap_categ", "object_category"), ("ap_descr", "object_description")):
    def boxes(records):
        found = [
            {"image_id": place[one["image_id"], label], "category_id": 1, "bbox": one["bbox"],
             "area": 1, "iscrowd": 0, "score": one.get("scores", [1])[0]}
            for one in records for label in one["description_ids"] if kind[label] == wanted
        ]
        return [one | {"id": k} for k, one in enumerate(found, 1)]
    images = [{"id": k} for k, (_, label) in enumerate(pairs) if kind[label] == wanted]
    dataset = {"info": {}, "images": images, "categories": [{"id": 1, "name": key}]}
    truth = indexed(dataset | {"annotations": boxes(gt["annotations"])})
    run = COCOeval(truth, truth.loadRes(boxes(pred)), "bbox")
    run.params.areaRng, run.params.maxDets = [[0, 1e10]], [100]
    run.evaluate(), run.accumulate()
    figures[key] = run.eval["precision"].mean()
print(json.dumps(figures))
"""


def random_boxes(rng, count):
    sides = rng.uniform(20, 300, (count, 2))
    return np.hstack([rng.random((count, 2)) * ([640, 480] - sides), sides])


def one_image(rng, image, categories, described):
    """Each truth is found three times for its labels, ever more loosely; the rest is random."""
    true_box = random_boxes(rng, TRUTHS)
    # Three of the four descriptions fit an object.
    true_ids = [[one] for one in rng.choice(categories, TRUTHS).tolist()]
    for ids, one in zip(true_ids, described[:3], strict=False):
        ids.append(one)
    annotations = [
        {"image_id": image, "bbox": bbox, "description_ids": ids}
        for bbox, ids in zip(true_box.round(2).tolist(), true_ids, strict=True)
    ]

    owner = np.tile(np.repeat(np.arange(TRUTHS), [*map(len, true_ids)]), 3)
    share, rest = np.repeat([0.03, 0.1, 0.2], owner.size // 3), DETECTIONS - owner.size
    noise = rng.normal(0, share[:, None], (owner.size, 4)) * np.tile(true_box[owner, 2:], 2)
    box = np.vstack([true_box[owner] + noise, random_boxes(rng, rest)])
    labels = [one for ids in true_ids for one in ids] * 3
    labels += rng.choice(categories, rest - 40).tolist() + described * 10
    score = np.append(rng.uniform(0.2, 1, owner.size) * (1 - 2 * share), rng.uniform(0, 0.5, rest))
    columns = box.round(2).tolist(), labels, score.round(5).tolist()
    return annotations, [
        {"image_id": image, "bbox": bbox, "description_ids": [label], "scores": [score]}
        for bbox, label, score in zip(*columns, strict=True)
    ]


def generate(folder, count):
    rng, starts = np.random.default_rng(0), np.cumsum([0, *CATEGORIES])
    spaces = [np.arange(starts[k], starts[k + 1]) for k in range(3)]
    labels = [
        ("object_category", "thing", [*range(k, count, 3)]) for k in range(3) for _ in spaces[k]
    ]
    annotations = []
    folder.mkdir()
    with (folder / "pred.json").open("wb") as file:
        for image in range(count):
            described = [*range(len(labels), len(labels) + DESCRIPTIONS)]
            labels += [("object_description", "word " * (2 + k % 10), [image]) for k in described]
            true, found = one_image(rng, image, spaces[image % 3], described)
            annotations += true
            file.write((b"," if image else b"[") + orjson.dumps(found)[1:-1])
        file.write(b"]")
    descriptions = [
        {"id": k, "text": text, "image_ids": ids, "anno_info": {"type": kind}}
        for k, (kind, text, ids) in enumerate(labels)
    ]
    images = [{"id": k} for k in range(count)]
    gt = {"images": images, "descriptions": descriptions, "annotations": annotations}
    (folder / "gt.json").write_bytes(orjson.dumps(gt))
    return folder / "pred.json", folder / "gt.json"


def time_package(package, files, images):
    """Time two of the metrics on this many images, check them, and scale the time to all."""
    words = [sys.executable, "-c", PREAMBLES[package] + BASELINE, *files]
    timing = time_command(f"{package} on each pair, timed on {images:,} images", words, runs=1)
    ours = time_python_eval("Python", "omnilabel", *files, runs=1)
    check_agreement(ours.answer, json.loads(timing.answer.splitlines()[-1]))
    return timing.scaled(IMAGES / images)


def rows(folder):
    sample, tenth, whole = (
        generate(folder / str(count), count) for count in (SAMPLED_IMAGES, IMAGES // 10, IMAGES)
    )
    baseline = time_package("pycocotools", sample, SAMPLED_IMAGES)
    fastest = peer(time_package("hotcoco", tenth, IMAGES // 10))

    work = "OmniLabel, 3.6 million detections"
    native = time_python_eval("Python, native", "omnilabel", *whole, runs=1, backend="native")
    yield Row(work, native, baseline, at_least=40, under_mb=2500)
    yield Row(work, native, fastest, at_least=1)
    yield Row(work, native, PUBLISHED)
    octave = time_octave_eval("Octave, MEX", "omnilabel", *whole, runs=1, backend="native")
    check_agreement(octave.answer, native.answer)
    yield Row(work, octave, baseline, at_least=10)

    work = "OmniLabel, 360,000 detections"
    small, portable = (
        time_python_eval(f"Python, {backend}", "omnilabel", *tenth, runs=1, backend=backend)
        for backend in ("native", "portable")
    )
    check_agreement(portable.answer, small.answer)
    yield Row(work, portable, baseline.scaled(1 / 10))
    yield growth_row(work, small, native)
    yield bootstrap_row(work, "omnilabel", *tenth)
