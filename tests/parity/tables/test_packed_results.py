"""Results in a folder that are compressed one by one, for cTDaR and ICDAR 2013."""

import gzip

import pytest

from naive.icdar13_inputs import document, row
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

PAGE = '<document><table><Coords points="0,0 0,9 9,9 9,0"/></table></document>'
# The text of a file, the endings of a true one and of a result, the options and a recall's key.
FORMS = {
    "ctdar": (PAGE, ".xml", ".xml", {"track": "A"}, "recall@0.6"),
    "icdar13": (document(row("a", "b")), "-str.xml", "-str-result.xml", {"task": "str"}, "recall"),
}
pytestmark = pytest.mark.parametrize("benchmark", FORMS)


def perfect(folder, benchmark):
    """Return a folder of results and one of truths, each with the documents p and q."""
    text, true_ending, ending = FORMS[benchmark][:3]
    for side, end in (("pred", ending), ("gt", true_ending)):
        (folder / side).mkdir()
        for name in "pq":
            (folder / side / f"{name}{end}").write_text(text)
    return folder / "pred", folder / "gt"


def damage_first(folder):
    file = min(folder.iterdir())
    file.with_suffix(".xml.gz").write_bytes(gzip.compress(file.read_bytes())[:-12])
    file.unlink()


def test_damaged_gzip_costs_its_own_file(matlab, tmp_path, benchmark):
    options, recall = FORMS[benchmark][3:]
    pred, gt = perfect(tmp_path, benchmark)
    damage_first(pred)
    report = assert_same_outcome(matlab, benchmark, pred, gt, **options)
    assert report.metrics[recall] == 1 / 2
    notes = {note.code: note.message for note in report.notes}
    assert ".xml.gz is compressed, but cut short" in notes["set-aside"]
    assert "saved-form" not in notes
    findings = assert_same_findings(matlab, benchmark, pred, gt, **options)
    assert findings.problems[0].code == "twinbench:archive:damaged"
    damage_first(gt)
    assert_same_refusal(matlab, benchmark, pred, gt, "archive:damaged", **options)


def test_gzip_beside_the_plain_file_is_noted(matlab, tmp_path, benchmark):
    ending, options, recall = FORMS[benchmark][2:]
    pred, gt = perfect(tmp_path, benchmark)
    for name in "qp":
        (pred / f"{name}{ending}.gz").write_bytes(gzip.compress(b"<document/>"))
    report = assert_same_outcome(matlab, benchmark, pred, gt, **options)
    assert report.metrics[recall] == 1
    [note] = [note for note in report.notes if note.code == "hidden-gzip"]
    assert note.count == 2
    assert f"the first is p{ending}.gz." in note.message
