"""The forms in which HTML tables come, their faults, and the limits."""

import json

import pytest

import twinbench
from support.bridge import MatlabError
from support.capped import capped_outcomes
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
)

PAGE = "<html><body><table><tr><td colspan=2><b>a</b>&lt;b&gt;</td><td></td></tr></table></body>"
TAGS = ["<tr>", "<td", ' colspan="2"', ">", "</td>", "<td>", "</td>", "</tr>"]
CELLS = [{"tokens": ["<b>", "a", "</b>", "<", "b", ">"], "bbox": [1, 2, 3, 4]}, {"tokens": []}]
TOKENS = {"structure": {"tokens": TAGS}, "cells": CELLS}


def write(path, *contents):
    path.write_text("\n".join(map(json.dumps, contents)))
    return path


def line(name, html=TOKENS, **more):
    return {"filename": name, "html": html, **more}


def counts(report):
    return {note.code: note.count for note in report.notes}


def test_every_form_gives_one_score_and_signature(matlab, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "é.1.png.html").write_text(PAGE)
    (tmp_path / "out" / "b.html").write_text(PAGE)
    plain = write(tmp_path / "a.json", {"é.1.png": PAGE, "b.png": {"html": TOKENS}})
    lines = line("x", split="train"), line("é.1.png", split="val"), line("b.png", PAGE, split="val")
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
        ("p.json", [{}], "html:noMatch"),
        ("p.json", [{"t.png": PAGE}], "html:noMatch"),
        ("p.json", [line("t"), line("u")], "file:json"),
        ("p.jsonl", [], "html:noMatch"),
        ("p.jsonl", [{"html": PAGE}], "html:noMatch"),
        ("p.jsonl", [line("t"), line("t")], "html:repeated"),
        ("p.jsonl", [line("t", split="val"), line("u", split="train")], "html:split"),
    ],
)
def test_faults_are_refused_alike(matlab, tmp_path, name, contents, cause):
    pred, gt = write(tmp_path / name, *contents), write(tmp_path / "gt.json", {"t": PAGE})
    assert_same_refusal(matlab, "grits", pred, gt, cause)
    findings = assert_same_findings(matlab, "grits", pred, gt)
    assert f"twinbench:{cause}" in {problem.code for problem in findings.problems}


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (3, "html:record"),
        (float("nan"), "html:record"),
        ({"text": PAGE}, "html:record"),
        (TOKENS | {"cells": CELLS[:1]}, "html:record"),
        (TOKENS | {"cells": [CELLS[0], {"tokens": [1]}]}, "html:record"),
        ("x" * 1_000_001, "limit:html"),
        ("a|\n-|\n" * 50_000, "limit:html"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_record_costs_a_prediction_its_table_and_is_an_error_in_the_truth(
    matlab, tmp_path, html, cause
):
    good = write(tmp_path / "good.json", {"t": PAGE, "u": PAGE})
    bad = write(tmp_path / "bad.json", {"t": {"html": html}, "u": PAGE})
    report = assert_same_outcome(matlab, "grits", bad, good)
    assert (report.metrics["t/grits_con"], report.metrics["u/grits_con"]) == (0, 1)
    assert counts(report) == {"missing-tables": 1, "set-aside": 1}
    assert f"twinbench:{cause}" in {note.code for note in twinbench.check("teds", bad).problems}
    assert_same_refusal(matlab, "grits", good, bad, cause)
    assert twinbench.evaluate("teds", {"t": html}, good).metrics["teds"] == 0


@pytest.mark.parametrize(
    ("name", "content", "set_aside"),
    [
        ("p.jsonl", b'{"filename": "a", "html": "<ht\n\n%b\n[1]\n{},{}\n"\xe9"\n{},', 5),
        ("p.txt", b"\n b\t\nb\t%b\n \t \n<html><table>\n", 1),
    ],
)
def test_a_bad_line_costs_only_itself(matlab, tmp_path, name, content, set_aside):
    good = json.dumps(line("b", PAGE))[:-1] + ",}" if name == "p.jsonl" else PAGE
    (bad := tmp_path / name).write_bytes(content % good.encode())
    gt = write(tmp_path / "gt.json", {"a": PAGE, "b": PAGE})
    report = assert_same_outcome(matlab, "teds", bad, gt)
    assert (report.metrics["teds"], counts(report)["set-aside"]) == (0.5, set_aside)
    assert not assert_same_findings(matlab, "teds", bad, gt).fit
    assert_same_refusal(matlab, "teds", gt, bad, "file:json" if set_aside > 1 else "html:record")


def test_a_bad_file_of_a_folder_costs_only_itself(matlab, tmp_path):
    gt = write(tmp_path / "gt.json", dict.fromkeys("abc", PAGE))
    (out := tmp_path / "out").mkdir()
    for name, encoding in (("a.html", "latin-1"), ("b.html", "utf-8"), ("c.htm", "utf-8")):
        (out / name).write_text(PAGE + "é", encoding)
    report = assert_same_outcome(matlab, "teds", out, gt)
    assert report.table("items")["score"].tolist() == [0, 1, 0]
    assert counts(report) == {"missing-tables": 2, "other-files": 1, "set-aside": 1}
    assert_same_refusal(matlab, "teds", gt, out, "file:encoding")


@pytest.mark.parametrize(
    ("benchmark", "rows", "limit"),
    [
        ("grits", "<tr><td rowspan=400 colspan=400>a", "grid_slots"),
        ("grits", "<tr><td rowspan=300 colspan=300>a", "cell_pairs"),
        ("grits", "<td><b>text" * 1000, "character_pairs"),
        ("teds", "<i><br>" * 1000, "tree_steps"),
    ],
    ids=lambda value: value[:20],
)
def test_a_prediction_past_a_limit_scores_nothing(matlab, tmp_path, benchmark, rows, limit):
    large = "<html><table>" + ("<tr>" + "<td>1</td>" * 10) * 20 + "</table>"
    answers = {"a": PAGE, "b": f"<html><table>{rows}</table>"}
    pred, gt = (
        write(tmp_path / "p.json", answers),
        write(tmp_path / "g.json", answers | {"b": large}),
    )
    report = assert_same_outcome(matlab, benchmark, pred, gt)
    assert report.table("items")["score"].tolist() == [1, 0]
    assert counts(report) == {"set-aside": 1}
    assert f"prediction for b is too large to compare: it is past the limit {limit}," in str(report)
    assert not assert_same_findings(matlab, benchmark, pred, gt).fit

    evaluator = twinbench.Evaluator(benchmark, gt)
    evaluator.update(answers)
    assert evaluator.compute() == report
    matlab.run(
        "e = twinbench.Evaluator(x{1:2}); e.update(struct('name', {'a', 'b'}, 'html', x(3:4)));",
        x=[benchmark, gt, *answers.values()],
    )
    assert matlab.get("twinbench.to_json(e.compute())") == matlab.get("twinbench.to_json(report)")


def test_an_evaluator_takes_what_a_file_takes(matlab, tmp_path):
    one_cell = {"structure": {"tokens": ["<tr>", "<td>", "</td>", "</tr>"]}, "cells": CELLS[:1]}
    answers = {"a": float("nan"), "b": {"html": TOKENS}, "c": {"html": one_cell}}
    gt = write(tmp_path / "gt.json", answers | {"a": PAGE})
    evaluator = twinbench.Evaluator("teds", gt)
    evaluator.update(answers)
    assert evaluator.compute().table("items")["score"].tolist() == [0, 1, 1]
    matlab.run(
        "j = jsondecode(fileread(gt)); e = twinbench.Evaluator('teds', gt);"
        "e.update(struct('name', {'a', 'b', 'c'}, 'html', {NaN, j.b.html, j.c}));",
        gt=gt,
    )
    twin = json.loads(matlab.get("twinbench.to_json(e.compute())"))
    assert_same_report(json.loads(evaluator.compute().to_json()), twin)


def test_fintabnets_tables_go_by_their_ids(matlab, tmp_path):
    def record(table_id, page, text):
        tags = ["<table>", "<tr>", "<td>", "</td>", "</tr>", "</table>"]
        html = {"structure": {"tokens": tags}, "cells": [{"tokens": [*text]}]}
        return line(f"OAK/2011/page_{page}.pdf", html, table_id=table_id, split="test")

    def page(text):
        return f"<html><table><tr><td>{text}</td></tr></table>"

    gt = write(tmp_path / "gt.jsonl", record(40, 1, "x"), record(41, 1, "y"), record(7, 2, "z"))
    by_name = {"40": page("x"), "41": page("y"), "OAK/2011/page_2.pdf": page("z")}
    by_line = [{"table_id": 40.0, "html": page("x")}, record("41", 1, "y"), record(7, 2, "z")]
    for pred in (write(tmp_path / "p.json", by_name), write(tmp_path / "p.jsonl", *by_line)):
        report = assert_same_outcome(matlab, "teds", pred, gt)
        assert report.metrics == {"teds": 1, "n_gt": 3, "40/teds": 1, "41/teds": 1, "7/teds": 1}
        assert report.notes == ()
    ambiguous = write(tmp_path / "p.json", {"OAK/2011/page_1.pdf": page("x")})
    assert "table_id" in str(assert_same_refusal(matlab, "teds", ambiguous, gt, "html:noMatch"))


def test_paddleocrs_lines_score_as_json(matlab, tmp_path):
    plain = write(tmp_path / "a.json", {"é 1.png": PAGE, "b.png": PAGE})
    (tabbed := tmp_path / "gt.txt").write_bytes(f"é 1.png\t{PAGE}\r\n\r\nb.png\t{PAGE}".encode())
    expected = twinbench.evaluate("teds", plain, plain)
    assert assert_same_outcome(matlab, "teds", tabbed, tabbed) == expected


def test_what_a_file_loses_or_lacks_is_noted(matlab, tmp_path):
    gt = write(tmp_path / "gt.jsonl", line("t"), line("u", split="val"))
    members = f'"t": "\\": ", "\\u0074" : {json.dumps(PAGE)}, "u": {json.dumps({"html": PAGE})}'
    (pred := tmp_path / "p.json").write_text("{" + members + "}")
    report = assert_same_outcome(matlab, "teds", pred, gt, split="val")
    assert (report.metrics["teds"], counts(report)) == (1, {"repeated-names": 1, "no-split": 1})


@pytest.mark.parametrize(
    ("name", "content", "cause", "words"),
    [
        ("out/t.md", "|a|\n|-|", "html:empty", "such as t.md, are not read"),
        ("t.html", PAGE, "file:json", "or a folder of .html files"),
        ("t.jsonl", '{\n"t": "<table>"\n}', "file:json", "on a line of its own"),
        ("t.jsonl", json.dumps(line("t", split="test")), "html:empty", "that it has: test."),
    ],
)
def test_a_refusal_says_what_to_do(matlab, tmp_path, name, content, cause, words):
    (tmp_path / "out").mkdir()
    (tmp_path / name).write_text(content)
    pred, gt = write(tmp_path / "p.jsonl", line("t")), tmp_path / name.split("/")[0]
    assert words in str(assert_same_refusal(matlab, "teds", pred, gt, cause, split="val"))
    matlab.run("found = twinbench.check('teds', x{:}, 'split', 'val');", x=[pred, gt])
    assert words in matlab.get("found.problems(1).message")


@pytest.mark.parametrize("benchmark", ["teds", "grits"])
def test_a_check_lists_every_fault_and_passes_a_weak_submission(matlab, tmp_path, benchmark):
    gt = write(tmp_path / "gt.json", dict.fromkeys("abcde", "<table><td colspan=x>"))
    weak = write(tmp_path / "weak.json", dict.fromkeys("abc", PAGE) | {"d": "", "e": None})
    for truth, total in ((gt, 5), (None, None)):
        findings = assert_same_findings(matlab, benchmark, weak, truth)
        assert findings.fit
        assert (findings.coverage["answered"], findings.coverage["total"]) == (5, total)

    answers = {"a": 1, "b": [2], "c": "&lt;table&gt;", "d": "|a|\n|-|", "z": PAGE}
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
def test_huge_true_tables_end_quickly(tmp_path, benchmark, rows, outcome):
    file = write(tmp_path / "t.json", {"t": f"<html><table>{rows}"})
    assert capped_outcomes(benchmark, file, file, bootstrap=10) == (outcome, outcome)


def test_an_empty_json_lines_file_is_not_blamed_on_its_path(matlab, tmp_path):
    pred, gt = tmp_path / "pred.jsonl", tmp_path / "gt.json"
    pred.write_text("\n")
    gt.write_text('{"a": "<html><table><tr><td>a</td></tr></table></html>"}')
    said = "answers no table. It has no line that names one."
    with pytest.raises(twinbench.InputError, match=said):
        twinbench.evaluate("teds", pred, gt)
    with pytest.raises(MatlabError, match=said):
        matlab.call("twinbench.evaluate", "teds", str(pred), str(gt))
