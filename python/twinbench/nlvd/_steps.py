"""NLVD's steps, as `evaluate` calls them."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.groups import Ints, find_sorted, opens_run
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.formats.files import require_file
from twinbench.nlvd._detection import detect
from twinbench.nlvd._entries import select_entries
from twinbench.nlvd._localization import localize
from twinbench.nlvd._mixups import note_mixups
from twinbench.nlvd._reduce import Items, reduce
from twinbench.nlvd._resampling import resampler
from twinbench.nlvd._results import Results, read_results
from twinbench.nlvd._tables import report
from twinbench.nlvd._truth import ID_LIMIT, Truth, read_truth

__all__ = [
    "check",
    "coverage",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
]


@dataclass(frozen=True)
class Data:
    """Both inputs as columns."""

    truth: Truth
    results: Results


def read(pred: Any, gt: Any, options: Options, run: Run) -> tuple[Data, Options]:
    """Read the annotations, then the results; a file named level_N.txt settles the level."""
    if isinstance(pred, str | os.PathLike):
        # A wrong path is named first: it also hides the level, and annotations are slow to read.
        require_file(pred)
    options = {**options, "level": _level(pred, options["level"], run)}
    truth, subset = read_truth(gt, options, run.for_truth()), options["subset"]
    results = read_results(pred, truth, options, run)

    unknown = results.block_image[find_sorted(results.block_image, truth.images) < 0]
    if unknown.size == results.block_image.size:
        source = pred if isinstance(pred, str | os.PathLike) else "The prediction"
        message = (
            f"{source} has no block for any image of the {subset} subset. Check the subset and"
            f" the annotations, whose first image is {truth.images[0]}."
        )
        raise InputError("nlvd:noMatch", message)
    if unknown.size:
        run.note("unknown-images", unknown.size, subset=subset, image=unknown[0])
    note_mixups(results, truth, run)
    return Data(truth, results), options


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many images have a query line, and how many are asked anything."""
    if gt is None:
        results = read_results(pred, None, options, run)
        note_mixups(results, None, run)
        if not results.line_block.size:
            raise InputError("nlvd:noMatch", "The prediction has no query line.")
        return _answered_images(results).size, None
    data, options = read(pred, gt, options, run)
    every_quirk = catalog.entry("nlvd").quirks_of("published")
    select_entries(data.truth, data.results, options["level"], every_quirk, run)
    return coverage(data)


def coverage(data: Data) -> tuple[int, int]:
    """Return how many of the images that are asked anything have a query line, and their total."""
    image_index = data.truth.asked // ID_LIMIT
    asked = data.truth.images[image_index[opens_run(image_index)]]
    return int(np.isin(asked, _answered_images(data.results)).sum()), asked.size


def fingerprint(data: Data) -> list[Any]:
    """Return the images, the level's queries and the true boxes, in pixels."""
    truth = data.truth
    return [truth.images, truth.asked, np.repeat(truth.positive, truth.box_count), truth.boxes]


def score(data: Data, options: Options, quirks: Quirks, run: Run) -> Items:
    """Match each box for detection and, at level 0, find each query's first hit."""
    entries = select_entries(data.truth, data.results, options["level"], quirks, run)
    detections = detect(entries, data.truth, data.results, options, quirks, run)
    if options["level"]:
        return detections, None, data.truth
    localizations = localize(entries, data.truth, options["acc_thresholds"], quirks, run)
    return detections, localizations, data.truth


def _answered_images(results: Results) -> Ints:
    return np.unique(results.block_image[results.line_block[opens_run(results.line_block)]])


def _level(pred: Any, given: int | None, run: Run) -> int:
    name = Path(pred).name if isinstance(pred, str | os.PathLike) else ""
    named = re.fullmatch(r"level_([012])\.txt(\.gz)?", name.lower())
    if given is not None:
        run.note("other-level", bool(named and int(named[1]) != given), name=name, level=given)
        return given
    if not named:
        message = "Give the option level (0, 1 or 2), or name the result file level_N.txt."
        raise InputError("nlvd:level", message)
    return int(named[1])
