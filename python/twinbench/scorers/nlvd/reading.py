"""Read the annotations, and the results that answer them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Ints, find_sorted, opens_run
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.files import find_file, require_file
from twinbench.scorers.nlvd.annotations import (
    DOWNLOAD,
    HOW_TO_GET_DATA,
    SPLITS_FILE,
    MissingDataError,
    load_queries,
    load_regions,
    load_splits,
)
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.mixups import note_mixups
from twinbench.scorers.nlvd.results import Results, read_results
from twinbench.scorers.nlvd.store import Store, open_store
from twinbench.scorers.nlvd.truth import (
    Truth,
    _columns,
    _stored_columns,
    from_columns,
    from_map,
)


def read_truth(gt: Any, options: Options, run: Run) -> Truth:
    """Read an annotation folder, or take the same content from a dict."""
    if isinstance(gt, Truth):
        return gt
    subset, level = options["subset"], options["level"]
    if level is None:
        raise InputError("nlvd:level", "Give the option level: 0, 1 or 2.")
    if level and subset != "test":
        message = f"Level {level} exists for the test subset only; score {subset} at level 0."
        raise InputError("nlvd:level", message)
    content: Mapping[str, Any] | Store
    if isinstance(gt, str | os.PathLike):
        source, content = str(gt), _load_folder(Path(gt), subset, level, run)
    elif isinstance(gt, Mapping):
        source, content = "The ground truth", gt
    else:
        message = "The ground truth must be an annotation folder, or a dict with its content."
        raise InputError("nlvd:annotations", message)
    try:
        if isinstance(content, Store):
            truth = _stored_columns(content, level)
        else:
            truth = _columns(content, level)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else error
        message = f"{source} does not hold annotations in the vg_v1 layout: {fault}."
        raise InputError("nlvd:annotations", message) from None
    if not truth.positive.size:
        raise InputError("nlvd:noPositives", f"{source} has no region in the {subset} subset.")
    if isinstance(gt, str | os.PathLike):
        truth = replace(truth, picture_folder=_picture_folder(Path(gt)))
    if isinstance(content, Store):
        order = content.splits().get(subset, truth.order)
        return replace(truth, order=order, phrases=from_columns(*content.phrase_columns()))
    truth = replace(truth, phrases=from_map(content.get("tid2p")))
    if isinstance(gt, str | os.PathLike) and find_file(gt, SPLITS_FILE):
        return replace(truth, order=load_splits(Path(gt)).get(subset, truth.order))
    return truth


def _picture_folder(folder: Path) -> str:
    """Return <root>/images/<dataset> for <root>/annotations/<dataset>, else ""."""
    parts = re.fullmatch(r"(.*[/\\])annotations([/\\].+)", str(folder.absolute()))
    return f"{parts[1]}images{parts[2]}" if parts else ""


def _load_folder(folder: Path, subset: str, level: int, run: Run) -> Mapping[str, Any] | Store:
    try:
        if store := open_store(folder, subset):
            if level and not store.has(f"level{level}"):
                load_queries(folder, level)  # Raises the error that names the missing file.
            return store
        content = load_regions(folder, subset, run)
        return {**content, f"level{level}": load_queries(folder, level, run)} if level else content
    except MissingDataError as error:
        # The toolbox root plays no part here, so advice about it would mislead.
        advice = (
            "The ground truth is the folder that holds the annotation files, such as"
            f" annotations/vg_v1. `twinbench download vg_v1` fetches them from {DOWNLOAD}."
        )
        message = str(error).replace(HOW_TO_GET_DATA, advice)
        raise MissingDataError("nlvd:missingData", message) from None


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


def coverage(data: Data) -> tuple[int, int]:
    """Return how many of the images that are asked anything have a query line, and their total."""
    image_index = data.truth.asked // ID_LIMIT
    asked = data.truth.images[image_index[opens_run(image_index)]]
    return int(np.isin(asked, _answered_images(data.results)).sum()), asked.size


def fingerprint(data: Data) -> list[Any]:
    """Return the images, the level's queries and the true boxes, in pixels."""
    truth = data.truth
    return [truth.images, truth.asked, np.repeat(truth.positive, truth.box_count), truth.boxes]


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
