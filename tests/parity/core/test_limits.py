"""Input past a stated limit is refused within a cap on memory and time."""

import gzip
import shutil

import pytest

from support import FIXTURES
from support.capped import capped_outcomes
from support.parity import assert_same_findings, assert_same_refusal

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"


def test_the_cap_leaves_room_for_a_sound_file():
    assert capped_outcomes("nlvd", PRED, GT) == ("scored",) * 2


def test_a_gzip_file_of_two_gigabytes(tmp_path):
    gt = shutil.copytree(GT, tmp_path / "gt")
    (gt / "test_region_description.json").write_bytes(gzip.compress(b" " * 2**24) * 128)
    assert capped_outcomes("nlvd", PRED, gt) == ("twinbench:archive:size",) * 2


@pytest.mark.parametrize(
    ("start", "outcome"), [(b"1:\n\t2:", "scored"), (b"", "twinbench:limit:line")]
)
def test_an_endless_line(tmp_path, start, outcome):
    (tmp_path / "level_0.txt").write_bytes(start + b" [1, 1, 9, 9, 1]" * 2_200_000)
    assert capped_outcomes("nlvd", tmp_path / "level_0.txt", GT) == (outcome,) * 2


@pytest.mark.parametrize("level", [b"[", b'["]",', b'["\\\\",'])
def test_deep_nesting(tmp_path, level):
    (tmp_path / "test_region_description.json").write_bytes(level * 500_000 + b"]" * 500_000)
    assert capped_outcomes("nlvd", PRED, tmp_path) == ("twinbench:limit:depth",) * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(PRED.read_bytes())[:-6], "archive:damaged"),
        (PRED.read_text().encode("utf-32"), "file:encoding"),
        (PRED.read_text().encode("utf-16")[:-1], "file:encoding"),
    ],
    ids=["cut gzip", "utf-32", "cut utf-16"],
)
def test_an_unreadable_form_is_named(matlab, tmp_path, content, cause):
    (tmp_path / "level_0.txt").write_bytes(content)
    assert_same_refusal(matlab, "nlvd", tmp_path / "level_0.txt", GT, cause)


def test_damaged_gzip_is_not_said_to_be_read(matlab, tmp_path):
    (tmp_path / "level_0.txt").write_bytes(gzip.compress(PRED.read_bytes())[:-6])
    findings = assert_same_findings(matlab, "nlvd", tmp_path / "level_0.txt", GT)
    assert [note.code for note in findings.problems] == ["twinbench:archive:damaged"]
