"""BOP's public error functions and their kernels, in both languages and on each back end."""

import re

import numpy as np
import pytest

from naive import bop as naive
from naive.bop_inputs import CAMERA, HALF_TURN, disturbed, pebble, plate, pose_of, random_pose
from support import CHECKOUT
from support.bridge import MatlabError
from twinbench import InputError, pose
from twinbench.kernels.backends import choose
from twinbench.kernels.raster import render_depth

BACKENDS = ["portable", "native"]
INFO = {
    "symmetries_discrete": [np.diag([1.0, -1, -1, 1]).ravel()],
    "symmetries_continuous": [{"axis": np.array([0, 0, 3]), "offset": np.array([4, -2, 0])}],
}
SMALL_CAMERA = np.array([[150.3, 0, 30.1], [0, 140, 19.6], [0, 0, 1]])


def in_both(matlab, name, *given, **options):
    """Return Python's errors, once MATLAB's are known to be the same."""
    twins = [np.moveaxis(each, 0, 2) if np.ndim(each) == 3 else each for each in given]
    if name == "vsd":
        twins[1] = np.add(twins[1], 1)
    ours = getattr(pose, name)(*given, **options)
    theirs = matlab.call(f"twinbench.pose.{name}", *twins, *sum(options.items(), ()))
    np.testing.assert_allclose(np.reshape(theirs, ours.shape), ours, rtol=0, atol=1e-10)
    return ours


def test_symmetries(matlab):
    found = pose.symmetries(INFO)
    assert found.shape == (630, 3, 4)
    np.testing.assert_allclose(found, naive.symmetries(INFO, 0.01), atol=1e-12)
    twin = INFO | {"symmetries_discrete": np.array(INFO["symmetries_discrete"])}
    theirs = matlab.call("twinbench.pose.symmetries", twin)
    np.testing.assert_allclose(np.moveaxis(theirs, 2, 0), found, atol=1e-12)
    assert np.array_equal(pose.symmetries({}), [np.eye(3, 4)])


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("count", "frames"), [(1, 1), (1, 3), (60, 1), (60, 30)])
def test_the_search_finds_the_best_symmetry(matlab, backend, count, frames):
    rng, alike = np.random.default_rng(count), pose.symmetries(INFO, 0.05)
    points, gt = rng.normal(0, 40, (count, 3)), np.array([random_pose(rng) for _ in range(frames)])
    pred = np.array([disturbed(rng, each, rng.choice([1, 100])) for each in gt])
    gt[:, :, :3] += rng.normal(0, 0.01, (frames, 3, 3))
    cameras = CAMERA * rng.uniform([[0.9], [0.9], [1]], [[1.1], [1.1], [1]], (frames, 3, 1))
    pairs = list(zip(pred, gt, cameras, strict=True))
    found = in_both(matlab, "mssd", points, pred, gt, alike, backend=backend)
    assert found == pytest.approx([naive.deviation(points, p, g, alike) for p, g, _ in pairs])
    found = in_both(matlab, "mspd", points, pred, gt, cameras, alike, backend=backend)
    assert found == pytest.approx([naive.deviation(points, p, g, alike, k) for p, g, k in pairs])


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_plate_by_hand(matlab, backend):
    points, faces, gt = plate()["points"], np.array(plate()["faces"]), pose_of()
    pred = np.array([pose_of(12), gt @ HALF_TURN, pose_of(np.nan), pose_of(z=0)])
    found = in_both(matlab, "mssd", points, pred, gt, backend=backend)
    assert found.tolist() == [12, 100, np.inf, 1000]
    found = in_both(matlab, "mspd", points, pred, gt, CAMERA, backend=backend)
    assert found.tolist() == [6, 50, np.inf, np.inf]
    found = in_both(matlab, "projection_error", points, pred, gt, CAMERA)
    assert found.tolist() == [6, 50, np.inf, np.inf]
    assert in_both(matlab, "rotation_error", pred, gt).tolist() == [0, 180, np.inf, 0]
    assert in_both(matlab, "translation_error", pred, gt).tolist() == [12, 0, np.inf, 1000]

    # Something 20 mm nearer hides the left half, so the two share 20 of 26 visible columns.
    depth = np.repeat([[980, 0]], 320, axis=1).repeat(480, axis=0)
    given = points, faces, pred, gt, CAMERA, depth, 100
    found = in_both(matlab, "vsd", *given, taus=0.1, backend=backend)
    assert found.tolist() == [[6 / 26], [0], [np.inf], [1]]
    assert in_both(matlab, "vsd", *given, delta=21, backend=backend)[0] == pytest.approx(12 / 46)


def test_the_true_rotation_is_inverted(matlab):
    stretched = pose_of(degrees=(0, 40, 0)) * 0.9
    assert in_both(matlab, "rotation_error", stretched, stretched) == pytest.approx(0, abs=1e-5)
    assert in_both(matlab, "rotation_error", stretched, np.zeros((3, 4))) == np.inf


@pytest.mark.parametrize("backend", BACKENDS)
def test_drawing_equals_casting_rays(matlab, backend):
    rng = np.random.default_rng(2)
    points, faces = rng.normal(0, 50, (12, 3)), rng.integers(0, 12, (25, 3))
    poses = np.array([random_pose(rng) for _ in range(5)] + [pose_of(z=30), pose_of(z=-900)])
    cameras = np.tile(SMALL_CAMERA.ravel()[[0, 4, 2, 5]], (len(poses), 1))
    windows = np.tile([7, 3, 50, 35], (len(poses), 1))
    expected = [naive.render(points, faces, each, SMALL_CAMERA, (38, 57))[3:, 7:] for each in poses]
    found = render_depth(points, faces, poses, cameras, windows, choose(backend, 2))
    np.testing.assert_allclose(found, np.ravel(expected), rtol=1e-9)
    choice = "twinbench.kernels.backends.choose('raster', {'backend', b})"
    given = [points, faces + 1, poses.reshape(-1, 12), cameras, windows]
    matlab.run(
        f"depth = twinbench.kernels.raster.render_depth(a{{:}}, {choice});", a=given, b=backend
    )
    assert np.array_equal(matlab.get("depth").ravel(), found)


@pytest.mark.parametrize("backend", BACKENDS)
def test_vsd_near_the_border_and_the_camera(matlab, backend):
    rng = np.random.default_rng(3)
    model = pebble(rng, 12)
    gt = np.array([random_pose(rng, 220) for _ in range(10)] + [pose_of(z=20), pose_of(z=90)])
    pred = np.array([disturbed(rng, each, 12) for each in gt])
    image = {"camera": SMALL_CAMERA, "depth": rng.choice([0, 800, 2000], (40, 60)), "scale": 1}
    given = model["points"], model["faces"], pred, gt, SMALL_CAMERA, image["depth"]
    found = in_both(matlab, "vsd", *given, model["info"]["diameter"], backend=backend)
    assert found.tolist() == [naive.vsd(model, *p, image, 15) for p in zip(pred, gt, strict=True)]


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (1, np.array([[0, 1, 5]]), "pose:faces"),
        (4, CAMERA.T, "pose:camera"),
        (5, np.full((4, 4), np.nan), "pose:depth"),
        (6, 0, "options:value"),
    ],
)
def test_bad_arguments(matlab, place, value, cause):
    given = [plate()["points"], np.array([[1, 2, 3]]), pose_of(), pose_of(), CAMERA, np.eye(4), 100]
    given[place] = value
    with pytest.raises(InputError) as ours:
        pose.vsd(*given)
    with pytest.raises(MatlabError) as theirs:
        matlab.call("twinbench.pose.vsd", *given)
    assert ours.value.identifier == theirs.value.identifier == f"twinbench:{cause}"


def test_the_manuals_examples(matlab, capsys):
    page = (CHECKOUT / "docs/bop.md").read_text(encoding="utf-8").partition("## Errors of your")[2]
    python, twin = (
        re.search(f"```{name}\n(.*?)```", page, re.S)[1] for name in ("python", "matlab")
    )
    exec(python, {})
    assert capsys.readouterr().out.startswith("[12.] [6.]\n[180.] [12.]\n[50.13")
    words = matlab.run(twin).split()
    assert (words[0], words.count("0.2609")) == ("12", 10)
