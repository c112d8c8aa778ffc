"""Scoring in a training job, which forks and has threads of its own."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from support import FIXTURES
from twinbench import pose

IN_PARENT_THEN_CHILD = """
import os, sys, numpy as np, twinbench
from twinbench import pose
def work():
    return {}
expected = work()
if child := os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
sys.exit(work() != expected)
"""
ADDS = """pose.adds(np.random.default_rng(0).normal(size=(3000, 3)), [np.eye(4)] * 9,
    [np.diag([-1, -1, 1, 1])] * 9, backend='{}', threads=3).tolist()"""
PAGES = FIXTURES / "tablebank" / "drawn-pages"
WORK = {
    "portable": ADDS.format("portable"),
    "native": ADDS.format("native"),
    "lines": "twinbench.evaluate('tablebank', 'pred.json', 'gt.json', images_dir='.', threads=3)",
    "causes": "twinbench.evaluate('nlvd', '../../nlvd/ties-and-dummy/level_1.txt',"
    " '../../nlvd/three-images', threads=3).table('errors')['gAP_regained'].tolist()",
    "sweep": "twinbench.sweep('tablebank', 'pred.json', 'gt.json').rows[0]['strict']['f1']",
}


def assert_runs(code):
    """Run Python code, and leave none of its processes behind if it hangs."""
    words = [sys.executable, "-c", code]
    with subprocess.Popen(words, cwd=PAGES, start_new_session=True) as process:
        try:
            assert process.wait(60) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.parametrize("name", WORK)
def test_a_forked_child_scores_as_its_parent_did(name):
    assert_runs(IN_PARENT_THEN_CHILD.format(WORK[name]))


def test_four_threads_measure_at_once_and_leave_the_pools_alone():
    def measure(shift):
        moved, still = np.tile(np.eye(4), (2, 5, 1, 1))
        moved[:, 0, 3] = shift
        points = np.arange(900).reshape(-1, 3) * 1000
        return [f(points, moved, still, backend="portable")[0] for f in (pose.add, pose.adds)]

    measure(0)  # This loads the libraries.
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        for shift, errors in enumerate(pool.map(measure, range(40))):
            assert errors == [shift, shift]
            assert threadpool_info() == before


@pytest.mark.parametrize(("points", "frames"), [(30_000, 2), (1000, 40), (1, 30_000)])
def test_products_that_are_cut_into_pieces_lose_no_row_or_column(points, frames):
    random = np.random.default_rng(0)
    model, (pred, gt) = random.normal(size=(points, 3)), random.normal(size=(2, frames, 3, 4))
    shifts = np.einsum("fij,nj->fni", pred - gt, np.column_stack([model, np.ones(points)]))
    expected = np.linalg.norm(shifts, axis=2).mean(axis=1)
    assert pose.add(model, pred, gt, backend="portable") == pytest.approx(expected, rel=1e-12)
    # Each point's nearest neighbour after a small shift is itself.
    still = np.tile(np.eye(3, 4), (frames, 1, 1))
    moved = still + np.array([0, 0, 0, 1e-6])
    found = pose.adds(model, moved, still, backend="portable")
    assert found == pytest.approx(np.full(frames, 3**0.5 * 1e-6), rel=1e-6)
