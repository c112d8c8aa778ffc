import shutil

import numpy as np
import pytest
from scipy.io import loadmat

from support import FIXTURES
from support.bridge import MatlabError
from twinbench import InputError, nlvd

CASES = FIXTURES / "nlvd"


@pytest.fixture
def root(tmp_path):
    shutil.copytree(CASES / "three-images", tmp_path / "annotations" / "vg_v1")
    return tmp_path


@pytest.fixture(params=["python", "matlab"])
def call(request):
    """Call a toolbox function in one language, which must give the same answers as the other."""
    if request.param == "python":
        return lambda name, *args, nargout: getattr(nlvd, name)(*args)
    return request.getfixturevalue("matlab").call


def test_nlvd_evaluation_writes_the_published_text_files(call, root):
    folder = root / "results" / "vg_v1" / "run"
    folder.mkdir(parents=True)
    shutil.copy(CASES / "missing-image" / "level_0.txt", folder)
    shutil.copy(CASES / "ties-and-dummy" / "level_1.txt", folder)
    call("nlvd_evaluation", "run", None, False, None, root, nargout=0)
    assert (folder / "test_ACC.txt").read_bytes() == (
        b"0.667 0.667 0.667 0.667 0.667 0.667 0.333 \n"
        b"topOverlap median: 0.600 \ntopOverlap mean: 0.533 \n"
    )
    assert (folder / "test_level0_AP.txt").read_bytes() == (
        b"threhshold: 0.3\tgAP: 0.833333\tmAP: 0.916667\n"
        b"threhshold: 0.5\tgAP: 0.833333\tmAP: 0.916667\n"
        b"threhshold: 0.7\tgAP: 0.500000\tmAP: 0.416667\n"
    )
    assert b"0.5\tgAP: 0.225000\tmAP: 0.500000\n" in (folder / "test_level1_AP.txt").read_bytes()
    assert len(list(folder.iterdir())) == 5


def test_nlvd_evaluation_refuses_a_title_without_results(call, root):
    with pytest.raises((InputError, MatlabError), match=r"has no level_0\.txt"):
        call("nlvd_evaluation", "typo", None, None, None, root, nargout=0)


def test_localization_uses_given_thresholds_to_the_last_bit(call, root):
    file, thresholds = CASES / "order-and-repeats" / "level_0.txt", np.array([0.3, 0.5])
    arguments = [None, None, None, True, thresholds, np.array([1.0, 2.0]), root]
    top, accuracy = call("eval_localization", file, *arguments, nargout=2)
    # Each hit of image 1 weighs 4/3 and that of image 2 weighs 1, out of 6 lines.
    expected = (np.array([[2, 3], [1, 2]]) * 4 / 3 + 1) / 6
    np.testing.assert_allclose(accuracy, expected)
    np.testing.assert_allclose(np.ravel(top["data"]), [0, 1, 0.3, 1, 0])
    folder = root / "results" / "vg_v1" / "sample_test_matlab"
    np.testing.assert_allclose(loadmat(folder / "test_ACC.mat")["ACC"], expected)
    saved = loadmat(folder / "test_topOverlap.mat")["topOverlap"][0, 0]
    assert (saved["data"].shape, saved["median"].item()) == ((1, 5), 0.3)


def test_detection_gives_curves_in_string_order_with_gaps(call, root):
    file = root / "any name.txt"
    file.write_text("1:\n\t10: [1, 1, 2, 2, 0.9] [21, 21, 30, 30, 0.8]\n\t100:\n\t2:\n\t77:\n")
    arguments = [None, None, None, None, None, True, 0.5, root]
    global_ap, curves, mean_ap, texts = call("eval_detection", file, *arguments, nargout=4)
    np.testing.assert_allclose(
        [global_ap, mean_ap], np.reshape([1 / 4, 1 / 8], np.shape([global_ap, mean_ap]))
    )
    np.testing.assert_allclose(np.ravel(curves[0]["REC"]), [0, 1 / 2])
    assert ["".join(text["text_id"]) for text in texts[0]] == ["10", "", "2"]

    folder = root / "results" / "vg_v1" / "sample_test"
    whole = loadmat(folder / "test_level0_th0.5_global_PR.mat")["global_PREC_REC"][0, 0]
    np.testing.assert_allclose(whole["PREC"], [[0], [1 / 2]])
    saved = loadmat(folder / "test_level0_th0.5_text_PR.mat")["text_PREC_REC"]
    assert saved.shape == (1, 3)
    np.testing.assert_allclose(saved[0, 0]["REC"], [[0], [1]])


def test_saved_curves_never_overwrite_each_other(call, root):
    arguments = [0, None, None, None, None, True, np.array([0.5, 0.52]), root]
    with pytest.raises((InputError, MatlabError), match="clash"):
        call("eval_detection", CASES / "missing-image" / "level_0.txt", *arguments, nargout=1)
