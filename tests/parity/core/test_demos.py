"""The tour, and choosing a demo."""

import pytest

from support.bridge import MatlabError
from twinbench import InputError, demos
from twinbench.core import registry


def test_the_tour_is_short_and_the_same_in_both_languages(matlab, capsys):
    demos.run([])
    tour, next_steps = capsys.readouterr().out.split("What to try next")
    assert matlab.run("twinbench.demo").split("What to try next")[0] == tour
    assert (tour + next_steps).count("\n") <= 55
    # The tour's text tells this story, whatever the figures.
    assert "regain\n\n   depth bias " in tour
    assert "accuracy is 0.00.\n   Note other-frame" in tour
    assert "With those options it is 1.00." in tour


def test_a_name_runs_that_benchmark_alone(matlab, capsys):
    assert sorted(demos.SECTIONS) == list(registry.built_in())
    demos.run(["grits", "TEDS"])
    for printed in (capsys.readouterr().out, matlab.run("twinbench.demo('GriTS')")):
        assert [line for line in printed.splitlines() if line.startswith("== ")] == [
            "== TEDS and GriTS on synthetic tables =="
        ]


def test_another_name_is_refused_with_the_choices(matlab):
    with pytest.raises(InputError, match="tablebank"):
        demos.run(["yolo"])
    with pytest.raises(MatlabError, match=", ".join(demos.SECTIONS)):
        matlab.run("twinbench.demo('yolo')")
