"""The tables behind OmniLabel's figures, and their resampling."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import SupportsInt

import numpy as np

from twinbench.core.contract import Resampler, Scored, Table, Tables
from twinbench.core.groups import Floats
from twinbench.core.run import Run
from twinbench.kit.average_precision import Curves, mean_figure
from twinbench.scorers.omnilabel import causes
from twinbench.scorers.omnilabel.scoring import AT_50, AT_75, Detail, harmonic_mean, measured

_HEADLINE = {"categ": "categories", "descr": "descriptions", "descr_pos": "positive descriptions"}


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    detail = scored.detail
    headline = [detail.groups[name] for name in _HEADLINE]
    return {
        "groups": partial(_group_table, detail),
        "detections": lambda: _stacked([*map(_detection_columns, headline)]),
        "truths": lambda: _stacked([{"unit": one.true_unit + 1} for one in headline]),
        "curves": partial(_curve_table, detail),
        "errors": partial(_error_table, detail),
        **causes.tables(detail, run),
    }


def resampler(table: Callable[[str], Table], keys: list[str], run: Run) -> Resampler:
    """Keep the matches, and weigh each image's detections and truths."""
    found, true = table("detections"), table("truths")
    curve, unit, true_curve, true_unit = (
        np.asarray(one[name], np.int64) - 1 for one in (found, true) for name in ("group", "unit")
    )
    true_at, dropped_at = (np.asarray(found[name], np.int16) for name in ("true_at", "dropped_at"))
    curves = Curves(3, curve, unit, found["score"], true_at, dropped_at, true_curve, true_unit)

    def score(weights: Floats) -> Floats:
        means = measured(curves, run, weights).ap.mean(axis=1).T
        figures = {f"ap_{name}": mean for name, mean in zip(_HEADLINE, means, strict=True)}
        figures["ap"] = harmonic_mean(means[0], means[1], run)
        return np.column_stack([figures[key] for key in keys])

    return score


def _detection_columns(curves: Curves) -> Table:
    """A detection that scores below every true one changes no figure, and is left out."""
    kept = curves.score >= curves.score[curves.true_at > 0].min(initial=np.inf)
    columns = {name: getattr(curves, name)[kept] for name in ("score", "true_at", "dropped_at")}
    return {"unit": curves.unit[kept] + 1, **columns}


def _stacked(parts: list[Table]) -> Table:
    group = np.repeat(np.arange(len(parts)) + 1, [part["unit"].size for part in parts])
    return {
        "group": group,
        **{key: np.concatenate([one[key] for one in parts]) for key in parts[0]},
    }


def _group_table(detail: Detail) -> Table:
    groups, measures = detail.groups.values(), detail.measures.values()
    ap = np.concatenate([one.ap for one in measures])
    return {
        "group": list(detail.groups),
        "truths": np.array([one.true_unit.size for one in groups]),
        "detections": np.array([one.unit.size for one in groups]),
        "ap": mean_figure(ap),
        "ap50": ap[:, AT_50, 0],
        "ap75": ap[:, AT_75, 0],
        "ar": mean_figure(np.concatenate([one.recall for one in measures])),
    }


def _curve_table(detail: Detail) -> Table:
    x = np.arange(101) / 100
    y = np.concatenate([detail.measures[name].precision[0].mean(axis=0) for name in _HEADLINE])
    names = [name for name in _HEADLINE.values() for _ in x]
    return {"curve": names, "x": np.tile(x, len(_HEADLINE)), "y": np.nan_to_num(y)}


def _error_table(detail: Detail) -> Table:
    """Count the truths by the highest threshold that they pass, and false detections by pair."""
    judged, out_of = detail.judged, []
    counts: dict[str, SupportsInt] = {}
    for curve, kind in enumerate(("categories", "descriptions")):
        is_own, truths = judged.curve == curve, np.sum(judged.true_curve == curve)
        found = [np.count_nonzero(judged.true_at[is_own] & 1 << k) for k in (AT_50, AT_75)]
        is_false = is_own & ((judged.true_at | judged.dropped_at) & 1 == 0)
        counts |= {
            f"{kind}: missed": truths - found[0],
            f"{kind}: loose": found[0] - found[1],
            f"{kind}: right": found[1],
            f"{kind}: misplaced": np.sum(is_false & detail.is_positive),
            f"{kind}: absent": np.sum(is_false & ~detail.is_positive),
        }
        out_of += [truths] * 3 + [np.sum(is_own)] * 2
    return {
        "error": list(counts),
        "count": np.array([*counts.values()]),
        "out_of": np.array(out_of),
    }
