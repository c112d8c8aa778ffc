"""ADD, ADD-S, nearest and diameter on each CPU path, and on a GPU where there is one."""

import _thread
import threading
from functools import partial

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from naive import distances as naive
from twinbench import InputError, pose
from twinbench.kernels import backends, distances

SIMD = ["generic", "avx2", "avx512"]
SCENES, CLOUDS = naive.scenes(), naive.clouds()
EYE = np.eye(3, 4)


@pytest.fixture(params=["portable", *SIMD, "cuda"])
def backend(request, monkeypatch):
    monkeypatch.delenv("TWINBENCH_SIMD", raising=False)
    if request.param in SIMD:
        if SIMD.index(request.param) > SIMD.index(backends.native().simd()):
            pytest.skip(f"this processor has no {request.param}")
        monkeypatch.setenv("TWINBENCH_SIMD", request.param)
        assert backends.native().simd() == request.param
        return "native"
    if request.param == "cuda" and "self-test" not in (why := backends.obstacle("cuda")) and why:
        pytest.skip(why)
    return request.param


@pytest.mark.parametrize("scene", SCENES)
def test_errors_are_those_of_the_whole_matrix(backend, scene):
    naive.assert_measures(partial(pose.adds, backend=backend), naive.adds, SCENES[scene])
    naive.assert_measures(partial(pose.add, backend=backend), naive.add, SCENES[scene])


@pytest.mark.parametrize("cloud", CLOUDS)
def test_nearest_is_that_of_the_whole_matrix(backend, cloud):
    naive.assert_nearest(*CLOUDS[cloud], *pose.nearest(*CLOUDS[cloud], backend=backend))


def test_a_deep_tree_and_many_slices(backend, monkeypatch):
    monkeypatch.setattr(distances, "_SLICE", 1 << 10)
    random = np.random.default_rng(0)
    points, queries = random.normal(size=(70_000, 3)), random.normal(size=(140_001, 3))
    expected_distances, expected_indices = KDTree(points).query(queries)
    indices, found = pose.nearest(points, queries, backend=backend, threads=3)
    np.testing.assert_array_equal(indices, expected_indices)
    np.testing.assert_allclose(found, expected_distances, rtol=1e-15)
    scene = naive.box_surface(random, 300), *naive.pose_pairs(random, 23)
    naive.assert_measures(partial(pose.adds, backend=backend), naive.adds, scene)


def test_true_points_look_for_predicted_ones(backend):
    points, halved = [[0, 0, 0], [4, 0, 0], [8, 0, 0]], EYE / 2
    assert pose.adds(points, halved, EYE, backend=backend) == pytest.approx([4 / 3])
    assert pose.adds(points, EYE, halved, backend=backend) == pytest.approx([2 / 3])


def test_a_pure_shift_is_exactly_its_length(backend):
    shifted = np.c_[np.eye(3), [0.1, 0, 0]]
    assert pose.add(CLOUDS["space"][0], shifted, EYE, backend=backend).tolist() == [0.1]


def test_poses_that_are_not_finite_are_infinitely_wrong(backend):
    points, pred, gt = (array.copy() for array in SCENES["plain"])
    pred[0, 0, 0], pred[1, 2, 3], gt[2, 1, 1], pred[3, 0, 3] = np.nan, -np.inf, np.nan, 1e300
    expected = [np.inf] * 4 + [*naive.adds(points, pred[4:], gt[4:])]
    assert pose.adds(points, pred, gt, backend=backend) == pytest.approx(expected)
    assert pose.add(points, pred[:0], gt[:0], backend=backend).shape == (0,)


@settings(
    max_examples=25,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    seed=st.integers(0, 2**32), count=st.integers(1, 600), strain=st.sampled_from([0, 1e-6, 0.1])
)
def test_properties(backend, seed, count, strain):
    random = np.random.default_rng(seed)
    points = naive.box_surface(random, count)
    pred, gt = naive.pose_pairs(random, 5)
    pred += random.normal(0, strain, pred.shape)
    motion = naive.pose_pairs(random, 1)[1][0]
    moved = [motion[:, :3] @ poses + motion * [0, 0, 0, 1] for poses in (pred, gt)]
    add, adds = (measure(points, pred, gt, backend=backend) for measure in (pose.add, pose.adds))
    assert (adds <= add + 1e-14).all()
    assert pose.add(points, *moved, backend=backend) == pytest.approx(add, abs=1e-14)
    assert pose.adds(points, *moved, backend=backend) == pytest.approx(adds, abs=1e-14)
    shuffled = random.permutation(points)
    assert pose.adds(shuffled, pred, gt, backend=backend) == pytest.approx(adds, abs=1e-14)


def test_threads_and_instruction_sets_change_no_bit(monkeypatch):
    random = np.random.default_rng(1)
    scene = naive.box_surface(random, 1000), *naive.pose_pairs(random, 200)
    widest = pose.adds(*scene, backend="native", threads=4)
    monkeypatch.setenv("TWINBENCH_SIMD", "generic")
    np.testing.assert_array_equal(pose.adds(*scene, backend="native", threads=1), widest)


def test_ctrl_c_stops_the_native_loop(monkeypatch):
    random = np.random.default_rng(2)
    points, (pred, gt) = naive.box_surface(random, 10_000), naive.pose_pairs(random, 20_000)
    kernel, done = backends.native().mean_nearest, []

    def interrupted(points, first, *rest):
        if not done:
            threading.Timer(0.01, _thread.interrupt_main).start()
        done.append(len(first))
        kernel(points, first, *rest)

    monkeypatch.setattr(backends.native(), "mean_nearest", interrupted)
    with pytest.raises(KeyboardInterrupt):
        pose.adds(points, pred, gt, backend="native", threads=1)
    assert sum(done) < len(pred) / 4


@pytest.mark.parametrize("cloud", CLOUDS)
def test_diameter_is_the_longest_pair(cloud):
    points = CLOUDS[cloud][0]
    assert pose.diameter(points) == pytest.approx(pdist(points).max(initial=0), rel=1e-15, abs=0)


def test_arrays_of_any_layout_and_type(backend):
    points, pred, gt = SCENES["plain"]
    square = np.concatenate([pred, np.broadcast_to([0, 0, 0, 1], (5, 1, 4))], axis=1)
    single = np.asfortranarray(points, np.float32)[::-1]
    expected = naive.adds(single.astype(float), pred, [gt[0]] * 5)
    assert pose.adds(single, square, gt[0].tolist(), backend=backend) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (pose.add, (np.ones((3, 5)), EYE, EYE), "points"),
        (pose.add, (np.ones((0, 3)), EYE, EYE), "points"),
        (pose.add, (EYE.T, EYE.T, EYE), "poses"),
        (pose.add, (EYE.T, np.ones((4, 4)), EYE), "poses"),
        (pose.add, (EYE.T, [EYE, None], EYE), "poses"),
        (pose.adds, (EYE.T, [EYE] * 2, [EYE] * 3), "count"),
        (pose.nearest, (EYE.T, [[0, 0]]), "points"),
        (pose.diameter, ([[0, np.nan]],), "points"),
        (pose.diameter, (np.ma.masked_greater([[0, 0], [9, 0]], 5),), "points"),
        (pose.add, (EYE.T, np.ma.masked_equal(EYE, 1), EYE), "poses"),
        (pose.diameter, ([["1", "2"]],), "points"),
    ],
)
def test_bad_arguments_are_refused(function, arguments, cause):
    with pytest.raises(InputError) as raised:
        function(*arguments)
    assert raised.value.identifier == f"twinbench:pose:{cause}"


def test_a_heap_of_copies_reaches_the_search_once(monkeypatch):
    points = np.vstack([np.zeros((1000, 3)), np.eye(3)])
    searched, search = [], distances._nearest
    monkeypatch.setattr(distances, "_nearest", lambda *a: searched.append(len(a[0])) or search(*a))
    assert pose.nearest(points, [[0, 0, 2]])[0].tolist() == [1002]
    assert searched == [4]


@pytest.mark.parametrize("kind", ["float32", "int8", "uint8", ">f8"])
def test_other_types_and_strides_are_measured_in_float64(backend, kind):
    points = np.asfortranarray(np.random.default_rng(1).uniform(0, 127, (80, 3)).astype(kind))[::-2]
    exact = points.astype(float)
    indices, lengths = pose.nearest(points[:25], points[25:], backend=backend)
    naive.assert_nearest(exact[:25], exact[25:], indices, lengths)
    assert pose.diameter(points) == pytest.approx(pdist(exact).max(), rel=1e-15)
