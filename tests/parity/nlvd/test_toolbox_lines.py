"""What the toolbox's functions print, to the last blank, and where its data set finds pictures."""

import shutil

import pytest

from support import FIXTURES
from twinbench import nlvd

CASES = FIXTURES / "nlvd"
LOCALIZATION = [
    "ACC 0.667 0.667 0.667 0.667 0.667 0.667 0.333 ",
    "topOverlap median: 0.600 ",
    "topOverlap mean: 0.533 ",
]
DETECTION = [
    "gAP with threshold 0.3 is 0.833333",
    "mAP with threshold 0.3 is 0.916667",
    "gAP with threshold 0.5 is 0.833333",
    "mAP with threshold 0.5 is 0.916667",
    "gAP with threshold 0.7 is 0.500000",
    "mAP with threshold 0.7 is 0.416667",
]


@pytest.fixture
def root(tmp_path):
    shutil.copytree(CASES / "three-images", tmp_path / "annotations" / "vg_v1")
    return tmp_path


@pytest.fixture(params=["python", "matlab"])
def printed(request, capsys):
    """Call a toolbox function in one language, and return the lines that it prints."""

    def in_python(name, *arguments):
        getattr(nlvd, name)(*arguments)
        return capsys.readouterr().out.splitlines()

    def in_matlab(name, *arguments):
        text = request.getfixturevalue("matlab").run(f"{name}(given{{:}});", given=list(arguments))
        # evalc catches standard error too.
        return [line for line in text.splitlines() if not line.startswith("note ")]

    return in_python if request.param == "python" else in_matlab


def test_nlvd_evaluation_announces_each_part(printed, root):
    folder = root / "results" / "vg_v1" / "run"
    folder.mkdir(parents=True)
    shutil.copy(CASES / "missing-image" / "level_0.txt", folder)
    shutil.copy(CASES / "ties-and-dummy" / "level_1.txt", folder)
    assert printed("nlvd_evaluation", "run", None, None, None, root) == [
        "Evaluate localization based on the level_0.txt ",
        *LOCALIZATION,
        "Evaluate detection based on level_0.txt ",
        *DETECTION,
        "Evaluate detection based on level_1.txt ",
        # Its boxes are exact or far off, so the threshold does not matter.
        *(
            f"{name} with threshold {threshold} is {value}"
            for threshold in ("0.3", "0.5", "0.7")
            for name, value in (("gAP", "0.225000"), ("mAP", "0.500000"))
        ),
    ]


def test_the_functions_for_one_file_print_scores_alone(printed, root):
    file = CASES / "missing-image" / "level_0.txt"
    assert printed("eval_localization", file, *[None] * 6, root) == LOCALIZATION
    assert printed("eval_detection", file, *[None] * 7, root) == DETECTION


def test_a_picture_is_sought_in_the_data_sets_folder_and_then_above_it(matlab, root):
    dataset = nlvd.nlvd_dataset("vg_v1", "test", root)
    matlab.run("dataset = nlvd_dataset('vg_v1', 'test', root);", root=root)

    def paths():
        matlab.run("content = dataset.annotation(2);")
        return {dataset.annotation(2)["image_path"], matlab.get("content.image_path")}

    assert paths() == {"2.jpg"}
    for picture in (root / "images" / "2.jpg", root / "images" / "vg_v1" / "2.jpg"):
        picture.parent.mkdir()
        picture.touch()
        assert paths() == {str(picture)}
