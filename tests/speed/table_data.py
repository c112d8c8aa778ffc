"""What the workloads of TEDS and GriTS share: synthetic tables, the peers, and the usual rows."""

import json
import random

import grits

from naive.html_tables import node, page
from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    peer,
    time_call,
    time_octave_eval,
    time_python_eval,
)

TABLES = 1000
SAMPLED_TABLES = 100
# Ten tables have 600 cells, so that every ten stand for all. Sizes vary as in PubTabNet.
SHAPES = [(4, 3), (4, 4), (5, 4), (6, 5), (10, 4), (13, 4), (15, 4), (12, 8), (18, 7), (37, 4)]
WORDS = ["mean", "age", "group", "total", "control", "patients", "score", "(years)", "rate", "of"]


def command_rows(folder, benchmark, work, package, package_metrics, targets, others):
    """Time the commands against a package whose answers must agree, and Python against `others`."""
    pred, gt = synthetic_tables(TABLES)
    inputs = written(folder / "usual", pred, gt)
    sample = [(name, pred[name], gt[name]) for name in list(gt)[:SAMPLED_TABLES]]
    name = f"{package}, timed on {SAMPLED_TABLES} tables"
    baseline = time_call(name, lambda: package_metrics(sample), runs=1)
    baseline = peer(baseline.scaled(TABLES / SAMPLED_TABLES))
    # Both benchmarks' packages follow the strict protocol.
    options = {"protocol": "strict", "backend": "native"}
    python = time_python_eval("Python", benchmark, *inputs, **options)
    check_agreement(python.answer, baseline.answer)
    yield Row(work, python, baseline, at_least=targets[0])
    yield from (Row(work, python, other) for other in others)
    octave = time_octave_eval("Octave", benchmark, *inputs, runs=1, **options)
    check_agreement(octave.answer, python.answer)
    yield Row(work, octave, baseline, at_least=targets[1])
    yield bootstrap_row(work, benchmark, *inputs)
    tenfold = written(folder / "tenfold", *synthetic_tables(10 * TABLES))
    larger = time_python_eval("Python", benchmark, *tenfold, runs=1, **options)
    check_agreement(larger.answer, baseline.answer)
    yield growth_row(work, python, larger)


def baseline_grits(sample):
    metrics = {}
    for name, pred, gt in sample:
        true, found = grits.html_to_grids(gt), grits.html_to_grids(pred)
        metrics[f"{name}/grits_top"] = grits.grits_top(true["top"], found["top"])[0]
        metrics[f"{name}/grits_con"] = grits.grits_con(true["con"], found["con"])[0]
    return metrics


def written(folder, pred, gt):
    folder.mkdir()
    for name, content in (("pred", pred), ("gt", gt)):
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder / "pred.json", folder / "gt.json"


def synthetic_tables(count, shapes=SHAPES, lost_columns=0.15):
    """Return tables as in papers, and predictions with wrong letters.

    About one prediction in seven loses a row, one a column and one its spans, much as in
    PubTabNet's sample. The rates matter, since grits-metric skips its alignment for a nearly right
    table and is then several times quicker.
    """
    rng, pred, gt = random.Random(0), {}, {}

    def text(is_label):
        if is_label:
            return " ".join(rng.choices(WORDS, k=rng.randint(1, 4)))
        return f"{rng.uniform(0, 99):.2f}" + rng.choice(["", f" ± {rng.random():.2f}"])

    def mistyped(text):
        return text if rng.random() < 0.8 else text.replace(rng.choice(text), "l")

    def table(texts, has_span):
        head = [node("td", node("b", text)) for text in texts[0]]
        head[1:3] = [node("td", node("b", texts[0][1]), colspan=2)] if has_span else head[1:3]
        body = [[node("td", text) for text in row] for row in texts[1:]]
        if has_span:
            body[0][0], body[1] = node("td", texts[1][0], rowspan=2), body[1][1:]
        rows = [node("tr", *cells) for cells in (head, *body)]
        return page(node("table", node("thead", rows[0]), node("tbody", *rows[1:])))

    for k in range(count):
        height, width = shapes[k % len(shapes)]
        texts = [[text(r * c == 0) for c in range(width)] for r in range(height)]
        found = [[*map(mistyped, row)] for row in texts[: height - (rng.random() < 0.15)]]
        if width > 3 and rng.random() < lost_columns:
            found = [row[:-1] for row in found]
        has_span = rng.random() < 0.5
        gt[f"t{k:05}.png"] = table(texts, has_span)
        pred[f"t{k:05}.png"] = table(found, has_span and rng.random() < 0.7)
    return pred, gt
