"""The forms of the annotation folder, and the toolbox folder around it."""

import json
import shutil

import numpy as np
import pytest
import scipy.io

from support import CHECKOUT, FIXTURES
from twinbench import InputError
from twinbench.nlvd._toolbox import annotation_folder, result_folder, toolbox_root
from twinbench.scorers.nlvd.annotations import load_queries, load_regions, load_splits
from twinbench.scorers.nlvd.mat_files import parse_variables

FOLDER = FIXTURES / "nlvd-api" / "annotations" / "vg_v1"


def stored(name):
    return json.loads((FOLDER / f"{name}.json").read_bytes())


def as_matlab(value):
    if isinstance(value, dict):
        return {f"x{k}" if k.isdigit() else k: as_matlab(item) for k, item in value.items()}
    return value if isinstance(value, str) else np.array(value, float).reshape(-1, 1)


def cell(items):
    column = np.empty((len(items), 1), object)
    for row, item in enumerate(items):
        column[row, 0] = item
    return column


@pytest.mark.parametrize("subset", ["train", "test", "unused"])
@pytest.mark.parametrize("form", ["vg_v1", "unsplit"])
def test_json_forms(form, subset):
    assert load_regions(FOLDER.with_name(form), subset) == stored(f"{subset}_region_description")


def test_mat_form_gives_the_json_content_with_whole_numbers(tmp_path):
    regions, queries = stored("test_region_description"), stored("level1_im2p")
    variables = {"region_description": as_matlab(regions)}
    scipy.io.savemat(tmp_path / "test_region_description.mat", variables)
    scipy.io.savemat(tmp_path / "level1_im2p.mat", {"im2p": as_matlab(queries)})
    assert repr(load_regions(tmp_path, "test")) == repr(regions)
    assert repr(load_queries(tmp_path, 1)) == repr(queries)


def test_slices_of_slices_are_joined_and_looked_up_by_index(tmp_path):
    regions = stored("train_region_description")
    variables = {}
    for name, records in regions.items():
        keys = list(records)[::-1]
        variables[f"train_{name}"] = cell([as_matlab(records[key]) for key in keys])
        variables[f"train_{name}_index"] = {f"x{key}": keys.index(key) + 1.0 for key in records}
    first, second, third = np.split(variables.pop("train_rid2r"), 3)
    slices = [
        ("train_rid2r", [3, 1], cell(["a", "b"])),
        ("a", [2, 1], cell(["a1", "a2"])),
    ]
    sv = np.array(slices, dtype=[("name", object), ("size", object), ("var", object)])
    variables |= {"a1": first, "a2": second, "b": third, "sv_": sv}
    scipy.io.savemat(tmp_path / "train_region_description.mat", variables)
    assert load_regions(tmp_path, "train") == regions


@pytest.mark.parametrize("compressed", [False, True])
def test_a_mat_file_cut_short_is_refused(tmp_path, compressed):
    path = tmp_path / "level1_im2p.mat"
    scipy.io.savemat(path, {"im2p": as_matlab(stored("level1_im2p"))}, do_compression=compressed)
    whole = path.read_bytes()
    assert load_queries(tmp_path, 1) == stored("level1_im2p")
    for cut in range(len(whole)):
        path.write_bytes(whole[:cut])
        with pytest.raises(InputError, match="level1_im2p"):
            load_queries(tmp_path, 1)


def test_mat_classes(tmp_path):
    numbers = {name: np.array([1, 100], name) for name in ("int8", "uint16", "int64", "float32")}
    others = {"flag": True, "half": -0.5, "blank": "", "record": {"inner": cell(["é", 2])}}
    scipy.io.savemat(tmp_path / "a.mat", {"skipped": 1j} | numbers | others)
    variables = parse_variables((tmp_path / "a.mat").read_bytes())
    expected = {name: [1, 100] for name in numbers} | others | {"record": {"inner": ["é", 2]}}
    assert repr({name: variables[name] for name in expected}) == repr(expected)


def test_json_is_preferred_to_mat(tmp_path):
    shutil.copy(FOLDER / "test_region_description.json", tmp_path)
    (tmp_path / "test_region_description.mat").write_bytes(b"damaged")
    assert load_regions(tmp_path, "test") == stored("test_region_description")


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        ("mat", b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM", "nlvd:matVersion"),
        ("mat", b"<html>not found</html>", "nlvd:matFile"),
        ("json", b"[]", "nlvd:annotationLayout"),
        ("json", b'{"im2rid": {"1": ["two"]}, "rid2r": {}, "tid2p": {}}', "nlvd:annotationLayout"),
        ("json", b'{"im2rid": {}, "rid2r": {"2": {"x": 1}}, "tid2p": {}}', "nlvd:annotationLayout"),
    ],
)
def test_a_bad_file_is_named(tmp_path, suffix, content, cause):
    (tmp_path / f"test_region_description.{suffix}").write_bytes(content)
    with pytest.raises(InputError, match="test_region_description") as raised:
        load_regions(tmp_path, "test")
    assert raised.value.identifier == f"twinbench:{cause}"


def test_missing_data_says_where_it_looked_and_how_to_get_it(tmp_path):
    for load in (
        lambda: annotation_folder(tmp_path, "vg_v1"),
        lambda: load_regions(tmp_path, "test"),
        lambda: load_queries(tmp_path, 1),
        lambda: load_splits(tmp_path),
    ):
        with pytest.raises(FileNotFoundError, match="twinbench download vg_v1") as raised:
            load()
        assert isinstance(raised.value, InputError)
        assert str(tmp_path) in str(raised.value)


def test_order_of_roots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TWINBENCH_ROOT", raising=False)
    assert toolbox_root() == CHECKOUT
    (tmp_path / "annotations").mkdir()
    assert toolbox_root() == tmp_path
    monkeypatch.setenv("TWINBENCH_ROOT", "set")
    assert toolbox_root() == tmp_path / "set"
    assert toolbox_root("given") == tmp_path / "given"


@pytest.mark.parametrize("title", ["..", "a/../..", "/a", "\\a", "C:a", "a\\..", ".. ", "", None])
def test_a_title_stays_inside_results(tmp_path, title):
    with pytest.raises(InputError, match="title"):
        result_folder(tmp_path, "vg_v1", title)


def test_a_title_may_have_subfolders(tmp_path):
    assert result_folder(tmp_path, "vg_v1", "a/b..c/") == tmp_path / "results/vg_v1/a/b..c"
