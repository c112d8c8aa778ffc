import io
import subprocess
import sys

import pytest

from twinbench.core import progress
from twinbench.core.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setenv("TERM", "xterm")
    for name in ("TTY_COMPATIBLE", "TTY_INTERACTIVE", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return now


@pytest.mark.parametrize(("stream", "seconds"), [(io.StringIO, 60), (Terminal, 0.9)])
def test_silent_in_a_pipe_and_for_quick_work(monkeypatch, clock, stream, seconds):
    monkeypatch.setattr(sys, "stderr", stream())
    with progress("Reading", 2) as advance:
        clock[0] = seconds
        advance()
    assert sys.stderr.getvalue() == ""


def test_nested_bars_share_the_terminal_and_leave_the_results_alone(capsys, monkeypatch, clock):
    terminal = Terminal()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        with progress("Scenes [/of] 4", 4) as outer:
            outer()
            with progress("Frames", 10) as inner:
                clock[0] = 2
                inner(7)
                print("result")
            assert all(part in terminal.getvalue() for part in ("[/of]", "25%", "Frames", "70%"))
            outer()
            assert "50%" in terminal.getvalue()
        assert sys.stderr is terminal
    assert capsys.readouterr().out == "result\n"


def test_ctrl_c_brings_the_cursor_back_and_a_later_bar_works(monkeypatch, clock):
    def interrupted():
        with progress("Fetching", None) as advance:
            clock[0] += 2
            advance()
            raise KeyboardInterrupt

    for _ in range(2):
        monkeypatch.setattr(sys, "stderr", Terminal())
        with pytest.raises(KeyboardInterrupt):
            interrupted()
        assert "\x1b[?25h" in sys.stderr.getvalue().rpartition("Fetching")[2]


def test_rich_is_not_loaded_until_a_bar_is_drawn():
    code = (
        "import sys; from twinbench.core import progress as p; p._on_terminal = lambda: True\n"
        "p.monotonic = lambda: 0\n"
        "with p.progress('Work', 1) as advance: advance()\n"
        "sys.exit('rich' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
