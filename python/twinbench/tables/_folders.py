"""Find a benchmark's files in a folder, without the litter that file managers leave."""

from __future__ import annotations

import os
from pathlib import Path

from twinbench._errors import InputError
from twinbench._files import PathLike


def list_files(folder: PathLike, ending: str, depth: int | None = 0) -> list[Path]:
    """Return the files whose names end in `ending`, whatever the letter case, in byte order.

    `depth` is how many levels of subfolders to search: 0 for none, None for all. A folder that
    links lead to more than once is searched once.
    """
    if not Path(folder).is_dir():
        raise InputError("file:missing", f"There is no folder {folder}. Check the path.")
    files: list[str] = []
    seen: set[str] = set()
    waiting = [(os.fspath(folder), 0)]
    for current, level in waiting:
        if (real := os.path.realpath(current)) in seen:
            continue
        seen.add(real)
        for entry in _entries(current):
            if not entry.is_dir():
                files += [entry.path] if entry.name.lower().endswith(ending.lower()) else []
            elif depth is None or level < depth:
                waiting.append((entry.path, level + 1))
    return [Path(file) for file in sorted(files)]


def is_litter(name: str) -> bool:
    """Tell whether a file or folder is hidden, or is what macOS adds to an archive."""
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((e for e in entries if not is_litter(e.name)), key=lambda e: e.name)
    except OSError as error:
        raise InputError("file:read", f"Cannot read {folder}: {error.strerror}.") from None
