"""Undo gzip, within the limit on how far a file may expand."""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.formats.files import PathLike, require_file

Pieces = Iterator[bytes]
OnForm = Callable[[str], None]

PIECE_BYTES = 1 << 20
GZIP_MARK = b"\x1f\x8b"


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


def _peek(pieces: Pieces) -> tuple[bytes, Pieces]:
    first = next(pieces, b"")
    return first, itertools.chain([first], pieces)


def _raw_pieces(path: PathLike) -> Iterator[bytes]:
    require_file(path)
    try:
        with Path(path).open("rb") as file:
            while piece := file.read(PIECE_BYTES):
                yield piece
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None
