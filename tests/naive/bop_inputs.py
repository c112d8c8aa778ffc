"""Synthetic BOP data sets and results, as the worlds of tests/naive/bop.py and as files."""

import json

import numpy as np
from PIL import Image
from scipy.spatial import ConvexHull
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

HALF_TURN = np.diag([-1.0, -1, 1, 1])
CAMERA = np.array([[500.0, 0, 320], [0, 500, 240], [0, 0, 1]])


def pose_of(x=0, y=0, z=1000, degrees=(0, 0, 0)):
    return np.column_stack([Rotation.from_rotvec(degrees, degrees=True).as_matrix(), [x, y, z]])


def plate(centre=0, **info):
    """An 80 by 60 mm rectangle, so its diameter is 100."""
    points = np.array([[-40, -30, 0], [40, -30, 0], [40, 30, 0], [-40, 30, 0.0]])
    points[:, 0] += centre
    return {"points": points, "faces": [[0, 1, 2], [0, 2, 3]], "info": {"diameter": 100, **info}}


def pebble(rng, count, centre=0, **info):
    """A convex mesh with `count` vertices and nearly twice as many faces."""
    points = rng.normal(size=(count, 3))
    points *= rng.uniform(35, 75, 3) / np.linalg.norm(points, axis=1, keepdims=True)
    points = (points + np.array([centre, 0, 0])).round(4)
    faces = ConvexHull(points).simplices
    return {"points": points, "faces": faces, "info": {"diameter": pdist(points).max(), **info}}


def image_of(instances, depth=None, camera=CAMERA, scale=1):
    """`instances` are (object, pose, visibility)."""
    return {"instances": instances, "depth": depth, "camera": camera, "scale": scale}


def random_pose(rng, spread=150):
    shift = [*rng.uniform(-spread, spread, 2), rng.uniform(700, 1100)]
    return np.column_stack([Rotation.from_quat(rng.normal(size=4)).as_matrix(), shift])


def disturbed(rng, pose, size):
    turn = Rotation.from_rotvec(rng.normal(0, size / 100, 3)).as_matrix()
    return np.column_stack([turn @ pose[:, :3], pose[:, 3] + rng.normal(0, size, 3)])


def crowded(seed, images=4):
    """Overlapping and hidden instances, tied scores, symmetries and a model far off its origin."""
    rng = np.random.default_rng(seed)
    far_turn = HALF_TURN + np.outer([300, 0, 0, 0], [0, 0, 0, 1])
    objects = {
        1: pebble(rng, 9),
        2: pebble(rng, 8, 150, symmetries_discrete=[far_turn.ravel().tolist()]),
        4: pebble(
            rng,
            10,
            symmetries_discrete=[HALF_TURN.ravel().tolist()],
            symmetries_continuous=[{"axis": [2, 0, 0], "offset": [0, 3, 1]}],
        ),
        7: pebble(rng, 5),
    }
    world = {"objects": objects, "images": {}, "targets": [], "rows": []}
    for key in [(1 + k % 2, 10 - k) for k in range(images)]:
        instances, shape = [], (30 + key[0], 40)
        for k in (1, 2, 4):
            base = random_pose(rng)
            poses = [disturbed(rng, base, 8) for _ in range(rng.integers(1, 4))]
            instances += [(k, pose, rng.choice([0.05, 0.3, 0.6, 1])) for pose in poses]
            world["targets"].append((*key, k, int(rng.integers(1, len(poses) + 1))))
            for _ in range(rng.integers(0, 5)):
                pose = disturbed(rng, poses[rng.integers(len(poses))], rng.choice([1, 4, 15, 90]))
                pose = pose @ far_turn if k == 2 and rng.random() < 0.5 else pose
                pose[0, 0] = np.nan if rng.random() < 0.05 else pose[0, 0]
                world["rows"].append((*key, k, rng.choice([0.2, 0.5, 0.9]), pose, 0.5))
        camera = np.array([[rng.uniform(70, 90), 0.3, 20.2], [0, 80, 14.7], [0, 0, 1]])
        depth = rng.choice([0, 1500, 1900, 4000], shape).astype(np.uint16)
        instances = [instances[k] for k in rng.permutation(len(instances))]
        world["images"][key] = image_of(instances, depth, camera, 0.5)
    world["rows"] = [world["rows"][k] for k in rng.permutation(len(world["rows"]))]
    return world


def save(folder, world, name="mine_toy-test.csv", split="test"):
    """Write the result and the data set, and return their paths."""
    root = folder / "data"
    keys = ("scene_id", "im_id", "obj_id", "inst_count")
    targets = [dict(zip(keys, target, strict=True)) for target in world["targets"]]
    _write(root / "test_targets_bop19.json", targets)
    _write(
        root / "models_eval/models_info.json", {k: o["info"] for k, o in world["objects"].items()}
    )
    for k, model in world["objects"].items():
        (root / f"models_eval/obj_{k:06}.ply").write_text(_ply(model["points"], model["faces"]))
    for scene in {key[0] for key in world["images"]}:
        images = {key[1]: image for key, image in world["images"].items() if key[0] == scene}
        _save_scene(root / split / f"{scene:06}", images)
    lines = ["scene_id,im_id,obj_id,score,R,t,time"]
    for *ids, score, pose, time in world["rows"]:
        numbers = _words(pose[:, :3].ravel()), _words(pose[:, 3])
        lines.append(",".join(map(str, [*ids, score, *numbers, time])))
    (folder / name).write_text("\n".join(lines) + "\n")
    return folder / name, root


def _save_scene(folder, images):
    poses, infos, cameras = {}, {}, {}
    for k, image in images.items():
        poses[k] = [
            {"obj_id": j, "cam_R_m2c": p[:, :3].ravel().tolist(), "cam_t_m2c": p[:, 3].tolist()}
            for j, p, _ in image["instances"]
        ]
        infos[k] = [{"visib_fract": each[2]} for each in image["instances"]]
        cameras[k] = {"cam_K": image["camera"].ravel().tolist(), "depth_scale": image["scale"]}
        if image["depth"] is not None:
            (folder / "depth").mkdir(parents=True, exist_ok=True)
            Image.fromarray(image["depth"]).save(folder / f"depth/{k:06}.png")
    for name, content in (("gt", poses), ("gt_info", infos), ("camera", cameras)):
        _write(folder / f"scene_{name}.json", content)


def _ply(points, faces):
    lines = ["ply", "format ascii 1.0", f"element vertex {len(points)}"]
    lines += [f"property float {axis}" for axis in "xyz"]
    lines += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header"]
    return "\n".join([*lines, *map(_words, points), *(f"3 {_words(f)}" for f in faces), ""])


def _words(numbers):
    return " ".join(repr(float(x)).removesuffix(".0") for x in numbers)


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content) + "\n")
