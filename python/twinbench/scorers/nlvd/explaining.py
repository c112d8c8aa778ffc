"""The tables that explain NLVD's scores. Each is built when it is asked for."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.errors import InputError
from twinbench.core.groups import (
    Floats,
    Ints,
    expand,
    first_largest,
    is_first,
    opens_run,
)
from twinbench.core.options import Options, value_text
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.formats.images import read_image
from twinbench.kernels.backends import choose
from twinbench.scorers.nlvd import breakdown, resampling
from twinbench.scorers.nlvd.detection import (
    Detections,
    boxes_taken,
    by_phrase,
    global_curve,
    phrase_ap,
)
from twinbench.scorers.nlvd.entries import select_entries
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.scoring import Items, Localizations
from twinbench.scorers.nlvd.truth import Truth

_CURVE_STEPS = 200
_MOST_DRAWN = 12
# Each band of phrases by the fewest positive queries that it takes.
_BANDS = {0: "none", 1: "1 (rare)", 2: "2 to 4", 5: "5 to 19", 20: "20 or more (frequent)"}


def report(items: Items, options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the tables."""
    found, localizations, truth = items
    builder = _Builder(found, localizations, truth, options, quirks)
    names = ["units", "items", "curves", "errors", "by_frequency", "by_phrase", "worst", "shapes"]
    ranking = partial(resampling.ranking_table, found, truth.images, quirks)
    tables = {
        **score_tables(items, options, quirks),
        **{name: getattr(builder, name) for name in names},
        "hits": partial(resampling.hit_table, found, truth.images, quirks),
        "ranking": partial(ranking, by_phrase=False),
        "phrase_ranking": partial(ranking, by_phrase=True),
        "presence": partial(resampling.presence_table, found, truth.images),
    }
    if localizations is not None:
        tables["first_hits"] = partial(resampling.first_hit_table, localizations, truth.images)
    return tables


@dataclass(frozen=True)
class _Builder:
    found: Detections
    localizations: Localizations | None
    truth: Truth
    options: Options
    quirks: Quirks

    def units(self) -> Table:
        images = self.truth.images
        return {
            "unit": [*map(str, images.tolist())],
            "counted": np.isin(images, self.found.entry_image),
        }

    def items(self) -> Table:
        matches, entries = self._matches, self._matches.entries
        rows = np.flatnonzero(entries.truth_count)

        def count(entry: Ints) -> Ints:
            return np.bincount(entry, minlength=entries.text.size)[rows]

        top_iou = np.zeros(entries.text.size)
        pairs = np.flatnonzero(entries.box_rank[entries.pair_box] == 0)
        pairs = pairs[first_largest(entries.pair_box[pairs], entries.pair_iou[pairs])]
        top_iou[entries.copy_entry[entries.pair_copy[pairs]]] = entries.pair_iou[pairs]
        is_tied = (self.found.overall.equal > 1) & ("tied-scores" in self.quirks)
        tied = self.found.hit_entry[is_tied & self.found.hit_correct[:, self._column]]
        return {
            "item": self._names(rows),
            "score": self.localizations.top_iou.copy() if self.localizations else top_iou[rows],
            "positives": count(entries.copy_entry[matches.alive]),
            "correct": count(entries.box_entry[matches.correct]),
            "wrong": count(entries.box_entry[~matches.correct]),
            "ties_broken": count(by_phrase(entries.text)[2][tied]),
        }

    def curves(self) -> Table:
        found, names, xs, ys = self.found, [], [], []
        taken = boxes_taken(found.overall, self.quirks)
        for threshold, hits in zip(self.options["ap_thresholds"], found.hit_correct.T, strict=True):
            precision = np.append(0, np.arange(1, hits.sum() + 1) / np.sort(taken[hits]))
            points = np.unique(np.arange(_CURVE_STEPS + 1) * hits.sum() // _CURVE_STEPS)
            names += [f"IoU > {value_text(threshold)}"] * points.size
            xs.append(points / found.phrase_positives.sum())
            ys.append(np.maximum.accumulate(precision[::-1])[::-1][points])
        return {"curve": names, "x": np.concatenate(xs), "y": np.concatenate(ys)}

    def errors(self) -> Table:
        choice = choose(self.options["backend"], self.options["threads"])
        return breakdown.error_table(self._matches, self.found, self.truth, self.quirks, choice)

    def by_frequency(self) -> Table:
        columns = self._phrase_columns()
        band = np.searchsorted([*_BANDS], columns["positive_queries"], "right") - 1
        count = np.bincount(band)
        used = np.flatnonzero(count)
        sums = {name: np.bincount(band, column)[used] for name, column in columns.items()}
        return {
            "positive_queries": [[*_BANDS.values()][k] for k in used],
            "phrases": count[used],
            "positives": sums["positives"],
            "recall": sums["correct"] / np.maximum(sums["positives"], 1),
            "mAP": sums["ap"] / count[used],
        }

    def by_phrase(self) -> Table:
        columns = self._phrase_columns()
        order = np.lexsort((self.found.phrase_text, -columns["positive_queries"]))
        texts = self.found.phrase_text[order]
        names = {"phrase": self._phrases(texts), "text_id": texts}
        return names | {name: column[order] for name, column in columns.items()}

    def worst(self) -> Table:
        matches, (boxes, scores) = self._matches, self._worst
        entry = matches.entries.box_entry[boxes]
        causes = breakdown.causes(matches, self.truth, self.found.results, boxes)
        images = self.truth.images[matches.entries.image_index[entry]].tolist()
        frames = [*map(self._frame, images, self._outlines())]
        return {
            "item": self._names(entry),
            "caption": [
                f"The first box has score {score:.3g} and IoU {iou:.2f}: {breakdown.ERRORS[k]}."
                for score, iou, k in zip(scores, matches.iou[boxes], causes, strict=True)
            ],
            "picture": [picture for picture, _, _ in frames],
            "width": np.array([width for _, width, _ in frames], float),
            "height": np.array([height for _, _, height in frames], float),
        }

    def shapes(self) -> Table:
        names = self._names(self._matches.entries.box_entry[self._worst[0]])
        outlines = self._outlines()
        boxes = np.vstack([np.zeros((0, 4)), *outlines])
        roles = [role for rows in outlines for role in ["truth"] * (len(rows) - 1) + ["prediction"]]
        return {
            "item": [n for n, rows in zip(names, outlines, strict=True) for _ in range(rows.size)],
            "shape": np.repeat(np.arange(len(boxes)) + 1, 4),
            "role": [role for role in roles for _ in range(4)],
            "kind": ["polygon"] * boxes.size,
            "x": boxes[:, [1, 3, 3, 1]].ravel(),
            "y": boxes[:, [0, 0, 2, 2]].ravel(),
        }

    @cached_property
    def _column(self) -> int:
        """The threshold nearest to 0.5; the first of two that are as near."""
        return int(np.argmin(np.round(np.abs(np.array(self.options["ap_thresholds"]) - 0.5), 9)))

    @cached_property
    def _matches(self) -> breakdown.Matches:
        # Selecting the entries again is quick, and keeping them would double a report's memory.
        level, threshold = self.options["level"], self.options["ap_thresholds"][self._column]
        entries = select_entries(self.truth, self.found.results, level, self.quirks, Run.of("nlvd"))
        return breakdown.matches_at(entries, self.truth, threshold, self.quirks)

    @cached_property
    def _worst(self) -> tuple[Ints, Floats]:
        """The wrong first boxes with the highest scores, one to a query, and those scores."""
        entries = self._matches.entries
        is_read = entries.line[entries.box_entry] >= 0
        boxes = np.flatnonzero((entries.box_rank == 0) & ~self._matches.correct & is_read)
        entry = entries.box_entry[boxes]
        scores = self.found.results.scores[entries.score_start[entry] + entries.box_position[boxes]]
        order = np.argsort(-scores, kind="stable")
        query = entries.image_index[entry] * ID_LIMIT + entries.text[entry]
        order = order[is_first(query[order])][:_MOST_DRAWN]
        return boxes[order], scores[order]

    def _outlines(self) -> list[Floats]:
        """Return each drawing's true boxes and then its first box, by their pixels' outer edges."""
        entries, boxes = self._matches.entries, self._worst[0]
        predicted = breakdown.corners(entries, self.found.results, boxes)
        true = (entries.copy_truth[entries.copy_entry == k] for k in entries.box_entry[boxes])
        return [
            np.vstack([self.truth.boxes[rows], box]) - [1, 1, 0, 0]
            for rows, box in zip(true, predicted, strict=True)
        ]

    def _frame(self, image: int, outlines: Floats) -> tuple[str, float, float]:
        if self.truth.picture_folder:
            path = Path(self.truth.picture_folder, f"{image}.jpg")
            with suppress(InputError):
                return str(path), *read_image(path).size
        # The far margins mirror the near ones.
        points = outlines.reshape(-1, 2)
        height, width = np.maximum(points.max(axis=0) + np.maximum(points.min(axis=0), 0), 1)
        return "", width, height

    def _phrase_columns(self) -> Table:
        found, count = self.found, self.found.phrase_text.size
        hits = found.hit_entry[found.hit_correct[:, self._column]]
        positive = found.entry_phrase[found.entry_positives > 0]
        return {
            "positive_queries": np.bincount(positive, minlength=count),
            "positives": found.phrase_positives,
            "correct": np.bincount(found.entry_phrase[hits], minlength=count),
            "ap": phrase_ap(found, self.quirks)[:, self._column],
        }

    def _phrases(self, text_ids: Ints) -> list[str]:
        known = self.truth.phrases()
        return [known.get(str(text), "") for text in text_ids.tolist()]

    def _names(self, rows: Ints) -> list[str]:
        entries = self._matches.entries
        images, texts = self.truth.images[entries.image_index[rows]], entries.text[rows]
        columns = zip(images.tolist(), texts.tolist(), self._phrases(texts), strict=True)
        return [f"{image}/{text}{' ' * bool(words)}{words}" for image, text, words in columns]


def score_tables(items: Items, options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the curves, the phrases' APs and the queries' top overlaps."""
    detections, localizations, _ = items
    thresholds = np.array(options["ap_thresholds"])
    tables = {
        "precision_recall": partial(_curve_table, detections, thresholds, quirks),
        "phrases": partial(_phrase_table, detections, thresholds, quirks),
    }
    if localizations is not None:
        tables["queries"] = partial(_query_table, localizations)
    return tables


def _curve_table(detections: Detections, thresholds: Floats, quirks: Quirks) -> Table:
    boxes = expand(detections.entry_score_start, detections.entry_box_count.astype(np.int64))[1]
    scores = np.sort(detections.results.scores[boxes])[::-1]
    points = np.flatnonzero(opens_run(scores[::-1])[::-1] | ("tied-scores" in quirks))
    curves = [global_curve(detections, column) for column in range(thresholds.size)]
    return {
        "threshold": np.repeat(thresholds, points.size),
        "score": np.tile(scores[points], thresholds.size),
        "precision": np.concatenate([precision[points] for precision, _ in curves]),
        "recall": np.concatenate([recall[points] for _, recall in curves]),
    }


def _phrase_table(detections: Detections, thresholds: Floats, quirks: Quirks) -> Table:
    order = np.argsort(detections.phrase_text)
    return {
        "threshold": np.repeat(thresholds, order.size),
        "text_id": np.tile(detections.phrase_text[order], thresholds.size),
        "positives": np.tile(detections.phrase_positives[order], thresholds.size),
        "ap": phrase_ap(detections, quirks)[order].T.ravel(),
    }


def _query_table(localizations: Localizations) -> Table:
    return {
        "image_id": localizations.image.copy(),
        "text_id": localizations.text.copy(),
        "top_iou": localizations.top_iou.copy(),
    }
