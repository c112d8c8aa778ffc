"""TEDS and GriTS against the quickest packages, on nearly right and on badly wrong predictions."""

import warnings
from functools import partial

from docling_metrics_table import TableMetric, TableMetricHTMLInputSample
from docling_metrics_table.docling_metrics_table import TableMetricKind

from speed.measure import (
    Row,
    check_agreement,
    in_turns,
    time_call,
    time_octave_eval,
    time_python_eval,
)
from speed.table_data import SAMPLED_TABLES, TABLES, baseline_grits, synthetic_tables, written
from twinbench import tables

# Both packages are nearest to the strict protocol.
OPTIONS = {"protocol": "strict", "backend": "native"}
SAMPLED_WRONG_TABLES = 10


def rows(folder):
    yield from teds_rows()
    yield from grits_rows(folder)


def teds_rows():
    """docling-metrics-table defines TEDS otherwise, so only our own answers are compared."""
    pred, gt = synthetic_tables(TABLES)
    for kind, answers, targets in (
        ("nearly right", pred, (8, 4)),
        ("badly wrong", of_other_tables(pred), (4, 1)),
    ):
        work = f"TEDS, {TABLES:,} {kind} tables of 60 cells, one thread"
        pairs = [(answers[name], gt[name]) for name in gt]
        baseline = time_docling(pairs)
        evaluate = partial(tables.evaluate_teds, answers, gt, threads=1, **OPTIONS)
        batch = time_call("Python, in a batch", evaluate)
        yield Row(work, batch, baseline, at_least=targets[0])
        one_by_one = time_call("Python, one pair a call", partial(pair_by_pair, pairs))
        check_agreement(one_by_one.answer, [batch.answer.metrics[f"{name}/teds"] for name in gt])
        yield Row(work, one_by_one, baseline, at_least=targets[1])


def grits_rows(folder):
    """grits-metric is at its quickest on nearly right tables that keep their columns."""
    pred, gt = synthetic_tables(TABLES, shapes=[(10, 6)], lost_columns=0)
    for kind, answers, sampled in (
        ("nearly right", pred, SAMPLED_TABLES),
        ("badly wrong", of_other_tables(pred), SAMPLED_WRONG_TABLES),
    ):
        work = f"GriTS, {TABLES:,} {kind} tables of 10 x 6"
        inputs = written(folder / kind, answers, gt)
        sample = [(name, answers[name], gt[name]) for name in list(gt)[:sampled]]
        name = f"grits-metric, timed on {sampled} tables"
        baseline, *timings = in_turns(
            partial(time_call, name, partial(baseline_grits, sample)),
            # The baseline leaves out its start-up and the files, and so does this row.
            partial(time_call, "Python, one call", partial(grits_metrics, answers, gt)),
            partial(time_python_eval, "Python, whole command", "grits", *inputs, **OPTIONS),
            partial(time_octave_eval, "Octave, whole command", "grits", *inputs, **OPTIONS),
        )
        for timing, target in zip(timings, (10, 10, 2), strict=True):
            check_agreement(timing.answer, baseline.answer)
            yield Row(work, timing, baseline.scaled(TABLES / sampled), at_least=target)


def grits_metrics(pred, gt):
    return tables.evaluate_grits(pred, gt, **OPTIONS).metrics


def of_other_tables(pred):
    """Answer each table with the prediction for the next."""
    texts = list(pred.values())
    return dict(zip(pred, texts[1:] + texts[:1], strict=True))


def pair_by_pair(pairs):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return [tables.teds(pred, gt, **OPTIONS) for pred, gt in pairs]


def time_docling(pairs):
    name = f"docling-metrics-table, timed on {SAMPLED_TABLES} tables"
    timing = time_call(name, partial(baseline_teds, pairs[:SAMPLED_TABLES]))
    return timing.scaled(len(pairs) / SAMPLED_TABLES)


def baseline_teds(pairs):
    metric = TableMetric([TableMetricKind.TEDS])
    samples = (TableMetricHTMLInputSample(id="t", html_a=gt, html_b=pred) for pred, gt in pairs)
    return [metric.evaluate_sample(sample).teds.teds for sample in samples]
