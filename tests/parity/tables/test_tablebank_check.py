import json
import pickle
import shutil
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import twinbench
from naive import tablebank as naive
from support import FIXTURES
from support.capped import capped_outcomes
from support.parity import assert_same_findings, assert_same_outcome, assert_same_report

DRAWN = FIXTURES / "tablebank" / "drawn-pages"
BOX = {"image_id": 1, "bbox": [20, 20, 99, 99]}
PAGES = 80
TABLES = np.random.default_rng(0).integers([30, 30, 250, 60], [150, 500, 400, 300], (PAGES, 4))


def counts(notes):
    return {note.code: note.count for note in notes}


def records(bboxes, first_id=1):
    return [{"image_id": first_id + k % PAGES, "bbox": b} for k, b in enumerate(bboxes.tolist())]


def truth(tables=TABLES):
    return {"images": [{"id": k + 1} for k in range(PAGES)], "annotations": records(tables)}


def test_every_faulty_detection_is_counted_once_and_the_rest_are_read(matlab, tmp_path):
    faulty = [3, {}, BOX | {"bbox": [1, 2]}, BOX | {"score": "high"}, BOX | {"image_id": 1.5}]
    (pred,) = naive.save(tmp_path, pred=faulty * 5 + [BOX, BOX | {"image_id": "2"}])
    for gt, total in [(None, None), (DRAWN / "gt.json", 3)]:
        findings = assert_same_findings(matlab, "tablebank", pred, gt)
        assert counts(findings.problems) == {"twinbench:tablebank:results": 25}
        assert findings.coverage == {"unit": "image", "answered": 2, "total": total}


@pytest.mark.parametrize(
    ("pred", "problem"),
    [
        ([], "empty-results"),
        ([3], "twinbench:tablebank:results"),
        ([BOX | {"image_id": 9}], "twinbench:tablebank:noMatch"),
    ],
)
def test_a_file_that_answers_nothing_is_not_fit(matlab, tmp_path, pred, problem):
    (file,) = naive.save(tmp_path, pred=pred)
    findings = assert_same_findings(matlab, "tablebank", file, DRAWN / "gt.json")
    assert counts(findings.problems) == {problem: 1}


def test_a_stopped_run_is_not_fit_and_a_check_runs_no_model(matlab):
    inputs = ("tablebank", DRAWN.parent / "stopped-run" / "pred.json", DRAWN / "gt.json")
    findings = assert_same_findings(matlab, *inputs)
    assert (counts(findings.problems), findings.coverage["answered"]) == ({"unfinished-run": 1}, 2)
    assert twinbench.check(*inputs, model=pytest.fail, images_dir=DRAWN) == findings


def test_a_false_detection_on_a_blank_page_is_remarked_on_but_fit(matlab):
    folder = DRAWN.parent / "misses-and-abort"
    findings = assert_same_findings(matlab, "tablebank", folder / "pred.json", folder / "gt.json")
    assert (findings.fit, counts(findings.notes)) == (True, {"empty-page-abort": 1})


NOISY = TABLES + np.random.default_rng(1).normal(0, 3, TABLES.shape)
ORIGIN = np.hstack([np.zeros((PAGES, 2)), NOISY[:, :2]])
MIXED_UP = {
    "swapped-axes": records(NOISY[:, [1, 0, 3, 2]]),
    "corners-as-sizes": records(NOISY + ORIGIN),
    "sizes-as-corners": records(NOISY - ORIGIN),
    "unit-coordinates": records(NOISY / [596, 842, 596, 842]),
    "shifted-ids": records(NOISY, first_id=0),
    "off-by-one": records(TABLES + np.array([1, 1, 0, 0])),
    "off-by-one-sizes": records(TABLES + np.array([0, 0, 1, 1])),
}


@pytest.mark.parametrize("code", MIXED_UP)
def test_each_mixup_is_noted_in_a_check_and_beside_the_score(matlab, tmp_path, code):
    files = naive.save(tmp_path, pred=MIXED_UP[code], gt=truth())
    assert counts(assert_same_findings(matlab, "tablebank", *files).problems) == {code: PAGES}
    assert code in counts(assert_same_outcome(matlab, "tablebank", *files).notes)


def test_sizes_taken_for_corners_show_without_labels(matlab):
    inverted = np.sum((NOISY[:, 2:] < NOISY[:, :2]).any(axis=1))
    findings = assert_same_findings(matlab, "tablebank", MIXED_UP["sizes-as-corners"])
    assert counts(findings.problems) == {"negative-sizes": inverted}


@pytest.mark.parametrize("seed", [0, 1, 3, 7, 13, 19])
def test_a_sound_submission_shows_no_mixup_however_weak(seed):
    rng = np.random.default_rng(seed)
    many = np.tile(TABLES, (10, 1))
    for bboxes in [
        rng.uniform(1, 500, many.shape),
        np.tile(rng.uniform(1, 500, 4), (PAGES, 1)),
        np.tile([0, 0, 1, 1], (PAGES, 1)),
        rng.permutation(TABLES),
        np.abs(many + rng.normal(0, 1 + 5 * seed, many.shape)).round(),
    ]:
        problems = twinbench.check("tablebank", records(bboxes), truth()).problems
        assert counts(problems).keys() <= {"next-to-nothing"}


def test_two_merged_evaluators_give_the_report_of_the_files(matlab, tmp_path):
    pred, gt, lines = naive.generate(5, 12)
    pred = [{"score": 1} | record for record in pred]
    *files, lines_file = naive.save(tmp_path, pred=pred, gt=gt, lines=lines)
    wanted = twinbench.evaluate("tablebank", *files, lines_file=lines_file, protocol="strict")
    pages = {}
    for image in gt["images"]:
        own = [record for record in pred if record["image_id"] == image["id"]]
        boxes = np.reshape([record["bbox"] for record in own], (-1, 4)).astype(float)
        boxes[:, 2:] += boxes[:, :2]
        pages[image["id"]] = (boxes, np.array([float(record["score"]) for record in own]))

    options = {"lines_file": lines_file, "protocol": "strict"}
    first, second = (twinbench.Evaluator("tablebank", files[1], **options) for _ in range(2))
    matlab.run(
        "first = twinbench.Evaluator(inputs{:}); second = twinbench.Evaluator(inputs{:});",
        inputs=["tablebank", files[1], *sum(options.items(), ())],
    )
    files[1].unlink()
    lines_file.unlink()
    first.update(dict(list(pages.items())[:7]))
    second.update(dict(list(pages.items())[6:]))
    first.merge(pickle.loads(pickle.dumps(second)))
    matlab.run(
        """
        batch = struct('image_id', ids, 'boxes', boxes, 'scores', scores);
        first.update(batch(1:7)); second.update(batch(7:end)); first.merge(second);
        """,
        ids=list(pages),
        boxes=[boxes for boxes, _ in pages.values()],
        scores=[scores for _, scores in pages.values()],
    )
    for text in (first.compute().to_json(), matlab.get("twinbench.to_json(first.compute())")):
        assert_same_report(json.loads(wanted.to_json()), json.loads(text))


def test_upper_case_extensions_of_pages_and_gzip_names_of_subsets_change_nothing(matlab, tmp_path):
    folder = shutil.copytree(DRAWN, tmp_path / "pages")
    (folder / "page1.png").rename(folder / "page1.PNG")
    preds = [shutil.copy(DRAWN / "pred.json", tmp_path / name) for name in "ab"]
    gts = [shutil.copy(DRAWN / "gt.json", tmp_path / name) for name in ("w.json.gz", "l.json")]
    options = {"images_dir": folder, "protocol": "strict"}
    assert (
        assert_same_outcome(matlab, "tablebank", preds, gts, **options).metrics["w/precision"] == 1
    )


def png_that_claims(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    parts = (header, b"IDAT" + zlib.compress(bytes(99)), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
@pytest.mark.parametrize("side", [8001, 60_000])
def test_a_huge_image_is_refused_from_its_header(tmp_path, side, kind):
    page = tmp_path / "page1.png"
    page.write_bytes(png_that_claims(side, side))
    if kind == "JPEG":
        Image.effect_noise((3000, 3000), 60).save(page, kind)
        sizes = (b"\x08" + struct.pack(">HH", n, n) for n in (3000, side))
        page.write_bytes(page.read_bytes().replace(*sizes, 1))
    inputs = ("tablebank", DRAWN / "pred.json", DRAWN / "gt.json")
    outcomes = capped_outcomes(*inputs, images_dir=tmp_path, protocol="strict")
    assert outcomes == ("twinbench:limit:image",) * 2
    with pytest.raises(twinbench.InputError, match="limit"):
        twinbench.evaluate(*inputs, images_dir=tmp_path)


def test_a_page_with_too_many_pairs_is_set_aside_before_it_fills_the_memory(tmp_path):
    gt = {"images": [{"id": 1}], "annotations": [BOX] * 10_000}
    files = naive.save(tmp_path, pred=[BOX] * 10_000, gt=gt)
    assert capped_outcomes("tablebank", *files) == ("scored",) * 2


@pytest.mark.parametrize("place", [0, 60, 150, 300, -40, -20])
def test_a_damaged_page_is_unreadable_in_both_languages(matlab, tmp_path, place):
    folder = shutil.copytree(DRAWN, tmp_path / "pages")
    page = bytearray((folder / "page1.png").read_bytes())
    page[place] ^= 4
    (folder / "page1.png").write_bytes(page)
    inputs = ("tablebank", folder / "pred.json", folder / "gt.json")
    report = assert_same_outcome(matlab, *inputs, images_dir=folder, protocol="strict")
    assert counts(report.notes)["unreadable-image-skipped"] == 2
