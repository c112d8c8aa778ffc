"""The catalog: each benchmark's options, quirks and note texts, read from shared/catalog."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from twinbench.core import registry
from twinbench.core.errors import InputError
from twinbench.core.paths import SHARED


@dataclass(frozen=True)
class Option:
    """One option. A default of None leaves the choice to the benchmark."""

    name: str
    type: str
    help: str
    signature: str
    default: Any = None
    choices: list[Any] | None = None
    min: float | None = None
    max: float | None = None
    environment: str | None = None
    in_merge: bool = False  # evaluators must agree on it, though no signature cites it


@dataclass(frozen=True)
class Quirk:
    """One difference between the protocols, as the clauses that its note is made of."""

    name: str
    found: str
    published: str
    strict: str
    effect: str
    unfit: bool = False
    in_sweep: bool = False
    group: str | None = None  # quirks with the same group can only be switched off together


@dataclass(frozen=True)
class Entry:
    """One benchmark. `options` and `notes` end with those that all benchmarks share."""

    name: str
    title: str
    version: str  # what the signature cites
    file: str | None  # the entry's path, for a benchmark from outside
    module: str | None  # that benchmark's Python file, from the entry's folder
    pred: str
    gt: str
    unit: str  # what is independent, and so resampled
    answers: str  # what a prediction answers one of at a time
    headline: list[str]
    metric_keys: list[dict[str, str]]  # each key, with <gaps> for what varies, and its help
    in_memory: list[dict[str, str]]  # each language, and help on its forms of pred and gt
    batch_keys: list[dict[str, str]]  # the name and type of each part of an in-memory item's key
    several: bool  # whether it takes a list of predictions, each with its own ground truth
    options: list[Option]
    quirks: list[Quirk]
    notes: Mapping[str, str]
    codes: frozenset[str]  # of its notes and its quirks
    unfit: frozenset[str]  # the notes and quirks that rule a submission out
    in_sweep: frozenset[str]  # those, and the others that a sweep shows
    from_scoring: frozenset[str]  # the notes for which a check scores the submission
    data: Mapping[str, Any]
    explain: Mapping[str, Any]  # labels, and which tables a breakdown and a page show
    paper: Mapping[str, Any] | None  # how a table for a paper treats the metrics

    def quirks_of(self, protocol: str) -> frozenset[str]:
        """Return the switches that a protocol turns on."""
        return frozenset(quirk.name for quirk in self.quirks if protocol == "published")


def benchmarks() -> list[str]:
    """Return the names of the benchmarks that `evaluate` can score, in alphabetical order."""
    return sorted({*registry.built_in(), *(raw["name"] for raw in registry.outside())})


@cache
def common() -> Mapping[str, Any]:
    """Return what holds for every benchmark."""
    return _read("common")


@cache
def limit(name: str, benchmark: str = "common") -> int:
    """Return a limit on input: one that holds for every benchmark, or a benchmark's own."""
    return int(next(item["value"] for item in _read(benchmark)["limits"] if item["name"] == name))


def entry(benchmark: str) -> Entry:
    """Return a benchmark's entry, whatever the letter case of its name."""
    name = benchmark.lower() if isinstance(benchmark, str) else None
    if name in registry.built_in():
        return _built_in(name)
    for raw in registry.outside():
        if raw["name"] == name:
            return _entry_of(raw)
    message = f"There is no benchmark {benchmark!r}. Choose from: {', '.join(benchmarks())}."
    raise InputError("evaluate:benchmark", message)


@cache
def _built_in(name: str) -> Entry:
    return _entry_of(_read(name))


def _entry_of(raw: dict[str, Any]) -> Entry:
    notes = raw["notes"] + common()["notes"]
    named = {item.get("code") or item["name"]: item for item in notes + raw["quirks"]}
    unfit = frozenset(code for code, item in named.items() if item.get("unfit"))
    return Entry(
        **{key: raw[key] for key in ("name", "title", "pred", "gt", "unit", "headline")},
        version=raw.get("version", common()["version"]),
        file=raw.get("file"),
        module=raw.get("python"),
        explain=common()["explain"] | raw.get("explain", {}),
        paper=raw.get("paper"),
        metric_keys=raw.get("metric_keys", []),
        in_memory=raw.get("in_memory", []),
        batch_keys=raw["batch_keys"] or common()["batch_keys"],
        answers=raw.get("answers", raw["unit"]),
        several=raw.get("several", False),
        options=[Option(**option) for option in raw["options"] + common()["options"]],
        quirks=[Quirk(**quirk) for quirk in raw["quirks"]],
        notes={note["code"]: note["message"] for note in notes},
        codes=frozenset(named),
        unfit=unfit,
        in_sweep=unfit.union(code for code, item in named.items() if item.get("in_sweep")),
        from_scoring=frozenset(note["code"] for note in notes if note.get("from_scoring")),
        data=raw.get("data", {}),
    )


def _read(name: str) -> dict[str, Any]:
    return dict(json.loads((SHARED / "catalog" / f"{name}.json").read_bytes()))
