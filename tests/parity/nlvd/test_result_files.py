"""Result files as people save them, and as they break."""

import pytest

import twinbench
from speed import nlvd_data
from support import FIXTURES
from support.parity import assert_same_outcome

GT = FIXTURES / "nlvd" / "three-images"
CLEAN = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \t\n\n")).encode(),
    "spaces": lambda text: text.replace("\t", "    ").replace("\n", " \n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "no blanks": lambda text: text.replace(" ", "").encode(),
    "no commas": lambda text: text.replace(",", "").encode(),
    "exponents": lambda text: text.replace("10,", "1.0E+1,").replace("0.9", "+9e-1").encode(),
    "decimal ids": lambda text: text.replace(":", ".0:").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_form_scores_as_the_clean_file(matlab, tmp_path, form):
    path = tmp_path / "résultat [1]" / "LEVEL_0.TXT"
    path.parent.mkdir()
    path.write_bytes(SAVED_AS[form](CLEAN.read_text()))
    report = assert_same_outcome(matlab, "nlvd", path, GT)
    assert report.metrics == twinbench.evaluate("nlvd", CLEAN, GT).metrics


def test_stray_lines_and_unknown_images_are_noted(matlab, tmp_path):
    path = tmp_path / "level_0.txt"
    path.write_text(f"\nmy run\n\t2: early\n{CLEAN.read_text()}done\n8:\n\t2: [1, 1, 10, 10, 1]\n")
    report = assert_same_outcome(matlab, "nlvd", path, GT)
    notes = {note.code: note for note in report.notes}
    assert (notes["skipped-lines"].count, notes["unknown-images"].count) == (3, 1)
    assert notes["skipped-lines"].message.endswith("line 2.")
    assert report.metrics == twinbench.evaluate("nlvd", CLEAN, GT).metrics


BAD_SCORES = ["nan", "Inf", "1e999", "0,5", "-", ".", "1e", "1e+", "e5", "--1", "1-2", "1.2.3"]
BAD_SCORES += ["1e2e3", "1e2.5", "0x1", "- 1", "", "é", "1]", "[1"]
BAD_LINES = [f"\t2: [1, 1, 10, 10, {score}]" for score in BAD_SCORES] + [
    "\t2: [1, 1, 10, 10, 0.",
    "\t2: [1, 1, -, 10, 1-2]",
    "\t2: [1, 1, 10, 10] [1, 1, 1, 10, 10, 1]",
    "\t2 [1, 1, 10, 10, 1]:",
    "\t[1, 1, 10, 10, 1] 2:",
    "2: [1, 1, 10, 10, 1]",
    "\t2.5:",
    "\t-2:",
    "\t4294967296:",
    "\t:",
    "\t2: 3:",
    "image 2:",
]


@pytest.mark.parametrize("line", BAD_LINES)
def test_a_malformed_line_is_named(matlab, tmp_path, line):
    path = tmp_path / "level_0.txt"
    path.write_text(f"{CLEAN.read_text()}\n{line}\n", encoding="utf-8")
    assert_line_is_named(matlab, path, 7)


def test_line_numbers_run_on_across_chunks(matlab, tmp_path):
    path = tmp_path / "level_0.txt"
    long_line = "\t2:" + " [1, 1, 10, 10, 0.5]" * 60_000
    path.write_bytes(f"1:\r\n{long_line}\r\n".encode() + b"\t2:\r\n" * 300_000 + b"\t2: [\r\n\t3:")
    assert_line_is_named(matlab, path, 300_003)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_matlab_cuts_chunks_between_lines_only(matlab, tmp_path, encoding):
    path = tmp_path / "lines.txt"
    path.write_bytes("1:\r\n\r\n\ta long line\r\r\n\nb\rc\nend".encode(encoding))
    for piece_bytes in (1, 2, 3, 5, 99):
        matlab.run(
            "reader = twinbench.formats.ChunkReader(file, [], count); text = '';"
            "chunk = reader.next(); while ~isempty(chunk), assert(chunk(end) == 10);"
            " text = [text, char(chunk)]; chunk = reader.next(); end; clear reader",
            file=path,
            count=piece_bytes,
        )
        assert matlab.get("text") == "1:\n\n\ta long line\n\n\nb\nc\nend\n"


def test_a_file_of_many_chunks_scores_alike(matlab, tmp_path):
    path = nlvd_data.write_results(nlvd_data.write_test_set(tmp_path, scale=0.008), 2)
    assert path.stat().st_size > 2**22
    for backend in ("portable", "native"):
        assert_same_outcome(matlab, "nlvd", path, tmp_path, backend=backend)


def assert_line_is_named(matlab, path, number):
    notes = {note.code: note for note in assert_same_outcome(matlab, "nlvd", path, GT).notes}
    assert f"level_0.txt, line {number}:" in notes["set-aside"].message
