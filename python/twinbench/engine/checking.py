"""Validate a submission."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools
from twinbench.core.notes import Note, Notes
from twinbench.core.run import Run
from twinbench.engine.evaluation import Reading
from twinbench.engine.steps import start_run, steps_of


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
    """Look for everything that would spoil a submission.

    The arguments are those of `evaluate`, but `gt` may be left out where the labels are
    withheld. Coverage, most mix-ups and a score of next to nothing can be judged only with it.
    It writes nothing and runs no model.

    Raises:
        InputError: The benchmark or an option is wrong. Faults in the files are listed instead.
    """
    entry = catalog.entry(benchmark)
    run = start_run(entry, gt, options, is_check=True, _notes=Notes(collects_faults=True))
    run = run.without_source() if gt is None else run
    answered = total = None
    try:
        marks = find_faults(run.origin.settled_input(entry, pred), run)
        answered, total = int(np.count_nonzero(marks)), len(marks) if run.has_labels else None
    except InputError as error:
        run.refuse_error(error)
    worded = run.origin.shortened_notes(run.notes.worded(entry, entry.quirks_of("published")))
    faults = run.origin.shortened_notes(run.notes.faults())
    if run.has_labels and not faults and entry.unfit.isdisjoint(note.code for note in worded):
        worded += _notes_of_scoring(pred, gt, options, run)
    problems = (*faults, *(note for note in worded if note.code in entry.unfit))
    return Findings(
        benchmark=entry.name,
        fit=not problems,
        coverage={"unit": entry.answers, "answered": answered, "total": total},
        problems=problems,
        notes=tuple(note for note in worded if note.code not in entry.unfit),
    )


def find_faults(pred: Any, run: Run) -> Bools:
    """Read a prediction and run the benchmark's own check, if any. Mark the answered items."""
    steps = steps_of(run.entry)
    data = steps.read(pred, run)
    if steps.check:
        # A challenge server would score it as published.
        steps.check(data, replace(run, _quirks=run.entry.quirks_of("published")))
    return np.asarray(data.answered)


def _notes_of_scoring(
    pred: Any, gt: Any, options: Mapping[str, Any], checked: Run
) -> tuple[Note, ...]:
    """Score a submission that shows no fault, and return the notes that only scoring gives."""
    entry, origin = checked.entry, checked.origin
    # Without its functions no model runs, and nothing is written unless a report is made.
    functions = {option.name: None for option in entry.options if option.type == "function"}
    # An entry may name defaults that need fewer files and less time, such as no depth images.
    given = {name: value for name, value in options.items() if value is not None}
    chosen = {**entry.data.get("check_defaults", {}), **given, **functions}
    # A check's own reading skips what only a score needs, so the input is read again, which
    # a pipe does not allow.
    with suppress(InputError):  # Such as 3D models that are not at hand.
        if not any(Path(path).is_fifo() for path in origin.paths):
            reading = Reading.of(entry.name, pred, gt, chosen, origin.folder)
            return tuple(note for note in _scored(reading) if note.code in entry.from_scoring)
    unscored = checked.aside()
    unscored.note("not-scored", 1)
    return unscored.notes.worded(entry, frozenset())


def _scored(reading: Reading) -> tuple[Note, ...]:
    """Return the notes of the chosen protocol, or of strict if only that can run here."""
    quirks = reading.entry.quirks_of(reading.options["protocol"])
    try:
        reading.score(run := reading.run.under(quirks))
    except InputError:
        reading.score(run := reading.run.under(quirks := frozenset()))
    return run.origin.shortened_notes(run.notes.worded(run.entry, quirks))
