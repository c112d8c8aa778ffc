"""Each format of model gives the same points and triangles in both languages, or is refused."""

import gzip
import struct

import numpy as np
import pytest

from support.bridge import MatlabError
from twinbench import InputError
from twinbench.core.run import Run
from twinbench.formats.models import read_model

POINTS = [[0.1, -2, 3e-3], [4, 5, 6], [7, 8, 9], [1, 0, 0]]
XYZ = "0.1 -2 3e-3\n4 5 6\n7 8 9\n1 0 0\n"
TRIANGLES = [[0, 1, 2], [0, 2, 3]]
MIXED, FANS = [[3, 2, 1], [0, 1, 2, 3]], [[3, 2, 1], *TRIANGLES]
FORMATS = ["ascii", "binary_little_endian", "binary_big_endian"]


def ply(form, faces, points=POINTS):
    header = (
        f"ply\nformat {form} 1.0\ncomment made up\nelement vertex {len(points)}\n"
        "property uchar red\nproperty float x\nproperty float y\nproperty float z\n"
        f"property double nx\nelement face {len(faces)}\n"
        "property list uchar int vertex_indices\nproperty short label\nend_header\n"
    )
    rows = [("Bfffd", [13, *point, np.nan]) for point in points]
    rows += [(f"B{len(face)}ih", [len(face), *face, 10]) for face in faces]
    if form == "ascii":
        return (header + "".join(" ".join(map(str, row)) + "\n" for _, row in rows)).encode()
    order = "<" if "little" in form else ">"
    return header.encode() + b"".join(struct.pack(order + code, *row) for code, row in rows)


@pytest.fixture(params=["python", "matlab"])
def read(request, matlab, tmp_path):
    def read(suffix, content):
        path = tmp_path / f"model{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if request.param == "python":
            model = read_model(path, Run.of("stereobj"))
            return model.points.tolist(), model.faces.tolist()
        code = "run = twinbench.core.Run.of('stereobj');"
        code += " model = twinbench.formats.models.read_model(file, run);"
        matlab.run(code, file=path)
        return matlab.get("model.points").tolist(), matlab.get("model.faces - 1").tolist()

    return read


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".xyz", XYZ),
        (".XYZ", "\ufeff# é\r\n" + XYZ.replace("\n", "\r\n\r\n")),
        (".xyz", XYZ.replace("\n", "\t")),
        (".xyz", XYZ.replace(" ", ", ")),
        (".xyz", XYZ.replace(" ", ";").encode("utf-16")),
        (".xyz", "# a scan\n\n//X Y Z\n" + XYZ),
        (".xyz", '"x","y","z"\n' + XYZ.replace(" ", ",")),
        (".XYZ.GZ", gzip.compress(XYZ.encode(), mtime=0)),
        (".obj", "o é\nv .1 -2 3e-3 1\nvn 0 0 1\n v\t4 5 6 # v\nv 7 8 9 1 1 1\nf 1 2 3\nv 1 0 0"),
    ],
)
def test_points_as_people_save_them(read, suffix, content):
    assert read(suffix, content) == (POINTS, [])


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("faces", "triangles"),
    [(TRIANGLES, TRIANGLES), ([[0, 1, 2, 3]], TRIANGLES), (MIXED, FANS), ([], [])],
)
def test_ply_keeps_every_written_digit_and_fans_polygons(read, form, faces, triangles):
    points = POINTS if form == "ascii" else np.float32(POINTS).tolist()
    assert read(".ply", ply(form, faces)) == (points, triangles)
    assert read(".ply", ply(form, [], [[1, 2, 3]])) == ([[1, 2, 3]], [])


@pytest.mark.parametrize("form", FORMATS)
def test_a_ply_may_end_in_a_line_end(read, form):
    assert read(".ply", ply(form, MIXED) + b"\r\n")[1] == FANS


@pytest.mark.parametrize("form", FORMATS)
def test_a_compressed_ply(read, form):
    assert read(".ply.gz", gzip.compress(ply(form, MIXED))) == read(".ply", ply(form, MIXED))


@pytest.mark.parametrize("form", FORMATS)
def test_a_ply_header_may_have_accents_and_crlf(read, form):
    header, mark, body = ply(form, MIXED).partition(b"end_header\n")
    header = (header + mark).replace(b"made up", "é".encode()).replace(b"\n", b"\r\n")
    assert read(".ply", header + body) == read(".ply", ply(form, MIXED))


@pytest.mark.parametrize(
    ("suffix", "content", "words"),
    [
        (".xyz", "", "no points"),
        (".xyz", "1 2 3 4", "4 numbers"),
        (".xyz", "1", "1 number,"),
        (".xyz", "1 2 3\nx y z", "line 2"),
        (".xyz", "1 2 1_0", "line 1"),
        (".xyz", "1 2-3", "line 1"),
        (".xyz", "1 2 3\n1 NaN 3", "point 2"),
        (".xyz", "0,1 0,2 0,3", "decimal"),
        (".xyz", "0,1;0,2;0,3", "decimal"),
        (".xyz", "0,1,0,2,0,3\n", "decimal"),
        (".xyz", "0,1\n0,2\n0,3\n", "decimal"),
        (".xyz", "x y z nx ny nz\n1 2 3 0 0 1\n", "line 2 has 6 numbers"),
        (".xyz", "z y x\n1 2 3\n", "line 1"),
        (".obj", "f 1 2 3", "no points"),
        (".obj", "v 1 2 3\nv 1 2\nv 1 2 3", "vertex 2"),
        (".obj", "v 1 2 3\nv 1,5 2 3", "vertex 2"),
        (".ply", XYZ, "no PLY header"),
        (".ply", ply("ascii", [[0, 1, 4]]), "a face names"),
        (".ply", ply("ascii", TRIANGLES) + b"1\n", "longer"),
        (".ply", ply("ascii", []).replace(b"float z", b"float w"), "x, y and z"),
        (".ply", ply("ascii", []).replace(b"float z", b"real z"), "line 8"),
        (".ply", ply("ascii", []).replace(b"end_header", b"end_header 1"), "no PLY header"),
        *((".ply", ply(f, []).replace(b"x 4", b"x 3"), "longer") for f in FORMATS),
        *((".ply", ply(f, []).replace(b"double nx", b"double x"), "repeats") for f in FORMATS),
        (".ply", ply("ascii", []).replace(b"t face", b"t vertex"), "repeats"),
        (".ply", ply("ascii", []).replace(b"end_h", b"element a 1\nend_h"), "without properties"),
        *((".ply", ply(form, MIXED)[:-6], "short") for form in FORMATS),
        *((".ply", ply(f, []).replace(b"x 4", b"x 40000000000"), "short") for f in FORMATS),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_faulty_model_is_refused_with_its_cause(read, suffix, content, words):
    with pytest.raises((InputError, MatlabError), match=words) as raised:
        read(suffix, content)
    assert raised.value.identifier == "twinbench:pose:model"
