"""8,000 synthetic pages with 10,000 tables, scored without line correction."""

import json

import numpy as np

from naive import tablebank as naive
from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    recorded,
    time_call,
    time_octave_eval,
    time_python_eval,
)

PAGES, TABLES = 8000, 10_000
PUBLISHED = recorded("CascadeTabNet's script, recorded", 9.8)


def generate(folder, scale=1):
    pages, tables = scale * PAGES, scale * TABLES
    rng = np.random.default_rng(0)
    image_ids = (np.arange(tables) % pages).tolist()
    boxes = rng.integers([30, 30, 150, 60], [150, 500, 400, 300], (tables, 4))
    found = (boxes + rng.normal(0, 4, boxes.shape)).astype(np.float32).tolist()
    scores = rng.uniform(0.8, 1, tables).astype(np.float32).tolist()
    images = [
        {"file_name": f"document_{k:05}.jpg", "id": k, "width": 596, "height": 842}
        for k in range(pages)
    ]
    annotations = [
        {
            "segmentation": [[x, y, x, y + h, x + w, y + h, x + w, y]],
            "area": w * h,
            "image_id": image_ids[k],
            "category_id": 1,
            "id": k,
            "iscrowd": 0,
            "bbox": [x, y, w, h],
        }
        for k, (x, y, w, h) in enumerate(boxes.tolist())
    ]
    pred = [
        {"image_id": image_id, "category_id": 1, "bbox": bbox, "score": score}
        for image_id, bbox, score in zip(image_ids, found, scores, strict=True)
    ]
    return naive.save(folder, pred=pred, gt={"images": images, "annotations": annotations})


def rows(folder):
    files, tenfold = generate(folder), generate(folder / "tenfold", 10)
    baseline = time_call(
        "naive all pairs",
        lambda: naive.published(*(json.loads(file.read_bytes()) for file in files)),
        runs=1,
    )
    for name, timer, target in [("Python", time_python_eval, 15), ("Octave", time_octave_eval, 3)]:
        subject = timer(name, "tablebank", *files)
        check_agreement(subject.answer, baseline.answer)
        yield Row("TableBank, 8,000 pages", subject, baseline, at_least=target)
        yield Row("TableBank, 8,000 pages", subject, PUBLISHED)
        yield growth_row("TableBank", subject, timer(name, "tablebank", *tenfold, runs=1))
    yield bootstrap_row("TableBank, 8,000 pages", "tablebank", *files)
