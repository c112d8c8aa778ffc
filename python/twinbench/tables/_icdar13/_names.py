"""Find files by the name of their document, in a folder and its direct subfolders."""

from __future__ import annotations

from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.formats.files import PathLike
from twinbench.formats.folders import list_files, without_ending


class NamedFiles:
    """The files NAME + `ending`. One in the folder itself hides those in subfolders."""

    def __init__(self, folder: PathLike, ending: str) -> None:
        self._folder = Path(folder)
        self._paths: dict[str, list[Path]] = {}
        for path in list_files(folder, ending, depth=1):
            self._paths.setdefault(without_ending(path.name, ending), []).append(path)
        self.names = sorted(self._paths.keys() - {""})

    def path(self, name: str) -> Path | None:
        """Return a document's file, or None. Two that could be meant are an error."""
        found = self._paths.get(name, [])
        found = [path for path in found if path.parent == self._folder] or found
        if len(found) > 1:
            message = (
                f"{found[0]} and {found[1]} are both for {name}. Remove one, or name the folder"
                " that holds the one you mean."
            )
            raise InputError("icdar13:duplicate", message)
        return found[0] if found else None
