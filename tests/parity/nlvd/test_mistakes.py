"""Ordinary slips, which both languages must forgive or refuse alike."""

import shutil

import pytest

import twinbench
from support import FIXTURES, MatlabError
from support.parity import assert_same_outcome, assert_same_refusal
from twinbench.nlvd import eval_detection, nlvd_dataset, nlvd_evaluation, nlvd_test

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"
ROOT = FIXTURES / "nlvd-api"

REGIONS = (
    '{"im2rid": {%s},\n"rid2r": {"5": {"x": 0, "y": 0, "width": 10, "height": 10, "phrase_id": 2}},'
    ' "tid2p": {"2": "café"}}'
)


def level_1(folder, im2rid='"1": [5]', queries='"1": [2]', encoding="utf-8"):
    (folder / "test_region_description.json").write_text(REGIONS % im2rid, encoding)
    (folder / "level1_im2p.json").write_text(f"{{{queries}}}")
    (folder / "level_1.txt").write_text("1:\n\t2: [1, 1, 10, 10, 0.5]\n")
    return folder / "level_1.txt", folder


@pytest.mark.parametrize(
    "im2rid", ['"1": 5', '"1": [5.0]', '"1": ["5", 6]', '"1": [5.,],', '"1": [5], "2": null']
)
def test_other_spellings_of_an_id_list(matlab, tmp_path, im2rid):
    inputs = level_1(tmp_path, im2rid, '"1": 2.0')
    assert assert_same_outcome(matlab, "nlvd", *inputs).metrics["gAP@0.5"] == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"im2rid": '"1": [5],,'}, "file:json"),
        ({"encoding": "latin-1"}, "file:encoding"),
        ({"im2rid": '"01": [5]'}, "nlvd:annotationLayout"),
        ({"im2rid": '"1.jpg": [5]'}, "nlvd:annotationLayout"),
        ({"im2rid": '"1": [true]'}, "nlvd:annotationLayout"),
        ({"queries": '"image1": [2]'}, "nlvd:annotationLayout"),
    ],
)
def test_faulty_annotations(matlab, tmp_path, change, cause):
    assert_same_refusal(matlab, "nlvd", *level_1(tmp_path, **change), cause)


@pytest.mark.parametrize("pred", [PRED.parent, PRED.with_name("typo.txt"), "x" * 300])
def test_a_wrong_result_path_is_named_before_the_level(matlab, pred):
    assert_same_refusal(matlab, "nlvd", pred, GT, "file:missing")


@pytest.mark.parametrize("gt", [GT.parent, GT / "level1_im2p.json", "x" * 300])
def test_a_wrong_annotation_path_says_which_folder_to_give(matlab, gt):
    with pytest.raises(twinbench.InputError, match="the folder that holds") as in_python:
        twinbench.evaluate("nlvd", PRED, gt)
    with pytest.raises(MatlabError) as in_matlab:
        matlab.run("twinbench.evaluate('nlvd', pred, gt);", pred=PRED, gt=gt)
    assert str(in_python.value) in str(in_matlab.value)
    assert in_matlab.value.identifier == in_python.value.identifier


def test_a_dataset_is_not_ground_truth(matlab):
    with pytest.raises(twinbench.InputError, match="must be an annotation folder"):
        twinbench.evaluate("nlvd", PRED, nlvd_dataset(root=ROOT))
    with pytest.raises(MatlabError, match="must be an annotation folder"):
        matlab.run(
            "twinbench.evaluate('nlvd', pred, nlvd_dataset('root', root));", pred=PRED, root=ROOT
        )


def test_the_writer_refuses_an_id_that_scoring_would(matlab, tmp_path):
    with nlvd_test(nlvd_dataset("vg_v1", "test", ROOT), tmp_path) as test:
        with pytest.raises(twinbench.InputError, match="4294967295"):
            test.set_results(7, [2**32], [[]])
        test.set_results(7, [2**32 - 1], [[]])
    with pytest.raises(MatlabError, match="4294967295"):
        matlab.run(
            "test = nlvd_test(nlvd_dataset('vg_v1', 'test', root), folder);"
            "test.set_results(7, 2^32, {[]});",
            root=ROOT,
            folder=tmp_path / "twin",
        )
    matlab.run("test.finish();")


def test_toolbox_arguments_as_matlab_users_write_them(matlab, tmp_path):
    shutil.copytree(GT, tmp_path / "annotations" / "vg_v1")
    shutil.copytree(PRED.parent, tmp_path / "results" / "vg_v1" / "run")
    expected = twinbench.evaluate("nlvd", PRED, GT).metrics["gAP@0.5"]
    assert eval_detection(PRED, [], [], [], [], [], [], [], tmp_path)[0][1] == expected

    output = tmp_path / "results" / "vg_v1" / "run" / "test_level0_AP.txt"
    nlvd_evaluation("run", "vg_v1", 0, root=tmp_path)
    written = output.read_bytes()
    output.unlink()
    matlab.run("nlvd_evaluation('run', 'vg_v1', 0, [], root);", root=tmp_path)
    assert output.read_bytes() == written


@pytest.mark.parametrize("name", ["nlvd_evaluation", "eval_detection", "eval_localization"])
def test_a_bare_call_shows_the_usage(matlab, name):
    with pytest.raises(MatlabError, match=f"Call {name}"):
        matlab.run(f"{name}();")
