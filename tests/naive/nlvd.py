"""NLVD by loops, and seeded random inputs that touch every quirk.

`truth` is the content of the annotation files. `blocks` is a result file as
[(image id, [(text id, [[y1, x1, y2, x2, score], ...]), ...]), ...].
"""

import json
import random
import statistics
from itertools import accumulate


def random_case(seed):
    rng = random.Random(seed)
    texts = [2, 9, 10, 100, 31][: rng.randint(1, 5)]
    truth = {"im2rid": {}, "rid2r": {}, "tid2p": {}, "level1": {}}
    for image in rng.sample(range(1, 200), rng.randint(1, 4)):
        truth["im2rid"][str(image)] = ids = []
        for _ in range(rng.randint(0, 6)):
            ids.append(len(truth["rid2r"]) * 7 % 101)
            truth["rid2r"][str(ids[-1])] = {
                "x": rng.choice([0, 3, 6, 9, 60]),
                "y": rng.choice([0, 0, 0, -2]),
                "width": rng.choice([100, 100, 100, 0]),
                "height": 10,
                "phrase_id": rng.choice(texts),
            }
        ids += [999] * rng.randint(0, 1)
        truth["level1"][str(image)] = rng.choices(texts, k=rng.randint(0, 5))

    def box():
        y, x = rng.choice([1, 1, -1]), rng.choice([1, 4, 7, 10, 61, 300])
        return [y, x, y + rng.choice([9, 9, 2, 4]), x + 99, rng.choice([-1, 0, 0.5, rng.random()])]

    def lines():
        asked = rng.choices([*texts, 77], k=rng.randint(0, 6))
        return [(text, [box() for _ in range(rng.randint(0, 4))]) for text in asked]

    images = rng.choices([*map(int, truth["im2rid"])] * 3 + [500], k=rng.randint(1, 5))
    return truth, [(image, lines()) for image in images]


def write_case(folder, truth, blocks, level):
    regions, queries = folder / "test_region_description.json", folder / "level1_im2p.json"
    result = folder / f"level_{level}.txt"
    for path in (regions, queries, result):
        path.unlink(missing_ok=True)  # Overwriting waits for the disk on some file systems.
    regions.write_text(json.dumps(truth))
    queries.write_text(json.dumps(truth["level1"]))
    with result.open("w") as file:
        for image, lines in blocks:
            print(f"{image}:", file=file)
            for text, boxes in lines:
                print(f"\t{text}:", *boxes, file=file)
    return result


def metrics(truth, blocks, level, protocol):
    """Return the metrics, or None where there is no score."""
    published = protocol == "published"
    blocks = [(image, lines) for image, lines in blocks if str(image) in truth["im2rid"]]
    if not blocks:
        return None
    scored = [
        [(text, boxes, true_boxes(truth, image, text)) for text, boxes in lines]
        for image, lines in (completed if published else one_per_query)(truth, blocks, level)
    ]
    entries = [entry for block in scored for entry in block]
    if not any(true for _, _, true in entries):
        return None
    return detection(entries, published) | ({} if level else localization(scored, published))


def regions(truth, image):
    return [truth["rid2r"][str(r)] for r in truth["im2rid"][str(image)] if str(r) in truth["rid2r"]]


def true_boxes(truth, image, text):
    return [
        [r["y"] + 1, r["x"] + 1, r["y"] + r["height"], r["x"] + r["width"]]
        for r in regions(truth, image)
        if r["phrase_id"] == text
    ]


def completed(truth, blocks, level):
    for image, lines in blocks:
        lacking = set(truth["level1"][str(image)]) - dict(lines).keys() if level and lines else ()
        dummies = [(t, [[0] * 5] if true_boxes(truth, image, t) else []) for t in lacking]
        yield image, lines + dummies


def one_per_query(truth, blocks, level):
    for image in truth["im2rid"]:
        first = dict(reversed([line for i, lines in blocks if str(i) == image for line in lines]))
        asked = truth["level1"][image] if level else [r["phrase_id"] for r in regions(truth, image)]
        yield image, [(t, sorted(first.get(t, []), key=lambda b: -b[4])) for t in set(asked)]


def iou(a, b):
    height = max(0, min(a[2], b[2]) - max(a[0], b[0]) + 1)
    shared = height * max(0, min(a[3], b[3]) - max(a[1], b[1]) + 1)
    areas = sum((box[2] - box[0] + 1) * (box[3] - box[1] + 1) for box in (a, b))
    return shared / (areas - shared) if shared else 0


def localization(scored, published):
    def overlap(box, true):
        return max(0 if published and max(box[0], t[0]) == -1 else iou(box, t) for t in true)

    queries = []
    for block in scored:
        positive = [[overlap(box, true) for box in boxes] for _, boxes, true in block if true]
        queries += [(len(block) / len(positive), overlaps) for overlaps in positive]
    tops = [overlaps[0] if overlaps else 0 for _, overlaps in queries]
    result = {"iou_mean": statistics.mean(tops), "iou_median": statistics.median(tops)}
    for tenths in range(1, 8):
        threshold = 0.30000000000000004 if published and tenths == 3 else tenths / 10
        for rank in range(1, 11):
            hits = sum(w for w, overlaps in queries if any(o >= threshold for o in overlaps[:rank]))
            key = f"acc@0.{tenths}" + (f"/top{rank}" if rank > 1 else "")
            result[key] = hits / sum(w for w, _ in queries)
    return result


def merged(boxes, true, published):
    alive = list(range(len(true)))
    for step in range(len(boxes) if published and true else 0):
        best = max(alive, key=lambda k: iou(boxes[step], true[k]))
        alive = [k for k in alive if k == best or iou(true[k], true[best]) <= 0.9]
    for k in range(0 if published else len(true)):
        if any(iou(true[k], true[earlier]) > 0.9 for earlier in alive if earlier < k):
            alive.remove(k)
    return [true[k] for k in alive]


def average_precision(marked, positives, published):
    marked = sorted(marked, key=lambda box: -box[0])
    found = list(accumulate(hit for _, hit in marked))
    points = [
        (found[i] / positives, found[i] / (i + 1))
        for i in range(len(marked))
        if published or i + 1 == len(marked) or marked[i + 1][0] != marked[i][0]
    ]
    recalls = [0] + [recall for recall, _ in points]
    return sum((r - recalls[i]) * max(p for _, p in points[i:]) for i, (r, _) in enumerate(points))


def detection(entries, published):
    result = {}
    for threshold in (0.3, 0.5, 0.7):
        marked, positives = {}, {}
        for text, boxes, true in sorted(entries, key=lambda entry: str(entry[0])):
            alive, claimed = merged(boxes, true, published), set()
            positives[text] = positives.get(text, 0) + len(alive)
            marked.setdefault(text, [])
            for box in boxes:
                overlaps = [iou(box, t) for t in alive] or [0]
                best = overlaps.index(max(overlaps))
                hit = overlaps[best] > threshold and best not in claimed
                claimed |= {best} if hit else set()
                marked[text].append((box[4], hit))
        every_box = [box for boxes in marked.values() for box in boxes]
        aps = [average_precision(marked[t], n, published) for t, n in positives.items() if n]
        total = sum(positives.values())
        result[f"gAP@{threshold}"] = average_precision(every_box, total, published)
        result[f"mAP@{threshold}"] = sum(aps) / len(positives if published else aps)
    return result
