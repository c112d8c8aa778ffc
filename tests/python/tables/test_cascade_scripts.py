"""The stand-ins for CascadeTabNet's two scripts print its lines, to the last blank."""

import shutil

import pytest

from naive.icdar13_inputs import box, document, lattice, write_files
from support import FIXTURES
from support.scripts import run_script

DRAWN = FIXTURES / "tablebank" / "drawn-pages"
TABLEBANK = ["evaluation.py", "--pred", DRAWN / "pred.json", "--gt", DRAWN / "gt.json"]
# Each holds whole rows of the lattice's glyphs.
LOW, MIDDLE, HIGH = box(0, 0, 6, 2.5), box(0, 2.5, 6, 3.5), box(0, 3.5, 6, 6)


def test_icdar13_prints_each_document_and_the_totals(tmp_path):
    files = {
        # One table is found whole, one in part, and one not at all.
        "eu-001-reg.xml": document(LOW, MIDDLE, HIGH),
        "eu-001-reg-result.xml": document(LOW, box(0, 4.5, 6, 6)),
        # The script counts against reading a, though b fits the result.
        "eu-002a-reg.xml": document(LOW, HIGH),
        "eu-002b-reg.xml": document(MIDDLE),
        "eu-002a-reg-result.xml": document(MIDDLE),
    }
    write_files(tmp_path, files | {f"eu-{name}-glyphs.json": lattice() for name in ("001", "002a")})
    done = run_script("eval.py", cwd=tmp_path)
    assert done.stdout.split("\n") == [
        "",
        "Processing :  eu-001",
        f"Completeness :  1 / 3 = {1 / 3} Purity : 2 / 2 = 1.0",
        "",
        "Processing :  eu-002a",
        "None Detected From  2",
        "",
        "",
        "",
        "Final Result",
        "Complete Total :  1",
        "Complete Detected :  5",
        "Purity Detected :  2",
        "Purity Total :  2",
        "Completeness :  0.2 Purity : 1.0",
        "Precision :  0.5 Recall : 0.2",
        f"F1 : {2 * 0.5 * 0.2 / (0.5 + 0.2)}",
        "",
    ]
    assert "note alternatives-ignored" in done.stderr


def test_icdar13_reads_pdfs_writes_nothing_and_remarks_on_the_strict_figures(tmp_path):
    source, leave = FIXTURES / "icdar13" / "loose-and-tight", shutil.ignore_patterns("*.json")
    folder = shutil.copytree(source, tmp_path / "data", ignore=leave)
    before = set(folder.iterdir())
    done = run_script("eval.py", cwd=folder)
    assert done.stdout.endswith("\nF1 : 0.5\n")
    remarks = [line.split() for line in done.stderr.splitlines()]
    assert ["Purity", "1.000000", "0.500000"] in remarks
    assert ["F1", "0.500000", "0.000000"] in remarks
    assert set(folder.iterdir()) == before


def test_icdar13_explains_a_folder_without_results(tmp_path):
    done = run_script("eval.py", cwd=write_files(tmp_path, {"d-reg.xml": document(LOW)}))
    assert (done.returncode, done.stdout) == (2, "")
    assert "d-reg-result.xml" in done.stderr


def test_tablebank_prints_its_lines_and_appends_the_last_to_the_log(tmp_path):
    case, log = FIXTURES / "tablebank" / "misses-and-abort", tmp_path / "log.txt"
    log.write_text("earlier")
    flags = ["--pred", case / "pred.json", "--gt", case / "gt.json", "--no-line-correction"]
    done = run_script("evaluation.py", *flags, "--log", log)
    # One detection covers half of the table and one all of it. Both lie within it.
    f1 = 2 * 0.75 / 1.75
    assert done.stdout == (
        "====================================================\n"
        f"Precision :  0.75\nRecall :  1.0\nF1 :  {f1}\n\n 0.75 1.0 {f1}\n"
    )
    assert log.read_text() == f"earlier\n 0.75 1.0 {f1}"
    assert "note empty-page-abort" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("tablebank|protocol:published")


def test_tablebank_corrects_lines_by_default():
    def precision(*flags):
        return float(run_script(*TABLEBANK, *flags).stdout.split()[-3])

    refused = run_script(*TABLEBANK)
    assert (refused.returncode, refused.stdout, "images_dir" in refused.stderr) == (2, "", True)
    lines = FIXTURES / "tablebank" / "lines-file" / "lines.json"
    assert precision("--lines-file", lines) == pytest.approx(1.005 / 2)
    assert precision("--no-line-correction") == pytest.approx(2.5 / 3)
