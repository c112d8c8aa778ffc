"""Score predictions that come in batches, as in a training loop."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.ids import id_texts
from twinbench.core.options import resolve_options
from twinbench.core.run import Run
from twinbench.engine.checking import find_faults
from twinbench.engine.evaluation import Reading
from twinbench.engine.report import Report
from twinbench.engine.steps import given_options, start_run, steps_of
from twinbench.engine.values import are_identical, snapshot


class Evaluator:
    """Collects predictions batch by batch and scores them against ground truth read once.

    It takes the arguments of `evaluate`, less the prediction. It can be pickled, so workers can
    send theirs to one process to be merged.

    Example:
        >>> evaluator = Evaluator("nlvd", "annotations/vg_v1", level=1)
        >>> for images, queries in loader:
        ...     evaluator.update(model(images, queries))  # {image_id: {text_id: rows}}
        >>> evaluator.compute().metrics["gAP@0.5"]
    """

    def __init__(self, benchmark: str, gt: Any, **options: Any) -> None:
        run = start_run(catalog.entry(benchmark), gt, options)
        with run.origin.shortening_errors():
            run.truth()
        self._run = run.without_source()
        self._stored: dict[Any, Any] = {}
        self._replaced: set[Any] = set()  # the keys that were given again with other answers

    def update(self, batch: Mapping[Any, Any]) -> None:
        """Check a batch and store a copy of it.

        `batch` is the benchmark's in-memory prediction, a dict by image, frame or document, of
        lists, NumPy arrays, CPU tensors or other containers. An item given again replaces the
        earlier one, so one that a distributed sampler repeats counts once; `compute` notes it if
        the two differ. A refused batch stores nothing; an item that is set aside is stored, and
        `compute` notes it.
        """
        if not isinstance(batch, Mapping):
            raise self._bad_key(batch)
        copied = [(self._key(key), snapshot(value)) for key, value in batch.items()]
        try:
            find_faults(dict(copied), Run(self._run.entry, self._run.options, is_check=True))
        except InputError as error:
            # A whole prediction may not be empty, but a batch may.
            if not error.identifier.endswith(":noMatch"):
                raise
        self._store(copied)

    def merge(self, other: Evaluator) -> None:
        """Take over the predictions of an evaluator with the same benchmark, options and truth."""
        if not isinstance(other, Evaluator) or other._setting() != self._setting():
            message = "Only an Evaluator with the same benchmark and options can be merged."
            raise InputError("evaluator:merge", message)
        merged = self._stored | other._stored
        if merged and not are_identical(self._run.truth(), other._run.truth()):
            # Another file or order may hold the same truth. A fingerprint knows, but takes longer.
            ours, theirs = (one._fingerprint(merged) for one in (self, other))
            if ours != theirs:
                message = (
                    "These Evaluators have different ground truths, so they cannot be merged."
                    " Give each the same, whole ground truth, or compute them one by one."
                )
                raise InputError("evaluator:merge", message)
        self._store(other._stored.items())
        self._replaced |= other._replaced

    def compute(self, protocol: str | None = None) -> Report:
        """Score all that is stored, under `protocol` or else the one given at the start.

        The order of the batches plays no part. The stored predictions are kept.
        """
        if not self._stored:
            raise InputError("evaluator:empty", "There is nothing to score; call update first.")
        chosen = resolve_options(self._run.entry.options, {"protocol": protocol})["protocol"]
        reading = self._reading(self._stored)
        names = [*map(_key_text, sorted(self._replaced))]
        reading.run.note("replaced-items", len(names), names, unit=reading.entry.answers)
        return reading.report(chosen if protocol else reading.options["protocol"])

    def reset(self) -> None:
        """Forget the predictions, and keep the ground truth for the next epoch."""
        self._stored, self._replaced = {}, set()

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank_evaluator, (self._run.entry,), vars(self)

    def _store(self, items: Iterable[tuple[Any, Any]]) -> None:
        for key, answers in items:
            if key in self._stored and not are_identical(self._stored[key], answers):
                self._replaced.add(key)
            self._stored[key] = answers

    def _reading(self, stored: dict[Any, Any]) -> Reading:
        # Where order can change a built-in benchmark's score, its ground truth gives its own.
        order = () if self._run.entry.file else getattr(self._run.truth(), "order", ())
        keys = [key for key in order if key in stored]
        pred = {key: stored[key] for key in [*keys, *sorted(stored.keys() - keys)]}
        return Reading.by(self._run.under(None), pred)

    def _fingerprint(self, stored: dict[Any, Any]) -> str | None:
        """Return the truth's part of the signature, or None if these predictions do not fit it."""
        try:
            return self._reading(stored).fingerprint
        except InputError:
            return None

    def _setting(self) -> tuple[str, list[Any]]:
        entry = self._run.entry
        names = (o.name for o in entry.options if o.signature != "never" or o.in_merge)
        return entry.name, [given_options(self._run)[name] for name in names]

    def _key(self, given: Any) -> Any:
        """Return one spelling for 7, "7", 7.0 and a tensor of 7."""
        types = [key["type"] for key in self._run.entry.batch_keys]
        parts = given if isinstance(given, tuple) else (given,)
        if len(parts) != len(types):
            raise self._bad_key(given)
        key = tuple(map(_key_part, parts, types))
        if None in key:
            raise self._bad_key(given)
        return key if len(key) > 1 else key[0]

    def _bad_key(self, given: Any) -> InputError:
        names = ", ".join(f"{key['name']} ({key['type']})" for key in self._run.entry.batch_keys)
        message = f"A batch must be a dict keyed by {names}; got {given!r:.80}."
        return InputError("evaluator:batch", message)


def _blank_evaluator(entry: catalog.Entry) -> Evaluator:
    # The truth may be of a class in an outside module, which unpickling could not import itself.
    steps_of(entry)
    return Evaluator.__new__(Evaluator)


def _key_text(key: Any) -> str:
    return "/".join(map(str, key if isinstance(key, tuple) else [key]))


def _key_part(part: Any, kind: str) -> int | str | None:
    if kind == "text or integer":
        (part,), kind = id_texts([part]), "text"
    if kind == "text":
        return str(part) if isinstance(part, str) else None
    try:
        number = float(part)
    except (TypeError, ValueError):
        return None
    return int(number) if number.is_integer() else None
