"""The tool that writes the catalog's tables into the manual."""

import html
import json
import re

import pytest
from markdown_it import MarkdownIt

import write_manual

EMPTY_PAGE = "Before.\n\n<!-- generated: notes toy -->\n<!-- end generated -->\n\nAfter.\n"


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setattr(write_manual, "CHECKOUT", tmp_path)
    (tmp_path / "shared" / "catalog").mkdir(parents=True)
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs" / "toy.md"


def write_entry(**entry):
    (write_manual.CHECKOUT / "shared" / "catalog" / "toy.json").write_text(json.dumps(entry))


def rendered_cells(text):
    """Return the HTML of each cell, with GitHub's extensions of Markdown."""
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return re.findall("<td>(.*?)</td>", markdown.render(write_manual.filled(text)))


def test_a_stale_page_fails_the_check_and_is_left_as_it_is(page):
    page.write_text(EMPTY_PAGE)
    write_entry(notes=[{"code": "late", "message": "Old words."}])
    write_manual.main([])
    write_manual.main(["--check"])
    written = page.read_text()

    write_entry(notes=[{"code": "late", "message": "New words."}])
    with pytest.raises(SystemExit, match=r"Out of date: toy\.md"):
        write_manual.main(["--check"])
    assert page.read_text() == written

    write_manual.main([])
    assert page.read_text() == written.replace("Old", "New") != written
    assert written.startswith("Before.\n")
    assert written.endswith("After.\n")


@pytest.mark.parametrize(
    "text",
    [
        "<b>bold</b> and <!-- a comment -->",
        "*stars*, _lines_ and ~~tildes~~",
        "[R | t]",
        "[a link](page.md) and ![a picture](page.png)",
        "&lt;table, &#65; and &",
        "a lone ` and \\* and \\n",
    ],
)
def test_markup_in_a_help_text_stays_text(page, text):
    write_entry(metric_keys=[{"key": "acc@<T>", "help": text}])
    cells = rendered_cells(EMPTY_PAGE.replace("notes", "metric_keys"))
    assert cells == ["<code>acc@&lt;T&gt;</code>", html.escape(text)]


def test_a_message_has_its_plurals_and_italic_placeholders(page):
    message = "{count} {box lacks|boxes lack} `a|b`; the first is {first}."
    write_entry(notes=[{"code": "late", "unfit": True, "message": message}])
    assert rendered_cells(EMPTY_PAGE) == [
        "<code>late</code> (fails a check)",
        "<i>count</i> boxes lack <code>a|b</code>; the first is <i>first</i>.",
    ]
