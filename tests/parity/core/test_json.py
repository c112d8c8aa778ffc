"""Both JSON readers take the same texts, and read them as the standard library does."""

import json
import random

import numpy as np
import pytest

from support.bridge import MatlabError
from twinbench import InputError
from twinbench.formats.json import parse_json

DOCUMENT = r"""{"000007": [1, -2.5e-3, 0.1, true, false, null, [], {}, [[1, 2], [3, 4]]],
 "a-b": {"a_b": "é \"q\" \\", "\u0061": "x, ]", "a": 1E+2, "": "\\\n"}, "end": [{"k": -0}]}"""

WALK = """
run = twinbench.core.Run.of('nlvd');
tree = twinbench.formats.JsonTree('t.json', run, uint8(bytes));
nodes = 1; level = 1;
while ~isempty(level)
    level = tree.children(level);
    nodes = [nodes; level];
end
found = struct('kinds', tree.kinds(nodes)', 'keys', {tree.keys(nodes)}, ...
               'texts', {tree.texts(nodes)}, 'numbers', tree.numbers(nodes));
noted = run.notes.worded(run.entry, {});
found.mended = sum([noted.count]);
"""


class Pairs(list):
    """An object that keeps its repeated keys."""


def in_matlab(matlab, text):
    matlab.run(WALK, bytes=np.array([*text.encode()], float).reshape(1, -1))
    return matlab.get("found")


def breadth_first(text):
    nodes = [("", json.loads(text, object_pairs_hook=Pairs, parse_int=float))]
    for _, value in nodes:
        if isinstance(value, list):
            nodes += value if isinstance(value, Pairs) else [("", item) for item in value]
    return nodes


def assert_reads_as(found, text):
    keys, values = zip(*breadth_first(text), strict=True)
    kinds = {Pairs: "{", list: "[", str: '"', float: "n", type(None): "z"}
    assert found["kinds"] == "".join(kinds.get(type(v)) or str(v)[0].lower() for v in values)
    assert found["keys"] == list(keys)
    assert found["texts"] == [v if isinstance(v, str) else "" for v in values]
    numbers = [v if isinstance(v, float) else np.nan for v in values]
    np.testing.assert_array_equal(np.ravel(found["numbers"]), numbers)


def test_a_null_character_or_half_a_surrogate_pair_loses_no_text(matlab):
    texts = ["a\0b", '\0","\\', "\\u0000", "\ud800x\udc00", "\U0001d6fc\n"]
    found = in_matlab(matlab, json.dumps(texts))
    assert found["texts"][1:] == [*texts[:3], "\ufffdx\ufffd", texts[4]]


def test_keys_survive_and_decimals_are_correctly_rounded(matlab):
    doubles = json.dumps(np.random.default_rng(0).normal(size=500).tolist())
    for text in (DOCUMENT, doubles, "5", '"x"', "[]", "[NaN, -Infinity, Infinity]"):
        assert_reads_as(in_matlab(matlab, text), text)


def test_near_misses_are_read_and_counted(matlab):
    text = '{"a": [1., -2.e1, .5, +3, 007, 1e+05, "1., ]" , ], }'
    clean = '{"a": [1, -20, 0.5, 3, 7, 100000, "1., ]"]}'
    assert parse_json(text.encode(), "") == (json.loads(clean), 7)
    found = in_matlab(matlab, text)
    assert_reads_as(found, clean)
    assert found["mended"] == 7


def test_damaged_text_is_taken_by_both_languages_or_by_neither(matlab):
    rng, refused = random.Random(0), 0
    for _ in range(300):
        at = rng.randrange(len(DOCUMENT))
        text = (
            DOCUMENT[:at]
            + rng.choice(["", *'{}[],:"\\.-e0 \n'])
            + DOCUMENT[at + rng.randint(0, 2) :]
        )
        try:
            _, mended = parse_json(text.encode(), "")
        except InputError:
            refused += 1
            with pytest.raises(MatlabError, match="not valid JSON"):
                in_matlab(matlab, text)
        else:
            assert in_matlab(matlab, text)["mended"] == mended, text
    assert 50 < refused < 250


@pytest.mark.parametrize("text", ["[1,\n2 3]", "[1,\n1.2.3]", '{"a":\n[1}}', "[\n[1]", "[1]\n[2]"])
def test_a_fault_is_placed_on_its_line(matlab, text):
    with pytest.raises(InputError, match="line 2"):
        parse_json(text.encode(), "")
    with pytest.raises(MatlabError, match="line 2"):
        in_matlab(matlab, text)


def test_members_and_matrices(matlab):
    in_matlab(matlab, DOCUMENT)
    matlab.run(
        """
        inner = tree.member(1, 'a-b');
        [members, ~, keys] = tree.members([inner; 0]);
        [values, sound] = tree.matrices(tree.children(tree.member(1, '000007')), [2 2]);
        """
    )
    assert matlab.get("keys") == ["a_b", "a", ""]
    assert matlab.get("tree.numbers(members(2))") == 100
    assert matlab.get("tree.numbers(tree.member(inner, 'a'))") == 100
    assert matlab.get("tree.member(inner, 'b')") == 0
    assert matlab.get("find(sound)") == 9
    np.testing.assert_array_equal(matlab.get("values(9, :)"), [[1, 2, 3, 4]])


def test_a_text_of_several_pieces(matlab, tmp_path):
    rows = np.random.default_rng(0).normal(size=(30_000, 2))
    text = json.dumps(rows.tolist(), indent=0)[:-1] + ",[1., 0." + "3" * 600_000 + "],\n"
    code = """
        run = twinbench.core.Run.of('nlvd');
        tree = twinbench.formats.JsonTree(file, run);
        values = tree.matrices(tree.children(1), 2);
        noted = run.notes.worded(run.entry, {});
    """
    (file := tmp_path / "long.json").write_text(text + "]")
    matlab.run(code, file=file)
    np.testing.assert_array_equal(matlab.get("values"), [*rows, [1, 1 / 3]])
    assert matlab.get("noted.count") == 2
    file.write_text(text + "1-2]")
    with pytest.raises(MatlabError, match=f"line {text.count(chr(10)) + 1}:"):
        matlab.run(code, file=file)


def test_a_number_too_big_for_a_double_is_infinite_and_needs_no_note(matlab, tmp_path):
    (path := tmp_path / "a.json").write_text(f"[1e400, 2, -1E+999, 1{'0' * 400}.5]")
    expected = [np.inf, 2, -np.inf, np.inf]
    assert parse_json(path.read_bytes(), "") == (expected, 0)
    code = """found = twinbench.formats.json.read_json(file);
    [~, mended] = twinbench.formats.json.parse_json(twinbench.formats.text.read_bytes(file), '');"""
    matlab.run(code, file=path)
    assert (matlab.get("found").ravel().tolist(), matlab.get("mended")) == (expected, 0)
