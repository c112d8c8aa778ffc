"""Notes: what the reader of a score should know about the input."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from twinbench.core.catalog import Entry, Quirk, limit
from twinbench.core.errors import InputError
from twinbench.core.grammar import filled


@dataclass(frozen=True)
class Note:
    """Something in the input that bears on the score.

    Attributes:
        code: A fixed name, such as ``missing-images``. A quirk's note has the quirk's name.
        count: How many lines, boxes, images or files it touches.
        message: A sentence for people. Its wording may change between releases.
    """

    code: str
    count: int
    message: str


@dataclass
class Notes:
    """Collects findings while a benchmark reads and scores; the catalog has their wording."""

    collects_faults: bool = False
    only: frozenset[str] | None = None  # the codes that will be read, if not all will
    _found: dict[str, dict[str, Any]] = field(default_factory=dict)
    _set_aside: dict[str, str] = field(default_factory=dict)
    _fault_counts: Counter[str] = field(default_factory=Counter)
    _fault_places: dict[str, list[str]] = field(default_factory=dict)

    def keeps(self, code: str) -> bool:
        """Tell whether a note will be read. If not, the work of finding it can be spared."""
        return self.only is None or code in self.only

    def add(self, code: str, count: int, details: Mapping[str, Any]) -> None:
        """Record a finding, unless `count` is 0. Repeats add up and keep the first details."""
        if count and self.keeps(code):
            earlier = self._found.get(code, {**details, "count": 0})
            self._found[code] = {**earlier, "count": earlier["count"] + count}

    def refuse(self, count: int, error_of: Callable[[int], InputError]) -> None:
        """Raise the first of `count` errors of one cause, or in a check list the first few."""
        for k in range(min(count, limit("listed_places"))):
            error = error_of(k)
            if not self.collects_faults:
                raise error
            self._fault_counts[error.identifier] += count if k == 0 else 0
            places = self._fault_places.setdefault(error.identifier, [])
            if len(places) == limit("listed_places"):
                return
            places.append(str(error))

    def set_aside(self, cause: str, count: int, message: str) -> None:
        """Count items under the note ``set-aside``, which quotes the first of each cause."""
        self._set_aside.setdefault(cause, message)
        self.add("set-aside", count, {})
        if found := self._found.get("set-aside"):
            found["causes"] = " ".join(v for _, v in sorted(self._set_aside.items()))

    def faults(self) -> list[Note]:
        """Return a note for each cause that a check listed, in the order of their identifiers."""
        notes = []
        for code, places in sorted(self._fault_places.items()):
            count = self._fault_counts[code]
            more = [f"and {count - len(places)} more"] if count > len(places) else []
            notes.append(Note(code, count, "\n".join(places + more)))
        return notes

    def copy(self) -> Notes:
        """Return notes that start from these."""
        return Notes(
            self.collects_faults,
            self.only,
            {code: dict(found) for code, found in self._found.items()},
            dict(self._set_aside),
            self._fault_counts.copy(),
            {code: list(places) for code, places in self._fault_places.items()},
        )

    def worded(self, entry: Entry, quirks: frozenset[str]) -> tuple[Note, ...]:
        """Return the notes in the catalog's order, saying what the switches in force did."""
        if not self._found:
            return ()
        sources = {quirk.name: quirk for quirk in entry.quirks} | dict(entry.notes)
        notes = []
        for code in sorted(self._found, key=list(sources).index):
            found, source = self._found[code], sources[code]
            template = source if isinstance(source, str) else _template(source, code in quirks)
            notes.append(Note(code, found["count"], filled(code, template, found)))
        return tuple(notes)


def _template(quirk: Quirk, is_on: bool) -> str:
    if is_on:
        return f"{quirk.found}. Under published, {quirk.published}, which {quirk.effect}."
    return f"{quirk.found}. Under strict, {quirk.strict}."
