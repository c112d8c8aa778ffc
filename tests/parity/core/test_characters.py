"""Entities, folding and white space in both languages, against Python's own libraries."""

import html
import json
import random
import re
import sys
import unicodedata
from html.entities import html5

import numpy as np
import pytest

import make_characters
from twinbench.formats import characters

HAS_UNICODE_14 = pytest.mark.skipif(
    unicodedata.unidata_version != "14.0.0", reason="The tables are those of Python 3.11."
)


def table(name):
    return json.loads((make_characters.FOLDER / f"{name}.json").read_bytes())


def assert_both_give(matlab, function, texts, expected):
    assert getattr(characters, function)(texts) == expected
    # One text with separators crosses the bridge far more quickly than a list.
    matlab.run(
        "x = strsplit(x, '<next>', 'CollapseDelimiters', false);"
        f"y = strjoin(twinbench.formats.characters.{function}(x), '<next>');",
        x="<next>".join(texts),
    )
    assert matlab.get("y").split("<next>") == expected


@HAS_UNICODE_14
def test_the_tables_are_those_that_the_tool_makes(tmp_path):
    make_characters.write(tmp_path)
    sizes = {"entities": 2125, "folds": 4866, "compositions": 941}
    for name, size in sizes.items():
        assert table(name) == json.loads((tmp_path / f"{name}.json").read_bytes())
        assert len(table(name)) == size


def test_the_second_of_a_pair_is_never_a_first_or_a_result():
    first, second, joined = map(set, zip(*table("compositions"), strict=True))
    assert not second & (first | joined)


def test_every_name_is_decoded(matlab):
    texts = [f"é&{name}x" for name in html5 if name.endswith(";")]
    assert_both_give(matlab, "decode", texts, [*map(html.unescape, texts)])


@pytest.mark.parametrize(
    "cases",
    [
        {"&#65;&#x42;&#X00000000063;": "ABc", "&#x1d6fc;": "\U0001d6fc", "&#150;": "\x96"},
        dict.fromkeys(["&#0;", "&#xD800;", "&#1114112;", f"&#{'9' * 5000};"], "\ufffd"),
        {"&#xFFFFFFFFFF;": "\ufffd", "&amp;lt;": "&lt;", "&&lt;": "&<"},
        {text: text for text in ["&am", "p;", "", "&amp", "&Amp;", "&#;", "&#x;", "&#1a;"]},
        {"&": "&"},
        {"&lt;": "<"},
        {"": ""},
    ],
)
def test_numbers_are_decoded_once_and_the_rest_stays(matlab, cases):
    assert_both_give(matlab, "decode", [*cases], [*cases.values()])


@HAS_UNICODE_14
def test_folding_is_nfkc(matlab):
    texts = [chr(row[0]) for row in table("folds")]
    texts += [unicodedata.normalize("NFD", chr(row[2])) + "x" for row in table("compositions")]
    texts += ["", "a", "\u0301", "ｶﾞ ½ ﬁ"]
    assert_both_give(matlab, "fold", texts, [unicodedata.normalize("NFKC", t) for t in texts])


@pytest.mark.parametrize("text", ["é", "plain", "\u1100\u1161", "q\u0307\u0323"])
def test_folding_leaves_jamo_and_the_order_of_accents(matlab, text):
    assert_both_give(matlab, "fold", [text], [text])


def test_white_space_is_pythons(matlab):
    white = re.findall(r"\s", "".join(map(chr, range(sys.maxunicode + 1))))
    assert [*characters.white_space()] == white
    rng = random.Random(1)
    pieces = [*white, *"aé\u200b\U0001d6fc" * 6]
    many = ["".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(400)]
    for texts in (many, [" "], ["a"], [""]):
        assert_both_give(matlab, "trim", texts, [text.strip() for text in texts])
        assert_both_give(matlab, "single_spaced", texts, [re.sub(r"\s+", " ", t) for t in texts])
        assert_both_give(matlab, "tidy", texts, [re.sub(r"\s+", " ", t).strip() for t in texts])


@pytest.mark.parametrize(
    "texts", [[], [""], ["é"], ["", "a\x7f\x80", "", "\u07ff\u0800\U00010000"]]
)
def test_code_points_go_there_and_back(matlab, texts):
    expected = [[ord(letter) for text in texts for letter in text], [*map(len, texts)]]
    codes, counts = characters.code_points(texts)
    assert [codes.tolist(), counts.tolist()] == expected
    assert characters.texts_of(codes, counts) == texts
    twin = matlab.call("twinbench.formats.characters.code_points", texts, nargout=2)
    assert [np.ravel(column).tolist() for column in twin] == expected
    assert matlab.call("twinbench.formats.characters.texts_of", *twin) == texts
