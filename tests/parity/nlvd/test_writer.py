"""Both writers give the same bytes and errors, and resume any file alike."""

from pathlib import Path

import numpy as np
import pytest

from support import FIXTURES, MatlabError
from twinbench import InputError
from twinbench.nlvd import nlvd_dataset, nlvd_test

ROOT = FIXTURES / "nlvd-api"


@pytest.fixture
def dataset(matlab):
    matlab.run("dataset = nlvd_dataset('vg_v1', 'test', root);", root=ROOT)
    return nlvd_dataset("vg_v1", "test", ROOT)


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("level", [0, 1, 2])
def test_random_detections(matlab, dataset, tmp_path, level):
    random = np.random.default_rng(level)
    matlab.run("test = nlvd_test(dataset, folder, level);", folder=tmp_path / "m", level=level)
    with nlvd_test(dataset, tmp_path / "py", level) as test:
        for image in random.choice(dataset.image_ids, 30).tolist():
            asked = np.array(test.text_ids(image))
            ids = random.choice([3, 12, 40], random.integers(5)) if random.random() < 0.5 else asked
            scales = 10.0 ** random.integers(-7, 13, (len(ids), 5))
            tables = [random.normal(size=(random.integers(4), 5)) * scale for scale in scales]
            test.set_results(image, ids, tables)
            one_based = [table + np.array([1, 1, 1, 1, 0]) for table in tables]
            matlab.run("test.set_results(given{:});", given=[image, ids, one_based])
    matlab.run("test.finish();")
    assert files_in(tmp_path / "m") == files_in(tmp_path / "py")


@pytest.mark.parametrize(
    "given",
    [
        (4, [], []),
        (7, [3], []),
        (7, [1.5], [np.ones((1, 5))]),
        (7, [3], [np.ones((5, 4))]),
        (7, [3], ["12345"]),
        (7, [3], [np.full((1, 5), np.nan)]),
        (7, [3], [np.full((1, 5), 1e16)]),
    ],
)
def test_refusals(matlab, dataset, tmp_path, given):
    with nlvd_test(dataset, tmp_path) as test, pytest.raises(InputError) as python:
        test.set_results(*given)
    with pytest.raises(MatlabError) as twin:
        matlab.run("t = nlvd_test(dataset, to); t.set_results(given{:});", to=tmp_path, given=given)
    assert twin.value.identifier == python.value.identifier
    matlab.run("t.finish();")
    assert files_in(tmp_path) == {"level_0.txt": b""}


@pytest.mark.parametrize(
    ("before", "dropped", "remaining"),
    [
        (b"\xef\xbb\xbf\r\n20:\r\n  12:\r\n\r\n", b"7:\r\n\t12:\r\n", [7, 9]),
        (b"20:\n\t12:\n", b"\0\0\0", [7, 9]),
        (b"9:\n", b"7:\n\t12:\n\0\0\0", [20, 7]),
        (b"7:\n\t3:\n", b"2", [20, 9]),
        (b"\n\n", b"", [20, 7, 9]),
        (b"4:\n\t3:\n7", b"", None),
        (b"my notes\n", b"", None),
        ("20:\n\t12:\n".encode("utf-16"), b"", None),
    ],
)
def test_resuming_files_from_elsewhere(matlab, dataset, tmp_path, before, dropped, remaining):
    def in_python():
        with nlvd_test(dataset, tmp_path, resume=True) as test:
            return test.remaining_image_ids()

    def in_matlab():
        matlab.run("t = nlvd_test(dataset, to, 'resume', true); t.finish();", to=tmp_path)
        return matlab.get("t.remaining_image_ids()").ravel().tolist()

    for resume in (in_python, in_matlab):
        (tmp_path / "level_0.txt").write_bytes(before + dropped)
        if remaining is None:
            with pytest.raises((InputError, MatlabError), match="Cannot resume"):
                resume()
        else:
            assert resume() == remaining
        assert files_in(tmp_path) == {"level_0.txt": before}
