"""What each quirk is worth on one prediction."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.contract import Table
from twinbench.core.layout import aligned, number_text, signed_text
from twinbench.core.progress import progress
from twinbench.engine.evaluation import Reading
from twinbench.engine.report import Report
from twinbench.kit.items import NOISE, largest_first, side_by_side

_SHOWN_ITEMS = 5


@dataclass(frozen=True)
class QuirkEffects:
    """The headline metrics under both protocols, and with each quirk alone switched off.

    Attributes:
        benchmark: The benchmark's name.
        signature: That of the published score.
        published: The headline metrics by key.
        strict: The same under strict.
        quirks: For each quirk, largest effect first, the change from `published` in each metric.
            The changes need not add up to the whole gap. Quirks that cannot be separated share
            one name, joined by ``+``.
        sentences: What each quirk does to this input.
        touched: For each quirk, the items whose own results change.
    """

    benchmark: str
    signature: str
    published: dict[str, float | None]
    strict: dict[str, float | None]
    quirks: dict[str, dict[str, float | None]]
    sentences: dict[str, str]
    touched: dict[str, list[str]]

    def to_json(self) -> str:
        """Return the audit as one JSON object."""
        return json.dumps({"format": catalog.common()["report_format"], **asdict(self)})

    def __str__(self) -> str:
        lines = [["", *self.published]]
        lines += [
            [p, *map(number_text, getattr(self, p).values())] for p in ("published", "strict")
        ]
        lines += [[f"without {q}", *map(signed_text, d.values())] for q, d in self.quirks.items()]
        parts = [aligned(lines)]
        for name, sentence in self.sentences.items():
            items = self.touched[name]
            more = f" and {len(items) - _SHOWN_ITEMS} more" * (len(items) > _SHOWN_ITEMS)
            listed = f"\n  It changes {', '.join(items[:_SHOWN_ITEMS])}{more}." * bool(items)
            parts += [f"{name}: {sentence}{listed}"] * bool(sentence)
        return "\n\n".join([*parts, self.signature])


def audit(benchmark: str, pred: Any, gt: Any, **options: Any) -> QuirkEffects:
    """Find what each quirk of the published script is worth on this prediction.

    The arguments are those of `evaluate`; the files are read once.
    """
    reading = Reading.of(benchmark, pred, gt, {**options, "bootstrap": None})
    published = reading.report("published")
    keys, items = published._headline(), published.table("items")
    groups: dict[str, list[catalog.Quirk]] = {}
    for quirk in reading.entry.quirks:
        groups.setdefault(quirk.group or quirk.name, []).append(quirk)

    changes, sentences, touched = {}, {}, {}
    with progress("Switching quirks off", len(groups)) as advance:
        for group in groups.values():
            names = [quirk.name for quirk in group]
            name = "+".join(names)
            without = reading.report("published", frozenset(names))
            changes[name] = {key: _change(published, without, key) for key in keys}
            sentences[name] = " ".join(n.message for n in published.notes if n.code in names)
            touched[name] = _touched(items, without.table("items"))
            advance()
    sizes = np.array([max(abs(d or 0) for d in change.values()) for change in changes.values()])
    order = [list(changes)[k] for k in largest_first(sizes)]
    strict = reading.report("strict")
    return QuirkEffects(
        benchmark=published.benchmark,
        signature=published.signature,
        published={key: published.metrics[key] for key in keys},
        strict={key: strict.metrics[key] for key in keys},
        quirks={name: changes[name] for name in order},
        sentences={name: sentences[name] for name in order},
        touched={name: touched[name] for name in order},
    )


def _change(before: Report, after: Report, key: str) -> float | None:
    old, new = before.metrics[key], after.metrics[key]
    return None if old is None or new is None else new - old


def _touched(before: Table, after: Table) -> list[str]:
    numeric = [name for name, column in before.items() if not isinstance(column, list)]
    names, old, new = side_by_side(before, after, numeric)
    return [names[k] for k in np.flatnonzero((np.abs(new - old) > NOISE).any(axis=1))]
