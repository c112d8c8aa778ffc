"""What an HTML text holds beside one plain table, and what the user is told of it."""

import json
import random
import warnings
from xml.etree import ElementTree

import pytest

import twinbench
from naive import html_tables as naive
from support.parity import assert_same_findings, assert_same_outcome, assert_same_tables
from support.table_kernels import sloppy_texts
from twinbench import tables
from twinbench.core import catalog
from twinbench.kit.html_notes import WARNED

BOTH = pytest.mark.parametrize("benchmark", ["teds", "grits"])
ROWS = "<tr><td>Bolt</td><td>4</td></tr><tr><td>Nut</td><td>9</td></tr>"
BLANK = "<tr><td></td><td> </td></tr><tr><td></td><td></td></tr>"


def page(*rows):
    return f"<html><body><table>{'</table><table>'.join(rows)}</table></body></html>"


def saved(folder, pred, gt):
    for name, content in (("pred", pred), ("gt", gt)):
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder / "pred.json", folder / "gt.json"


def notes_of(report):
    return {note.code: note for note in report.notes}


@pytest.mark.parametrize(
    ("benchmark", "protocol", "score"),
    [("teds", "published", 1), ("grits", "strict", 1), ("grits", "published", 2 * 4 / (4 + 12))],
)
def test_several_tables_are_counted_and_ruled_out(matlab, tmp_path, benchmark, protocol, score):
    files = saved(tmp_path, {"t": page(ROWS)}, {"t": page(ROWS, ROWS, ROWS)})
    report = assert_same_outcome(matlab, benchmark, *files, protocol=protocol)
    assert report.table("items")["score"] == pytest.approx([score])
    assert_same_tables(matlab, report, ["items"])
    assert "3 in all: the truth for t." in notes_of(report)["several-tables"].message
    findings = assert_same_findings(matlab, benchmark, *files)
    assert [note.code for note in findings.problems] == ["several-tables"]


def test_pipe_tables_count_and_nested_ones_do_not(matlab, tmp_path):
    pipes = "|a|b|\n|-|-|\n|-|-|\n"
    pred = {
        "dashes": pipes,
        "nested": page(f"<tr><td><table>{ROWS}</table></td></tr>"),
        "pipes": f"{pipes}\n{pipes}",
        "with both": pipes + page(ROWS),
    }
    files = saved(tmp_path, pred, dict.fromkeys(pred, page(ROWS)))
    message = notes_of(assert_same_outcome(matlab, "teds", *files))["several-tables"].message
    assert "2 texts hold several tables, 4 in all; the first is the prediction for pipes" in message


def test_grits_signs_every_true_table_that_it_stacks():
    texts = page(ROWS), page(ROWS, ROWS), page(ROWS, BLANK)
    assert len({tables.evaluate_grits({"t": ""}, {"t": text}).signature for text in texts}) == 3


def test_published_grits_sees_what_an_xml_parser_sees(matlab, tmp_path):
    rng = random.Random(1)

    def element(name, inner, spans=("",)):
        name = rng.choice([name] * 6 + [name.upper(), name.title()])
        return f"<{name}{rng.choice(spans)}>{inner}</{name}>"

    def cells():
        texts = rng.choices(["a", "bé", "a<![CDATA[<TD>&]]>b", "a<!-- <![CDATA[ -->c"], k=2)
        spans = "", "", ' colspan="2"', " colSpan='2'", ' ROWSPAN="2"'
        return "".join(element("td", text, spans) for text in texts)

    def text():
        rows = (f"<tr>{cells()}</tr>{element('tr', cells())}" for _ in range(rng.randint(1, 2)))
        body = "".join(element("table", own) for own in rows)
        return element("html", body, ["", "", ' xmlns=""', ' lang="en" xmlns="urn:x"'])

    def tree_of(e):
        spans = {key: int(e.get(key, 1)) for key in ("rowspan", "colspan")}
        return naive.node(e.tag, *[e.text] * bool(e.text), *map(tree_of, e), **spans)

    pred, gt = ({f"t{k:02}": text() for k in range(30)} for _ in range(2))
    report = assert_same_outcome(matlab, "grits", *saved(tmp_path, pred, gt))
    for name in gt:
        trees = (tree_of(ElementTree.fromstring(side[name])) for side in (pred, gt))
        expected = naive.grits(*trees, catalog.entry("grits").quirks_of("published"))
        for key in ("grits_top", "grits_con"):
            assert report.metrics[f"{name}/{key}"] == pytest.approx(expected[key])


def test_upper_case_counts_under_strict_and_where_it_is_no_xml(matlab, tmp_path):
    gt = page("<tr><td>7</td></tr>")
    pred = {"sloppy": gt.upper().replace("</TD>", ""), "xml": gt.upper()}
    files = saved(tmp_path, pred, dict.fromkeys(pred, gt))
    for protocol, scores in (("published", [1, 0]), ("strict", [1, 1])):
        report = assert_same_outcome(matlab, "grits", *files, protocol=protocol)
        assert report.table("items")["score"].tolist() == scores
        assert notes_of(report)["read-as-xml"].count == 1


@pytest.mark.parametrize(
    ("benchmark", "padded", "trimmed"),
    # Trimmed, one of four cells is wrong: 1 of 7 elements, or 1 of 4 slots.
    [("teds", 1 - (2 / 8 + 2 / 3 + 2 / 5 + 1) / 7, 6 / 7), ("grits", None, 3 / 4)],
)
def test_padded_cells_keep_their_score_and_get_the_trimmed_one(
    matlab, tmp_path, benchmark, padded, trimmed
):
    rows = "<tr><td> <b>Bolt</b>\n</td><td>&nbsp;4 </td></tr><tr><td> Nut </td><td> 0 </td></tr>"
    gt = page(ROWS.replace("Bolt", "<b>Bolt</b>"))
    pred = {"odd one": gt.replace("Nut", "Nut "), "padded": page(rows), "right": gt}
    report = assert_same_outcome(matlab, benchmark, *saved(tmp_path, pred, dict.fromkeys(pred, gt)))
    odd_one, as_given, _ = report.table("items")["score"]
    assert as_given == pytest.approx(padded or (8 / 12 + 2 / 4 + 6 / 8 + 0) / 4)
    note = notes_of(report)["padded-cells"]
    assert (note.count, note.message[-7:-1]) == (1, f"{(odd_one + trimmed + 1) / 3:.4f}")


@pytest.mark.parametrize(("benchmark", "remedy"), [("teds", "structure_only"), ("grits", "_top")])
def test_tables_without_text_point_to_the_structure(matlab, tmp_path, benchmark, remedy):
    pred = {"a": page(BLANK), "b": page(ROWS), "c": page(BLANK)}
    files = saved(tmp_path, pred, {"a": page(ROWS), "b": page(BLANK), "c": page(BLANK)})
    notes = notes_of(assert_same_outcome(matlab, benchmark, *files))
    for code in ("no-text", "no-true-text"):
        assert (notes[code].count, remedy in notes[code].message) == (1, True)
    assert assert_same_findings(matlab, benchmark, files[0]).notes[0].count == 2
    assert tables.evaluate_teds(*files, structure_only=True).notes == ()


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("<otsl><fcel>Bolt<fcel>4<nl><fcel>Nut<fcel>9<nl></otsl>", "OTSL"),
        ("\\begin{tabular}{ll} Bolt & 4 \\\\ Nut & 9 \\end{tabular}", "LaTeX"),
        ('Here it is:\n```csv\n"Bolt, é",4\r\n\r\nNut,9\r\n```', "CSV"),
        ("Bolt;4,5\nNut;9", "CSV"),
        ("Bolt\t4\nNut\t\n", "tab-separated text"),
        ("| Bolt | 4 |\n| Nut | 9 |", "Markdown with no rule line"),
        ('```json\n[["Bolt", 4], ["Nut", 9]]\n```', "JSON"),
        (ROWS, "HTML with no table tag"),
        ("Sorry, I cannot read it.\nPlease, send another.", None),
        ("[1] Smith, 2020", None),
    ],
)
def test_another_form_is_named_and_ruled_out(matlab, tmp_path, text, form):
    files = saved(tmp_path, {"t": text}, {"t": page(ROWS)})
    problems = assert_same_findings(matlab, "teds", *files).problems
    assert [f"looks like {form}." in note.message for note in problems] == [True] * bool(form)


@BOTH
def test_what_is_dropped_or_filled_in_is_counted(matlab, tmp_path, benchmark):
    pred = {
        "caption": page(f"<caption>Parts</caption>{ROWS}"),
        "cdata": page(ROWS.replace("4", "<![CDATA[4]]>")),
        "cut": f"<html><table>{ROWS}<tr><td>Scr",
        "indented": page(ROWS.replace("<t", "\n  <t")).replace("<table>", "Parts: <table>"),
        "row after": f"<html><table>{ROWS}</table>{ROWS}",
    }
    report = assert_same_outcome(
        matlab, benchmark, *saved(tmp_path, pred, dict.fromkeys(pred, page(ROWS)))
    )
    own = {"dropped-cdata": 1, "root-not-counted": 3}
    if benchmark == "grits":
        own = {"read-as-xml": 1, "tables-stacked": 1, "uneven-grids": 1}
    expected = {"outside-cells": 2, "unclosed-tables": 1, **own}
    assert {note.code: note.count for note in report.notes} == expected


@pytest.mark.parametrize(
    ("benchmark", "pred", "gt", "words"),
    [
        ("teds", page("<tr><th>Nut</th></tr>"), page("<tr><th>Bolt</th></tr>"), "th cells"),
        ("teds", page(ROWS.replace("4", "<br>" * 40)), page(ROWS), "enlarge the divisor"),
        ("teds", page(BLANK), page(ROWS), "structure_only"),
        ("teds", page(ROWS, ROWS), page(ROWS), "several tables"),
        ("teds", 7.0, page(ROWS), "no HTML for the given pair"),
        ("grits", page(ROWS.replace("<td>", "<td> ")), page(ROWS), "would be 1.0000"),
        ("grits", page("<tr><td colspan=200000>a"), page(ROWS), "grid_slots"),
        ("teds", page(ROWS.replace("Bolt", "<b>Belt</b>")), page(ROWS), None),
        ("grits", page(ROWS.replace("Bolt", "tloB")), page(ROWS), None),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_one_pair_warns_of_what_decides_its_score(matlab, benchmark, pred, gt, words):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        getattr(tables, benchmark)(pred, gt)
    messages = [str(warning.message) for warning in caught]
    assert [words in message for message in messages] == [True] * bool(words)
    matlab.run(
        f"lastwarn('', ''); evalc('twinbench.tables.{benchmark}(x{{:}});');"
        "[text, id] = lastwarn(); said = repmat({text}, 1, strcmp(id, 'twinbench:html:note'));",
        x=[pred, gt],
    )
    assert matlab.get("said") == messages


@BOTH
def test_a_score_of_next_to_nothing_names_likely_causes(benchmark):
    names = [f"t{k}" for k in range(10)]
    pred, gt = dict.fromkeys(names, "Sorry."), dict.fromkeys(names, page(ROWS))
    (problem,) = twinbench.check(benchmark, pred, gt).problems
    assert (problem.code, "no table in HTML" in problem.message) == ("next-to-nothing", True)


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize("benchmark", ["teds", "grits"])
def test_one_pair_spares_only_the_notes_of_which_it_would_not_warn(benchmark, protocol):
    rng, seen = random.Random(0), set()
    texts = [naive.page(naive.random_table(rng), rng) for _ in range(20)] + sloppy_texts(0, 10)
    texts += ["<html><table><tr><th> a <td colspan=x>&zz;", "|a|\n|-|\n|b|", "<table></table>" * 2]
    for pred, gt in zip(rng.choices(texts, k=60), rng.choices(texts, k=60), strict=True):
        sides = ({"the given pair": text} for text in (pred, gt))
        report = twinbench.evaluate(benchmark, *sides, protocol=protocol)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            score = getattr(tables, benchmark)(pred, gt, protocol=protocol)
        scores = score if benchmark == "grits" else {"teds": score}
        assert scores == {key: report.metrics[key] for key in scores}
        notes = [note for note in report.notes if note.code in WARNED[protocol]]
        assert [str(one.message) for one in caught] == [note.message for note in notes]
        seen |= {note.code for note in notes}
    assert {"odd-spans", "several-tables", "other-entities"} <= seen
