"""Validate a submission without scoring it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

from twinbench.core import catalog
from twinbench.core.contract import steps_of
from twinbench.core.errors import InputError
from twinbench.core.notes import Note, Notes
from twinbench.core.options import resolve_options


@dataclass(frozen=True)
class Findings:
    """What `check` found in a submission. It prints as a list that ends with the verdict.

    Attributes:
        benchmark: The benchmark's name.
        fit: True if there is no problem.
        coverage: How many of the benchmark's ``unit`` (images, frames, documents) are
            ``answered``, and their ``total``. A number that cannot be known is None.
        problems: Why it is not fit. One for a fault has the error's identifier as its code, and a
            line for each of the first places; the others are notes that rule a submission out.
        notes: Remarks that do not rule it out.
    """

    benchmark: str
    fit: bool
    coverage: dict[str, Any]
    problems: tuple[Note, ...]
    notes: tuple[Note, ...]

    def to_json(self) -> str:
        """Return the findings as one JSON object."""
        return json.dumps({"format": catalog.common()["report_format"], **asdict(self)})

    def __str__(self) -> str:
        lines = [
            f"{label} {note.code} ({note.count}):\n  " + note.message.replace("\n", "\n  ")
            for label, notes in (("problem", self.problems), ("note", self.notes))
            for note in notes
        ]
        unit, answered, total = self.coverage.values()
        if answered is not None:
            unknown = "; give the ground truth to learn of how many"
            whole = unknown if total is None else f" of {total}"
            lines.append(f"{unit}s answered: {answered}{whole}")
        return "\n".join([*lines, "Fit to submit." if self.fit else "Not fit to submit."])


def check(benchmark: str, pred: Any, gt: Any = None, **options: Any) -> Findings:
    """Look for everything that would spoil a submission, without scoring it.

    The arguments are those of `evaluate`, but `gt` may be left out where the labels are
    withheld. Coverage and most mix-ups can be judged only with it.

    Raises:
        InputError: The benchmark or an option is wrong. Faults in the files are listed instead.
    """
    entry, notes = catalog.entry(benchmark), Notes(collects_faults=True)
    resolved = resolve_options(entry.options, options)
    answered = total = None
    try:
        answered, total = steps_of(entry).check(pred, gt, resolved, notes)
    except InputError as error:
        notes.refuse(error)
    worded = notes.worded(entry, entry.quirks_of("published"))
    problems = (*notes.faults(), *(note for note in worded if note.code in entry.unfit))
    return Findings(
        benchmark=entry.name,
        fit=not problems,
        coverage={"unit": entry.answers, "answered": answered, "total": total},
        problems=problems,
        notes=tuple(note for note in worded if note.code not in entry.unfit),
    )
