"""Glyphs from PDFs. The font is Courier, so at size 10 a glyph is 6 wide and its centre 5 up."""

import json
import random
import subprocess
import sys
import zlib

import numpy as np
import pytest

import make_icdar13_sample
from naive.icdar13_inputs import box, document, write_files
from simple_pdf import simple_pdf, text
from support import FIXTURES
from support.command import run_twinbench
from support.variations import mutated
from twinbench import InputError
from twinbench.scorers.icdar13 import pdf_workers
from twinbench.scorers.icdar13.pdf import sidecar_of
from twinbench.tables import evaluate_icdar13, write_glyphs

PAGE = "/MediaBox [0 0 200 300]"
START = "BT /F1 10 Tf 20 100 Td "


def centres(folder, content, attributes=PAGE, form=""):
    write_files(folder, {"d.pdf": simple_pdf([content], attributes, form)})
    (page,) = json.loads(sidecar_of(folder / "d.pdf"))["pages"]
    return (
        np.column_stack([np.cumsum(page["dx"]), np.repeat(page["y"], page["n"])]) / 1000
    ).tolist()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", []),
        (START + "(a b) Tj", [[23, 105], [35, 105]]),
        (START + r"(\001) Tj", [[20, 105]]),
        (START + "3 Tr () Tj (a) Tj", [[23, 105]]),
        (START + "1 Tc 2 Tw (a b) Tj (c) Tj", [[23, 105], [39, 105], [46, 105]]),
        (START + "50 Tz 2 Tc 4 Ts (ab) Tj", [[21.5, 109], [25.5, 109]]),
        (START + "[(a) -400 (b)] TJ", [[23, 105], [33, 105]]),
        (START + '20 TL 0 0 (a) "', [[23, 85]]),
        ("BT /F1 1 Tf 10 0 0 10 20 100 Tm (ab) Tj", [[23, 105], [29, 105]]),
        # The page's scale moves a string, but not the glyphs inside it.
        ("2 0 0 2 0 0 cm " + START + "(ab) Tj (c) Tj", [[43, 210], [49, 210], [67, 210]]),
        ("BT /F1 10 Tf 0 1 -1 0 20 100 Tm (ab) Tj", [[20, 105], [20, 105]]),
        (text(20, 100, "a") + text(20.4, 100, "a"), [[23, 105]]),
        (text(20, 100, "a") + text(20.6, 100, "a"), [[23, 105], [23.6, 105]]),
        (text(20, 100, "a") + text(20, 100, "b"), [[23, 105], [23, 105]]),
        (text(250, 100, "a"), [[253, 105]]),
    ],
)
def test_placing(tmp_path, content, expected):
    assert centres(tmp_path, content) == expected


def test_a_form_moves_only_its_own_text(tmp_path):
    found = centres(tmp_path, "/X1 Do " + text(20, 50, "b"), form=text(20, 100, "a"))
    assert found == [[73, 105], [23, 55]]


@pytest.mark.parametrize(
    ("attributes", "matrix", "expected"),
    [
        (f"{PAGE} /Rotate 90", "0 1 -1 0", [[103, 185], [109, 185]]),
        (f"{PAGE} /Rotate 180", "-1 0 0 -1", [[183, 205], [189, 205]]),
        (f"{PAGE} /Rotate 270", "0 -1 1 0", [[203, 25], [209, 25]]),
        ("/MediaBox [10 40 200 300]", "1 0 0 1", [[13, 65], [19, 65]]),
        (f"{PAGE} /CropBox [10 40 25 300]", "1 0 0 1", [[13, 65]]),
    ],
)
def test_pages_are_measured_as_displayed(tmp_path, attributes, matrix, expected):
    assert centres(tmp_path, f"BT /F1 10 Tf {matrix} 20 100 Tm (ab) Tj", attributes) == expected
    regions = document(box(0, 0, 300, 300))
    write_files(tmp_path, {"d-reg.xml": regions, "d-reg-result.xml": regions})
    codes = [note.code for note in evaluate_icdar13(tmp_path, tmp_path).notes]
    assert codes == ([] if "Rotate 90" in attributes else ["unusual-pages"])


def test_a_pdf_scores_as_its_kept_sidecar_does(tmp_path):
    kept = FIXTURES / "icdar13" / "loose-and-tight"
    write_files(
        tmp_path, {name: (kept / name).read_bytes() for name in ("page.pdf", "page-reg.xml")}
    )
    assert evaluate_icdar13(kept, tmp_path) == evaluate_icdar13(kept, kept)
    assert not list(tmp_path.glob("*.json"))


def three_documents(folder):
    for k in (1, 2, 3):
        regions = document(box(0, 0, 200, 200))
        files = {f"d{k}-reg.xml": regions, f"d{k}-reg-result.xml": regions}
        write_files(folder / "eu", files | {f"d{k}.PDF": simple_pdf([text(20, 100, "x" * k)])})
    return folder


def run_user_script(folder, code):
    script = write_files(folder, {"user.py": code}) / "user.py"
    return subprocess.run(
        [sys.executable, script], cwd=folder, capture_output=True, text=True
    ).stdout


def test_parallel_reading_needs_no_main_guard(tmp_path):
    code = (
        "import multiprocessing, twinbench\n"
        "multiprocessing.set_start_method('spawn')\n"
        "metrics = twinbench.evaluate('icdar13', '.', '.', threads=2).metrics\n"
        "print([metrics[f'd{k}/gt'] for k in (1, 2, 3)])\n"
    )
    assert run_user_script(three_documents(tmp_path), code) == "[1, 2, 3]\n"


def test_the_command_writes_sidecars_that_spare_pdfminer(tmp_path):
    done = run_twinbench(
        "tables", "glyphs", three_documents(tmp_path), "--output", tmp_path / "a/b"
    )
    assert done.stdout.split() == [str(tmp_path / "a/b" / f"d{k}-glyphs.json") for k in (1, 2, 3)]
    code = (
        "import sys, twinbench\n"
        "report = twinbench.evaluate('icdar13', '.', '.', glyphs_dir='a/b', threads=1)\n"
        "print(report.metrics['gt'], 'pdfminer' in sys.modules)\n"
    )
    assert run_user_script(tmp_path, code) == "6 False\n"


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>", simple_pdf(["x"])[:150]])
def test_a_damaged_pdf_is_named(tmp_path, threads, content):
    write_files(three_documents(tmp_path), {"eu/d2.PDF": content})
    with pytest.raises(InputError, match=r"d2\.PDF cannot be read"):
        evaluate_icdar13(tmp_path, tmp_path, threads=threads)


def packed_pdf(packed):
    """Return a PDF whose one page has this compressed content."""
    plain = simple_pdf([packed.decode("latin-1")])
    head, _, tail = plain.rpartition(b"<< /Length")
    return head + b"<< /Filter /FlateDecode /Length" + tail


PACKED = zlib.compress(text(20, 100, "abc").encode(), 0)
TWO_PAGES = simple_pdf([text(20, 100, "a"), text(20, 100, "b")])


@pytest.mark.parametrize(
    "content",
    [
        TWO_PAGES[: TWO_PAGES.index(b"7 0 obj")],
        TWO_PAGES.replace(b"8 0 obj", b"8 0 ojb"),
        TWO_PAGES.replace(b"/Contents 8", b"/Contents 9"),
        TWO_PAGES.replace(b"3 0 obj", b"3 0 ojb"),
        TWO_PAGES.replace(b"5 0 R 7 0 R", b"5 0 R 2 0 R"),
        TWO_PAGES.replace(b"<< /Type /Pages", b"2 0 R endobj   "),
        packed_pdf(PACKED[:-12]),
        packed_pdf(PACKED.replace(b"abc", b"a c")),
    ],
    ids=["cut", "content", "lost", "font", "page", "loop", "short-stream", "checksum"],
)
def test_damage_never_just_loses_glyphs(tmp_path, content):
    with pytest.raises(InputError, match="cannot be read as a PDF"):
        sidecar_of(write_files(tmp_path, {"d.pdf": content}) / "d.pdf")


@pytest.mark.parametrize("packed", [PACKED, PACKED[:-4]], ids=["whole", "no-checksum"])
def test_compressed_content(tmp_path, packed):
    content = sidecar_of(write_files(tmp_path, {"d.pdf": packed_pdf(packed)}) / "d.pdf")
    assert json.loads(content)["pages"][0]["n"] == [3]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_random_damage_gives_glyphs_or_an_input_error(tmp_path):
    dice, outcomes = random.Random(0), set()
    for _ in range(300):
        write_files(tmp_path, {"d.pdf": mutated(TWO_PAGES, dice)})
        try:
            outcomes.add(json.loads(sidecar_of(tmp_path / "d.pdf"))["version"])
        except InputError as error:
            outcomes.add(error.identifier)
    assert outcomes == {1, "twinbench:icdar13:pdf"}


def test_a_pdf_that_takes_too_long_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf_workers, "limit", {"pdf_seconds": 2, "pdf_memory_bytes": 1 << 30}.get)
    endless = simple_pdf(["/X1 Do " * 20_000], form="q Q " * 20_000)
    write_files(tmp_path, {"d.pdf": endless})
    with pytest.raises(InputError, match=r"d\.pdf .* over 2 s"):
        write_glyphs(tmp_path)


def test_a_folder_without_pdfs_is_refused(tmp_path):
    with pytest.raises(InputError, match="no PDF"):
        write_glyphs(tmp_path)


def test_the_sample_is_what_its_tool_writes(tmp_path):
    make_icdar13_sample.main(tmp_path)
    fresh, shipped = (
        {path.name: path.read_bytes() for path in folder.iterdir()}
        for folder in (tmp_path, make_icdar13_sample.SAMPLE)
    )
    assert fresh == shipped


@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit holds on Linux only")
def test_a_pdf_that_unpacks_without_bound_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(
        pdf_workers, "limit", {"pdf_seconds": 60, "pdf_memory_bytes": 200 << 20}.get
    )
    packer = zlib.compressobj()
    first, again = (packer.compress(bytes(1 << 24)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    write_files(tmp_path, {"d.pdf": packed_pdf(first + again * 40)})
    with pytest.raises(InputError, match=r"d\.pdf needs more memory"):
        write_glyphs(tmp_path)
