"""What is repeated, rounded or left out on the way to a score is done alike, or is told."""

import json
import shutil
import warnings

import numpy as np
import pytest

import twinbench
from naive import nlvd as naive
from support import FIXTURES
from support.parity import assert_same_outcome, assert_same_refusal
from twinbench.nlvd import nlvd_dataset, nlvd_test

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"
ROOT = FIXTURES / "nlvd-api"


@pytest.mark.parametrize("level", [0, 1])
def test_dicts_score_as_the_file_that_is_written_from_them(tmp_path, level):
    gt = tmp_path / "annotations" / "vg_v1"
    gt.mkdir(parents=True)
    repeated = 0
    for seed in range(30):
        truth, _ = naive.random_case(seed)
        naive.write_case(gt, truth, [], level)
        dataset, rng = nlvd_dataset("vg_v1", "test", tmp_path), np.random.default_rng(seed)
        with dataset.create_test(str(seed), level) as test:
            pred, blocks = {}, []
            for image in dataset.image_ids:
                asked = test.text_ids(image)
                lefts = {text: rng.choice([0, 6, 60]) for text in [77, *asked[1:]]}
                pred[image] = {
                    t: [[0, x, 9, x + 99, rng.integers(4) / 4]] for t, x in lefts.items()
                }
                test.set_results(image, pred[image])
                rows = {
                    t: (np.array(r) + np.array([1, 1, 1, 1, 0])).tolist()
                    for t, r in pred[image].items()
                }
                blocks.append((image, [(t, rows[t]) for t in [*asked, 77] if t in rows]))
        if (expected := naive.metrics(truth, blocks, level, "published")) is None:
            continue
        evaluator = twinbench.Evaluator("nlvd", gt, level=level)
        evaluator.update(pred)
        from_file = twinbench.evaluate("nlvd", test.result_path, gt)
        for report in (
            from_file,
            evaluator.compute(),
            twinbench.evaluate("nlvd", pred, gt, level=level),
        ):
            assert report.metrics == pytest.approx(expected, abs=1e-12), seed
            assert report.notes == from_file.notes
        repeated += "repeated-lines" in [note.code for note in from_file.notes]
    assert repeated > 8


@pytest.mark.parametrize(
    ("scores", "is_lost"),
    [
        (np.arange(1, 13) * 1e-8, True),
        (1 - np.arange(1, 13) * 1e-8, True),
        (np.log(np.arange(1, 13) * 1e-8), False),
        (np.ones(12), False),
        (np.append(np.arange(1, 10) / 10, [1e-8, 2e-8, 3e-8]), False),
    ],
    ids=["tiny", "saturated", "logarithms", "constant", "a tiny tail"],
)
def test_the_writer_warns_once_where_six_decimals_lose_the_ranking(
    matlab, tmp_path, scores, is_lost
):
    rows = np.column_stack([np.ones((12, 4)), scores])
    dataset = nlvd_dataset("vg_v1", "test", ROOT)
    with warnings.catch_warnings(record=True) as warned, nlvd_test(dataset, tmp_path) as test:
        warnings.simplefilter("always")
        for row in rows:
            test.set_results(7, [3], [row])
    assert [warning.filename for warning in warned] == [__file__] * is_lost
    matlab.run(
        """
        test = nlvd_test(nlvd_dataset('vg_v1', 'test', root), folder);
        said = {};
        for row = rows'
            lastwarn('');
            test.set_results(7, 3, {row'});
            [message, id] = lastwarn();
            said(end + 1:end + strcmp(id, 'twinbench:nlvd:lostRanking')) = {message};
        end
        test.finish();
        """,
        root=ROOT,
        folder=tmp_path,
        rows=rows,
    )
    assert list(matlab.get("said") or []) == [str(warning.message) for warning in warned]


def test_what_the_annotations_leave_out_is_counted(matlab, tmp_path):
    truth = json.loads((GT / "test_region_description.json").read_bytes())
    truth["im2rid"]["2"] += [98, 99]
    truth["level1"] = {"1": [2], "2": [2], "8": [2]}
    file = naive.write_case(tmp_path, truth, [(1, [(2, [[1, 1, 10, 10, 1]])])], 1)
    notes = {note.code: note for note in assert_same_outcome(matlab, "nlvd", file, tmp_path).notes}
    assert (notes["absent-regions"].count, notes["unlisted-images"].count) == (2, 2)
    assert "the first is 98" in notes["absent-regions"].message
    assert "the first is image 3" in notes["unlisted-images"].message


@pytest.mark.parametrize("id_", ["1e15", "1000000000000000", "4294967296", "-1", "-1.0", "1e400"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("subset_splits.json", '{"test": [1, 2, %s]}'), ("level1_im2p.json", '{"1": [2, %s]}')],
)
def test_both_languages_refuse_an_id_out_of_range(matlab, tmp_path, name, content, id_):
    gt = shutil.copytree(GT, tmp_path / "gt")
    (gt / name).write_text(content % id_)
    is_layout = name == "subset_splits.json" or id_ == "1e400"
    cause = "nlvd:annotationLayout" if is_layout else "nlvd:annotations"
    assert_same_refusal(matlab, "nlvd", PRED, gt, cause, level=1)
