"""Get each document's glyphs from its sidecar or its PDF, and write sidecars."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import orjson

from twinbench import _catalog
from twinbench._errors import InputError
from twinbench._files import PathLike, read_bytes, write_whole
from twinbench._options import resolve_options
from twinbench.tables._icdar13._names import NamedFiles
from twinbench.tables._icdar13._sidecar import Page, pages_of
from twinbench.tables._icdar13._workers import sidecars_of

_SIDECAR = "-glyphs.json"


def read_pages(documents: list[str], folders: Sequence[PathLike], threads: int) -> list[list[Page]]:
    """Return each document's pages, from the first sidecar in `folders` or else the first PDF."""
    listings = [NamedFiles(folder, ending) for ending in (_SIDECAR, ".pdf") for folder in folders]
    paths = [_source(name, listings) for name in documents]
    pdfs = [path for path in paths if path.suffix.lower() == ".pdf"]
    # A PDF goes through the form of a sidecar, so that both give the same rounded positions.
    contents = {path: read_bytes(path) for path in paths if path.suffix.lower() != ".pdf"}
    contents |= zip(pdfs, sidecars_of(pdfs, threads), strict=True)
    return [_pages(contents[path], path) for path in paths]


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
    threads = resolve_options(_catalog.entry("icdar13").options, {"threads": threads})["threads"]
    listing = NamedFiles(folder, ".pdf")
    if not listing.names:
        message = f"There is no PDF in {folder} or its direct subfolders. Check the path."
        raise InputError("icdar13:noGlyphs", message)
    pdfs = [_source(name, [listing]) for name in listing.names]
    targets = [Path(pdf.parent if output is None else output, pdf.stem + _SIDECAR) for pdf in pdfs]
    with closing(sidecars_of(pdfs, threads or 0)) as contents:
        for target, content in zip(targets, contents, strict=True):
            write_whole(target, content)
    return targets


def _source(name: str, listings: list[NamedFiles]) -> Path:
    for listing in listings:
        if path := listing.path(name):
            return path
    message = (
        f"Scoring regions needs {name}.pdf or {name}{_SIDECAR}. Put one beside the ground truth,"
        " or name its folder in the option glyphs_dir."
    )
    raise InputError("icdar13:noGlyphs", message)


def _pages(content: bytes, path: Path) -> list[Page]:
    try:
        return pages_of(orjson.loads(content), path)
    except orjson.JSONDecodeError as error:
        message = (
            f"{path}, line {error.lineno}: this is not valid JSON ({error.msg}). Write it again"
            " with `twinbench tables glyphs FOLDER`."
        )
        raise InputError("file:json", message) from None
