"""Planted faults in TableBank, cTDaR and ICDAR 2013: the first cause names each, and mends it.

A system has the planted fault on its first pages and a lesser one of another kind on its last.
The mended score must be that of the same system without the planted fault.
"""

import copy
import itertools

import numpy as np
import pytest

import twinbench
from naive import ctdar, tablebank
from naive.icdar13_inputs import box, document, lattice, write_files
from support.parity import assert_same_outcome, assert_same_tables

TABLES = ["causes", "worst", "shapes", "drawn_facts", "drawn_cells"]

# What is predicted for two true tables that stretch from y = 0 to 200, and from 220 to 400.
TRUE = [(0, 200), (220, 400)]
STRETCHES = {
    "missed tables": [(0, 200)],
    "spurious tables": [*TRUE, (500, 700)],
    "split tables": [(0, 100), (100, 200), (220, 400)],
    "merged tables": [(0, 400)],
    "loose tables": [(0, 200), (220, 500)],
    "tight tables": [(0, 200), (220, 340)],
}
SLIGHTLY_OFF = {"edges slightly off": [(0, 190), (220, 390)]}


def assert_first_cause(name, benchmark, faulty, sound, gt, **options):
    """Also check that the cause is drawn first, and return the report."""
    report = twinbench.evaluate(benchmark, faulty, gt, **options)
    causes = report.table("causes")
    assert (causes["cause"][0], report.table("worst")["cause"][0]) == (name, name)
    assert causes["regained"][0] > 0
    if sound is not None:
        mended = twinbench.evaluate(benchmark, sound, gt, **options)
        assert causes["mended"][0] == pytest.approx(mended.metrics[causes["metric"][0]], abs=1e-12)
        assert mended.table("causes")["cause"] == causes["cause"][1:]
    entry = twinbench.core.catalog.entry(benchmark)
    assert set(causes["cause"]) <= {one["name"] for one in entry.explain["causes"]}
    return report


def strong_shapes(report, role):
    """Return how many shapes of this role stand out in the first drawing."""
    shapes, item = report.table("shapes"), report.table("worst")["item"][0]
    rows = zip(shapes["shape"], shapes["item"], shapes["role"], shapes["faint"], strict=True)
    return len({shape for shape, *key in rows if key == [item, role, 0]})


def with_lesser_fault(stretches, name):
    lesser = [(0, 200), (220, 440 if name == "tight tables" else 364)]
    return [stretches] * 5 + [lesser]


def records(pages, score=1):
    return [
        {"image_id": k, "bbox": [0, top, 99, bottom - top - 1], "score": score}
        for k, page in enumerate(pages)
        for top, bottom in page
    ]


def tablebank_files(folder, faulty, sound):
    truth = {"images": [{"id": k} for k in range(6)], "annotations": records([TRUE] * 6)}
    return tablebank.save(folder, faulty=faulty, sound=sound, gt=truth)


@pytest.mark.parametrize(("name", "stretches"), (STRETCHES | SLIGHTLY_OFF).items())
def test_tablebank_names_a_fault_of_whole_tables(tmp_path, name, stretches):
    sides = (records(with_lesser_fault(one, name)) for one in (stretches, TRUE))
    files = tablebank_files(tmp_path, *sides)
    report = assert_first_cause(name, "tablebank", *files, protocol="strict")
    assert bool(strong_shapes(report, "prediction")) == (name != "missed tables")
    assert ("confidence 1.000" in report.table("shapes")["label"]) == (name == "spurious tables")


def test_tablebank_names_what_was_done_to_good_boxes(tmp_path):
    good = records([TRUE] * 6)
    files = tablebank_files(tmp_path, records([TRUE] * 6, 0.5)[:4] + good[4:], good)
    report = assert_first_cause("scores too low", "tablebank", *files, protocol="strict")
    assert "dropped" in report.table("shapes")["label"]
    files = tablebank_files(tmp_path, [*good, {"image_id": 2, "bbox": [1, 2], "score": 1}], good)
    assert_first_cause("unusable boxes", "tablebank", *files)

    # The published correction pulls both edges of both boxes onto the only lines of page 0.
    lines = [
        {
            "image_id": 0,
            "horizontal": [[0, 50, 99, 50], [0, 150, 99, 150]],
            "vertical": [[900, 0, 900, 9]],
        }
    ]
    (lines_file,) = tablebank.save(tmp_path, lines=lines)
    report = assert_first_cause(
        "line correction", "tablebank", files[1], None, files[2], lines_file=lines_file
    )
    assert report.table("causes")["mended"].tolist() == [1]


def test_tablebank_names_a_quirk_that_costs_a_perfect_system(tmp_path):
    nested = records([[(0, 200), (0, 100)]] * 6)
    files = tablebank.save(
        tmp_path, pred=nested, gt={"images": [{"id": k} for k in range(6)], "annotations": nested}
    )
    report = assert_first_cause("published quirks", "tablebank", files[0], None, files[1])
    assert report.table("causes")["mended"].tolist() == [1]


def ctdar_files(folder, **sides):
    return [
        ctdar.write_pages(
            folder / side, {f"p{k}": page for k, page in enumerate(pages) if page is not None}
        )
        for side, pages in sides.items()
    ]


@pytest.mark.parametrize(("name", "stretches"), [*STRETCHES.items(), ("no usable result", None)])
def test_ctdar_names_a_fault_of_whole_tables(tmp_path, name, stretches):
    def outlines(pages):
        return [
            page
            and [{"outline": ctdar.corners(0, a, 99, b), "cells": [], "spans": []} for a, b in page]
            for page in pages
        ]

    faulty, sound = (outlines(with_lesser_fault(one, name)) for one in (stretches, TRUE))
    files = ctdar_files(tmp_path, faulty=faulty, sound=sound, gt=outlines([TRUE] * 6))
    assert_first_cause(name, "ctdar", *files, track="A")


def true_cells():
    """Return the span and box of each cell of a 5 x 4 table, whose slot (3, 2) is blank."""
    slots = [slot for slot in itertools.product(range(5), range(4)) if slot != (3, 2)]
    return {(r, c, r, c): (100 * c, 40 * r, 100 * c + 80, 40 * r + 20) for r, c in slots}


def without(cells, *spans):
    return {span: one for span, one in cells.items() if span not in spans}


def added_row(cells, row, top):
    lowered = {(r + (r >= row), c, r + (r >= row), c): one for (r, c, _, _), one in cells.items()}
    return lowered | {(row, c, row, c): (100 * c, top, 100 * c + 80, top + 10) for c in range(4)}


CELL_FAULTS = {
    "cell overlap": lambda cells: {
        s: (a, b, c + 30, d) if s[0] == 1 else (a, b, c, d) for s, (a, b, c, d) in cells.items()
    },
    "empty rows or columns": lambda cells: added_row(cells, 2, 65),
    "extra rows or columns": lambda cells: added_row(cells, 5, 185),
    "missing rows or columns": lambda cells: {s: one for s, one in cells.items() if s[1] != 1},
    "split or merged cells": lambda cells: (
        without(cells, (1, 1, 1, 1), (1, 2, 1, 2)) | {(1, 1, 1, 2): (100, 40, 280, 60)}
    ),
    "extra cells": lambda cells: cells | {(3, 2, 3, 2): (200, 120, 280, 140)},
    "missing cells": lambda cells: without(cells, (1, 1, 1, 1)),
    "spans": lambda cells: without(cells, (3, 1, 3, 1)) | {(3, 1, 3, 2): cells[3, 1, 3, 1]},
    "shifted cells": lambda cells: without(cells, (3, 1, 3, 1)) | {(3, 2, 3, 2): cells[3, 1, 3, 1]},
}


def table_of(cells, top=0, height=200):
    outlines = [ctdar.corners(a, top + b, c, top + d) for a, b, c, d in cells.values()]
    return {
        "outline": ctdar.corners(0, top, 400, top + height),
        "cells": outlines,
        "spans": list(cells),
    }


@pytest.mark.parametrize("name", [*CELL_FAULTS, "loose tables", "missed tables"])
def test_ctdar_names_a_fault_of_structure(tmp_path, name):
    cells = true_cells()
    lesser = [table_of(CELL_FAULTS["extra cells" if name == "spans" else "spans"](cells))]
    # The loose table's other fault stays when its outline is mended.
    sound = lesser if name == "loose tables" else [table_of(cells)]
    faulty = [table_of(CELL_FAULTS[name](cells))] if name in CELL_FAULTS else []
    if name == "loose tables":
        faulty = copy.deepcopy(sound)
        faulty[0]["outline"] = ctdar.corners(0, 0, 400, 300)
    sides = {"faulty": [faulty] * 5 + [lesser], "sound": [sound] * 5 + [lesser]}
    files = ctdar_files(tmp_path, **sides, gt=[[table_of(cells)]] * 6)
    report = assert_first_cause(name, "ctdar", *files, track="B2")
    expected = {"cell overlap": 4, "empty rows or columns": 4, "extra cells": 1, "spans": 1}
    if name in expected:
        assert strong_shapes(report, "prediction") == expected[name]


def test_ctdar_names_the_quirks_that_cost_a_perfect_system(tmp_path):
    page = [table_of(true_cells(), top) for top in (0, 300, 600)]
    (gt,) = ctdar_files(tmp_path, gt=[page])
    report = assert_first_cause("skipped tables", "ctdar", gt, None, gt, track="B1")
    assert [column[0] for column in report.table("causes").values()] == pytest.approx(
        ["skipped tables", 1, 3, "wavg_f1", 1, 1 / 3]
    )
    strict = twinbench.evaluate("ctdar", gt, gt, track="B1", protocol="strict")
    assert not strict.table("causes")["cause"]

    # The first prediction is good enough for the first table, which leaves the second a poor one.
    tables = [table_of({}, 0, height) for height in (200, 140, 100)]
    files = ctdar_files(tmp_path, pred=[[tables[1], tables[0]]], other=[[tables[0], tables[2]]])
    causes = twinbench.evaluate("ctdar", *files, track="A").table("causes")
    best = twinbench.evaluate("ctdar", *files, track="A", protocol="strict").metrics["wavg_f1"]
    assert causes["mended"][causes["cause"].index("published quirks")] == pytest.approx(best)


def icdar13_files(folder, task, faulty, sound, gt):
    endings = {"faulty": "-result", "sound": "-result", "gt": ""}
    for (side, ending), documents in zip(endings.items(), (faulty, sound, gt), strict=True):
        files = {
            f"d{k}-{task}{ending}.xml": document(*one)
            for k, one in enumerate(documents)
            if one is not None
        }
        write_files(folder / side, files)
    return [folder / side for side in endings]


@pytest.mark.parametrize(
    ("name", "stretches"), [*(STRETCHES | SLIGHTLY_OFF).items(), ("no usable result", None)]
)
def test_icdar13_names_a_fault_of_regions(tmp_path, name, stretches):
    def regions(pages):
        return [page and [box(0, a, 6, b) for a, b in page] for page in pages]

    sides = [regions(with_lesser_fault(one, name)) for one in (stretches, TRUE)]
    files = icdar13_files(tmp_path, "reg", *sides, regions([TRUE] * 6))
    glyphs = lattice(height=800, y=list(range(795, 0, -10)), n=[1] * 80, dx=[1] + [0] * 79)
    write_files(files[2], {f"d{k}-glyphs.json": glyphs for k in range(6)})
    report = assert_first_cause(name, "icdar13", *files, protocol="strict")
    assert bool(strong_shapes(report, "truth")) == (name != "spurious tables")


def grid(rows, page=1):
    """Return a region. The text "<" stretches the cell on its left."""
    cell = '<cell start-row="{}" start-col="{}" end-col="{}">{}</cell>'
    cells = [
        cell.format(r, c, c + (row[c + 1 : c + 2] == ["<"]), text)
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
        if text not in ("", "<")
    ]
    return f'<region page="{page}">{"".join(cells)}</region>'


def texts(seed):
    rng = np.random.default_rng(seed)
    rows = [
        ["".join(rng.choice(list("abcdefghijklmnopqrstuvwxyzé"), 6)) for _ in range(4)]
        for _ in range(6)
    ]
    rows[0][2], rows[4][3] = "<", ""
    return rows


def changed(rows, r, row):
    return grid([*rows[:r], row, *rows[r + 1 :]])


# What is predicted for the true tables a and b.
GRID_FAULTS = {
    "missed tables": lambda a, b: [grid(a)],
    "spurious tables": lambda a, b: [grid(a), grid(b), grid(texts(9))],
    "split tables": lambda a, b: [grid(a[:3]), grid(a[3:]), grid(b)],
    "merged tables": lambda a, b: [grid(a + b)],
    "wrong pages": lambda a, b: [grid(a), grid(b, 2)],
    "empty rows or columns": lambda a, b: [grid([row for one in a for row in (one, [])]), grid(b)],
    "missing rows or columns": lambda a, b: [grid(a[:2] + a[3:]), grid(b)],
    "extra rows or columns": lambda a, b: [grid([[*row, "note"] for row in a]), grid(b)],
    "spans": lambda a, b: [changed(a, 0, [*a[0][:2], "", a[0][3]]), grid(b)],
    "shifted cells": lambda a, b: [changed(a, 4, ["", *a[4][:3]]), grid(b)],
    "cell text": lambda a, b: [changed(a, 2, [a[2][0], a[2][1] + "x", *a[2][2:]]), grid(b)],
    "white space": lambda a, b: [changed(a, 2, [a[2][0] + "\u00a0", *a[2][1:]]), grid(b)],
}


@pytest.mark.parametrize("name", GRID_FAULTS)
def test_icdar13_names_a_fault_of_structure(tmp_path, name):
    a, b = texts(1), texts(2)
    true, lesser = (
        [grid(a), grid(b)],
        GRID_FAULTS["spans" if name == "cell text" else "cell text"](a, b),
    )
    sides = ([one] * 5 + [lesser] for one in (GRID_FAULTS[name](a, b), true))
    files = icdar13_files(tmp_path, "str", *sides, [true] * 6)
    report = assert_first_cause(name, "icdar13", *files, task="str", protocol="strict")
    cells = report.table("drawn_cells")
    rows = zip(cells["item"], cells["role"], cells["text"], cells["fault"], strict=True)
    drawn = [row for item, *row in rows if item == "d0"]
    assert any(role == "prediction" for role, *_ in drawn) == (name != "missed tables")
    if name == "cell text":
        expected = [["truth", a[2][1], "text"], ["prediction", a[2][1] + "x", "text"]]
        assert [row for row in drawn if row[2]] == expected


def test_icdar13_blames_joined_texts_on_the_columns_that_were_merged_or_split(matlab, tmp_path):
    apart = texts(1)[1:]
    merged = [[f"\n  {row[0]}\t{row[1]} ", *row[2:]] for row in apart]
    sides = [[grid(merged)]], [[grid(apart)]]
    for name, (pred, gt) in (("missing", sides), ("extra", sides[::-1])):
        files = icdar13_files(tmp_path / name, "str", pred, gt, gt)
        report = assert_first_cause(f"{name} rows or columns", "icdar13", *files, task="str")
        assert report.table("causes")["mended"].tolist() == [1]
        assert " ".join(apart[0][:2]) in report.table("drawn_cells")["text"]
        assert_same_causes(matlab, [], "icdar13", files[0], files[2], task="str")


def test_icdar13_draws_a_result_that_shares_no_relation(tmp_path):
    rows = texts(1)[1:]
    spread = [line for row in rows for line in ([text for one in row for text in (one, "")], [])]
    files = icdar13_files(tmp_path, "str", [[grid(spread)]], [[grid(rows)]], [[grid(rows)]])
    report = assert_first_cause(
        "empty rows or columns", "icdar13", *files, task="str", protocol="strict"
    )
    assert report.metrics["matched"] == 0
    assert "prediction" in report.table("drawn_cells")["role"]


def test_icdar13_names_what_no_grid_shows(tmp_path):
    table = [grid(texts(1))]
    _, pred, gt = icdar13_files(tmp_path / "void", "str", [], [table, []], [table, []])
    report = assert_first_cause("nothing to find", "icdar13", pred, None, gt, task="str")
    assert report.table("causes")["mended"].tolist() == [1]

    # The grids are drawn with their wide gaps shortened, but the relations count every blank.
    far = [[[grid([["a", *[""] * gap, "b"]])]] for gap in (40, 30, 30)]
    assert_first_cause(
        "other differences", "icdar13", *icdar13_files(tmp_path, "str", *far), task="str"
    )

    # The first true table takes the only result, with which it shares nothing.
    _, pred, gt = icdar13_files(tmp_path / "taken", "str", [], [table], [[grid(texts(2)), *table]])
    causes = twinbench.evaluate("icdar13", pred, gt, task="str").table("causes")
    assert causes["mended"][causes["cause"].index("published quirks")] == 1


def assert_same_causes(matlab, names, benchmark, pred, gt, **options):
    report = assert_same_outcome(matlab, benchmark, pred, gt, **options)
    assert_same_tables(matlab, report, TABLES, 1e-9)
    assert set(report.table("causes")["cause"]) >= set(names)


def test_a_perfect_system_has_no_cause_in_either_language(matlab, tmp_path):
    pred, _, gt = tablebank_files(tmp_path, records([TRUE] * 6), [])
    (pages,) = ctdar_files(tmp_path, pages=[[table_of(true_cells())]])
    for *inputs, options in (("tablebank", pred, gt, {}), ("ctdar", pages, pages, {"track": "A"})):
        report = assert_same_outcome(matlab, *inputs, protocol="strict", **options)
        assert_same_tables(matlab, report, TABLES)
        assert not report.table("causes")["cause"]


def test_both_languages_explain_tablebank_alike(matlab, tmp_path):
    faults = STRETCHES | SLIGHTLY_OFF
    pred = records([*faults.values(), TRUE]) + records([[]] * 8 + [TRUE], 0.5)
    pred += [{"image_id": 9, "bbox": [1, 2], "score": 1}]
    truth = {"images": [{"id": k} for k in range(10)], "annotations": records([TRUE] * 10)}
    lines = [{"image_id": 7, "horizontal": [[0, 10, 99, 10]]}]
    *files, lines_file = tablebank.save(tmp_path, pred=pred, gt=truth, lines=lines)
    names = [*faults, "line correction", "scores too low", "unusable boxes"]
    assert_same_causes(matlab, names, "tablebank", *files, protocol="strict", lines_file=lines_file)


def test_both_languages_explain_ctdar_alike(matlab, tmp_path):
    cells = true_cells()
    pages = [[table_of(fault(cells))] for fault in CELL_FAULTS.values()]
    pages += [[table_of(cells, 0, 300)], [], None]
    two = [table_of(cells), table_of(cells, 300)]
    files = ctdar_files(tmp_path, pred=[*pages, two], gt=[two[:1]] * len(pages) + [two])
    names = [*CELL_FAULTS, "loose tables", "missed tables", "no usable result", "skipped tables"]
    assert_same_causes(matlab, names, "ctdar", *files, track="B2")


def test_both_languages_explain_icdar13_alike(matlab, tmp_path):
    a, b = texts(1), texts(2)
    results = [*(fault(a, b) for fault in GRID_FAULTS.values()), None]
    pred, _, gt = icdar13_files(tmp_path, "str", results, [], [[grid(a), grid(b)]] * len(results))
    names = [*GRID_FAULTS, "no usable result"]
    assert_same_causes(matlab, names, "icdar13", pred, gt, task="str", protocol="strict")
