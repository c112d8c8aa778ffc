"""Words agree with their numbers, alike in both languages."""

import json
import re

import pytest

from support import CHECKOUT
from twinbench.core.grammar import counted, filled

TEMPLATE = "{count} {box|boxes} of {total} page{total||s} {is|are} in {file}{|, and elsewhere}."


@pytest.mark.parametrize(
    ("count", "total", "text"),
    [
        (1, 2, "1 box of 2 pages is in {a|b}."),
        (11, 1, "11 boxes of 1 page are in {a|b}, and elsewhere."),
    ],
)
def test_each_form_goes_by_its_own_number(matlab, count, total, text):
    details = {"count": count, "total": total, "file": "{a|b}"}
    assert filled("x", TEMPLATE, details) == text
    assert matlab.call("twinbench.core.grammar.filled", "x", TEMPLATE, details) == text


@pytest.mark.parametrize(
    ("arguments", "text"),
    [((1, "box", "boxes"), "1 box"), ((0, "box", "boxes"), "0 boxes"), ((2, "page"), "2 pages")],
)
def test_counted(matlab, arguments, text):
    assert counted(*arguments) == matlab.call("twinbench.core.grammar.counted", *arguments) == text


@pytest.mark.parametrize(
    "file", sorted((CHECKOUT / "shared" / "catalog").glob("*.json")), ids=lambda file: file.stem
)
def test_no_note_puts_a_plural_after_one(file):
    entry = json.loads(file.read_bytes())
    templates = [note["message"] for note in entry["notes"]]
    templates += [quirk["found"] for quirk in entry.get("quirks", [])]
    details = dict.fromkeys(re.findall(r"\{(\w+)", "".join(templates)), "X") | {"count": 1}
    plural_verb = r"\b1 (?:of X )?(?:[\w-]+ ){0,3}(?:are|have|were|do|lie)\b"
    plural_noun = r"\b1 (?!of |is |has |was |as |does )[\w-]+[^su\W]s\b"
    texts = [filled("x", template, details) for template in templates]
    assert [text for text in texts if re.search(f"{plural_verb}|{plural_noun}", text)] == []
