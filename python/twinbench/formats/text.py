"""Text files as UTF-8 with LF line ends, however they were saved."""

from __future__ import annotations

import codecs
import io
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.compression import read_pieces
from twinbench.formats.files import PathLike

_CUT_BYTES = 80


def read_bytes(path: PathLike, run: Run | None = None) -> bytes:
    """Return a text file as UTF-8 with LF line ends, however it was saved.

    Give `run` where the published tool takes plain UTF-8 only.
    """
    # Unlike a join, this never holds a large file twice.
    whole = io.BytesIO()
    whole.writelines(_text_pieces(path, run))
    return whole.getvalue()


def read_chunks(
    path: PathLike, run: Run | None = None, *, may_cut: bool = False
) -> Iterator[bytes]:
    """Yield the text of `read_bytes` as runs of whole lines, each ending in a newline.

    A line past the limit is an error. With `may_cut` only its start is yielded instead, by itself
    and with no newline.
    """
    unfinished: list[bytes] = []
    is_cut = False
    for piece in _text_pieces(path, run):
        newline = piece.find(b"\n")
        length = sum(map(len, unfinished), newline if newline >= 0 else len(piece))
        if length > limit("line_bytes"):
            if not may_cut:
                raise InputError("limit:line", long_line_message(path))
            yield b"".join(unfinished[:2])[:_CUT_BYTES]
            unfinished, is_cut = [], True
        if is_cut and newline < 0:
            continue
        if is_cut:
            piece, is_cut = piece[newline + 1 :], False
        if end := piece.rfind(b"\n") + 1:
            yield b"".join([*unfinished, memoryview(piece)[:end]])
            unfinished.clear()
        unfinished.append(piece[end:])
    if any(unfinished):
        yield b"".join([*unfinished, b"\n"])


def long_line_message(source: object) -> str:
    """Say that `source` has a line past the limit."""
    return (
        f"{source} has a line of over {limit('line_bytes')} bytes, which is the limit. Check that"
        " it is the right file, and that nothing in it repeats without end."
    )


def encoding_of(data: bytes) -> str:
    """Return the codec that a text's first bytes call for; ``utf-8`` if they show nothing."""
    # The blanks give a very short text the same rules as any other.
    return json.detect_encoding(data[:4].ljust(4))


def note_form(path: PathLike, form: str, run: Run | None) -> None:
    """Tell `run`, if there is one, that a file is not saved as plain UTF-8."""
    if run is not None:
        run.note("saved-form", 1, file=Path(path).name, form=form)


def _text_pieces(path: PathLike, run: Run | None) -> Iterator[bytes]:
    # Line ends are turned here and not by io.TextIOWrapper, so that UTF-8 is never decoded.
    after_carriage_return = False
    for piece in _utf8_pieces(path, run):
        if after_carriage_return:
            piece = piece.removeprefix(b"\n")
        after_carriage_return = piece.endswith(b"\r")
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece


def _utf8_pieces(path: PathLike, run: Run | None) -> Iterator[bytes]:
    rest = read_pieces(path, lambda: note_form(path, "compressed with gzip", run))
    first = next(rest, b"")
    codec = encoding_of(first)
    if codec.startswith("utf-32"):
        raise InputError("file:encoding", f"{path} is UTF-32. Save it as UTF-8.")
    if codec == "utf-8-sig":
        note_form(path, "saved with a byte-order mark", run)
        first = first.removeprefix(codecs.BOM_UTF8)
    pieces = itertools.chain([first], rest)
    if codec.startswith("utf-8"):
        yield from pieces
        return
    note_form(path, "saved as UTF-16", run)
    try:
        yield from map(str.encode, codecs.iterdecode(pieces, codec))
    except UnicodeError:
        message = f"{path} starts as UTF-16 but is cut short or damaged. Save it as UTF-8."
        raise InputError("file:encoding", message) from None
