"""Records score as the result file with the same boxes."""

import json
import random

import pytest

import twinbench
from support import CHECKOUT
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal
from twinbench.nlvd import nlvd_dataset

ROOT = CHECKOUT / "shared" / "sample" / "nlvd"
GT = ROOT / "annotations" / "vg_v1"
SIZE = [777, 333]


def answers(level):
    """Return lines of (image, text, boxes, scores), with boxes as the regions' x, y and sizes."""
    rng, dataset, lines = random.Random(level), nlvd_dataset("vg_v1", "test", root=ROOT), []
    for image in dataset.image_ids:
        regions = dataset.annotation(image)["regions"]
        for text in dataset.test_text_ids(image, level):
            own = [one for one in regions if one["phrase_id"] == text][:1]
            chosen = own + rng.sample(regions, rng.randrange(3))
            # Half the width gives an IoU right on a threshold.
            boxes = [
                [r["x"], r["y"], r["width"] // rng.choice([1, 2]), r["height"]] for r in chosen
            ]
            lines.append((image, text, boxes, [rng.randrange(9) / 7 for _ in boxes]))
    return lines


def result_file(folder, level, lines):
    text, last = "", None
    for image, text_id, boxes, scores in lines:
        pairs = zip(boxes, scores, strict=True)
        rows = [[y + 1, x + 1, y + h, x + w, score] for (x, y, w, h), score in pairs]
        text += f"{image}:\n" * (image != last) + f"\t{text_id}: {' '.join(map(str, rows))}\n"
        last = image
    (folder / f"level_{level}.txt").write_text(text)
    return folder / f"level_{level}.txt"


def as_records(lines, written=lambda x, y, w, h: [x, y, x + w, y + h]):
    return [
        {"image_id": image, "text_id": text, "image_size": SIZE, "scores": scores}
        | {"boxes": [written(*box) for box in boxes]}
        for image, text, boxes, scores in lines
    ]


def saved(path, records):
    is_lines = path.suffix == ".jsonl"
    path.write_text("\n".join(map(json.dumps, records)) if is_lines else json.dumps(records))
    return path


def counts(report):
    return {note.code: note.count for note in report.notes}


def thousandths_y_first(x, y, w, h):
    return [v / SIZE[1 - k % 2] * 1000 for k, v in enumerate([y, x, y + h, x + w])]


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize(
    ("name", "written", "options"),
    [
        ("level_0.jsonl", (), {}),
        ("level_1.json", (lambda *box: box,), {"box_format": "xywh"}),
        ("level_0.json", (thousandths_y_first,), {"box_format": "yxyx", "box_scale": "thousand"}),
    ],
)
def test_records_score_as_the_file(matlab, tmp_path, name, written, options, protocol):
    level = int(name[len("level_")])
    lines = answers(level)
    expected = twinbench.evaluate(
        "nlvd", result_file(tmp_path, level, lines), GT, protocol=protocol
    )
    path = saved(tmp_path / name, as_records(lines, *written))
    report = assert_same_outcome(matlab, "nlvd", path, GT, protocol=protocol, **options)
    assert (report.metrics, counts(report)) == (expected.metrics, counts(expected))
    assert "box_" not in expected.signature
    assert all(f"|{key}:{value}|" in report.signature for key, value in options.items())


def test_the_content_tells_records_from_a_result_file(matlab, tmp_path):
    lines = answers(0)
    file, listed = result_file(tmp_path, 0, lines), [*map(json.dumps, as_records(lines))]
    expected = twinbench.evaluate("nlvd", file, GT).metrics
    texts = {
        "level_0.json": "[INFO] a log's line\n" + file.read_text(),
        "level_0.txt": "\ufeff" + "\r\n".join(listed),
        "lines.json": "\n".join(listed),
        "list.jsonl": json.dumps(as_records(lines), indent=1),
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
        assert assert_same_outcome(matlab, "nlvd", tmp_path / name, GT, level=0).metrics == expected


def test_records_in_memory(matlab, tmp_path):
    records = as_records(answers(0))
    records[0] |= {"boxes": [], "scores": []}
    expected = twinbench.evaluate("nlvd", saved(tmp_path / "level_0.json", records), GT)
    assert twinbench.evaluate("nlvd", records, GT, level=0) == expected
    matlab.run(
        "listed = jsondecode(text); e = twinbench.Evaluator('nlvd', gt, 'level', 0);"
        "try, e.update(listed); cause = ''; catch failure, cause = failure.identifier; end",
        text=json.dumps(records),
        gt=GT,
    )
    assert matlab.get("cause") == "twinbench:nlvd:prediction"
    for given in ("listed", "num2cell(listed)"):
        matlab.run(f"r = twinbench.evaluate('nlvd', {given}, gt, 'level', 0);")
        found = json.loads(matlab.get("twinbench.to_json(r)"))
        assert found["metrics"] == pytest.approx(dict(expected.metrics))
        assert {note["code"]: note["count"] for note in found["notes"]} == counts(expected)


def test_single_boxes_pool_into_one_line_wherever_they_stand(matlab, tmp_path):
    lines = answers(0)
    distinct = list({line[:2]: line for line in lines}.values())
    records = [
        {"image_id": image, "text_id": text, "bbox": boxes[rank], "score": scores[rank]}
        for rank in range(3)
        for image, text, boxes, scores in distinct
        if rank < len(boxes)
    ]
    path = saved(tmp_path / "level_0.json", records)
    report = assert_same_outcome(matlab, "nlvd", path, GT, box_format="xywh")
    assert (
        report.metrics == twinbench.evaluate("nlvd", result_file(tmp_path, 0, distinct), GT).metrics
    )
    queries = [line[:2] for line in lines]
    repeated = {query for query in queries if queries.count(query) > 1}
    assert counts(report)["unrepeated-queries"] == len(repeated) > 0


@pytest.mark.parametrize(
    ("change", "scores"),
    [
        ({"boxes": [[1, 2, 3]], "scores": [0.5]}, [0.5]),
        ({"boxes": [[1, 2, 3, 4]] * 2, "scores": [0.5]}, [1e308] * 2),
        ({"boxes": None}, [1e308]),
        ({"text_id": "cup", "boxes": [[1, 2, 3, 4]], "scores": [0.5]}, [0.5]),
        ({"image_id": -1, "boxes": [[1, 2, 3, 4]], "scores": [0.5]}, [0.5]),
    ],
)
def test_a_bad_record_counts_as_wrong_boxes(matlab, tmp_path, change, scores):
    lines = answers(0)
    records = as_records(lines)
    records[0] |= change
    lines[0] = (*lines[0][:2], [[-9, -9, 1, 1]] * len(scores), scores)
    report = assert_same_outcome(matlab, "nlvd", saved(tmp_path / "level_0.jsonl", records), GT)
    assert report.metrics == twinbench.evaluate("nlvd", result_file(tmp_path, 0, lines), GT).metrics
    assert counts(report)["set-aside"] == 1


def test_one_record_without_boxes_or_scores(matlab, tmp_path):
    first = as_records(answers(0))[0]
    del first["scores"]
    for boxes, count in (([], None), (first["boxes"][:1], 1)):
        path = saved(tmp_path / "level_0.json", [first | {"boxes": boxes}])
        assert counts(assert_same_outcome(matlab, "nlvd", path, GT)).get("no-scores") == count
        assert assert_same_findings(matlab, "nlvd", path).coverage["answered"] == 1


def test_a_check_names_the_options_that_fit(matlab, tmp_path):
    path = saved(tmp_path / "level_0.json", as_records(answers(0), thousandths_y_first))
    (problem,) = assert_same_findings(matlab, "nlvd", path, GT).problems
    assert "box_format to yxyx and box_scale to thousand" in problem.message


def test_refusals(matlab, tmp_path):
    file = result_file(tmp_path, 0, answers(0))
    assert_same_refusal(matlab, "nlvd", file, GT, "options:value", box_format="xyxy")
    path = saved(tmp_path / "level_0.json", [{"image_id": 1, "bbox": [1, 2, 3, 4]}])
    assert_same_refusal(matlab, "nlvd", path, GT, "nlvd:noMatch")
    saved(path, [{"image_id": 1, "text_id": 1, "bbox": [0, 0, 1, 1]}])
    assert_same_refusal(matlab, "nlvd", path, GT, "nlvd:size", box_scale="unit")
