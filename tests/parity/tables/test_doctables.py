"""The scores of pages, against the naive version and in both languages."""

import json
import os
import random
from fractions import Fraction

import numpy as np
import pytest

import twinbench
from naive import doctables as naive
from naive.icdar13_inputs import write_files
from support import FIXTURES
from support.parity import assert_same_outcome, assert_same_tables
from twinbench.core.catalog import entry
from twinbench.engine.evaluation import Reading
from twinbench.scorers.doctables.finding import find_tables

TABLES = ["units", "items", "curves", "errors", "tables", "causes", "worst", "drawn_cells"]
PAGES = int(os.environ.get("TWINBENCH_MUTATIONS", "30"))
TABLE = "<table><tr><td>a</td><td>b</td></tr></table>"
FRAGMENTS = [
    *("\n", "\n", "\n\n", " ", "      ", "\xa0", "a", "b c", "é", "\U0001d6fc", "ﬁ", "_____", ":"),
    *("|", "|\n", "| a | b |\n", "|---|:-:|\n", "| a |\n|-|\n", r"\|", "**", "`", "![", "](", ")"),
    *("<table>", "</table>", "<TABLE border=1><tr>", "<tr>", "</tr>", "<td>", "<td>", "</td>"),
    *("<th colspan=2>", '<td rowspan="2">', "<td colspan=x>", "<thead>", "</tbody>", "<br>", "<b>"),
    *(
        "</b>",
        "<p>",
        "<math alttext='x'>",
        "<colgroup>",
        "&amp;",
        "&lt;b&gt;",
        "&copy",
        "<y",
        TABLE,
    ),
    *(
        "<think>",
        "</think>",
        "<!--",
        "-->",
        "```",
        "\n```html\n",
        "<html>",
        "$",
        "$$",
        r"\[",
        r"\]",
    ),
    *(
        "<fcel>",
        "<ched>a",
        "<lcel>",
        "<ucel>",
        "<xcel>",
        "<nl>",
        "<loc_7>",
        "</otsl>",
        r"\(",
        r"\)",
    ),
    *(
        r"\begin{tabular}{l}",
        r"\end{tabular}",
        r"\begin{table}",
        r"\end{table}",
        "&",
        r"\\",
        "{",
        "}",
    ),
    *(r"\multicolumn{2}{c}{", r"\multirow{2}*{", r"\hline", r"\textbf{", r"\%", "\n% x", "~", "\\"),
]


def saved(folder, pred, gt):
    write_files(folder, {"pred.json": json.dumps(pred), "gt.json": json.dumps(gt)})
    return folder / "pred.json", folder / "gt.json"


def jumbles(seed, count):
    """Return texts of fragments. Each draws on a few neighbours, so that these often combine."""
    rng = random.Random(seed)
    texts = {}
    for k in range(count):
        first = rng.randrange(len(FRAGMENTS))
        few = (2 * FRAGMENTS)[first : first + 22] + rng.sample(FRAGMENTS, 8)
        texts[f"p{k}"] = "".join(rng.choices(few, k=rng.randint(5, 60)))
    return texts


@pytest.mark.parametrize("split_spans", [False, True])
def test_strict_scores_agree_with_the_naive_version(matlab, tmp_path, split_spans):
    rng = random.Random(split_spans)
    gt = {f"p{k}": [naive.random_table(rng) for _ in range(rng.randrange(4))] for k in range(14)}
    pred = {name: [t for t in gt[name] if rng.random() < 0.5] for name in list(gt)[1:]}
    for tables in pred.values():
        tables += [naive.random_table(rng) for _ in range(rng.randrange(3))]
        rng.shuffle(tables)
    write_files(tmp_path / "gt", {f"{k}-str.xml": naive.as_icdar(v) for k, v in gt.items()})
    files = {f"{name}.json": json.dumps(naive.as_docling(tables)) for name, tables in pred.items()}
    given = "doctables", write_files(tmp_path / "pred", files), tmp_path / "gt"
    report = assert_same_outcome(matlab, *given, protocol="strict", split_spans=split_spans)
    expected = naive.strict_metrics(pred, gt, split_spans)
    assert {key: report.metrics[key] for key in expected} == pytest.approx(expected, abs=1e-12)
    assert_same_tables(matlab, report, TABLES)
    assert report.table("errors")["teds_lost"].sum() == pytest.approx(1 - report.metrics["teds"])


@pytest.mark.parametrize("split_spans", [False, True])
def test_every_form_of_a_table_scores_1(matlab, tmp_path, split_spans):
    rng, pred, gt = random.Random(3), {}, {}
    writers = [naive.as_html, naive.as_otsl, naive.as_latex] + [naive.as_pipes] * split_spans
    for k in range(12):
        tables = [naive.tiled(naive.random_table(rng)) for _ in writers]
        texts = [write(table) for write, table in zip(writers, tables, strict=True)]
        pred[f"p{k}"], gt[f"p{k}"] = "\n\nIt is so.\n\n".join(texts), naive.as_docling(tables)
    if split_spans:
        pred["p0"] = [naive.as_rows(table) for table in tables]
        gt["p0"] = naive.as_docling(tables)
    given = saved(tmp_path, pred, gt)
    report = assert_same_outcome(
        matlab, "doctables", *given, protocol="strict", split_spans=split_spans
    )
    assert report.metrics["teds"] == report.metrics["grits_con"] == report.metrics["acc_top"] == 1
    tables = report.table("tables")
    assert set(tables["outcome"]) == {"correct"}
    assert np.array_equal(tables["gt_table"], tables["pred_table"])


def test_the_published_search_agrees_with_the_naive_version():
    texts = jumbles(0, 20 * PAGES)
    reading = Reading.of("doctables", texts, dict.fromkeys(texts, TABLE), {})
    side, run = reading.data.pred, reading.run.under(entry("doctables").quirks_of("published"))
    found = find_tables(side, True, run)
    expected = [(name, one) for name in side.names for one in naive.published_tables(texts[name])]
    assert len(expected) > len(texts) / 4
    assert [*zip((side.names[k] for k in found.page), found.written, strict=True)] == expected


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_any_text_gives_the_same_report(matlab, tmp_path, protocol):
    pred = jumbles(protocol, 2 * PAGES)
    gt = {name: text + TABLE for name, text in jumbles(1, len(pred)).items()}
    given = saved(tmp_path, pred, gt)
    report = assert_same_outcome(matlab, "doctables", *given, protocol=protocol, bootstrap=20)
    assert_same_tables(matlab, report, TABLES)
    assert report.table("errors")["teds_lost"].sum() == pytest.approx(1 - report.metrics["teds"])


# A page for each quirk: its truth, its prediction, and its TEDS as published and without the quirk.
QUIRKS = {
    "invented-tables-free": (TABLE, TABLE + TABLE, 1, 2 / 3),
    "reasoning-searched": (TABLE, f"<think>{TABLE}</think>", 1, 0),
    "tables-not-found": (TABLE, "<fcel>a<fcel>b<nl>", 0, 1),
    "pipe-pieces": (TABLE, "a | b\n---|---\n", 0, 1),
    "colon-cells-dropped": (TABLE.replace(">a<", ">a:<"), "|a:|b|\n|---|---|", 2 / 3, 1),
    "matched-on-markup": (TABLE, TABLE.replace(">b<", ">c<") + "|a|b|\n|---|---|", 2 / 3, 1),
    "markup-compared": (TABLE, "|**a**|b|\n|---|---|", 1 - 0.8 / 3, 1),
    "inline-tags-counted": (TABLE, TABLE.replace(">b<", "><br><br><"), 4 / 5, 2 / 3),
    "root-not-counted": (TABLE, TABLE.replace(">b<", ">c<"), 2 / 3, 3 / 4),
}


def test_each_quirk_can_be_switched_off_alone(matlab, tmp_path):
    gt, pred = ({name: case[side] for name, case in QUIRKS.items()} for side in (0, 1))
    given = saved(tmp_path, pred, gt | {"missing-pages-skipped": TABLE})
    reading = Reading.of("doctables", *given, {})
    published = reading.report("published")
    assert {note.code for note in published.notes} == {*QUIRKS, "missing-pages-skipped"}
    for name, (_, _, before, after) in QUIRKS.items():
        without = reading.report("published", frozenset([name]))
        found = published.metrics[f"{name}/teds"], without.metrics[f"{name}/teds"]
        assert found == pytest.approx((before, after)), name

    effects = twinbench.audit("doctables", *given)
    lost = effects.quirks["missing-pages-skipped"]["teds"]
    assert lost == pytest.approx(-published.metrics["teds"] / (len(QUIRKS) + 1))
    matlab.run("effects = twinbench.audit('doctables', given{:});", given=given)
    twin = json.loads(matlab.get("twinbench.to_json(effects)"))
    assert (twin["touched"], twin["sentences"]) == (effects.touched, effects.sentences)
    for name, change in effects.quirks.items():
        assert twin["quirks"][name] == pytest.approx(change, abs=1e-12)


def test_the_edit_distance_is_that_of_the_cleaned_texts(matlab, tmp_path):
    marked_up = (
        '<table class="x">\n<thead><tr><th>a</th>\n<th><sup>c</sup></th></tr></thead></table>'
    )
    given = saved(tmp_path, {"one": marked_up, "two": TABLE}, {"one": TABLE, "two": TABLE + TABLE})
    length = len(f"<html><body>{TABLE}</body></html>") + len(' border="1" ')
    report = assert_same_outcome(matlab, "doctables", *given)
    assert report.metrics["edit"] == pytest.approx((1 / length + 1 / 2) / 2)


def test_a_score_for_each_pair_in_order(matlab):
    answers = [
        TABLE,
        TABLE.replace(">b<", ">c<"),
        "",
        None,
        7,
        {"text": "?"},
        TABLE + TABLE,
        "",
        TABLE,
    ]
    truths = [TABLE] * 7 + ["No table."] * 2
    answers, truths = 2 * answers, 2 * truths
    expected = 2 * [1, 3 / 4, 0, 0, 0, 0, 2 / 3, 1, 0]
    with pytest.warns(UserWarning, match="4 predicted items could not be used"):
        rewards = twinbench.tables.doctables(answers, truths, protocol="strict")
    assert rewards == pytest.approx(expected)
    matlab.run(
        """
        state = warning('off', 'twinbench:doctables:note');
        rewards = twinbench.tables.doctables(answers, truths, 'protocol', 'strict');
        warning(state);
        """,
        answers=answers,
        truths=truths,
    )
    assert np.ravel(matlab.get("rewards")) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("pred", "gt"), [("", ""), ("parsed.md", "true.md"), ([["a", "b"]], [["x", "y"]])]
)
@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_a_reward_warns_if_no_true_page_has_a_table(matlab, pred, gt, protocol):
    with pytest.warns(UserWarning, match="No true page has a table") as caught:
        assert np.ravel(twinbench.tables.doctables(pred, gt, protocol=protocol)).tolist() == [1]
    matlab.run(
        "lastwarn(''); evalc('r = twinbench.tables.doctables(given{:});'); said = lastwarn();",
        given=[pred, gt, "protocol", protocol],
    )
    assert (matlab.get("r"), matlab.get("said")) == (1, str(caught[0].message))


def test_a_number_beyond_a_double_earns_no_reward():
    with pytest.warns(UserWarning, match="1 predicted item could not be used"):
        assert twinbench.tables.doctables([[[Fraction(10**400)]]], TABLE) == 0


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize(
    ("pred", "gt", "expected"), [(TABLE, TABLE, 1), ("", TABLE, 0), ([], [], [])]
)
def test_a_single_pair_and_none(matlab, pred, gt, expected, protocol):
    assert twinbench.tables.doctables(pred, gt, protocol=protocol) == expected
    found = matlab.call("twinbench.tables.doctables", pred, gt, "protocol", protocol)
    assert np.ravel(found).tolist() == np.ravel(expected).tolist()


def test_an_evaluator_gives_the_report_of_the_file(matlab):
    case = FIXTURES / "doctables" / "quirks"
    evaluator = twinbench.Evaluator("doctables", case / "gt.json")
    matlab.run("evaluator = twinbench.Evaluator('doctables', gt);", gt=case / "gt.json")
    for name, text in reversed(json.loads((case / "pred.json").read_bytes()).items()):
        evaluator.update({name: text})
        matlab.run("evaluator.update(batch);", batch={"name": name, "content": text})
    expected = twinbench.evaluate(
        "doctables", case / "pred.json", case / "gt.json", protocol="strict"
    )
    assert evaluator.compute("strict") == expected
    assert matlab.get("evaluator.compute('strict').metrics('teds')") == expected.metrics["teds"]
