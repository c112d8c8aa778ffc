"""The commands that are built from a benchmark's entry, also from one that we did not write."""

from dataclasses import replace
from functools import partial
from unittest import mock

import pytest

import twinbench
from support import FIXTURES
from support.command import run_in_process
from twinbench.core import catalog

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"
NLVD = catalog.entry("nlvd")


@pytest.fixture
def command(capsys):
    return partial(run_in_process, capsys)


def change_nlvd(monkeypatch, **changes):
    monkeypatch.setattr(catalog, "entry", lambda name: replace(NLVD, **changes))


def broken(*_):
    raise twinbench.InputError("catalog:entry", "mine.json has no title.")


def test_a_benchmark_runs_without_listing_the_others(command, monkeypatch):
    change_nlvd(monkeypatch)
    monkeypatch.setattr(catalog, "benchmarks", broken)
    status, printed, _ = command("eval", "nlvd", PRED, "--gt", GT)
    assert status == 0
    assert "0.833333" in printed


@pytest.mark.parametrize("words", [["eval"], ["check", "--help"], ["sweep", "mine", "--help"]])
def test_a_broken_entry_is_bad_input(command, monkeypatch, tmp_path, words):
    (tmp_path / "mine.json").write_text('{"name": "mine"}')
    monkeypatch.setenv("TWINBENCH_PATH", str(tmp_path / "mine.json"))
    status, printed, complaint = command(*words)
    assert (status, printed) == (2, "")
    assert complaint.startswith(
        f"error: {tmp_path / 'mine.json'} is no benchmark's entry: it needs"
    )


@pytest.mark.parametrize(
    ("name", "kind", "clash"),
    [
        ("json", "boolean", "--json"),
        ("gt", "path", "--gt"),
        ("help", "text", "--help"),
        ("pred", "path", "pred"),
        ("benchmark", "text", "benchmark"),
        ("output_format", "text", "output_format"),
        ("seed", "integer", "--seed"),
    ],
)
def test_an_option_may_not_take_a_name_of_the_command(command, monkeypatch, name, kind, clash):
    change_nlvd(monkeypatch, options=[catalog.Option(name, kind, "", "never"), *NLVD.options])
    status, printed, complaint = command("eval", "nlvd", PRED, "--gt", GT)
    assert (status, printed) == (2, "")
    assert complaint.startswith(f"error: The option {name} of nlvd clashes with {clash},")


@pytest.mark.parametrize(
    ("flags", "value"),
    [([], None), (["--line-correction"], True), (["--no-line-correction"], False)],
)
def test_a_switch_that_is_not_given_is_left_to_the_benchmark(command, monkeypatch, flags, value):
    audit = mock.Mock()
    monkeypatch.setattr(twinbench, "audit", audit)
    command("audit", "tablebank", "a", "b", "--gt", "c", "--gt", "d", *flags)
    assert audit.call_args.args == ("tablebank", ["a", "b"], ["c", "d"])
    assert audit.call_args.kwargs["line_correction"] is value
