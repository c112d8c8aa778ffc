"""cTDaR's check, its mix-ups, its limits, and scoring in batches."""

import gzip
import json
import pickle
import shutil

import numpy as np
import pytest

import twinbench
from naive import ctdar as naive
from support.capped import capped_outcomes
from support.parity import assert_same_findings, assert_same_outcome
from twinbench.tables import write_ctdar


def table(box, rows=3, cols=3):
    x, y = np.linspace(box[0], box[2], cols + 1), np.linspace(box[1], box[3], rows + 1)
    places = [(r, c) for r in range(rows) for c in range(cols)]
    return {
        "outline": np.array(box, float),
        "cells": np.array([[x[c], y[r], x[c + 1], y[r + 1]] for r, c in places]).round(),
        "spans": np.array([[r, c, r, c] for r, c in places], float),
    }


def random_pages(seed, count=24):
    rng = np.random.default_rng(seed)
    corners, sizes = rng.integers(100, 900, (count, 2)), rng.integers(90, 500, (count, 2))
    return {f"p{k}": [table(box)] for k, box in enumerate(np.hstack([corners, corners + sizes]))}


TRUTH = random_pages(0)


def changed(outline=lambda box: box, cells=None, spans=lambda rows: rows):
    def one(given):
        boxes = cells(given) if cells else outline(given["cells"])
        return {
            "outline": outline(given["outline"]),
            "cells": boxes,
            "spans": spans(given["spans"]),
        }

    return {name: [one(tables[0])] for name, tables in TRUTH.items()}


def problems(findings):
    return {note.code.removeprefix("twinbench:"): note.count for note in findings.problems}


@pytest.fixture(scope="module")
def gt(tmp_path_factory):
    return write_ctdar(tmp_path_factory.mktemp("gt"), TRUTH)[0].parent


@pytest.mark.parametrize(
    ("code", "needs_truth", "pages"),
    [
        ("unit-coordinates", False, changed(lambda box: box / 1400)),
        ("swapped-axes", True, changed(lambda box: box[..., [1, 0, 3, 2]])),
        ("other-scale", True, changed(lambda box: box * 72 / 200)),
        ("other-scale", True, changed(lambda box: box * [1.5, 0.7, 1.5, 0.7])),
        ("cells-in-crop", False, changed(cells=lambda t: t["cells"] - t["outline"][[0, 1, 0, 1]])),
        ("swapped-indices", False, changed(spans=lambda rows: rows[:, [1, 0, 3, 2]])),
        ("exclusive-ends", False, changed(spans=lambda rows: np.add(rows, [0, 0, 1, 1]))),
    ],
)
def test_a_mix_up_is_noted(matlab, gt, code, needs_truth, pages):
    as_structs = [{"name": name, "tables": tables} for name, tables in pages.items()]
    report = twinbench.evaluate("ctdar", pages, gt, track="B2", protocol="strict")
    (note,) = (note for note in report.notes if note.code != "next-to-nothing")
    assert note.code == code
    matlab.run("f = twinbench.check('ctdar', p, gt, 'track', 'B2');", p=as_structs, gt=gt)
    assert matlab.get("{f.problems.message}") == [note.message]
    assert needs_truth or code in problems(twinbench.check("ctdar", pages, track="B2"))


def weak_systems(seed):
    rng = np.random.default_rng(seed)
    yield random_pages(seed + 1)
    yield dict.fromkeys(TRUTH, (table([0, 0, 1400, 1400]),))
    yield dict.fromkeys(TRUTH, ())
    yield changed(lambda box: box + np.tile(rng.integers(-60, 60, 2), 2))
    yield changed(lambda box: box + (box[..., [2, 3, 0, 1]] - box) * 0.08)
    yield changed(spans=rng.permutation)
    yield changed(spans=lambda rows: rows + rng.integers(0, 3, rows.shape) * [0, 0, 1, 1])
    # Tables on their side, and indices from 1, which no relation can tell from those from 0.
    yield changed(spans=lambda rows: rows[:, [1, 0, 3, 2]] * [-1, 1, -1, 1] + [2, 0, 2, 0])
    yield changed(spans=lambda rows: rows + 1)


@pytest.mark.parametrize("seed", range(10))
def test_a_weak_system_shows_no_mix_up(matlab, tmp_path, gt, seed):
    for pages in weak_systems(seed):
        found = problems(twinbench.check("ctdar", pages, TRUTH, track="B2"))
        assert found.keys() <= {"next-to-nothing"}
        if seed == 0:
            write_ctdar(tmp_path, pages)
            assert (
                problems(assert_same_findings(matlab, "ctdar", tmp_path, gt, track="B2")) == found
            )


def test_every_fault_is_listed(matlab, tmp_path, gt):
    pred = shutil.copytree(gt, tmp_path / "pred")
    for name, clean, broken in [
        ("p0", "</document>", ""),
        ("p1", "<table>", "<table"),
        ("p2", 'start-row="1"', ""),
        ("p3", 'start-col="2"', 'start-col="-9"'),
        ("p4", ",", " "),
        ("p5", "Coords", "Box"),
        ("p6", "<document", '<!DOCTYPE d [<!ENTITY e SYSTEM "e">]><document'),
    ]:
        file = pred / f"{name}.xml"
        file.write_text(file.read_text().replace(clean, broken))
    shutil.copy(pred / "p7.xml", pred / "p7.old.xml")
    (pred / "p8.xml").rename(pred / "q.xml")
    (pred / "p9.xml").write_bytes(gzip.compress(b"<document/>")[:-3])
    faults = {
        "archive:damaged": 1,
        "ctdar:coords": 2 * (1 + 9),
        "ctdar:index": 3 + 3,
        "ctdar:twoFiles": 1,
        "xml:entity": 1,
        "xml:malformed": 2,
    }
    alone = assert_same_findings(matlab, "ctdar", pred, track="B2")
    assert problems(alone) == faults
    findings = assert_same_findings(matlab, "ctdar", pred, gt, track="B2")
    assert problems(findings) == problems(alone) | {"missing-files-halved": 1, "unknown-pages": 1}
    assert findings.coverage == {"unit": "page", "answered": 24 - 5, "total": 24}


def test_every_faulty_page_in_memory_is_listed(matlab):
    pages = {"a": np.array([9, 9, 1, 1]), "b": np.array([1, 1, 9, 9]), "c": np.ones(5)}
    assert problems(twinbench.check("ctdar", pages, track="A")) == {"ctdar:coords": 2}
    as_structs = [{"name": name, "tables": tables} for name, tables in pages.items()]
    matlab.run("f = twinbench.check('ctdar', p, [], 'track', 'A');", p=as_structs)
    assert matlab.get("f.problems.count") == 2


def test_an_empty_folder_is_not_fit(matlab, tmp_path):
    findings = assert_same_findings(matlab, "ctdar", tmp_path, track="A")
    assert problems(findings) == {"ctdar:noMatch": 1}


def crossing_spans(count):
    spans = [[k, k, k + count, k + count] for k in range(count)]
    return [{**naive.grid_table(count, 1), "spans": spans}]


def tangle(count):
    points = np.random.default_rng(0).integers(0, 10**6, (count, 2)).tolist()
    return [{"outline": points, "cells": [], "spans": []}]


@pytest.mark.parametrize(
    ("cause", "tables"), [("spans", crossing_spans(2000)), ("outline", tangle(20_000))]
)
def test_tables_past_a_limit(tmp_path, gt, cause, tables):
    pred = naive.write_pages(tmp_path / "pred", {"p0": tables})
    assert capped_outcomes("ctdar", pred, gt, track="B2") == ("scored",) * 2
    assert f"tables:{cause}" in problems(twinbench.check("ctdar", pred, track="B2"))


def test_half_a_gigabyte_of_gzip(tmp_path, gt):
    file = tmp_path / "p0.xml.gz"
    file.write_bytes(gzip.compress(b" " * 2**24) * 32)
    assert capped_outcomes("ctdar", file, gt, track="A") == ("twinbench:archive:size",) * 2
    assert capped_outcomes("ctdar", tmp_path, gt, track="A") == ("scored",) * 2


def test_merged_evaluators_equal_the_files(matlab, tmp_path):
    pages = changed(lambda box: np.add(box, [0, 0, 9, 14]))
    pred, gt = tmp_path / "pred", tmp_path / "gt"
    write_ctdar(pred, pages)
    write_ctdar(gt, TRUTH)
    expected = assert_same_outcome(matlab, "ctdar", pred, gt, track="B2")
    assert 0 < expected.metrics["wavg_f1"] < 1
    first, second = (twinbench.Evaluator("ctdar", gt, track="B2") for _ in range(2))
    matlab.run(
        "new = @() twinbench.Evaluator('ctdar', gt, 'track', 'B2'); a = new(); b = new();", gt=gt
    )
    shutil.rmtree(gt)

    items = list(pages.items())
    first.update(dict(items[10:]))
    second.update(dict(items[:11]))
    first.merge(pickle.loads(pickle.dumps(second)))
    assert first.compute() == expected
    code = "p = [p{:}]; a.update(p(11:end)); b.update(p(1:11)); a.merge(b);"
    matlab.run(code, p=[{"name": name, "tables": tables} for name, tables in items])
    twin = json.loads(matlab.get("twinbench.to_json(a.compute())"))
    assert twin["metrics"] == pytest.approx(expected.metrics, abs=1e-12)
    assert twin["signature"] == expected.signature
