"""ICDAR 2013: checks, mix-ups, stale glyph files, limits and batches, in both languages."""

import json
import pickle
import shutil
import zlib

import numpy as np
import pytest

import twinbench
from naive.icdar13_inputs import box, document, lattice, row, write_files
from simple_pdf import simple_pdf, text
from support import MatlabError
from support.capped import capped_outcomes
from support.parity import assert_same_findings, assert_same_outcome, assert_same_report
from twinbench.tables import write_glyphs, write_icdar13

HEIGHT = 792
NAMES = [f"d{k}" for k in range(40)]


def codes(notes):
    return {note.code.removeprefix("twinbench:"): note.count for note in notes}


def random_boxes(rng):
    corner = rng.uniform([40, 40], [250, 550], (len(NAMES), 2))
    return np.hstack([corner, corner + rng.uniform([150, 60], [330, 200], corner.shape)])


def as_results(boxes, page=2):
    return {name: [[page, *corners]] for name, corners in zip(NAMES, boxes, strict=True)}


TRUE = random_boxes(np.random.default_rng(0))
NOISY = TRUE + np.random.default_rng(1).uniform(-2, 2, TRUE.shape)
FLIPPED = NOISY * [1, -1, 1, -1] + [0, HEIGHT, 0, HEIGHT]


def as_sizes(boxes):
    low = np.minimum(boxes[:, :2], boxes[:, 2:])
    return np.hstack([low, np.abs(boxes[:, 2:] - boxes[:, :2])])


def write_regions(folder, boxes, page=2, ending="-reg-result.xml"):
    pairs = zip(NAMES, boxes, strict=True)
    return write_files(folder, {name + ending: document(box(*b, page)) for name, b in pairs})


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    folder = write_regions(tmp_path_factory.mktemp("truth"), TRUE, ending="-reg.xml")
    glyphs = lattice(2, width=612, height=HEIGHT)
    return write_files(folder, {f"{name}-glyphs.json": glyphs for name in NAMES})


@pytest.mark.parametrize(
    ("boxes", "page", "expected", "dpi"),
    [
        (FLIPPED, 2, ["flipped-y"], None),
        (NOISY[:, [1, 0, 3, 2]], 2, ["swapped-axes"], None),
        (as_sizes(NOISY), 2, ["sizes-as-corners"], None),
        (NOISY / [612, HEIGHT, 612, HEIGHT], 2, ["unit-coordinates"], None),
        (NOISY, 1, ["pages-from-zero"], None),
        (NOISY * 96 / 72, 2, ["pixels-as-points"], 96),
        (FLIPPED * 173 / 72, 2, ["pixels-as-points", "flipped-y"], 173),
        (
            as_sizes(FLIPPED) * 300 / 72,
            2,
            ["pixels-as-points", "flipped-y", "sizes-as-corners"],
            300,
        ),
    ],
)
def test_mixups(matlab, tmp_path, truth, boxes, page, expected, dpi):
    findings = assert_same_findings(matlab, "icdar13", write_regions(tmp_path, boxes, page), truth)
    assert codes(findings.problems) == dict.fromkeys(expected, len(NAMES))
    assert dpi is None or f"about {dpi} DPI" in findings.problems[0].message
    assert set(expected) <= codes(twinbench.evaluate("icdar13", tmp_path, truth).notes).keys()


@pytest.mark.parametrize(
    ("boxes", "code"), [(NOISY / HEIGHT, "unit-coordinates"), (NOISY * 4, "large-coordinates")]
)
def test_mixups_that_show_without_truth(matlab, tmp_path, boxes, code):
    findings = assert_same_findings(matlab, "icdar13", write_regions(tmp_path, boxes))
    assert list(codes(findings.problems)) == [code]


def test_weak_results_show_no_mixup(truth):
    for seed in (0, 1, 4, 9):
        rng = np.random.default_rng(seed)
        for boxes in (
            random_boxes(rng),
            rng.uniform(0, 612, TRUE.shape),
            np.tile(TRUE[seed], (len(NAMES), 1)),
            np.tile([0, 0, 612, HEIGHT], (len(NAMES), 1)),
            TRUE + rng.normal(0, 10 * seed, TRUE.shape),
        ):
            for gt in (truth, None):
                problems = twinbench.check("icdar13", as_results(boxes), gt).problems
                assert codes(problems).keys() <= {"next-to-nothing"}


def test_transposed_cells(matlab, tmp_path):
    def table(rows, columns):
        spans = [[0, 0, 0, 0], [0, columns, rows, columns]]
        return [{"page": 1, "spans": spans, "texts": ["a", "b"]}]

    for path in write_icdar13(tmp_path, {f"d{k}": table(k + 3, 2) for k in range(12)}, "str"):
        shutil.copy(path, str(path).replace("-result.xml", ".xml"))
    assert assert_same_findings(matlab, "icdar13", tmp_path, tmp_path, task="str").fit
    write_icdar13(tmp_path, {f"d{k}": table(2, k + 3) for k in range(12)}, "str")
    findings = assert_same_findings(matlab, "icdar13", tmp_path, tmp_path, task="str")
    assert codes(findings.problems) == {"transposed-cells": 12}


def test_every_faulty_region_is_listed(matlab, tmp_path, truth):
    in_cell = box(1, 1, 2, 2).replace("<bounding", "<cell><bounding").replace("</", "</cell></")
    files = {
        "d0-reg-result.xml": "<document>",
        "d1-reg-result.xml": "",
        "d2-reg-result.xml": document(*[box("1,5", 1, 2, 2)] * 25, box(1, 1, 2, 2, page="x")),
        "d3-reg-result.xml": document('<region page="1"/>', box(1, 1, 2, 2, 0), box(1, 1, 2, 2, 3)),
        "d4-reg-result.xml": f"<document>{box('x', 1, 2, 2)}</document>",
        "d5-reg-result.xml": document(box(1, 1, 2, 2).replace("y2", "z"), in_cell),
        "d6-reg-result.XML": document(),
        "a/d7-reg-result.xml": document(),
        "b/d7-reg-result.xml": document(),
    }
    expected = {"xml:malformed": 2, "icdar13:number": 26, "icdar13:layout": 2, "icdar13:page": 1}
    expected |= {"icdar13:duplicate": 1, "incomplete-boxes": 1, "cell-boxes": 1, "name-case": 1}
    alone = assert_same_findings(matlab, "icdar13", write_files(tmp_path, files))
    assert codes(alone.problems) == expected
    assert alone.coverage == {"unit": "document", "answered": 8, "total": None}
    with_labels = assert_same_findings(matlab, "icdar13", tmp_path, truth)
    assert codes(with_labels.problems) == expected | {"icdar13:page": 2, "missing-file": 32}
    assert with_labels.coverage["total"] == 40


@pytest.mark.parametrize(
    ("content", "problems", "notes"),
    [
        (document(), {}, {}),
        ("<document", {"xml:malformed": 1}, {}),
        (document(row("a").replace("start-col", "col")), {"icdar13:number": 1}, {}),
        (document(row("a", "b", page="x").replace('"0"', '"y"')), {"icdar13:number": 4}, {}),
        (document(row("a", page=0)), {"page-zero": 1}, {}),
        (document(row("a", "b").replace('row="0"', 'row="-1"')), {"negative-index": 2}, {}),
        (document(row("a", "b").replace("<cell", '<cell end-col="0"')), {}, {"reversed-spans": 1}),
    ],
)
def test_faulty_cells(matlab, tmp_path, content, problems, notes):
    write_files(tmp_path, {"d-str-result.xml": content, "d-str.xml": document(row("a", "b"))})
    for gt in (tmp_path, None):
        findings = assert_same_findings(matlab, "icdar13", tmp_path, gt, task="str")
        assert (codes(findings.problems), codes(findings.notes)) == (problems, notes)


def test_faults_in_memory_and_an_empty_folder(matlab, tmp_path):
    findings = twinbench.check("icdar13", {"a": [[1, 2]], "b": [[1, 1, 1, 2, 2]], "c": "x"})
    assert codes(findings.problems) == {"icdar13:content": 2}
    matlab.run(
        "found = twinbench.check('icdar13', struct('name', {'a', 'b', 'c'},"
        " 'regions', {[1, 2], [1, 1, 1, 2, 2], 'x'}));"
    )
    assert matlab.get("found.problems.count") == 2
    empty = assert_same_findings(matlab, "icdar13", tmp_path)
    assert codes(empty.problems) == {"icdar13:noMatch": 1}


def test_a_stale_sidecar_is_never_used(matlab, tmp_path):
    def pdf(words):  # Long enough for the checksum to take more than one piece.
        return simple_pdf([text(20, 100, words)], form=" " * 1_100_000)

    regions = document(box(0, 0, 200, 200))
    write_files(tmp_path, {"d.pdf": pdf("a b"), "d-reg.xml": regions, "d-reg-result.xml": regions})
    (sidecar,) = write_glyphs(tmp_path)
    assert json.loads(sidecar.read_bytes())["pdf"] == [len(pdf("a b")), zlib.adler32(pdf("a b"))]
    assert assert_same_outcome(matlab, "icdar13", tmp_path, tmp_path).metrics["gt"] == 2

    write_files(tmp_path, {"d.pdf": pdf("abc")})
    report = twinbench.evaluate("icdar13", tmp_path, tmp_path)
    assert (report.metrics["gt"], codes(report.notes)) == (3, {"stale-glyphs": 1})
    with pytest.raises(MatlabError) as raised:
        matlab.call("twinbench.evaluate", "icdar13", tmp_path, tmp_path)
    assert raised.value.identifier == "twinbench:icdar13:staleGlyphs"

    (tmp_path / "d.pdf").unlink()
    assert assert_same_outcome(matlab, "icdar13", tmp_path, tmp_path).metrics["gt"] == 2


def test_cells_that_cover_too_much_are_set_aside(matlab, tmp_path):
    cells = "".join(
        f'<cell start-row="{k}" start-col="{k}" end-row="9999" end-col="9999">a</cell>'
        for k in range(3000)
    )
    table = document(f'<region page="1">{cells}</region>')
    write_files(tmp_path, {"d-str-result.xml": table, "d-str.xml": document()})
    (problem,) = assert_same_findings(matlab, "icdar13", tmp_path, task="str").problems
    assert problem.code == "twinbench:tables:spans"
    assert capped_outcomes("icdar13", tmp_path, tmp_path, task="str") == ("scored",) * 2


def test_merged_evaluators_equal_the_files(matlab, tmp_path, truth):
    results = {name: np.array(rows) for name, rows in as_results(NOISY).items()}
    write_icdar13(tmp_path / "pred", results)
    expected = twinbench.evaluate("icdar13", tmp_path / "pred", truth)

    gt = shutil.copytree(truth, tmp_path / "gt")
    first, second = (twinbench.Evaluator("icdar13", gt) for _ in range(2))
    matlab.run(
        "a = twinbench.Evaluator('icdar13', g); b = twinbench.Evaluator('icdar13', g);", g=gt
    )
    shutil.rmtree(gt)
    first.update({name: results[name] for name in NAMES[20:]})
    second.update({name: results[name] for name in NAMES[:21]})
    first.merge(pickle.loads(pickle.dumps(second)))
    assert first.compute() == expected
    matlab.run(
        "given = struct('name', names(:), 'regions', regions(:)); a.update(given(21:end));"
        " b.update(given(1:21)); a.merge(b); report = a.compute();",
        names=NAMES,
        regions=list(results.values()),
    )
    twin = json.loads(matlab.get("twinbench.to_json(report)"))
    assert_same_report(json.loads(expected.to_json()), twin)
