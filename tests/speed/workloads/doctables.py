"""A synthetic set of ICDAR 2013's size, in its XML: 67 documents, 156 tables, 15,792 slots."""

import random

import grits

import twinbench
from naive.doctables import as_html, as_icdar, tiled
from naive.icdar13_inputs import write_files
from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    peer,
    recorded,
    time_call,
    time_octave_eval,
    time_python_eval,
)
from speed.table_data import WORDS

OMNIDOCBENCH = recorded("OmniDocBench on the real set, recorded", 103)
SAMPLE_STEP = 6
# As in the real set, half of the documents have one table, and a few tables are very large.
TABLE_COUNTS = [1] * 34 + [2] * 14 + [3] * 5 + [4] * 5 + [5] * 3 + [6] * 3 + [7] * 2 + [12]
SHAPES = [(4, 3), (4, 4), (5, 4), (6, 4), (9, 4), (9, 5), (12, 5), (12, 6), (17, 5), (18, 7)]
SHAPES += [(22, 8), (26, 10), (32, 12)]


def rows(folder):
    pred, gt = synthetic_documents()
    inputs = written(folder / "usual", pred, gt, 1)
    work = "67 documents with 156 tables"
    package = peer(baseline_grits(pred, gt, inputs))
    for protocol, baseline in (("published", OMNIDOCBENCH), ("strict", package)):
        options = {"protocol": protocol, "backend": "native"}
        python = time_python_eval(f"Python, {protocol}", "doctables", *inputs, **options)
        yield Row(work, python, baseline, at_least=100)
        octave = time_octave_eval(f"Octave, {protocol}", "doctables", *inputs, runs=1, **options)
        check_agreement(octave.answer, python.answer)
        yield Row(work, octave, baseline, at_least=25)
    yield bootstrap_row(f"{work}, strict", "doctables", *inputs, **options)
    tenfold = written(folder / "tenfold", pred, gt, 10)
    larger = time_python_eval("Python", "doctables", *tenfold, runs=1, **options)
    check_agreement(larger.answer["grits_con"], python.answer["grits_con"])
    yield growth_row(f"{work}, strict", python, larger)


def baseline_grits(pred, gt, inputs):
    """Time Top and Con on ready grids for some documents, and scale by the pairs of slots."""
    grids = {
        name: [[grits.html_to_grids(as_html(tiled(t), "{}")) for t in s[name]] for s in (gt, pred)]
        for name in gt
    }
    sample = list(gt)[::SAMPLE_STEP]

    def slots(name, side):
        return sum(len(one["top"]) * len(one["top"][0]) for one in grids[name][side])

    def recalls():
        matchings = {
            "top": grits.hungarian_grits_top_matching,
            "con": grits.hungarian_grits_con_matching,
        }
        found = dict.fromkeys(matchings, 0)
        for name in sample:
            for key, match in matchings.items():
                sides = ([one[key] for one in side] for side in grids[name])
                found[key] += match(*sides).true_positive_score
        total = sum(slots(name, 0) for name in sample)
        return {f"recall_{key}": value / total for key, value in found.items()}

    timing = time_call(
        f"grits-metric for strict, timed on {len(sample)} documents", recalls, runs=1
    )
    ours = twinbench.evaluate("doctables", *inputs, protocol="strict", documents=sample)
    check_agreement(ours.metrics, timing.answer, tolerance=1e-6)
    pairs = {name: slots(name, 0) * slots(name, 1) for name in gt}
    return timing.scaled(sum(pairs.values()) / sum(pairs[name] for name in sample))


def written(folder, pred, gt, copies):
    files = {}
    for side, ending in ((pred, "str-result.xml"), (gt, "str.xml")):
        for name, tables in side.items():
            names = (name + "x" * k for k in range(copies))
            files |= dict.fromkeys((f"{one}-{ending}" for one in names), as_icdar(tables))
    return write_files(folder, files), folder


def synthetic_documents():
    """Return predictions and truths. About two in three tables lose a row, a column or a span."""
    rng, pred, gt = random.Random(0), {}, {}
    shapes = [(height + k % 3 - 1, width) for k, (height, width) in enumerate(12 * SHAPES)]
    rng.shuffle(shapes)

    def text(is_label):
        words = rng.choices(WORDS, k=rng.randint(1, 4))
        return " ".join(words) if is_label else f"{rng.uniform(0, 999):.1f}"

    def mistyped(text):
        return text if rng.random() < 0.97 else text.replace(rng.choice(text), "l")

    for k, count in enumerate(TABLE_COUNTS):
        name = f"doc{k:02}"
        gt[name], pred[name] = [], []
        for height, width in (shapes.pop() for _ in range(count)):
            places = [(i, j) for i in range(height) for j in range(width)]
            cells = [(i, j, 1, 1 + ((i, j) == (0, 1)), text(i * j == 0)) for i, j in places]
            del cells[2]
            fault = rng.choice(["row", "column", "span", "row", None, None])
            kept = height - (fault == "row"), width - (fault == "column")
            found = [(*c[:4], mistyped(c[4])) for c in cells if c[0] < kept[0] and c[1] < kept[1]]
            gt[name].append(cells)
            pred[name].append([(*c[:3], 1, c[4]) for c in found] if fault == "span" else found)
        if k % 20 == 0:
            pred[name].append(found[:width])
    return pred, gt
