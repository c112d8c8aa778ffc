"""What only long result files meet: chunks, Ctrl-C, and the quick way to write numbers."""

import contextlib
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import twinbench
from speed import nlvd_data
from support import FIXTURES
from twinbench.core.catalog import limit
from twinbench.formats import compression
from twinbench.nlvd._blocks import quick_block_text
from twinbench.scorers.nlvd import memory


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_back_ends_chunks_and_memory_give_one_report(tmp_path, monkeypatch, protocol):
    path = nlvd_data.write_results(nlvd_data.write_test_set(tmp_path, scale=0.002), 2)
    pred = {}
    for line in path.read_text().splitlines():
        id_, _, boxes = line.partition(":")
        if line[0] != "\t":
            answers = pred[int(id_)] = {}
        else:
            rows = np.array(boxes.translate(str.maketrans("[],", "   ")).split(), float)
            answers[int(id_)] = rows.reshape(-1, 5) - [1, 1, 1, 1, 0]

    def score(pred, backend, threads=3):
        options = {"level": 2, "protocol": protocol, "backend": backend, "threads": threads}
        return twinbench.evaluate("nlvd", pred, tmp_path, **options).to_json()

    expected = score(path, "portable", threads=1)
    monkeypatch.setattr(compression, "PIECE_BYTES", 9_999)
    monkeypatch.setattr(memory, "_BATCH_BOXES", 5_000)
    assert score(path, "portable") == score(path, "native") == score(pred, "native") == expected


@pytest.mark.parametrize("threads", [1, 3])
def test_reading_ahead_leaves_the_first_fault_first(tmp_path, monkeypatch, threads):
    monkeypatch.setattr(compression, "PIECE_BYTES", 9_999)
    path, gt = tmp_path / "level_0.txt", FIXTURES / "nlvd" / "three-images"
    # The limit on bad ids is reached two pieces before the place where the file is cut short.
    text = "1:\n" + "\tx:\n" * limit("malformed_lines") + "\n" * 10_000
    path.write_bytes(text.encode("utf-16")[:-1])
    with pytest.raises(twinbench.InputError, match="without a valid id"):
        twinbench.evaluate("nlvd", path, gt, threads=threads)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_ctrl_c_stops_the_scan_of_an_endless_file(tmp_path):
    path = tmp_path / "level_0.txt"
    os.mkfifo(path)
    gt = FIXTURES / "nlvd" / "three-images"
    command = [sys.executable, "-m", "twinbench", "eval", "nlvd", path, "--gt", gt]
    megabyte = b"1:\n" + b"\t9: [1, 1, 10, 10, 0.5]\n" * 44_000
    with subprocess.Popen(
        [*command, "--backend", "native"],
        stderr=subprocess.PIPE,
        # A shell's background jobs inherit an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        later_megabytes = 0
        with contextlib.suppress(BrokenPipeError), path.open("wb") as pipe:
            pipe.write(3 * megabyte)
            process.send_signal(signal.SIGINT)
            while later_megabytes < 20:
                pipe.write(megabyte)
                later_megabytes += 1
        assert b"Traceback" not in process.stderr.read()
    assert later_megabytes <= 2
    assert process.returncode == 130


def test_looked_up_numbers_are_the_formatted_ones():
    rng = np.random.default_rng(0)
    halves = (rng.integers(0, 10**7, 3_000) + 0.5) / 1e6
    scores = [halves, np.nextafter(halves, 0), np.nextafter(halves, 99), np.arange(512) / 128]
    scores += [rng.normal(0, 100, 3_000), [-0.0, -1e-9, 0.9999995, -999, 9_999, 9_998.9999999]]
    scores = np.concatenate(scores)
    rows = np.column_stack([rng.uniform(-999, 9_999, (scores.size, 4)), scores])
    rows[0, :4] = -999, -0.5, 0.9, 9_999
    boxes = [" [{}, {}, {}, {}, {:.6f}]".format(*map(int, row[:4]), row[4]) for row in rows]
    expected = f"7:\n\t0:\n\t4294967295:{boxes[0]}\n\t3:{''.join(boxes[1:])}\n\t3:\n"
    ids, counts = [0, 2**32 - 1, 3, 3], [0, 1, scores.size - 1, 0]
    assert quick_block_text(7, ids, counts, rows).split(" [") == expected.split(" [")


@pytest.mark.parametrize("value", [-1_000, 10_000, np.nan, np.inf])
def test_other_numbers_are_left_to_plain_formatting(value):
    assert quick_block_text(7, [1], [1], np.array([[value, 1, 2, 2, 0.5]])) is None
