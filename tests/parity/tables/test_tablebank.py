import json
import shutil

import numpy as np
import pytest
from PIL import Image

from naive import tablebank as naive
from support import FIXTURES
from support.bridge import MatlabError
from support.parity import (
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)
from twinbench.demos import tablebank as demo
from twinbench.tables import correct_boxes, evaluate_tablebank

DRAWN = FIXTURES / "tablebank" / "drawn-pages"
TABLES = ["pairs", "pages", "subsets"]
PROTOCOLS = ["published", "strict"]
IMAGE, BOX = {"id": 1, "file_name": "page1.png"}, {"image_id": 1, "bbox": [20, 20, 99, 99]}
GT = {"images": [IMAGE], "annotations": [BOX]}


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(("seed", "pages"), [(0, 40), (1, 40), *((s, 1) for s in range(2, 7))])
def test_random_pages(matlab, tmp_path, seed, pages, protocol):
    pred, gt, lines = naive.generate(seed, pages)
    *files, lines_file = naive.save(tmp_path, pred=pred, gt=gt, lines=lines)
    inputs = (pred, gt) if seed % 2 else files
    options = {"protocol": protocol, "lines_file": lines_file}
    assert_same_tables(matlab, assert_same_outcome(matlab, "tablebank", *inputs, **options), TABLES)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("found", [0, 1])
@pytest.mark.parametrize("true", [0, 1])
def test_no_box_or_one(matlab, tmp_path, found, true, protocol):
    gt = GT | {"annotations": [BOX] * true}
    *files, lines = naive.save(tmp_path, pred=[BOX] * found, gt=gt, lines=[])
    report = assert_same_outcome(matlab, "tablebank", *files, protocol=protocol, lines_file=lines)
    assert report.metrics["f1"] == found * true
    assert_same_tables(matlab, report, TABLES)


def test_subsets(matlab, tmp_path):
    files = [
        naive.save(tmp_path / name, **dict(zip("pgl", naive.generate(len(name)), strict=True)))
        for name in ("word", "latex")
    ]
    pred, gt, lines = map(list, zip(*files, strict=True))
    report = assert_same_outcome(matlab, "tablebank", pred, gt, lines_file=lines, min_score=0.6)
    assert report.table("subsets")["subset"] == ["word", "latex", "all"]
    assert_same_tables(matlab, report, TABLES)
    for inputs, options in [
        ((pred[0], gt), {}),
        ((pred, gt[0]), {}),
        ((pred[:1] * 2, gt), {}),
        ((pred, gt), {"lines_file": lines[0]}),
        ((pred, gt), {"subset_names": "word,all"}),
    ]:
        assert_same_refusal(matlab, "tablebank", *inputs, "tablebank:subsets", **options)


def test_stray_and_inverted_boxes_are_noted(matlab, tmp_path):
    odd = [BOX | {"image_id": "1"}, BOX | {"image_id": 7.0}, BOX | {"bbox": [9, 9, -5, 5]}]
    files = naive.save(tmp_path, pred=odd, gt=GT | {"annotations": odd})
    codes = {note.code for note in assert_same_outcome(matlab, "tablebank", *files).notes}
    assert {"unknown-images", "unknown-annotations"} <= codes
    assert {"inverted-tables", "inverted-detections"} <= codes


def truth_with(**fields):
    return GT | {"annotations": [BOX, BOX | fields]}


@pytest.mark.parametrize(
    ("pred", "gt", "options", "cause"),
    [
        ([BOX | {"image_id": 2}], GT, {}, "tablebank:noMatch"),
        (GT, GT, {}, "tablebank:results"),
        ([BOX | {"image_id": "page2"}], GT, {}, "tablebank:noMatch"),
        ({"1": [BOX]}, GT, {}, "tablebank:results"),
        ([BOX], [BOX], {}, "tablebank:truth"),
        ([BOX], GT | {"images": []}, {}, "tablebank:truth"),
        ([BOX], GT | {"images": [IMAGE, IMAGE]}, {}, "tablebank:truth"),
        ([BOX], GT | {"images": [{"id": 1}]}, {"images_dir": DRAWN}, "tablebank:truth"),
        ([BOX], truth_with(segmentation=[[1, 2, 3, 4]]), {}, "tablebank:truth"),
        ([BOX], truth_with(segmentation=[[1, 2, 3, 4, 5, 6, 7]]), {}, "tablebank:truth"),
        ([BOX], truth_with(segmentation={"counts": "a", "size": [1, 1]}), {}, "tablebank:truth"),
        ([BOX], GT, {"line_correction": True}, "tablebank:lineSource"),
        ([BOX], GT, {"line_source": "file", "images_dir": DRAWN}, "tablebank:lineSource"),
        ([BOX], GT, {"images_dir": DRAWN / "absent"}, "file:missing"),
        ([BOX], GT, {"lines_file": DRAWN / "gt.json"}, "tablebank:lines"),
        ([BOX], GT, {"lines_file": DRAWN / "pred.json"}, "tablebank:lines"),
    ],
)
def test_bad_input(matlab, tmp_path, pred, gt, options, cause):
    files = naive.save(tmp_path, pred=pred, gt=gt)
    assert_same_refusal(matlab, "tablebank", *files, cause, **options)


def test_matlab_refuses_to_find_lines_as_published(matlab):
    with pytest.raises(MatlabError, match="twinbench tables lines"):
        matlab.call("twinbench.evaluate", "tablebank", [BOX], GT, "images_dir", DRAWN)


def with_palette(frame, *colours):
    image = Image.fromarray(np.where(frame, len(colours) - 1, 0).astype(np.uint8))
    image.putpalette([value for colour in colours for value in colour])
    return image


def painted(frame, ink, paper, kind=np.uint8):
    return Image.fromarray(np.array([paper, ink], kind)[frame.astype(int)])


ENCODINGS = {
    "1-bit": lambda frame: Image.fromarray(~frame),
    "black and white": lambda frame: painted(frame, 0, 255),
    "grey": lambda frame: painted(frame, 199, 200),
    "grey and alpha": lambda frame: painted(frame, (199, 255), (200, 255)),
    "16-bit": lambda frame: painted(frame, 30000, 60000, np.uint16),
    "colour": lambda frame: painted(frame, (199, 199, 203), (199, 199, 204)),
    "pure colour": lambda frame: painted(frame, (255, 0, 0), (255, 255, 0)),
    "colour and alpha": lambda frame: painted(frame, (90, 0, 0, 255), (255, 250, 240, 255)),
    "palette": lambda frame: with_palette(frame, (250, 240, 230), (9, 9, 9), (30, 60, 90)),
    "two-colour palette": lambda frame: with_palette(frame, (255, 255, 255), (0, 0, 0)),
    "grey palette": lambda frame: with_palette(frame, *([255 - k] * 3 for k in range(256))),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_kind_of_png_gives_the_same_lines(matlab, tmp_path, encoding):
    frame = np.zeros((90, 120), bool)
    frame[[10, 70], 20:101] = frame[10:71, [20, 100]] = True
    file, box = tmp_path / "page.png", np.array([[15.0, 5, 105, 75]])
    ENCODINGS[encoding](frame).save(file)
    twin = matlab.call("twinbench.tables.correct_boxes", box, file, "protocol", "strict")
    assert correct_boxes(box, file, protocol="strict").tolist() == [[20, 10, 100, 70]]
    assert twin.tolist() == [[20, 10, 100, 70]]


def test_a_palette_that_octave_garbles_is_never_misread(matlab, tmp_path):
    frame = np.zeros((60, 60), bool)
    frame[10] = True
    with_palette(frame, (255, 255, 255), (255, 255, 0), (0, 0, 0)).save(tmp_path / "page.png")
    arguments = (np.array([[0.0, 5, 59, 50]]), tmp_path / "page.png", "protocol", "strict")
    try:
        outcome = matlab.call("twinbench.tables.correct_boxes", *arguments).tolist()
    except MatlabError as error:
        outcome = error.identifier
    assert outcome in ([[0, 10, 59, 50]], "twinbench:tablebank:images")


def test_correct_boxes_as_published(matlab):
    lines = {"horizontal": np.array([[0.0, 50, 99, 50]]), "vertical": np.array([[7.0, 0, 8, 99]])}
    box = np.array([[0.0, 0, 99, 99]])
    assert matlab.call("twinbench.tables.correct_boxes", box, lines).tolist() == [[7, 50, 8, 50]]
    assert correct_boxes(box, lines).tolist() == [[7, 50, 8, 50]]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_predictions_keyed_by_page_and_truth_from_jsondecode(matlab, tmp_path, protocol):
    _, gt, _ = naive.generate(3)
    first, second = (image["id"] for image in gt["images"][:2])
    boxes = np.array([[0.1, 0.2, 29.9999999, 40], [5, 5, 50, 50]])
    report = evaluate_tablebank({first: (boxes, [1, 0.5]), second: ([], [])}, gt, protocol=protocol)
    matlab.run(
        """
        pred = struct('image_id', ids, 'boxes', {boxes, []}, 'scores', {[1, 0.5], []});
        report = twinbench.evaluate('tablebank', pred, jsondecode(gt), 'protocol', protocol);
        """,
        ids=[first, second],
        boxes=boxes,
        gt=json.dumps(gt),
        protocol=protocol,
    )
    twin = json.loads(matlab.get("twinbench.to_json(report)"))
    assert_same_report(json.loads(report.to_json()), twin)


@pytest.mark.parametrize("torn", [b"]\n", b",\n", b',{"image_id":3,"bbox":[1,2,3,4]'])
def test_both_resume_the_stored_sample_and_each_others_files(matlab, tmp_path, torn):
    images = shutil.copytree(DRAWN, tmp_path / "pages, drawn")
    shutil.copy(images / "page1.png", images / "page3.png")
    ours, theirs = (
        shutil.copytree(DRAWN.parent / "stopped-run", tmp_path / name) / "pred.json"
        for name in ("py", "m")
    )
    for path in (ours, theirs):
        path.write_bytes(path.read_bytes()[:-2] + torn)
    boxes = np.array([[0.1, 1 / 3, 99.7, 99.9], [20, 20, 219, 119]])

    def resume(python_path, matlab_path):
        options = {"images_dir": str(images), "protocol": "strict"}
        report = evaluate_tablebank(
            python_path, DRAWN / "gt.json", model=lambda _: (boxes, [0.9, 1]), **options
        )
        matlab.run(
            "report = twinbench.evaluate(inputs{:}, 'model', @(page) deal(boxes, [0.9, 1]));",
            inputs=["tablebank", matlab_path, DRAWN / "gt.json", *sum(options.items(), ())],
            boxes=boxes,
        )
        twin = json.loads(matlab.get("twinbench.to_json(report)"))
        assert_same_report(json.loads(report.to_json()), twin)

    resume(ours, theirs)
    resume(theirs, ours)
    assert json.loads(theirs.read_text()) == json.loads(ours.read_text())
    assert [record["image_id"] for record in json.loads(ours.read_text())] == [1, 3, 3]
    finished = {file.read_text() for file in tmp_path.glob("*/*.progress")}
    assert finished == {'{"format":1,"finished":true,"empty_pages":[2]}\n'}


def test_the_demos_print_the_same(matlab, tmp_path, capsys):
    demo.run(None, tmp_path / "py")
    printed = capsys.readouterr().out
    assert printed.endswith("to 1.000000.\n")
    assert matlab.run("twinbench.demos.tablebank('', f);", f=tmp_path / "m") == printed
