"""YOLO's text, with a file for each image: class, centre x, centre y, width, height and a score."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, is_first, opens_run, place_in_run, starts_of
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.box_lists import BoxList, are_usable, image_names
from twinbench.formats.files import PathLike
from twinbench.formats.folders import without_ending
from twinbench.formats.text import read_bytes
from twinbench.formats.xml import to_numbers

_FILES_AT_ONCE = 256
_LARGEST_SHARE = 1.5
# Blanks become plain ones, and whatever no number has becomes a question mark.
_PLAIN = bytes(
    c if c in b"\n0123456789+-.eE" else ord(" " if c in b" \t" else "?") for c in range(256)
)


def split_classes(paths: Sequence[Path]) -> tuple[list[Path], Path | None]:
    """Return the files of a folder that stand for images, and its classes.txt if it has one."""
    named = [path for path in paths if without_ending(path.name, ".txt") == "classes"]
    return [path for path in paths if path not in named], next(iter(named), None)


def read_names(path: PathLike, run: Run) -> list[str]:
    """Return the class names of a file with one a line. Blank lines and spacing do not count."""
    try:
        lines = read_bytes(path, run).decode().split("\n")
    except UnicodeDecodeError:
        raise InputError("file:encoding", f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    names = [name for line in lines if (name := re.sub("[ \t]+", " ", line).strip(" "))]
    if not names or not is_first(np.array(names, object)).all():
        message = f"{path} must list the class names, one a line, and none twice."
        raise InputError(f"{run.entry.name}:names", message)
    return names


def read_yolo(paths: Sequence[Path], run: Run) -> BoxList:
    """Return the boxes as centres and sizes, in shares of the image. A label is a class number."""
    parts = [(np.zeros(0, np.int64), np.zeros((0, 8)))]
    with progress("Reading YOLO files", len(paths)) as advance:
        for first in range(0, len(paths), _FILES_AT_ONCE):
            texts = [_bytes_of(path, run) + b"\n" for path in paths[first:][:_FILES_AT_ONCE]]
            file, rows = _lines(texts)
            parts.append((first + file, rows))
            advance(len(texts))
    image, rows = map(np.concatenate, zip(*parts, strict=True))
    line, length, number, numbers, score = *rows[:, :3].T, rows[:, 3:7], rows[:, 7]

    has_class = (number >= 0) & (number < 2**53) & (number == np.floor(number))
    score[(length > 6) | ((length == 6) & np.isnan(score))] = np.inf
    is_faulty = ~has_class | ~are_usable(numbers) | np.isinf(score)

    def place_of(row: int) -> str:
        return f"{paths[image[row]]}, line {line[row]:.0f}"

    wanted = (
        "a line needs a class, as a whole number from 0, four numbers for centre x, centre y, width"
        " and height, and perhaps a score, with blanks between them."
    )
    run.set_aside(f"{run.entry.name}:yolo", is_faulty, lambda row: f"{place_of(row)}: {wanted}")
    numbers[is_faulty] = np.nan
    run.note("yolo-pixels", (numbers > _LARGEST_SHARE).any(axis=1), place_of)
    classes = np.unique(number[has_class]).astype(np.int64)
    label = np.where(has_class, np.searchsorted(classes, number), -1)
    images = image_names(paths, ".txt")
    return BoxList(images, image, [*map(str, classes.tolist())], label, numbers, score)


def _bytes_of(path: Path, run: Run) -> bytes:
    """A file that is set aside has no lines."""
    try:
        return read_bytes(path, run)
    except InputError as error:
        run.set_aside_error(error)
        return b""


def _lines(texts: list[bytes]) -> tuple[Ints, Floats]:
    """Return each filled line's file, and as a row its number, its length and six values."""
    text = b"".join(texts).translate(_PLAIN)
    letters = np.frombuffer(text, np.uint8)
    in_word = letters > ord(" ")
    starts = np.flatnonzero(in_word & opens_run(in_word))
    line = np.searchsorted(np.flatnonzero(letters == ord("\n")), starts)
    opens, place = opens_run(line), place_in_run(line)
    row, is_read = np.cumsum(opens) - 1, place < 6
    first_lines = starts_of(np.array([one.count(b"\n") for one in texts]))
    file = np.searchsorted(first_lines, line[opens], "right") - 1

    rows = np.full((file.size, 8), np.nan)
    rows[:, 0], rows[:, 1] = line[opens] - first_lines[file] + 1, np.bincount(row)
    rows[row[is_read], 2 + place[is_read]] = to_numbers(text.decode().split())[is_read]
    return file, rows
