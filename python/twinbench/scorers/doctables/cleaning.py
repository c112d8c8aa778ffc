"""Clean the HTML of tables as OmniDocBench 1.5 does before it compares them."""

from __future__ import annotations

import re

import numpy as np

from twinbench.core.groups import Bools, expand, starts_of
from twinbench.formats.characters import code_points, entity_texts, fold, single_spaced, texts_of
from twinbench.formats.html import FIRST_TAG, Markup, nest, parse
from twinbench.formats.html_tags import Scan, attributes_of, scan
from twinbench.formats.stretches import deleted_between

_EMPTY = ("br", "hr", "img", "col", "meta")
_STRUCTURE = ("html", "body", "table", "thead", "tbody", "tfoot", "tr", "td", "th")
_KNOWN = (
    *("html", "body", "table", "tbody", "tfoot", "tr", "td", "caption", "col", "b", "i", "u", "s"),
    *("em", "strong", "sup", "sub", "div", "p", "br", "img", "a", "ul", "ol", "li", "code"),
)
_INSIDE_TABLE = re.compile(r"(?>.*?<table(?!\w))[^>]*+>(.*)</table>", re.ASCII | re.DOTALL)
_CUT_TAG = re.compile("</?[A-Za-z][^<>]*+(?!>)")
_WINDOWS_NUMBER = re.compile("&#(?:0*+1(?:2[89]|[3-5][0-9])|[xX]0*+[89][0-9a-fA-F]);")


def clean(tables: list[str]) -> tuple[list[str], Markup, Bools]:
    """Return the cleaned texts, those as they parse, and mark where the tool may differ."""
    found = scan(tables, True)
    markup = nest(found, False)
    insides = []
    for text in fold([text.replace("\n", "") for text in _written_back(found, markup)]):
        inside = match[1] if (match := _INSIDE_TABLE.match(text)) else ""
        inside = re.sub(' (?:style|height|width|align|class)="[^"]*+"', "", inside)
        insides.append(re.sub("</?tbody>", "", inside))
    insides = [re.sub("</?(?:sup|sub|span|div|p)>", "", text) for text in single_spaced(insides)]
    insides = [deleted_between(text, "<colgroup>", "</colgroup>") for text in insides]
    cleaned = [f'<html><body><table border="1" >{text}</table></body></html>' for text in insides]
    parsed = parse(cleaned)
    return cleaned, parsed, _is_sloppy(tables, found, markup) | _is_unusual(parsed)


def _written_back(found: Scan, markup: Markup) -> list[str]:
    """Write each document from its tree, with the tags that `_tags_of` gives."""
    tokens, total = markup.tokens, found.document_end.size
    ends = found.document_end + 2 * np.bincount(markup.document, minlength=total).cumsum()
    # A piece of text that is only white space becomes its line end, if it has one, and so goes.
    is_tag = tokens >= FIRST_TAG
    piece = np.cumsum(is_tag + np.bincount(ends, minlength=tokens.size + 1)[:-1])
    is_blank = (tokens == ord(" ")) | ((tokens >= 9) & (tokens <= 13) & (tokens != 11))
    has_text, has_line_end = (
        np.bincount(piece, marks) > 0 for marks in (~is_blank & ~is_tag, tokens == 10)
    )
    width = (has_text | ~has_line_end)[piece].astype(np.int64)

    kinds, first, kind = np.unique(found.tags.kind[markup.tag], True, True)
    names = (markup.names[k] for k in markup.name[first])
    tags = [_tags_of(name, found.written[k]) for name, k in zip(names, kinds, strict=True)]
    codes, counts = code_points([tag for both in tags for tag in both])
    source = np.arange(tokens.size)
    for place, tag in ((markup.open, 2 * kind), (markup.close, 2 * kind + 1)):
        source[place], width[place] = tokens.size + starts_of(counts)[tag], counts[tag]
    maths = markup.outermost(markup.named("math"))
    width[expand(markup.open[maths] + 1, markup.close[maths] - markup.open[maths])[1]] = 0
    through = np.append(0, np.cumsum(width))[ends]
    return texts_of(np.append(tokens, codes)[expand(source, width)[1]], np.diff(through, prepend=0))


def _tags_of(name: str, written: str) -> tuple[str, str]:
    """Return what an element's start and end become."""
    if name in ("!--", "thead", "span"):
        return written if name == "!--" else "", ""
    attributes = attributes_of(written)
    if name == "math":
        return f"${attributes.get('alttext', '')}$", ""
    name = "td" if name == "th" else name
    start = name + "".join(f' {key}="{value}"' for key, value in sorted(attributes.items()))
    return (f"<{start}/>", "") if name in _EMPTY else (f"<{start}>", f"</{name}>")


def _is_sloppy(tables: list[str], found: Scan, markup: Markup) -> Bools:
    """Mark the tables whose markup the tool's first parser may mend otherwise."""
    marked = found.has_other_entity.copy()
    for k, text in enumerate(tables):
        unended = set(re.findall("&[A-Za-z][A-Za-z0-9]*+(?!;)", text))
        marked[k] |= any(entity_texts([f"{name};" for name in unended]))
        marked[k] |= bool(_WINDOWS_NUMBER.search(text)) or ("<br>" in text and "<br/>" in text)
    is_cut = np.array([bool(_CUT_TAG.match(one)) for one in found.written], bool)
    marked[found.tags.document[is_cut[found.tags.kind]]] = True
    inline = np.flatnonzero(~markup.named(*_STRUCTURE))
    is_open = markup.holds(inline, markup.named("td", "th"))
    marked[markup.document[inline[is_open & ~markup.holds(inline, markup.named("table"))]]] = True
    return marked


def _is_unusual(parsed: Markup) -> Bools:
    """Mark the cleaned tables that the tool's second parser may read otherwise."""
    is_cell = parsed.named("td")
    is_followed = np.append(parsed.tokens, FIRST_TAG)[parsed.close + 1] < FIRST_TAG
    is_odd = ~parsed.named(*_KNOWN) | (is_cell & parsed.enclosed(is_cell) & is_followed)
    return np.bincount(parsed.document[is_odd], minlength=parsed.is_page.size) > 0
