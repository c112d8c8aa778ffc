"""Where h5py is an extra and absent, only the annotation stores are out of reach."""

import shutil
import sys

import pytest

from support import FIXTURES
from twinbench import InputError
from twinbench.nlvd import nlvd_dataset
from twinbench.nlvd._pack import pack

REMEDY = r"extra `store` \(pip install h5py\)"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "nlvd" / "three-images", tmp_path / "annotations" / "vg_v1")


def test_packing_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(InputError, match=REMEDY):
        pack(folder)
    assert not list(folder.glob("*.h5"))


def test_a_store_gives_way_to_the_annotation_files(folder, tmp_path, monkeypatch):
    pack(folder)
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.warns(UserWarning, match=f"{REMEDY}. The annotation files are read"):
        assert nlvd_dataset("vg_v1", "test", tmp_path).image_ids_in_subset() == [1, 2, 3]
    (folder / "test_region_description.json").unlink()
    with pytest.raises(InputError, match=REMEDY):
        nlvd_dataset("vg_v1", "test", tmp_path)
