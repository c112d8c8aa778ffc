import io
import subprocess
import sys

import pytest

from twinbench.core.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def is_blank(self):
        """Whether the last thing drawn is spaces, with the cursor back at the line's start."""
        *_, last_drawn, after = self.getvalue().split("\r")
        return last_drawn.isspace() and not after


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("tqdm.std.time", lambda: now[0])
    return now


def printed_by(code):
    words = [sys.executable, "-c", f"from twinbench.core.progress import progress\n{code}"]
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout.strip()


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
        with progress("Scenes {of} 4", 4) as outer:
            outer()
            with progress("Frames", 10) as inner:
                clock[0] = 2
                inner(7)
                print("result")
            assert all(part in terminal.getvalue() for part in ("{of}", "25%", "Frames", "70%"))
            clock[0] = 3
            outer()
            assert "50%" in terminal.getvalue()
    assert terminal.is_blank()
    assert capsys.readouterr().out == "result\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("amounts", "shown"), [([0], " 0%"), ([0.1, 0.1, 0.1], "100%")])
def test_a_bar_shows_before_any_work_is_done_and_stops_at_its_total(
    monkeypatch, clock, amounts, shown
):
    monkeypatch.setattr(sys, "stderr", Terminal())
    with progress("Packing", 0.3) as advance:
        for amount in amounts:
            clock[0] += 2
            advance(amount)
    assert shown in sys.stderr.getvalue()


def test_ctrl_c_erases_the_bar_and_a_later_bar_works(monkeypatch, clock):
    def interrupted():
        with progress("Fetching", None) as advance:
            clock[0] += 2
            advance()
            raise KeyboardInterrupt

    for _ in range(2):
        monkeypatch.setattr(sys, "stderr", Terminal())
        with pytest.raises(KeyboardInterrupt):
            interrupted()
        assert sys.stderr.getvalue().startswith("\rFetching")
        assert sys.stderr.is_blank()


def test_tqdm_is_not_loaded_without_a_terminal():
    code = (
        "import sys\nwith progress('Work', 1) as advance: advance()\nprint('tqdm' in sys.modules)"
    )
    assert printed_by(code) == "False"


def test_a_bar_starts_no_thread_and_leaves_the_start_method_open():
    code = (
        "import multiprocessing, sys, threading\n"
        "sys.stderr.isatty = lambda: True\n"
        "with progress('Work', 1):\n"
        "    method = multiprocessing.get_start_method(allow_none=True)\n"
        "    print('tqdm' in sys.modules, threading.active_count(), method)"
    )
    assert printed_by(code) == "True 1 None"
