"""COCO's figures from the content of its JSON files, one box at a time, and random such files."""

import json
import math

from naive.average_precision import THRESHOLDS, average_precision, match

QUIRKS = ["id-zero", "duplicate-ids", "ignore-flag", "score-ties", "recall-grid", "size-ranges"]
QUIRKS += ["ap-at-100", "minus-one"]
SIZES = {"": (0, 1e10), "_small": (0, 1024), "_medium": (1024, 9216), "_large": (9216, 1e10)}
EXACT = {"": (-math.inf, math.inf), "_small": (-math.inf, 1024), "_large": (9216, math.inf)}


def metrics(pred, gt, quirks, caps=(1, 10, 100)):
    """Return every metric, with these quirks on."""
    images = sorted(image["id"] for image in gt["images"])
    names = {one["id"]: one["name"] for one in sorted(gt["categories"], key=lambda c: c["id"])}
    truths = [one for image in images for one in gt["annotations"] if one["image_id"] == image]
    truths = [one for one in truths if one["category_id"] in names]
    if "duplicate-ids" in quirks:
        last = {one["id"]: one for one in gt["annotations"]}
        truths = [last[one["id"]] for one in truths]
    if "score-ties" not in quirks:
        truths = sorted(truths, key=lambda one: (one["bbox"], one["iscrowd"]))
        pred = sorted(pred, key=lambda one: one["bbox"])
    pred, known = sorted(pred, key=lambda one: -one["score"]), {}

    def figure(which, size="", cap=caps[-1], places=range(10), categories=names):
        for key in ((c, size, cap, THRESHOLDS[t]) for c in categories for t in places):
            known[key] = known.get(key) or _curve(pred, truths, images, *key, quirks)
        curves = [known[c, size, cap, THRESHOLDS[t]] for c in categories for t in places]
        values = [curve[which] for curve in curves if curve]
        return sum(values) / len(values) if values else None

    found = {"ap": figure(0), "ap50": figure(0, places=[0]), "ap75": figure(0, places=[5])}
    if "ap-at-100" in quirks:
        found["ap"] = figure(0, cap=100) if 100 in caps else None
    found |= {f"ap{size}": figure(0, size) for size in SIZES if size}
    found |= {f"ar@{cap}": figure(1, cap=cap) for cap in caps}
    found |= {f"ar{size}": figure(1, size) for size in SIZES if size}
    if "minus-one" in quirks:
        found = {key: -1 if value is None else value for key, value in found.items()}
    own = {"ap": (0, range(10)), "ap50": (0, [0]), "ap75": (0, [5]), "ar": (1, range(10))}
    for category, name in names.items():
        for key, (which, places) in own.items():
            if (value := figure(which, places=places, categories=[category])) is not None:
                found[f"{name}/{key}"] = value
    return found


def _curve(pred, truths, images, category, size, cap, threshold, quirks):
    def is_inside(area):
        if "size-ranges" in quirks:
            return SIZES[size][0] <= area <= SIZES[size][1]
        low, high = (SIZES | EXACT)[size]
        return low <= area < high

    def is_counted(one):
        is_ignored = one["iscrowd"] or (one["ignore"] and "ignore-flag" not in quirks)
        return not is_ignored and is_inside(one["area"])

    judged, count = [], 0
    for image in images:
        found, true = (
            [one for one in side if (one["image_id"], one["category_id"]) == (image, category)]
            for side in (pred, truths)
        )
        offered = [
            {"box": one["bbox"], "is_crowd": one["iscrowd"], "is_counted": is_counted(one)}
            for one in true
        ]
        count += sum(map(is_counted, true))
        places = match([one["bbox"] for one in found[:cap]], offered, threshold)
        for one, place in zip(found, places, strict=False):
            if place is not None and not is_counted(true[place]):
                continue
            is_true = place is not None and not ("id-zero" in quirks and true[place]["id"] == 0)
            if is_true or is_inside(one["bbox"][2] * one["bbox"][3]):
                judged.append((one["score"], is_true))
    if count:
        return average_precision(judged, count, "score-ties" in quirks, "recall-grid" in quirks)
    return None


def random_case(rng, images=3, truths=14):
    """Return detections and ground truth on a coarse grid, so that ties and bounds are met."""
    ids = rng.sample(range(20), images)
    ids = [f"p{one}" for one in ids] if rng.random() < 0.5 else ids

    def placed():
        bbox = [16 * rng.randrange(2), 0, *rng.choice([(16, 16), (32, 32), (32, 40), (96, 96)])]
        return {"image_id": rng.choice(ids), "category_id": rng.choice([2, 2, 2, 5]), "bbox": bbox}

    annotations, pred = [placed() for _ in range(truths)], [placed()]
    for k, one in enumerate(annotations):
        x, y, width, height = one["bbox"]
        for _ in range(rng.randrange(3)):
            bbox = [x + rng.choice([0, 0, 2]), y, width * rng.choice([1, 1, 1, 0.75, -1]), height]
            pred.append(one | {"bbox": bbox})
        one["id"], one["area"] = rng.choice([k] * 9 + [3]), width * height * rng.choice([1, 1, 0.5])
        one["iscrowd"], one["ignore"] = (int(rng.random() < 0.1) for _ in range(2))
    gt = {
        "images": [{"id": one, "width": 128, "height": 128} for one in ids],
        "categories": [{"id": one, "name": f"kind {one}"} for one in (5, 2, 9)],
        "annotations": annotations,
    }
    return [one | {"score": rng.randrange(8) / 8} for one in pred], gt


def save(folder, pred, gt):
    """Write both sides as JSON, and return their paths."""
    for name, content in (("pred.json", pred), ("gt.json", gt)):
        (folder / name).write_text(json.dumps(content), encoding="utf-8")
    return folder / "pred.json", folder / "gt.json"
