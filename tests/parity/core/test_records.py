"""Both languages take the same columns from a list of records, and refuse the same records."""

import gzip
import json
from dataclasses import replace

import numpy as np
import pytest

from support.bridge import MatlabError
from twinbench import InputError
from twinbench.core import catalog
from twinbench.core.notes import Notes
from twinbench.core.run import Run
from twinbench.formats import records

CAUSE = "twinbench:tablebank:record"
READ = """
entry = twinbench.core.catalog.entry('tablebank');
run = twinbench.core.Run(entry, struct('backend', []), [], checks, twinbench.core.Notes(checks));
list = twinbench.formats.records.read(source, 'answer', run);
columns = cell(1, 1 + strcmp(method, 'nested'));
[columns{:}] = list.(method)('x', inputs{:});
faults = run.notes.faults();
"""
ABSENT = object()
ROW, ZEROS = [1, 2.5], [0, 0]

# A method with its arguments, values with what it reads them as, and values that it refuses.
CASES = [
    (
        ["ids"],
        [(7, 7), (-7.0, -7), ("007", 7), (2**53 - 1, 2**53 - 1)],
        [ABSENT, None, 1.5, 2**53, True, "", "-7", "7\n", "\u0667", "7a", [7, 8], {"a": 1}, np.nan],
    ),
    (["texts"], [("a", "a"), ("", ""), ("é 7", "é 7")], [ABSENT, None, 7, True, ["a"], {"a": 1}]),
    (["numbers"], [(0, 0), (-0.1, -0.1)], [ABSENT, None, "3", "", False, [3, 4], np.inf, np.nan]),
    (["numbers", -np.inf], [(2, 2), (ABSENT, -np.inf), (None, -np.inf)], ["3", "", True, np.nan]),
    (
        ["matrix", 2],
        [(ROW, ROW)],
        [ABSENT, None, [], [1], [1, 2, 3], [1, "2"], [1, True], [1, None], [1, np.inf], "ab", 5],
    ),
]


def in_python(source, method, *inputs, checks=False):
    run = Run(catalog.entry("tablebank"), {"backend": None}, checks, Notes(checks))
    found = records.read(source, "answer", run)
    columns = getattr(found, method)("x", *inputs)
    return columns, found.sound.tolist(), [note.message for note in run.notes.faults()]


def assert_same_columns(matlab, source, method, *inputs, checks=False):
    """Return Python's column, its marks of the sound records, and its list of faults."""
    found = columns, sound, faults = in_python(source, method, *inputs, checks=checks)
    matlab.run(READ, source=source, method=method, inputs=inputs, checks=checks)
    if method == "texts":
        assert matlab.get("columns{1}") == columns
    else:
        wanted = [columns[0], columns[1] + 1] if method == "nested" else [columns]
        for theirs, ours in zip(matlab.get("columns"), wanted, strict=True):
            np.testing.assert_array_equal(np.atleast_2d(theirs), np.c_[ours], strict=False)
    assert np.ravel(matlab.get("list.sound")).tolist() == sound
    assert matlab.get("{faults.message}") == faults
    return found


def assert_same_refusal(matlab, source, method="ids", *inputs, cause=CAUSE):
    with pytest.raises(InputError) as ours:
        in_python(source, method, *inputs)
    with pytest.raises(MatlabError) as theirs:
        matlab.run(READ, source=source, method=method, inputs=inputs, checks=False)
    assert ours.value.identifier == theirs.value.identifier == cause
    assert cause != CAUSE or str(ours.value) == theirs.value.message
    return str(ours.value), theirs.value.message


@pytest.fixture(params=["memory", "a.json", "a.jsonl", "a.JSONL.gz"])
def source_of(request, tmp_path):
    """Give a function from the values under the key x to a source, in each of its forms."""

    def make(values):
        items = [{"y": 1} if value is ABSENT else {"x": value} for value in values]
        if request.param == "memory":
            return items
        lines = "".join(f"\n {json.dumps(item)} \r\n" for item in items)
        data = (json.dumps(items) if request.param == "a.json" else lines).encode()
        path = tmp_path / request.param
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
        return path

    return make


@pytest.mark.parametrize(("call", "good", "bad"), CASES)
def test_columns_keep_their_length_in_a_check(matlab, source_of, call, good, bad):
    given, wanted = map(list, zip(*good, strict=True))
    harmless = {"texts": "", "matrix": ZEROS}.get(call[0], 0)
    column, sound, _ = assert_same_columns(matlab, source_of(given + bad), *call, checks=True)
    assert np.array(column).tolist() == wanted + [harmless] * len(bad)
    assert sound == [True] * len(good) + [False] * len(bad)

    source = source_of(given + bad[:1])
    message, _ = assert_same_refusal(matlab, source, *call)
    name = "The list in memory" if isinstance(source, list) else source
    assert message.startswith(f"{name}: answer {len(good) + 1} (counting from 1) needs")


@pytest.mark.parametrize("call", [*(case[0] for case in CASES), ["texts", True], ["nested", 2]])
def test_an_empty_list_has_empty_columns(matlab, source_of, call):
    assert assert_same_columns(matlab, source_of([]), *call)[1:] == ([], [])


def test_nested_rows_come_with_their_record(matlab, source_of):
    good, bad = [[ROW, ROW], ABSENT, None, [], [ROW]], [5, "ab", {"a": ROW}, [ROW, [1], [2]]]
    (rows, owner), sound, faults = assert_same_columns(
        matlab, source_of(good + bad), "nested", 2, checks=True
    )
    assert rows.tolist() == [ROW] * 3 + [ZEROS] * 3 + [ROW, ZEROS, ZEROS]
    assert owner.tolist() == [0, 0, 4, 5, 6, 7, 8, 8, 8]
    assert sound == [True] * 5 + [False] * 4
    assert faults[0].count("needs x to be a list of lists") == 4


@pytest.mark.parametrize(
    ("method", "values"), [("ids", [None, 0, 1, "1"]), ("texts", [None, "", "a", "a"])]
)
def test_only_a_true_repeat_is_not_distinct(matlab, source_of, method, values):
    _, sound, _ = assert_same_columns(matlab, source_of(values), method, True, checks=True)
    assert sound == [False, True, True, False]
    assert "of its own" in assert_same_refusal(matlab, source_of(values[1:]), method, True)[0]
    assert_same_columns(matlab, source_of(values[1:]), method)


@pytest.mark.parametrize("text", ['{"7": {"x": 1}}', "5", "null", '[{"x": 1}, 2]', "[[]]"])
def test_a_file_must_hold_a_list_of_objects(matlab, tmp_path, text):
    (tmp_path / "a.json").write_text(text, encoding="utf-8")
    assert_same_refusal(matlab, tmp_path / "a.json")


def test_a_damaged_line_is_named(matlab, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'{"x": 1}\n\n{"x": 2}\n{"x" 3}\n{"x": 4}\n')
    messages = assert_same_refusal(matlab, tmp_path / "a.jsonl", cause="twinbench:file:json")
    assert all("line 4" in message for message in messages)


def test_arrays_in_memory_are_lists(matlab):
    assert_same_columns(matlab, [{"x": np.float32(ROW)}, {"x": tuple(ROW)}], "matrix", 2)
    assert_same_columns(matlab, [{"x": np.array([ROW] * 3)}, {"x": np.ones((0, 2))}], "nested", 2)
    assert_same_refusal(matlab, [{"x": np.ones((2, 2))}], "matrix", 4)


def test_a_struct_array_is_a_list(matlab):
    matlab.run(
        "source = struct('x', {int8(3), '4'});" + READ, method="ids", inputs=[], checks=False
    )
    assert np.ravel(matlab.get("columns{1}")).tolist() == [3, 4]


def test_the_key_of_a_dict_is_put_in_its_record():
    run = Run.of("tablebank")
    found = records.read({7: {"x": 1}, 9: {"x": 2, "image_id": 1}}, "answer", run)
    assert (found.ids("image_id").tolist(), found.numbers("x").tolist()) == ([7, 9], [1, 2])
    with pytest.raises(InputError, match=r"answer 1 .* to be an object"):
        records.read({7: [1, 2]}, "answer", run)

    keys = [{"name": "scene", "type": "text"}, {"name": "frame", "type": "integer"}]
    found = records.read({("a", 3): {}}, "answer", Run(replace(run.entry, batch_keys=keys), {}))
    assert (found.texts("scene"), found.ids("frame").tolist()) == (["a"], [3])


def set_aside_in_both(matlab, source):
    """Return the numbers under x, the marks of the sound records, and the notes' counts."""
    run = Run(catalog.entry("tablebank"), {"backend": None})
    found = records.read(source, "answer", run, set_aside=True)
    column, notes = found.numbers("x").tolist(), run.notes.worded(run.entry, frozenset())
    code = READ.replace("'answer', run", "'answer', run, true")
    matlab.run(code, source=source, method="numbers", inputs=[], checks=False)
    assert np.ravel(matlab.get("columns{1}")).tolist() == column
    assert np.ravel(matlab.get("list.sound")).tolist() == found.sound.tolist()
    matlab.run("notes = run.notes.worded(entry, {});")
    assert matlab.get("{notes.message}") == [note.message for note in notes]
    return column, found.sound.tolist(), {note.code: note.count for note in notes}


def test_a_faulty_record_can_be_set_aside(matlab, source_of):
    column, sound, notes = set_aside_in_both(matlab, source_of([5, "a", ABSENT, 6]))
    assert (column, sound, notes["set-aside"]) == ([5, 0, 0, 6], [True, False, False, True], 2)


def test_damaged_lines_are_set_aside_unless_most_are(matlab, tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_bytes(b'{"x": 1}\n\n{"x" 2}\n{"x": 3}\n{"x": 4}\n{"x": "\n{"x": 6}\n{"x')
    column, _, notes = set_aside_in_both(matlab, path)
    assert (column, notes) == ([1, 0, 3, 4, 0, 6, 0], {"set-aside": 3})
    path.write_bytes(b"{'x': 1}\n{'x': 2}\n{}\n")
    with pytest.raises(InputError, match="line 1"):
        set_aside_in_both(matlab, path)
    with pytest.raises(MatlabError, match="line 1"):
        matlab.run("twinbench.formats.records.read(source, 'answer', run, true);")
