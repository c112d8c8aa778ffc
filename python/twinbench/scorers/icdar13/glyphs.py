"""Get each document's glyphs from its sidecar, NAME-glyphs.json, or else from its PDF."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from twinbench.core.errors import InputError
from twinbench.core.groups import Ints
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.json import read_json
from twinbench.scorers.icdar13.documents import NamedFiles
from twinbench.scorers.icdar13.layout import Page
from twinbench.scorers.icdar13.pdf_workers import sidecars_of

SIDECAR_ENDING = "-glyphs.json"
VERSION = 1


def read_pages(documents: list[str], folders: Sequence[PathLike], run: Run) -> list[list[Page]]:
    """Return each document's pages, from the first sidecar in `folders` or else the first PDF."""
    sidecars = [NamedFiles(folder, SIDECAR_ENDING) for folder in folders]
    pdfs = [NamedFiles(folder, ".pdf") for folder in folders]
    pages: dict[str, list[Page]] = {}
    with progress("Reading glyphs", len(documents)) as advance:
        for name in documents:
            if (path := _first(name, sidecars)) and (found := _current(path, name, pdfs, run)):
                pages[name] = found
                advance()
        needed = {name: _pdf(name, pdfs) for name in documents if name not in pages}
        # A PDF goes through the form of a sidecar, so that both give the same rounded positions.
        contents = sidecars_of(list(needed.values()), run.options["threads"], advance)
        for (name, path), content in zip(needed.items(), contents, strict=True):
            pages[name] = _pages_of(orjson.loads(content), path)
    return [pages[name] for name in documents]


def pdf_bytes(path: Path) -> bytes:
    """Return a PDF as it is stored."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None


def stamp_of(pdf: bytes) -> list[int]:
    """Return a PDF's size and Adler-32, which MATLAB can work out quickly with two sums."""
    return [len(pdf), zlib.adler32(pdf)]


def _first(name: str, listings: list[NamedFiles]) -> Path | None:
    return next(filter(None, (listing.path_of(name) for listing in listings)), None)


def _pdf(name: str, listings: list[NamedFiles]) -> Path:
    if path := _first(name, listings):
        return path
    message = (
        f"Scoring regions needs {name}.pdf or {name}{SIDECAR_ENDING}. Put one beside the ground"
        " truth, or name its folder in the option glyphs_dir."
    )
    raise InputError("icdar13:noGlyphs", message)


def _current(sidecar: Path, name: str, pdfs: list[NamedFiles], run: Run) -> list[Page] | None:
    """Return a sidecar's pages, unless it says that it was made from another PDF."""
    content = read_json(sidecar)
    pages = _pages_of(content, sidecar)
    pdf = _first(name, pdfs) if "pdf" in content else None
    if pdf and content["pdf"] != stamp_of(pdf_bytes(pdf)):
        run.note("stale-glyphs", 1, [sidecar.name])
        return None
    return pages


def _pages_of(content: Any, source: object) -> list[Page]:
    """Check the decoded content of a sidecar and return its pages."""
    if not isinstance(content, dict) or "version" not in content:
        raise _damaged(source, "it has no version")
    if (version := _alone(content["version"])) != VERSION or isinstance(version, bool):
        message = (
            f"{source} is a glyph file of version {content['version']!r}, but this release reads"
            f" version {VERSION}. Upgrade twinbench, or write it again with `twinbench tables"
            " glyphs FOLDER`."
        )
        raise InputError("icdar13:glyphsVersion", message)
    scale, records = _alone(content.get("scale")), content.get("pages")
    records = [records] if isinstance(records, dict) else records  # As for `_whole_numbers`.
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
    width, height, rotate = (_alone(record[key]) for key in ("width", "height", "rotate"))
    if not all(map(_is_number, (width, height, rotate))) or rotate not in (0, 90, 180, 270):
        raise ValueError
    if rows.size != counts.size or (counts < 0).any() or sum(counts.tolist()) != steps.size:
        raise ValueError
    if not isinstance(shifted := _alone(record.get("shifted", False)), bool):
        raise ValueError
    x, y = np.cumsum(steps) / scale, np.repeat(rows, counts) / scale
    return Page(width, height, int(rotate), shifted, x, y)


def _alone(value: Any) -> Any:
    """Take [6] for 6, since MATLAB's jsondecode cannot tell them apart."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _whole_numbers(values: Any) -> Ints:
    # MATLAB's jsonencode writes a list of one without brackets, and jsondecode reads null as [].
    values = values if isinstance(values, list) else [] if values is None else [values]
    array = np.array(values)
    if array.ndim != 1 or array.dtype.kind not in "if":
        raise ValueError
    sizes = np.abs(array)
    if not sizes.max(initial=0) < 2**53 or (array.dtype.kind == "f" and (array % 1).any()):
        raise ValueError
    # NumPy takes true and false among numbers for 1 and 0.
    if bool in {type(values[k]) for k in (sizes <= 1).nonzero()[0].tolist()}:
        raise ValueError
    return array.astype(np.int64, copy=False)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < np.inf


def _damaged(source: object, reason: str) -> InputError:
    message = (
        f"{source} is not a sound glyph file: {reason}. Write it again with `twinbench tables"
        " glyphs FOLDER`."
    )
    return InputError("icdar13:glyphs", message)
