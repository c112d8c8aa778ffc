import copy
import random

import numpy as np
import pytest

import twinbench
from naive import nlvd as naive
from support import FIXTURES

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"


def metrics_or_none(pred, gt, **options):
    try:
        return twinbench.evaluate("nlvd", pred, gt, **options).metrics
    except twinbench.InputError as error:
        if error.identifier not in ("twinbench:nlvd:noPositives", "twinbench:nlvd:noMatch"):
            raise
        return None


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize("level", [0, 1])
def test_random_inputs_score_as_the_naive_rules_do(tmp_path, level, protocol):
    scored = 0
    for seed in range(100):
        truth, blocks = naive.random_case(seed)
        result = naive.write_case(tmp_path, truth, blocks, level)
        expected = naive.metrics(truth, blocks, level, protocol)
        actual = metrics_or_none(result, tmp_path, protocol=protocol)
        assert actual == (expected and pytest.approx(expected, abs=1e-12)), seed
        scored += expected is not None
    assert scored > 50


@pytest.mark.parametrize("level", [0, 1])
def test_protocols_never_differ_without_a_note(tmp_path, level):
    quirks = twinbench.core.catalog.entry("nlvd").quirks_of("published")
    for seed in range(50):
        truth, blocks = naive.random_case(seed)
        result = naive.write_case(tmp_path, truth, blocks, level)
        if naive.metrics(truth, blocks, level, "published") is None:
            continue
        published = twinbench.evaluate("nlvd", result, tmp_path)
        strict = metrics_or_none(result, tmp_path, protocol="strict")
        noted = quirks & {note.code for note in published.notes}
        assert noted or strict == pytest.approx(published.metrics), seed


def test_strict_ignores_the_order_of_images_and_lines(tmp_path):
    for seed in range(40):
        truth, blocks = naive.random_case(seed)
        blocks = [(image, list(dict(lines).items())) for image, lines in dict(blocks).items()]
        before = metrics_or_none(
            naive.write_case(tmp_path, truth, blocks, 0), truth, protocol="strict"
        )
        for sequence in (blocks, *(lines for _, lines in blocks)):
            random.Random(seed).shuffle(sequence)
        after = metrics_or_none(
            naive.write_case(tmp_path, truth, blocks, 0), truth, protocol="strict"
        )
        assert after == (before and pytest.approx(before, abs=1e-12))


def test_rows_in_memory_are_zero_based_and_left_unchanged():
    pred = {
        1: {2: np.array([[0, 0, 9, 9, 0.9]]), "10": [20, 20, 29, 25, 0.8]},
        "2": {2: [[49, 49, 59, 59, 0.85], [0, 0, 9, 9, 0.7]]},
    }
    before = copy.deepcopy(pred)
    report = twinbench.nlvd.evaluate_nlvd(pred, GT, level=0)
    assert report == twinbench.evaluate("nlvd", PRED, GT)
    np.testing.assert_equal(pred, before)


def test_thresholds_and_ranks_choose_the_keys_and_enter_the_signature():
    options = {"ap_thresholds": [0.65], "acc_thresholds": np.array([0.55]), "ranks": (1, 20)}
    report = twinbench.evaluate("nlvd", PRED, GT, **options)
    assert report.metrics == pytest.approx(
        {
            "gAP@0.65": (1 + 2 / 4) / 3,
            "mAP@0.65": (1 + 2 / 3) / 2 / 2,
            "acc@0.55": 2 / 3,
            "acc@0.55/top20": 1,
            "iou_mean": 1.6 / 3,
            "iou_median": 0.6,
        }
    )
    assert "|ap_thresholds:0.65|acc_thresholds:0.55|ranks:1,20|" in report.signature


def test_tables_hold_the_curve_the_phrases_and_the_queries():
    report = twinbench.evaluate("nlvd", PRED, GT, ap_thresholds=0.5)
    curve = report.table("precision_recall")
    np.testing.assert_allclose(curve["score"], [0.9, 0.85, 0.8, 0.7])
    np.testing.assert_allclose(curve["precision"], [1, 1 / 2, 2 / 3, 3 / 4])
    np.testing.assert_allclose(curve["recall"], [1 / 3, 1 / 3, 2 / 3, 1])
    np.testing.assert_equal(report.table("phrases")["text_id"], [2, 10])
    np.testing.assert_allclose(report.table("phrases")["ap"], [5 / 6, 1])
    np.testing.assert_allclose(report.table("queries")["top_iou"], [1, 0.6, 0])


def test_the_fingerprint_follows_the_content_and_not_its_order():
    truth, _ = naive.random_case(5)
    pred = {image: {} for image in truth["im2rid"]}

    def signature(gt):
        return twinbench.evaluate("nlvd", pred, gt, level=0, protocol="strict").signature

    original = signature(truth)
    assert signature({k: dict(reversed(v.items())) for k, v in truth.items()}) == original
    next(iter(truth["rid2r"].values()))["width"] += 1
    assert signature(truth) != original


def test_a_level_against_the_file_name_is_noted():
    notes = twinbench.evaluate("nlvd", PRED, GT, level=1).notes
    assert "other-level" in [note.code for note in notes]
