"""One process at a time writes a growing file, whichever language each of them runs."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from support.bridge import MatlabError
from twinbench import InputError
from twinbench.formats.writer_lock import WriterLock

# It claims the file when told to, and forks a worker that lives until the input is closed.
WRITER = """
import os, sys
from twinbench.formats.writer_lock import InputError, WriterLock
print("ready", flush=True)
input()
try:
    lock = WriterLock(sys.argv[1])
except InputError as error:
    sys.exit(print(error.identifier))
if hasattr(os, "fork"):
    if os.fork() == 0:
        sys.exit()
    os.wait()
    if os.fork() == 0:
        sys.exit(len(sys.stdin.read()))
print("writing", flush=True)
sys.stdin.read()
"""
CLAIM = "lock = twinbench.formats.WriterLock(target);"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new [1]" / "pages (é).json"


@pytest.fixture
def start_writers(path):
    def start(count):
        command = [sys.executable, "-c", WRITER, path]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        writers = [stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(count)]
        assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * count
        for writer in writers:
            print(file=writer.stdin, flush=True)
        return writers, sorted(writer.stdout.readline().strip() for writer in writers)

    with ExitStack() as stack:
        yield start


def test_of_writers_that_start_together_one_writes(start_writers):
    assert start_writers(3)[1] == ["twinbench:file:locked"] * 2 + ["writing"]


@pytest.mark.parametrize("successor", ["python", "matlab"])
def test_a_writer_holds_the_file_until_it_is_killed_though_its_worker_lives(
    matlab, start_writers, path, successor
):
    (writer,), _ = start_writers(1)
    with pytest.raises(InputError, match=f"id {writer.pid}") as ours:
        WriterLock(path)
    with pytest.raises(MatlabError) as theirs:
        matlab.run(CLAIM, target=path)
    assert theirs.value.identifier == ours.value.identifier == "twinbench:file:locked"
    assert theirs.value.message == str(ours.value)
    WriterLock(path.with_suffix("")).release()

    writer.kill()
    writer.wait()
    if successor == "python":
        WriterLock(path).release()
    else:
        matlab.run(f"{CLAIM} clear lock", target=path)
    assert not [*path.parent.iterdir()]


def test_matlab_holds_the_file_until_its_last_lock_goes(matlab, path):
    matlab.run(f"{CLAIM} first = lock; {CLAIM} first.release(); first.release();", target=path)
    with pytest.raises(InputError, match="Another process"):
        WriterLock(path)
    matlab.run("clear lock first")
    assert not [*path.parent.iterdir()]


def test_python_holds_the_file_until_its_last_lock_goes(start_writers, path):
    first, second = WriterLock(path), WriterLock(path)
    first.release()
    first.release()
    assert start_writers(1)[1] == ["twinbench:file:locked"]
    del second
    assert not [*path.parent.iterdir()]


@pytest.mark.parametrize("language", ["python", "matlab"])
def test_a_claim_from_an_earlier_process_with_a_reused_id_does_not_hold(matlab, tmp_path, language):
    claim = tmp_path / f".a.txt.{os.getppid()}-99999999999999-x.{language}.lock"
    claim.touch()
    WriterLock(tmp_path / "a.txt").release()
    assert not claim.exists()
    claim.touch()
    matlab.run(f"{CLAIM} clear lock", target=tmp_path / "a.txt")
    assert not claim.exists()
