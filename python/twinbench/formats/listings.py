"""The XML files of a folder or of an archive, as one kind of list."""

from __future__ import annotations

from dataclasses import dataclass

from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.files import PathLike, as_text_name, is_file, is_folder
from twinbench.formats.folders import list_files
from twinbench.formats.xml import read_xml_bytes


@dataclass(frozen=True)
class Listing:
    """Files in the byte order of their paths.

    Attributes:
        names: Each one's name, without any folder.
        sources: Its path, or ``ARCHIVE:PATH``.
        kind: ``folder``, or the kind of archive.
        contents: For an archive, each one's bytes.
    """

    names: list[str]
    sources: list[str]
    kind: str = "folder"
    contents: list[bytes] | None = None


def list_folder(
    folder: PathLike, ending: str, depth: int | None, run: Run | None = None
) -> Listing:
    """Return what `list_files` finds."""
    files = list_files(folder, ending, depth, run)
    return Listing([as_text_name(file.name) for file in files], list(map(str, files)))


def list_results(path: PathLike, ending: str, depth: int | None, run: Run) -> Listing:
    """List a folder, or an archive at any depth. The benchmark needs the note ``archive-links``."""
    if is_folder(path):
        return list_folder(path, ending, depth, run)
    if is_file(path) and str(path).lower().endswith(".xml"):
        message = (
            f"{path} is a single XML file. Give the folder or the archive that holds them all."
        )
        raise InputError("archive:damaged", message)

    # A run on folders does not wait for the libraries that unpack.
    from twinbench.formats.archives import read_archive

    members, kind = read_archive(path, ending)
    run.note("archive-links", [content is None for _, content in members], lambda k: members[k][0])
    stored = [(inner, content) for inner, content in members if content is not None]
    names = [inner.rpartition("/")[2] for inner, _ in stored]
    sources = [f"{path}:{inner}" for inner, _ in stored]
    return Listing(names, sources, kind, [content for _, content in stored])


def read_listed(files: Listing, row: int, run: Run) -> bytes:
    """Return the bytes of one XML file, ready for `parse_xml`."""
    return files.contents[row] if files.contents else read_xml_bytes(files.sources[row], run)
