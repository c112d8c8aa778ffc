"""GriTS on lists of cells, with their boxes, and on cells that are in no row."""

import json
import random

import numpy as np
import pytest

import twinbench
from naive import html_tables as naive
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)
from twinbench.core import catalog

SETTINGS = pytest.mark.parametrize(
    ("protocol", "backend"), [("published", "native"), ("strict", "portable")]
)
LEFT = {"row_nums": [0], "column_nums": [0], "bbox": [0, 0, 4, 2], "cell_text": "Nut"}
RIGHT = {"row_nums": [0], "column_nums": [1, 2], "bbox": [4, 0, 9, 2], "cell_text": "9"}
AS_HTML = "<table><tr><td>Nut</td><td colspan=2>9</td></tr></table>"


def saved(folder, pred, gt):
    for name, content in (("pred", pred), ("gt", gt)):
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder / "pred.json", folder / "gt.json"


def counts(report):
    return {note.code: note.count for note in report.notes}


def assert_naive(matlab, folder, pairs, write, has_boxes, protocol, backend):
    sides = ({f"t{k:02}": write(pair[side]) for k, pair in enumerate(pairs)} for side in (0, 1))
    files = saved(folder, *sides)
    report = assert_same_outcome(matlab, "grits", *files, protocol=protocol, backend=backend)
    assert_same_tables(matlab, report, report._tables())
    quirks = catalog.entry("grits").quirks_of(protocol)
    each = [naive.grits(*pair, quirks, has_boxes) for pair in pairs]
    for key in each[0]:
        assert report.table("units")[key] == pytest.approx([one[key] for one in each]), key
    assert report.metrics["acc_con"] == np.mean([one["grits_con"] == 1 for one in each]) > 0
    return report


@SETTINGS
def test_lists_score_as_the_naive_version(matlab, tmp_path, protocol, backend):
    rng = random.Random(protocol)
    pieces = [*"ab é\0", "<b>", "&lt;", "\r\n", "\n|a|\n|-|", "</table>", ' ROWSPAN="2"']

    def cell():
        lines = (rng.sample(range(3), rng.choice([1, 1, 2])) for _ in range(2))
        box = [rng.randrange(5), rng.randrange(5), rng.randrange(2, 9), rng.uniform(2, 9)]
        text = "".join(rng.choices(pieces, k=rng.randrange(4)))
        return dict(zip(LEFT, [*lines, box, text], strict=True))

    pairs = [[[cell() for _ in range(rng.randrange(7))] for _ in range(2)] for _ in range(40)]
    pairs.append([[RIGHT, LEFT], [LEFT, RIGHT]])
    report = assert_naive(matlab, tmp_path, pairs, list, True, protocol, backend)
    assert [*report.metrics][6:14] == [
        *("n_gt", "acc_con", "grits_loc", "precision_loc", "recall_loc"),
        *("t00/grits_top", "t00/grits_con", "t00/grits_loc"),
    ]
    assert not counts(report).keys() & {"several-tables", "read-as-xml", "other-entities"}


@SETTINGS
def test_cells_outside_rows_score_as_the_naive_version(matlab, tmp_path, protocol, backend):
    rng = random.Random(protocol)

    def cell():
        spans = {key: rng.choice([1, 1, 1, 2, 3]) for key in ("rowspan", "colspan")}
        return naive.node("td", rng.choice("abc"), **spans)

    def part():
        name = rng.choice(["tr", "tr", "thead", "div", None, None])
        return naive.node(name, *(cell() for _ in range(rng.randrange(3)))) if name else cell()

    tables = [naive.node("table", *(part() for _ in range(rng.randrange(5)))) for _ in range(61)]
    pairs = [*zip(tables, tables[:1] + tables[:-1], strict=True)]
    report = assert_naive(matlab, tmp_path, pairs, naive.page, False, protocol, backend)
    assert counts(report)["cells-outside-rows"] > 30


def test_under_strict_a_stray_end_tag_ends_a_row(matlab, tmp_path):
    files = saved(
        tmp_path, {"t": "<table><td>a</td></tr><td>b"}, {"t": "<table><tr><td>a<tr><td>b"}
    )
    assert assert_same_outcome(matlab, "grits", *files, protocol="strict").metrics["acc_con"] == 1


def test_every_form_of_a_list_gives_one_report(matlab, tmp_path):
    other = {"row_nums": 0, "column_nums": [2.0, 1], "bbox": RIGHT["bbox"], "cell text": "9"}
    pred, gt = saved(tmp_path, {"t": {"cells": [LEFT, other]}}, {"t": [LEFT, RIGHT]})
    report = assert_same_outcome(matlab, "grits", pred, gt)
    assert (set(report.metrics.values()), report.notes) == ({1}, ())
    (lines := tmp_path / "p.jsonl").write_text(
        json.dumps({"filename": "t", "cells": [other, LEFT]})
    )
    assert assert_same_outcome(matlab, "grits", lines, gt) == report

    evaluator = twinbench.Evaluator("grits", gt)
    arrays = {"column_nums": (np.int64(1), 2), "bbox": np.float32(RIGHT["bbox"])}
    evaluator.update({"t": [LEFT, RIGHT | arrays]})
    assert evaluator.compute() == report
    for file in (pred, gt):
        matlab.run(
            "j = jsondecode(fileread(file)); e = twinbench.Evaluator('grits', gt);"
            "e.update(struct('name', 't', 'html', {j.t}));",
            file=file,
            gt=gt,
        )
        twin = json.loads(matlab.get("twinbench.to_json(e.compute())"))
        assert_same_report(json.loads(report.to_json()), twin)


@pytest.mark.parametrize(
    ("answer", "has_loc"),
    [(AS_HTML, False), ([LEFT, RIGHT | {"bbox": None}], False), ("Sorry.", True), (None, True)],
)
def test_loc_needs_the_boxes_of_every_table(matlab, tmp_path, answer, has_loc):
    files = saved(tmp_path, {"t": answer, "u": [LEFT]}, {"t": [LEFT, RIGHT], "u": [LEFT]})
    report = assert_same_outcome(matlab, "grits", *files)
    assert report.metrics.get("grits_loc") == (0.5 if has_loc else None)
    assert report.metrics["acc_con"] == (0.5 if has_loc else 1)
    assert ("no-boxes" in counts(report)) != has_loc


def test_a_table_may_have_the_name_of_a_member(matlab, tmp_path):
    tables = {"bbox": [LEFT | {"cell_text": "}"}], "cells": {"cells": [LEFT]}}
    assert assert_same_outcome(matlab, "grits", *saved(tmp_path, tables, tables)).notes == ()


def test_the_order_of_a_list_is_no_error_of_spans(matlab, tmp_path):
    files = saved(tmp_path, {"t": [RIGHT | {"cell_text": "8"}, LEFT]}, {"t": AS_HTML})
    report = assert_same_outcome(matlab, "grits", *files)
    assert report.table("items")["outcome"] == ["text only"]
    assert_same_tables(matlab, report, ["items"])


def test_a_faulty_list_costs_only_its_table(matlab, tmp_path):
    faults = [
        *(
            {"row_nums": value}
            for value in ([], None, [-1], [0.5], ["0"], [True], [[0]], [10**400])
        ),
        *({"bbox": value} for value in ([1, 2, 3], "box", [0, 0, 1, float("nan")], [1e300] * 4)),
        *({"cell_text": value} for value in (7, ["a"])),
        {"column_nums": [0, 10**9]},
    ]
    pred = {f"t{k:02}": [RIGHT, LEFT | fault] for k, fault in enumerate(faults)}
    pred |= {"u": [LEFT, 1], "v": {"cells": LEFT}, "w": [LEFT]}
    files = saved(tmp_path, pred, {name: [LEFT] for name in pred})
    report = assert_same_outcome(matlab, "grits", *files)
    assert report.table("items")["grits_loc"].tolist() == [0] * (len(pred) - 1) + [1]
    assert sum(note.count for note in report.notes if note.code == "set-aside") == len(pred) - 1
    assert not assert_same_findings(matlab, "grits", files[0]).fit
    assert_same_refusal(matlab, "grits", *files[::-1], "html:record")
    assert_same_refusal(matlab, "teds", files[1], files[1], "html:record")


def test_the_signature_covers_true_places_and_boxes():
    changes = {}, {"row_nums": [1]}, {"row_nums": [0, 1]}, {"bbox": [0, 0, 4, 2.01]}
    truths = [{"t": [LEFT | change]} for change in changes]
    assert len({twinbench.evaluate("grits", {"t": ""}, gt).signature for gt in truths}) == 4
    assert len({twinbench.evaluate("grits", pred, truths[0]).signature for pred in truths}) == 1
