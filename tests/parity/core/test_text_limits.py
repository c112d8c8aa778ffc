"""Text at the edges of what is read and written: deep JSON, huge numbers, gzip and CSV."""

import gzip

import numpy as np
import pytest

from support.bridge import MatlabError
from twinbench import InputError
from twinbench.core.catalog import limit
from twinbench.formats.json import read_json
from twinbench.formats.output import csv_text
from twinbench.formats.text import read_chunks

TREE = "tree = twinbench.formats.JsonTree(file);"


@pytest.mark.parametrize("core", ["1", "NaN", "1,"])
def test_json_may_nest_down_to_the_limit_whatever_it_holds(matlab, tmp_path, core):
    file, depth = tmp_path / "deep.json", limit("json_depth")
    text = '{"a": [' * (depth // 2) + core + "]}" * (depth // 2)
    file.write_text(text)
    content = read_json(file)
    for _ in range(depth // 2):
        [content] = content["a"]
    matlab.run(TREE, file=file)
    np.testing.assert_equal(
        [content, matlab.get(f"tree.numbers({depth + 1})")], [float(core.strip(","))] * 2
    )

    file.write_text(f"[{text}]")
    with pytest.raises(InputError, match="nests too deeply") as ours:
        read_json(file)
    with pytest.raises(MatlabError) as theirs:
        matlab.run(TREE, file=file)
    assert (theirs.value.identifier, theirs.value.message) == (
        ours.value.identifier,
        str(ours.value),
    )


@pytest.mark.parametrize("digits", [400, 5000])
def test_a_whole_number_too_big_for_a_double_is_infinite(matlab, tmp_path, digits):
    (file := tmp_path / "big.json").write_text(f"[-{'7' * digits}]")
    matlab.run(TREE, file=file)
    assert read_json(file) == [matlab.get("tree.numbers(2)")] == [-np.inf]


@pytest.mark.parametrize("line", [b"\n", b"\t2:\n"])
def test_gzip_past_the_limit_is_refused_before_any_of_it_is_parsed(tmp_path, line):
    member = gzip.compress(line * (2**20 // len(line)))
    (file := tmp_path / "lines.gz").write_bytes(member * 100)
    with pytest.raises(InputError, match="expands to over"):
        next(read_chunks(file))
    file.write_bytes(member * 3)
    assert b"".join(read_chunks(file)) == line * (3 * 2**20 // len(line))


def test_a_formula_after_any_white_space_stays_text_in_csv(matlab):
    names = [f"{blanks}@SUM(1)" for blanks in ("", "\n", "\r\n", " \n ", "\t", "\v", "\f")]
    expected = '"name"\n' + "".join(f'"\'{name}"\n' for name in names) + '"a\n@b"\n'
    names.append("a\n@b")
    assert csv_text([["name"], *zip(names)]) == expected
    matlab.run("text = twinbench.formats.output.csv_text({'name'}, {names'});", names=names)
    assert matlab.get("text") == expected
