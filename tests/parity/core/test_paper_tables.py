"""Tables for papers: their numbers, and the same bytes from both languages."""

import contextlib
import csv
import io
import math
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

import twinbench
from support import FIXTURES, MatlabError
from support.samples import Sample
from twinbench.analysis import typeset
from twinbench.analysis.sheets import Cell, Sheet
from twinbench.core import catalog, metric_keys
from twinbench.engine.bootstrap import resampler_of

GT = FIXTURES / "nlvd" / "three-images"
HIT, MISS = "[1, 1, 10, 10, 0.9]", "[50, 50, 60, 60, 0.1]"
FEW = {"acc_thresholds": [0.3, 0.5], "ranks": 2}
FORMATS = ["text", "csv", "markdown", "latex"]

# A case of each benchmark, with the labels of its rows by group.
CASES = {
    "bop/plates": ["obj1", "obj2", "mean"],
    "bop/detection": ["obj1", "mean"],
    "coco/two-pages": ["table", "figure", "mean"],
    "ctdar/outlines": ["p", "mean"],
    "doctables/quirks": ["colon", "invented", "latex", "padded", "mean"],
    "grits/cell-lists": ["simple", "mean of all tables"],
    "icdar13/loose-and-tight": ["page", "mean"],
    "nlvd/missing-image": ["1 (rare)", "2 to 4", "mean of all phrases"],
    "omnilabel/cups": [
        *("categ", "descr", "descr_pos", "descr_s", "descr_m"),
        "harmonic mean of categ and descr",
    ],
    "refcoco/answers": ["val", "testA", "mean (unweighted)"],
    "refcoco/ranked": ["all", "mean"],
    "stereobj/shifts-and-flip": ["hammer", "tube_rack_1.5_2_ml", "mean"],
    "tablebank/lines-file": ["gt", "mean"],
    "teds/quirks": ["simple", "mean of all tables"],
}


def scored(case, folder, **options):
    sample = Sample.copied(case, folder)
    return twinbench.evaluate(sample.benchmark, **sample.given | options)


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def share(matlab, reports, folder):
    """Give MATLAB the reports as the cell `source`, and return them as they were saved."""
    paths = [folder / f"{k}.mat" for k in range(len(reports))]
    for report, path in zip(reports, paths, strict=True):
        report.save(path)
    code = "source = cellfun(@twinbench.load_report, paths, 'UniformOutput', false);"
    matlab.run(code, paths=paths)
    return [*map(twinbench.load_report, paths)]


def alike(matlab, source, form, **options):
    """Return the table of `source`, which MATLAB has under that name."""
    text = twinbench.tabulate(source, form, **options)
    matlab.run("text = twinbench.tabulate(source, a{:});", a=[form, *sum(options.items(), ())])
    assert matlab.get("text") == text
    return text


def with_metrics(report, **metrics):
    return replace(report, metrics=report.metrics | metrics)


@pytest.mark.parametrize("case", CASES)
def test_every_benchmark_has_rows_by_group_from_a_saved_report(matlab, tmp_path, case):
    report = scored(case, tmp_path, bootstrap=5)
    saved = share(matlab, [report], tmp_path)
    _, *rows, closing = rows_of(alike(matlab, saved, "csv", by_group=True, decimals=9))
    assert [row[0] for row in [*rows, closing]] == CASES[case]
    if "of" not in closing[0]:
        assert float(closing[1]) == pytest.approx(np.mean([float(row[1]) for row in rows]))

    # What the catalog promises an interval for must be the metric itself at weights of one.
    keys = metric_keys.resamplable(catalog.entry(report.benchmark), list(report.metrics))
    weights = np.ones((1, len(report.table("units")["unit"])))
    expected = [report.metrics[key] for key in keys]
    assert resampler_of(report, keys)(weights)[0] == pytest.approx(expected)

    # Whatever percent scales must be a share.
    every = [key for key, value in report.metrics.items() if value not in (None, -1)]
    plain = replace(report, intervals=None, resampling=None)
    shown = rows_of(twinbench.tabulate(plain, "csv", metrics=every, percent=True))[1][1:-1]
    for key, text in zip(every, shown, strict=True):
        assert float(text) <= 100 or float(text) == report.metrics[key], key


def test_the_mean_says_that_it_is_not_the_benchmarks_own(tmp_path):
    # One of val's two expressions is right, and one of testA's three.
    report = scored("refcoco/answers", tmp_path)
    text = twinbench.tabulate(report, names="ours", metrics="acc@0.5", percent=True, by_group=True)
    assert text.splitlines()[:8] == [
        *["| split | ours |", "|---|---:|", "| val | 50.0 |", "| testA | 33.3 |"],
        *["| mean (unweighted) | 41.7 |", ""],
        "    ours acc@0.5, as the benchmark gives it overall: 40.0",
        "    acc@0.5 by split",
    ]


def test_the_subset_that_pools_the_others_is_no_row(matlab, tmp_path):
    copies = [Sample.copied("tablebank/lines-file", tmp_path / name).given for name in "ab"]
    both = ([given[side] for given in copies] for side in ("pred", "gt"))
    report = twinbench.evaluate("tablebank", *both, subset_names=["word", "latex"])
    text = alike(matlab, share(matlab, [report], tmp_path), "csv", by_group=True)
    assert [row[0] for row in rows_of(text)] == ["subset", "word", "latex", "mean"]


def test_percent_leaves_percentages_and_counts_alone(tmp_path):
    pose = scored("stereobj/shifts-and-flip", tmp_path / "a")
    text = twinbench.tabulate(pose, "csv", metrics="mean/acc@0.1m", percent=True)
    assert rows_of(text)[1][1] == "70"  # the mean of 40 and 100
    tables = scored("icdar13/loose-and-tight", tmp_path / "b")
    text = twinbench.tabulate(tables, metrics=["recall", "gt", "page/correct"], percent=True)
    assert "| 78.6 | 14 | 11 |" in text  # 11 of 14


def test_the_best_that_compare_are_bold_by_their_shown_digits(matlab, tmp_path):
    base = scored("icdar13/loose-and-tight", tmp_path)
    reports = [
        with_metrics(base, f1=0.5004, fp_tables=3, detected=5),
        with_metrics(base, f1=0.4996, fp_tables=1, detected=6),
        with_metrics(base, f1=0.4, fp_tables=None, detected=7),
        with_metrics(replace(base, signature="icdar13|other|version:0"), f1=0.9, fp_tables=0),
    ]
    saved = share(matlab, reports, tmp_path)
    how = {"metrics": ["f1", "fp_tables", "detected"], "names": [*"abcd"], "percent": True}
    assert alike(matlab, saved, "markdown", **how).splitlines()[2:] == [
        *["| a | **50.0** | 3 | 5 |", "| b | **50.0** | **1** | 6 |", "| c | 40.0 | - | 7 |"],
        *["| d | 90.0 | 0 | 19 |", "", f"    a, b, c: {base.signature}"],
        "    d: icdar13|other|version:0",
    ]
    text = alike(matlab, saved, "latex", **how, decimals=2)
    assert "a & \\textbf{50.04} & 3 & 5 \\\\\nb & 49.96 & \\textbf{1}" in text


def test_bold_is_the_largest_number_printed(tmp_path):
    base, generator = scored("teds/quirks", tmp_path), random.Random(0)
    for _ in range(40):
        reports = [with_metrics(base, teds=generator.uniform(-0.2, 0.3)) for _ in range(4)]
        lines = twinbench.tabulate(reports, decimals=1).splitlines()[2:6]
        cells = [line.split(" | ")[1].removesuffix(" |") for line in lines]
        numbers = [float(cell.strip("*")) for cell in cells]
        assert [cell[0] == "*" for cell in cells] == [x == max(numbers) for x in numbers]
        assert all(x or math.copysign(1, x) > 0 for x in numbers)


@pytest.mark.parametrize(
    ("case", "options", "added", "has_intervals"),
    [
        ("stereobj/shifts-and-flip", {}, ["mean/auc_ycb@0.1m"], False),
        ("bop/quirks", {"ycb_auc": True}, ["auc_ycb_ad@10cm", "recall_ad@2cm"], False),
        ("bop/quirks", {"errors": "add"}, ["auc_add@10cm"], True),
        ("refcoco/answers", {}, ["top2_acc@0.5"], True),
        ("refcoco/answers", {"thresholds": 0.7}, ["acc@0.7", "top2_acc@0.7"], True),
        ("nlvd/missing-image", {"ap_thresholds": 0.4}, ["gAP@0.4", "mAP@0.4"], True),
        ("nlvd/missing-image", {"ranks": 3}, ["acc@0.5/top3"], True),
        ("coco/two-pages", {"max_dets": [1, 5, 20]}, ["ar@20"], True),
    ],
)
def test_default_columns_follow_the_options(matlab, tmp_path, case, options, added, has_intervals):
    report = scored(case, tmp_path, bootstrap=3, **options)
    saved = share(matlab, [report], tmp_path)
    headings = alike(matlab, saved, "text").splitlines()[0].split()
    assert headings[-len(added) :] == added
    assert [key in report.intervals for key in added] == [has_intervals] * len(added)
    assert matlab.get("strjoin(source{1}.headline())").split() == list(report.intervals)


def test_a_chosen_metric_gets_the_interval_that_it_would_have_as_a_headline(matlab, tmp_path):
    report = scored("refcoco/answers", tmp_path / "a", bootstrap=50, seed=3)
    asked = scored("refcoco/answers", tmp_path / "b", bootstrap=50, seed=3, thresholds=0.75)
    saved = share(matlab, [report], tmp_path)
    head, row = rows_of(alike(matlab, saved, "csv", metrics=["acc@0.75", "n_gt"], decimals=12))
    assert head == ["name", "acc@0.75", "n_gt", "acc@0.75 low", "acc@0.75 high", "signature"]
    assert [*map(float, row[3:5])] == pytest.approx(asked.intervals["acc@0.75"])


@pytest.fixture
def preds(tmp_path, monkeypatch, matlab):
    """Results of which the first finds one of four phrases, and the second two."""
    both = f"1:\n\t2: {HIT}\n\t10: {MISS}\n2:\n\t2: {HIT}\n3:\n\t9: {MISS}\n"
    for name, text in {"base": f"2:\n\t2: {HIT}\n", "ours": both, "bad": "none\n"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "level_0.txt").write_text(text)
        shutil.copy(tmp_path / name / "level_0.txt", tmp_path / name / "level_1.txt")
    monkeypatch.chdir(tmp_path)
    matlab.run("before = cd(folder);", folder=tmp_path)
    yield [f"{name}/level_0.txt" for name in ("base", "ours", "bad")]
    matlab.run("cd(before);")


def test_levels_stand_side_by_side_with_their_signatures(matlab, preds, tmp_path):
    paths = [f"{name}/level_{level}.txt" for name in ("base", "ours") for level in (0, 1)]
    reports = [twinbench.evaluate("nlvd", path, GT, protocol="strict") for path in paths]
    saved = share(matlab, reports, tmp_path)
    text = alike(matlab, saved, "markdown", names=[*"abcd"], metrics="acc@0.5", percent=True)
    assert "| a | 25.0 |\n| b | - |\n| c | **50.0** |\n| d | - |\n" in text
    assert f"a, c: {reports[0].signature}\n    b, d: {reports[1].signature}" in text

    how = {"names": ["base", "base", "ours", "ours"], "metrics": ["acc@0.5", "level:1 gAP@0.5"]}
    head, _, base, ours, *notes = alike(matlab, saved, "markdown", **how).splitlines()
    assert head == "|  | level:0 acc@0.5 | level:1 gAP@0.5 |"
    assert (base[:18], ours[:21]) == ("| base | 0.2500 | ", "| ours | **0.5000** |")
    assert [note.strip() for note in notes[1:]] == [r.signature for r in reports[:2]]
    assert "level:1" in alike(matlab, saved, "text", names=how["names"], by_group=True)


def test_a_comparison_closes_with_its_difference(matlab, preds):
    given = ["nlvd", preds[1], preds[0], GT]
    found = twinbench.compare(*given, protocol="strict", bootstrap=20)
    matlab.run("source = twinbench.compare(a{:}, 'protocol', 'strict', 'bootstrap', 20);", a=given)
    how = {"metrics": ["acc@0.5", "acc@0.3"], "percent": True}
    texts = {form: alike(matlab, found, form, **how) for form in FORMATS}
    _, ours, base, change, p = rows_of(texts["csv"])
    assert [row[:2] for row in (ours, base, change)] == [
        *[["ours", "50"], ["base", "25"], ["base - ours", "-25"]]
    ]
    assert float(p[1]) == pytest.approx(found.differences["acc@0.5"]["p"])
    assert all(change[3:7])
    assert "\\midrule\nbase - ours & $-$25.0 (" in texts["latex"]
    assert "ours" in alike(matlab, found, "text", by_group=True).splitlines()[0]


def test_a_small_p_value_does_not_read_as_zero(matlab):
    values = [1, 0.01234, 1e-4, 2 / 50_001, 2 / 1_000_001]
    cells = [[Cell(value, role="p") for value in values]]
    sheet = Sheet("", [*"abcde"], ["p"], cells, 0, [], [], [])
    text = typeset.as_markdown(sheet, typeset.Digits(percent=True, decimals=1))
    row = "| p | 1.0000 | 0.0123 | 0.0001 | 0.00004 | 0.000002 |"
    assert row in text
    code = """blank = setfield(twinbench.analysis.sheets.blank(), 'role', 'p');
    cells = arrayfun(@(value) setfield(blank, 'value', value), values(:)');
    sheet = struct('corner', '', 'headings', {num2cell('abcde')}, 'labels', {{'p'}}, ...
                   'cells', cells, 'footnotes', {{'a note'}}, 'quoted', {cell(0, 2)});
    text = twinbench.analysis.typeset.as_markdown(sheet, struct('percent', true, 'decimals', 1));"""
    matlab.run(code, values=np.array(values))
    assert row in matlab.get("text")


def test_a_ranking_keeps_names_with_their_files(matlab, preds):
    ranking = twinbench.sweep("nlvd", preds, GT, threads=1, bootstrap=5, **FEW)
    matlab.run(
        "source = twinbench.sweep('nlvd', a, b, 'bootstrap', 5, c{:});",
        a=preds,
        b=GT,
        c=[*sum(FEW.items(), ())],
    )
    names = ["first", "second", "third"]
    how = {"names": names, "metrics": ["strict iou_mean"], "percent": True}
    head, *rows = rows_of(alike(matlab, ranking, "csv", **how))
    assert head[:6] == [
        "pred",
        "rank",
        "answered",
        "total",
        "strict iou_mean",
        "strict iou_mean low",
    ]
    assert [(row[0], row[4]) for row in rows] == [("second", "50"), ("first", "25"), ("third", "")]
    text = alike(matlab, ranking, "markdown")
    assert text.splitlines()[2].startswith("| ours | **0.5000** (")
    assert "    bad: " in text
    for metrics in (["mAP@0.5"], ["published mAP@0.5"]):
        text = alike(matlab, ranking, "text", by_group=True, metrics=metrics)
        assert text.splitlines()[0].split()[-2:] == ["ours", "base"]
        assert ("protocol:published" in text) == (metrics != ["mAP@0.5"])

    matlab.run("source = twinbench.sweep('nlvd', a, b);", a=preds[2], b=GT)
    nothing = twinbench.sweep("nlvd", preds[2], GT)
    for form in FORMATS:
        assert "no block for any image" in alike(matlab, nothing, form, by_group=True)


def test_a_ranking_that_the_user_sorts_or_cuts_keeps_its_numbers(preds):
    ranking = twinbench.sweep("nlvd", preds, GT, threads=1)
    head, ours, base, _ = rows_of(ranking.to_csv())
    ranking.rows[:] = ranking.rows[1::-1]
    assert rows_of(ranking.to_csv()) == [head, base, ours]
    named = rows_of(twinbench.tabulate(ranking, "csv", names=["a", "b", "c"]))
    assert [(row[0], row[4]) for row in named[1:]] == [("a", "0.25"), ("b", "0.5")]

    ranking.rows[:] = [row | {"pred": "renamed"} for row in ranking.rows]
    assert rows_of(ranking.to_csv())[1] == ["renamed", *base[1:]]
    with pytest.raises(twinbench.InputError, match="not copies"):
        twinbench.tabulate(ranking)


def test_a_ranking_tells_paths_apart_that_climb(matlab, preds, tmp_path):
    shutil.copytree(tmp_path / "ours", tmp_path / "base" / "ours")
    paths = ["ours/level_0.txt", "../ours/level_0.txt"]
    with contextlib.chdir("base"):
        matlab.run("cd('base'); source = twinbench.sweep('nlvd', a, b);", a=paths, b=GT)
        text = alike(matlab, twinbench.sweep("nlvd", paths, GT, threads=1), "text")
    names = [line.split()[0] for line in text.splitlines()[1:3]]
    assert names == ["base", tmp_path.name]


def test_a_published_minus_one_is_no_score(matlab, tmp_path):
    base = scored("coco/two-pages", tmp_path)
    saved = share(matlab, [with_metrics(base, ap=-1, **{"table/ap": -1})] * 2, tmp_path)
    how = {"names": ["a", "b"], "metrics": ["ap"]}
    assert "| a | - |\n| b | - |" in alike(matlab, saved, "markdown", percent=True, **how)
    assert rows_of(alike(matlab, saved, "csv", percent=True, **how))[1][1] == ""
    assert rows_of(alike(matlab, saved, "csv", **how))[1][1] == "-1"
    _, table, figure, mean = rows_of(alike(matlab, saved, "csv", by_group=True, **how))
    assert (table[1], mean[1]) == ("", figure[1])
    matlab.run("source = twinbench.compare('coco', source{:}, [], 'bootstrap', 2);")
    text = alike(matlab, twinbench.compare("coco", *saved, bootstrap=2), "markdown", **how)
    assert "| b - a | - |\n| p | - |" in text


def test_the_last_bit_does_not_decide_a_half(matlab, tmp_path):
    base = scored("teds/quirks", tmp_path)
    halves = [with_metrics(base, teds=np.nextafter(23 / 80, side).item()) for side in (0, 1)]
    text = alike(matlab, share(matlab, halves, tmp_path), "markdown", percent=True)
    assert text.count("**28.8**") == 2


def test_objects_share_a_row_by_name_and_not_by_number(matlab, tmp_path):
    base = scored("bop/plates", tmp_path)

    def naming(report, *names):
        objects = base.table("objects") | {"name": list(names)}
        return replace(report, _tables=lambda: {"objects": objects.copy})

    elsewhere = replace(base, signature=base.signature.replace("|gt:", "|gt:0"))
    reports = [naming(base, "ape", "can"), naming(base, "", ""), naming(elsewhere, "", "can")]
    _, *rows, _ = rows_of(alike(matlab, share(matlab, reports, tmp_path), "csv", by_group=True))
    assert {row[0]: [*map(bool, row[1:4])] for row in rows} == {
        "ape": [True, True, False],
        "can": [True, True, True],
        "obj1": [False, False, True],
    }


def test_benchmarks_stand_side_by_side_if_their_rows_agree(matlab, tmp_path):
    cases = ["teds/quirks", "grits/cell-lists", "coco/two-pages"]
    reports = [scored(case, tmp_path / str(k)) for k, case in enumerate(cases)]
    saved = share(matlab, reports[:2], tmp_path)
    head, *rows = rows_of(alike(matlab, saved, "csv", by_group=True, names=["a", "b"]))
    assert head[:4] == ["kind", "a teds", "b grits_con", "a signature"]
    assert all(map(all, rows))
    head, _ = rows_of(alike(matlab, saved, "csv", names=["a", "a"]))
    assert head[1:3] == ["teds teds", "grits grits_con"]

    saved = share(matlab, reports[1:], tmp_path)
    with pytest.raises(twinbench.InputError, match="both by kind and by category"):
        twinbench.tabulate(saved, by_group=True)
    with pytest.raises(MatlabError, match="both by kind and by category"):
        matlab.run("twinbench.tabulate(source, 'csv', 'by_group', true);")


def test_users_text_stays_text(matlab, tmp_path):
    saved = share(matlab, [scored("coco/two-pages", tmp_path)], tmp_path)
    how = {"names": "[é]\ta---b `c`\n\\end{x} 5%", "by_group": True, "metrics": "ap"}
    texts = {form: alike(matlab, saved, form, **how) for form in FORMATS}
    assert "[é] a---b `c` \\end{x} 5%\n" in texts["text"]
    assert r"| \[é\] a---b \`c\` \\end{x} 5% |" in texts["markdown"]
    escaped = r"\lbrack{}é] a-{}-{}-b \textasciigrave{}c\textasciigrave{} \textbackslash{}end\{x\}"
    assert f"category & {escaped} 5\\% \\\\\n" in texts["latex"]
