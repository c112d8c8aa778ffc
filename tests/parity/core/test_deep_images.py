"""Depth images keep every bit, whatever the depth of Octave's image library."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from support.bridge import MatlabError
from twinbench.formats.images import UNREADABLE, read_image

ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2)]
ADAM7 += [(1, 0, 2, 1)]
NOISE = np.random.default_rng(0).integers(2**16, size=(21, 19), dtype=np.uint16)
# GraphicsMagick treats an image differently when its bytes look like a simpler one.
VALUES = {
    "noise": NOISE,
    "zeros": NOISE * 0,
    "only 0 and 255": (NOISE & 0x0101) * 255,
    "low bytes of 255": NOISE | 255,
    "low bytes of 0": NOISE & 0xFF00,
    "high bytes of 0": NOISE & 255,
    "multiples of 17": (NOISE & 0x0F0F) * 17,
    "one pixel": NOISE[:1, :1],
    "one row": NOISE[:1],
    "one column": NOISE[:, :1],
}


def filtered(values):
    """Return a PNG's rows, which take the five filters in turn."""
    data = np.ascontiguousarray(values, ">u2").view(np.uint8).astype(int)
    padded = np.pad(data, ((1, 0), (2, 0)))
    near = left, up, corner = np.array([padded[1:, :-2], padded[:-1, 2:], padded[:-1, :-2]])
    paeth = np.choose(abs(left + up - corner - near).argmin(axis=0), near)
    guesses = [0 * data, left, up, (left + up) // 2, paeth]
    return b"".join(bytes([k % 5, *(row - guesses[k % 5][k]) % 256]) for k, row in enumerate(data))


def png(values, interlaced):
    passes = (
        [values[y::down, x::across] for y, x, down, across in ADAM7] if interlaced else [values]
    )
    data = zlib.compress(b"".join(filtered(part) for part in passes if part.size))
    chunks = [b"IHDR" + struct.pack(">2I5B", *values.shape[::-1], 16, 0, 0, 0, interlaced)]
    chunks += [b"gAMA\0\0\xb1\x8f", b"tRNS\0\0", b"IDAT" + data[:5], b"IDAT" + data[5:], b"IEND"]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def tiled_tiff(values, order, predictor):
    """Return a deflated TIFF of 16 x 16 tiles, which Pillow cannot write."""
    size, tiles = values.itemsize, []
    padded = np.pad(values, [(0, -side % 16) for side in values.shape]).view(f"u{size}")
    for tile in padded.reshape(2, 16, 2, 16).swapaxes(1, 2).reshape(4, 16, 16):
        if predictor == 3:
            tile = tile.astype(">u4").view("u1").reshape(16, 16, 4).swapaxes(1, 2).reshape(16, 64)
        if predictor > 1:
            tile = np.diff(tile, prepend=tile.dtype.type(0))
        tiles.append(zlib.compress(tile.astype(tile.dtype.newbyteorder(order)).tobytes()))
    counts = [len(tile) for tile in tiles]
    data = struct.pack(f"{order}8I", *(40 + np.cumsum([0, *counts[:3]])), *counts) + b"".join(tiles)
    tags = {256: values.shape[1], 257: values.shape[0], 258: 8 * size, 259: 8, 262: 1}
    tags |= {317: predictor, 322: 16, 323: 16, 324: 8, 325: 24}
    tags |= {339: " uif".index(values.dtype.kind)}
    entries = [
        struct.pack(f"{order}2H2I", tag, 4, 4 if tag in (324, 325) else 1, value)
        for tag, value in tags.items()
    ]
    head = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 8 + len(data))
    return head + data + struct.pack(f"{order}H", len(entries)) + b"".join(entries) + bytes(4)


def assert_both_read(matlab, path, values):
    np.testing.assert_array_equal(read_image(path), values)
    matlab.run("pixels = twinbench.formats.images.read_image(file);", file=path)
    assert matlab.get("class(pixels)") == values.dtype.name.replace("float32", "single")
    np.testing.assert_array_equal(np.atleast_2d(matlab.get("double(pixels)")), values)


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("name", VALUES)
def test_png(matlab, tmp_path, name, interlaced):
    values = VALUES[name]
    (path := tmp_path / "a.png").write_bytes(png(values, interlaced))
    assert_both_read(matlab, path, values)
    if matlab.get("twinbench.core.interpreter.is_octave()"):
        # The route of an 8-bit library is tested on every Octave.
        arguments = (path.read_bytes(), np.array(values.shape))
        matlab.run("pixels = twinbench.formats.magick.deep_png(given{:});", given=arguments)
        np.testing.assert_array_equal(np.atleast_2d(matlab.get("double(pixels)")), values)


@pytest.mark.parametrize("name", VALUES)
def test_plain_tiff(matlab, tmp_path, name):
    Image.fromarray(VALUES[name]).save(path := tmp_path / "a.tif")
    assert_both_read(matlab, path, VALUES[name])


@pytest.mark.parametrize(
    "options",
    [
        {"big_tiff": True},
        {"compression": "packbits"},
        {"compression": "tiff_lzw", "strip_size": 200},
        {"compression": "tiff_lzw", "tiffinfo": {317: 2}},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "values", [NOISE, np.int32(NOISE) - 99, np.float32(NOISE / 7)], ids=list("uif")
)
def test_packed_tiff(matlab, tmp_path, values, options):
    Image.fromarray(values).save(path := tmp_path / "a.tif", **options)
    assert_both_read(matlab, path, values)


@pytest.mark.parametrize(
    ("order", "predictor", "kind"), [("<", 1, "u2"), (">", 1, "u2"), (">", 2, "u2"), ("<", 3, "f4")]
)
def test_tiled_tiff(matlab, tmp_path, order, predictor, kind):
    values = (NOISE * 0.9).astype(kind)
    (path := tmp_path / "a.tif").write_bytes(tiled_tiff(values, order, predictor))
    assert_both_read(matlab, path, values)


@pytest.mark.parametrize("lost", [1, 40, 700])
def test_a_cut_off_tiff_is_refused(matlab, tmp_path, lost):
    Image.fromarray(NOISE).save(path := tmp_path / "a.tif")
    path.write_bytes(path.read_bytes()[:-lost])
    with pytest.raises(MatlabError, match=UNREADABLE):
        matlab.call("twinbench.formats.images.read_image", path)
