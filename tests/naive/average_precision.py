"""COCO's matching and AP, one box at a time. Boxes are (x, y, width, height)."""

THRESHOLDS = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.8999999999999999, 0.95]


def iou(found, true, is_crowd):
    (x, y, w, h), (tx, ty, tw, th) = found, true
    width, height = min(x + w, tx + tw) - max(x, tx), min(y + h, ty + th) - max(y, ty)
    if width <= 0 or height <= 0:
        return 0
    shared = width * height
    return shared / (w * h if is_crowd else w * h + tw * th - shared)


def match(boxes, truths, threshold):
    """Return for each box, in turn, the place of the truth that it takes, or None.

    A truth is a dict with box, is_crowd and is_counted.
    """
    taken = []
    for box in boxes:
        offers = [
            (truth["is_counted"], overlap, place)
            for place, truth in enumerate(truths)
            if (overlap := iou(box, truth["box"], truth["is_crowd"])) >= threshold
            and (truth["is_crowd"] or place not in taken)
        ]
        taken.append(max(offers)[2] if offers else None)
    return taken


def average_precision(judged, true_count, score_ties, recall_grid):
    """Return AP and the last recall of (score, is_true) pairs."""
    judged = sorted(judged, key=lambda one: -one[0])
    points, hits = [], 0
    for place, (score, is_true) in enumerate(judged, 1):
        hits += is_true
        if score_ties or place == len(judged) or judged[place][0] != score:
            points.append((hits / true_count, hits / place))
    levels = [k * 0.01 if recall_grid else k / 100 for k in range(101)]
    best = [max((p for recall, p in points if recall >= level), default=0) for level in levels]
    return sum(best) / 101, hits / true_count
