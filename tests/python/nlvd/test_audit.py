"""Each quirk is one switch that works alone."""

import pytest

import twinbench
from naive import nlvd as naive
from twinbench.engine.evaluation import Reading

HIT, ASTRAY = [1, 1, 10, 100], [1, 301, 10, 400]
ONE = [(1, 2, 0, 0)]  # image, text id, x and y of a region of 100 by 10
ANSWER = (2, [[*HIT, 0.5]])

# The regions, the blocks, a metric, and its value with the quirk and without.
CASES = {
    "missing-images": ([*ONE, (3, 2, 0, 0)], [(1, [ANSWER])], "gAP@0.5", 1, 1 / 2),
    "missing-queries": ([*ONE, (1, 3, 0, 0)], [(1, [ANSWER])], "acc@0.5", 1, 1 / 2),
    "repeated-lines": (ONE, [(1, [ANSWER, (2, [[*ASTRAY, 0.1]])])], "gAP@0.5", 1 / 2, 1),
    "extra-queries": (ONE, [(1, [ANSWER, (3, [[*HIT, 0.9]])])], "gAP@0.5", 1 / 2, 1),
    "file-order": (ONE, [(1, [(2, [[*ASTRAY, 0.1], [*HIT, 0.9]])])], "acc@0.5", 0, 1),
    "merge-truth": (
        [*ONE, (1, 2, 4, 0), (1, 2, 8, 0)],
        [(1, [(2, [[1, 5, 10, 104, 0.5]])])],
        "gAP@0.5",
        1,
        1 / 2,
    ),
    "tied-scores": (ONE, [(1, [(2, [[*HIT, 0.5], [*ASTRAY, 0.5]])])], "gAP@0.5", 1, 1 / 2),
    "map-denominator": (ONE, [(1, [ANSWER, (3, [])])], "mAP@0.5", 1 / 2, 1),
    "threshold-0.3": (ONE, [(1, [(2, [[1, 1, 3, 100, 0.5]])])], "acc@0.3", 0, 1),
    "top-edge": ([(1, 2, 0, -2)], [(1, [(2, [[-1, 1, 8, 100, 0.5]])])], "acc@0.5", 0, 1),
}


@pytest.mark.parametrize("quirk", CASES)
def test_a_switch_undoes_its_own_quirk_and_no_other(tmp_path, quirk):
    regions, blocks, key, with_it, without = CASES[quirk]
    truth = {"im2rid": {}, "rid2r": {}, "tid2p": {}, "level1": {}}
    for k, (image, text, x, y) in enumerate(regions):
        truth["im2rid"].setdefault(image, []).append(k)
        truth["rid2r"][k] = {"x": x, "y": y, "width": 100, "height": 10, "phrase_id": text}
    reading = Reading.of("nlvd", naive.write_case(tmp_path, truth, blocks, 0), tmp_path, {})
    for name in CASES:
        # At level 0, only an extra line can bring in a phrase without a true box.
        undoes = name == quirk or (name, quirk) == ("extra-queries", "map-denominator")
        value = reading.report("published", frozenset([name])).metrics[key]
        assert value == pytest.approx(without if undoes else with_it), name


@pytest.mark.parametrize("level", [0, 1])
def test_every_quirk_that_moves_a_score_has_a_note(tmp_path, level):
    moved = set()
    for seed in range(40):
        result = naive.write_case(tmp_path, *naive.random_case(seed), level)
        try:
            audit = twinbench.audit("nlvd", result, tmp_path)
        except twinbench.InputError:
            continue  # Some cases have no positive query to score.
        for name, changes in audit.quirks.items():
            if max(map(abs, changes.values())) > 1e-9:
                assert audit.sentences[name], (seed, name)
                moved.add(name)
    assert len(moved) >= 6
