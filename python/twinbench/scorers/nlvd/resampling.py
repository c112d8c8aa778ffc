"""NLVD's metrics when images are drawn again, and the tables that this needs.

AP depends only on how many boxes lie between one correct box and the next. With a row for each
such gap and a column for each image, a resample's counts are a sparse matrix product.

`repeated` in tests/parity/nlvd/test_explain.py builds a resample outright, for the naive metric.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from twinbench.core.contract import Resampler, Table, Tables
from twinbench.core.groups import Bools, Floats, Ints, expand, opens_run, stable_order, starts_of
from twinbench.core.options import value_text
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kernels.gaps import Marks, Runs, labels_by_gap
from twinbench.kit.rates import envelope
from twinbench.scorers.nlvd.detection import Detections, boxes_taken
from twinbench.scorers.nlvd.scoring import Detail, Localizations

# From weights, as (resamples, images), to one metric or its parts, with a row for each resample.
_Metric = Callable[[Floats], Floats]


def tables(detail: Detail, run: Run) -> Tables:
    """Return the builders of the tables that `weighted_metrics` reads."""
    detections, images = detail.detections, detail.truth.images
    builders = {
        "hits": partial(_hit_table, detections, images, run),
        "ranking": partial(_ranking_table, detections, images, run, by_phrase=False),
        "phrase_ranking": partial(_ranking_table, detections, images, run, by_phrase=True),
        "presence": partial(_presence_table, detections, images),
    }
    if detail.localizations is not None:
        builders["first_hits"] = partial(_first_hit_table, detail.localizations, images)
    return builders


def weighted_metrics(table: Callable[[str], Table], keys: list[str], run: Run) -> Resampler:
    """Return the metrics of a data set that has each image as often as its whole weight says."""
    unit_count = len(table("units")["unit"])

    def metric(key: str) -> _Metric:
        name, _, setting = key.partition("@")
        threshold, _, rank = setting.partition("/top")
        if name in ("gAP", "mAP"):
            number = [*map(value_text, run.options["ap_thresholds"])].index(threshold) + 1
            hits = _whole(table("hits"))
            correct, presence = hits[f"correct_{number}"] > 0, _whole(table("presence"))
            if name == "gAP":
                return _global_ap(hits, correct, presence, table("ranking"), unit_count)
            if not run.has("map-denominator"):
                presence = {n: column[presence["positives"] > 0] for n, column in presence.items()}
            return _mean_ap(hits, correct, presence, table("phrase_ranking"), unit_count)
        queries = table("first_hits")
        unit = queries["unit_number"].astype(np.int64) - 1
        if name == "iou_median":
            return _median(unit, queries["top_iou"])
        if name == "iou_mean":
            return _ratio(unit, queries["top_iou"], np.ones(unit.size), unit_count)
        first = queries[
            f"rank_{[*map(value_text, run.options['acc_thresholds'])].index(threshold) + 1}"
        ]
        is_hit = (first > 0) & (first <= int(rank or 1))
        return _ratio(unit, queries["weight"] * is_hit, queries["weight"], unit_count)

    metrics = [*map(metric, keys)]
    return lambda weights: np.column_stack([each(weights) for each in metrics])


def _hit_table(detections: Detections, images: Ints, run: Run) -> Table:
    """Return the correct boxes by rank, with how many boxes each one's point of a curve counts."""
    order = np.argsort(detections.overall.rank)
    entry = detections.hit_entry[order]
    return {
        "unit_number": _unit_numbers(images, detections.entry_image[entry]),
        "phrase_number": detections.entry_phrase[entry] + 1,
        "taken": boxes_taken(detections.overall, run)[order],
        "taken_in_phrase": boxes_taken(detections.in_phrase, run)[order],
    } | {f"correct_{k}": column for k, column in enumerate(detections.hit_correct[order].T, 1)}


def _ranking_table(detections: Detections, images: Ints, run: Run, by_phrase: bool) -> Table:
    """Return the image of each box down to the last hit, in one ranking or phrase by phrase."""
    phrase = detections.entry_phrase
    runs = Runs(
        values=detections.results.scores,
        start=detections.entry_score_start,
        count=detections.entry_box_count.astype(np.int64),
        group=phrase.astype(np.int64) if by_phrase else np.zeros(phrase.size, np.int64),
        label=_unit_numbers(images, detections.entry_image),
    )
    taken = boxes_taken(detections.in_phrase if by_phrase else detections.overall, run)
    marks = Marks(detections.hit_entry, detections.hit_position, taken, run.has("tied-scores"))
    # The order within a gap plays no part. Rising numbers are the quickest to make a matrix of.
    choice = choose(run.options["backend"], run.options["threads"])
    return {"unit_number": labels_by_gap(runs, marks, choice)}


def _presence_table(detections: Detections, images: Ints) -> Table:
    """Return the entries that put a phrase into mAP: its positive ones, or all if it has none."""
    rows = (detections.entry_positives > 0) | (detections.phrase_positives == 0)[
        detections.entry_phrase
    ]
    return {
        "unit_number": _unit_numbers(images, detections.entry_image[rows]),
        "phrase_number": detections.entry_phrase[rows] + 1,
        "positives": detections.entry_positives[rows],
    }


def _first_hit_table(localizations: Localizations, images: Ints) -> Table:
    """Return each positive query's weight, top IoU and rank of the first hit, 0 if it has none."""
    ranks = np.where(np.isfinite(localizations.first_hit), localizations.first_hit, 0).astype(
        np.uint32
    )
    return {
        "unit_number": _unit_numbers(images, localizations.image),
        "weight": localizations.weight.copy(),
        "top_iou": localizations.top_iou.copy(),
    } | {f"rank_{k}": column for k, column in enumerate(ranks.T, 1)}


def _unit_numbers(images: Ints, image_ids: Any) -> Any:
    numbers = np.arange(1, images.size + 1, dtype=np.min_scalar_type(images.size))
    if images[-1] >= 16 * image_ids.size:
        return numbers[np.searchsorted(images, image_ids)]
    # For millions of rows, a table by id is ten times quicker than a search.
    by_id = np.zeros(images[-1] + 1, numbers.dtype)
    by_id[images] = numbers
    return by_id[image_ids]


def _whole(table: Table) -> dict[str, Ints]:
    """Return columns as integers, however they were saved, with row numbers from 0."""
    return {name: row.astype(np.int64) - name.endswith("_number") for name, row in table.items()}


def _ratio(unit: Ints, above: Floats, below: Floats, unit_count: int) -> _Metric:
    top, bottom = (np.bincount(unit, part, unit_count) for part in (above, below))
    return lambda weights: (weights @ top) / (weights @ bottom)


def _median(unit: Ints, values: Floats) -> _Metric:
    order = np.argsort(values)
    unit, values = unit[order], values[order]

    def median(weight: Floats) -> float:
        count = np.cumsum(weight[unit])
        middle = np.searchsorted(count, [(count[-1] + 1) // 2, count[-1] // 2 + 1])
        return float(values[middle].mean()) if count[-1] else np.nan

    return lambda weights: np.array([*map(median, weights)])


def _counts(row: Any, unit: Any, count: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_array

    values = np.broadcast_to(count, row.shape).astype(np.int32)
    return csr_array((values, (row.astype(np.int32), unit.astype(np.int32))), shape)


def _product(matrix: Any, weights: Floats) -> Any:
    """Return (resamples, rows). One resample's numbers lie together, and fit the cache."""
    return np.ascontiguousarray((matrix @ np.ascontiguousarray(weights.T, np.int32)).T)


def _global_ap(
    hits: dict[str, Ints], correct: Bools, presence: Table, ranking: Table, unit_count: int
) -> _Metric:
    unit, sizes = hits["unit_number"][correct], np.diff(hits["taken"][correct], prepend=0)
    row = np.repeat(np.arange(unit.size, dtype=np.int32), sizes)
    gaps = _counts(row, ranking["unit_number"][: row.size] - 1, 1, (unit.size, unit_count))
    positives = np.bincount(presence["unit_number"], presence["positives"], unit_count)

    def area(weight: Floats, gap: Ints) -> float:
        copies = weight.astype(np.int64)[unit]
        precision = np.cumsum(copies) / np.maximum(np.cumsum(gap), 1)
        return float((copies * envelope(precision)).sum())

    return lambda w: np.array([*map(area, w, _product(gaps, w))]) / (w @ positives)


def _mean_ap(
    hits: dict[str, Ints], correct: Bools, presence: Table, ranking: Table, unit_count: int
) -> _Metric:
    owner, home = presence["phrase_number"], presence["unit_number"]
    shape = int(owner.max()) + 1, unit_count
    present, positives = (_counts(owner, home, n, shape) for n in (1, presence["positives"]))
    is_spread = np.diff(present.indptr) > 1
    lone_count = (~is_spread).astype(float) @ present.sign()
    present = present[np.flatnonzero(is_spread)]

    length = np.zeros(shape[0], np.int64)
    np.maximum.at(length, hits["phrase_number"], hits["taken_in_phrase"])
    rows = np.flatnonzero(correct)[stable_order(hits["phrase_number"][correct])]
    phrase, unit, taken = (
        hits[name][rows] for name in ("phrase_number", "unit_number", "taken_in_phrase")
    )
    before = np.where(opens_run(phrase), 0, np.roll(taken, 1))
    row, box = expand(starts_of(length)[phrase] + before, taken - before)
    box_unit = ranking["unit_number"][box] - 1
    gaps = _counts(row, box_unit, 1, (unit.size, unit_count))

    # Most phrases involve one image only, so their AP is the same whenever that is drawn.
    is_spread[phrase[row[box_unit != unit[row]]]] = True
    lone, spread = (np.flatnonzero(is_spread[phrase] == wanted) for wanted in (False, True))
    lone_parts = _ap_parts(phrase[lone], unit[lone], gaps[lone], positives)
    lone_ap = np.bincount(unit[lone], lone_parts(np.ones((1, unit_count)))[0], unit_count)
    parts = _ap_parts(phrase[spread], unit[spread], gaps[spread], positives)

    def score(weights: Floats) -> Floats:
        is_drawn = weights > 0
        count = is_drawn @ lone_count + np.count_nonzero(_product(present, weights), axis=1)
        return np.asarray((is_drawn @ lone_ap + parts(weights).sum(axis=1)) / count)

    return score


def _ap_parts(phrase: Ints, unit: Ints, gaps: Any, positives: Any) -> _Metric:
    """Return what each hit adds to its phrase's AP, as (resamples, hits)."""
    opens = opens_run(phrase)
    first, group = np.flatnonzero(opens), np.cumsum(opens) - 1
    positives = positives[phrase[first]]
    # Precisions are at most 1, so this keeps each envelope within its phrase. Passing the groups
    # to `envelope` would cost a sort for each resample.
    offset = 2.0 * group

    def running(values: Ints) -> Ints:
        total = np.cumsum(values)
        return np.asarray(total - (total[first] - values[first])[group])

    def parts(weight: Floats, gap: Ints, total: Ints) -> Floats:
        copies = weight.astype(np.int64)[unit]
        lowered = running(copies) / np.maximum(running(gap), 1) - offset
        return np.asarray(copies * (envelope(lowered) + offset) / np.maximum(total, 1)[group])

    return lambda w: np.array([*map(parts, w, _product(gaps, w), _product(positives, w))])
