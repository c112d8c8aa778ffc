"""Both languages read .mat files that MATLAB wrote, and refuse the same folders."""

import json

import pytest

from support import FIXTURES, MatlabError
from twinbench import InputError
from twinbench.nlvd._toolbox import result_folder
from twinbench.scorers.nlvd.annotations import load_regions

FOLDER = FIXTURES / "nlvd-api" / "annotations" / "vg_v1"


def cause_of(function, *arguments):
    try:
        function(*arguments)
    except (InputError, MatlabError) as error:
        return error.identifier
    return None


def test_python_reads_what_matlab_saved(matlab, tmp_path):
    source = FOLDER / "test_region_description.json"
    matlab.run(
        "region_description = twinbench.formats.json.read_json(source);"
        "save(target, 'region_description', '-v7');",
        source=source,
        target=tmp_path / "test_region_description.mat",
    )
    assert load_regions(tmp_path, "test") == json.loads(source.read_bytes())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("test_region_description.mat", b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM"),
        ("test_region_description.mat", b"<html>not found</html>"),
        ("test_region_description.json", b"{"),
        ("test_region_description.json", b'{"im2rid": [], "rid2r": {}, "tid2p": {}}'),
        ("test_region_description.json", b'{"im2rid": {"1": [2.5]}, "rid2r": {}, "tid2p": {}}'),
        ("test_region_description.json", b'{"im2rid": {}, "rid2r": {"2": 1}, "tid2p": {}}'),
        ("region_description.json", b"{}"),
        ("other.json", b"{}"),
    ],
)
def test_bad_folders(matlab, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    cause = cause_of(load_regions, tmp_path, "test")
    assert cause
    assert (
        cause_of(matlab.call, "twinbench.scorers.nlvd.annotations.load_regions", tmp_path, "test")
        == cause
    )


def test_titles(matlab, tmp_path):
    titles = ["a", "é b/c/", "a..b", ".a", "..", "a/../b", "a\\..", "/a", "C:a", "", ". ", "a\nb"]
    for title in titles:
        arguments = (tmp_path, "vg_v1", title)
        twin = cause_of(matlab.call, "twinbench.nlvd.toolbox.result_folder", *arguments)
        assert twin == cause_of(result_folder, *arguments), title
