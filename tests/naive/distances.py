"""Distances between point sets from the whole matrix of pairs, and seeded scenes to measure."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation


def posed(points, pose):
    return points @ pose[:3, :3].T + pose[:3, 3]


def add(points, pred, gt):
    pairs = zip(pred, gt, strict=True)
    return np.array(
        [np.hypot.reduce(posed(points, p) - posed(points, g), 1).mean() for p, g in pairs]
    )


def adds(points, pred, gt):
    pairs = zip(pred, gt, strict=True)
    return np.array([cdist(posed(points, g), posed(points, p)).min(1).mean() for p, g in pairs])


def box_surface(random, count):
    """Return points on the faces of a box that is the size of a laboratory rack, in metres."""
    size = np.array([0.15, 0.11, 0.07])
    points = random.uniform(-0.5, 0.5, (count, 3))
    faces = random.choice(3, count, p=(1 / size) / (1 / size).sum())
    points[np.arange(count), faces] = random.choice([-0.5, 0.5], count)
    return points * size


def pose_pairs(random, frames):
    """Return predicted and true poses.

    Four in five predictions are off by 3 degrees and 5 mm on each axis, the rest by 50 and 80.
    """
    rotations = Rotation.from_quat(random.normal(size=(frames, 4))).as_matrix()
    places = random.normal([0, 0, 0.7], 0.1, (frames, 3))
    far = np.arange(frames)[:, None] % 5 == 1
    angles = random.normal(size=(frames, 3)) * np.where(far, 50, 3)
    shifts = random.normal(size=(frames, 3)) * np.where(far, 0.08, 0.005)
    turned = rotations @ Rotation.from_rotvec(angles, degrees=True).as_matrix()
    return np.dstack([turned, places + shifts]), np.dstack([rotations, places])


def scenes():
    """Return (points, pred, gt) by name, each built to catch out one kind of short cut."""
    random = np.random.default_rng(7)
    points = box_surface(random, 300)
    pred, gt = pose_pairs(random, 5)
    noise = random.normal(size=pred.shape) * [1, 1, 1, 0]
    millimetres = np.array([1, 1, 1, 1000])
    origin = np.array([4000.0, -3000, 2000])
    recentre = np.vstack([np.c_[np.eye(3), -origin], [0, 0, 0, 1]])
    # Half a step off a lattice, eight points tie but for the stretch or a nudge.
    lattice = np.indices((7, 7, 6)).reshape(3, -1).T / 64
    half_step = gt @ np.vstack([np.c_[np.eye(3), np.full(3, 1 / 128)], [0, 0, 0, 1]])
    nudged = lattice + random.normal(0, 1e-9, lattice.shape)
    return {
        "plain": (points, pred, gt),
        "equal poses": (points, gt, gt),
        "millimetres": (points * 1000, pred * millimetres, gt * millimetres),
        "far from its origin": (points + origin, pred @ recentre, gt @ recentre),
        "far away": (points, pred * [1, 1, 1, 1e4], gt),
        "past float32": (points, pred * [1, 1, 1, 1e45], gt),
        "tiny": (points * 1e-30, pred * [1, 1, 1, 1e-30], gt * [1, 1, 1, 1e-30]),
        "ties below float32": (nudged, half_step, gt),
        "ties under a stretch": (lattice, half_step + 1e-6 * noise, gt),
        "rounded": (points, pred.round(3), gt.round(2)),
        "sheared": (points, pred + 0.3 * noise, gt),
        "mirrored": (points, pred * [1, 1, -1, 1], gt),
        "singular": (points, pred * [1, 0, 0, 1], gt),
        "repeated points": (np.repeat(points[:20], 15, axis=0), pred + 1e-6 * noise, gt),
        "a line": (points * [1, 0, 0], pred, gt),
        "one point": (points[:1], pred + 1e-6 * noise, gt),
        "one frame": (points[:17], pred[:1], gt[:1]),
    }


def assert_measures(measure, naive, scene):
    """Check `measure` to within the float64 rounding of the scene's largest coordinate."""
    points, pred, gt = scene
    size = max(np.abs(points).max(), np.abs(pred[..., 3]).max())
    np.testing.assert_allclose(measure(*scene), naive(points, pred, gt), rtol=0, atol=1e-14 * size)


def clouds():
    """Return (points, queries) by name."""
    random = np.random.default_rng(8)
    points, queries = random.normal(size=(700, 3)), random.normal(size=(450, 3))
    return {
        "space": (points, queries),
        "plane": (points[:, :2], queries[:, :2]),
        "map coordinates": (points + 5e6, queries + 5e6),
        "a stray point": (np.vstack([[1e30, 0, 0], points]), queries),
        "whole numbers": (points.round(), queries.round()),
        "sphere": (points / np.linalg.norm(points, axis=1, keepdims=True), queries * 1e-9),
        "a heap of copies": (np.vstack([np.zeros((400, 3)), points, np.ones((300, 3))]), queries),
        "only copies": (np.ones((400, 2)), queries[:, :2]),
        "a line": (points[:, :1] * [1, 2, 3], queries),
        "huge": (points * 1e69, queries * 1e69),
        "queries past float32": (points, queries * 1e45),
        "one point": (points[:1], queries),
        "one query": (points, queries[:1]),
        "no query": (points, queries[:0]),
    }


def assert_nearest(points, queries, indices, distances):
    pairs = cdist(queries, points)
    np.testing.assert_allclose(distances, pairs.min(axis=1), rtol=1e-15)
    np.testing.assert_allclose(pairs[np.arange(len(queries)), indices], distances, rtol=1e-15)
