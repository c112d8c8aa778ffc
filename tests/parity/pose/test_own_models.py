"""`read_model` and `make_poses` give what arithmetic gives, in both languages."""

import gzip
import struct

import numpy as np
import pytest

from support.bridge import MatlabError
from twinbench import InputError, pose

POINTS = [[1, 0, 0], [0, 0.5, 0], [0, 0, 0], [-2, 0, 3]]
FACES = [[0, 1, 2], [0, 2, 3], [3, 2, 1]]
CORNERS = np.array(POINTS)[FACES]
CORNERS[2, 1] = -0.0
OBJ = "".join(f"v {x} {y} {z}\n" for x, y, z in POINTS)


def ascii_stl(triangles=CORNERS):
    loops = ("".join(f"  vertex {x:e} {y} {z}\n" for x, y, z in each) for each in triangles)
    facets = (f" facet normal nan 0 0\n outer loop\n{loop} endloop\n endfacet\n" for loop in loops)
    return f"solid vertex é\n{''.join(facets)}endsolid vertex é\n"


def binary_stl(header=b"", triangles=CORNERS):
    body = (struct.pack("<12fH", 0, 0, 1, *each.flat, 0x0A0D) for each in triangles)
    return header.ljust(80, b"\0") + struct.pack("<I", len(triangles)) + b"".join(body)


@pytest.fixture(params=["python", "matlab"])
def read(request, matlab, tmp_path):
    def read(suffix, content):
        path = tmp_path / f"model{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if request.param == "python":
            return tuple(part.tolist() for part in pose.read_model(path))
        matlab.run("[points, faces] = twinbench.pose.read_model(file);", file=path)
        return matlab.get("points").tolist(), matlab.get("faces - 1").tolist()

    return read


@pytest.fixture(params=["python", "matlab"])
def make(request, matlab):
    def in_matlab(rotations, translations, **options):
        rotations = np.array(rotations, float)
        pages = np.moveaxis(rotations, 0, 2) if rotations.ndim == 3 else rotations
        pairs = [item for pair in options.items() for item in pair]
        poses = matlab.call("twinbench.pose.make_poses", pages, np.array(translations), *pairs)
        return np.moveaxis(poses, 2, 0) if poses.ndim == 3 else poses

    return pose.make_poses if request.param == "python" else in_matlab


def test_each_form_of_a_mesh_gives_each_vertex_once(read):
    for suffix, content in [
        (".stl", ascii_stl()),
        (".STL", "\ufeff" + ascii_stl().upper().replace("\n", "\r\n\r\n").strip()),
        (".stl", ascii_stl().encode("utf-16")),
        (".stl", ascii_stl(CORNERS[:1]) + ascii_stl(CORNERS[1:])),
        (".stl", binary_stl()),
        (".stl", binary_stl(b"solid mug\nendsolid") + b"\r\n"),
        (".stl.gz", gzip.compress(binary_stl())),
        (".obj", OBJ + "vn 0 0 1\nf 1/1/1 2//1 3/2 4 # f 9\n f\t-1 -2 -3"),
    ]:
        assert read(suffix, content) == (POINTS, FACES), content
    assert read(".stl", binary_stl(triangles=CORNERS[:1])) == (POINTS[:3], FACES[:1])
    assert read(".obj", f"{OBJ}f -4 -3 -2\n{OBJ}f -3 -2 -1") == (2 * POINTS, [FACES[0], [5, 6, 7]])
    assert read(".obj", OBJ) == read(".xyz", OBJ.replace("v ", "")) == (POINTS, [])


def test_a_faulty_model_is_refused_with_its_cause(read):
    for suffix, content, words in [
        (".stl", "", "cut short"),
        (".stl", binary_stl(b"solid")[:-1], "cut short"),
        (".stl", binary_stl() + b"\1" * 50, "longer"),
        (".stl", binary_stl(triangles=[]), "no points"),
        (".stl", binary_stl(triangles=CORNERS * np.nan), "not finite"),
        (".stl", ascii_stl([]), "no points"),
        (".stl", ascii_stl().partition("endsolid")[0], "cut short"),
        (".stl", ascii_stl() + ascii_stl().partition("endsolid")[0], "cut short"),
        (".stl", ascii_stl([POINTS]), "three vertices"),
        (".stl", ascii_stl().replace(" 0.5 ", " ", 1), "vertex 2 is not"),
        (".stl", ascii_stl().replace("0.5", "0,5"), "vertex 2: '0,5'"),
        (".obj", OBJ + "f 1 2 5", "a face names"),
        (".obj", OBJ + "f 0 1 2", "a face names"),
        (".obj", OBJ + "f 1 2 3\nf 1 2 x", "face 2"),
        (".xyz", "1 2 3 0 0 1\n4 5 6 0 0 1\n", "line 1 has 6 numbers"),
        (".step", OBJ, ".stl file"),
    ]:
        with pytest.raises((InputError, MatlabError), match=words) as raised:
            read(suffix, content)
        assert raised.value.identifier == "twinbench:pose:model"


def test_every_form_of_rotation_gives_rodrigues_matrix(make):
    rng = np.random.default_rng(5)
    axes, shifts = rng.normal(size=(2, 20, 3))
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    angles = np.r_[0, 1e-9, np.pi, rng.uniform(-7, 7, 17)][:, None]
    cross, turn = np.cross(np.eye(3), axes[:, None]), angles[:, None]
    matrices = np.eye(3) + np.sin(turn) * cross + (1 - np.cos(turn)) * cross @ cross
    wxyz = np.hstack([np.cos(angles / 2), axes * np.sin(angles / 2)]) * rng.normal(size=(20, 1))
    forms = {
        "matrix": matrices,
        "wxyz": wxyz,
        "xyzw": np.roll(wxyz, -1, 1),
        "rotvec": axes * angles,
    }
    for form, rotations in forms.items():
        poses = make(rotations, shifts, form=form, unit="mm")
        np.testing.assert_allclose(poses, np.dstack([matrices, shifts / 1000]), atol=1e-14)


def test_one_pose_from_columns_in_another_unit(make):
    made = make([[0], [0], [np.pi / 2]], [[1], [2], [3]], form="rotvec", unit="cm", to_unit="mm")
    np.testing.assert_allclose(made, [[0, -1, 0, 10], [1, 0, 0, 20], [0, 0, 1, 30]], atol=1e-15)


def test_a_failed_estimate_costs_its_pose_alone(make):
    rotations = [[0, 0, 0, 0], [np.nan, 0, 0, 1], [1, 0, 0, 0], [2, 0, 0, 0]]
    poses = make(
        rotations, [[0, 0, 1], [0, 0, 1], [np.inf, 0, 1], [0, 0, 0]], form="wxyz", unit="m"
    )
    assert np.isnan(poses[:3]).all()
    assert poses[3].tolist() == np.eye(3, 4).tolist()


def test_nothing_is_guessed(make):
    for rotations, form, unit, cause in [
        ([1, 0, 0, 0], "quaternion", "m", "options:value"),
        ([1, 0, 0, 0], "wxyz", "inch", "options:value"),
        ([1, 0, 0, 0], "rotvec", "m", "pose:poses"),
        (np.eye(4), "matrix", "m", "pose:poses"),
        (np.eye(4), "wxyz", "m", "pose:count"),
    ]:
        with pytest.raises((InputError, MatlabError)) as raised:
            make(rotations, [0, 0, 1], form=form, unit=unit)
        assert raised.value.identifier == f"twinbench:{cause}"
    for options in ({"form": "wxyz"}, {"unit": "m"}):
        with pytest.raises((TypeError, MatlabError), match=r"required|Call make_poses"):
            make([1, 0, 0, 0], [0, 0, 1], **options)


def test_rotation_error_takes_plain_matrices(matlab):
    turns = np.array([[[0, -1, 0], [1, 0, 0], [0, 0, 1]], np.diag([1, -1, -1]), np.eye(3) * np.nan])
    for truth in (np.eye(3), np.eye(4)):
        twin = matlab.call("twinbench.pose.rotation_error", np.moveaxis(turns, 0, 2), truth)
        for degrees in (pose.rotation_error(turns, truth), twin.ravel()):
            assert degrees == pytest.approx([90, 180, np.inf])
