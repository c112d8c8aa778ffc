"""What real detectors and label sets give TableBank's reader: each is read rightly, or noted."""

import json
import shutil

import numpy as np
import pytest

import twinbench
from naive import tablebank as naive
from support import FIXTURES
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

DRAWN = FIXTURES / "tablebank" / "drawn-pages"
TABLE, ELSEWHERE = [10, 20, 99, 49], [300, 300, 99, 49]
IMAGES = [{"id": 4, "file_name": "scans/a.1.png"}, {"id": 9, "file_name": "scans/b.png"}]
GT = {"images": IMAGES, "annotations": [{"image_id": k, "bbox": TABLE} for k in (4, 9)]}
EXACT = [{"image_id": k, "bbox": TABLE, "score": 0.95} for k in (4, 9)]
LISTED = [{"id": 1, "name": "text"}, {"id": 2, "name": "table"}, {"id": 3, "name": "figure"}]


def noted(notes):
    return {note.code: note for note in notes}


@pytest.fixture
def score(matlab, tmp_path):
    """Score in both languages, from files and from memory, and return the report of the files."""

    def in_every_way(pred, gt=GT, protocol="strict", **options):
        options["protocol"] = protocol
        files = naive.save(tmp_path, pred=pred, gt=gt)
        report = assert_same_outcome(matlab, "tablebank", *files, **options)
        in_memory = assert_same_outcome(matlab, "tablebank", pred, gt, **options)
        assert (in_memory.metrics, in_memory.signature) == (report.metrics, report.signature)
        return report

    return in_every_way


@pytest.fixture
def problems(matlab, tmp_path):
    def codes(pred, gt=GT, **options):
        files = naive.save(tmp_path, pred=pred, gt=gt)
        files[1] = gt and files[1]
        return list(noted(assert_same_findings(matlab, "tablebank", *files, **options).problems))

    return codes


def layout(table_id, others):
    """Return the two tables, and a box elsewhere for each other category."""
    rest = [{"image_id": 4, "bbox": ELSEWHERE, "score": 1, "category_id": k} for k in others]
    return [one | {"category_id": table_id} for one in EXACT] + rest


def test_without_the_option_every_category_counts_and_is_listed(score, problems):
    pred, gt = layout(2, [1, 1, 1, 7]), GT | {"categories": LISTED}
    report = score(pred, gt)
    assert report.metrics["precision"] == 2 / 6
    assert (
        "1 (text) has 3, 2 (table) has 2, 7 has 1."
        in noted(report.notes)["several-categories"].message
    )
    assert problems(pred, gt) == problems(pred, None) == ["several-categories"]
    assert problems(EXACT, gt | {"annotations": pred}) == ["several-true-categories"]
    assert "categories" not in report.signature


@pytest.mark.parametrize("chosen", ["table", "2"])
def test_categories_choose_on_both_sides(score, problems, chosen):
    annotations = layout(2, [3, 3])
    annotations[-1]["segmentation"] = {"counts": "a", "size": [1, 1]}
    pred, gt = layout(2, [1, 1, 3]), GT | {"categories": LISTED, "annotations": annotations}
    pred[-1]["bbox"] = None
    report = score(pred, gt, categories=chosen)
    assert (report.metrics["f1"], report.metrics["n_pred"]) == (1, 2)
    assert {n.code: n.count for n in report.notes} == {
        "other-categories": 2,
        "other-annotations": 2,
    }
    assert f"|categories:{chosen}|" in report.signature
    assert (
        problems(pred, gt, categories=chosen)
        == problems(layout(2, [1]), None, categories=chosen)
        == []
    )


def test_a_model_may_number_its_own_way_against_tables_alone(score, problems):
    gt = {
        "images": IMAGES,
        "annotations": layout(1, []),
        "categories": [{"id": 1, "name": "table"}],
    }
    assert score(layout(5, [1, 2]), gt, categories="5").metrics["f1"] == 1
    assert score(layout("table", ["text"]), gt, categories="table").metrics["f1"] == 1
    assert problems(layout(5, [2]), gt, categories="table") == ["no-chosen-category"]
    assert noted(score(EXACT, gt, categories="table").notes)["no-category"].count == 2


@pytest.mark.parametrize("chosen", ["tabel", "8"])
def test_an_unknown_category_is_refused_with_the_choices(matlab, chosen):
    gt = GT | {"categories": LISTED, "annotations": layout(2, [1])}
    error = assert_same_refusal(matlab, "tablebank", EXACT, gt, "options:value", categories=chosen)
    assert "1 (text), 2 (table), 3 (figure)" in str(error)


def test_labels_by_page_are_categories(matlab):
    boxes = np.array([[10.0, 20, 109, 69], [300, 300, 399, 349]])
    page = {"boxes": boxes, "scores": np.ones(2), "labels": np.array([5, 6])}
    for options, precision in [({}, 0.5), ({"categories": "5"}, 1)]:
        evaluator = twinbench.Evaluator("tablebank", GT, **options)
        evaluator.update({4: page})
        matlab.run(
            "evaluator = twinbench.Evaluator(inputs{:}); evaluator.update(page);",
            inputs=["tablebank", GT, *sum(options.items(), ())],
            page=page | {"image_id": 4},
        )
        report = evaluator.compute()
        assert report.metrics["precision"] == precision
        assert json.loads(matlab.get("twinbench.to_json(evaluator.compute())")) == json.loads(
            report.to_json()
        )


def test_strict_takes_the_box_around_an_outline(score):
    # The third point lies halfway down the right side.
    outline = [10, 20, 109, 20, 109, 44, 109, 69, 10, 69]
    gt = GT | {"annotations": [EXACT[0] | {"segmentation": [outline]}, EXACT[1]]}
    strict, published = score(EXACT, gt), score(EXACT, gt, "published")
    assert strict.metrics["f1"] == strict.metrics["area_f1"] == 1
    assert published.metrics["recall"] == (25 / 50 + 1) / 2
    assert noted(published.notes)["outline-corners"].count == 1
    assert twinbench.audit("tablebank", EXACT, gt).touched["outline-corners"] == ["4"]
    outline[7] = 90
    assert score(EXACT, gt).signature != strict.signature


@pytest.mark.parametrize("seed", range(10))
def test_outlines_from_any_corner_are_their_boxes_under_strict(seed):
    pred, gt, _ = naive.generate(seed)
    wanted = naive.strict(pred, gt)
    rng = np.random.default_rng(seed)
    for outline in (o for one in gt["annotations"] for o in one.get("segmentation", [])):
        points = np.reshape(outline, (4, 2))
        outline[:] = (
            rng.permutation([*points, *[points.mean(axis=0)] * rng.integers(3)]).ravel().tolist()
        )
    metrics = twinbench.evaluate("tablebank", pred, gt, protocol="strict").metrics
    assert {key: metrics[key] for key in wanted} == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"iscrowd": 1}, "crowd-tables"),
        ({"ignore": True}, "crowd-tables"),
        ({"segmentation": [[10, 20, 10, 69, 109, 69], [0, 0, 0, 5, 5, 5]]}, "several-outlines"),
        ({"segmentation": [[10, 20, 10, 69, 111, 69]]}, "unused-bbox"),
    ],
)
def test_what_the_truth_says_in_vain_is_noted(score, fields, code):
    gt = GT | {"annotations": [EXACT[0] | fields, EXACT[1] | {"iscrowd": 0}]}
    assert noted(score(EXACT, gt).notes)[code].count == 1


def test_plain_input_draws_no_note(score):
    assert score(EXACT).notes == ()


@pytest.mark.parametrize("fields", [{}, {"score": None}, {"score": []}, {"confidence": 0.01}])
def test_a_detection_without_a_score_counts_as_1_with_a_note(score, fields):
    unscored = {"image_id": 4, "bbox": ELSEWHERE} | fields
    report = score([*EXACT, unscored])
    assert (report.metrics["precision"], noted(report.notes)["missing-scores"].count) == (2 / 3, 1)


def test_only_a_file_in_which_some_lack_a_score_is_unfit(score, problems):
    unscored = {"image_id": 4, "bbox": ELSEWHERE}
    assert problems([*EXACT, unscored]) == ["missing-scores"]
    assert noted(score([unscored] * 2).notes)["no-scores"].count == 2
    assert problems([unscored] * 2) == []


def test_dropped_detections_are_counted_and_min_score_is_named(score):
    pred = [EXACT[0] | {"score": 0.6}, EXACT[1] | {"score": 80}]
    by_default, chosen = noted(score(pred).notes), noted(score(pred, min_score=70).notes)
    for note in (
        by_default["no-score-threshold"],
        by_default["score-range"],
        chosen["below-min-score"],
    ):
        assert (note.count, "min_score" in note.message) == (1, True)
    assert "score-range" not in chosen


def with_ids(*ids):
    return [EXACT[0] | {"image_id": one} for one in ids]


@pytest.mark.parametrize("ids", [("a.1", "b"), ("a.1.png", "scans/b.png"), (4, "b.png")])
def test_a_file_name_may_stand_for_the_id(score, problems, ids):
    report = score(with_ids(*ids, "c"))
    assert report.metrics["f1"] == 1
    assert noted(report.notes)["named-images"].count == 2 - (4 in ids)
    assert noted(report.notes)["unknown-images"].message.endswith("image c.")
    assert problems(with_ids(*ids)) == problems(with_ids(*ids), None) == []


def test_numbers_are_file_names_only_if_none_is_an_id(matlab, score, problems):
    def named(*names):
        return GT | {
            "images": [one | {"file_name": n} for one, n in zip(IMAGES, names, strict=True)]
        }

    assert score(with_ids(70, "0071"), named("0070.jpg", "0071.jpg")).metrics["f1"] == 1
    assert score(with_ids(9, 10), named("9.jpg", "10.jpg")).metrics["recall"] == 0.5
    assert problems(with_ids(9, 10), named("9.jpg", "10.jpg")) == ["numbered-files"]
    inputs = with_ids(70, 72), named("70.jpg", "71.jpg")
    error = assert_same_refusal(matlab, "tablebank", *inputs, "tablebank:noMatch")
    assert "is 70, and the ground truth's is 4 (70.jpg)" in str(error)
    twice = score(with_ids("p.png", "p"), named("p.png", "p.jpg"))
    assert (twice.metrics["precision"], twice.metrics["recall"]) == (0.5, 0.5)
    assert "several files have that name" in noted(twice.notes)["set-aside"].message


def test_what_jsonencode_writes_scores_as_the_clean_files(matlab, tmp_path, score, problems):
    outline, line = [10, 20, 10, 69, 109, 69, 109, 20], [10, 20, 109, 20]
    image, table = IMAGES[0], EXACT[0] | {"segmentation": [outline], "category_id": 2}
    found = table | {"bbox": [10, 25, 99, 44]}
    lines, flat = naive.save(
        tmp_path,
        lines=[{"image_id": 4, "horizontal": [line]}],
        flat={"image_id": 4, "horizontal": line},
    )
    gt = {"images": [image], "annotations": [table], "categories": LISTED[1:2]}
    clean = score([found], gt, lines_file=lines, categories="table")
    assert clean.metrics["f1"] == 1

    gt = {
        "images": image,
        "annotations": table | {"segmentation": outline},
        "categories": LISTED[1],
    }
    collapsed = score(found, gt, lines_file=flat, categories="table")
    assert (collapsed.metrics, collapsed.signature) == (clean.metrics, clean.signature)
    assert noted(collapsed.notes)["collapsed-lists"].count == 6
    assert (problems(found, gt), problems([found], gt)) == (["collapsed-lists"], [])
    matlab.run(
        "report = twinbench.evaluate('tablebank', a, jsondecode(b));", a=[table], b=json.dumps(gt)
    )
    assert matlab.get("report.metrics('f1')") == 1


def test_pages_that_the_lines_file_lacks_or_adds_are_noted(score, tmp_path):
    (lines,) = naive.save(tmp_path, lines=[{"image_id": k, "vertical": []} for k in (4, 5, 6)])
    notes = score(EXACT, lines_file=lines).notes
    assert {note.code: note.count for note in notes} == {"unknown-lines": 2, "unlisted-lines": 1}


def test_an_image_of_another_size_than_the_labels_is_noted(score):
    gt, pred = (json.loads((DRAWN / name).read_bytes()) for name in ("gt.json", "pred.json"))
    for image, height in zip(gt["images"], (260, 520, 9), strict=True):
        image.update(width=260, height=height)
    note = noted(score(pred, gt, images_dir=DRAWN).notes)["other-image-size"]
    assert (note.count, "image 2." in note.message) == (1, True)


@pytest.mark.parametrize(
    "spelling", ["./pred.json", "sub/../pred.json", "link.json", "sub//.././new.json"]
)
def test_one_file_under_two_spellings_cannot_serve_two_subsets(matlab, tmp_path, spelling):
    shutil.copy(DRAWN / "pred.json", tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "link.json").symlink_to(tmp_path / "pred.json")
    preds = [
        tmp_path / ("new.json" if "new" in spelling else "pred.json"),
        f"{tmp_path}/{spelling}",
    ]
    assert_same_refusal(matlab, "tablebank", preds, [DRAWN / "gt.json"] * 2, "tablebank:subsets")


def test_subsets_are_named_after_their_folders_however_the_path_is_spelt(matlab, tmp_path):
    preds = [naive.save(tmp_path / name, pred=EXACT, gt=GT)[0] for name in ("word", "latex")]
    gts = [f"{tmp_path}/word/./gt.json", f"{tmp_path}/latex//gt.json"]
    report = assert_same_outcome(matlab, "tablebank", preds, gts)
    assert report.table("subsets")["subset"] == ["word", "latex", "all"]


def test_the_current_folder_names_no_subset(tmp_path, monkeypatch):
    for folder in (tmp_path, tmp_path / "latex"):
        naive.save(folder, gt=GT)
    monkeypatch.chdir(tmp_path)
    report = twinbench.evaluate("tablebank", [EXACT] * 2, ["gt.json", "latex/gt.json"])
    assert report.table("subsets")["subset"] == ["subset1", "subset2", "all"]
