"""MATLAB's progress: a line on Octave's terminal, a waitbar on MATLAB's desktop, else nothing."""

import os
import pty
import shutil
import subprocess

import pytest

from support import CHECKOUT, FIXTURES
from support.interpreters import octave_command

CORE = CHECKOUT / "matlab" / "+twinbench" / "+core"

# Stand-ins that come first on the path. Each call of `wait` makes that many seconds pass at once.
CLOCK = {
    "wait": "function t = wait(s)\n persistent n\n n = sum([n, s]); t = n;\nend",
    "tic": "function t = tic()\n t = wait(0);\nend",
    "toc": "function s = toc(t)\n s = wait(0) - t;\nend",
}
DESKTOP = {
    "+twinbench/+core/interpreter": "classdef interpreter\n methods (Static)\n"
    "function a = is_octave()\n a = false;\nend\nend\nend",
    "usejava": "function a = usejava(~)\n a = isempty(getenv('NO_DESKTOP'));\nend",
    "waitbar": "function h = waitbar(x, a, b, ~)\n h = 7;\n"
    "if ischar(a), fprintf('open %g %s\\n', x, a); else, fprintf('set %g %s\\n', x, b); end\nend",
    "ishghandle": "function a = ishghandle(h)\n a = h == 7 && isempty(getenv('CLOSED'));\nend",
    "close": "function close(h)\n if isequal(h, 7), disp('close'); end\nend",
}
NESTED = """
    outer = twinbench.core.progress.start('Scenes', 4); wait(30); outer(1);
    inner = twinbench.core.progress.start('Frames', Inf); wait(0.5); inner(1); wait(59.5); inner(1);
    clear inner; outer(3);
"""


def octave(code, folder, stand_ins, stderr):
    for name, text in stand_ins.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.m").write_text(text + "\n")
    start = f"warning('off', 'all'); addpath('{folder}', '{CHECKOUT / 'matlab'}');"
    words = [octave_command(), "--no-window-system", "--norc", "--no-history", "--quiet", "--eval"]
    how = {"stdout": subprocess.PIPE, "stderr": stderr, "text": True, "timeout": 60}
    return subprocess.run([*words, start + code], check=True, **how)


def on_a_terminal(code, folder, stand_ins=CLOCK):
    """Return what the line showed in turn, and what stayed on it."""
    screen, terminal = pty.openpty()
    try:
        assert octave(code, folder, stand_ins, terminal).stdout == ""
        os.write(terminal, b"<end>")
        drawn = b""
        while not drawn.endswith(b"<end>"):
            drawn += os.read(screen, 65536)
    finally:
        os.close(screen)
        os.close(terminal)
    parts, line = drawn.decode().removesuffix("<end>").split("\r"), ""
    for part in parts:
        line = part + line[len(part) :]
    return [part for part in parts if part.strip()], line.strip()


def test_nested_work_shares_a_line_that_is_erased(tmp_path):
    shown, left = on_a_terminal(NESTED, tmp_path)
    # A quarter took 30 seconds, and then 30.5 and 90, so three times as much is left.
    assert shown == [
        "Scenes: 25%, 1:30 left",
        "Scenes: 25%, 1:32 left",
        "Scenes: 25%, 4:30 left | Frames: 1:00",
        "Scenes: 25%, 4:30 left",
    ]
    assert left == ""


def test_quick_work_shows_nothing_and_an_error_erases_the_line(tmp_path):
    failing = """function failing(s)
        advance = twinbench.core.progress.start('Reading', 2); wait(s); advance(1); error('x');
    end"""
    code = "try, failing(0.9); end; try, failing(2); end"
    found = on_a_terminal(code, tmp_path, CLOCK | {"failing": failing})
    assert found == (["Reading: 50%, 0:02 left"], "")


def test_a_slow_evaluation_shows_its_steps(tmp_path):
    slow = CLOCK | {"toc": "function s = toc(~)\n s = 2;\nend"}
    case = FIXTURES / "stereobj" / "shifts-and-flip"
    inputs = f"'{case}/pred.json', '{case}/gt.json', 'objects_dir', '{case}/../bars'"
    code = f"report = twinbench.evaluate('stereobj', {inputs});"
    shown, left = on_a_terminal(code, tmp_path, slow)
    assert any(line.startswith("Measuring poses: ") for line in shown)
    assert left == ""


def test_a_batch_run_is_silent(tmp_path):
    done = octave(NESTED, tmp_path, CLOCK, subprocess.PIPE)
    assert (done.stdout, done.stderr) == ("", "")


@pytest.mark.parametrize(
    ("variable", "calls"),
    [("UNUSED", "open set set set close"), ("CLOSED", "open"), ("NO_DESKTOP", "")],
)
def test_the_desktop_gets_one_waitbar(tmp_path, monkeypatch, variable, calls):
    (tmp_path / "+twinbench" / "+core").mkdir(parents=True)
    shutil.copy(CORE / "progress.m", tmp_path / "+twinbench" / "+core")
    monkeypatch.setenv(variable, "1")
    lines = octave(NESTED, tmp_path, CLOCK | DESKTOP, subprocess.PIPE).stdout.splitlines()
    assert [line.split()[0] for line in lines] == calls.split()
    assert lines[:1] in ([], ["open 0.25 Scenes: 25%, 1:30 left"])
