"""The HTML tokenizer, and how its tags nest, in both languages."""

import random

import numpy as np
import pytest

from naive import html_tables as naive
from twinbench.formats import html, html_tags


def written(tokens, names):
    """Write tokens with their tags in square brackets, to tell those from text."""
    tags = [f"[{end}{name}]" for name in names for end in ("", "/")]
    return "".join(chr(t) if t < html.FIRST_TAG else tags[t - html.FIRST_TAG] for t in tokens)


def nested_in_both(matlab, texts, keeps_comments=False, closes=True):
    markup = html.nest(html_tags.scan(texts, keeps_comments), closes)
    matlab.run(
        "found = twinbench.formats.html_tags.scan(x{1:2});"
        "markup = twinbench.formats.html.nest(found, x{3});",
        x=[texts, keeps_comments, closes],
    )
    tokens = np.ravel(matlab.get("markup.tokens - 2 * int32(markup.tokens >= markup.first_tag)"))
    assert tokens.tolist() == markup.tokens.tolist()
    for column in ("follows_body", "row_tags", "is_page", "has_other_entity"):
        assert np.ravel(matlab.get(f"markup.{column}")).tolist() == getattr(markup, column).tolist()
    return markup


@pytest.mark.parametrize("closes", [True, False])
def test_elements_close_as_in_the_naive_version(matlab, closes):
    rng = random.Random(5)
    names = "td th tr thead tbody tfoot head body table b br p div h1 h6 pre a link".split()  # noqa: SIM905
    choices = names * 2 + [f"/{name}" for name in names]
    sloppy = [rng.choices(choices, k=rng.randrange(1, 25)) for _ in range(200)]
    documents = [tags for own in sloppy for tags in (own, naive.nested_tags(own, closes))]
    # A written </br> would be a stray end tag, and make a tidy document sloppy.
    texts = ["".join(f"<{t}>" for t in tags if t not in ("/br", "/link")) for tags in documents]
    expected = "".join(f"[{tag}]" for tags in documents for tag in naive.nested_tags(tags, closes))
    markup = nested_in_both(matlab, texts, closes=closes)
    assert written(markup.tokens, markup.names) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("é", "é"),
        ("&lt;", "<"),
        ("a\r\nb\rc&#13;", "a\nb\nc\r"),
        ("&nGt;<b>&no;&#0;</b>&ge", "\u226b\u20d2[b]&no;\ufffd[/b]&ge"),
        ("<?xml a?>b<!x>c<!-- <b> -->d", "bcd"),
        ("<link>a<base>", "[link][/link]a[base][/base]"),
        ("<STYLE a='>'><b>&lt;</styles></Style >c", "[style]<b>&lt;</styles>[/style]c"),
        ("<script>é<!-- </title>", "[script]é<!-- </title>[/script]"),
        ("<title/><b>a</b><titles><i>", "[title][/title][b]a[/b][titles][i][/i][/titles]"),
    ],
)
def test_what_is_text_and_what_is_a_tag(matlab, text, expected):
    markup = nested_in_both(matlab, [text])
    assert written(markup.tokens, markup.names) == expected
    assert markup.has_other_entity.tolist() == ["&no;" in text]


def test_no_texts_give_no_tokens(matlab):
    assert nested_in_both(matlab, []).tokens.size == 0


def test_each_tag_has_its_place_and_its_spelling(matlab):
    texts = ["é<B x='é'>&ge;<!--ü--></i>", "", "<title>a</title><B x='ü'><br>"]
    tags = ["<B x='é'>", "<!--ü-->", "</i>", "<title>", "</title>", "<B x='ü'>", "<br>"]
    markup = nested_in_both(matlab, texts, keeps_comments=True)
    expected = "é[b]≥[!--][/!--][/b][title]a[/title][b][br][/br][/b]"
    assert written(markup.tokens, markup.names) == expected

    found = html_tags.scan(texts, keeps_comments=True)
    places = zip(found.tags.document, found.tags.start, found.tags.stop, strict=True)
    assert [texts[k][start:stop] for k, start, stop in places] == tags
    assert [found.written[kind] for kind in found.tags.kind] == tags
    places = matlab.get("[found.tags.document, found.tags.start, found.tags.stop] - 1").astype(int)
    assert [texts[k].encode()[start:stop].decode() for k, start, stop in places] == tags
    assert matlab.get("found.written(found.tags.kind)") == tags
    for ours, theirs, values in (
        (found.tags.place, "found.tags.place", [1, 2, 2, 2, 3, 3, 3]),
        (found.document_end, "found.document_end", [2, 2, 3]),
        (markup.tag, "markup.tag - 1", [0, 1, 3, 5, 6]),
    ):
        assert ours.tolist() == np.ravel(matlab.get(theirs)).tolist() == values


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("<td>", {}),
        ("<td colspan=2/>", {"colspan": "2"}),
        (
            """<a Z = "é>&lt;" z=2 on b='"x"' c="" d=&#65;/e>""",
            {"z": "é><", "on": "", "b": '"x"', "c": "", "d": "A/e"},
        ),
    ],
)
def test_attributes_are_read_in_any_spelling(matlab, tag, expected):
    assert [*html_tags.attributes_of(tag).items()] == [*expected.items()]
    twin = matlab.call("twinbench.formats.html_tags.attributes_of", tag, nargout=2)
    assert twin == ([*expected], [*expected.values()])


def test_an_element_can_lose_its_tags(matlab):
    markup = nested_in_both(matlab, ["<b>a<i>b</i></b><b/>", "<i><b>c"])
    rest = markup.without(markup.named("b"))
    assert written(rest.tokens, rest.names) == "a[i]b[/i][i]c[/i]"
    matlab.run("rest = markup.without(markup.named('b'));")
    twin = matlab.get("[rest.document, rest.open, rest.close] - 1")
    assert np.c_[rest.document, rest.open, rest.close].tolist() == [[0, 1, 3], [1, 4, 6]]
    assert twin.tolist() == [[0, 1, 3], [1, 4, 6]]
