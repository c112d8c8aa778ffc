"""What each benchmark of boxes says of a wrong format or scale, alike in both languages."""

import numpy as np
import pytest

from naive import icdar13_inputs, nlvd, tablebank
from speed import box_mixup_trials as trials
from support.parity import assert_same_findings

COUNT = 25


def scene(kind, sizes):
    return trials.scene(np.random.default_rng(0), COUNT, kind, sizes)


def assert_says(findings, codes, reading):
    assert not findings.fit
    assert [note.code for note in findings.problems] == codes
    for note in findings.problems:
        assert f"The boxes hit {COUNT} of {COUNT} true boxes tried" in note.message
        assert f"when read {reading}. As written" in note.message


def scaled(name, of):
    return trials.SCALES[name](of.true, np.tile(of.size, 2))


@pytest.mark.parametrize(
    ("sizes", "scale", "box_format", "codes", "reading"),
    [
        ("same", "pixels", "cxcywh", ["box-format"], "as [centre x, centre y, width, height]"),
        ("same", "another DPI", "xywh", ["box-scale"], "with x multiplied by 0.36 and y by 0.36"),
        ("known", "0 to 1000", "xywh", ["box-scale"], "on a grid from 0 to 1000 over the image"),
        (
            "known",
            "padded square of 416",
            "yxhw",
            ["swapped-axes", "box-scale"],
            "as [y, x, height, width], and in pixels of a square of about 416,"
            " with the resized image in its middle",
        ),
        (
            "same",
            "scaled and moved",
            "xyxy",
            ["corners-as-sizes", "box-scale"],
            "as [x1, y1, x2, y2], and with x multiplied by 2 and y by 2,"
            " and then -180 added to x and -80 to y",
        ),
    ],
)
def test_tablebank(matlab, tmp_path, sizes, scale, box_format, codes, reading):
    of = scene("pages", sizes)

    def records(bboxes):
        pairs = zip(of.item.tolist(), bboxes.tolist(), strict=True)
        return [{"image_id": page, "bbox": bbox, "score": 1} for page, bbox in pairs]

    pages = dict(zip(of.item.tolist(), of.size.tolist(), strict=True))
    gt = {
        "images": [{"id": page, "width": w, "height": h} for page, (w, h) in pages.items()],
        "annotations": records(trials.FORMATS["xywh"](of.true)),
    }
    pred = records(trials.FORMATS[box_format](scaled(scale, of)))
    files = tablebank.save(tmp_path, pred=pred, gt=gt)
    assert_says(assert_same_findings(matlab, "tablebank", *files), codes, reading)


@pytest.mark.parametrize(
    ("per_image", "sizes", "reading"),
    [
        (1, "same", "with x multiplied by 0.64 and y by 0.48"),
        (5, "known", "on a grid from 0 to 1000 over the image"),
    ],
)
def test_nlvd_on_a_grid(matlab, tmp_path, per_image, sizes, reading):
    of = scene("photos", sizes)
    image = np.minimum(of.item // per_image, COUNT // per_image - 1)
    size = np.tile(of.size[image * per_image], 2)
    true = (of.true / np.tile(of.size, 2) * size).round()
    if per_image > 1:
        true[::per_image, 2:] = size[::per_image, 2:]  # The regions show the image's size.
    regions = {
        str(k): {"x": x - 1, "y": y - 1, "width": x2 - x + 1, "height": y2 - y + 1, "phrase_id": k}
        for k, (x, y, x2, y2) in enumerate(true.tolist())
    }
    owned = {str(one): np.flatnonzero(image == one).tolist() for one in np.unique(image)}
    boxes = trials.FORMATS["yxyx"](true / size * 1000).round().astype(int).tolist()
    blocks = [(one, [(k, [[*boxes[k], 0.5]]) for k in own]) for one, own in owned.items()]
    truth = {"im2rid": owned, "rid2r": regions, "tid2p": {}, "level1": {}}
    file = nlvd.write_case(tmp_path, truth, blocks, 0)
    assert_says(assert_same_findings(matlab, "nlvd", file, tmp_path), ["box-scale"], reading)


def test_nlvd_judges_no_box_that_was_set_aside(matlab, tmp_path):
    boxes = ["0.1, 0.2, 0.5, 0.6"] * 6 + ["nan, 0.2, 0.5, 0.6"] * 6
    lines = [f"\t{k}: [{box}, 0.5]\n" for k, box in enumerate(boxes)]
    (file := tmp_path / "level_0.txt").write_text("1:\n" + "".join(lines))
    findings = assert_same_findings(matlab, "nlvd", file)
    assert {note.code: note.count for note in findings.problems}["unit-coordinates"] == 6


def write_outlines(folder, boxes, points="{0},{1} {0},{3} {2},{3} {2},{1}"):
    folder.mkdir()
    for k, box in enumerate(boxes.astype(int).tolist()):
        table = f'<table><Coords points="{points.format(*box)}"/></table>'
        (folder / f"p{k}.xml").write_text(f"<document>{table}</document>")
    return folder


@pytest.mark.parametrize(
    ("scale", "box_format", "codes", "reading"),
    [
        ("pixels", "xywh", ["box-format"], "as [x, y, width, height]"),
        (
            "flipped y",
            "xyxy",
            ["other-scale"],
            "with x multiplied by 1 and y by -1, and then 0 added to x and 480 to y",
        ),
    ],
)
def test_ctdar(matlab, tmp_path, scale, box_format, codes, reading):
    of = scene("photos", "same")
    pred = write_outlines(tmp_path / "pred", trials.FORMATS[box_format](scaled(scale, of)))
    gt = write_outlines(tmp_path / "gt", of.true)
    assert_says(assert_same_findings(matlab, "ctdar", pred, gt, track="A"), codes, reading)


@pytest.mark.parametrize(
    ("points", "is_noted"),
    [
        ("{0},{1} {2},{3} {2},{3} {2},{1}", True),
        ("{0},{1} {0},{3} {0},{3} {2},{1} {0},{1}", True),
        ("{0},{1} {0},{3} {2},{3} {2},{3} {2},{1}", False),
        ("{0},{1} {0},{3} {2},{3}", False),
    ],
)
def test_a_repeated_corner_that_leaves_a_triangle(matlab, tmp_path, points, is_noted):
    boxes = np.array([[10, 20, 300, 200], [50, 400, 500, 600], [5, 5, 90, 90]])
    pred = write_outlines(tmp_path / "pred", boxes, points)
    gt = write_outlines(tmp_path / "gt", boxes + np.array([[2], [2], [500]]))
    for truth in (gt, None):
        problems = assert_same_findings(matlab, "ctdar", pred, truth, track="A").problems
        assert [(note.code, note.count) for note in problems] == [("repeated-corner", 3)] * is_noted
        assert all(("match 2 true tables" in note.message) == bool(truth) for note in problems)


def test_icdar13_on_a_grid_from_the_top(matlab, tmp_path):
    of = scene("pages", "same")
    width, height = of.size[0].tolist()
    grid = trials.SCALES["flipped y"](of.true, np.tile(of.size, 2)) / np.tile(of.size, 2) * 1000
    files = {}
    for k in range(COUNT):
        files[f"d{k}-reg.xml"] = icdar13_inputs.document(icdar13_inputs.box(*of.true[k], 1))
        files[f"d{k}-reg-result.xml"] = icdar13_inputs.document(icdar13_inputs.box(*grid[k], 1))
        files[f"d{k}-glyphs.json"] = icdar13_inputs.lattice(1, width=width, height=height)
    icdar13_inputs.write_files(tmp_path, files)
    reading = (
        "with x multiplied by 0.596 and y by 0.842, and with y measured from the opposite edge"
    )
    findings = assert_same_findings(matlab, "icdar13", tmp_path, tmp_path)
    assert_says(findings, ["flipped-y", "box-scale"], reading)
