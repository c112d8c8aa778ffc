"""Change some estimates of a result that has been measured, and score it anew."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, place_in_run
from twinbench.core.run import Run
from twinbench.scorers.bop import detection, scoring
from twinbench.scorers.bop.claims import Claims
from twinbench.scorers.bop.pairs import Pairs, measure
from twinbench.scorers.bop.reading import Data, Measured
from twinbench.scorers.bop.tasks import is_detection

_Rows = TypeVar("_Rows", Pairs, Claims)


def for_headline(run: Run) -> Run:
    """Return a run without notes, and with only the errors that the first headline metric needs."""
    narrowed, errors = run.aside(), run.options["errors"]
    if not is_detection(run):
        narrowed.settle(errors=errors[: 3 if set(scoring.AVERAGED) <= set(errors) else 1])
    return narrowed


def headline(measured: Measured, run: Run) -> tuple[str, float]:
    """Return the key and the value of the first headline metric."""
    scored = scoring.score(Data(measured.has_estimate, measured), run)
    sums = {name: np.sum(part, keepdims=True) for name, part in scored.parts.items()}
    judged = scored.detail.judged
    figures = detection.object_figures(judged) if judged else scoring.reduce(sums, run)
    key, values = next(iter(figures.items()))
    return key, float(np.mean(values))


def with_poses(measured: Measured, chosen: Ints, pred: Floats, run: Run) -> Measured:
    """Give the `chosen` rows of the pairs other estimated poses, and measure them."""
    pairs = replace(measured.pairs, pred=measured.pairs.pred.copy())
    pairs.pred[chosen] = pred
    changed = Pairs(*(column[chosen] for column in vars(pairs).values()))
    errors = {}
    for name, values in measure(measured.truth, changed, run).items():
        errors[name] = measured.errors[name].copy()
        errors[name][chosen] = values
    return replace(measured, pairs=pairs, errors=errors)


def mixed(measured: Measured, changed: Measured, is_changed: Bools) -> Measured:
    """Take the marked pairs from what `with_poses` returned, which spares measuring them again."""
    pred = np.where(is_changed[:, None, None], changed.pairs.pred, measured.pairs.pred)
    errors = {
        name: np.where(is_changed[:, None], values, measured.errors[name])
        for name, values in changed.errors.items()
    }
    return replace(measured, pairs=replace(measured.pairs, pred=pred), errors=errors)


def with_answers(measured: Measured, instances: Ints, run: Run) -> Measured:
    """Add the true poses of these sorted instances, as the best-scored estimates."""
    truth, pairs, claims = measured.truth, measured.pairs, measured.claims
    target, pose = truth.scenes.target[instances], truth.scenes.pose[instances]
    estimate = np.arange(target.size) + (claims.score.size if claims else 0)
    rank, score = place_in_run(target), np.full(target.size, np.inf)
    # An exact estimate that chooses first takes its own instance, and so needs no other pair.
    added = Pairs(estimate, instances, target, rank, rank, score, pose, pose)
    later = (np.where(r < 0, r, r + rank.max() + 1) for r in (pairs.file_rank, pairs.pose_rank))
    pairs = _joined(replace(pairs, file_rank=next(later), pose_rank=next(later)), added)
    errors = {
        name: np.vstack([measured.errors[name], values])
        for name, values in measure(truth, added, run).items()
    }
    if claims:
        image, first = truth.targets.image[target], np.zeros((target.size, 2), np.int64)
        answers = Claims(image, truth.object[target], target, score, first, pose)
        claims = _joined(replace(claims, ranks=claims.ranks.T), answers)
        claims = replace(claims, ranks=claims.ranks.T)
    return replace(measured, pairs=pairs, errors=errors, claims=claims)


def without(measured: Measured, estimates: Ints) -> Measured:
    """Leave out these estimates of a detection result."""
    pairs, claims = measured.pairs, measured.claims
    assert claims is not None
    is_kept, ranks = ~np.isin(pairs.estimate, estimates), claims.ranks.copy()
    ranks[:, estimates] = -1
    return replace(
        measured,
        pairs=Pairs(*(column[is_kept] for column in vars(pairs).values())),
        errors={name: values[is_kept] for name, values in measured.errors.items()},
        claims=replace(claims, ranks=ranks),
    )


def _joined(first: _Rows, second: _Rows) -> _Rows:
    columns = zip(vars(first).values(), vars(second).values(), strict=True)
    return type(first)(*map(np.concatenate, columns))
