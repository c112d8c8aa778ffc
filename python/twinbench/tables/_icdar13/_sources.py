"""Truth or results by name, in a folder or in memory."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.files import as_text_name
from twinbench.tables._icdar13._columns import Tables
from twinbench.tables._icdar13._memory import check_names, tables_in_memory
from twinbench.tables._icdar13._names import NamedFiles
from twinbench.tables._icdar13._xml_files import tables_in_files


class Source:
    """One side of the input. Only `tables` opens a file."""

    def __init__(self, given: Any, task: str, ending: str, role: str) -> None:
        self._given, self._task, self._ending, self._role = given, task, ending, role
        self._files = NamedFiles(given, ending) if isinstance(given, str | os.PathLike) else None
        if not self._files:
            check_names(given, role)
        self.names: list[str] = self._files.names if self._files else sorted(given)
        self.label = str(given) if self._files else role

    def tables(self, names: Sequence[str], run: Run) -> Tables:
        """Return a file for each name; one that this source lacks has no tables."""
        if self._files:
            paths = [self._path(self._files, name, run) for name in names]
            return tables_in_files(paths, self._task, run)
        sources = [f"{self._role} for {name}" for name in names]
        contents = [self._given.get(name) for name in names]
        return tables_in_memory(contents, sources, self._task, run)

    def _path(self, files: NamedFiles, name: str, run: Run) -> Path | None:
        try:
            path = files.path(name)
        except InputError as error:
            run.refuse_error(error)
            return None
        if path and not as_text_name(path.name).startswith(name + self._ending):
            run.note("name-case", 1, name=path.name)
        return path
