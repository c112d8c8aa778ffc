"""NAME-glyphs.json: the size of each page of a PDF and the centres of its glyphs."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints

VERSION = 1
_SCALE = 1000
_FARTHEST = 1e9  # In points. Beyond it a centre could not be stored exactly, and is on no page.


@dataclass(frozen=True)
class Page:
    """The media box's size before rotation, and glyph centres in points as displayed."""

    width: float
    height: float
    rotate: int
    shifted: bool
    x: Floats
    y: Floats


def page_record(
    width: float, height: float, rotate: int, shifted: bool, x: Floats, y: Floats
) -> dict[str, Any]:
    """Return a page as the file stores it: rows from the top, and steps in x along them."""
    near = (np.abs(x) < _FARTHEST) & (np.abs(y) < _FARTHEST)
    across, up = (np.floor(values[near] * _SCALE + 0.5).astype(np.int64) for values in (x, y))
    rows, counts = np.unique(-up, return_counts=True)
    return {
        "width": round(width, 6),
        "height": round(height, 6),
        "rotate": rotate,
        **({"shifted": True} if shifted else {}),
        "y": (-rows).tolist(),
        "n": counts.tolist(),
        "dx": np.diff(across[np.lexsort((across, -up))], prepend=0).tolist(),
    }


def sidecar_bytes(records: list[dict[str, Any]], pdf: bytes) -> bytes:
    """Return a whole file, which is one line."""
    content = {"version": VERSION, "pdf": stamp_of(pdf), "scale": _SCALE, "pages": records}
    return orjson.dumps(content) + b"\n"


def pdf_bytes(path: Path) -> bytes:
    """Return a PDF as it is stored."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None


def stamp_of(pdf: bytes) -> list[int]:
    """Return a PDF's size and Adler-32, which MATLAB can work out quickly with two sums."""
    return [len(pdf), zlib.adler32(pdf)]


def pages_of(content: Any, source: object) -> list[Page]:
    """Check the decoded content of a sidecar and return its pages."""
    if not isinstance(content, dict) or "version" not in content:
        raise _damaged(source, "it has no version")
    if content["version"] != VERSION or isinstance(content["version"], bool):
        message = (
            f"{source} is a glyph file of version {content['version']!r}, but this release reads"
            f" version {VERSION}. Upgrade twinbench, or write it again with `twinbench tables"
            " glyphs FOLDER`."
        )
        raise InputError("icdar13:glyphsVersion", message)
    scale, records = content.get("scale"), content.get("pages")
    if not _is_number(scale) or not scale or not isinstance(records, list) or not records:
        raise _damaged(source, "it needs a scale above 0 and a list of pages")
    stamp = content.get("pdf", [0, 0])
    if not isinstance(stamp, list) or len(stamp) != 2 or not all(map(_is_number, stamp)):
        raise _damaged(source, "pdf must be a size and a checksum")
    pages = []
    for number, record in enumerate(records, 1):
        try:
            pages.append(_page(record, scale))
        except (KeyError, TypeError, ValueError):
            reason = f"page {number} needs width, height, rotate, and y, n and dx that fit together"
            raise _damaged(source, reason) from None
    return pages


def _page(record: Any, scale: float) -> Page:
    rows, counts, steps = (_whole_numbers(record[key]) for key in ("y", "n", "dx"))
    width, height, rotate = (record[key] for key in ("width", "height", "rotate"))
    if not all(map(_is_number, (width, height, rotate))) or rotate not in (0, 90, 180, 270):
        raise ValueError
    if rows.size != counts.size or (counts < 0).any() or sum(counts.tolist()) != steps.size:
        raise ValueError
    x, y = np.cumsum(steps) / scale, np.repeat(rows, counts) / scale
    return Page(width, height, int(rotate), record.get("shifted") is True, x, y)


def _whole_numbers(values: Any) -> Ints:
    array = np.array(values)
    if array.ndim != 1 or array.dtype.kind not in "if":
        raise ValueError
    if not (np.abs(array) < 2.0**53).all() or (array.dtype.kind == "f" and (array % 1).any()):
        raise ValueError
    return array.astype(np.int64)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < np.inf


def _damaged(source: object, reason: str) -> InputError:
    message = (
        f"{source} is not a sound glyph file: {reason}. Write it again with `twinbench tables"
        " glyphs FOLDER`."
    )
    return InputError("icdar13:glyphs", message)
