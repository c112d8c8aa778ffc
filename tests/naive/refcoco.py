"""RefCOCO's rules, one character and one box at a time, and synthetic data for them."""

import json
import math
import re

import numpy as np

BLANKS = " \t\n\r\f\v"
NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
MACC = [k / 100 for k in range(50, 100, 5)]


def _numbers(pieces):
    if all(NUMBER.fullmatch(piece.strip(BLANKS)) for piece in pieces):
        return [float(piece) for piece in pieces]
    return None


def _finite(numbers):
    return numbers if numbers and all(map(math.isfinite, numbers)) else None


def by_brackets(text):
    for line in text.split("\n"):
        pieces = line.partition("[")[2].lstrip("[").split(",", 3)
        if len(pieces) == 4 and "]" in pieces[3]:
            return _finite(_numbers([*pieces[:3], pieces[3].partition("]")[0]]))
    return None


def by_any(text):
    tokens = re.split(r"([\[\](),])", text.split("</think>")[-1])
    marks = "".join(tokens[1::2]).translate(str.maketrans("[(])", "<<>>"))
    pieces = tokens[2::2]
    for k in range(len(marks)):
        numbers = _numbers(pieces[k : k + 4]) if marks.startswith("<,,,>", k) else None
        if marks.startswith("<,>,<,>", k) and not "".join(pieces[k + 2 : k + 4]).strip(BLANKS):
            numbers = _numbers(pieces[k : k + 2] + pieces[k + 4 : k + 6])
        if numbers:
            return _finite(numbers)
    return None


def _corners(numbers, box_format):
    a, b, c, d = numbers
    return {
        "xyxy": [a, b, c, d],
        "xywh": [a, b, a + c, b + d],
        "cxcywh": [a - c / 2, b - d / 2, a + c / 2, b + d / 2],
        "yxyx": [b, a, d, c],
    }[box_format]


def _pixels(corners, scale, true, record, real):
    box, sides = [*map(real, corners)], [real(true["width"]), real(true["height"])] * 2
    if scale == "thousand" and real is np.float32 and box[0] + box[1] + box[2] + box[3] < 4:
        scale = "unit"
    if scale == "pixels":
        return box
    if scale == "unit-square":
        longer = max(sides)
        return [
            x * longer - np.floor((longer - s) / real(2)) for x, s in zip(box, sides, strict=True)
        ]
    grids = {"unit": [1, 1], "thousand": [1000] * 2, "grid999": [999] * 2}
    grid = grids.get(scale) or record["frame"]
    return [x / real(g) * side for x, g, side in zip(box, grid * 2, sides, strict=True)]


def _overlaps(p, g):
    width, height = min(p[2], g[2]) - max(p[0], g[0]), min(p[3], g[3]) - max(p[1], g[1])
    if width <= 0 or height <= 0:
        return {"iou": 0, "giou": 0}
    shared = width * height
    union = (p[2] - p[0]) * (p[3] - p[1]) + (g[2] - g[0]) * (g[3] - g[1]) - shared
    whole = (max(p[2], g[2]) - min(p[0], g[0])) * (max(p[3], g[3]) - min(p[1], g[1]))
    return {"iou": float(shared / union), "giou": float(shared / union - (whole - union) / whole)}


def score(pred, gt, protocol, box_format="xyxy", box_scale="pixels", overlap="iou", top_k=()):
    """Score sound records, whose ids are positions in the truth."""
    real, rule = (np.float32, by_brackets) if protocol == "published" else (float, by_any)
    found = [[] for _ in gt]
    for record in pred:
        true = gt[record["id"]]
        boxes = [rule(record["answer"])] if "answer" in record else record["boxes"]
        for k, numbers in enumerate(filter(None, boxes)):
            corners = _corners(numbers, record.get("format", box_format))
            box = _pixels(corners, box_scale, true, record, real)
            rank = [record["scores"][k], *box] if "scores" in record else []
            found[record["id"]].append((rank, _overlaps(box, [*map(real, true["bbox"])])))
    ranked = [[o for _, o in sorted(one, key=lambda box: box[0], reverse=True)] for one in found]

    def accuracy(least, most=1):
        return sum(any(o[overlap] >= least for o in one[:most]) for one in ranked) / len(gt)

    return {
        **{f"acc@{t}": accuracy(t) for t in (0.5, 0.75, 0.9)},
        **{f"top{k}_acc@{t}": accuracy(t, k) for k in top_k for t in (0.5, 0.75, 0.9)},
        "macc": sum(map(accuracy, MACC)) / 10,
        "mean_iou": sum(one[0]["iou"] for one in ranked if one) / len(gt),
        "n_gt": len(gt),
    }


def expressions(count, rng):
    """Return synthetic true records, seven to an image, and their boxes as shares of the image."""
    sizes = np.repeat(rng.integers(300, 641, (count // 7 + 1, 2)), 7, axis=0)[:count]
    near = rng.uniform(0, 0.6, (count, 2))
    shares = np.hstack([near, near + rng.uniform(0.15, 0.4, (count, 2))])
    rows = zip((shares * np.tile(sizes, 2)).round(2).tolist(), sizes.tolist(), strict=True)
    records = [
        {"image": f"{k // 7:012}.jpg", "sent": f"thing {k}", "bbox": box, "width": w, "height": h}
        for k, (box, (w, h)) in enumerate(rows)
    ]
    return records, shares


def save(folder, **contents):
    """Write each list as NAME.jsonl, and return the paths."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in contents.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records))
    return [folder / f"{name}.jsonl" for name in contents]
