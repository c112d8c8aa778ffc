"""The one way in for text, and the one way out for finished files."""

from __future__ import annotations

import codecs
import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from twinbench._errors import InputError
from twinbench._json import parse_json
from twinbench._notes import Notes

PathLike = str | os.PathLike[str]

_CHUNK_BYTES = 1 << 20


def read_bytes(path: PathLike) -> bytes:
    """Return a text file as UTF-8 with LF line ends, however it was saved."""
    return b"".join(_text_pieces(path))


def read_chunks(path: PathLike) -> Iterator[bytes]:
    """Yield the text of `read_bytes` as runs of whole lines, each ending in a newline."""
    unfinished: list[bytes] = []
    for piece in _text_pieces(path):
        end = piece.rfind(b"\n") + 1
        if end:
            yield b"".join([*unfinished, piece[:end]])
            unfinished.clear()
        unfinished.append(piece[end:])
    if any(unfinished):
        yield b"".join([*unfinished, b"\n"])


def read_json(path: PathLike, notes: Notes | None = None) -> Any:
    """Return the content of a JSON file; what only a lenient reader takes goes in `notes`."""
    content, mended = parse_json(read_bytes(path), path)
    if notes is not None:
        notes.add("lenient-json", mended, file=Path(path).name)
    return content


def is_file(path: PathLike) -> bool:
    """Like Path.is_file, but False, not an error, under a folder that may not be searched."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: PathLike) -> bool:
    """Like Path.is_dir, but False, not an error, under a folder that may not be searched."""
    return os.path.isdir(path)  # noqa: PTH112


def require_file(path: PathLike) -> None:
    """Raise an error unless `path` is a file or a pipe. It is not opened."""
    if is_folder(path):
        raise InputError("file:missing", f"{path} is a folder, but a file is needed here.")
    if not os.path.exists(path):  # noqa: PTH110
        message = f"There is no file {path}. Check the path, and that you may read its folder."
        raise InputError("file:missing", message)


def write_whole(path: PathLike, data: bytes) -> None:
    """Write a file whole or not at all, so that a failure leaves an earlier one intact."""
    target = Path(path)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("file:write", f"Cannot write {path}: {error.strerror}.") from None


def _text_pieces(path: PathLike) -> Iterator[bytes]:
    after_carriage_return = False
    for piece in _utf8_pieces(path):
        if after_carriage_return:
            piece = piece.removeprefix(b"\n")
        after_carriage_return = piece.endswith(b"\r")
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece


def _utf8_pieces(path: PathLike) -> Iterator[bytes]:
    pieces = _raw_pieces(path)
    first = next(pieces, b"")
    if not first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield first.removeprefix(codecs.BOM_UTF8)
        yield from pieces
        return
    decoder = codecs.getincrementaldecoder("utf-16")()
    try:
        yield decoder.decode(first).encode()
        for piece in pieces:
            yield decoder.decode(piece).encode()
        decoder.decode(b"", final=True)
    except UnicodeError:
        message = f"{path} starts as UTF-16 but is cut short or damaged. Save it as UTF-8."
        raise InputError("file:encoding", message) from None


def _raw_pieces(path: PathLike) -> Iterator[bytes]:
    require_file(path)
    try:
        with Path(path).open("rb") as file:
            while piece := file.read(_CHUNK_BYTES):
                yield piece
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None
