"""A bad box, line or block costs itself alone, in a file and in memory, in both languages."""

import copy
import json
import random

import numpy as np
import pytest

import twinbench
from naive import nlvd as naive
from support import FIXTURES
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)

GT = FIXTURES / "nlvd" / "three-images"
NAN, FAR, TOP = float("nan"), [900, 900, 901, 901], 1e9


def counts(notes):
    return {note.code: note.count for note in notes}


def whole_answer(seed, level):
    """Return annotations, and blocks that answer each query as often as it is asked."""
    truth, _ = naive.random_case(seed)
    rng = random.Random(seed)

    def boxes():
        starts = rng.choices([1, 4, 7, 61], k=rng.randint(1, 3))
        return [[1, x, 10, x + 99, rng.randint(-99, 99) / 64] for x in starts]

    def asked(image):
        own = [region["phrase_id"] for region in naive.regions(truth, image)]
        return truth["level1"][image] if level else own

    answers = {image: {text: boxes() for text in asked(image)} for image in truth["im2rid"]}
    lines = {
        image: [[t, copy.deepcopy(answers[image][t])] for t in asked(image)] for image in answers
    }
    return truth, [[int(image), own] for image, own in lines.items() if own]


def spoiled(blocks, fault, rng):
    """Return the blocks with one fault, and with sound but wrong boxes in its place."""
    bad, wrong = copy.deepcopy(blocks), copy.deepcopy(blocks)
    b = rng.randrange(len(blocks))
    n = rng.randrange(len(blocks[b][1]))
    k = rng.randrange(len(blocks[b][1][n][1]))
    row, missed = bad[b][1][n][1][k], [wrong[b][1][n][1][k]]
    if fault == "coordinate":
        row[rng.randrange(4)] = NAN
    elif fault in ("score", "lowest score"):
        row[4], missed[0][4] = (NAN, TOP) if fault == "score" else (-np.inf, -TOP)
    elif fault == "short box":
        row.pop()
        missed[0][4] = TOP
    elif fault == "text id":
        bad[b][1][n][0], missed = 2.5, wrong[b][1][n][1]
    else:
        bad[b][0], missed = -3, [box for _, boxes in wrong[b][1] for box in boxes]
    for box in missed:
        box[:4] = FAR
    return bad, wrong


def zero_based(blocks):
    def shifted(row):
        return [value - 1 for value in row[:4]] + row[4:]

    return {i: [(t, [*map(shifted, rows)]) for t, rows in lines] for i, lines in blocks}


def report_in_matlab(matlab, blocks, gt, level, protocol):
    given = [
        [i, [t for t, _ in lines], [np.array(r, float) for _, r in lines]] for i, lines in blocks
    ]
    matlab.run(
        "pred = cell2struct(vertcat(given{:}), {'image_id', 'text_ids', 'boxes_and_scores'}, 2);"
        "report = twinbench.evaluate('nlvd', pred, gt, 'level', level, 'protocol', protocol);",
        given=given,
        gt=gt,
        level=level,
        protocol=protocol,
    )
    return json.loads(matlab.get("twinbench.to_json(report)"))


@pytest.mark.parametrize(
    "fault", ["coordinate", "score", "lowest score", "short box", "text id", "image id"]
)
def test_a_bad_item_scores_as_wrong_boxes_in_its_place(matlab, tmp_path, fault):
    tried = 0
    for seed in range(40):
        level, protocol = seed % 2, ["published", "strict"][seed // 2 % 2]
        truth, blocks = whole_answer(seed, level)
        if len(blocks) < 2 or naive.metrics(truth, blocks, level, protocol) is None:
            continue
        bad, wrong = spoiled(blocks, fault, random.Random(seed))
        expected = pytest.approx(naive.metrics(truth, wrong, level, protocol), abs=1e-12)
        file, options = naive.write_case(tmp_path, truth, bad, level), {"protocol": protocol}
        from_file = twinbench.evaluate("nlvd", file, tmp_path, backend="portable", **options)
        in_memory = twinbench.evaluate("nlvd", zero_based(bad), tmp_path, level=level, **options)
        assert from_file.metrics == in_memory.metrics == expected, seed
        assert counts(from_file.notes) == counts(in_memory.notes)
        assert counts(from_file.notes)["set-aside"] == 1
        tried += 1
        if tried <= 2:
            backend = ["portable", "native"][tried - 1]
            assert_same_outcome(matlab, "nlvd", file, tmp_path, backend=backend, **options)
            if fault != "short box":
                twin = report_in_matlab(matlab, bad, tmp_path, level, protocol)
                assert_same_report(json.loads(in_memory.to_json()), twin)
    assert tried > 15


def test_a_report_with_bad_items_has_its_tables_and_is_not_fit(matlab, tmp_path):
    file = tmp_path / "level_1.txt"
    file.write_bytes(
        b"1:\n\t2: [1, 1, 10, 10, nan] [1.5, 1, 10, 10, 0.9]\n\tten: [21, 21, 30, 30, 0.8]\n\t9:\n"
        b"\t\xff: [1, 1, 2, 2, 0.1]\n2.jpg:\n\t2: [1, 1, 10, 10, 0.7]\n\t10:\n"
        b"3:\n\t9: [1, 1, 10, 10, 0.6]\nseconds: 12\n"
    )
    report = assert_same_outcome(matlab, "nlvd", file, GT)
    # The ranking is wrong, right, wrong, wrong, right, wrong, for four true boxes.
    assert report.metrics["gAP@0.5"] == pytest.approx((1 / 2 + 2 / 5) / 4)
    noted = counts(report.notes)
    assert (noted["set-aside"], noted["extra-queries"], noted["decimal-coordinates"]) == (5, 1, 1)
    assert not noted.keys() & {"missing-images", "missing-queries", "unknown-images"}
    assert_same_tables(matlab, report, ["errors", "items", "worst", "ranking"])
    for gt in (GT, None):
        findings = assert_same_findings(matlab, "nlvd", file, gt)
        assert counts(findings.problems)["twinbench:nlvd:resultLine"] == 5


@pytest.mark.parametrize("line", ["2: [1, 1, nan, 10, 1]", "2: none", "x: [1, 1, 10, 10, 1]"])
def test_a_lone_bad_line_scores_nothing(matlab, tmp_path, line):
    (tmp_path / "level_0.txt").write_text(f"1:\n\t{line}\n")
    report = assert_same_outcome(matlab, "nlvd", tmp_path / "level_0.txt", GT)
    assert set(report.metrics.values()) == {0}


@pytest.mark.parametrize(
    "answers", [None, [[0, 0, 9, 9, 1]], {2: "cup"}, {2: np.ones((2, 4))}, {2: [10**400] * 5}]
)
def test_an_evaluator_takes_an_image_whose_answers_have_another_form(answers):
    evaluator = twinbench.Evaluator("nlvd", GT, level=0)
    evaluator.update({2: answers})
    evaluator.update({3: {9: [0, 0, 9, 9, 0.5]}})
    report = evaluator.compute()
    assert report.metrics["acc@0.5"] == 1 / 2
    assert [note.message.count("Image 2") for note in report.notes if note.code == "set-aside"] == [
        1
    ]


def test_matlab_takes_them_too(matlab):
    matlab.run(
        """
        evaluator = twinbench.Evaluator('nlvd', gt, 'level', 0);
        evaluator.update(struct('image_id', {1, 2, 3}, 'text_ids', {[2 10], '2', 9}, ...
                                'boxes_and_scores', {{[]}, {ones(2, 4)}, {[1 1 10.5 10 0.5]}}));
        report = evaluator.compute();
        """,
        gt=GT,
    )
    pred = {1: None, 2: {"2": np.ones((2, 4))}, 3: {9: [0, 0, 9.5, 9, 0.5]}}
    report = twinbench.evaluate("nlvd", pred, GT, level=0)
    assert (report.metrics["acc@0.5"], counts(report.notes)["fractional-boxes"]) == (1 / 4, 1)
    assert_same_report(
        json.loads(report.to_json()), json.loads(matlab.get("twinbench.to_json(report)"))
    )


def test_a_model_that_gives_only_nan_is_scored(matlab, tmp_path):
    (tmp_path / "level_0.txt").write_text("2:\n" + "\t2: [nan, nan, nan, nan, nan]\n" * 1500)
    report = assert_same_outcome(matlab, "nlvd", tmp_path / "level_0.txt", GT)
    assert (counts(report.notes)["set-aside"], report.metrics["gAP@0.5"]) == (1500, 0)


def test_a_line_past_the_limit_is_one_wrong_box(matlab, tmp_path):
    endless = b"1:\n\t2:" + b" [1, 1, 10, 10, 1]" * 2_200_000
    (tmp_path / "level_0.txt").write_bytes(endless + b"\n\t10: [21, 21, 30, 30, 0.5]\nend")
    report = assert_same_outcome(matlab, "nlvd", tmp_path / "level_0.txt", GT)
    assert (report.metrics["acc@0.5"], report.metrics["gAP@0.5"]) == (1 / 2, 1 / 4)
    messages = {note.code: note.message for note in report.notes}
    assert messages["set-aside"].endswith("line 2.")
    assert messages["skipped-lines"].endswith("line 4.")


@pytest.mark.parametrize(
    ("text", "cause", "advice"),
    [
        ("1.jpg:\n\t2: [1, 1, 10, 10, 1]\n", "nlvd:resultLine", "'1.jpg:' is not an image header"),
        ('"image": 1,\n' * 1000, "limit:faults", "If it is JSON"),
        ("1,2,1,1,10,10,0.5\n", "nlvd:noMatch", "as set_results writes"),
    ],
    ids=["file names", "json", "csv"],
)
def test_a_file_with_no_image_id_is_refused(matlab, tmp_path, text, cause, advice):
    (tmp_path / "level_0.txt").write_text(text)
    assert advice in str(assert_same_refusal(matlab, "nlvd", tmp_path / "level_0.txt", GT, cause))


def test_a_dict_with_no_image_id_is_refused():
    with pytest.raises(twinbench.InputError, match="image number 1 is not a whole number"):
        twinbench.evaluate("nlvd", {"1.jpg": {2: [0, 0, 9, 9, 1]}}, GT, level=0)
