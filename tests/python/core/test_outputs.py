"""Outputs are written whole or not at all, and Ctrl-C ends the command quietly."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import twinbench
from naive import distances as naive
from support.outputs import ROOM, assert_untouched, earlier_files, small_disk
from support.paths import FIXTURES
from twinbench import pose, tables
from twinbench.formats.output import write_whole

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and file-size limits")

BOX = [40, 60, 300, 120]
POSES = {("hammer", "scene", "000007"): np.eye(4)}


def report():
    case = FIXTURES / "stereobj" / "single-class"
    return twinbench.evaluate("stereobj", case / "pred.json", case / "root")


def merge(path):
    pose.merge_submissions(FIXTURES / "stereobj" / "single-class" / "pred.json", path)


WRITERS = {
    "whole.txt": lambda path: write_whole(path, bytes(2 * ROOM)),
    "report.mat": lambda path: report().save(path),
    "items.csv": lambda path: report().save_items(path),
    "poses.json": lambda path: pose.write_submission(POSES, path, split="val"),
    "merged.json": merge,
    "p.xml": lambda path: tables.write_ctdar(path.parent, {"p": [BOX]}),
    "p-reg-result.xml": lambda path: tables.write_icdar13(path.parent, {"p": [[1, *BOX]]}),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_keeps_the_earlier_file(name, tmp_path):
    earlier_files(tmp_path, [name])
    with pytest.raises(twinbench.InputError, match=name) as refusal, small_disk():
        WRITERS[name](tmp_path / name)
    assert refusal.value.identifier == "twinbench:file:write"
    assert_untouched(tmp_path, [name])
    WRITERS[name](tmp_path / name)
    assert (tmp_path / name).stat().st_size > ROOM


@pytest.mark.parametrize("name", WRITERS)
def test_ctrl_c_in_the_middle_keeps_the_earlier_file(name, tmp_path, monkeypatch):
    write = Path.write_bytes

    def write_half(path, data):
        write(path, data[: len(data) // 2])
        raise KeyboardInterrupt

    earlier_files(tmp_path, [name])
    monkeypatch.setattr(Path, "write_bytes", write_half)
    monkeypatch.setattr("scipy.io.savemat", lambda path, **_: write_half(Path(path), b"MATLAB"))
    with pytest.raises(KeyboardInterrupt):
        WRITERS[name](tmp_path / name)
    assert_untouched(tmp_path, [name])


@contextlib.contextmanager
def command(*words, before="pass"):
    """Start the command in a process group of its own, as a terminal does."""
    # A test run in the background passes on an ignored SIGINT.
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"{before}\nfrom twinbench.cli import main; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code, *map(str, words)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def press_ctrl_c(process):
    """Return what is printed afterwards. The pipes close only when the workers have gone too."""
    os.killpg(process.pid, signal.SIGINT)
    printed, complaints = process.communicate(timeout=30)
    assert (process.returncode, complaints.strip()) == (130, "")
    return printed


ANNOUNCE_SLICES = """
from twinbench.kernels import backends
kernel = backends.native().mean_nearest
def announced(points, poses, *rest):
    print(len(poses), flush=True)
    kernel(points, poses, *rest)
backends.native().mean_nearest = announced
"""


def test_ctrl_c_inside_the_native_loop_ends_the_command(tmp_path):
    random, frames = np.random.default_rng(0), 20_000
    np.savetxt(tmp_path / "mug.xyz", naive.box_surface(random, 20_000))
    for name, poses in zip(("pred", "gt"), naive.pose_pairs(random, frames), strict=True):
        keyed = {("mug", "s", f"{k:06}"): one for k, one in enumerate(poses)}
        pose.write_submission(keyed, tmp_path / name, split="val")
    (output := tmp_path / "output").mkdir()
    earlier_files(output, ["report.mat"])
    with command(
        *("eval", "stereobj", tmp_path / "pred", "--gt", tmp_path / "gt", "--symmetric", "mug"),
        *("--objects-dir", tmp_path, "--protocol", "strict", "--save", output / "report.mat"),
        *("--backend", "native", "--threads", 2),
        before=ANNOUNCE_SLICES,
    ) as process:
        slices = [process.stdout.readline(), *press_ctrl_c(process).split()]
    assert sum(map(int, slices)) < frames / 4
    assert_untouched(output, ["report.mat"])


def test_ctrl_c_ends_a_sweep_with_a_busy_and_an_idle_worker(tmp_path):
    pipes = short, endless = tmp_path / "short.txt", tmp_path / "endless.txt"
    for pipe in pipes:
        os.mkfifo(pipe)
    gt = FIXTURES / "nlvd" / "three-images"
    words = ("sweep", "nlvd", *pipes, "--gt", gt, "--level", 0, "--threads", 2)
    # Opening a pipe waits until a worker reads it.
    with command(*words) as process, endless.open("wb"):
        short.write_text("1:\n")
        time.sleep(0.3)
        assert press_ctrl_c(process) == ""
