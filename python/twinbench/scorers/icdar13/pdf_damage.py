"""Notice the damage in a PDF that pdfminer passes over, which would lose glyphs without a word."""

from __future__ import annotations

import zlib
from contextlib import suppress
from io import BytesIO
from typing import Any

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfexceptions import PDFObjectNotFound
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFObjRef, PDFStream, dict_value, resolve1

_TAIL_BYTES = 4096


def intact_pages(data: bytes) -> list[PDFPage]:
    """Return all the pages of a PDF, or raise an error of any type."""
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-_TAIL_BYTES:]:
        raise ValueError("it is cut short, or is another kind of file")
    document = _Document(PDFParser(BytesIO(data)))
    pages = list(PDFPage.create_pages(document))
    count = resolve1(dict_value(document.catalog.get("Pages")).get("Count"))
    if not pages or (isinstance(count, int) and count > len(pages)):
        raise ValueError("pages are missing")
    return pages


def require_intact(content: object) -> None:
    """Raise an error unless a page's or a form's content is there and unpacks to its end."""
    stream = resolve1(content)
    if not isinstance(stream, PDFStream):
        raise ValueError("the content of a page is missing")
    packed, filters = stream.get_rawdata(), stream.get_filters()
    if not packed or not filters or filters[0][0] not in LITERALS_FLATE_DECODE:
        return
    if stream.decipher:
        packed = stream.decipher(stream.objid or 0, stream.genno or 0, packed, stream.attrs)
    # Some writers leave out the closing checksum, so it counts only where it is there.
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    checksum = zlib.adler32(inflater.decompress(packed[2:])).to_bytes(4)
    stored = inflater.unused_data[:4]
    if packed.strip() and (not inflater.eof or (len(stored) == 4 and stored != checksum)):
        raise ValueError("the content of a page is damaged")


class _Document(PDFDocument):
    def getobj(self, objid: int) -> Any:
        seen = set()
        while objid not in seen:
            seen.add(objid)
            found = self._listed_object(objid)
            if not isinstance(found, PDFObjRef):
                return found
            objid = found.objid
        raise ValueError(f"object {objid} refers to itself")

    def _listed_object(self, objid: int) -> object:
        try:
            return super().getobj(objid)
        except PDFObjectNotFound:
            # A reference to an object that the file never had is legal, and means null.
            for table in self.xrefs:
                with suppress(KeyError):
                    table.get_pos(objid)
                    raise ValueError(f"object {objid} is damaged") from None
            raise
