"""Synthetic detections of COCO val2017's size, and of the size of PubTables-1M's structure test."""

import json
import sys
from dataclasses import replace

import numpy as np
import orjson

from speed.measure import (
    Row,
    check_agreement,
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
STRUCTURE_TABLES = 93_834
STRUCTURE = ["table", "table column", "table row", "table column header"]
OBJECT = (
    "<object><name>{}</name><pose>Frontal</pose><truncated>0</truncated><difficult>0</difficult>"
    "<occluded>0</occluded><bndbox><xmin>{:.4f}</xmin><ymin>{:.4f}</ymin><xmax>{:.4f}</xmax>"
    "<ymax>{:.4f}</ymax></bndbox></object>\n"
)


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


def generate_structure(folder, tables):
    """A VOC file for each table of 5 columns and 18 rows, and five detections of each truth."""
    rng = np.random.default_rng(0)
    grid = [[0, 0, 1, 1], *([k / 5, 0, 1 / 5, 1] for k in range(5))]
    grid = np.array(grid + [[0, k / 18, 1, 1 / 18] for k in (*range(18), 0)])
    category = np.repeat(np.arange(4), [1, 5, 18, 1])
    shares = np.array([0.02, 0.05, 0.1, 0.2, 0.4])[:, None, None]
    (folder / "gt").mkdir(parents=True)
    with (folder / "pred.json").open("wb") as file:
        for table in range(tables):
            name, size = f"PMC{table:07}_table_0", rng.integers(300, 900, 2)
            box = grid * np.tile(size, 2) + [37, 37, 0, 0]
            ends = np.hstack([box[:, :2], box[:, :2] + box[:, 2:]]).tolist()
            objects = (
                OBJECT.format(STRUCTURE[k], *row) for k, row in zip(category, ends, strict=True)
            )
            sides = "<size><width>{}</width><height>{}</height></size>".format(*size + 74)
            text = f"<annotation>{sides}\n{''.join(objects)}</annotation>\n"
            (folder / "gt" / f"{name}.xml").write_text(text)
            found = with_noise(rng, np.tile(box, (5, 1, 1)), shares).reshape(-1, 4)
            scores = (rng.random((5, 25, 1)) * (1 - 2 * shares)).ravel()
            listed = orjson.dumps(records([name] * 125, np.tile(category, 5), found, scores))
            file.write((b"," if table else b"[") + listed[1:-1])
        file.write(b"]")
    return folder / "pred.json", folder / "gt"


def time_peer(name, files, runs):
    words = [sys.executable, "-c", PEER.format(imports=IMPORTS[name]), *files]
    timing = time_command(name, words, runs)
    figures = json.loads(timing.answer.splitlines()[-1])
    return replace(timing, answer=dict(zip(KEYS, figures, strict=True)))


def rows(folder):
    files, work = generate_photos(folder), "COCO, 500,000 detections"
    published, fastest = time_peer("pycocotools", files, 1), time_peer("hotcoco", files, 5)
    native = time_python_eval("Python, native", "coco", *files, runs=5, backend="native")
    portable = time_python_eval("Python, portable", "coco", *files, backend="portable")
    octave = time_octave_eval("Octave, MEX", "coco", *files, backend="native")
    for timing in (fastest, native, portable, octave):
        check_agreement(timing.answer, published.answer)
    yield Row(work, native, published, at_least=25, under_mb=600)
    yield Row(work, native, fastest, at_least=1, under_mb=400)
    yield Row(work, portable, published)
    yield Row(work, octave, published, at_least=8)

    tenth, whole = (
        time_python_eval(
            name, "coco", *generate_structure(folder / name, tables), runs=1, backend="native"
        )
        for name, tables in (
            ("a tenth", STRUCTURE_TABLES // 10),
            ("Python, native", STRUCTURE_TABLES),
        )
    )
    check_agreement(whole.answer["ap"], tenth.answer["ap"], tolerance=0.01)
    yield Row("COCO, 11.7 million detections, VOC truth", whole, tenth, at_most=12, under_mb=4000)
