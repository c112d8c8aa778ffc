"""StereOBJ-1M's scores frame by frame with a whole distance matrix, and seeded synthetic inputs."""

import json

import numpy as np
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

SYMMETRIC = (
    "centrifuge_tube",
    "microplate",
    "needle_nose_pliers",
    "screwdriver",
    "side_cutters",
    "tube_rack_1.5_2_ml",
    "tube_rack_50_ml",
    "wire_stripper",
)


def frame_error(points, pred, gt, symmetric):
    """Return ADD, or ADD-S from every true point to every predicted one."""
    if pred is None or not np.isfinite(pred).all():
        return np.inf
    placed, true = (
        points @ np.array(pose)[:3, :3].T + np.array(pose)[:3, 3] for pose in (pred, gt)
    )
    if symmetric:
        offsets = true[:, None] - placed[None]
        return np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets).min(axis=1)).mean()
    return np.linalg.norm(true - placed, axis=1).mean()


def area(errors, limit):
    """Integrate the accuracy curve, one flat stretch at a time."""
    steps = [*sorted(error for error in errors if error < limit), limit]
    covered = sum((steps[k] - steps[k - 1]) * k for k in range(1, len(steps)))
    return 100 * covered / len(errors) / limit


def ycb_area(errors):
    """Integrate as the YCB-Video toolbox does: each stretch at the height of its right end."""
    steps = [0, *sorted(error for error in errors if error <= 0.1)]
    covered = sum((steps[k] - steps[k - 1]) * k for k in range(1, len(steps)))
    return 100 * (covered + (0.1 - steps[-1]) * (len(steps) - 1)) / len(errors) / 0.1


def metrics(models, pred, gt, most=None, symmetric=SYMMETRIC):
    """Score {(class, sequence, frame): pose} on the first `most` points of each model."""
    rows = {}
    for name in sorted({key[0] for key in gt}):
        errors = [
            frame_error(models[name][:most], pred.get(key), pose, name in symmetric)
            for key, pose in gt.items()
            if key[0] == name
        ]
        rows[name] = {"auc_ycb@0.1m": ycb_area(errors)}
        for unit, limit in (("m", 0.1), ("d", 0.1 * pdist(models[name]).max())):
            rows[name][f"acc@0.1{unit}"] = 100 * np.mean([error < limit for error in errors])
            rows[name][f"auc@0.1{unit}"] = area(errors, limit)
    rows["mean"] = {key: np.mean([row[key] for row in rows.values()]) for key in rows[name]}
    return {f"{name}/{key}": value for name, row in rows.items() for key, value in row.items()}


def random_model(rng, count):
    """Return points on the faces of a box about 20 cm long."""
    points = rng.uniform(-1, 1, (count, 3))
    points[np.arange(count), rng.integers(0, 3, count)] = rng.choice([-1, 1], count)
    return (points * rng.uniform(0.8, 1.2, 3) * [0.1, 0.04, 0.02]).round(6)


def random_poses(rng, count):
    """Return (pred, gt): 80% near (3 degrees and 5 mm an axis), 20% far (50 degrees, 80 mm)."""
    far = rng.random((count, 1)) < 0.2
    rotation = Rotation.from_quat(rng.normal(size=(count, 4)))
    turn = Rotation.from_rotvec(rng.normal(size=(count, 3)) * np.radians(np.where(far, 50, 3)))
    place = rng.uniform([-0.2, -0.2, 0.5], [0.2, 0.2, 1], (count, 3))
    shift = rng.normal(size=(count, 3)) * np.where(far, 0.08, 0.005)
    pred = np.dstack([(turn * rotation).as_matrix(), place + shift])
    return pred, np.dstack([rotation.as_matrix(), place])


def random_case(seed, sizes=(("wrench", 40), ("tube_rack_1.5_2_ml", 60), ("hammer", 1100))):
    """Return models, and a flat prediction and truth with missing, extra and skewed poses."""
    rng = np.random.default_rng(seed)
    models, pred, gt = {name: random_model(rng, size) for name, size in sizes}, {}, {}
    for name in models:
        for k, (guess, pose) in enumerate(zip(*random_poses(rng, rng.integers(3, 9)), strict=True)):
            key = name, f"{k % 2}.scene", f"{k:06}"
            gt[key], fate = pose, rng.integers(6) if k else 5
            guess[:, :3] *= 1.05 if fate == 0 else 1
            pred[(*key[:2], str(k)) if fate == 1 else key] = guess
    return models, pred, gt


def nested(poses, split="val", only=None):
    """Return flat poses as a submission: merged, or of the class `only`."""
    by_class = {}
    for (name, sequence, frame), pose in poses.items():
        by_class.setdefault(name, {}).setdefault(sequence, {})[frame] = np.asarray(pose).tolist()
    if only:
        return {"cls_type": only, "split": split, "pred": by_class[only]}
    return {"split": split, "pred": by_class}


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


def write_models(folder, models):
    folder.mkdir(parents=True, exist_ok=True)
    for name, points in models.items():
        np.savetxt(folder / f"{name}.xyz", points, "%.6f")
    return folder


def write_root(root, models, gt, split="val"):
    """Lay the truth out as the data set does."""
    write_models(root / "objects", models)
    for name, by_sequence in nested(gt)["pred"].items():
        frames = {sequence: list(by_frame) for sequence, by_frame in by_sequence.items()}
        write_json(root / "split" / f"{split}_{name}.json", frames)
    labels = {}
    for number, ((name, sequence, frame), pose) in enumerate(gt.items()):
        label = labels.setdefault((sequence, frame), {"class": {}, "rt": {}})
        label["class"][number] = name
        label["rt"][number] = {"R": pose[:, :3].tolist(), "t": pose[:, 3].tolist()}
    for (sequence, frame), label in labels.items():
        write_json(root / sequence / f"{frame}_rt_label.json", label)
    return root
