"""The one way in for text, and the one way out for finished files."""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from twinbench._catalog import limit
from twinbench._errors import InputError
from twinbench._file_names import as_disk_name
from twinbench._json import parse_json
from twinbench._notes import Notes
from twinbench._text import PIECE_BYTES, as_text

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike, notes: Notes | None = None) -> bytes:
    """Return a text file as UTF-8 with LF line ends, however it was saved.

    Give `notes` where the published tool takes plain UTF-8 only.
    """
    return b"".join(_text_pieces(path, notes))


def read_chunks(path: PathLike, notes: Notes | None = None) -> Iterator[bytes]:
    """Yield the text of `read_bytes` as runs of whole lines, each ending in a newline."""
    unfinished: list[bytes] = []
    for piece in _text_pieces(path, notes):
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


def read_json(path: PathLike, notes: Notes | None = None) -> Any:
    """Return the content of a JSON file; what only a lenient reader takes goes in `notes`."""
    content, mended = parse_json(read_bytes(path, notes), path)
    if notes is not None:
        notes.add("lenient-json", mended, file=Path(path).name)
    return content


def find_file(folder: PathLike, name: str) -> Path | None:
    """Return the file `name` in `folder`, also with an upper-case extension or ``.gz`` added."""
    stem, extension = os.path.splitext(name)  # noqa: PTH122
    shouted = stem + extension.upper()
    names = (name, shouted, f"{name}.gz", f"{shouted}.gz", f"{shouted}.GZ")
    return next(filter(is_file, (Path(folder, as_disk_name(name)) for name in names)), None)


def is_path(given: Any) -> bool:
    """Tell a path from content in memory."""
    return isinstance(given, str | os.PathLike)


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
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("file:write", f"Cannot write {path}: {error.strerror}.") from None


def _text_pieces(path: PathLike, notes: Notes | None) -> Iterator[bytes]:
    def on_form(form: str) -> None:
        if notes is not None:
            notes.add("saved-form", 1, file=Path(path).name, form=form)

    return as_text(_raw_pieces(path), path, on_form)


def _raw_pieces(path: PathLike) -> Iterator[bytes]:
    require_file(path)
    try:
        with Path(path).open("rb") as file:
            while piece := file.read(PIECE_BYTES):
                yield piece
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None
