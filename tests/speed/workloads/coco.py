"""Synthetic detections of COCO val2017's size, against its own tool and the quickest package."""

import json
import sys
from dataclasses import replace

import numpy as np

from speed.measure import (
    Row,
    check_agreement,
    official,
    peer,
    time_command,
    time_octave_eval,
    time_python_eval,
)

KEYS = ["ap", "ap50", "ap75", "ap_small", "ap_medium", "ap_large"]
KEYS += ["ar@1", "ar@10", "ar@100", "ar_small", "ar_medium", "ar_large"]
PEER = """
import sys
{imports}
truth = COCO(sys.argv[2])
run = COCOeval(truth, truth.loadRes(sys.argv[1]), "bbox")
run.evaluate(), run.accumulate(), run.summarize()
print([*map(float, run.stats)])
"""
IMPORTS = {
    "pycocotools": "from pycocotools.coco import COCO; from pycocotools.cocoeval import COCOeval",
    "hotcoco": "from hotcoco import COCO, COCOeval",
}


def with_noise(rng, boxes, share):
    return boxes + rng.normal(0, 1, boxes.shape) * share * np.tile(boxes[..., 2:], 2)


def records(image_id, category, boxes, scores):
    columns = image_id, category.tolist(), boxes.round(2).tolist(), scores.round(5).tolist()
    return [
        {"image_id": image, "category_id": category, "bbox": bbox, "score": score}
        for image, category, bbox, score in zip(*columns, strict=True)
    ]


def generate_photos(folder, images=5000, truths=37_000, each=100):
    """Each truth is found three times, ever more loosely; the other detections are random."""
    rng, often = np.random.default_rng(0), 1 / np.arange(1, 81)

    def random_boxes(count):
        root, shape = np.exp(rng.uniform(np.log([8, 0.7]), np.log([320, 1.4]), (count, 2))).T
        sides = np.column_stack([root * shape, root / shape])
        corner = rng.random((count, 2)) * ([640, 480] - sides)
        return rng.choice(80, count, p=often / often.sum()) + 1, np.hstack([corner, sides])

    image, (category, box) = rng.integers(1, images + 1, truths), random_boxes(truths)
    annotations = records(image.tolist(), category, box, box[:, 2] * box[:, 3])
    for k, one in enumerate(annotations, 1):
        one |= {"id": k, "area": round(one.pop("score"), 2), "iscrowd": int(k % 100 == 0)}
    gt = {
        "images": [
            {"id": k, "file_name": f"{k:012}.jpg", "width": 640, "height": 480}
            for k in range(1, images + 1)
        ],
        "categories": [{"id": k, "name": f"class {k}"} for k in range(1, 81)],
        "annotations": annotations,
    }

    rest = np.repeat(np.arange(1, images + 1), each - 3 * np.bincount(image - 1, minlength=images))
    parts = [
        (image, category, with_noise(rng, box, share), rng.uniform(least, least + 0.6, truths))
        for share, least in ((0.05, 0.4), (0.1, 0.2), (0.2, 0.1))
    ]
    parts.append((rest, *random_boxes(rest.size), rng.uniform(0, 0.5, rest.size)))
    image, *columns = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(image, kind="stable")
    pred = records(image[order].tolist(), *(column[order] for column in columns))
    for name, content in (("pred.json", pred), ("gt.json", gt)):
        (folder / name).write_text(json.dumps(content))
    return folder / "pred.json", folder / "gt.json"


def time_peer(name, files, runs):
    words = [sys.executable, "-c", PEER.format(imports=IMPORTS[name]), *files]
    timing = time_command(name, words, runs)
    figures = json.loads(timing.answer.splitlines()[-1])
    return replace(timing, answer=dict(zip(KEYS, figures, strict=True)))


def rows(folder):
    files, work = generate_photos(folder), "COCO, 500,000 detections"
    # A sample would not do: the time of pycocotools grows faster than the set.
    published = official(time_peer("pycocotools", files, 1))
    fastest = peer(time_peer("hotcoco", files, 5))
    native = time_python_eval("Python, native", "coco", *files, runs=5, backend="native")
    portable = time_python_eval("Python, portable", "coco", *files, backend="portable")
    octave = time_octave_eval("Octave, MEX", "coco", *files, backend="native")
    for timing in (fastest, native, portable, octave):
        check_agreement(timing.answer, published.answer)
    yield Row(work, native, published, at_least=25, under_mb=600)
    yield Row(work, native, fastest, at_least=1, under_mb=400)
    yield Row(work, portable, published)
    yield Row(work, octave, published, at_least=8)
