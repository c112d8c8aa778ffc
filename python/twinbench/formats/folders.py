"""Find a benchmark's files in a folder, without the litter that file managers leave."""

from __future__ import annotations

import os
from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.files import PathLike, as_text_name, is_file, is_folder


def list_files(
    folder: PathLike, ending: str, depth: int | None = 0, run: Run | None = None
) -> list[Path]:
    """Return the files whose names end in `ending`, whatever the letter case, in byte order.

    A name with ``.gz`` added counts too, unless the plain file lies beside it; `run` hears of that.
    `depth` is how many levels of subfolders to search: 0 for none, None for all. A folder that
    links lead to more than once is searched once.
    """
    if is_file(folder):
        message = (
            f"{folder} is a file, but a folder is needed here. If it is an archive, unpack it."
        )
        raise InputError("file:missing", message)
    if not is_folder(folder):
        raise InputError("file:missing", f"There is no folder {folder}. Check the path.")
    files: list[str] = []
    seen: set[str] = set()
    waiting = [(os.fspath(folder), 0)]
    for current, level in waiting:
        if (real := os.path.realpath(current)) in seen:
            continue
        seen.add(real)
        for entry in _entries(current):
            if not is_folder(entry):
                named = _without_gz(entry.name).lower().endswith(ending.lower())
                files += [entry.path] if named else []
            elif depth is None or level < depth:
                waiting.append((entry.path, level + 1))
    plain = {file for file in files if file == _without_gz(file)}
    hidden = {file for file in files if file not in plain and _without_gz(file) in plain}
    if run is not None:
        run.note("hidden-gzip", len(hidden), [as_text_name(Path(f).name) for f in sorted(hidden)])
    return [Path(file) for file in sorted(files) if file not in hidden]


def without_ending(name: str, ending: str) -> str:
    """Return the name of a file from `list_files` without `ending` and any ``.gz``."""
    plain = _without_gz(as_text_name(name))
    return plain[: len(plain) - len(ending)]


def is_litter(name: str) -> bool:
    """Tell whether a file or folder is hidden, or is what macOS adds to an archive."""
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _without_gz(name: str) -> str:
    return name[:-3] if name.lower().endswith(".gz") else name


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((e for e in entries if not is_litter(e.name)), key=lambda e: e.name)
    except OSError as error:
        raise InputError("file:read", f"Cannot read {folder}: {error.strerror}.") from None
