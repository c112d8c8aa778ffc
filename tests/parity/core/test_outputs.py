"""The MATLAB code's outputs under a full disk and Ctrl-C.

Each case needs an interpreter of its own, with a limit or a signal, so these run on Octave only.
"""

import os
import signal
import subprocess

import pytest

from support.interpreters import octave_command
from support.needs import skip_outside_ci
from support.outputs import assert_untouched, earlier_files, small_disk
from support.paths import CHECKOUT, FIXTURES

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and file-size limits")

SET_UP = """
addpath(getenv('PRODUCT'));
pred = fullfile(getenv('CASE'), 'pred.json');
report = twinbench.evaluate('stereobj', pred, fullfile(getenv('CASE'), 'root'));
poses = struct('class', 'hammer', 'sequence', 'scene', 'frame', '000007', 'pose', eye(4));
page = struct('name', 'p', 'tables', [40 60 300 120], 'regions', [1 40 60 300 120]);
"""
WRITERS = {
    "whole.txt": "twinbench.formats.output.write_whole('whole.txt', blanks(64))",
    "report.mat": "report.save('report.mat')",
    "items.csv": "report.save_items('items.csv')",
    "poses.json": "twinbench.pose.write_submission(poses, 'poses.json', 'split', 'val')",
    "merged.json": "twinbench.pose.merge_submissions(pred, 'merged.json')",
    "p.xml": "twinbench.tables.write_ctdar('.', rmfield(page, 'regions'))",
    "p-reg-result.xml": "twinbench.tables.write_icdar13('.', rmfield(page, 'tables'))",
}
INTERRUPTED_FWRITE = """
function fwrite(file, bytes, varargin)
    builtin('fwrite', file, bytes(1:floor(end / 2)), varargin{:});
    fflush(file);
    disp('half written');
    kill(getpid(), SIG().INT);
    pause(30);
    disp('went on');
end
"""


def run_octave(folder, statements, *flags):
    """Type the statements at Octave's prompt, and return what it prints."""
    try:
        program = octave_command()
    except RuntimeError:
        skip_outside_ci("needs Octave")
    places = {"PRODUCT": CHECKOUT / "matlab", "CASE": FIXTURES / "stereobj" / "single-class"}
    return subprocess.run(
        [program, "--no-window-system", "--norc", "--no-history", "--quiet", *flags],
        input=SET_UP + "\n".join(statements) + "\n",
        cwd=folder,
        env={**os.environ, **places},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
        check=False,
        # A test run in the background passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ).stdout


def test_a_full_disk_keeps_the_earlier_files(tmp_path):
    earlier_files(tmp_path, WRITERS)
    tries = [f"try, {call}; catch e, disp(e.identifier); end" for call in WRITERS.values()]
    with small_disk():
        printed = run_octave(tmp_path, tries)
    assert_untouched(tmp_path, WRITERS)
    assert printed.count("twinbench:file:write") == len(WRITERS), printed


def test_ctrl_c_in_the_middle_keeps_the_earlier_files(tmp_path):
    (tmp_path / "fwrite.m").write_text(INTERRUPTED_FWRITE)
    (output := tmp_path / "output").mkdir()
    earlier_files(output, WRITERS)
    statements = ["addpath(fileparts(pwd));", *WRITERS.values()]
    printed = run_octave(output, statements, "--interactive", "--no-line-editing")
    assert_untouched(output, WRITERS)
    assert printed.count("half written") == len(WRITERS), printed
    assert "went on" not in printed
