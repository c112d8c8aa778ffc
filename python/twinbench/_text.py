"""From a file's bytes to UTF-8 with LF line ends, piece by piece."""

from __future__ import annotations

import codecs
import itertools
import zlib
from collections.abc import Callable, Iterator

from twinbench._catalog import limit
from twinbench._errors import InputError

Pieces = Iterator[bytes]
OnForm = Callable[[str], None]

PIECE_BYTES = 1 << 20
GZIP_MARK = b"\x1f\x8b"


def as_text(pieces: Pieces, source: object, on_form: OnForm) -> Pieces:
    """Undo gzip, UTF-16, a byte-order mark and CR line ends; `on_form` hears of the first three."""
    after_carriage_return = False
    for piece in _as_utf8(inflated(pieces, source, on_form), source, on_form):
        if after_carriage_return:
            piece = piece.removeprefix(b"\n")
        after_carriage_return = piece.endswith(b"\r")
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece


def inflated(pieces: Pieces, source: object, on_form: OnForm) -> Pieces:
    """Undo gzip, which is told by the content and not by the name; pass anything else on."""
    first, pieces = _peek(pieces)
    if not first.startswith(GZIP_MARK):
        yield from pieces
        return
    on_form("compressed with gzip")
    damaged = InputError("archive:damaged", f"{source} is compressed, but cut short or damaged.")
    inflater, packed, unpacked = zlib.decompressobj(wbits=31), 0, 0
    for piece in pieces:
        packed += len(piece)
        while piece:
            if inflater.eof:
                inflater = zlib.decompressobj(wbits=31)
            try:
                text = inflater.decompress(piece, PIECE_BYTES)
            except zlib.error:
                raise damaged from None
            unpacked += len(text)
            check_expansion(packed, unpacked, source)
            if text:
                yield text
            piece = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
    if not inflater.eof:
        raise damaged


def check_expansion(packed: int, unpacked: int, source: object) -> None:
    """Refuse compressed data that has grown far more than text or images do."""
    if unpacked > max(limit("small_unpacked_bytes"), limit("expansion_ratio") * packed):
        message = (
            f"{source} expands to over {limit('expansion_ratio')} times its size, which is the"
            " limit. If it really is your data, unpack it yourself."
        )
        raise InputError("archive:size", message)


def _as_utf8(pieces: Pieces, source: object, on_form: OnForm) -> Pieces:
    first, pieces = _peek(pieces)
    if first.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        raise InputError("file:encoding", f"{source} is UTF-32. Save it as UTF-8.")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif first[:2].count(0) == 1 and len(first) > 1:
        # Every format here starts with an ASCII character, whose other byte in UTF-16 is zero.
        encoding = "utf-16-le" if first[0] else "utf-16-be"
    else:
        if first.startswith(codecs.BOM_UTF8):
            on_form("saved with a byte-order mark")
            yield next(pieces).removeprefix(codecs.BOM_UTF8)
        yield from pieces
        return
    on_form("saved as UTF-16")
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for piece in pieces:
            yield decoder.decode(piece).encode()
        decoder.decode(b"", final=True)
    except UnicodeError:
        message = f"{source} starts as UTF-16 but is cut short or damaged. Save it as UTF-8."
        raise InputError("file:encoding", message) from None


def _peek(pieces: Pieces) -> tuple[bytes, Pieces]:
    first = next(pieces, b"")
    return first, itertools.chain([first], pieces)
