"""A store answers as its sources do, and is never used when stale or damaged."""

import json
import multiprocessing
import pickle
import shutil
import subprocess
import sys

import h5py
import pytest

from support.command import run_twinbench
from support.nlvd_store import ANNOTATIONS, copy_of, edit_unseen, keep_only_stores, write_untidy
from twinbench import InputError, evaluate
from twinbench.nlvd import nlvd_dataset
from twinbench.nlvd._pack import pack
from twinbench.scorers.nlvd import column_file, store

ATTRIBUTES = ["image_ids", "im2rid", "rid2r", "tid2p", "raw_data", "raw_split", "level1", "level2"]
STORE = "test_region_description.h5"


def answers(root, name="vg_v1"):
    """Everything that a dataset tells, as text, so that order and number types count."""
    dataset = nlvd_dataset(name, "test", root)
    calls = [
        (dataset.annotation(image), [dataset.test_text_ids(image, level) for level in (0, 1, 2)])
        for image in dataset.image_ids_in_subset()
    ]
    phrases = dataset.text_id_to_phrase(nlvd_dataset(name, "test", root).tid2p)
    return repr([calls, phrases, [getattr(dataset, attribute) for attribute in ATTRIBUTES]])


def cause_of(function, *arguments):
    with pytest.raises(InputError) as caught:
        function(*arguments)
    return caught.value.identifier.removeprefix("twinbench:nlvd:")


@pytest.fixture
def folder(tmp_path):
    packed = copy_of("vg_v1", tmp_path)
    pack(packed)
    return packed


@pytest.mark.parametrize("seed", range(12))
def test_a_store_alone_answers_and_scores_as_its_sources(tmp_path, monkeypatch, seed):
    def scores():
        pred = tmp_path / "results.txt"
        return [evaluate("nlvd", pred, folder, level=level).to_json() for level in (0, 2)]

    monkeypatch.setattr(column_file, "PIECE_BYTES", 32)
    monkeypatch.setattr(column_file, "BLOCK_BYTES", 16)
    folder = write_untidy(tmp_path, seed)
    expected = answers(tmp_path), scores()
    pack(folder)
    keep_only_stores(folder)
    assert (answers(tmp_path), scores()) == expected


def test_the_version_1_sample_opens():
    assert answers(ANNOTATIONS.parent, "store-v1") == answers(ANNOTATIONS.parent)


def test_the_command_packs_an_unsplit_folder(tmp_path):
    folder = copy_of("unsplit", tmp_path)
    expected = answers(tmp_path)
    done = run_twinbench("nlvd", "pack", "--root", tmp_path)
    assert sorted(done.stdout.splitlines()) == sorted(map(str, folder.glob("*.h5")))
    keep_only_stores(folder)
    assert answers(tmp_path) == expected
    assert nlvd_dataset("vg_v1", "val", tmp_path).raw_data["rid2r"] == {}
    again = run_twinbench("nlvd", "pack", folder)
    assert again.returncode == 2
    assert "no region file to pack" in again.stderr


def test_maps_are_built_only_when_asked_for_and_then_count(tmp_path, folder):
    dataset = nlvd_dataset("vg_v1", "test", tmp_path)
    dataset.annotation(7), dataset.test_text_ids(7, 2)
    assert not {"raw_data", "im2rid", "rid2r", "tid2p", "level2"} & vars(dataset).keys()
    assert cause_of(dataset.text_id_to_phrase, [13]) == "unknownText"
    assert cause_of(dataset.text_id_to_phrase, [2**40]) == "unknownText"
    dataset.im2rid["7"].pop(0)
    dataset.raw_data["tid2p"]["3"] = "a mug ."
    assert [region["phrase"] for region in dataset.annotation(7)["regions"]] == ["a mug ."] * 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("test_region_description.json", b'"x": 30, "y": 31', b'"x": 31, "y": 30'),
        ("subset_splits.json", b"7, 9", b"9, 7"),
        ("level2_im2p.json", b"[12, 41]", b"[41, 12]"),
    ],
)
def test_a_stale_store_is_passed_over(tmp_path, folder, name, old, new):
    edit_unseen(folder / name, old, new)
    with pytest.warns(UserWarning, match=f"{name}.*twinbench nlvd pack"):
        found = answers(tmp_path)
    (folder / STORE).unlink()
    assert found == answers(tmp_path)


def test_a_large_source_is_read_only_once_it_was_touched(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "ALWAYS_READ_BYTES", 200)
    folder = copy_of("vg_v1", tmp_path)
    pack(folder)
    summed, sum_of = [], store._sum_of
    monkeypatch.setattr(store, "_sum_of", lambda path: summed.append(path) or sum_of(path))
    source = folder / "test_region_description.json"
    nlvd_dataset("vg_v1", "test", tmp_path)
    assert source not in summed
    shutil.copytree(folder, folder.with_name("copy"))
    assert nlvd_dataset("copy", "test", tmp_path)._store
    edit_unseen(source, b"red", b"tan")
    with pytest.warns(UserWarning, match="stale"):
        assert nlvd_dataset("vg_v1", "test", tmp_path).tid2p["3"] == "a tan cup ."


def test_a_stale_store_without_its_region_file_is_an_error(tmp_path, folder):
    (folder / "test_region_description.json").unlink()
    edit_unseen(folder / "subset_splits.json", b"7, 9", b"9, 7")
    assert cause_of(answers, tmp_path) == "storeStale"


def test_an_unknown_version_is_never_read(tmp_path, folder):
    expected = answers(tmp_path)
    with h5py.File(folder / STORE, "r+") as file:
        file["version"][0] = 2
    with pytest.warns(UserWarning, match="version 2"):
        assert answers(tmp_path) == expected
    keep_only_stores(folder)
    assert cause_of(answers, tmp_path) == "storeVersion"


def test_damage_is_an_error_or_harmless(tmp_path, folder):
    expected, whole = answers(tmp_path), (folder / STORE).read_bytes()
    flipped = [
        whole[:k] + bytes([whole[k] ^ 1]) + whole[k + 1 :] for k in range(0, len(whole), 211)
    ]
    outcomes = set()
    for damaged in [b"", b"<html>", whole[:-1], whole.replace(b"red", b"tan"), *flipped]:
        (folder / STORE).write_bytes(damaged)
        try:
            outcomes.add(answers(tmp_path))
        except InputError as error:
            outcomes.add(error.identifier)
    assert outcomes - {expected} == {"twinbench:nlvd:storeDamaged"}
    pack(folder)
    assert answers(tmp_path) == expected


def test_an_open_store_survives_packing_but_not_overwriting(tmp_path, folder):
    dataset = nlvd_dataset("vg_v1", "test", tmp_path)
    pack(folder)
    assert dataset.text_id_to_phrase(3) == ["a red cup ."]
    dataset = nlvd_dataset("vg_v1", "test", tmp_path)
    dataset.annotation(7)
    (folder / STORE).write_bytes((folder / STORE).read_bytes().replace(b"red", b"tan") + b"0")
    assert cause_of(dataset.annotation, 7) == "storeDamaged"


@pytest.mark.parametrize(
    "change", [{"tid2p": {"3": 5}}, {"tid2p": {"03": "a"}}, {"im2rid": {"7": [-1]}}, None]
)
def test_a_refused_pack_keeps_the_store(folder, change):
    before, source = (folder / STORE).read_bytes(), folder / "test_region_description.json"
    if change:
        source.write_text(json.dumps(json.loads(source.read_bytes()) | change))
    else:
        (folder / "level2_im2p.json").unlink()
    assert cause_of(pack, folder) == "pack"
    assert (folder / STORE).read_bytes() == before


@pytest.mark.parametrize("name", ["vg_v1", "store-v1"])
def test_a_pickle_holds_assignments_but_no_annotations(name):
    dataset = nlvd_dataset(name, "test", ANNOTATIONS.parent)
    size = len(pickle.dumps(dataset))
    values = [getattr(dataset, attribute) for attribute in ATTRIBUTES]
    assert len(pickle.dumps(dataset)) <= size < 1000
    twin = pickle.loads(pickle.dumps(dataset))
    assert [getattr(twin, attribute) for attribute in ATTRIBUTES] == values
    dataset.image_ids.sort()
    dataset.tid2p = {"3": "a mug ."}
    twin = pickle.loads(pickle.dumps(dataset))
    assert (twin.image_ids, twin.text_id_to_phrase(3)) == ([7, 9, 20], ["a mug ."])


_inherited = {}


def _inherited_annotation(image):
    return _inherited["dataset"].annotation(image)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_workers(tmp_path, folder, monkeypatch, method):
    dataset = nlvd_dataset("vg_v1", "test", tmp_path)
    monkeypatch.setitem(_inherited, "dataset", dataset)
    images = dataset.image_ids * 20
    with multiprocessing.get_context(method).Pool(2) as pool:
        found = pool.map(_inherited_annotation if method == "fork" else dataset.annotation, images)
    assert found == [*map(nlvd_dataset("vg_v1", "test", ANNOTATIONS.parent).annotation, images)]


def test_h5py_is_not_imported_without_a_store():
    code = (
        "import sys; from nlvd_dataset import nlvd_dataset;"
        "nlvd_dataset('vg_v1', 'test', sys.argv[1]); sys.exit('h5py' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, ANNOTATIONS.parent], check=True)
