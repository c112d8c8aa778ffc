"""Settle paths when they are given, and show them as they were given."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from twinbench.core.catalog import Entry
from twinbench.core.errors import InputError
from twinbench.core.notes import Note
from twinbench.core.options import Options


def _current_folder() -> str:
    try:
        return os.getcwd()  # noqa: PTH109
    except OSError:  # It has been deleted, and only absolute paths work.
        return ""


@dataclass
class Origin:
    """The folder in which a run's paths were given, and those paths.

    Benchmarks get absolute paths, as some files are opened much later: by `Evaluator.compute`, or
    by a report's tables. Messages and signatures keep the caller's spelling.
    """

    folder: str = field(default_factory=_current_folder)
    paths: dict[str, str] = field(default_factory=dict)  # from the absolute to the given

    def settled(self, path: Any) -> Any:
        """Return a path that stays right when the current folder changes; text stays text."""
        given = os.fspath(path)
        # Not tidied: through a link, "link/.." is not the folder that holds the link.
        settled = os.path.join(self.folder, given)  # noqa: PTH118
        self.paths[settled] = given
        if settled == given:
            return path
        return settled if isinstance(path, str) else Path(settled)

    def settled_input(self, entry: Entry, given: Any) -> Any:
        """Return a prediction or ground truth with its paths absolute; content stays as it is."""
        if entry.several and isinstance(given, list | tuple) and any(map(_is_path, given)):
            return [self.settled_input(entry, one) for one in given]
        # To a benchmark from outside, text that names no file may mean something else.
        if _is_path(given) and (not entry.file or os.path.lexists(Path(self.folder, given))):
            return self.settled(given)
        return given

    def settled_options(self, entry: Entry, options: Options) -> Options:
        """Return checked options with their paths absolute."""
        settled = dict(options)
        for option in entry.options:
            if (value := options[option.name]) and option.type == "path":
                settled[option.name] = self.settled(value)
            elif value and option.type == "paths":
                # The comma at which the list was split may have been part of one name.
                joined = [comma.join(value) for comma in (",", ", ")]
                whole = [name for name in joined if os.path.lexists(Path(self.folder, name))]
                settled[option.name] = [*map(self.settled, whole[:1] or value)]
        return settled

    def as_given(self, value: Any) -> Any:
        """Return a settled path, or a list of them, as it was given; any other value as it is."""
        if isinstance(value, list):
            return [*map(self.as_given, value)]
        return self.paths.get(os.fspath(value), value) if _is_path(value) else value

    def shortened(self, text: str) -> str:
        """Take the folder off the front of the paths in a message, if any was given without it."""
        if all(settled == given for settled, given in self.paths.items()):
            return text
        prefix = re.escape(self.folder.rstrip(os.sep) + os.sep)
        return re.sub(rf"""(?<![^ \n'"(]){prefix}(?=[^ ])""", "", text)

    def shortened_notes(self, notes: Iterable[Note]) -> tuple[Note, ...]:
        """Return the notes with their messages `shortened`."""
        return tuple(replace(note, message=self.shortened(note.message)) for note in notes)

    @contextmanager
    def shortening_errors(self) -> Iterator[None]:
        """Let an `InputError` leave the block with its message `shortened`."""
        try:
            yield
        except InputError as error:
            error.reword(self.shortened(str(error)))
            raise


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and value != ""
