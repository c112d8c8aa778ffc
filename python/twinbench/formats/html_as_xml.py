"""What a tool that parses HTML as XML sees of a table."""

from __future__ import annotations

import re
from html import escape

from twinbench.core.errors import InputError

_SIGNS = ("<T", "Span", "SPAN", "xmlns", "<![CDATA[")
_SECTION = re.compile(r"<!--.*?-->|<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
_NAMESPACE = re.compile(r"""<(?i:html|body|table)(?:\s[^<>]*)?\sxmlns\s*=\s*["'][^"']""", re.ASCII)
_ANY_PART = re.compile(r"<(/?)(?=[tT][rdhRDH][\s/>])", re.ASCII)
_UPPER_PART = re.compile(r"<(/?)(?!t[rdh])(?=[tT][rdhRDH][\s/>])", re.ASCII)
_UPPER_SPAN = re.compile(r"""\s(?!rowspan|colspan)(?i:rowspan|colspan)(?=\s*=\s*["'])""", re.ASCII)


def as_xml_is_read(text: str) -> str:
    """Return HTML that reads as the text does in XML; nothing if it is no XML, or reads the same.

    In XML, CDATA is text, and a name in upper case or in a namespace is another name. So such a
    row, cell or span is renamed.
    """
    if not any(sign in text for sign in _SIGNS) or not _is_well_formed(text):
        return ""
    seen = _SECTION.sub(lambda m: m[0] if m[1] is None else escape(m[1], quote=False), text)
    hidden = _ANY_PART if _NAMESPACE.search(seen) else _UPPER_PART
    seen = _UPPER_SPAN.sub(" other", hidden.sub(r"<\1other-", seen))
    return "" if seen == text else seen


def _is_well_formed(text: str) -> bool:
    from twinbench.formats.xml import parse_xml  # Few runs need lxml.

    try:
        parse_xml(text.encode(errors="replace"), "")
    except InputError:
        return False
    return True
