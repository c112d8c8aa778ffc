"""COCO's three forms, bad items, refusals and mix-ups, alike in both languages."""

import random

import pytest

import twinbench
from naive import coco as naive
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

COUNT, SIDE = 24, 512
NAMES = ["text", "table", "figure"]
_RANDOM = random.Random(0)
BOXES = [[_RANDOM.randrange(5, 60) * 4 for _ in range(4)] for _ in range(COUNT)]
OBJECT = (
    "<object><name> {} </name>{}<bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax>"
    "<ymax>{}</ymax></bndbox></object>"
)


def truth():
    """Return pages with a box each. The categories' ids have a gap, as COCO's have."""
    return {
        "images": [
            {"id": 100 + k, "file_name": f"val/{k:03}.png", "width": SIDE, "height": SIDE}
            for k in range(COUNT)
        ],
        "categories": [
            {"id": one, "name": name} for one, name in zip((1, 2, 7), NAMES, strict=True)
        ],
        "annotations": [
            {"image_id": 100 + k, "category_id": (1, 2, 7)[k % 3], "bbox": box, "area": 5000}
            for k, box in enumerate(BOXES)
        ],
    }


def exact(**changes):
    return [
        one | {"score": 1 - k / 100} | {key: change(k) for key, change in changes.items()}
        for k, one in enumerate(truth()["annotations"])
    ]


def write(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def voc_files(more="<score>0.5</score>"):
    size = f"<size><width>{SIDE}</width><height>{SIDE}</height></size>"
    objects = (
        OBJECT.format(NAMES[k % 3], more, x, y, x + w, y + h)
        for k, (x, y, w, h) in enumerate(BOXES)
    )
    return {f"{k:03}.xml": f"<annotation>{size}{one}</annotation>" for k, one in enumerate(objects)}


def yolo_files(classes=(0, 1, 2), side=SIDE):
    rows = ([x + w / 2, y + h / 2, w, h] for x, y, w, h in BOXES)
    return {
        f"{k:03}.txt": f"{classes[k % 3]} {' '.join(str(one / side) for one in row)} 0.5\n"
        for k, row in enumerate(rows)
    }


def counts(notes):
    return {note.code: note.count for note in notes}


@pytest.mark.parametrize("true_form", ["json", "voc", "yolo"])
def test_the_truth_scores_1_in_each_form(matlab, tmp_path, true_form):
    named = exact(image_id=lambda k: f"{k:03}", category_id=lambda k: NAMES[k % 3])
    listed, gt = naive.save(tmp_path, named, truth())
    classes = {"classes.txt": "\n".join(NAMES)}
    voc, yolo = (
        write(tmp_path / "voc", voc_files()),
        write(tmp_path / "yolo", yolo_files() | classes),
    )
    gt = {"json": gt, "voc": voc, "yolo": yolo}[true_form]
    for pred in (listed, voc, yolo):
        if true_form == "yolo" and pred != yolo:
            assert_same_refusal(matlab, "coco", pred, gt, "coco:size")
            continue
        report = assert_same_outcome(
            matlab, "coco", pred, gt, protocol="strict", categories="table"
        )
        assert (report.metrics["ap"], report.metrics["table/ar"]) == (1, 1)
        assert "text/ap" not in report.metrics
        assert ("ap_small" in report.metrics) == (true_form != "yolo")


def test_json_in_shares_fits_a_yolo_truth(matlab, tmp_path):
    pred = exact(
        image_id=lambda k: f"{k:03}.jpg",
        category_id=lambda k: k % 3,
        bbox=lambda k: [one / SIDE for one in BOXES[k]],
    )
    pred, gt = naive.save(tmp_path, pred, {})[0], write(tmp_path / "gt", yolo_files())
    assert assert_same_outcome(matlab, "coco", pred, gt, box_scale="unit").metrics["2/ap"] == 1


def test_names_file_joins_the_classes_and_is_no_image(matlab, tmp_path):
    pred = write(tmp_path / "pred", yolo_files((2, 0, 1)) | {"obj.txt": "table\n\nfigure \ntext"})
    gt = naive.save(tmp_path, [], truth())[1]
    findings = assert_same_findings(matlab, "coco", pred, gt, names_file=pred / "obj.txt")
    assert (findings.fit, findings.coverage["answered"]) == (True, COUNT)
    assert twinbench.evaluate("coco", pred, gt, names_file=pred / "obj.txt").metrics["ap"] == 1


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        (lambda k: str(100 + k), {}),
        (lambda k: f"{k:03}.png", {"named-images": COUNT}),
        (lambda k: k, {"named-images": COUNT}),
    ],
)
def test_an_image_goes_by_its_id_or_name(matlab, tmp_path, name, notes):
    files = naive.save(tmp_path, {"annotations": exact(image_id=name)}, truth())
    report = assert_same_outcome(matlab, "coco", *files)
    assert (report.metrics["ap"], counts(report.notes)) == (1, {"minus-one": 4} | notes)


def test_names_in_doubt_are_never_silent(matlab, tmp_path):
    gt = truth()
    gt["images"][0]["file_name"], gt["images"][1]["file_name"] = "101.png", "b/002.png"
    files = naive.save(tmp_path, exact(image_id=lambda k: f"{k or 101:03}")[::2], gt)
    found = counts(assert_same_outcome(matlab, "coco", *files).notes)
    assert (found["mixed-names"], found["set-aside"]) == (1, 1)


@pytest.mark.parametrize(
    ("fault", "ap"),
    [
        # The first of 8 texts is lost, so 88 levels are reached, at best with a precision of 7/8.
        ({"bbox": [1, 2, 3]}, 88 / 101 * 7 / 8),
        ({"bbox": [0, 0, 1e10, 1]}, 88 / 101 * 7 / 8),
        ({"score": "high"}, 88 / 101 * 7 / 8),
        ({"score": float("nan")}, 88 / 101 * 7 / 8),
        ({"image_id": 0.5}, 88 / 101),
        ({"category_id": [1]}, 88 / 101),
    ],
)
def test_a_bad_record_earns_nothing_and_is_false_where_it_can_be(matlab, tmp_path, fault, ap):
    first, *others = exact()
    files = naive.save(tmp_path, [first | fault, *others], truth())
    report = assert_same_outcome(matlab, "coco", *files)
    assert (report.metrics["text/ap"], report.metrics["table/ap"]) == pytest.approx((ap, 1))
    assert counts(report.notes) == {"minus-one": 4, "set-aside": 1}
    assert counts(assert_same_findings(matlab, "coco", files[0]).problems) == {
        "twinbench:coco:results": 1
    }


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("000.txt", "\n0 0.5 0.5 0.1\n", "000.txt, line 2: a line needs"),
        ("000.txt", "0 0.5 0.5 0.1 0.1 0.9 7", "000.txt, line 1: a line needs"),
        ("000.txt", "text 0.5 0.5 0.1 0.1 0.9", "000.txt, line 1: a line needs"),
        ("000.txt", "0 0,5 0.5 0.1 0.1\x0c0.9", "000.txt, line 1: a line needs"),
        ("000.xml", "<annotation><object/></annotation>", "000.xml: object 1 "),
        ("000.xml", voc_files("<score>high</score>")["000.xml"], "000.xml: object 1 "),
        ("000.xml", "<annotation>", "000.xml cannot be read as XML"),
        ("000.xml", "<document/>", "000.xml is not VOC XML"),
    ],
)
def test_a_bad_file_costs_a_prediction_itself_alone(matlab, tmp_path, name, text, said):
    files = yolo_files() if name.endswith(".txt") else voc_files()
    folder, gt = write(tmp_path / "a", files | {name: text}), naive.save(tmp_path, [], truth())[1]
    report = assert_same_outcome(matlab, "coco", folder, gt)
    assert report.metrics["text/ar"] == 7 / 8
    assert said in report.notes[-1].message
    if "<score>" not in text:
        with pytest.raises(twinbench.InputError, match=name):
            twinbench.evaluate("coco", [], folder)


@pytest.mark.parametrize("make_files", [yolo_files, voc_files])
def test_a_file_that_cannot_be_read_costs_a_prediction_itself_alone(matlab, tmp_path, make_files):
    folder, gt = write(tmp_path / "a", make_files()), naive.save(tmp_path, [], truth())[1]
    first = min(folder.iterdir())
    first.write_bytes(b"\x1f\x8b is how gzip starts")
    report = assert_same_outcome(matlab, "coco", folder, gt)
    assert report.metrics["text/ar"] == 7 / 8
    assert first.name in report.notes[-1].message
    assert assert_same_findings(matlab, "coco", folder).problems[0].code.endswith(":damaged")
    with pytest.raises(twinbench.InputError, match=first.name):
        twinbench.evaluate("coco", [], folder)


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("images", {"id": 101}),
        ("images", {"id": "100"}),
        ("categories", {"id": 2}),
        ("categories", {"name": "table"}),
        ("annotations", {"bbox": None}),
        ("annotations", {"area": "large"}),
        ("annotations", {"iscrowd": "true"}),
        ("annotations", {"ignore": "yes"}),
    ],
)
def test_a_fault_in_the_truth_is_an_error(matlab, tmp_path, key, change):
    gt = truth()
    gt[key][0] |= change
    assert_same_refusal(matlab, "coco", *naive.save(tmp_path, exact(), gt), "coco:truth")


def test_what_cannot_be_scored_is_refused(matlab, tmp_path):
    pred, gt = naive.save(tmp_path, exact(), truth())
    for options in ({"max_dets": [1, 100]}, {"max_dets": [9, 8, 7]}, {"categories": "chart"}):
        assert_same_refusal(matlab, "coco", pred, gt, "options:value", **options)
    assert_same_refusal(matlab, "coco", gt, pred, "coco:truth")
    assert_same_refusal(matlab, "coco", tmp_path, gt, "coco:folder")
    yolo = write(tmp_path / "yolo", yolo_files())
    assert_same_refusal(matlab, "coco", yolo, gt, "options:value", box_scale="unit")
    (yolo / "classes.txt").write_text("a\na\n")
    assert_same_refusal(matlab, "coco", yolo, gt, "coco:names")
    for changes in ({"image_id": lambda k: f"x{k}"}, {"category_id": lambda _: 0}):
        naive.save(tmp_path, exact(**changes), truth())
        assert_same_refusal(matlab, "coco", pred, gt, "coco:noMatch")
    (yolo / "classes.txt").unlink()
    naive.save(tmp_path, [], truth() | {"images": [{"id": 1, "file_name": "000.png"}]})
    assert_same_refusal(matlab, "coco", yolo, gt, "coco:size")


def test_whatever_is_left_out_or_defaulted_has_a_note(matlab, tmp_path):
    pred, gt = exact(), truth()
    gt["categories"].append({"id": 8})
    gt["annotations"] += [{"image_id": 1, "category_id": 1, "bbox": [0, 0, 0, 0]}]
    changes = [{"image_id": 1}, {"category_id": 3}, {"category_id": 8}, {"category_id": None}]
    pred += [pred[0] | change for change in (*changes, {"score": None, "bbox": [0, 0, 0, 1]})]
    report = assert_same_outcome(matlab, "coco", *naive.save(tmp_path, pred, gt))
    assert counts(report.notes) == {
        **{"score-ties": 2, "minus-one": 4, "missing-scores": 1, "no-category": 1, "no-truths": 1},
        **{"unknown-images": 1, "unknown-categories": 2, "unknown-annotations": 1, "no-area": 1},
        **{"empty-truths": 1, "empty-boxes": 1},
    }
    for nothing in (naive.save(tmp_path, [], truth())[0], write(tmp_path / "empty", {})):
        report = assert_same_outcome(matlab, "coco", nothing, tmp_path / "gt.json", bootstrap=2)
        assert (report.metrics["ap"], counts(report.notes)["no-detections"]) == (0, 1)


@pytest.mark.parametrize(
    ("changes", "code", "said"),
    [
        ({"category_id": lambda k: k % 3}, "renumbered-categories", "counted from 0"),
        ({"image_id": lambda k: 99 + k}, "shifted-ids", "with 1 added"),
        (
            {"bbox": lambda k: [one * 1000 / SIDE for one in BOXES[k]]},
            "box-scale",
            "set box_format to xywh and box_scale to thousand",
        ),
    ],
)
def test_a_mix_up_is_named(matlab, tmp_path, changes, code, said):
    files = naive.save(tmp_path, exact(**changes), truth())
    problems = assert_same_findings(matlab, "coco", *files).problems
    assert said in {note.code: note.message for note in problems}[code]


def test_a_folder_with_a_mix_up_is_not_told_of_options_that_it_lacks(matlab, tmp_path):
    pred, gt = write(tmp_path / "a", yolo_files(side=1)), naive.save(tmp_path, [], truth())[1]
    problems = assert_same_findings(matlab, "coco", pred, gt).problems
    assert counts(problems) == {"yolo-pixels": COUNT, "box-scale": COUNT}
    assert "box_scale" not in problems[1].message


@pytest.mark.parametrize(("word", "recall"), [("1", 1), ("True", 1), (" yes ", 1), ("no", 0.5)])
def test_a_difficult_object_need_not_be_found(matlab, tmp_path, word, recall):
    easy = OBJECT.format("table", "", 0, 0, 9, 9)
    hard = OBJECT.format("table", f"<difficult>{word}</difficult>", 20, 20, 29, 29)
    for side, objects in (("gt", easy + hard), ("pred", easy)):
        (tmp_path / side).mkdir()
        (tmp_path / side / "p.xml").write_text(f"<annotation>{objects}</annotation>")
    pred, gt = tmp_path / "pred", tmp_path / "gt"
    report = assert_same_outcome(matlab, "coco", pred, gt, protocol="strict")
    assert report.metrics["ar@100"] == recall
