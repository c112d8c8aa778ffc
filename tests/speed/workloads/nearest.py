"""ADD-S on one thread, against pykdtree with one tree and batched queries."""

import os
import time
from functools import partial
from unittest import mock

import numpy as np
from pykdtree.kdtree import KDTree
from scipy.io import savemat
from threadpoolctl import threadpool_limits

from naive.distances import box_surface, pose_pairs
from speed.measure import Row, Timing, check_agreement, matlab_literal, time_call, time_octave
from twinbench import pose
from twinbench.kernels import backends

FRAMES = {1024: 5000, 10_000: 400}
TARGETS = {"generic": None, "avx2": 5, "avx512": 12}
TURNS, CALLS_IN_A_TURN = 7, 3


def rows(folder):
    for count, frames in FRAMES.items():
        random = np.random.default_rng(count)
        scene = box_surface(random, count), *pose_pairs(random, frames)
        work = f"ADD-S, {frames:,} frames of {count:,} points, 1 thread"
        with threadpool_limits(1):
            baseline = time_call("pykdtree", partial(one_tree, *scene))

        widest = backends.native().simd()
        for simd in list(TARGETS)[: list(TARGETS).index(widest) + 1]:
            with mock.patch.dict(os.environ, TWINBENCH_SIMD=simd):
                measure = partial(pose.adds, *scene, backend="native", threads=1)
                native = time_call(f"Python native, {simd}", measure)
            check_agreement(native.answer, baseline.answer, 1e-12)
            yield Row(work, native, baseline, TARGETS[simd])

        python, mex = time_in_turns(folder / "scene.mat", *scene)
        check_agreement(mex.answer, baseline.answer, 1e-12)
        yield Row(work, mex, python, at_most=1.3)


def one_tree(points, pred, gt):
    tree, errors = KDTree(points), []
    step = 100_000 // len(points)
    for start in range(0, len(pred), step):
        predicted, true = pred[start : start + step], gt[start : start + step]
        back = predicted[:, :, :3].swapaxes(1, 2)
        relative = back @ (true - predicted * [0, 0, 0, 1])
        queries = points @ relative[:, :, :3].swapaxes(1, 2).copy() + relative[:, None, :, 3]
        errors.append(tree.query(queries.reshape(-1, 3))[0].reshape(len(true), -1).mean(axis=1))
    return np.concatenate(errors)


def time_in_turns(file, points, pred, gt):
    """Return Python's and Octave's median CPU time for the call alone, once it is loaded.

    The machine's speed drifts by more than the two differ, so they take turns.
    """
    savemat(file, {"points": points, "pred": np.moveaxis(pred, 0, 2), "gt": np.moveaxis(gt, 0, 2)})
    code = f"""load({matlab_literal(file)});
        for k = 1:{1 + CALLS_IN_A_TURN}
            start = cputime();
            errors = twinbench.pose.adds(points, pred, gt, 'backend', 'native', 'threads', 1);
            seconds(k) = cputime() - start;
        end
        fprintf('%.17g ', seconds(2:end), errors);"""

    def python_seconds():
        start = time.thread_time()
        pose.adds(points, pred, gt, backend="native", threads=1)
        return time.thread_time() - start

    python, octave = [], []
    for _ in range(TURNS):
        python.append([python_seconds() for _ in range(CALLS_IN_A_TURN)])
        # OpenBLAS's idle threads spin for a while, which cputime would count.
        printed = time_octave("MEX", code, runs=1, OPENBLAS_NUM_THREADS="1").answer
        seconds, errors = np.split(np.array(printed.split(), float), [CALLS_IN_A_TURN])
        octave.append(seconds)
    ratios = np.median(octave, axis=1) / np.median(python, axis=1)
    turns = f"{TURNS} turns at {ratios.min():.2f}x to {ratios.max():.2f}x"
    return (
        Timing("Python native, CPU time", np.median(python), None),
        Timing(f"Octave native, CPU time, {turns}", np.median(octave), errors),
    )
