"""Both languages open and score imported annotations, and give the same advice without any."""

import json

import pytest

import twinbench
from support import FIXTURES
from support.bridge import MatlabError
from support.parity import assert_same_outcome
from twinbench.nlvd import nlvd_dataset
from twinbench.nlvd._import import import_regions

PHRASES = ["Sky", 'a "50%" sign \\', "café \U0001f600", "a\0cup", "a dog"]


def test_imported_annotations(matlab, tmp_path):
    images = [
        {
            "id": image,
            "regions": [
                {"region_id": 10 * image + k, "phrase": PHRASES[(image + k) % 5], "x": -1, "y": k}
                | {"width": 9, "height": 5}
                for k in range(image % 3)
            ],
        }
        for image in range(1, 10)
    ]
    (tmp_path / "raw.json").write_text(json.dumps(images))
    (tmp_path / "splits.json").write_text(json.dumps({"train": [1], "test": [*range(9, 1, -1)]}))
    imported = import_regions(tmp_path / "raw.json", tmp_path / "splits.json", "mine", tmp_path, 0)

    for subset, count in (("train", 1), ("val", 0), ("test", 8)):
        matlab.run("dataset = nlvd_dataset('mine', subset, root);", subset=subset, root=tmp_path)
        assert matlab.get("numel(dataset.image_ids_in_subset())") == count
    dataset = nlvd_dataset("mine", "test", tmp_path)
    assert matlab.get("dataset.text_id_to_phrase(1:5)") == dataset.text_id_to_phrase(range(1, 6))
    for level in (0, 1, 2):
        with dataset.create_test("oracle", level) as test:
            for image in dataset.image_ids:
                found = {text: [] for text in test.text_ids(image)}
                for region in dataset.annotation(image)["regions"]:
                    found[region["phrase_id"]] = [[region["y"], -1, region["y"] + 4, 7, 1]]
                test.set_results(image, found)
        pred = tmp_path / "results" / "mine" / "oracle" / f"level_{level}.txt"
        assert assert_same_outcome(matlab, "nlvd", pred, imported.folder).metrics["gAP@0.7"] == 1


def test_missing_data_names_the_command(matlab, tmp_path):
    pred = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"
    for call, twin in [
        (lambda: nlvd_dataset("vg_v1", "test", tmp_path), "nlvd_dataset('vg_v1', 'test', root);"),
        (
            lambda: twinbench.evaluate("nlvd", pred, tmp_path),
            "twinbench.evaluate('nlvd', pred, root);",
        ),
    ]:
        with pytest.raises(twinbench.InputError, match="`twinbench download vg_v1") as python:
            call()
        with pytest.raises(MatlabError) as raised:
            matlab.run(twin, root=tmp_path, pred=pred)
        assert str(python.value) in str(raised.value)
