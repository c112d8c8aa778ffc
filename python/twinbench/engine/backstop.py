"""Speak up where most items are answered and next to nothing scores, whatever the cause."""

from __future__ import annotations

from typing import Any

import numpy as np

from twinbench.core import metric_keys
from twinbench.core.contract import Metrics, Scored, built
from twinbench.core.groups import Bools
from twinbench.core.run import Run

_NEXT_TO_NOTHING = 0.02  # of the full score
_FEWEST_ITEMS = 10  # Any system may miss a handful.


def note_low_score(answered: Bools, scored: Scored[Any], metrics: Metrics, run: Run) -> None:
    """Give the note ``next-to-nothing`` if every headline metric is that low."""
    keys = metric_keys.headline(run.entry, list(metrics))
    headline = np.array([np.squeeze(metrics[key]) for key in keys])
    defined = headline[np.isfinite(headline)]
    count = np.count_nonzero(answered)
    bound = _NEXT_TO_NOTHING * run.entry.explain["full_score"]
    if not defined.size or defined.max() >= bound or 2 * count <= len(answered):
        return
    # A headline may be an error, which is best when low. The items' own scores never are.
    scores = np.asarray(built(scored.score))
    if scores.size >= _FEWEST_ITEMS and 2 * np.count_nonzero(scores > 0.5) < scores.size:
        run.note(
            "next-to-nothing",
            count,
            total=len(answered),
            unit=run.entry.answers,
            bound=bound,
            causes=run.entry.explain["likely_causes"],
        )
