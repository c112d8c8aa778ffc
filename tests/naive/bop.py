"""BOP's scores one target, pair and threshold at a time. Depth comes from casting rays.

A world is a dict of `objects` by id, `images` by (scene, image), `targets` and estimate `rows`;
tests/naive/bop_inputs.py makes and saves them. Poses are 3x4.
"""

import math

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

SHARES = [0.05 + k * 0.05 for k in range(10)]
QUIRKS = frozenset({"score-ties", "far-origin", "absent-objects-in-mean", "te-units"})
NAMES = {"ad": "0.1d", "add": "0.1d", "adi": "0.1d", "proj": "5px", "re": "5deg", "te": "5cm"}
NAMES["rete"] = "5deg5cm"


def symmetries(info, step):
    discrete = [np.eye(4), *(np.reshape(s, (4, 4)) for s in info.get("symmetries_discrete", []))]
    turns, count = [], math.ceil(math.pi / step)
    for declared in info.get("symmetries_continuous", []):
        axis = np.divide(declared["axis"], np.linalg.norm(declared["axis"]))
        for k in range(count):
            turn = np.eye(4)
            turn[:3, :3] = Rotation.from_rotvec(axis * 2 * math.pi * k / count).as_matrix()
            turn[:3, 3] = declared["offset"] - turn[:3, :3] @ declared["offset"]
            turns.append(turn)
    return [(turn @ s)[:3] for s in discrete for turn in turns or [np.eye(4)]]


def move(pose, points):
    return points @ pose[:, :3].T + pose[:, 3]


def project(camera, points):
    image = points @ camera.T
    return image[:, :2] / image[:, 2:]


def deviation(points, pred, gt, alike, camera=None):
    seen = (lambda places: places) if camera is None else (lambda places: project(camera, places))
    fixed = seen(move(pred, points))
    return min(np.linalg.norm(fixed - seen(move(gt, move(s, points))), axis=1).max() for s in alike)


def rays(camera, shape, offset):
    v, u = np.indices(shape) + offset
    x, y = (u - camera[0, 2]) / camera[0, 0], (v - camera[1, 2]) / camera[1, 1]
    return np.dstack([x, y, np.ones(shape)])


def render(points, faces, pose, camera, shape):
    directions, depth = rays(camera, shape, 0.5), np.full(shape, np.inf)
    for corners in move(pose, points)[faces]:
        if (corners[:, 2] > 0).all() and abs(np.linalg.det(corners)) > 1e-9:
            # A ray meets the face where it is a sum of the corners with no negative weight.
            weights = directions @ np.linalg.inv(corners)
            hit = (weights >= 0).all(axis=2)
            depth[hit] = np.minimum(depth[hit], 1 / weights[hit].sum(axis=1))
    return np.where(np.isinf(depth), 0, depth)


def vsd(model, pred, gt, image, delta):
    camera, depth = image["camera"], image["depth"] * image["scale"]
    stretch = np.linalg.norm(rays(camera, depth.shape, 0), axis=2)
    drawn = (render(model["points"], model["faces"], p, camera, depth.shape) for p in (pred, gt))
    estimated, true, seen = (each * stretch for each in (*drawn, depth))
    true_visible = (true > 0) & ((np.float32(true) - np.float32(seen) <= delta) | (seen == 0))
    in_front = np.float32(estimated) - np.float32(seen) <= delta
    visible = (estimated > 0) & (in_front | (seen == 0) | true_visible)
    union = np.sum(visible | true_visible)
    gaps = np.abs(true - estimated)[visible & true_visible] / model["info"]["diameter"]
    return [(union - np.sum(gaps < tau)) / union if union else 1 for tau in SHARES]


def error(name, model, pred, gt, image, quirks, rules):
    """Return a list of variants, each a tuple of the numbers that must pass."""
    points, diameter, camera = model["points"], model["info"]["diameter"], image["camera"]
    if not np.isfinite(pred).all():
        return [(math.inf, math.inf)] * (10 if name == "vsd" else 1)
    (t, true_t), shift = (pred[:, 3], gt[:, 3]), math.dist(pred[:, 3], gt[:, 3])
    if name == "vsd":
        reach = diameter / 2 * (1 / t[2] + 1 / true_t[2])
        if "far-origin" in quirks and math.dist(t[:2] / t[2], true_t[:2] / true_t[2]) >= reach:
            return [(1,)] * 10
        return [(value,) for value in vsd(model, pred, gt, image, rules["delta"])]
    if "far-origin" in quirks and name in ("mssd", "ad", "add", "adi") and shift >= diameter:
        return [(math.inf,)]
    if name == "ad":
        name = "adi" if model["by_adi"] else "add"
    ours, theirs = move(pred, points), move(gt, points)
    cosine = (np.trace(pred[:, :3] @ np.linalg.inv(gt[:, :3])) - 1) / 2
    angle = math.degrees(math.acos(max(-1, min(1, cosine))))
    value = {
        "mssd": lambda: deviation(points, pred, gt, model["alike"]) / diameter,
        "mspd": lambda: deviation(points, pred, gt, model["alike"], camera) * 640 / rules["width"],
        "add": lambda: np.linalg.norm(ours - theirs, axis=1).mean() / diameter,
        "adi": lambda: cdist(theirs, ours).min(axis=1).mean() / diameter,
        "proj": lambda: np.hypot(*(project(camera, ours) - project(camera, theirs)).T).mean(),
        "re": lambda: angle,
        "te": lambda: shift,
    }
    return [(angle, shift) if name == "rete" else (value[name](),)]


def matches(table, limit):
    """Return the error of each matched instance, for rows of estimates in their order."""
    matched = {}
    for row in table:
        best, chosen = limit, None
        for k, values in enumerate(row):
            if k not in matched and all(a < b for a, b in zip(values, best, strict=False)):
                best, chosen = values, k
        if chosen is not None:
            matched[chosen] = best[0]
    return list(matched.values())


def contenders(world, target, rows, quirks, n_top, visib_gt_min):
    """Return a target's kept estimates in order, and its valid poses in file order."""
    found = [each for each in world["images"][target[:2]]["instances"] if each[0] == target[2]]
    valid = sorted(sorted(range(len(found)), key=lambda k: -found[k][2])[: target[3]])
    if visib_gt_min >= 0:
        valid = [k for k, each in enumerate(found) if each[2] >= visib_gt_min]

    def order(row):
        numbers = [*row[4][:, :3].ravel(), *row[4][:, 3]]
        ties = (0, numbers) if np.isfinite(numbers).all() else (1, [])
        return -row[3], () if "score-ties" in quirks else ties

    kept = sorted(rows, key=order)[: {-1: target[3], 0: None}.get(n_top, n_top)]
    return [row[4] for row in kept], [found[k][1] for k in valid]


def scores(world, errors, quirks=QUIRKS, n_top=-1, visib_gt_min=-1, step=0.01, **rules):
    """Score a data set outside the toolkit's table. A target may be listed more than once."""
    rules, te = {"width": 640, "delta": 15} | rules, 5 if "te-units" in quirks else 50
    limits = {"vsd": SHARES, "mssd": SHARES, "mspd": range(5, 51, 5), "proj": [5], "re": [5]}
    limits = {name: [(x,) for x in values] for name, values in limits.items()}
    limits |= {"te": [(te,)], "rete": [(5, te)]}
    models, rows_of, sums, counts = {}, {}, {}, {}
    for k, model in world["objects"].items():
        alike = symmetries(model["info"], step)
        models[k] = model | {"alike": alike, "by_adi": len(alike) > 1}
    for row in world["rows"]:
        rows_of.setdefault(row[:3], []).append(row)

    for target in world["targets"]:
        k, image = target[2], world["images"][target[:2]]
        rows = rows_of.get(target[:3], [])
        kept, valid = contenders(world, target, rows, quirks, n_top, visib_gt_min)
        counts[k] = counts.get(k, 0) + (min(len(valid), n_top) if n_top > 0 else len(valid))
        for name in errors:
            table = [
                [error(name, models[k], p, g, image, quirks, rules) for g in valid] for p in kept
            ]
            hits = [
                len(matches([[each[variant] for each in row] for row in table], limit))
                for variant in range(10 if name == "vsd" else 1)
                for limit in limits.get(name, [(0.1,)])
            ]
            key = f"recall_{name}@{NAMES[name]}" if name in NAMES else f"ar_{name}"
            sums.setdefault(key, []).append((k, np.mean(hits)))
            if name in ("ad", "add", "adi"):
                table = [
                    [error(name, models[k], p, g, image, (), rules)[0] for g in valid] for p in kept
                ]
                reach = 100 / models[k]["info"]["diameter"]
                area = sum(1 - each / reach for each in matches(table, (reach,)))
                sums.setdefault(f"auc_{name}@10cm", []).append((k, area))
    return summary(sums, counts, len(models) if "absent-objects-in-mean" in quirks else None)


def summary(sums, counts, listed):
    metrics = {"targets": sum(counts.values())}
    for key, parts in sums.items():
        metrics[key] = sum(part for _, part in parts) / max(metrics["targets"], 1)
        own = {k: sum(part for j, part in parts if j == k) / n for k, n in counts.items() if n}
        metrics |= {f"obj{k}/{key}": value for k, value in own.items()}
        if not key.startswith("ar_"):
            over = listed if listed and key.startswith("recall_") else max(len(own), 1)
            metrics[f"mean/{key}"] = sum(own.values()) / over
    if {"ar_vsd", "ar_mssd", "ar_mspd"} <= metrics.keys():
        metrics["ar"] = (metrics["ar_vsd"] + metrics["ar_mssd"] + metrics["ar_mspd"]) / 3
    return metrics
