"""The flags for tables, which four commands share, and tables in a notebook."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from lxml import html

import twinbench
from support import FIXTURES
from support.command import run_in_process
from support.reports import report_of
from twinbench.analysis.ranking import ranked
from twinbench.cli.outputs import print_breakdown
from twinbench.core import catalog
from twinbench.core.contract import Scored
from twinbench.core.run import Run
from twinbench.engine.backstop import note_low_score

CASE = FIXTURES / "coco" / "two-pages"
PRED, GT = CASE / "pred.json", CASE / "gt.json"
EVAL = ["eval", "coco", PRED, "--gt", GT]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run the command in this process, beside the saved report a.mat."""
    monkeypatch.chdir(tmp_path)
    twinbench.evaluate("coco", PRED, GT).save("a.mat")
    return partial(run_in_process, capsys)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ([*EVAL, "--protocol", "published"], ["ours"]),
        (["report", "a.mat", "a.mat"], ["base", "ours"]),
        (["compare", "coco", "a.mat", "a.mat", "--bootstrap", 2], ["base", "ours"]),
        (["sweep", "coco", PRED, "--gt", GT], ["ours"]),
    ],
)
def test_every_command_takes_the_flags_and_prints_text_by_default(command, words, names):
    metric = "published ar" if words[0] == "sweep" else "ar"
    flags = ["--names", ",".join(names), "--metrics", metric, "--by-group", "--percent"]
    status, printed, _ = command(*words, *flags, "--decimals", 2)
    assert not status
    assert [line.split() for line in printed.splitlines()[:4]] == [
        ["category", *names],
        ["table", *["35.00"] * len(names)],
        ["figure", *["100.00"] * len(names)],
        ["mean", *["67.50"] * len(names)],
    ]
    for bad in (
        ["--format", "pdf"],
        ["--json", "--percent"],
        ["--names", "a,b,c"],
        ["--names", ","],
    ):
        assert command(*words, *bad)[:2] == (2, "")


def test_one_name_serves_both_protocols_and_the_page(command, tmp_path):
    printed = command(*EVAL, "--names", '"Ours, large"', "--format", "csv", "--html", "p.html")[1]
    assert [line.split('",')[0] for line in printed.splitlines()[1:]] == [
        *['"Ours, large, published', '"Ours, large, strict']
    ]
    assert "Ours, large" in (tmp_path / "p.html").read_text(encoding="utf-8")


def test_report_sets_other_protocols_side_by_side(command):
    command(*EVAL, "--protocol", "strict", "--save", "b.mat")
    printed = command("report", "a.mat", "b.mat")[1]
    assert "    a: coco|protocol:published|" in printed
    assert "    b: coco|protocol:strict|" in printed
    assert "**" not in printed


def test_a_benchmarks_own_option_keeps_its_name(command, monkeypatch):
    entry = catalog.entry("coco")
    own = [catalog.Option(name, "text", "", "never") for name in ("names", "table")]
    monkeypatch.setattr(catalog, "entry", lambda _: replace(entry, options=own + entry.options))
    status, printed, _ = command(*EVAL, "--names", "a,b,c", "--table", "t", "--table-names", "x,y")
    assert (status, [line[:2] for line in printed.splitlines()[1:3]]) == (0, ["x ", "y "])


def test_a_breakdown_opens_with_the_causes(capsys):
    print_breakdown(report_of(errors={"count": [1]}, causes={"cause": ["depth"]}))
    assert capsys.readouterr().out.startswith("\nWhat loses most (published)\ncause\ndepth\n\n")


def test_a_report_without_a_breakdown_says_so(capsys):
    print_breakdown(report_of())
    assert capsys.readouterr() == ("", "note: stereobj has no breakdown of its errors.\n")


def test_a_sweep_ranks_an_error_lowest_first():
    rows = [
        {"strict": {"fp_tables": n}, "signature": "s", "total": 1, "reports": {}} for n in (3, 1, 2)
    ]
    assert [row["strict"]["fp_tables"] for row in ranked("icdar13", rows).rows] == [1, 2, 3]


@pytest.mark.parametrize(("recall", "is_noted"), [(0.5, False), (0.01, True)])
def test_a_headline_with_a_gap_counts_against_next_to_nothing(recall, is_noted):
    run, scored = Run.of("coco"), Scored(item=[], score=np.zeros(10), parts={})
    note_low_score(np.ones(10, bool), scored, {"ap": 0.0, "ar@1": 0.0, "ar@100": recall}, run)
    assert bool(run.notes.worded(run.entry, frozenset())) == is_noted


def test_results_are_tables_in_a_notebook_with_text_as_text(tmp_path):
    name = "<i>a&b"
    (pred := tmp_path / f"{name}.json").write_bytes(PRED.read_bytes())
    report = twinbench.evaluate("coco", pred, GT)
    noted = replace(report, notes=(twinbench.Note("odd", 1, name),))
    comparison = twinbench.compare("coco", report, PRED, GT, bootstrap=2)
    for result in (noted, comparison, twinbench.sweep("coco", [pred], GT)):
        page = html.fromstring(result._repr_html_())
        assert f"{report.metrics['ap50']:.4f}" in [td.text_content() for td in page.iter("td")]
        assert name in page.text_content()
        assert not list(page.iter("i"))
