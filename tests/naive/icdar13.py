"""ICDAR 2013 by the letter: full grids, sets of glyphs, every pair compared, one loop per rule."""

import json
import re
from itertools import accumulate, pairwise
from pathlib import Path
from xml.etree import ElementTree


def evaluate(pred, gt, task="reg", protocol="published", ignore_chars=0, across_pages=False):
    """Return the metrics for two flat folders."""
    published, pred, gt = protocol == "published", Path(pred), Path(gt)
    names = sorted(path.name[: -len("-reg.xml")] for path in gt.glob(f"*-{task}.xml"))
    best, first = {}, {}
    for name in names:
        if name.endswith("b") and name[:-1] + "a" in names:
            continue
        variants = [name] + [name[:-1] + "b"] * (name.endswith("a") and name[:-1] + "b" in names)
        paths = [pred / f"{name}-{task}-result.xml"] + [gt / f"{v}-{task}.xml" for v in variants]
        if task == "reg":
            pages = json.loads((gt / f"{name}-glyphs.json").read_text())
            results, *truths = (regions(path, pages, published) for path in paths)
        else:
            results, *truths = (structures(path, ignore_chars, across_pages) for path in paths)
        counts = [count(truth, results, task, published) for truth in truths]
        first[name] = counts[0]
        best[name] = counts[0] if rates(counts[0])[2] > rates(counts[-1])[2] else counts[-1]

    precision, recall = (sum(rates(c)[k] for c in best.values()) / len(best) for k in (0, 1))
    metrics = {"precision": precision, "recall": recall, "f1": f1(precision, recall)} | total(best)
    metrics["micro_f1"] = rates(total(best))[2]
    for name, counts in best.items():
        metrics |= {f"{name}/{key}": counts[key] for key in ("gt", "detected", "correct")}
    return metrics | (
        cascade(total(first if published else best), published) if task == "reg" else {}
    )


def tables_of(path):
    return list(ElementTree.parse(path).iter("table")) if path.exists() else []


def regions(path, sidecar, published):
    found = []
    for region in (region for table in tables_of(path) for region in table.iter("region")):
        number, box = int(region.get("page")), region.find("bounding-box").attrib
        if not {"x1", "y1", "x2", "y2"} <= box.keys():
            continue
        (x1, x2), (y1, y2) = (sorted(float(box[axis + end]) for end in "12") for axis in "xy")
        page = sidecar["pages"][number - 1]
        width, height = page["width"], page["height"]
        if page["rotate"] == 90 and not published:
            width, height = height, width
        if x2 < 0 or y2 < 0 or x1 > width or y1 > height:
            continue
        xs = [x / sidecar["scale"] for x in accumulate(page["dx"])]
        ys = [
            y / sidecar["scale"]
            for y, n in zip(page["y"], page["n"], strict=True)
            for _ in range(n)
        ]
        found.append(
            (number, [k for k in range(len(xs)) if x1 <= xs[k] <= x2 and y1 <= ys[k] <= y2])
        )
    return found


def structures(path, ignore_chars, across_pages):
    found = []
    for table in tables_of(path):
        grid, texts, page = {}, [], None
        for region in table.iter("region"):
            page = int(region.get("page"))
            for cell in region.iter("cell"):
                text = re.sub("[ \t\n\v\f\r]", "", "".join(cell.itertext()))
                if ignore_chars:
                    text = re.sub("[^A-Za-z0-9_]", "_" if ignore_chars == 1 else "", text)
                if text:
                    rows, cols = (covered(cell, region, axis) for axis in ("row", "col"))
                    grid |= {(row, col): len(texts) for row in rows for col in cols}
                    texts.append(text.upper())
        found.append((0 if across_pages else page, relations(grid, texts)))
    return found


def covered(cell, region, axis):
    start, shift = int(cell.get(f"start-{axis}")), int(region.get(f"{axis}-increment", 0))
    return range(start + shift, int(cell.get(f"end-{axis}", start)) + shift + 1)


def relations(grid, texts):
    found = {}
    for direction, lines in enumerate([grid, {(c, r): cell for (r, c), cell in grid.items()}]):
        for a, b in pairwise(sorted(lines)):
            if a[0] == b[0] and lines[a] != lines[b]:
                relation = (direction, texts[lines[a]], texts[lines[b]], b[1] - a[1] - 1)
                found.setdefault((direction, lines[a], lines[b]), relation)
    return list(found.values())


def overlap(truth, result):
    left = list(result)
    for item in truth:
        if item in left:
            left.remove(item)
    return len(result) - len(left)


def match(truth, results, task, published):
    """Return {true table: result}, the results still free, and every overlap."""
    shared = {
        (t, r): overlap(items, others)
        for t, (page, items) in enumerate(truth)
        for r, (other_page, others) in enumerate(results)
        if page == other_page
    }
    size, free, matches = [len(items) for _, items in results], list(range(len(results))), {}
    if not published:
        for t, r in sorted(shared, key=lambda pair: (-shared[pair], size[pair[1]], pair)):
            if shared[t, r] and t not in matches and r in free:
                matches[t] = r
                free.remove(r)
        return matches, free, shared
    for t in range(len(truth)):
        candidates = [r for r in free if (t, r) in shared and (shared[t, r] or task == "str")]
        if not candidates:
            continue
        tied = [r for r in candidates if shared[t, r] == max(shared[t, c] for c in candidates)]
        matches[t] = min(tied, key=size.__getitem__) if task == "reg" else tied[0]
        empty = [r for r in candidates if not size[r]]
        free.remove(tied[0] if size[matches[t]] else empty[-1])
    return matches, free, shared


def count(truth, results, task, published):
    matches, free, shared = match(truth, results, task, published)
    pairs = [(len(truth[t][1]), len(results[r][1]), shared[t, r]) for t, r in matches.items()]
    counts = {"gt_tables": len(truth), "matched": len(matches), "fp_tables": len(free)}
    counts["gt"] = sum(len(items) for _, items in truth)
    if task == "reg":
        counts["complete"] = sum(both == size for size, _, both in pairs)
        counts["pure"] = sum(both == found for _, found, both in pairs)
        counts["complete_pure"] = sum(size == found == both for size, found, both in pairs)
    elif published:
        pairs = [
            pair for pair in pairs if pair[0] and pair[1] and not 0 < pair[2] / pair[1] < 0.001
        ]
        counts["gt"] = sum(pair[0] for pair in pairs)
    counts["detected"] = sum(pair[1] for pair in pairs) + sum(len(results[r][1]) for r in free)
    counts["correct"] = sum(pair[2] for pair in pairs)
    return counts


def cascade(sums, published):
    completeness = divide(sums["complete"], sums["gt_tables"])
    purity = divide(sums["matched" if published else "pure"], sums["matched"])
    if published:
        precision, recall = divide(sums["complete"], sums["matched"]), completeness * purity
    else:
        precision = divide(sums["complete_pure"], sums["matched"] + sums["fp_tables"])
        recall = divide(sums["complete_pure"], sums["gt_tables"])
    values = [completeness, purity, precision, recall, f1(precision, recall)]
    names = ["completeness", "purity", "precision", "recall", "f1"]
    return {f"cascade/{name}": value for name, value in zip(names, values, strict=True)}


def total(by_document):
    counts = list(by_document.values())
    return {key: sum(each[key] for each in counts) for key in counts[0]}


def rates(counts):
    precision, recall = (divide(counts["correct"], counts[key]) for key in ("detected", "gt"))
    return precision, recall, f1(precision, recall)


def f1(precision, recall):
    return divide(2 * precision * recall, precision + recall)


def divide(part, whole):
    return part / whole if whole else 0
