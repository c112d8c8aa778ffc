"""In ICDAR 2013, one bad result costs only its document, in both languages."""

import json

import numpy as np
import pytest

import twinbench
from naive.icdar13_inputs import box, document, lattice, row, write_files
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)

# Each holds two items: glyphs, or relations.
SOUND = {"reg": box(1, 1, 2, 1), "str": row("a", "b", "c")}
SPRAWL = "".join(
    f'<cell start-row="{k}" start-col="{k}" end-row="{k + 130}" end-col="{k + 130}">a</cell>'
    for k in range(130)
)


def folder_with(folder, task, result):
    files = {f"{name}-{task}.xml": document(SOUND[task]) for name in "de"}
    files |= {f"{name}-glyphs.json": lattice() for name in "de"}
    files |= {f"d-{task}-result.xml": result, f"e-{task}-result.xml": document(SOUND[task])}
    return write_files(folder, files)


def assert_only_d_is_lost(report, detected):
    assert report.metrics["f1"] == 1 / 2
    assert [report.metrics[f"d/{key}"] for key in ("gt", "detected", "correct")] == [2, detected, 0]
    (note,) = (note for note in report.notes if note.code == "set-aside")
    assert note.count == 1
    return note.message


@pytest.mark.parametrize(
    ("task", "table", "cause", "detected"),
    [
        ("str", row("R & D"), "xml:malformed", 0),
        ("str", '<cell start-row="0" start-col="0"/>', "icdar13:layout", 0),
        ("reg", f"<table>{box(1, 1, 2, 2)}</table>", "icdar13:layout", 0),
        # The document's sound table still counts as a detection.
        ("reg", '<region page="1"/>', "icdar13:layout", 2),
        ("reg", box("1,5", "nan", 2, 2), "icdar13:number", 2),
        ("reg", box("é'" * 30, 1, 2, 2), "icdar13:number", 2),
        ("reg", box(1, 1, 2, 2, page=1.5), "icdar13:number", 2),
        ("reg", box(1, 1, 2, 2, page=0), "icdar13:page", 2),
        ("reg", box(1, 1, 2, 2, page=2), "icdar13:page", 2),
        ("str", row("a").replace("start-row", "row"), "icdar13:number", 2),
        ("str", row("a", page="").replace('"0"', '"1e10"'), "icdar13:number", 2),
        ("str", f'<region page="1">{SPRAWL}</region>', "tables:spans", 2),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_file(matlab, tmp_path, task, table, cause, detected):
    result = document(table, SOUND[task])
    folder = folder_with(tmp_path, task, result)
    report = assert_same_outcome(matlab, "icdar13", folder, folder, task=task)
    assert f"d-{task}-result.xml" in assert_only_d_is_lost(report, detected)
    assert_same_tables(matlab, report, ["tables"])
    strict = twinbench.evaluate("icdar13", folder, folder, task=task, protocol="strict")
    assert_only_d_is_lost(strict, detected)
    findings = assert_same_findings(matlab, "icdar13", folder, folder, task=task)
    assert [problem.code for problem in findings.problems] == [f"twinbench:{cause}"]

    write_files(folder, {f"d-{task}.xml": result})
    assert_same_refusal(matlab, "icdar13", folder, folder, cause, task=task)


def test_the_note_quotes_the_first_document(matlab, tmp_path):
    files = {"e-reg-result.xml": document(box("x", 1, 2, 2)), "f-reg-result.xml": "<annotation/>"}
    files |= {"f-reg.xml": document(), "f-glyphs.json": lattice()}
    folder = write_files(folder_with(tmp_path, "reg", document(box(1, 1, 2, "y"))), files)
    report = assert_same_outcome(matlab, "icdar13", folder, folder)
    (note,) = report.notes
    assert (report.metrics["f1"], note.count) == (0, 3)
    assert "d-reg-result.xml, line 2: y2 must be a number, not 'y'." in note.message


REGION = np.array([[1, 1, 1, 2, 1]])
TABLE = {"page": 1, "spans": np.array([[0, k, 0, k] for k in range(3)]), "texts": ["a", "b", "c"]}


@pytest.mark.parametrize(
    ("task", "content", "words", "detected"),
    [
        ("reg", np.vstack([REGION, [1, 1, np.nan, 2, 2]]), "d, row 2: regions must", 2),
        ("reg", np.vstack([REGION, [np.inf, 1, 1, 2, 2]]), "d, row 2: regions must", 2),
        ("reg", np.vstack([REGION, [7, 1, 1, 2, 2]]), "d: region 2 is on page 7", 2),
        ("reg", REGION[:, 1:], "d: regions must", 0),
        ("str", [TABLE, TABLE | {"spans": TABLE["spans"] / 2}], "d, table 2, cell 2: spans", 2 + 1),
        ("str", [TABLE, TABLE | {"spans": TABLE["spans"][:1]}], "must list 1 string, one", 2),
        ("str", [{"page": 1}, TABLE], "d, table 1: a table needs", 2),
        ("str", "<table/>", "give a list of tables", 0),
    ],
)
def test_bad_content_in_an_evaluator(matlab, tmp_path, task, content, words, detected):
    gt, pred = (
        folder_with(tmp_path, task, ""),
        {"d": content, "e": REGION if task == "reg" else TABLE},
    )
    report = twinbench.evaluate("icdar13", pred, gt, task=task)
    assert words in assert_only_d_is_lost(report, detected)

    evaluator = twinbench.Evaluator("icdar13", gt, task=task)
    for name in pred:
        evaluator.update({name: pred[name]})
    assert evaluator.compute() == report
    field = "regions" if task == "reg" else "tables"
    code = "e = twinbench.Evaluator('icdar13', gt, 'task', t); cellfun(@(one) e.update(one), p);"
    matlab.run(code, gt=gt, t=task, p=[{"name": name, field: one} for name, one in pred.items()])
    twin = json.loads(matlab.get("twinbench.to_json(e.compute())"))
    assert_same_report(json.loads(report.to_json()), twin)
