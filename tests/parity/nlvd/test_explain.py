"""NLVD's breakdown, drawings and resampling."""

import pickle
import shutil

import numpy as np
import pytest
from PIL import Image

import twinbench
from naive import nlvd as naive
from support.command import run_twinbench
from support.parity import assert_same_outcome, assert_same_report_or_refusal, assert_same_tables
from twinbench.core.contract import scored_items
from twinbench.engine.bootstrap import resampler_of
from twinbench.engine.evaluation import Reading
from twinbench.scorers.nlvd.scoring import score

HOSTILE = '=<b>"café" %d \\n'


def box(x, score, width=10):
    return [1, x + 1, 10, x + width, score]


def truth_of(regions, level1):
    """Regions are (image, text id, x), and 10 pixels square."""
    truth = {"im2rid": {image: [] for image in level1}, "rid2r": {}, "level1": level1}
    for k, (image, text, x) in enumerate(regions):
        truth["im2rid"][str(image)].append(k)
        truth["rid2r"][str(k)] = {"x": x, "y": 0, "width": 10, "height": 10, "phrase_id": text}
    return truth | {"tid2p": {"1": "a cup .", "2": HOSTILE}}


@pytest.fixture
def worked(tmp_path):
    """Phrase 1 ranks five kinds of wrong box among its one hit; phrase 2 is missed."""
    gt = tmp_path / "annotations" / "vg_v1"
    gt.mkdir(parents=True)
    truth = truth_of([(7, 1, 0), (7, 2, 20), (8, 1, 0)], {"7": [1, 2], "8": [1], "9": [1]})
    blocks = [
        (7, [(1, [box(20, 0.9), box(50, 0.8), box(0, 0.6), box(1, 0.5)]), (2, [])]),
        (8, [(1, [box(0, 0.4, width=4), box(0, 0.3, width=3)])]),
        (9, [(1, [box(0, 0.95), box(30, 0.7)])]),
    ]
    return naive.write_case(gt, truth, blocks, 1), gt


def test_each_error_is_counted_and_mended(matlab, worked):
    report = assert_same_outcome(matlab, "nlvd", *worked)
    assert_same_tables(matlab, report, report._tables())
    errors = report.table("errors")
    assert dict(zip(errors["error"], errors["count"], strict=True)) == {
        "poor localization": 2,
        "duplicate": 1,
        "another phrase's region": 1,
        "negative image": 2,
        "background": 1,
        "missed": 1,
    }
    # The hit is fifth. A mended poor box is seventh, and a mended miss first.
    areas = np.array([2 * 2 / 7, 1 / 5, 1 / 4, 1 / 3, 1 / 4])
    assert errors["gAP_regained"] == pytest.approx(np.append(areas, 1 + 2 / 6) / 3 - 1 / 15)
    assert errors["mAP_regained"] == pytest.approx([*(areas - 1 / 5) / 4, 1 / 2])

    bands = report.table("by_frequency")
    assert bands["positive_queries"] == ["1 (rare)", "2 to 4"]
    assert [*bands["mAP"], *bands["recall"]] == pytest.approx([0, 1 / 10, 0, 1 / 2])
    assert report.table("items")["item"] == ["7/1 a cup .", f"7/2 {HOSTILE}", "8/1 a cup ."]
    assert report.table("items")["score"] == pytest.approx([0, 0, 0.4])
    curves = report.table("curves")
    assert [*curves["x"][:3], *curves["y"][:3]] == pytest.approx([0, 1 / 3, 2 / 3, *[2 / 7] * 3])


def test_the_breakdown_takes_the_threshold_nearest_to_a_half(matlab, worked):
    report = assert_same_outcome(matlab, "nlvd", *worked, ap_thresholds=[0.9, 0.35, 0.65])
    assert_same_tables(matlab, report, ["errors"])
    errors = report.table("errors")
    assert (errors["threshold"][0], errors["count"][0]) == (0.35, 1)


def test_drawings_lie_over_the_toolbox_images(matlab, worked, tmp_path):
    picture = tmp_path / "images" / "vg_v1" / "7.jpg"
    picture.parent.mkdir(parents=True)
    Image.new("RGB", (64, 48), "teal").save(picture)
    report = assert_same_outcome(matlab, "nlvd", *worked)
    assert_same_tables(matlab, report, ["worst", "shapes"])
    worst, shapes = report.table("worst"), report.table("shapes")
    pictures = dict(zip(worst["item"], worst["picture"], strict=True))
    assert (pictures["7/1 a cup ."], pictures["8/1 a cup ."]) == (str(picture), "")
    assert worst["width"][worst["item"].index("7/1 a cup .")] == 64
    own = [k for k, item in enumerate(shapes["item"]) if item == "7/1 a cup ."]
    assert [*shapes["x"][own[:8]]] == [0, 10, 10, 0, 20, 30, 30, 20]
    assert [shapes["role"][k] for k in own[3:5]] == ["truth", "prediction"]


@pytest.mark.parametrize("packed", [False, True])
def test_phrases_outlive_their_files(matlab, worked, packed):
    if packed:
        assert run_twinbench("nlvd", "pack", worked[1]).returncode == 0
    report = assert_same_outcome(matlab, "nlvd", *worked)
    evaluator = twinbench.Evaluator("nlvd", worked[1], level=1)
    shutil.rmtree(worked[1])
    assert_same_tables(matlab, report, ["items", "by_phrase"])
    evaluator = pickle.loads(pickle.dumps(evaluator))
    evaluator.update({7: {1: [box(0, 1)]}})
    assert evaluator.compute().table("by_phrase")["phrase"] == ["a cup .", HOSTILE]


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize("level", [0, 1])
def test_random_inputs_are_explained_alike(matlab, tmp_path, level, protocol):
    for seed in range(5):
        result = naive.write_case(tmp_path, *naive.random_case(seed), level)
        outcome = assert_same_report_or_refusal(
            matlab, "nlvd", result, tmp_path, protocol=protocol, bootstrap=8
        )
        if isinstance(outcome, twinbench.InputError):
            assert outcome.identifier in ("twinbench:nlvd:noPositives", "twinbench:nlvd:noMatch")
        else:
            assert_same_tables(matlab, outcome, outcome._tables())
            assert min(outcome.table("errors")["gAP_regained"]) > -1e-12


@pytest.mark.parametrize(
    "line", ["", "[1, 1, 10, 10, 1]", "[1, 41, 10, 50, 1]", "[1, 1, 10, 3, 1]"]
)
def test_one_image_with_one_box_or_none(matlab, tmp_path, line):
    result = naive.write_case(tmp_path, truth_of([(7, 3, 0)], {"7": [3]}), [], 0)
    result.write_text(f"7:\n\t3: {line}\n")
    report = assert_same_outcome(matlab, "nlvd", result, tmp_path, bootstrap=3)
    assert_same_tables(matlab, report, report._tables())
    assert report.table("items")["item"] == ["7/3"]
    assert "few-units" in [note.code for note in report.notes]


def repeated(truth, blocks, weights):
    """Return the truth and the blocks of a resample."""
    times = dict(zip(sorted(map(int, truth["im2rid"])), map(int, weights), strict=True))
    copies = {image: [image * 10 + k for k in range(n)] for image, n in times.items()}
    return (
        truth
        | {
            name: {str(copy): truth[name][str(i)] for i in copies for copy in copies[i]}
            for name in ("im2rid", "level1")
        },
        [(copy, lines) for image, lines in blocks for copy in copies.get(image, [])],
    )


def scored_phrases(truth, blocks, level):
    """Return the text ids of the published protocol's entries, and of the positive ones."""
    known = [(image, lines) for image, lines in blocks if str(image) in truth["im2rid"]]
    entries = [(i, t) for i, lines in naive.completed(truth, known, level) for t, _ in lines]
    return {t for _, t in entries}, {t for i, t in entries if naive.true_boxes(truth, i, t)}


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize("level", [0, 1])
def test_weights_equal_repeated_images(tmp_path, level, protocol):
    rng, compared = np.random.default_rng(0), 0
    for seed in range(80):
        truth, blocks = naive.random_case(seed)
        if protocol == "published":
            # Copies of a box stand together, which a file can say only if no scores tie.
            for row in (row for _, lines in blocks for _, rows in lines for row in rows):
                row[4] = rng.uniform(0.1, 1)
        if naive.metrics(truth, blocks, level, protocol) is None:
            continue
        result = naive.write_case(tmp_path, truth, blocks, level)
        report = twinbench.evaluate("nlvd", result, tmp_path, protocol=protocol)
        weights = rng.integers(0, 4, len(truth["im2rid"]))
        drawn = repeated(truth, blocks, weights)
        if expected := naive.metrics(*drawn, level, protocol):
            if protocol == "published":
                asked, positive = scored_phrases(*drawn, level)
                left_out = asked & (scored_phrases(truth, blocks, level)[1] - positive)
                for key in [key for key in expected if key.startswith("mAP")]:
                    expected[key] *= len(asked) / len(asked - left_out)
            values = resampler_of(report, [*expected])(weights[None].astype(float))[0]
            assert dict(zip(expected, values, strict=True)) == pytest.approx(expected), seed
            compared += 1
    assert compared > 25


def test_matlab_resamples_every_metric_alike(matlab, tmp_path):
    result = naive.write_case(tmp_path, *naive.random_case(5), 0)
    report = assert_same_outcome(matlab, "nlvd", result, tmp_path, protocol="strict")
    weights = np.random.default_rng(0).integers(1, 4, (3, len(report.table("units")["unit"])))
    matlab.run(
        "score = twinbench.engine.bootstrap.resampler_of(report, report.ordered_keys);",
        weights=weights.astype(float),
    )
    ours = resampler_of(report, [*report.metrics])(weights.astype(float))
    np.testing.assert_allclose(matlab.get("score(weights)"), ours, atol=1e-12)


@pytest.mark.parametrize("level", [0, 1])
def test_the_scored_columns_are_those_of_the_item_table(matlab, tmp_path, level):
    result = naive.write_case(tmp_path, *naive.random_case(5), level)
    reading = Reading.of("nlvd", result, tmp_path, {})
    expected = reading.report("strict").table("items")
    items = scored_items(score(reading.data, reading.run.under(frozenset())))
    assert items["item"] == expected["item"]
    np.testing.assert_array_equal(items["score"], expected["score"])
    matlab.run(
        "reading = twinbench.engine.evaluation.read_inputs('nlvd', result, gt, {});"
        "scored = twinbench.scorers.nlvd.scoring.score(reading.data, reading.run.under({}));"
        "items = twinbench.core.contract.scored_items(scored);",
        result=str(result),
        gt=str(tmp_path),
    )
    assert matlab.get("items.item'") == expected["item"]
    np.testing.assert_allclose(np.ravel(matlab.get("items.score")), expected["score"], atol=1e-12)
