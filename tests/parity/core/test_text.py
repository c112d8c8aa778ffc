"""Both languages make the same text of a file, or refuse it for the same cause."""

import gzip
import itertools

import numpy as np
import pytest

from support.bridge import MatlabError
from twinbench import InputError
from twinbench.formats.text import read_bytes


def outcomes(matlab, path, data):
    """Return each language's text or error identifier."""
    path.write_bytes(data)
    try:
        python = read_bytes(path)
    except InputError as error:
        python = error.identifier
    try:
        matlab.run("found = twinbench.formats.text.read_bytes(file);", file=path)
    except MatlabError as error:
        return python, error.identifier
    return python, np.array(matlab.get("found"), np.uint8).tobytes()


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["", "1", "1\r", "1: é\r\n\r\U0001f600\n"])
def test_forms(matlab, tmp_path, codec, text):
    expected = text.replace("\r\n", "\n").replace("\r", "\n").encode()
    data = text.encode(codec)
    for saved in (data, gzip.compress(data), gzip.compress(data) + bytes(30)):
        assert outcomes(matlab, tmp_path / "a.bz2", saved) == (expected,) * 2


@pytest.mark.parametrize("codec", ["utf-32", "utf-32-le", "utf-32-be"])
def test_utf_32_is_refused(matlab, tmp_path, codec):
    assert outcomes(matlab, tmp_path / "a", "1:".encode(codec)) == ("twinbench:file:encoding",) * 2


def test_every_start_has_the_same_outcome(matlab, tmp_path):
    for count in range(5):
        for start in itertools.product(b"\0a\xd8\xfe\xff", repeat=count):
            python, twin = outcomes(matlab, tmp_path / "a", bytes(start))
            assert python == twin, bytes(start)
