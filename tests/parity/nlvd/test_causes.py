"""NLVD's causes: planted faults, mends that are scored anew, and drawings."""

import random

import pytest

import twinbench
from naive import nlvd as naive
from support.parity import assert_same_outcome, assert_same_tables

TABLES = ["causes", "worst", "shapes", "drawn_facts", "drawn_cells"]
IMAGES, TEXTS, ABSENT = range(1, 9), (1, 2, 3), 4


def box(text, score, down=0, height=20):
    """A box on the region of `text`. The regions are 20 pixels square, and lie in a row."""
    return [11 + down, 30 * text + 1, 10 + down + height, 30 * text + 20, score]


def truth_with(changed):
    truth = {"im2rid": {}, "rid2r": {}, "level1": {}, "tid2p": {"1": "a cup", "2": "a <b>"}}
    for image in IMAGES:
        truth["im2rid"][str(image)] = [10 * image + text for text in TEXTS]
        truth["level1"][str(image)] = [*TEXTS, ABSENT]
        for text in TEXTS:
            region = {"x": 30 * text, "y": 10, "width": 20, "height": 20, "phrase_id": text}
            truth["rid2r"][str(10 * image + text)] = region | (changed if text == 1 else {})
    return truth


def system(level, defect, mended=False):
    """Answer rightly, with a weak spare box, but for one loose box and `defect` on phrase 1."""
    rng, blocks = random.Random(0), []
    for image in IMAGES:
        lines = {}
        for text in TEXTS:
            score = round(rng.uniform(0.4, 0.8), 1)
            lines[text] = [box(text, score), box(text, 0.1, down=100)]
        if level:
            lines[ABSENT] = [box(1, 0.2)]
        lines |= DEFECTS[defect](lines[1][0][4])[mended]
        if image == 1 and not (mended and defect == "loose box"):
            lines[3][0] = box(3, lines[3][0][4], height=6)
        blocks.append((image, [*lines.items()]))
    return blocks


# From the score of phrase 1's right box: the faulty lines, and those lines once they are mended.
DEFECTS = {
    "no answer": lambda s: ({1: []}, {1: [box(1, 9)]}),
    "right box ranked low": lambda s: ({1: [box(1, s, down=50), box(1, 0.3)]}, {1: [box(1, s)]}),
    "loose box": lambda s: ({1: [box(1, s, height=8), box(1, s, height=7)]}, {1: [box(1, s)]}),
    "another described object": lambda s: ({1: [box(2, s), box(3, s)]}, {1: [box(1, s)]}),
    "box elsewhere": lambda s: ({1: [box(1, s, down=50)]}, {1: [box(1, s)]}),
    "duplicate box": lambda s: ({1: [box(1, s), *[box(1, s, down=1)] * 2]}, {1: [box(1, s)]}),
    "box for an absent phrase": lambda s: ({ABSENT: [box(2, s + 0.1)]}, {ABSENT: []}),
}
AP_ONLY = ("duplicate box", "box for an absent phrase")


def written(folder, level, blocks, changed=None):
    return naive.write_case(folder, truth_with(changed or {}), blocks, level), folder


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize(
    ("level", "defect"), [(k, d) for k in (0, 1) for d in DEFECTS if k or d not in AP_ONLY]
)
def test_the_first_cause_names_a_planted_fault(matlab, tmp_path, level, defect, protocol):
    given = written(tmp_path, level, system(level, defect))
    if protocol == "published":
        report = assert_same_outcome(matlab, "nlvd", *given)
        assert_same_tables(matlab, report, TABLES)
    else:
        report = twinbench.evaluate("nlvd", *given, protocol=protocol)
    causes, metric = report.table("causes"), "gAP@0.5" if level else "acc@0.5"
    assert (causes["cause"][0], causes["metric"][0]) == (defect, metric)
    assert causes["mended"] - causes["regained"] == pytest.approx(report.metrics[metric])
    assert report.table("worst")["cause"][0] == defect

    truth, blocks = truth_with({}), system(level, defect, mended=True)
    if level and defect == "no answer":
        # A region of a phrase that is not asked is left out.
        truth, blocks = truth_with({"phrase_id": 99}), system(level, defect)
    mended = naive.metrics(truth, blocks, level, protocol)
    assert causes["mended"][0] == pytest.approx(mended[metric], abs=1e-12)


@pytest.mark.parametrize(
    ("level", "cause", "region", "answer"),
    [
        (0, "empty true box", {"height": 0}, box(1, 0.3, height=0)),
        (1, "empty true box", {"height": 0}, box(1, 0.3, height=0)),
        (0, "top edge", {"y": -2}, box(1, 0.3, down=-12)),
    ],
)
def test_a_true_box_may_cost_a_perfect_answer(matlab, tmp_path, level, cause, region, answer):
    blocks = [(i, [(1, [answer]), (2, [box(2, 0.9)]), (3, [box(3, 0.9)])]) for i in IMAGES]
    report = assert_same_outcome(matlab, "nlvd", *written(tmp_path, level, blocks, region))
    assert_same_tables(matlab, report, TABLES)
    first = [column[0] for column in report.table("causes").values()]
    assert first[:3] + first[4:] == [cause, 8, 24, pytest.approx(1), pytest.approx(1 / 3)]


@pytest.mark.parametrize("level", [0, 1])
def test_a_perfect_system_has_no_cause(matlab, tmp_path, level):
    blocks = [(image, [(text, [box(text, 1)]) for text in TEXTS]) for image in IMAGES]
    report = assert_same_outcome(matlab, "nlvd", *written(tmp_path, level, blocks))
    assert_same_tables(matlab, report, TABLES)
    assert report.table("causes")["cause"] == report.table("worst")["item"] == []


def test_level_0_explains_gap_if_it_has_no_accuracy_at_a_half(matlab, tmp_path):
    given = written(tmp_path, 0, system(0, "duplicate box"))
    report = assert_same_outcome(matlab, "nlvd", *given, ranks=[2])
    assert_same_tables(matlab, report, ["causes"])
    assert {*report.table("causes")["metric"]} == {"gAP@0.5"}


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize("level", [0, 1])
def test_whatever_is_lost_has_a_cause(tmp_path, level, protocol):
    explained = 0
    for seed in range(40):
        truth, blocks = naive.random_case(seed)
        if expected := naive.metrics(truth, blocks, level, protocol):
            result = naive.write_case(tmp_path, truth, blocks, level)
            tables = twinbench.evaluate("nlvd", result, tmp_path, protocol=protocol)._tables()
            causes, score = tables["causes"](), expected["gAP@0.5" if level else "acc@0.5"]
            assert causes["mended"] - causes["regained"] == pytest.approx(score), seed
            assert (causes["regained"] >= 0).all(), seed
            assert (causes["mended"] < 1 + 1e-12).all(), seed
            assert causes["regained"].any() == (score < 1 - 1e-12), seed
            assert {*tables["worst"]()["cause"]} <= {*causes["cause"]}, seed
            if not level:
                assert causes["regained"].sum() == pytest.approx(1 - score), seed
            explained += causes["regained"].any()
    assert explained > 15


def mended_line(boxes, true, others, cause):
    """Mend one cause in a line of `boxes` by falling score; for no answer, list the true boxes."""
    kinds, unfound, moves = [], [*range(len(true))], {}
    overlaps = [[naive.iou(one, t) for t in true] for one in boxes]
    for one, ious in zip(boxes, overlaps, strict=True):
        if not true:
            kinds.append("box for an absent phrase")
        elif max(ious) > 0.5 and ious.index(max(ious)) in unfound:
            kinds.append("correct")
            unfound.remove(ious.index(max(ious)))
        elif max(ious) >= 0.1:
            kinds.append("duplicate box" if max(ious) > 0.5 else "loose box")
        elif any(naive.iou(one, other) > 0.5 for other in others):
            kinds.append("another described object")
        else:
            kinds.append("box elsewhere")
    for k, ious in enumerate(overlaps):
        if kinds[k] == "loose box" and ious.index(max(ious)) in unfound:
            moves[k] = unfound.pop(unfound.index(ious.index(max(ious))))
    for k, kind in enumerate(kinds):
        if kind in ("another described object", "box elsewhere") and unfound:
            moves[k] = unfound.pop()
    if cause == "no answer":
        return unfound
    if "correct" in kinds and not moves:
        best = boxes[kinds.index("correct")]
        above = sum(one[4] > best[4] for one in boxes)
        kinds[:above] = ["right box ranked low"] * above
        if above and cause == "right box ranked low":
            return [[*best[:4], boxes[0][4]], *(one for one in boxes[above:] if one is not best)]
    kept = [k for k, kind in enumerate(kinds) if kind != cause or k in moves]
    return [[*true[moves[k]], boxes[k][4]] if kinds[k] == cause else boxes[k] for k in kept]


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_mixed_faults_are_mended_as_a_loop_does(tmp_path, protocol):
    rng, truth, seen = random.Random(1), truth_with({}), set()
    for image in IMAGES:
        truth["rid2r"][str(10 * image + 3)]["phrase_id"] = 2  # Phrase 2 has two true boxes.

    def line():
        scores = sorted(rng.choices([0.2, 0.5, 0.7, rng.random()], k=rng.randint(0, 4)))
        places = (rng.choice([(0, 20), (0, 20), (0, 8), (50, 20)]) for _ in scores)
        return [box(rng.choice(TEXTS), score, *next(places)) for score in scores[::-1]]

    def mended(image, text, boxes, cause):
        others = [b for t in TEXTS if t != text for b in naive.true_boxes(truth, image, t)]
        return text, mended_line(boxes, naive.true_boxes(truth, image, text), others, cause)

    for _ in range(8):
        blocks = [(image, [(text, line()) for text in (*TEXTS, ABSENT)]) for image in IMAGES]
        result = naive.write_case(tmp_path, truth, blocks, 1)
        causes = twinbench.evaluate("nlvd", result, tmp_path, protocol=protocol).table("causes")
        for cause, score in zip(causes["cause"], causes["mended"], strict=True):
            again = [(i, [mended(i, *one, cause) for one in lines]) for i, lines in blocks]
            if cause == "no answer":
                left_out = sum(len(unfound) for _, lines in again for _, unfound in lines)
                expected = (
                    naive.metrics(truth, blocks, 1, protocol)["gAP@0.5"] * 24 / (24 - left_out)
                )
            else:
                expected = naive.metrics(truth, again, 1, protocol)["gAP@0.5"]
            assert score == pytest.approx(expected, abs=1e-12), cause
            seen.add(cause)
    assert seen == {*DEFECTS}


def test_a_drawing_has_the_phrase_the_scores_and_the_other_object(tmp_path):
    blocks = [(1, [(1, [box(2, 0.75), box(1, 0.125, down=100)])])]
    report = twinbench.evaluate("nlvd", *written(tmp_path, 0, blocks))
    facts, shapes = report.table("drawn_facts"), report.table("shapes")
    assert dict(zip(facts["label"], facts["text"], strict=True)) == {
        "scores": "0.75, 0.125",
        "found instead": "a <b>",
    }
    assert report.table("worst")["item"] == ["1/1 a cup"]
    corners = zip(
        *(shapes[name][::4] for name in ("role", "label", "faint", "x", "y")), strict=True
    )
    assert [*corners] == [
        ("truth", "", 0, 30, 10),
        ("context", "a <b>", 0, 60, 10),
        ("prediction", "0.75", 0, 60, 10),
        ("prediction", "", 1, 30, 110),
    ]


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_the_boldest_boxes_for_absent_phrases_are_drawn(matlab, tmp_path, protocol):
    # Of 240 negative lines, the best are unsorted, or tied, or follow an empty line.
    absent = range(4, 34)
    truth = truth_with({}) | {"level1": {str(image): [*TEXTS, *absent] for image in IMAGES}}
    lines = {i: {t: [box(min(t, 3), 0.5)] for t in (*TEXTS, *absent)} for i in IMAGES}
    lines[2][8], lines[2][9] = [], [box(1, 0.8, down=2)]
    lines[7][5] = [box(1, 0.1), box(2, 0.9, down=1), box(3, 0.9)]
    lines[8][4] = [box(3, 0.8, down=3)]
    blocks = [(99, [(4, [box(1, 5)])]), *((i, [*own.items()]) for i, own in lines.items())]
    result = naive.write_case(tmp_path, truth, blocks, 1)
    report = assert_same_outcome(matlab, "nlvd", result, tmp_path, protocol=protocol)
    assert_same_tables(matlab, report, TABLES)

    assert report.table("worst")["item"] == ["7/5", "2/9", "8/4", "1/4"]
    shapes = report.table("shapes")
    corners = [*zip(*(shapes[name][::4] for name in ("role", "label", "x", "y")), strict=True)]
    assert [corner[1:] for corner in corners if corner[0] == "prediction"] == [
        ("0.9", 60, 11),
        ("0.8", 30, 12),
        ("0.8", 90, 13),
        ("0.5", 90, 10),
    ]
    assert corners[0] == ("context", "a <b>", 60, 10)


@pytest.mark.parametrize("text", [1, ABSENT])
def test_a_box_that_was_set_aside_is_named_and_not_drawn(matlab, tmp_path, text):
    result, _ = written(tmp_path, 1, [])
    result.write_text(f"1:\n\t2: {box(2, 0.5)}\n\t{text}: [1, 2, nan, 4, nan]\n0:\n")
    report = assert_same_outcome(matlab, "nlvd", result, tmp_path)
    assert_same_tables(matlab, report, TABLES)
    assert "A box could not be used, so it counts as wrong." in report.table("worst")["caption"]
    assert "1e+308" not in report.table("shapes")["label"]
