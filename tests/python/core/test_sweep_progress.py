"""A sweep has one bar, which shows while its first file is still being scored."""

from twinbench.analysis.sweep import _in_processes


def test_only_the_parent_draws_and_it_does_so_while_waiting():
    def draws_on_a_terminal(path):
        from unittest.mock import patch

        from twinbench.core import progress

        with patch("sys.stderr"), progress.progress(path, 1) as advance:
            return {"draws": advance is not progress._ignore}

    redraws = []
    rows = list(_in_processes(draws_on_a_terminal, ["a"], 1, redraws.append))
    assert rows == [(0, {"draws": False})]
    assert set(redraws) == {0}
    assert draws_on_a_terminal("a") == {"draws": True}
