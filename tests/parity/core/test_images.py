"""A damaged image is read by both languages or by neither."""

import io

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from support.bridge import MatlabError
from twinbench import InputError
from twinbench.formats.images import UNREADABLE, read_image


def noise(kind, side, **options):
    pixels = np.random.default_rng(0).integers(256, size=(side, side), dtype=np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 32]) + data[at + 1 :]


def refusals(matlab, path, data):
    """Return each language's error identifier, or None where it reads the image."""
    path.write_bytes(data)
    python = twin = None
    try:
        read_image(path)
    except InputError as error:
        python = error.identifier
    try:
        matlab.run("twinbench.formats.images.read_image(file);", file=path)
    except MatlabError as error:
        twin = error.identifier
    return python, twin


def test_a_png_is_refused_wherever_it_is_damaged(matlab, tmp_path):
    (text := PngImagePlugin.PngInfo()).add_text("a", "b")
    sound, path = noise("PNG", 3, pnginfo=text), tmp_path / "a.png"
    for at in range(len(sound)):
        assert refusals(matlab, path, sound[:at]) == (UNREADABLE,) * 2, at
        # The last four bytes are the checksum of an empty chunk.
        expected = UNREADABLE if at < len(sound) - 4 else None
        assert refusals(matlab, path, flipped(sound, at)) == (expected,) * 2, at


def test_every_chunk_of_a_long_png_is_checked(matlab, tmp_path):
    sound, path = noise("PNG", 400), tmp_path / "a.png"
    assert sound.count(b"IDAT") > 2
    assert refusals(matlab, path, sound + b"more") == (None, None)
    checksum = sound.rindex(b"IDAT") - 5
    assert refusals(matlab, path, flipped(sound, checksum)) == (UNREADABLE,) * 2


@pytest.mark.parametrize("lost", [1, 100])
def test_a_cut_off_jpeg_is_refused(matlab, tmp_path, lost):
    sound, path = noise("JPEG", 24), tmp_path / "a.jpg"
    assert refusals(matlab, path, sound) == (None, None)
    assert refusals(matlab, path, sound[:-lost]) == (UNREADABLE,) * 2


def test_a_cut_off_jpeg_is_refused_with_warnings_off(matlab, tmp_path):
    matlab.run("before = warning(); warning('off', 'all'); silent = warning();")
    refused = refusals(matlab, tmp_path / "a.jpg", noise("JPEG", 24)[:-100])
    matlab.run("after = warning(); warning(before);")
    assert refused == (UNREADABLE,) * 2
    assert matlab.get("after") == matlab.get("silent")


def test_reading_leaves_each_warning_as_it_was(matlab, tmp_path):
    matlab.run("before = warning();")
    assert refusals(matlab, tmp_path / "a.jpg", noise("JPEG", 24)) == (None, None)
    before, after = (sorted(map(str, matlab.get(name))) for name in ("before", "warning()"))
    assert after == before


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (40, 51), (45, 46), (300, 70)])
def test_a_png_of_any_length_gives_its_pixels(matlab, tmp_path, shape):
    pixels = np.random.default_rng(0).integers(1, 65535, shape, np.uint16)
    Image.fromarray(pixels).save(path := tmp_path / "a [1].png")
    matlab.run("pixels = double(twinbench.formats.images.read_image(file));", file=path)
    np.testing.assert_array_equal(np.reshape(matlab.get("pixels"), shape), pixels)
    damaged = flipped(path.read_bytes(), path.stat().st_size - 13)
    assert refusals(matlab, path, damaged) == (UNREADABLE,) * 2


@pytest.mark.parametrize("kind", ["TIFF", "BMP", "GIF", "PPM", "TGA", "PCX", "SGI"])
def test_both_read_the_same_formats(matlab, tmp_path, kind):
    expected = UNREADABLE if kind in ("TGA", "PCX", "SGI") else None
    assert refusals(matlab, tmp_path / f"a.{kind.lower()}", noise(kind, 8)) == (expected,) * 2
