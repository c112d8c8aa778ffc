"""Tell paths from content, and find one file by its name."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TypeGuard

from twinbench.core.errors import InputError

PathLike = str | os.PathLike[str]


def find_file(folder: PathLike, name: str) -> Path | None:
    """Return the file `name` in `folder`, also with an upper-case extension or ``.gz`` added."""
    stem, extension = os.path.splitext(name)  # noqa: PTH122
    shouted = stem + extension.upper()
    names = (name, shouted, f"{name}.gz", f"{shouted}.gz", f"{shouted}.GZ")
    return next(filter(is_file, (Path(folder, as_disk_name(name)) for name in names)), None)


def is_path(given: object) -> TypeGuard[PathLike]:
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


def as_text_name(name: str) -> str:
    """Read as UTF-8 the bytes of a file's name that the locale could not decode."""
    return name.encode(errors="surrogateescape").decode(errors="surrogateescape")


def as_disk_name(name: str) -> str:
    """Spell in UTF-8 a name that the locale cannot encode."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return os.fsdecode(name.encode(errors="surrogatepass"))
    return name
