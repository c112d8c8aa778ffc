"""MATLAB's ADD, ADD-S, nearest and diameter, on the inputs that Python's are tested with."""

import shutil
from functools import partial

import numpy as np
import pytest

from naive import distances as naive
from support import CHECKOUT
from support.bridge import Matlab, MatlabError
from twinbench import InputError, pose

SCENES, CLOUDS = naive.scenes(), naive.clouds()
EYE = np.eye(3, 4)


@pytest.fixture(params=["portable", "native", "cuda"])
def backend(request, matlab):
    if request.param == "cuda":
        why = matlab.call("twinbench.kernels.backends.load_mex", "distances", "cuda")["obstacle"]
        if why and "self-test" not in why:
            pytest.skip(why)
    return request.param


def measure(matlab, name, backend, points, pred, gt):
    poses = (np.moveaxis(poses, 0, 2) for poses in (pred, gt))
    return np.ravel(matlab.call(f"twinbench.pose.{name}", points, *poses, "backend", backend))


@pytest.mark.parametrize("scene", SCENES)
def test_errors(matlab, backend, scene):
    for name in ("add", "adds"):
        twin = partial(measure, matlab, name, backend)
        naive.assert_measures(twin, getattr(pose, name), SCENES[scene])


def test_errors_of_enough_frames_for_small_leaves_and_two_blocks(matlab, backend):
    random = np.random.default_rng(3)
    points, (pred, gt) = naive.box_surface(random, 1000), naive.pose_pairs(random, 264)
    scene = points, pred.round(6), gt
    naive.assert_measures(partial(measure, matlab, "adds", backend), pose.adds, scene)


@pytest.mark.parametrize("cloud", CLOUDS)
def test_nearest(matlab, backend, cloud):
    found = matlab.call("twinbench.pose.nearest", *CLOUDS[cloud], "backend", backend, nargout=2)
    rows, distances = map(np.ravel, found)
    naive.assert_nearest(*CLOUDS[cloud], rows.astype(int) - 1, distances)


@pytest.mark.parametrize("cloud", CLOUDS)
def test_diameter(matlab, cloud):
    points = CLOUDS[cloud][0]
    assert matlab.call("twinbench.pose.diameter", points) == pose.diameter(points)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("add", (np.ones((3, 5)), EYE, EYE)),
        ("add", (np.ones((0, 3)), EYE, EYE)),
        ("adds", (EYE.T, EYE.T, EYE)),
        ("adds", (EYE.T, np.ones((4, 4)), EYE)),
        ("nearest", (EYE.T, np.ones((1, 2)))),
        ("diameter", (np.array([[0, np.inf]]),)),
        ("diameter", ("ab",)),
    ],
)
def test_refusals(matlab, name, arguments):
    with pytest.raises(InputError) as in_python:
        getattr(pose, name)(*arguments)
    with pytest.raises(MatlabError) as in_matlab:
        matlab.call(f"twinbench.pose.{name}", *arguments)
    assert in_matlab.value.identifier == in_python.value.identifier


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_the_cuda_mex_file_is_built_and_loads(matlab):
    why = matlab.call("twinbench.kernels.backends.load_mex", "distances", "cuda")["obstacle"]
    assert not why or why == "There is no NVIDIA GPU with a working driver."


def test_a_copy_that_cannot_be_written_to_builds_and_never_loads_a_stale_file(
    tmp_path, monkeypatch
):
    copy = tmp_path / "a copy"
    shutil.copytree(CHECKOUT / "matlab", copy / "matlab")
    shutil.copytree(CHECKOUT / "shared/catalog", copy / "shared/catalog")
    native = copy / "shared/native"
    (native / "mex").mkdir(parents=True)
    shutil.copy(CHECKOUT / "shared/native/mex/binding.hpp", native / "mex")
    (native / "answer.hpp").write_text("constexpr double kAnswer = 42;")
    (native / "mex/answer.cpp").write_text(
        '#include "../answer.hpp"\n#include "binding.hpp"\n'
        'std::string twinbench::describe() { return ""; }\n'
        "void twinbench::run(Call& call) { *call.column(0, 1) = kAnswer; }\n"
    )
    (native / "build").write_text("A file in the folder's place stops even root.")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    choose = "choice = twinbench.kernels.backends.choose('answer', {'backend', name});"
    own = Matlab(tmp_path)
    try:
        own.run("rmpath(old); addpath(new);", old=CHECKOUT / "matlab", new=copy / "matlab")
        own.run(choose, name="auto")
        assert own.get("choice.backend") == "portable"
        own.run("twinbench.build_mex(); " + choose, name="cuda")
        assert own.get("choice.mex(0)") == 42
        assert len(list(tmp_path.glob("cache/twinbench/*"))) == 1

        (native / "answer.hpp").write_text("constexpr double kAnswer = 43;")
        assert "native    no " in own.call("twinbench.doctor")
        with pytest.raises(MatlabError, match=r"backend:unavailable.*twinbench\.build_mex"):
            own.run(choose, name="native")
    finally:
        own.close()
