"""Read XML safely, and the same way as MATLAB's XmlTree.

Errors are ``xml:malformed`` for a file that is not well-formed, ``xml:entity`` for a document
type that declares more than short, plain entities, and ``xml:size`` past `MOST_BYTES`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from lxml import etree

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.core.run import Run
from twinbench.formats.compression import read_pieces
from twinbench.formats.files import PathLike
from twinbench.formats.text import encoding_of, note_form

Element = etree._Element

MOST_BYTES = limit("xml_bytes")

_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*?\sencoding\s*=\s*[\"']([^\"'>]*)[\"']")
# At most 64 bytes, with no markup and no other entity: it can neither open a file nor multiply.
_PLAIN_ENTITY = re.compile(
    rb"<!ENTITY\s+[\w.-]+\s+([\"'])(?=[^\"']{0,64}\1)(?:[^<&%\"']|&#x?[0-9a-fA-F]+;)*\1\s*>"
)
_DEFAULT_ATTRIBUTE = re.compile(rb"<!ATTLIST[^>\"']*[\"']")
_NOT_IN_A_NUMBER = re.compile(r"[^0-9eE+\-. \t\r\n]")


def read_xml_bytes(path: PathLike, run: Run | None = None) -> bytes:
    """Return a file's bytes with any gzip undone, which `run` hears of.

    The encoding is left to `parse_xml`, since XML names its own.
    """
    pieces, size = [], 0
    for piece in read_pieces(path, lambda: note_form(path, "compressed with gzip", run)):
        pieces.append(piece)
        size += len(piece)
        _check_size(size, path)
    return b"".join(pieces)


def parse_xml(data: bytes, source: str) -> Element:
    """Return the root element of a document; `source` names it in errors.

    Tags lose their namespace, entities and CDATA are resolved, and comments and processing
    instructions are gone. An element's line is its ``sourceline``.
    """
    _check_size(len(data), source)
    data = _as_utf8(data, source)
    if b"<!DOCTYPE" in data and (
        data.count(b"<!ENTITY") != len(_PLAIN_ENTITY.findall(data))
        or _DEFAULT_ATTRIBUTE.search(data)
    ):
        message = (
            f"{source} declares a default attribute, or an entity that is not plain text of at"
            " most 64 bytes. Write the values in place, and remove the DOCTYPE."
        )
        raise InputError("xml:entity", message)
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        reason = re.sub(r"\s*, line \d+, column \d+$", "", error.msg or "it is empty")
        raise _malformed(source, error.lineno or 1, reason) from None
    if b"xmlns" in data:
        for element in root.xpath("descendant-or-self::*[namespace-uri()]"):
            element.tag = element.tag.rpartition("}")[2]
    return root


def text_of(element: Element) -> str:
    """Return all the character data below an element."""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def to_numbers(texts: Sequence[str | None]) -> Floats:
    """Return attribute values as numbers; NaN for None and for all but one finite decimal."""
    if not _NOT_IN_A_NUMBER.search("".join(filter(None, texts))):
        with suppress(ValueError):
            values = np.array(texts, np.float64)
            return np.where(np.isfinite(values), values, np.nan)
    if len(texts) == 1:
        return np.full(1, np.nan)
    half = len(texts) // 2
    return np.concatenate([to_numbers(texts[:half]), to_numbers(texts[half:])])


def _check_size(size: int, source: object) -> None:
    if size > MOST_BYTES:
        message = (
            f"{source} is over {MOST_BYTES >> 20} MiB, the limit for one XML file. Look for"
            " repeated tables or embedded images."
        )
        raise InputError("xml:size", message)


def _as_utf8(data: bytes, source: str) -> bytes:
    """Go by the first bytes first: editors change the encoding and leave the declaration.

    lxml is not left to do this: it lacks names such as ``latin-1`` and ``cp437``, and the test for
    entities must see the same text as the parser.
    """
    encoding = encoding_of(data).upper()
    if encoding == "UTF-8" and (declared := _DECLARED_ENCODING.match(data)):
        encoding = declared[1].decode("latin-1").upper()
        if encoding.startswith(("UTF", "UCS")) and encoding not in ("UTF-8", "UTF8"):
            raise _malformed(source, 1, f"it cannot be read as {encoding}")
    if encoding in ("UTF-8", "UTF8", "UTF-8-SIG"):
        return data
    if encoding.startswith("UTF-32"):
        raise _malformed(source, 1, "it is UTF-32")
    try:
        return data.decode(encoding).encode()
    except (LookupError, ValueError):
        raise _malformed(source, 1, f"it cannot be read as {encoding}") from None


def _malformed(source: str, line: int, reason: str) -> InputError:
    message = (
        f"{source}, line {line}: this is not well-formed XML ({reason}). Write it with an XML"
        " library, and save it as UTF-8."
    )
    return InputError("xml:malformed", message)
