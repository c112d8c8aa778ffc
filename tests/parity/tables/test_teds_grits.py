"""TEDS and GriTS against their naive versions, in both languages and on both back ends."""

import json
import random

import numpy as np
import pytest

import twinbench
from naive import html_tables as naive
from support.parity import (
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)
from twinbench import tables
from twinbench.core import catalog
from twinbench.engine.bootstrap import resampler_of
from twinbench.engine.evaluation import Reading

BOTH = pytest.mark.parametrize("benchmark", ["teds", "grits"])


def page(rows):
    return f"<html><body><table>{rows}</table></body></html>"


def saved(folder, pred, gt):
    for name, content in (("pred", pred), ("gt", gt)):
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder / "pred.json", folder / "gt.json"


def random_pairs(seed, count):
    rng = random.Random(seed)
    trees = [(naive.random_table(rng), naive.random_table(rng)) for _ in range(count)]
    texts = ({f"t{k:02}": naive.page(t[side], rng) for k, t in enumerate(trees)} for side in (0, 1))
    return trees, *texts


def naive_values(benchmark, trees, quirks):
    if benchmark == "teds":
        return {"teds": [naive.teds(*pair, quirks) for pair in trees]}
    each = [naive.grits(*pair, quirks) for pair in trees]
    return {key: [metrics[key] for metrics in each] for key in each[0]}


def assert_values(report, expected):
    for key, values in expected.items():
        assert report.table("units")[key] == pytest.approx(values, abs=1e-12), key


@BOTH
@pytest.mark.parametrize("backend", ["portable", "native"])
@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_random_tables_score_as_the_naive_version(matlab, tmp_path, benchmark, backend, protocol):
    trees, pred, gt = random_pairs(backend + protocol, 40)
    files = saved(tmp_path, pred, gt)
    report = assert_same_outcome(matlab, benchmark, *files, protocol=protocol, backend=backend)
    quirks = catalog.entry(benchmark).quirks_of(protocol)
    assert_values(report, naive_values(benchmark, trees, quirks))
    assert_same_tables(matlab, report, report._tables())


@BOTH
def test_each_quirk_switches_off_alone(benchmark):
    trees, pred, gt = random_pairs(1, 60)
    reading, quirks = Reading.of(benchmark, pred, gt, {}), catalog.entry(benchmark).quirks
    for off in ({quirk.name} for quirk in quirks):
        expected = naive_values(benchmark, trees, {quirk.name for quirk in quirks} - off)
        assert_values(reading.report("published", frozenset(off)), expected)


def test_structure_only_ignores_content():
    trees, pred, gt = random_pairs(2, 20)
    report = tables.evaluate_teds(pred, gt, structure_only=True, protocol="strict")
    assert_values(report, {"teds": [naive.teds(*pair, (), structure_only=True) for pair in trees]})


@pytest.mark.parametrize("backend", ["portable", "native"])
def test_long_texts_match_as_in_difflib(matlab, tmp_path, backend):
    rng, letters = random.Random(3), "eeeeeeeetttt    " * 4 + "abcdfghijklmnopqrsuvwxyz0123456789"

    def table(size):
        return naive.node("table", naive.node("tr", naive.node("td", "".join(size))))

    trees = []
    for size in (1, 63, 64, 65, 199, 200, 201, 300, 2500):
        text = rng.choices(letters, k=size)
        trees += [(table(text), table(rng.choice([c, c, c, "e", ""]) for c in text))]
    pred, gt = ({f"t{k}": naive.page(t[side]) for k, t in enumerate(trees)} for side in (0, 1))
    report = assert_same_outcome(matlab, "grits", *saved(tmp_path, pred, gt), backend=backend)
    assert_values(
        report, naive_values("grits", trees, catalog.entry("grits").quirks_of("published"))
    )
    assert "popular-characters" in {note.code for note in report.notes}


@BOTH
def test_any_jumble_of_markup_reads_alike(matlab, tmp_path, benchmark):
    rng = random.Random(4)
    pieces = """<table> <table> </table> <tr> <tr> </tr> <td> <td> <td> </td> <TH> </th>
        <td/> <b> </b> <br> </br> <unk> <tbody> <thead> </thead> <tfoot> <head> <body> <div>
        <!-- --> <!x> < > & ; " ' = / <td colspan=2 rowspan='2' ROWSPAN="0"
        colspan colspan=x &amp; &#x41; &#0; &#xD800; &#1114112; &ge; &nGt; &no;
        <p> <h1> <style> </style> <title> <?x> <link> </body>
        a b é \U0001d6fc | --- ``` \\""".split()  # noqa: SIM905
    pieces += [" ", " ", "\n", "\r", "\x00", "\ud800.", '<td rowspan=" 3 ">', "\n|-|\n", "\n```"]

    def jumble():
        start = rng.choice(["<html><table>", "<table>", ""])
        return start + "".join(rng.choices(pieces, k=rng.randrange(40)))

    files = saved(tmp_path, *({f"t{k}": jumble() for k in range(150)} for _ in range(2)))
    for protocol in ("published", "strict"):
        report = assert_same_outcome(matlab, benchmark, *files, protocol=protocol)
        assert_same_tables(matlab, report, report._tables())


@BOTH
@pytest.mark.parametrize("backend", ["portable", "native"])
def test_one_tiny_pair_reads_alike(matlab, tmp_path, benchmark, backend):
    texts = ["", "x", "<table>", page("<td>"), page("<tr><td rowspan=2>a")]
    for pred, gt in [(text, text) for text in texts] + [("", texts[4]), (texts[4], texts[2])]:
        files = saved(tmp_path, {"t": pred}, {"t": gt})
        report = assert_same_outcome(matlab, benchmark, *files, protocol="strict", backend=backend)
        assert_same_tables(matlab, report, report._tables())
        assert (report.table("items")["score"][0] == 1) == (pred == gt and "<" in gt)


@pytest.mark.parametrize(
    "answer",
    [
        "Here it is:\n\n```markdown\n| a | b\\|c |\r\n|:--|--:|\n| 1 |  |\n```\nA | B",
        "a | b\\|c\n--- | ---\n1 | |",
        "```html\n<table><thead><tr><th>a<th>b|c<tbody><tr><td>1<td>\n```",
    ],
)
def test_strict_reads_what_a_language_model_answers(matlab, answer):
    gt = page("<thead><tr><td>a<td>b|c</thead><tbody><tr><td>1<td>")
    assert tables.teds(answer, gt, protocol="strict") == 1
    assert set(tables.grits(answer, gt, protocol="strict").values()) == {1}
    with pytest.warns(UserWarning, match="Under published"):
        assert tables.teds(answer, gt) == 0
    matlab.run("a = [a, {'protocol', 'strict'}]; g = twinbench.tables.grits(a{:});", a=[answer, gt])
    assert matlab.get("twinbench.tables.teds(a{:})") == matlab.get("g.grits_con") == 1


def test_one_pair_scores_as_in_a_report_and_warns_its_caller():
    pred, gt = "<table><tr><td>a", page("<tr><td>a<td>b")
    metrics = tables.evaluate_grits({"t": pred}, {"t": gt}).metrics
    assert [*tables.grits(pred, gt).items()] == [*metrics.items()][:6]
    with pytest.warns(UserWarning, match="not directly in the body") as warned:
        assert tables.teds(pred, gt) == 0
    assert warned[0].filename == __file__


def test_any_jumble_of_markdown_reads_alike(matlab, tmp_path):
    rng, pieces = random.Random(7), [*"|||   \t\\é:a\n", "\r\n", "-"]

    def jumble():
        head, body = ("".join(rng.choices(pieces, k=size)) for size in (5, 25))
        return f"{head}\n{rng.choice(['|-|', ' :-: | - ', '-|', '||-', '|'])}\n{body}"

    files = saved(tmp_path, *({f"t{k}": jumble() for k in range(100)} for _ in range(2)))
    report = assert_same_outcome(matlab, "teds", *files, protocol="strict")
    assert np.count_nonzero(report.table("items")["score"]) > 10


def test_a_less_than_sign_in_markdown_is_text(matlab, tmp_path):
    gt = page("<thead><tr><td>x&lt;y<td><b>z</b></thead>")
    files = saved(tmp_path, {"t": "| x<y | <b>z</b> |\n|-|-|"}, {"t": gt})
    assert assert_same_outcome(matlab, "teds", *files, protocol="strict").metrics["teds"] == 1


def test_a_split_that_would_choose_nothing_is_refused(matlab, tmp_path):
    files = saved(tmp_path, *[{"t": page("<tr><td>a")}] * 2)
    assert_same_refusal(matlab, "teds", *files, "html:split", split="val")


def test_the_breakdown_names_what_went_wrong(matlab, tmp_path):
    gt = page("<tr><td>a<td>b<tr><td>c<td>d")
    pred = {
        "correct": gt,
        "no table": "Sorry.",
        "wrong rows and columns": page("<tr><td>a"),
        "wrong rows": page("<tr><td>a<td>b"),
        "wrong columns": page("<tr><td>a<tr><td>c"),
        "wrong spans": page("<tr><td colspan=2>a<tr><td>c<td>d"),
        "text only": page("<tr><td>a<td>b<tr><td>c<td>x"),
        "markup only": page("<tbody><tr><td>a<td>b<tr><td>c<td>d"),
    }
    files = saved(tmp_path, pred, dict.fromkeys([*pred, "missing"], gt))
    report = assert_same_outcome(matlab, "teds", *files)
    assert_same_tables(matlab, report, report._tables())
    assert report.table("items")["outcome"] == report.table("items")["item"]
    # Edits over elements: 4, 3, 2, 2 and 1 of 6, and the added tbody 1 of 7.
    lost = np.array([1, 1, 4 / 6, 3 / 6, 2 / 6, 2 / 6, 1 / 6, 1 / 7]) / 9
    assert report.table("errors")["teds_lost"] == pytest.approx(lost)


@BOTH
def test_weights_equal_repeated_tables(benchmark):
    trees, pred, gt = random_pairs(5, 5)
    weights, entry = [2, 0, 1, 0, 2], catalog.entry(benchmark)
    repeated = [pair for pair, count in zip(trees, weights, strict=True) for _ in range(count)]
    expected = naive_values(benchmark, repeated, entry.quirks_of("published"))
    report = twinbench.evaluate(benchmark, pred, gt)
    score = resampler_of(report, list(expected))
    assert score(np.array([weights], float))[0] == pytest.approx(np.mean([*expected.values()], 1))


@BOTH
def test_merged_evaluators_equal_the_files(matlab, tmp_path, benchmark):
    _, pred, gt = random_pairs(6, 3)
    files, (a, b, c) = saved(tmp_path, pred, gt), pred.values()
    expected = assert_same_outcome(matlab, benchmark, *files)
    one, other = (twinbench.Evaluator(benchmark, files[1]) for _ in range(2))
    one.update({"t02": c, "t01": "stale"})
    other.update({})
    other.update({"t00": a, "t01": b})
    one.merge(other)
    report = one.compute()
    assert (report.signature, report.metrics) == (expected.signature, expected.metrics)
    assert (report.notes[:-1], report.notes[-1].code) == (expected.notes, "replaced-items")
    matlab.run(
        "one = twinbench.Evaluator(x{1:2}); other = twinbench.Evaluator(x{1:2});"
        "one.update(struct('name', {'t02', 't01'}, 'html', {x{5}, 'stale'}));"
        "other.update(struct('name', {}, 'html', {}));"
        "other.update(struct('name', {'t00', 't01'}, 'html', {x{3}, x{4}})); one.merge(other);",
        x=[benchmark, files[1], a, b, c],
    )
    twin = json.loads(matlab.get("twinbench.to_json(one.compute())"))
    assert_same_report(json.loads(report.to_json()), twin)
