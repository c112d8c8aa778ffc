"""Get each document's glyphs from its sidecar or its PDF, and write sidecars."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import orjson

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.options import resolve_options
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.json import read_json
from twinbench.formats.output import write_whole
from twinbench.tables._icdar13._names import NamedFiles
from twinbench.tables._icdar13._sidecar import Page, pages_of, pdf_bytes, stamp_of
from twinbench.tables._icdar13._workers import sidecars_of

_SIDECAR = "-glyphs.json"


def read_pages(
    documents: list[str], folders: Sequence[PathLike], threads: int, run: Run
) -> list[list[Page]]:
    """Return each document's pages, from the first sidecar in `folders` or else the first PDF."""
    sidecars, pdfs = ([NamedFiles(f, ending) for f in folders] for ending in (_SIDECAR, ".pdf"))
    pages: dict[str, list[Page]] = {}
    with progress("Reading glyphs", len(documents)) as advance:
        for name in documents:
            if (path := _first(name, sidecars)) and (found := _current(path, name, pdfs, run)):
                pages[name] = found
                advance()
        needed = {name: _pdf(name, pdfs) for name in documents if name not in pages}
        # A PDF goes through the form of a sidecar, so that both give the same rounded positions.
        contents = sidecars_of(list(needed.values()), threads, advance)
        for (name, path), content in zip(needed.items(), contents, strict=True):
            pages[name] = pages_of(orjson.loads(content), path)
    return [pages[name] for name in documents]


def write_glyphs(
    folder: PathLike, output: PathLike | None = None, *, threads: int | None = None
) -> list[Path]:
    """Write ``NAME-glyphs.json`` for each ``NAME.pdf`` in a folder and its direct subfolders.

    MATLAB needs these sidecars to score ICDAR 2013 regions, and Python is quicker with them.

    Args:
        folder: The data set's folder.
        output: Where to write, if not beside each PDF. Pass it as ``glyphs_dir`` when you score.
        threads: The most processes to use; by default one for each core.

    Returns:
        The paths written. A sidecar that was there is replaced.
    """
    threads = resolve_options(catalog.entry("icdar13").options, {"threads": threads})["threads"]
    listing = NamedFiles(folder, ".pdf")
    if not listing.names:
        message = f"There is no PDF in {folder} or its direct subfolders. Check the path."
        raise InputError("icdar13:noGlyphs", message)
    pdfs = {name: _pdf(name, [listing]) for name in listing.names}
    targets = [
        Path(pdf.parent if output is None else output, name + _SIDECAR)
        for name, pdf in pdfs.items()
    ]
    with (
        progress("Reading glyphs", len(pdfs)) as advance,
        closing(sidecars_of(list(pdfs.values()), threads or 0, advance)) as contents,
    ):
        for target, content in zip(targets, contents, strict=True):
            write_whole(target, content)
    return targets


def _first(name: str, listings: list[NamedFiles]) -> Path | None:
    return next(filter(None, (listing.path(name) for listing in listings)), None)


def _pdf(name: str, listings: list[NamedFiles]) -> Path:
    if path := _first(name, listings):
        return path
    message = (
        f"Scoring regions needs {name}.pdf or {name}{_SIDECAR}. Put one beside the ground truth,"
        " or name its folder in the option glyphs_dir."
    )
    raise InputError("icdar13:noGlyphs", message)


def _current(sidecar: Path, name: str, pdfs: list[NamedFiles], run: Run) -> list[Page] | None:
    """Return a sidecar's pages, unless it says that it was made from another PDF."""
    content = read_json(sidecar)
    pages = pages_of(content, sidecar)
    pdf = _first(name, pdfs) if "pdf" in content else None
    if pdf and content["pdf"] != stamp_of(pdf_bytes(pdf)):
        run.note("stale-glyphs", 1, name=sidecar.name)
        return None
    return pages
