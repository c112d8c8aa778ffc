"""Synthetic pose estimators, sound, weak or mixed up, and the scenes that they are tried on.

Poses are (frames, objects, 3, 4), in metres. The last two objects are symmetric about z.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from naive import bop_inputs

OBJECTS, FRAMES = 6, 48
CLASSES = ("blade_razor", "hammer", "tape_measure", "wrench", "microplate", "screwdriver")
IDS = (1, 5, 6, 8, 10, 11)
OPENGL = np.diag([1.0, -1, -1])
TURNS = Rotation.create_group("O").as_matrix().round() + 0
HALF_TURNS = [turn for turn in TURNS if np.trace(turn) == -1]
OTHER_TURNS = [turn for turn in TURNS if np.trace(turn) in (0, 1)]


def rotations(rng, shape, degrees=None):
    """Return uniform rotations, or small ones with this deviation about each axis."""
    count = np.prod(shape, dtype=int)
    if degrees is None:
        turns = Rotation.from_quat(rng.normal(size=(count, 4)))
    else:
        turns = Rotation.from_rotvec(rng.normal(0, degrees, (count, 3)), degrees=True)
    return turns.as_matrix().reshape(*shape, 3, 3)


def joined(rotation, shift):
    return np.concatenate([rotation, shift[..., None]], axis=-1)


def scattered(rng, frames=FRAMES):
    """Every frame is another scene."""
    places = rng.uniform([-0.25, -0.2, 0.6], [0.25, 0.2, 1.2], (frames, OBJECTS, 3))
    return joined(rotations(rng, (frames, OBJECTS)), places)


def still(rng):
    """Three scenes in which nothing moves."""
    return scattered(rng, 3).repeat(FRAMES // 3, axis=0)


def filmed(rng):
    """Three scenes, each seen from a camera that goes a quarter of the way round it."""
    angles = np.tile(np.linspace(-45, 45, FRAMES // 3), 3)[:, None]
    camera = Rotation.from_rotvec(angles * [0, 1, 0], degrees=True).as_matrix()[:, None]
    centre = joined(np.zeros((3, 3)), np.array([0, 0, 0.9]))
    return camera @ (still(rng) - centre) + centre


def estimated(rng, truth, degrees=3, metres=0.005, failing=0.2):
    """A system with this noise and share of wild poses. It cannot see a symmetry."""
    shape = truth.shape[:2]
    rotation = rotations(rng, shape, degrees) @ truth[..., :3]
    spin = rng.uniform(0, 2 * np.pi, (len(truth), 1)) * [0, 0, 1]
    rotation[:, -1] = rotation[:, -1] @ Rotation.from_rotvec(spin).as_matrix()
    rotation[rng.random(len(truth)) < 0.5, -2] *= [-1, -1, 1]
    pred = joined(rotation, truth[..., 3] + rng.normal(0, metres, (*shape, 3)))
    return np.where(rng.random((*shape, 1, 1)) < failing, scattered(rng, len(truth)), pred)


def scaled(poses, factor):
    return joined(poses[..., :3], poses[..., 3] * np.asarray(factor)[..., None])


def turned(poses, turn):
    return joined(poses[..., :3] @ turn, poses[..., 3])


def transposed(poses):
    return joined(poses[..., :3].swapaxes(-1, -2), poses[..., 3])


def inverted(poses):
    back = poses[..., :3].swapaxes(-1, -2)
    return np.concatenate([back, -back @ poses[..., 3:]], axis=-1)


def for_one(poses, changed):
    """Only the second object is changed."""
    return np.concatenate([poses[:, :1], changed[:, 1:2], poses[:, 2:]], axis=1)


def _flip(rng):
    return np.diag([1 - 2.0 * int(bit) for bit in f"{rng.integers(1, 8):03b}"])


def _stuck(rng, poses):
    """As a tracker that starts each scene on one of a box's 24 sides, and keeps to it."""
    return turned(poses, rng.choice(TURNS, (3, 1)).repeat(FRAMES // 3, axis=0))


def _sometimes(rng, poses, changed, share):
    return np.where(rng.random((*poses.shape[:2], 1, 1)) < share, changed, poses)


MIXED_UP = {
    "a known unit": lambda rng, p: scaled(p, rng.choice([1000, 100, 39.37, 10, 0.1, 0.001])),
    "another scale": lambda rng, p: scaled(p, rng.uniform(2.2, 30) ** rng.choice([-1, 1])),
    "an OpenGL camera": lambda rng, p: OPENGL @ p,
    "any flip of the camera": lambda rng, p: _flip(rng) @ p,
    "a half turn of the models": lambda rng, p: turned(p, rng.choice(HALF_TURNS)),
    "another turn of the models": lambda rng, p: turned(p, rng.choice(OTHER_TURNS)),
    "a turn for each model": lambda rng, p: turned(p, rng.choice(OTHER_TURNS, OBJECTS)),
    "one model turned": lambda rng, p: for_one(p, turned(p, rng.choice(OTHER_TURNS))),
    "one object in another unit": lambda rng, p: for_one(p, scaled(p, 10)),
    "transposed": lambda rng, p: transposed(p),
    "inverted": lambda rng, p: inverted(p),
    "inverted, with unit, flip and turn": lambda rng, p: inverted(
        scaled(OPENGL @ turned(p, rng.choice(TURNS)), 10)
    ),
    "renumbered": lambda rng, p: np.roll(p, rng.integers(1, OBJECTS), axis=1),
}

# Each is given the poses of a sound system.
MERELY_WEAK = {
    "sound": lambda rng, p: p,
    "noisy": lambda rng, p: estimated(rng, p, rng.uniform(8, 60), rng.uniform(0.02, 0.2)),
    "mostly wild": lambda rng, p: _sometimes(rng, p, scattered(rng), rng.uniform(0.7, 1)),
    "one pose throughout": lambda rng, p: scattered(rng, 1).repeat(FRAMES, axis=0),
    "one wrong pose for each scene": lambda rng, p: still(rng),
    "right places, wild rotations": lambda rng, p: joined(rotations(rng, p.shape[:2]), p[..., 3]),
    "biased in depth": lambda rng, p: scaled(p, rng.uniform(0.65, 1.5)),
    "wild in depth": lambda rng, p: scaled(p, rng.lognormal(0, 0.7, p.shape[:2])),
    "often back to front": lambda rng, p: _sometimes(
        rng, p, turned(p, rng.choice(HALF_TURNS)), rng.uniform(0.3, 0.8)
    ),
    "one object always back to front": lambda rng, p: for_one(p, turned(p, rng.choice(HALF_TURNS))),
    "one box on any side in each scene": lambda rng, p: for_one(p, _stuck(rng, p)),
    "one object taken for another": lambda rng, p: for_one(p, np.roll(p, 1, axis=1)),
    "some behind the camera": lambda rng, p: _sometimes(rng, p, OPENGL @ p, rng.uniform(0, 0.4)),
}


def as_stereobj(poses):
    return {
        (name, "scene", f"{frame:06}"): poses[frame, k]
        for k, name in enumerate(CLASSES)
        for frame in range(len(poses))
    }


def as_bop(poses, ids=IDS):
    """Return a result in memory."""
    return {
        (1, frame): {"obj_id": ids, "score": np.ones(len(ids)), "pose": each}
        for frame, each in enumerate(scaled(poses, 1000))
    }


def bop_world(truth, pred=(), ids=IDS):
    """Return what `bop_inputs.save` takes."""
    objects = dict.fromkeys(IDS, bop_inputs.plate())
    objects[IDS[-2]] = bop_inputs.plate(symmetries_discrete=[bop_inputs.HALF_TURN.ravel().tolist()])
    objects[IDS[-1]] = bop_inputs.plate(
        symmetries_continuous=[{"axis": [0, 0, 1], "offset": [0] * 3}]
    )
    images = {
        (1, frame): bop_inputs.image_of([(k, pose, 1) for k, pose in zip(IDS, each, strict=True)])
        for frame, each in enumerate(scaled(truth, 1000))
    }
    rows = [
        (1, frame, k, 1, pose * [1, 1, 1, 1000], 1)
        for frame, each in enumerate(pred)
        for k, pose in zip(ids, each, strict=True)
    ]
    targets = [(*key, k, 1) for key in images for k in IDS]
    return {"objects": objects, "images": images, "targets": targets, "rows": rows}
