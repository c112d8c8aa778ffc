import numpy as np
import pytest

import twinbench
from naive import nlvd as naive
from support import FIXTURES
from support.parity import (
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report_or_refusal,
    assert_same_tables,
)

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize("level", [0, 1])
def test_random_inputs(matlab, tmp_path, level, protocol):
    for seed in range(12):
        result = naive.write_case(tmp_path, *naive.random_case(seed), level)
        outcome = assert_same_report_or_refusal(matlab, "nlvd", result, tmp_path, protocol=protocol)
        if isinstance(outcome, twinbench.InputError):
            assert outcome.identifier in ("twinbench:nlvd:noPositives", "twinbench:nlvd:noMatch")
        else:
            names = ["precision_recall", "phrases"] + ["queries"] * (level == 0)
            assert_same_tables(matlab, outcome, names)


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("1:\n", ["published 0", "published 1"]),
        ("1:\n\t2:\n", []),
        ("1:\n\t2: [1, 1, 10, 10, 1]\n", []),
        ("1:\n\t5: [1, 1, 10, 10, 1]\n", ["published 0"]),
        ("", ["published 0", "published 1", "strict 0", "strict 1"]),
    ],
)
def test_inputs_of_one_row_or_none(matlab, tmp_path, text, refused, protocol):
    (pred := tmp_path / "r.txt").write_text(text)
    for level in (0, 1):
        options = {"level": level, "protocol": protocol}
        if f"{protocol} {level}" in refused:
            cause = "nlvd:noPositives" if text else "nlvd:noMatch"
            assert_same_refusal(matlab, "nlvd", pred, GT, cause, **options)
        else:
            assert_same_outcome(matlab, "nlvd", pred, GT, **options)


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize(
    ("texts", "codes"),
    [
        ([[9, 2, 3]], set()),
        ([[9], [2, 3]], {"missing-queries"}),
        ([[9, 2, 2]], {"missing-queries", "repeated-lines"}),
        ([[9, 2, 4]], {"missing-queries", "extra-queries"}),
    ],
)
def test_as_many_lines_as_queries_need_not_be_complete(matlab, tmp_path, texts, codes, protocol):
    region = {"x": 0, "y": 0, "width": 10, "height": 10, "phrase_id": 2}
    truth = {"im2rid": {"7": [1]}, "rid2r": {"1": region}, "tid2p": {}, "level1": {"7": [2, 3, 9]}}
    blocks = [(7, [(text, [[1, 1, 10, 10, text / 10]]) for text in own]) for own in texts]
    result = naive.write_case(tmp_path, truth, blocks, 1)
    report = assert_same_outcome(matlab, "nlvd", result, tmp_path, protocol=protocol)
    assert report.metrics == pytest.approx(naive.metrics(truth, blocks, 1, protocol), abs=1e-12)
    # Only the published protocol completes each block by itself.
    expected = set() if len(texts) > 1 and protocol == "strict" else codes
    assert {note.code for note in report.notes} - {"map-denominator", "tied-scores"} == expected


def test_own_thresholds_and_ranks(matlab):
    options = {"ap_thresholds": [0.65], "acc_thresholds": [0.1 + 0.2, 0.55], "ranks": [20]}
    assert "acc@0.3/top20" in assert_same_outcome(matlab, "nlvd", PRED, GT, **options).metrics


def test_matlab_takes_one_based_rows_in_memory(matlab):
    matlab.run(
        """
        pred = struct('image_id', {1, 2}, 'text_ids', {[2 10], int32(2)}, 'boxes_and_scores', ...
                      {{[1 1 10 10 0.9], single([21 21 30 26 0.8])}, {rows}});
        gt = jsondecode(fileread(fullfile(folder, 'test_region_description.json')));
        report = twinbench.evaluate('nlvd', pred, gt, 'level', 0);
        """,
        rows=np.array([[50, 50, 60, 60, 0.85], [1, 1, 10, 10, 0.7]]),
        folder=GT,
    )
    expected = twinbench.evaluate("nlvd", PRED, GT)
    assert matlab.get("report.metrics") == pytest.approx(expected.metrics, abs=1e-12)
    assert matlab.get("report.signature") == expected.signature


@pytest.mark.parametrize(
    ("pred", "gt", "options", "cause"),
    [
        (PRED.with_name("expected.json"), GT, {}, "nlvd:level"),
        (PRED, GT, {"level": 1, "subset": "val"}, "nlvd:level"),
        (PRED, GT, {"level": 2}, "nlvd:missingData"),
        (PRED, GT / "absent", {}, "nlvd:missingData"),
        (GT / "level_0.txt", GT, {}, "file:missing"),
        (GT, GT, {"level": 0}, "file:missing"),
        (5, GT, {"level": 0}, "nlvd:prediction"),
        (PRED, 5, {}, "nlvd:annotations"),
    ],
)
def test_refusals(matlab, pred, gt, options, cause):
    assert_same_refusal(matlab, "nlvd", pred, gt, cause, **options)


@pytest.mark.parametrize("width", ["null", '"wide"', "[1, 2]", "true"])
def test_a_region_without_a_number_is_refused(matlab, tmp_path, width):
    text = (GT / "test_region_description.json").read_text()
    changed = text.replace('"width": 10', f'"width": {width}', 1)
    (tmp_path / "test_region_description.json").write_text(changed)
    assert_same_refusal(matlab, "nlvd", PRED, tmp_path, "nlvd:annotations")
