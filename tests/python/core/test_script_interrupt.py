"""Ctrl-C ends each stand-in script without a traceback."""

import argparse
import runpy
from pathlib import Path

import pytest

SCRIPTS = sorted((Path(__file__).parents[3] / "python" / "scripts").glob("*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.name)
def test_ctrl_c_is_an_exit_status(script, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", interrupt)
    with pytest.raises((SystemExit, KeyboardInterrupt)) as stop:
        runpy.run_path(str(script), run_name="__main__")
    assert stop.value.args == (130,)
