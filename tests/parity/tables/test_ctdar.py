"""cTDaR's scores: against the naive version, and alike in both languages."""

import numpy as np
import pytest

import twinbench
from naive import ctdar as naive
from support.parity import assert_same_outcome, assert_same_tables
from twinbench.core import catalog
from twinbench.demos import ctdar
from twinbench.engine.evaluation import Reading

QUIRKS = catalog.entry("ctdar").quirks_of("published")


def written(folder, pred, gt):
    return naive.write_pages(folder / "pred", pred), naive.write_pages(folder / "gt", gt)


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize(("seed", "track"), [(0, "A"), (1, "A"), (2, "B1"), (3, "B2"), (4, "B2")])
def test_awkward_pages(matlab, tmp_path, seed, track, protocol):
    pred, gt = naive.awkward_pages(seed)
    inputs = written(tmp_path, pred, gt)
    report = assert_same_outcome(matlab, "ctdar", *inputs, track=track, protocol=protocol)
    expected = naive.counts(pred, gt, track, QUIRKS if protocol == "published" else ())
    assert expected["correct@0.6"] > 0
    assert {key: report.metrics[key] for key in expected} == expected
    assert_same_tables(matlab, report, ["pages"])


@pytest.mark.parametrize("off", sorted(QUIRKS))
def test_each_switch_works_alone(matlab, tmp_path, off):
    pred, gt = naive.awkward_pages(5)
    files, quirks = written(tmp_path, pred, gt), QUIRKS - {off}
    reading = Reading.of("ctdar", *files, {"track": "B2"})
    metrics = reading.report("published", frozenset({off})).metrics
    expected = naive.counts(pred, gt, "B2", quirks)
    assert {key: metrics[key] for key in expected} == expected
    code = """r = twinbench.engine.evaluation.read_inputs('ctdar', files{:}, {'track', 'B2'});
        report = twinbench.engine.evaluation.make_report(r, 'published', {off});"""
    matlab.run(code, files=files, off=off)
    assert {key: matlab.get(f"report.metrics('{key}')") for key in expected} == expected


@pytest.mark.parametrize("track", ["A", "B2"])
@pytest.mark.parametrize("seed", range(5))
def test_under_strict_the_truth_scores_1_and_order_changes_nothing(seed, track):
    rng = np.random.default_rng(seed)
    sizes = {name: rng.integers(2, 5, (3, 2)).tolist() for name in "abc"}
    gt, pred = (
        {n: [naive.grid_table(*s, 200 * k, noise) for k, s in enumerate(sizes[n])] for n in sizes}
        for noise in (None, rng)
    )

    def shuffled(table):
        order = rng.permutation(len(table["spans"]))
        cells, spans = (np.array(table[key])[order] for key in ("cells", "spans"))
        return {"outline": table["outline"][::-1], "cells": cells, "spans": spans}

    def scores(*inputs):
        return twinbench.evaluate("ctdar", *inputs, track=track, protocol="strict").metrics

    mixed = [{n: [shuffled(t) for t in side[n][::-1]] for n in "cab"} for side in (pred, gt)]
    assert scores(*mixed) == scores(pred, gt)
    assert scores(mixed[0], pred)["wavg_f1"] == scores(gt, gt)["wavg_f1"] == 1


SMALLEST = [[], [naive.grid_table(1, 1)], [naive.grid_table(1, 2)], [naive.grid_table(2, 1, 500)]]
SMALLEST += [[{"outline": [[0, 0], [60, 0], [60, 20]], "cells": [], "spans": []}]]


@pytest.mark.parametrize("found", SMALLEST)
@pytest.mark.parametrize("true", SMALLEST)
def test_one_page_with_next_to_nothing(matlab, tmp_path, true, found):
    inputs = written(tmp_path, {"p": found}, {"p": true})
    for track in ("A", "B1"):
        report = assert_same_outcome(matlab, "ctdar", *inputs, track=track)
        expected = naive.counts({"p": found}, {"p": true}, track, QUIRKS)
        assert {key: report.metrics[key] for key in expected} == expected


def test_huge_indices_cost_nothing(matlab, tmp_path):
    table = naive.grid_table(1, 3)
    table["spans"] = [[0, 0, 10**15, 0], [7, 10**12, 10**14, 10**13], [10**15, 5, 10**15, 5]]
    inputs = written(tmp_path, {"p": [table]}, {"p": [table]})
    metrics = assert_same_outcome(matlab, "ctdar", *inputs, track="B1").metrics
    assert metrics["n_gt"] == metrics["correct@0.9"] == 2


def test_a_table_of_10000_cells(matlab, tmp_path):
    pages = {"p": [naive.grid_table(100, 100)]}
    report = assert_same_outcome(matlab, "ctdar", *written(tmp_path, pages, pages), track="B2")
    assert report.metrics["correct@0.9"] == report.metrics["n_gt"] == 2 * 100 * 100 - 100 - 100


def test_the_demo_prints_the_same(matlab, tmp_path, capsys):
    ctdar.run(None, tmp_path / "py")
    printed = matlab.run("twinbench.demos.ctdar('', root);", root=tmp_path / "m")
    assert printed.split() == capsys.readouterr().out.split()
    assert "ctdar|protocol:strict|track:B2" in printed
