"""cTDaR by plain loops over all pairs, with Shapely for the areas, and seeded synthetic pages.

A page is a list of tables; a table is ``{"outline": points, "cells": [points], "spans": rows}``.
"""

import itertools
from collections import defaultdict

import numpy as np
import shapely

THRESHOLDS = (0.6, 0.7, 0.8, 0.9)
UNREADABLE = None


def region(points, one_direction):
    """Return the faces of the outline's arrangement that its winding number keeps."""
    polygon = shapely.Polygon(points)
    if polygon.is_valid:
        return polygon
    edges = list(itertools.pairwise([*points, points[0]]))
    majority = 1 if sum(p[0] * q[1] - q[0] * p[1] for p, q in edges) > 0 else -1
    kept = []
    for face in shapely.polygonize([shapely.node(polygon.exterior)]).geoms:
        x, y = face.representative_point().coords[0]
        winding = sum(
            1 if q[1] > p[1] else -1
            for p, q in edges
            if (p[1] <= y) != (q[1] <= y) and p[0] + (y - p[1]) * (q[0] - p[0]) / (q[1] - p[1]) > x
        )
        if winding * majority > 0 or (winding and not one_direction):
            kept.append(face)
    return shapely.union_all(kept, grid_size=1e-11)


def iou(first, second, one_direction):
    a, b = region(first, one_direction), region(second, one_direction)
    shared = a.intersection(b).area
    return round(shared / (a.area + b.area - shared), 9) if shared else 0


def match(true, found, threshold, quirks, *, skip=False, shared=False, ties=lambda i, j: ()):
    """Return {true index: predicted index}."""
    one_direction, taken = "self-crossing-lobe" in quirks, {}
    if "first-match" in quirks:
        for i, j in itertools.product(range(len(true)), range(len(found))):
            if i in taken or (skip and i - 1 in taken) or (j in taken.values() and not shared):
                continue
            if iou(true[i], found[j], one_direction) >= threshold:
                taken[i] = j
        return taken
    pairs = itertools.product(enumerate(true), enumerate(found))
    for loss, _, i, j in sorted(
        (-iou(a, b, one_direction), ties(i, j), i, j) for (i, a), (j, b) in pairs
    ):
        if -loss >= threshold and i not in taken and (shared or j not in taken.values()):
            taken[i] = j
    for i in sorted(taken):
        if skip and i - 1 in taken:
            del taken[i]
    return taken


def relations(table, quirks):
    spans, grid, found = table["spans"], defaultdict(list), set()
    height, width = (1 + max([0, *(v for span in spans for v in span[k::2])]) for k in (0, 1))
    for cell, (top, left, bottom, right) in enumerate(spans):
        for row, col in itertools.product(range(top, bottom + 1), range(left, right + 1)):
            wrap = "negative-index-wraps" in quirks
            grid[(row % height, col % width) if wrap else (row, col)].append(cell)
    for along in (0, 1):
        for p, q in itertools.pairwise(sorted(grid, key=lambda at: (at[1 - along], at[along]))):
            for a, b in itertools.product(grid[p], grid[q]):
                if p[1 - along] == q[1 - along] and (
                    q[along] - p[along] > 1 or spans[a] != spans[b]
                ):
                    found.add((a, b, along))
    return found


def correct_relations(true, found, threshold, quirks):
    def ties(i, j):
        return true["spans"][i], found["spans"][j]

    shared = "many-to-one-cells" in quirks
    to = match(true["cells"], found["cells"], threshold, quirks, shared=shared, ties=ties)
    return len(
        {(to.get(a), to.get(b), d) for a, b, d in relations(true, quirks)}
        & relations(found, quirks)
    )


def counts(pred, gt, track, quirks):
    """Return n_gt, n_pred and correct@T."""
    totals = dict.fromkeys(["n_gt", "n_pred", *(f"correct@{t}" for t in THRESHOLDS)], 0)
    missing = sorted(gt.keys() - pred.keys(), key=lambda name: f"{name}.xml")
    for name, true in gt.items():
        if name in missing[::2] and "missing-files-halved" in quirks:
            continue
        if pred.get(name, []) is UNREADABLE and "unreadable-counts-tables" in quirks:
            totals["n_gt"] += len(true)
            continue
        found = pred.get(name) or []
        for key, tables in (("n_gt", true), ("n_pred", found)):
            totals[key] += sum(1 if track == "A" else len(relations(t, quirks)) for t in tables)
        outlines = [[table["outline"] for table in tables] for tables in (true, found)]
        for t in THRESHOLDS:
            if track == "A":
                totals[f"correct@{t}"] += len(match(*outlines, t, quirks))
                continue
            for i, j in match(*outlines, 0.8, quirks, skip="table-skip" in quirks).items():
                totals[f"correct@{t}"] += correct_relations(true[i], found[j], t, quirks)
    return totals


def corners(x1, y1, x2, y2):
    return [[x1, y1], [x1, y2], [x2, y2], [x2, y1]]


def grid_table(rows, cols, top=0, rng=None):
    """Return a full grid of 60 by 20 cells, whose sides move by a few pixels if given `rng`."""
    places = list(itertools.product(range(rows), range(cols)))
    boxes = np.array([[60 * c, top + 20 * r, 60 * c + 60, top + 20 * r + 20] for r, c in places])
    boxes += rng.integers(-3, 4, boxes.shape) if rng else 0
    return {
        "outline": corners(0, top, 60 * cols, top + 20 * rows),
        "cells": [corners(*box) for box in boxes.tolist()],
        "spans": [[r, c, r, c] for r, c in places],
    }


def awkward_pages(seed):
    """Return results and truth with odd outlines, spans, repeats, and lost or broken pages."""
    rng = np.random.default_rng(seed)

    def roughened(points):
        (x1, y1), (x2, y2) = points[0], points[2]
        shapes = [
            points,
            corners(x1, y1, x2 - (x2 - x1) // 5, y2),
            (points + rng.integers(-3, 4, (4, 2))).tolist(),
            [*points, [(x1 + x2) // 2, y1 + 6]],
            [*points, [x1 - 9, y1], [x1 - 9, y1 - 5], [x1, y1 - 5]],
            [*points[:3], [x2, y1 - 8], [x2 + 12, y1 - 8], [x2 + 12, y1]],
        ]
        return shapes[rng.choice(6, p=[0.4, 0.2, 0.1, 0.1, 0.1, 0.1])][:: rng.choice([1, -1])]

    def table(top):
        grid, chosen = grid_table(3, 3, top), rng.integers(0, 9, rng.integers(0, 9))
        shifts = rng.choice([0, -1, 3], (chosen.size, 4), p=[0.8, 0.1, 0.1])
        return {
            "outline": roughened(grid["outline"]),
            "cells": [roughened(grid["cells"][k]) for k in chosen],
            "spans": (np.array(grid["spans"])[chosen] + shifts).tolist(),
        }

    def page():
        return [table(top) for top in rng.choice([0, 4, 100], rng.integers(0, 5)).tolist()]

    gt = {name: page() for name in ("Z", "a", "a-1", "p10", "p2", "p3", "q")}
    pred = {name: page() + [t for t in gt[name] if rng.random() < 0.7] for name in gt}
    lost = rng.permutation(list(gt)).tolist()
    pred[lost[0]] = UNREADABLE
    return {name: pred[name] for name in lost[: rng.integers(4, 8)]}, gt


def write_pages(folder, pages):
    """Write the XML by hand, apart from the product's writer."""

    def coords(points):
        return '<Coords points="{}"/>'.format(" ".join(f"{x},{y}" for x, y in points))

    cell = '\n<cell start-row="{}" start-col="{}" end-row="{}" end-col="{}">\n{}\n</cell>'
    folder.mkdir(parents=True)
    for name, tables in pages.items():
        text = '<?xml version="1.0" encoding="UTF-8"?>\n<document>'
        for table in tables or []:
            cells = zip(table["spans"], map(coords, table["cells"]), strict=True)
            body = "".join(cell.format(*span, outline) for span, outline in cells)
            text += f"\n<table>{coords(table['outline'])}{body}</table>"
        (folder / f"{name}.xml").write_text(text + ("" if tables is UNREADABLE else "</document>"))
    return folder
