"""NLVDDataset on the three test images of the fixture."""

import shutil

import numpy as np
import pytest

from nlvd_dataset import NLVDDataset, nlvd_dataset
from support import FIXTURES


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(FIXTURES / "nlvd-api", tmp_path / "root")


@pytest.fixture
def dataset(root):
    return nlvd_dataset(dataset_name="vg_v1", subset_name="test", root=root)


def test_defaults_and_image_order(root, dataset):
    assert NLVDDataset(root=root).image_ids_in_subset() == [4]
    assert dataset.image_ids_in_subset() == [20, 7, 9]


def test_without_splits_the_images_are_the_keys(root):
    (root / "annotations/vg_v1/subset_splits.json").unlink()
    assert nlvd_dataset("vg_v1", "test", root).image_ids_in_subset() == [7, 9, 20]


@pytest.mark.parametrize("image_id", [7, "7", np.int64(7), 7.0])
def test_annotation(dataset, image_id):
    annotation = dataset.annotation(image_id)
    assert annotation["image_id"] is image_id
    assert [region["x"] for region in annotation["regions"]] == [-2, 0, 30]
    box = {"x": -2, "y": 0, "width": 5, "height": 6}
    rest = {"phrase_id": 12, "source": "drawn", "phrase": "a café sign ."}
    assert annotation["regions"][0] == box | rest


def test_answers_are_copies(dataset):
    dataset.annotation(7)["regions"][0]["x"] = 99
    dataset.test_text_ids(7, 1).clear()
    dataset.image_ids_in_subset().clear()
    assert dataset.rid2r["502"]["x"] == -2
    assert "phrase" not in dataset.rid2r["502"]
    assert dataset.level1["7"] == [3, 12, 40]
    assert dataset.image_ids == [20, 7, 9]


def test_image_path(root, dataset):
    assert dataset.annotation(7)["image_path"] == "7.jpg"
    picture = root / "images/vg_v1/7.jpg"
    picture.parent.mkdir(parents=True)
    picture.touch()
    assert dataset.annotation(7)["image_path"] == str(picture)


def test_phrases(dataset):
    assert dataset.text_id_to_phrase(id_ for id_ in (40, "3")) == ["a dog .", "a red cup ."]
    assert dataset.text_id_to_phrase("40") == ["a dog ."]
    assert dataset.text_id_to_phrase(np.array([])) == []


def test_queries_of_each_level(dataset):
    assert dataset.test_text_ids(7) == [12, 3, 3]
    assert dataset.test_text_ids(9) == []
    assert dataset.test_text_ids(7, 1) == [3, 12, 40]
    assert dataset.test_text_ids(image_id=7, level_id=2) == [3, 12, 40, 41]


def test_level_files_load_on_first_use(root):
    (root / "annotations/vg_v1/level2_im2p.json").unlink()
    dataset = nlvd_dataset("vg_v1", "test", root)
    assert dataset.test_text_ids(20, 1) == [12]
    with pytest.raises(FileNotFoundError, match="level2_im2p"):
        dataset.test_text_ids(20, 2)


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda d: d.annotation(4), KeyError),
        (lambda d: d.annotation(7.5), KeyError),
        (lambda d: d.test_text_ids(4, 1), KeyError),
        (lambda d: d.text_id_to_phrase([3, 8]), KeyError),
        (lambda d: d.test_text_ids(7, 3), ValueError),
        (lambda d: nlvd_dataset(root=d.root_dir).test_text_ids(4, 1), AttributeError),
        (lambda d: nlvd_dataset(root=d.root_dir).level2, AttributeError),
        (lambda d: nlvd_dataset("vg_v1", "unused", d.root_dir), ValueError),
        (lambda d: nlvd_dataset("vg_v1", "tset", d.root_dir), FileNotFoundError),
        (lambda d: nlvd_dataset("unsplit", "tset", d.root_dir), FileNotFoundError),
    ],
)
def test_errors_keep_the_published_types(dataset, call, kind):
    with pytest.raises(kind):
        call(dataset)
