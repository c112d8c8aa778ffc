"""Text files as UTF-8 with LF line ends, however they were saved."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from pathlib import Path

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.compression import OnForm, Pieces, _peek, _raw_pieces, inflated
from twinbench.formats.files import (
    PathLike,
)


def read_bytes(path: PathLike, run: Run | None = None) -> bytes:
    """Return a text file as UTF-8 with LF line ends, however it was saved.

    Give `run` where the published tool takes plain UTF-8 only.
    """
    return b"".join(_text_pieces(path, run))


def read_chunks(path: PathLike, run: Run | None = None) -> Iterator[bytes]:
    """Yield the text of `read_bytes` as runs of whole lines, each ending in a newline."""
    unfinished: list[bytes] = []
    for piece in _text_pieces(path, run):
        end = piece.rfind(b"\n") + 1
        if sum(map(len, unfinished), piece.find(b"\n") if end else len(piece)) > limit(
            "line_bytes"
        ):
            message = f"{path} has a line of over {limit('line_bytes')} bytes, which is the limit."
            raise InputError("limit:line", message)
        if end:
            yield b"".join([*unfinished, piece[:end]])
            unfinished.clear()
        unfinished.append(piece[end:])
    if any(unfinished):
        yield b"".join([*unfinished, b"\n"])


def _text_pieces(path: PathLike, run: Run | None) -> Iterator[bytes]:
    def on_form(form: str) -> None:
        if run is not None:
            run.note("saved-form", 1, file=Path(path).name, form=form)

    return as_text(_raw_pieces(path), path, on_form)


def as_text(pieces: Pieces, source: object, on_form: OnForm) -> Pieces:
    """Undo gzip, UTF-16, a byte-order mark and CR line ends; `on_form` hears of the first three."""
    after_carriage_return = False
    for piece in _as_utf8(inflated(pieces, source, on_form), source, on_form):
        if after_carriage_return:
            piece = piece.removeprefix(b"\n")
        after_carriage_return = piece.endswith(b"\r")
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece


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
