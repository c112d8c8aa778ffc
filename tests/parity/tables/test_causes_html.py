"""TEDS, GriTS and doctables name the faults planted in synthetic tables, and weigh them."""

import json
import os
import random

import numpy as np
import pytest

import twinbench
from naive import html_tables as naive
from support.parity import assert_same_outcome, assert_same_tables
from twinbench.core.catalog import entry

TABLES = ["causes", "worst", "shapes", "drawn_facts", "drawn_cells"]
PAIRS = int(os.environ.get("TWINBENCH_MUTATIONS", "8"))
CAUSE_OF = {
    "empty row": "empty rows or columns",
    "empty column": "empty rows or columns",
    "lost row": "missing rows or columns",
    "lost column": "missing rows or columns",
    "added row": "extra rows or columns",
    "added column": "extra rows or columns",
    "split span": "spans",
    "dropped rowspan": "spans",
    "lost cell": "shifted cells",
    "no thead": "header markup",
    "th": "header markup",
    "caption": "header markup",
    "bold": "tags in cells",
    "padding": "white space",
    "typo": "cell text",
}
OF_GRIDS = [defect for defect in CAUSE_OF if defect not in ("no thead", "th", "caption", "bold")]
SEEN = {
    ("teds", "published"): [*CAUSE_OF],
    ("teds", "strict"): [defect for defect in CAUSE_OF if defect != "th"],
    ("grits", "published"): OF_GRIDS,
    ("grits", "strict"): OF_GRIDS,
    ("doctables", "published"): [*OF_GRIDS, "caption", "bold"],
    ("doctables", "strict"): [defect for defect in OF_GRIDS if defect != "padding"],
}
EACH = pytest.mark.parametrize(("benchmark", "protocol"), SEEN)


def rows_of(seed, *defects):
    """Return 8 rows by 5 columns. A header spans columns 2 to 4, and a label rows 7 and 8."""
    rng = random.Random(seed)
    letters = "abcdefghijklmnopqrstuvwxyzéß"
    grid = [[["".join(rng.choices(letters, k=6)), ""] for _ in range(5)] for _ in range(8)]
    grid[0][1:4] = [[grid[0][1][0], " colspan=3"], None, None]
    grid[6][0][1], grid[7][0] = " rowspan=2", None
    if "split span" in defects:
        grid[0][1][1], grid[0][2], grid[0][3] = "", ["", ""], ["", ""]
    if "dropped rowspan" in defects:
        grid[6][0][1] = ""
    for defect, row, form in (
        ("typo", 1, "{}123"),
        ("bold", 2, "<i>{}</i>"),
        ("padding", 4, " {} "),
    ):
        if defect in defects:
            for cell in grid[row][:2]:
                cell[0] = form.format(cell[0])
    if "lost cell" in defects:
        grid[5][1] = None
    if "lost column" in defects:
        grid[0][1][1] = grid[0][1][1].replace("3", "2")
        grid = [row[:2] + row[3:] for row in grid]
    for defect, text in (("empty column", ""), ("added column", "0815")):
        if defect in defects:
            grid = [[*row, [text, ""]] for row in grid]
    if "lost row" in defects:
        del grid[3]
    for defect, text in (("empty row", ""), ("added row", "4711")):
        if defect in defects:
            grid.insert(1, [[text, ""] for _ in grid[1]])
    names = ["th" if "th" in defects else "td"] + ["td"] * len(grid)
    return [
        "<tr>" + "".join(f"<{name}{c[1]}>{c[0]}</{name}>" for c in row if c) + "</tr>"
        for name, row in zip(names, grid, strict=False)
    ]


def page(*tables):
    return "<html><body>" + "".join(f"<table>{t}</table>" for t in tables) + "</body></html>"


def table(seed, *defects):
    head, *body = rows_of(seed, *defects)
    form = "{}{}" if "no thead" in defects else "<thead>{}</thead><tbody>{}</tbody>"
    return "<caption>x</caption>" * ("caption" in defects) + form.format(head, "".join(body))


def system(*defects):
    """Return three pages with these defects, and one with a single wrong character."""
    slip = page(table(3).replace("</td>", "!</td>", 1))
    return {f"t{k}": page(table(k, *defects)) for k in range(3)} | {"t3": slip}


TRUTH = {f"t{k}": page(table(k)) for k in range(4)}


def mended(report):
    return dict(zip(*(report.table("causes")[key] for key in ("cause", "mended")), strict=True))


def score(benchmark, pred, gt, **options):
    metrics = twinbench.evaluate(benchmark, pred, gt, **options).metrics
    return pytest.approx(metrics[entry(benchmark).headline[0]], abs=1e-12)


def in_both(matlab, folder, benchmark, pred, gt, **options):
    for name, content in (("pred", pred), ("gt", gt)):
        (folder / f"{name}.json").write_text(json.dumps(content))
    files = folder / "pred.json", folder / "gt.json"
    report = assert_same_outcome(matlab, benchmark, *files, **options)
    assert_same_tables(matlab, report, TABLES)
    return report


def marked(report, item, role):
    cells = report.table("drawn_cells")
    columns = (cells[key] for key in ("item", "role", "row", "column", "fault"))
    return [
        (r, c, f) for i, o, r, c, f in zip(*columns, strict=True) if f and (i, o) == (item, role)
    ]


@EACH
def test_the_first_cause_names_the_planted_defect(benchmark, protocol):
    without = score(benchmark, system(), TRUTH, protocol=protocol)
    for defect in SEEN[benchmark, protocol]:
        report = twinbench.evaluate(benchmark, system(defect), TRUTH, protocol=protocol)
        found, cause = mended(report), CAUSE_OF[defect]
        assert [*found] == [*dict.fromkeys([cause, "cell text"])], defect
        assert found[cause] == (pytest.approx(1) if defect == "typo" else without), defect
    assert not mended(twinbench.evaluate(benchmark, TRUTH, TRUTH, protocol=protocol))


@EACH
def test_each_of_several_defects_of_a_table_is_mended_alone(benchmark, protocol):
    for several in (
        ["lost column", "typo", "no thead", "empty column", "bold"],
        ["added row", "padding", "th", "caption", "dropped rowspan"],
        ["lost row", "lost cell", "typo", "no thead", "split span", "empty row"],
    ):
        defects = [defect for defect in several if defect in SEEN[benchmark, protocol]]
        gt = {"t": page(table(0))}
        pred = {"t": page(table(0, *defects))}
        found = mended(twinbench.evaluate(benchmark, pred, gt, protocol=protocol))
        assert set(found) == {CAUSE_OF[defect] for defect in defects}
        for cause, value in found.items():
            rest = {"t": page(table(0, *(one for one in defects if CAUSE_OF[one] != cause)))}
            assert value == score(benchmark, rest, gt, protocol=protocol), (cause, defects)


@pytest.mark.parametrize(
    ("benchmark", "protocol"), [("teds", "published"), ("doctables", "strict")]
)
def test_both_languages_find_the_same(matlab, tmp_path, benchmark, protocol):
    pred = {defect: page(table(1, defect)) for defect in CAUSE_OF}
    pred |= {"sorry": "No, é.", "bare": f"<table>{table(1, 'typo')}</table>", "pipes": "|a|\n|-|\n"}
    gt = dict.fromkeys([*pred, "absent"], page(table(1)))
    report = in_both(matlab, tmp_path, benchmark, pred, gt, protocol=protocol)
    assert set(mended(report)) >= {CAUSE_OF[defect] for defect in SEEN[benchmark, protocol]}


def test_a_lost_row_marks_nothing_below_it():
    report = twinbench.evaluate("teds", system("lost row", "typo"), TRUTH)
    typos = [(2, 1, "text"), (2, 2, "text")]
    assert marked(report, "t0", "truth") == typos + [(4, k, "missing") for k in range(1, 6)]
    assert marked(report, "t0", "prediction") == typos
    # Of 2 groups, 8 rows and 37 cells, a row of 5 is lost, and two cells have 3 of 9 wrong.
    change = f"from {1 - (6 + 2 / 3) / 47:.3f} to {1 - 2 / 3 / 47:.3f}."
    caption = f"True 8 by 5, predicted 7 by 5. Mending 1 row takes this table {change}"
    assert report.table("worst")["caption"][0] == caption


@pytest.mark.parametrize("benchmark", ["teds", "grits", "doctables"])
def test_joined_texts_go_with_the_lines_that_were_merged_or_split(matlab, tmp_path, benchmark):
    def of_rows(*rows):
        return page("".join("<tr><td>" + "<td>".join(row.split(",")) for row in rows))

    apart = of_rows("Land,Größe,100", "Peru,,7", "Côte,32,4", "Chad,128,99")
    pages = {
        "rows": of_rows("Land,Größe,100", "Peru Côte,32,7 4", "Chad,128,99"),
        "columns": of_rows("Land Größe,100", "Peru,7", "Côte 32,4", "Chad 128,99"),
    }
    for name, sides in (("missing", np.s_[:]), ("extra", np.s_[::-1])):
        pred, gt = (pages, dict.fromkeys(pages, apart))[sides]
        report = in_both(matlab, tmp_path, benchmark, pred, gt)
        assert mended(report) == {f"{name} rows or columns": pytest.approx(1)}
        assert {fault for *_, fault in marked(report, "rows", "truth")} <= {"text", "missing"}

    # A longer text beside a lost row is a slip, unless it holds that row's text too.
    gt = {"t": of_rows("Land,100", "Peru,100", "Chad,99")}
    for slip in ("Land.....,100", "Land,100%"):
        found = mended(twinbench.evaluate(benchmark, {"t": of_rows(slip, "Chad,99")}, gt))
        rest = {"t": of_rows(slip, "Peru,100", "Chad,99")}
        assert found["missing rows or columns"] == score(benchmark, rest, gt)


def test_options_decide_what_is_a_fault(matlab, tmp_path):
    pred = system("bold", "typo", "lost row")
    options = {"structure_only": True, "ignore_nodes": ["i", "thead"]}
    report = in_both(matlab, tmp_path, "teds", pred, TRUTH, **options)
    assert mended(report) == {"missing rows or columns": pytest.approx(1)}


@pytest.mark.parametrize("benchmark", ["teds", "grits"])
def test_answers_that_score_nothing(benchmark):
    gt = dict.fromkeys("abcde", page("<tr><td>x</td><td>yz</td></tr>"))
    huge = page("<tr><td>" + "y" * 2_100_000)
    pred = {"a": "| x | y |\n|-|-|\n", "b": "Sorry.", "c": huge, "e": gt["e"]}
    report = twinbench.evaluate(benchmark, pred, gt)
    as_html = pred | {"a": page("<thead><tr><td>x</td><td>y</td></tr></thead>")}
    assert mended(report) == {
        "no table": pytest.approx(4 / 5),
        "table not read": score(benchmark, as_html, gt),
    }
    assert "Sorry." in report.table("drawn_facts")["text"]


def test_what_fits_no_cause_is_still_listed():
    pred, gt = ({"t": page(f"<tr><td colspan={span}>a<td>b")} for span in (0, 1))
    assert mended(twinbench.evaluate("teds", pred, gt)) == {"other differences": 1}


def test_a_large_table_is_drawn_from_its_first_fault(matlab, tmp_path):
    gt = page("".join(f"<tr><td>{k}<td>a<td>b<td>c<td>d<td>e<td>f<td>g" for k in range(200)))
    report = in_both(matlab, tmp_path, "grits", {"t": gt.replace(">195<", ">19S<")}, {"t": gt})
    assert marked(report, "t", "prediction") == [(196, 1, "text")]
    assert report.table("drawn_cells")["row"].min() == 194


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_whole_tables_of_a_page(matlab, tmp_path, protocol):
    one, two = rows_of(1), rows_of(2)
    a, b, slip = "".join(one), "".join(two), "".join(rows_of(2, "typo"))
    gt = {name: page(a, b) for name in ("missed", "invented", "split", "merged")} | {
        "none": "Text."
    }
    wrong = {
        "missed tables": {"missed": page(b) + one[2].replace("td", "p")},
        "invented tables": {"invented": page(a, b, a), "none": page(b)},
        "split tables": {"split": page("".join(one[:5]), "".join(one[5:]), b)},
        "merged tables": {"merged": page(a + b)},
    }
    pred = {name: text for pages in wrong.values() for name, text in pages.items()}
    pred["slip"], gt["slip"] = page(slip), page(b)
    report = in_both(matlab, tmp_path, "doctables", pred, gt, protocol=protocol)
    if protocol == "published":
        del wrong["invented tables"]
    found = mended(report)
    assert set(found) == {*wrong, "cell text"}
    for cause, pages in wrong.items():
        right = pred | {name: gt[name] for name in pages}
        assert found[cause] == score("doctables", right, gt, protocol=protocol), cause
        alone = gt | pages | {"slip": pred["slip"]}
        first = [*mended(twinbench.evaluate("doctables", alone, gt, protocol=protocol))]
        assert first == [cause, "cell text"]
    assert not marked(report, "split", "truth") + marked(report, "merged", "prediction")


@pytest.mark.parametrize("benchmark", ["teds", "grits", "doctables"])
def test_every_random_table_that_loses_points_has_a_cause(matlab, tmp_path, benchmark):
    rng = random.Random(7)
    pred, gt = (
        {f"t{k:03}": naive.page(naive.random_table(rng), rng) for k in range(PAIRS)} for _ in "pg"
    )
    in_both(matlab, tmp_path, benchmark, pred, gt)
    named = {cause["name"] for cause in entry(benchmark).explain["causes"]}
    for name in gt:
        sides = ({name: side[name], "whole": TRUTH["t0"]} for side in (pred, gt))
        report = twinbench.evaluate(benchmark, *sides, protocol=rng.choice(["published", "strict"]))
        found = mended(report)
        assert set(found) <= named
        assert found or report.metrics[entry(benchmark).headline[0]] == pytest.approx(1)
        assert all(value <= 1 + 1e-12 for value in found.values())
