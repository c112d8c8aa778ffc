"""TableBank's rules, one box at a time, and seeded inputs that are full of ties."""

import json
import math
import random
import struct
from itertools import groupby, product


def published(pred, gt, lines=None):
    """Like the published script, this scans every record for every page."""
    pairs = []
    for image in gt["images"]:
        found = detections(pred, image["id"], -math.inf)
        true = true_boxes(gt, image["id"])
        if found and not true:
            break
        for box in found:
            box = correct_published(box, *lines_of(lines, image["id"]))
            nearest = min(true, key=lambda table, box=box: math.dist(table[:2], box[:2]))
            pairs.append((truncated(box), truncated(nearest)))
    precision = ratio(sum(ratio(overlap(d, t), area(t)) for d, t in pairs), len(pairs))
    recall = ratio(sum(ratio(overlap(d, t), area(d)) for d, t in pairs), len(pairs))
    return summary(precision, recall, pairs, len(pairs))


def strict(pred, gt, lines=None):
    pairs, detected_count, true_count = [], 0, 0
    for found, true in pages(pred, gt, lines, correct_strict, 0.9):
        detected_count += len(found)
        true_count += len(true)
        ranked = sorted(
            (-iou(d, t), t, d, i, j)
            for (i, d), (j, t) in product(enumerate(found), enumerate(true))
            if overlap(d, t)
        )
        used = set()
        for _, t, d, i, j in ranked:
            if not used & {("detected", i), ("true", j)}:
                used |= {("detected", i), ("true", j)}
                pairs.append((d, t))
    precision = ratio(sum(overlap(d, t) / area(d) for d, t in pairs), detected_count)
    recall = ratio(sum(overlap(d, t) / area(t) for d, t in pairs), true_count)
    return summary(precision, recall, pairs, detected_count)


def area_sums(pred, gt, lines, protocol):
    rule = (correct_strict, 0.9) if protocol == "strict" else (correct_published, -math.inf)
    sets = [(pixels(found), pixels(true)) for found, true in pages(pred, gt, lines, *rule)]
    shared = sum(len(d & t) for d, t in sets)
    precision = ratio(shared, sum(len(d) for d, _ in sets))
    recall = ratio(shared, sum(len(t) for _, t in sets))
    return {"area_precision": precision, "area_recall": recall, "area_f1": f1(precision, recall)}


def pages(pred, gt, lines, correct, least):
    for image_id in (image["id"] for image in gt["images"]):
        found = [correct(d, *lines_of(lines, image_id)) for d in detections(pred, image_id, least)]
        yield list(map(truncated, found)), list(map(truncated, true_boxes(gt, image_id)))


def correct_published(box, horizontal, vertical):
    if not horizontal or not vertical:
        return box
    x1, y1, x2, y2 = box
    horizontal = sorted(horizontal, key=lambda line: line[1])
    vertical = sorted(vertical, key=lambda line: line[0])
    if near := [line for line in horizontal if abs(line[0] - x1) < 25 and abs(line[2] - x2) < 25]:
        y1, y2 = closest([n[1] for n in near], y1), closest([n[3] for n in near], y2)
    if abs(horizontal[-1][1] - y1) < 25 and abs(horizontal[-1][3] - y2) < 25:
        x1, x2 = closest([v[0] for v in vertical], x1), closest([v[2] for v in vertical], x2)
    return x1, y1, x2, y2


def correct_strict(box, horizontal, vertical):
    def snapped(low, high, start, end, lines):
        places = sorted(
            (b + d) // 2
            for a, b, c, d in lines
            if abs(min(a, c) - start) < 25 and abs(max(a, c) - end) < 25
        )
        new_low = closest([p for p in places if abs(p - low) < 15] or [low], low)
        new_high = closest([p for p in places[::-1] if abs(p - high) < 15] or [high], high)
        return (new_low, new_high) if new_low < new_high else (low, high)

    x1, y1, x2, y2 = box
    top, bottom = snapped(y1, y2, x1, x2, horizontal)
    left, right = snapped(x1, x2, y1, y2, [(b, a, d, c) for a, b, c, d in vertical])
    return left, top, right, bottom


def runs(grey):
    """Return the runs of dark pixels along the rows of a page, as (row, first, last)."""
    found = []
    for row, values in enumerate(grey):
        for dark, run in groupby(enumerate(values), lambda pixel: pixel[1] < 200):
            columns = [column for column, _ in run]
            if dark and len(columns) >= 30:
                found.append((row, columns[0], columns[-1]))
    return found


def detections(pred, image_id, least):
    kept = [r["bbox"] for r in pred if r["image_id"] == image_id and r.get("score", 1) >= least]
    return [struct.unpack("4f", struct.pack("4f", x, y, x + w, y + h)) for x, y, w, h in kept]


def true_boxes(gt, image_id):
    boxes = []
    for record in [record for record in gt["annotations"] if record["image_id"] == image_id]:
        x, y, w, h = record["bbox"]
        outlines = record.get("segmentation") or [[x, y, 0, 0, x + w, y + h]]
        boxes += [(o[0], o[1], o[4], o[5]) for o in outlines]
    return boxes


def lines_of(lines, image_id):
    listed = ((r["horizontal"], r["vertical"]) for r in lines or [] if r["image_id"] == image_id)
    return next(listed, ([], []))


def summary(precision, recall, pairs, count):
    scores = {"precision": precision, "recall": recall, "f1": f1(precision, recall)}
    return scores | {"mean_iou": ratio(sum(iou(d, t) for d, t in pairs), count), "n_pred": count}


def closest(values, target):
    return min(values, key=lambda value: abs(value - target))


def truncated(box):
    return tuple(map(int, box))


def pixels(boxes):
    return {p for a, b, c, d in boxes for p in product(range(a, c + 1), range(b, d + 1))}


def area(box):
    return (box[2] - box[0] + 1) * (box[3] - box[1] + 1)


def overlap(a, b):
    return math.prod(max(0, min(a[k + 2], b[k + 2]) - max(a[k], b[k]) + 1) for k in (0, 1))


def iou(a, b):
    return ratio(overlap(a, b), area(a) + area(b) - overlap(a, b))


def f1(precision, recall):
    return ratio(2 * precision * recall, precision + recall)


def ratio(part, whole):
    return part / whole if whole else 0


def generate(seed, page_count=6):
    """Return results, ground truth and lines on a coarse grid, where ties and limits are hit."""
    rng = random.Random(seed)

    def step(low, high):
        return 5 * rng.randint(low, high)

    pred, images, annotations, lines = [], [], [], []
    for image_id in rng.sample(range(10 * page_count), page_count):
        images.append({"id": image_id, "file_name": f"{image_id}.png"})
        for _ in range(rng.choice([0, 1, 1, 2, 2, 2, 3, 3])):
            x, y, w, h = step(0, 6), step(0, 6), step(1, 10), step(1, 10)
            outline = [x, y, x, y + h, x + w, y + h, x + w, y]
            outlines = rng.choice([[], [outline], [outline], [outline, [v + 5.5 for v in outline]]])
            record = {"image_id": image_id, "bbox": [x, y, w, h]}
            annotations.append(record | ({"segmentation": outlines} if rng.random() < 0.8 else {}))
        for _ in range(rng.randint(0, 4)):
            shift = rng.choice([0, 0, 0, 0.6, -1e-9])
            bbox = [step(-1, 6) + shift, step(-1, 6), step(-1, 10), step(0, 10) + shift]
            score = rng.choice([{}, {"score": 0.9}, {"score": 0.95}, {"score": 0.5}])
            pred.append({"image_id": image_id, "bbox": bbox} | score)
        horizontal, vertical = (
            [[step(0, 8), at, step(4, 16), at + rng.choice([0, 0, 1, -3])] for at in places]
            for places in ([step(0, 14) for _ in range(rng.randint(0, 5))] for _ in range(2))
        )
        turned = [rng.choice([[b, a, d, c], [d, c, b, a]]) for a, b, c, d in vertical]
        lines.append({"image_id": image_id, "horizontal": horizontal, "vertical": turned})
    rng.shuffle(pred)
    rng.shuffle(annotations)
    return pred, {"images": images, "annotations": annotations}, lines


def save(folder, **contents):
    """Write each content as NAME.json, and return the paths."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return [folder / f"{name}.json" for name in contents]
