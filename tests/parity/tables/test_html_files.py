"""The forms in which HTML tables come, their faults, and the limits."""

import json

import pytest

from support.capped import capped_outcomes
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

PAGE = "<html><body><table><tr><td colspan=2><b>a</b>&lt;b&gt;</td><td></td></tr></table></body>"
TAGS = ["<tr>", "<td", ' colspan="2"', ">", "</td>", "<td>", "</td>", "</tr>"]
CELLS = [{"tokens": ["<b>", "a", "</b>", "<", "b", ">"], "bbox": [1, 2, 3, 4]}, {"tokens": []}]
TOKENS = {"structure": {"tokens": TAGS}, "cells": CELLS}


def write(path, *contents):
    path.write_text("\n".join(map(json.dumps, contents)))
    return path


def line(name, html=TOKENS, **more):
    return {"filename": name, "html": html, **more}


def test_every_form_gives_one_score_and_signature(matlab, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "é.1.png.html").write_text(PAGE)
    (tmp_path / "out" / "b.html").write_text(PAGE)
    plain = write(tmp_path / "a.json", {"é.1.png": PAGE, "b.png": {"html": TOKENS}})
    lines = line("x", split="train"), line("é.1.png", split="val"), line("b.png", PAGE)
    jsonl = write(tmp_path / "a.jsonl", *lines)
    reports = [
        assert_same_outcome(matlab, "teds", pred, gt, split="val")
        for pred, gt in ((jsonl, plain), (tmp_path / "out", jsonl))
    ]
    assert reports[0] == reports[1]
    assert (reports[0].metrics["teds"], reports[0].notes) == (1, ())


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("p.json", [[PAGE]], "html:format"),
        ("p.json", [{"t": 3}], "html:record"),
        ("p.json", [{"t": {"text": PAGE}}], "html:record"),
        ("p.json", [{}], "html:noMatch"),
        ("p.json", [{"t.png": PAGE}], "html:noMatch"),
        ("p.json", [{"t": "x" * 1_000_001}], "limit:html"),
        ("p.json", [{"t": "a|\n-|\n" * 50_000}], "limit:html"),
        ("p.json", [line("t"), line("u")], "file:json"),
        ("p.jsonl", [], "html:noMatch"),
        ("p.jsonl", [{"html": PAGE}], "html:record"),
        ("p.jsonl", [line("t", TOKENS | {"cells": CELLS[:1]})], "html:record"),
        ("p.jsonl", [line("t", TOKENS | {"cells": [CELLS[0], {"tokens": [1]}]})], "html:record"),
        ("p.jsonl", [line("t", {})], "html:record"),
        ("p.jsonl", [line("t"), line("t")], "html:repeated"),
        ("p.jsonl", [line("t", split="val"), line("u", split="train")], "html:split"),
    ],
)
def test_faults_are_refused_alike(matlab, tmp_path, name, contents, cause):
    pred, gt = write(tmp_path / name, *contents), write(tmp_path / "gt.json", {"t": PAGE})
    assert_same_refusal(matlab, "grits", pred, gt, cause)
    findings = assert_same_findings(matlab, "grits", pred, gt)
    assert f"twinbench:{cause}" in {problem.code for problem in findings.problems}


@pytest.mark.parametrize("benchmark", ["teds", "grits"])
def test_a_check_lists_every_fault_and_passes_a_weak_submission(matlab, tmp_path, benchmark):
    gt = write(tmp_path / "gt.json", dict.fromkeys("abcde", "<table><td colspan=x>"))
    weak = write(tmp_path / "weak.json", dict.fromkeys("abc", PAGE) | {"d": "", "e": None})
    for truth, total in ((gt, 5), (None, None)):
        findings = assert_same_findings(matlab, benchmark, weak, truth)
        assert findings.fit
        assert (findings.coverage["answered"], findings.coverage["total"]) == (5, total)

    answers = {"a": 1, "b": [], "c": "&lt;table&gt;", "d": "|a|\n|-|", "z": PAGE}
    pred = write(tmp_path / "pred.json", answers | {"e": PAGE.replace("=2", "=two")})
    findings = assert_same_findings(matlab, benchmark, pred, gt)
    assert {note.code: note.count for note in findings.problems} == {
        "twinbench:html:record": 2,
        "missing-tables": 2,
        **dict.fromkeys(["markdown-not-read", "unknown-tables", "escaped-html", "odd-spans"], 1),
    }


@pytest.mark.parametrize(
    ("benchmark", "rows", "outcome"),
    [
        ("grits", f"<td rowspan={'9' * 400} colspan=99999>", "twinbench:limit:table"),
        ("grits", "<td colspan=5000>" + "<tr><td>" * 50, "twinbench:limit:table"),
        ("grits", "<td><b>text" * 5000, "twinbench:limit:table"),
        ("teds", "<td rowspan=99999999999 colspan=99999>", "scored"),
        ("teds", "<td></td>" * 5000, "twinbench:limit:table"),
        ("teds", "<i><br>" * 1000, "twinbench:limit:table"),
        ("teds", "<td>" + "a" * 50000, "twinbench:limit:table"),
    ],
    ids=lambda value: value[:24],
)
def test_huge_tables_end_quickly(tmp_path, benchmark, rows, outcome):
    file = write(tmp_path / "t.json", {"t": f"<html><table>{rows}"})
    assert capped_outcomes(benchmark, file, file, bootstrap=10) == (outcome, outcome)
