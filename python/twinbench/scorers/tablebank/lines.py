"""Ruled lines: finding them in page images, by either protocol's method."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.progress import progress
from twinbench.formats.files import PathLike, as_disk_name, find_file, is_folder
from twinbench.formats.images import UNREADABLE, check_image, read_image
from twinbench.kernels.backends import core_count

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels = NDArray[np.uint8]
Found = tuple[Floats, Floats]  # One page's horizontal and vertical (n, 4) lines.

_DARK_BELOW = 200
_SHORTEST_RUN = 30
_MASK_SHIFT = 5


@dataclass(frozen=True)
class Segments:
    """Lines of one direction: the page of each, and its ends (x1, y1, x2, y2)."""

    page: Ints
    ends: Floats


@dataclass(frozen=True)
class Lines:
    """The lines of many pages, and the pages whose image could not be read."""

    horizontal: Segments
    vertical: Segments
    unreadable: Ints


Finder = Callable[[list[int], bool], tuple[Lines, Floats]]
"""From the rows of some pages, and whether to use the Hough transform, to their lines and sizes."""


def finder(folder: Path, names: list[str], threads: int) -> Finder:
    """Return the function that finds lines in the pages with these file names.

    It reads a page once for each method, however often it is asked, and it can be pickled.
    """
    return partial(_find_in_pages, folder, names, threads, {})


def joined(pages: Sequence[int], found: Sequence[Found | None]) -> Lines:
    """Join what was found on each page; None marks an unreadable image."""
    read = {page: lines for page, lines in zip(pages, found, strict=True) if lines is not None}
    horizontal, vertical = (
        _segments(list(read), [lines[axis] for lines in read.values()]) for axis in (0, 1)
    )
    return Lines(horizontal, vertical, np.array([p for p in pages if p not in read], np.int64))


def find_in_files(
    paths: Sequence[Path], hough: bool, threads: int
) -> tuple[list[Found | None], Floats]:
    """Return each file's lines and its (width, height), or None and NaN if it cannot be read."""
    from concurrent.futures import ThreadPoolExecutor

    read: Callable[[Path], Pixels | None] = _read_with_opencv if hough else _read_pixels

    size = np.full((len(paths), 2), np.nan)

    def find_in_file(row: int) -> Found | None:
        pixels = read(paths[row])
        advance()
        if pixels is None:
            return None
        size[row] = pixels.shape[1], pixels.shape[0]
        return find_in_pixels(pixels, hough)

    # Threads suffice: the decoders, OpenCV and NumPy all release the interpreter's lock.
    with (
        progress("Finding lines", len(paths)) as advance,
        warnings.catch_warnings(),
        ThreadPoolExecutor(threads or core_count()) as pool,
    ):
        warnings.filterwarnings("ignore", module="PIL")
        return list(pool.map(find_in_file, range(len(paths)))), size


def find_in_pixels(pixels: Pixels, hough: bool) -> Found:
    """Return the lines of a grey or RGB page: as published, or else the runs of dark pixels."""
    return _hough_lines(pixels) if hough else _run_lines(pixels)


def image_folder(path: PathLike) -> Path:
    """Return the folder of page images, which must exist."""
    if not is_folder(path):
        raise InputError("file:missing", f"There is no folder {path}. Check images_dir.")
    return Path(path)


def image_path(folder: Path, name: str) -> Path:
    """Return where the page `name` lies, or should lie."""
    return find_file(folder, name) or folder / as_disk_name(name)


def read_page(path: Path) -> Image | None:
    """Return a page as an 8-bit grey or RGB image, or None if it cannot be read."""
    try:
        return eight_bit(read_image(path))
    except (InputError, ValueError) as error:
        _require_unreadable(error)
        return None


def eight_bit(image: Image) -> Image:
    """Return an image of any mode as 8-bit grey or RGB, without its transparency."""
    import PIL.Image

    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit values at 255, which leaves a white page.
        return PIL.Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("L", "RGB"):
        return image
    return image.convert("L") if image.mode == "1" else image.convert("RGBA").convert("RGB")


def require_opencv() -> Any:
    """Return the module cv2, or say how to do without it."""
    try:
        import cv2
    except ImportError:
        message = (
            "The published protocol finds lines with OpenCV, which is not installed. Install the"
            " extra `lines` (pip install opencv-python-headless), give a lines file, or use strict."
        )
        raise InputError("tablebank:hough", message) from None
    return cv2


def _find_in_pages(
    folder: Path,
    names: list[str],
    threads: int,
    kept: dict[tuple[int, bool], tuple[Found | None, Floats]],
    pages: list[int],
    hough: bool,
) -> tuple[Lines, Floats]:
    new = [page for page in pages if (page, hough) not in kept]
    paths = [image_path(folder, names[page]) for page in new]
    for page, found, size in zip(new, *find_in_files(paths, hough, threads), strict=True):
        kept[page, hough] = found, size
    sizes = np.reshape([kept[page, hough][1] for page in pages], (-1, 2))
    return joined(pages, [kept[page, hough][0] for page in pages]), sizes


def _segments(pages: list[int], ends: list[Floats]) -> Segments:
    page = np.repeat(np.array(pages, np.int64), [len(lines) for lines in ends])
    return Segments(page, np.concatenate([np.zeros((0, 4)), *ends]))


def _run_lines(pixels: Pixels) -> Found:
    """Return each long run of dark pixels in a grey or RGB page as a line.

    The naive twin is `runs` in tests/naive/tablebank.py.
    """
    if pixels.ndim == 3:
        red, green, blue = (pixels[..., channel].astype(np.int32) for channel in range(3))
        dark = 299 * red + 587 * green + 114 * blue + 500 < 1000 * _DARK_BELOW
    else:
        dark = pixels < _DARK_BELOW
    return _runs_in_rows(dark), _runs_in_rows(dark.T)[:, [1, 0, 3, 2]]


def _hough_lines(pixels: Pixels) -> Found:
    """Return the lines that CascadeTabNet's script finds in a grey or RGB page."""
    cv2 = require_opencv()
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels
    ink = ~cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 3, 1)

    def along(shape: tuple[int, int], votes: int) -> Floats:
        stroke, gap = np.ones(shape, np.uint8), np.ones((2, 1), np.uint8)
        mask = cv2.dilate(cv2.erode(ink, stroke), stroke)
        # A kernel of even height has no centre, so each round also moves the mask a pixel down.
        mask = cv2.erode(cv2.dilate(mask, gap, iterations=_MASK_SHIFT), gap, iterations=_MASK_SHIFT)
        lines = cv2.HoughLinesP(mask, 1, np.pi / 180, votes, minLineLength=150, maxLineGap=10)
        ends = np.array([] if lines is None else lines, np.float64).reshape(-1, 4)
        ends[:, 1::2] -= _MASK_SHIFT
        return ends

    return along((1, 15), 100), along((15, 1), 110)


def _runs_in_rows(dark: Bools) -> Floats:
    width = dark.shape[1] + 2
    padded = np.zeros((dark.shape[0], width), bool)
    padded[:, 1:-1] = dark
    flat = padded.ravel()
    changes = np.flatnonzero(flat[1:] != flat[:-1])
    starts, lengths = changes[::2], changes[1::2] - changes[::2]
    long = lengths >= _SHORTEST_RUN
    row, first = np.divmod(starts[long], width)
    return np.column_stack([first, row, first + lengths[long] - 1, row]).astype(np.float64)


def _read_pixels(path: Path) -> Pixels | None:
    image = read_page(path)
    return None if image is None else np.asarray(image)


def _read_with_opencv(path: Path) -> Pixels | None:
    cv2 = require_opencv()
    try:
        check_image(path)
        # Decoding from memory, because `imread` fails on accented paths on Windows.
        blue_first = cv2.imdecode(np.frombuffer(path.read_bytes(), np.uint8), cv2.IMREAD_COLOR)
    except (InputError, OSError, ValueError, cv2.error) as error:
        _require_unreadable(error)
        return None
    return None if blue_first is None else np.asarray(cv2.cvtColor(blue_first, cv2.COLOR_BGR2GRAY))


def _require_unreadable(error: Exception) -> None:
    """Let an image past the size limit stop the run, where a damaged one only costs its page."""
    if isinstance(error, InputError) and error.identifier != UNREADABLE:
        raise error
