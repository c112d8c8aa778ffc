"""ADD-S on one thread, against pykdtree with one tree and batched queries."""

import os
from functools import partial
from unittest import mock

import numpy as np
from pykdtree.kdtree import KDTree
from scipy.io import savemat
from threadpoolctl import threadpool_limits

from naive.distances import box_surface, pose_pairs
from speed.measure import RUNS, Row, Timing, check_agreement, matlab_literal, time_call, time_octave
from twinbench import pose
from twinbench.kernels import backends

FRAMES = {1024: 5000, 10_000: 400}
TARGETS = {"generic": None, "avx2": 5, "avx512": 12}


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

        mex = time_mex(folder / "scene.mat", *scene)
        check_agreement(mex.answer, baseline.answer, 1e-12)
        yield Row(work, mex, native, 1 / 1.3)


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


def time_mex(file, points, pred, gt):
    """Time the call alone, as in Python, without Octave's start."""
    savemat(file, {"points": points, "pred": np.moveaxis(pred, 0, 2), "gt": np.moveaxis(gt, 0, 2)})
    code = f"""load({matlab_literal(file)});
        for k = 1:{RUNS}
            tic; errors = twinbench.pose.adds(points, pred, gt, 'backend', 'native', 'threads', 1);
            seconds(k) = toc;
        end
        fprintf('%.17g ', median(seconds), errors);"""
    seconds, *errors = map(float, time_octave("MEX", code, runs=1).answer.split())
    return Timing("Octave native", seconds, errors)
