"""MATLAB reads the stores that Python packs, and judges them alike."""

import shutil

import h5py
import numpy as np
import pytest

from support import MatlabError, assert_same_outcome
from support.nlvd_store import copy_of, edit_unseen, keep_only_stores, write_untidy
from support.parity import assert_same_refusal
from twinbench.nlvd import nlvd_dataset
from twinbench.nlvd._pack import pack
from twinbench.scorers.nlvd import column_file
from twinbench.scorers.nlvd.column_file import checksum
from twinbench.scorers.nlvd.store import ALWAYS_READ_BYTES

STORE = "test_region_description.h5"
ANSWERS = """
d = nlvd_dataset('vg_v1', 'test', root);
each = @(call) arrayfun(call, d.image_ids_in_subset(), 'UniformOutput', false);
answers = {each(@(k) d.annotation(k)), each(@(k) d.test_text_ids(k, 0)), ...
           each(@(k) d.test_text_ids(k, 1)), each(@(k) d.test_text_ids(k, 2)), ...
           d.text_id_to_phrase(twinbench.scorers.nlvd.ids.ids_of(d.tid2p)), d.split_ids, ...
           d.im2rid, d.rid2r, d.tid2p, d.level1, d.level2, ...
           fieldnames(d.im2rid), fieldnames(d.rid2r), fieldnames(d.tid2p)};
"""


def phrase_and_warning(matlab, root):
    # Not lastwarn, where Octave 10 also records warnings of its own that are turned off.
    said = matlab.run("d = nlvd_dataset('vg_v1', 'test', root);", root=root)
    matlab.run("phrases = d.text_id_to_phrase(3);")
    return matlab.get("phrases{1}"), said


@pytest.mark.parametrize("seed", range(6))
def test_a_store_alone_answers_and_scores_as_its_sources(matlab, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(column_file, "PIECE_BYTES", 128)
    monkeypatch.setattr(column_file, "BLOCK_BYTES", 64)
    folder = write_untidy(tmp_path, seed)
    matlab.run(f"{ANSWERS} expected = answers;", root=tmp_path)
    pack(folder)
    keep_only_stores(folder)
    matlab.run(f"{ANSWERS} differing = find(~cellfun(@isequal, answers, expected));")
    assert not np.size(matlab.get("differing"))
    assert_same_outcome(matlab, "nlvd", tmp_path / "results.txt", folder, level=seed % 3)


def test_an_empty_subset_and_a_missing_level(matlab, tmp_path):
    folder = copy_of("unsplit", tmp_path)
    (folder / "level2_im2p.json").unlink()
    pack(folder)
    keep_only_stores(folder)
    matlab.run("d = nlvd_dataset('vg_v1', 'val', root);", root=tmp_path)
    assert matlab.get("isequal(struct(), d.im2rid, d.rid2r, d.tid2p) && isempty(d.split_ids)")
    (tmp_path / "results.txt").write_text("7:\n\t3: [1, 1, 5, 5, 0.5]\n")
    inputs = ("nlvd", tmp_path / "results.txt", folder)
    assert_same_refusal(matlab, *inputs, "nlvd:missingData", level=2)
    assert_same_refusal(matlab, *inputs, "nlvd:noPositives", level=0, subset="val")


@pytest.mark.parametrize("size", [1, 2**18, 2**19 + 3])
def test_checksum(matlab, size):
    data = np.random.default_rng(size).integers(250, 256, size, np.uint8)
    twin = matlab.call("twinbench.scorers.nlvd.ColumnFile.checksum", data, 4e9)
    assert twin == checksum(data.tobytes(), 4 * 10**9)


@pytest.mark.parametrize("padding", [0, ALWAYS_READ_BYTES])
def test_a_copy_is_fresh_and_an_edit_is_stale(matlab, tmp_path, padding):
    folder = copy_of("vg_v1", tmp_path)
    source = folder / "test_region_description.json"
    source.write_bytes(b" " * padding + source.read_bytes())
    pack(folder)
    shutil.copytree(folder, tmp_path / "copy" / "annotations" / "vg_v1")
    assert phrase_and_warning(matlab, tmp_path / "copy") == ("a red cup .", "")
    edit_unseen(source, b"red", b"tan")
    phrase, said = phrase_and_warning(matlab, tmp_path)
    assert phrase == "a tan cup ."
    assert "is stale" in said
    matlab.run("before = warning('off', 'twinbench:nlvd:storeStale');")
    silenced = phrase_and_warning(matlab, tmp_path)
    matlab.run("warning(before);")
    assert silenced == ("a tan cup .", "")


def as_version_2(path):
    with h5py.File(path, "r+") as file:
        file["version"][0] = 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (as_version_2, "storeVersion"),
        (lambda path: path.write_bytes(b"<html>"), "storeDamaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:3000]), "storeDamaged"),
        (lambda path: edit_unseen(path, b"red", b"tan"), "storeDamaged"),
        (lambda path: shutil.copy(path.with_name("train" + STORE[4:]), path), "storeDamaged"),
        (lambda path: path.with_name("level1_im2p.json").write_text("{}"), "storeStale"),
    ],
)
def test_unusable_stores(matlab, tmp_path, change, cause):
    folder = copy_of("vg_v1", tmp_path)
    pack(folder)
    keep_only_stores(folder)
    change(folder / STORE)
    with pytest.raises(ValueError, match="twinbench nlvd pack") as python:
        nlvd_dataset("vg_v1", "test", tmp_path).annotation(7)
    with pytest.raises(MatlabError, match="twinbench nlvd pack") as twin:
        phrase_and_warning(matlab, tmp_path)
    assert twin.value.identifier == python.value.identifier == f"twinbench:nlvd:{cause}"
