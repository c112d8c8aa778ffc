"""BOP's detection AP, one object, threshold and estimate at a time, on the worlds of bop.py."""

import math

import numpy as np

from naive import bop

QUIRKS = frozenset({"score-ties", "far-origin", "absent-objects-free", "recall-grid"})
LIMITS = {"mssd": bop.SHARES, "mspd": range(5, 51, 5), "mssd_mm": range(2, 21, 2)}


def kept_rows(world, key, quirks, most):
    def order(row):
        numbers = [*row[4][:, :3].ravel(), *row[4][:, 3]]
        ties = (row[2], 0, numbers) if np.isfinite(numbers).all() else (row[2], 1, [])
        return -row[3], () if "score-ties" in quirks else ties

    return sorted((row for row in world["rows"] if row[:2] == key), key=order)[:most]


def outcomes(table, is_counted, limit):
    """Return for each row of errors whether it is true, or None if it took a hidden instance."""
    found, taken = [], set()
    for row in table:
        free = [(error, k) for k, error in enumerate(row) if k not in taken and error < limit]
        taken |= {min(free)[1]} if free else set()
        found.append((is_counted[min(free)[1]] or None) if free else False)
    return found


def average_precision(judged, count, quirks):
    """`judged` has (score, outcome) in the order that ties keep."""
    ranked = sorted((each for each in judged if each[1] is not None), key=lambda each: -each[0])
    points, hits = [], 0
    for k, (score, is_true) in enumerate(ranked, 1):
        hits += is_true
        if "score-ties" in quirks or k == len(ranked) or ranked[k][0] != score:
            points.append((hits / count, hits / k))
    levels = [k * 0.01 if "recall-grid" in quirks else k / 100 for k in range(101)]
    return sum(max((p for r, p in points if r >= level), default=0) for level in levels) / 101


def scores(world, listed, quirks=QUIRKS, most=100, least=0.1, step=0.01, width=640):
    """Score the `listed` images, which are in the order that ties keep and may repeat."""
    metrics, rules = {"targets": 0}, {"width": width}
    kept = {key: kept_rows(world, key, quirks, most) for key in listed}
    for k, given in world["objects"].items():
        model = given | {"alike": bop.symmetries(given["info"], step)}
        true = {key: [x for x in world["images"][key]["instances"] if x[0] == k] for key in listed}
        count = sum(each[2] >= least for key in listed for each in true[key])
        metrics["targets"] += count
        for name, limits in LIMITS.items() if count else ():
            scale = model["info"]["diameter"] if name == "mssd_mm" else 1
            judged = [[] for _ in limits]
            for key in (key for key in listed if true[key] or "absent-objects-free" not in quirks):
                rows, image = [row for row in kept[key] if row[2] == k], world["images"][key]
                table = [
                    [
                        scale
                        * bop.error(name[:4], model, row[4], each[1], image, quirks, rules)[0][0]
                        for each in true[key]
                    ]
                    for row in rows
                ]
                is_counted = [bool(each[2] >= least) for each in true[key]]
                for found, limit in zip(judged, limits, strict=True):
                    found += zip(
                        (r[3] for r in rows), outcomes(table, is_counted, limit), strict=True
                    )
            aps = [average_precision(found, count, quirks) for found in judged]
            metrics[f"obj{k}/ap_{name}"] = math.fsum(aps) / 10
    for name in LIMITS:
        metrics[f"ap_{name}"] = np.mean(
            [v for key, v in metrics.items() if key.endswith(f"/ap_{name}")]
        )
    return metrics | {"ap": (metrics["ap_mssd"] + metrics["ap_mspd"]) / 2}
