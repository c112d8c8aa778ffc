"""The forms in which pages come, and what is said of faulty ones."""

import json
import random
import re

import numpy as np
import pytest

import twinbench
from naive import doctables as naive
from naive.icdar13_inputs import write_files
from support.capped import capped_outcomes
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

ROWS = [["Crop", "Yield"], ["Oats", "12.5"], ["Rye", ""]]


def html(rows):
    lines = (f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<table>{''.join(lines)}</table>"


TABLE = html(ROWS)
CELLS = [(i, j, 1, 1, text) for i, row in enumerate(ROWS) for j, text in enumerate(row)]


def saved(folder, pred, gt):
    write_files(folder, {"pred.json": json.dumps(pred), "gt.json": json.dumps(gt)})
    return folder / "pred.json", folder / "gt.json"


def strict(matlab, *given, **options):
    return assert_same_outcome(matlab, "doctables", *given, protocol="strict", **options)


def counts(report):
    return {note.code: note.count for note in report.notes}


def layout(image, *tables):
    regions = [{"category_type": "table", "html": text, "order": order} for order, text in tables]
    return {
        "page_info": {"image_path": image},
        "layout_dets": [{"category_type": "text"}, *regions],
    }


def test_each_text_gives_its_grid(matlab, tmp_path):
    cases = {
        "<table><td>a<br>b<i>c</i><td/>dropped<tr></tr><td>&plusmn;ﬁ": [["a bc", ""], [], ["±fi"]],
        "<table>\xa0<td><table><td>a<td>b</table>c<td>d</table>": [["a b c", "d"]],
        "A <table> tag.\n<table><td>a\n```\n<td>b": [["a"]],
        "<table><td rowspan=9>a<td colspan=0>b": [["a", "b"]],
        "|x|\n|-|\n</think><!-- <fcel>y --><ched>a<loc_1><ecel><nl> \n <fcel>b<nl>c": [
            ["a", ""],
            ["b"],
        ],
        "\\begin{tabular*}{1cm} [t] {l}\n% a\\\\\n5\\% {&} $\\%$~\\emph{b}\\\\[1pt]\\textx\\\\ ": [
            ["5% $\\%$ b"],
            ["\\textx"],
        ],
        "% \\begin{tabular}{l}\n\\begin{tabular}{l}\\begin{tabular}{c}a\\\\b\\end{tabular}&c": [
            ["a b", "c"]
        ],
        " | | \n:-|-:\n**a** *b*|_c_\n![i](j)<b>\\*\\||x<br/>y &lt;\nEnd.": [
            ["a *b*", "c"],
            ["*|", "x y <"],
        ],
    }
    pred = {f"p{k}": text for k, text in enumerate(cases)}
    gt = {f"p{k}": [rows] for k, rows in enumerate(cases.values())}
    report = strict(matlab, *saved(tmp_path, pred, gt))
    assert [name for name in pred if report.metrics[f"{name}/teds"] != 1] == []


def test_a_folder_of_every_kind_of_file(matlab, tmp_path):
    files = {
        "a.md": "\ufeff" + naive.as_pipes(CELLS).replace("\n", "\r\n"),
        "a.txt": "It is hidden by a.md.",
        "b.MMD": TABLE.encode("utf-16"),
        "c.tex": naive.as_latex(CELLS),
        "d.csv": '"Crop",Yield\n\nOats,"12.5"\r\nRye,',
        "e.json": json.dumps(naive.as_docling([CELLS])),
        "f_1.html": TABLE,
        "g.png.md": TABLE,
        "h.md": TABLE,
        "unknown.md": TABLE,
    }
    images = ["a.jpg", "b.jpg", "c.jpg", "d.jpg", "e.jpg", "x/f.pdf_1.jpg", "g.png", "h.jpg"]
    gt = saved(tmp_path, None, [layout(image, (None, TABLE)) for image in images])[1]
    report = strict(
        matlab, write_files(tmp_path / "pred", files), gt, documents="g,f.pdf_1,e,d,c,b,a"
    )
    assert (report.metrics["teds"], report.metrics["n_gt"]) == (1, 7)
    assert counts(report).items() >= {"other-files": 1, "unknown-pages": 1}.items()


def test_omnidocbench_tables_come_in_reading_order(matlab, tmp_path):
    other = html([["x"]])
    given = saved(tmp_path, {"p": TABLE + other}, [layout("p.jpg", (2, other), (None, TABLE))])
    report = assert_same_outcome(matlab, "doctables", *given)
    assert report.table("tables")["pred_table"].tolist() == [1, 2]
    matlab.run(
        "report = twinbench.evaluate('doctables', a, jsondecode(fileread(b)));",
        a=given[0],
        b=given[1],
    )
    assert matlab.get("report.signature") == report.signature


def test_icdar_files(matlab, tmp_path):
    sound = naive.as_icdar([CELLS])
    gt = {f"set/{name}-str.xml": sound for name in ("1a", "2", "3", "4", "5", "6b")}
    results = {
        "1a": sound.replace('page="1"', 'row-increment="-3" col-increment="7"'),
        "2": sound.replace('start-row="1"', 'start-row="one"'),
        "3": sound[:-9],
        "4": re.sub("</?region.*?>", "", sound),
        "5": sound.replace('start-col="1"', 'start-col="1" colspan="2"', 1),
        "6b": sound.replace('start-row="2"', 'start-row="2" end-row="1"'),
    }
    files = (
        gt | {"set/1b-str.xml": "not read"} | {f"{k}-str-result.xml": v for k, v in results.items()}
    )
    report = strict(matlab, write_files(tmp_path, files), tmp_path)
    assert report.table("items")["teds"].tolist() == pytest.approx([1, 0, 0, 0, 1, 7 / 10])
    assert (
        counts(report).items() >= {"set-aside": 3, "misnamed-ends": 1, "dropped-cells": 1}.items()
    )


def test_tables_in_memory(matlab, tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"Crop": ["Oats", "Rye"], "Yield": [12.5, None]})
    pred = {
        "frame": frame,
        "indexed": [frame.set_index("Crop")],
        "numbered": pandas.DataFrame(ROWS),
        "rows": [[ROWS[0], ("Oats", 12.5), ["Rye", None]]],
        "array": np.array(ROWS),
        "docling": naive.as_docling([CELLS]),
        "member": {"html": TABLE},
    }
    gt = saved(tmp_path, None, dict.fromkeys(pred, TABLE))[1]
    evaluator = twinbench.Evaluator("doctables", gt)
    evaluator.update(pred)
    frame.iloc[0, 0] = "changed after the update"
    assert evaluator.compute().metrics["teds"] == 1

    # Octave has no tables, so this stands in for what is used of one.
    stand_in = """classdef table
        properties
            Properties
            cells
        end
        methods
            function self = table(cells, names, labels)
                self.cells = cells;
                self.Properties = struct('VariableNames', {names}, 'RowNames', {labels});
            end
            function cells = table2cell(self)
                cells = self.cells;
            end
        end
    end
    """
    matlab.run(
        """
        cells = {'Crop', 'Yield'; 'Oats', 12.5; 'Rye', NaN};
        if exist('OCTAVE_VERSION', 'builtin')
            addpath(folder);
            tables = {table(cells(2:3, :), cells(1, :), {}), table(cells, {'Var1', 'Var2'}, {})};
        else
            tables = {cell2table(cells(2:3, :), 'VariableNames', cells(1, :))};
            tables{2} = cell2table(cells, 'VariableNames', {'Var1', 'Var2'});
        end
        contents = {tables{1}, {cells}, tables(2), {num2cell(cells, 2)}, cells};
        contents = [contents, {jsondecode(docling), member}];
        report = twinbench.evaluate('doctables', struct('name', names, 'content', contents), gt);
        clear('tables', 'contents');
        if exist('OCTAVE_VERSION', 'builtin')
            rmpath(folder);
        end
        """,
        folder=write_files(tmp_path / "stand-in", {"table.m": stand_in}),
        names=list(pred),
        docling=json.dumps(pred["docling"]),
        member=pred["member"],
        gt=gt,
    )
    assert matlab.get("[report.metrics('teds'), report.metrics('n_gt')]").tolist() == [[1, 7]]


def test_numbers_are_written_alike(matlab, tmp_path):
    numbers = [1e20, 0.1 + 0.2, -0.0, 1e-7, 10**15, float("inf"), float("nan")]
    texts = ["1e+20", "0.3", "0", "1e-07", "1e+15", "inf", ""]
    assert (
        strict(matlab, *saved(tmp_path, {"p": [[numbers]]}, {"p": [[texts]]})).metrics["teds"] == 1
    )


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_a_faulty_page_costs_that_page_alone(matlab, tmp_path, protocol):
    faulty = [
        7,
        {"text": "a"},
        ROWS,
        [[[True]]],
        [TABLE, None],
        {"tables": [{}]},
        {"html": [TABLE]},
    ]
    pred = {"sound": TABLE} | {f"p{k}": value for k, value in enumerate(faulty)}
    given = saved(tmp_path, pred, dict.fromkeys(pred, TABLE))
    report = assert_same_outcome(matlab, "doctables", *given, protocol=protocol)
    assert (report.metrics["teds"], counts(report)["set-aside"]) == (1 / len(pred), len(faulty))
    for gt in (given[1], None):
        findings = assert_same_findings(matlab, "doctables", given[0], gt)
        assert [(p.code, p.count) for p in findings.problems] == [("twinbench:doctables:page", 7)]


def test_faulty_files(matlab, tmp_path):
    damage = b"\xff\xe2\x82 \xf0\x9f\x98 \xed\xa0\x80\xc0\xaf\xc3\xa9\x80\xf4\x90"
    files = {
        "a.md": b"<table><td>" + damage,
        "b.csv": 'a,"b"c\n',
        "c.json": "{",
        "d.csv": "a;b\n1,5;2\n",
        "e.md": TABLE.replace("<", "&lt;"),
        "f.md": r"| a |\n|---|\n| b |",
    }
    gt = {name[0]: [[[damage.decode(errors="replace")]]] for name in files}
    report = strict(matlab, write_files(tmp_path / "pred", files), saved(tmp_path, None, gt)[1])
    assert report.metrics["a/teds"] == 1
    expected = {"not-utf8": 1, "set-aside": 2, "other-separator": 1, "escaped-tables": 2}
    assert counts(report).items() >= expected.items()


def test_a_repeated_name_is_noted(matlab, tmp_path):
    pred, gt = saved(tmp_path, None, {"html": TABLE, "p": TABLE})
    pred.write_text(json.dumps({"q": "{", "html": {"html": ""}, "p": TABLE}).replace('"q"', '"p"'))
    report = strict(matlab, pred, gt)
    assert (report.metrics["p/teds"], counts(report)["repeated-names"]) == (1, 1)


@pytest.mark.parametrize(
    ("pred", "gt", "options", "cause"),
    [
        ({"q": TABLE}, {"p": TABLE}, {}, "doctables:noMatch"),
        ({"q": TABLE}, {"p": TABLE, "q": ""}, {}, "doctables:noMatch"),
        ({"p": TABLE}, {"p": "No table."}, {"protocol": "strict"}, "doctables:noTruth"),
        ({"p": TABLE}, {}, {}, "doctables:noTruth"),
        ({"p": TABLE}, {"p": TABLE}, {"documents": "q"}, "doctables:documents"),
        ({"p": TABLE}, {"p": 7}, {}, "doctables:page"),
        ({"p": TABLE}, [layout("p.jpg", (1, None))], {}, "doctables:page"),
        ({"p": TABLE}, [layout("p.jpg"), layout("p.png")], {}, "doctables:repeated"),
        ([TABLE], {"p": TABLE}, {}, "doctables:format"),
        (
            {"p": TABLE},
            {"p": "<table>" + "<td colspan=1000>" * 101},
            {"protocol": "strict"},
            "limit:table",
        ),
    ],
)
def test_refusals(matlab, tmp_path, pred, gt, options, cause):
    assert_same_refusal(matlab, "doctables", *saved(tmp_path, pred, gt), cause, **options)


def test_markup_on_which_the_published_tool_may_differ_is_noted(matlab, tmp_path):
    cells = [
        "&copy 1",
        "&nothing;",
        "&#150;",
        "x<y",
        "<br><br/>",
        "<u><td>",
        "<h1>",
        "<table><td></td>a</table>",
    ]
    pipes = "|a|\n|---|\n"
    texts = [html([[cell]]) for cell in cells] + [
        "<table></table>",
        r"\[$\]" + TABLE,
        f"a: {pipes}",
    ]
    texts += [f"{pipes}<table>", f"{pipes}|<!--|\n", html([["x"]]) + html([["z"]])]
    pred = {f"p{k}": text for k, text in enumerate(texts)} | {"sound": 2 * html([["R&D &amp;"]])}
    report = assert_same_outcome(
        matlab, "doctables", *saved(tmp_path, pred, dict.fromkeys(pred, TABLE))
    )
    assert counts(report)["published-approximate"] == len(texts)


MIX_UPS = {
    "the next page": lambda pages: pages[1:] + pages[:1],
    "exchanged": lambda pages: [[*zip(*rows, strict=True)] for rows in pages],
    "their first column": lambda pages: [[["0", *row] for row in rows] for rows in pages],
    "moved down": lambda pages: [rows[1:] for rows in pages],
    None: lambda pages: [[row[::-1] for row in rows] for rows in pages],
}


@pytest.mark.parametrize("words", MIX_UPS)
def test_mix_ups(matlab, tmp_path, words):
    rng = random.Random(0)
    pages = [[[str(rng.randrange(99)) for _ in range(2)] for _ in range(3)] for _ in range(12)]
    sides = (
        {f"page{k}": html(rows) for k, rows in enumerate(one)}
        for one in (MIX_UPS[words](pages), pages)
    )
    given = saved(tmp_path, *sides)
    protocol = "strict" if words == "exchanged" else "published"
    report = assert_same_outcome(matlab, "doctables", *given, protocol=protocol)
    found = [(n.count, words in n.message) for n in report.notes if n.code == "shifted-tables"]
    assert found == ([(12, True)] if words else [])


def test_a_prediction_past_a_limit_earns_nothing(matlab, tmp_path):
    wide = [[*"a" * 4100]]
    pred = {
        "long": TABLE + "a" * 2_000_000,
        "image": TABLE + f"![](data:image/png;base64,{'a' * 2_000_000})",
        "slots": TABLE + "<table>" + "<td colspan=1000>" * 101,
        "pair": [wide],
        "many": TABLE + "<table><td>" + "</table><table><td>" * 2000,
    }
    report = strict(matlab, *saved(tmp_path, pred, dict.fromkeys(pred, TABLE) | {"pair": [wide]}))
    expected = {"long": 0, "image": 1, "slots": 2 / 3, "pair": 0, "many": 2 / 2003}
    assert {name: report.metrics[f"{name}/teds"] for name in pred} == pytest.approx(expected)
    assert counts(report)["set-aside"] == 1 + 1 + 1 + 2


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_endless_repetition_takes_linear_time(tmp_path, protocol):
    """At this length, a search that starts anew at each repeat would pass the cap."""
    repeats = [
        "![a](",
        "<!--a",
        "<table ",
        r"\[ \(",
        r"\begin{table}",
        r"\begin{tabular}{",
        "| a ",
        "::",
    ]
    pred = {
        f"p{k}": f"{TABLE}\n|a|\n|---|\n{text * (100_000 // len(text))}"
        for k, text in enumerate(repeats)
    }
    inside = ["<b ", "**a ", "<colgroup>", "\\\\[", "$\\"]
    for k, text in enumerate(text * (20_000 // len(text)) for text in inside):
        pred[f"q{k}"] = f"|{text}|\n|---|\n\n\\begin{{tabular}}{{l}}{text}"
    given = saved(tmp_path, pred, dict.fromkeys(pred, TABLE))
    assert capped_outcomes("doctables", *given, protocol=protocol, seconds=15) == ("scored",) * 2
