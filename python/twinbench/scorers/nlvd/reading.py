"""Read the annotations, and the results that answer them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, find_sorted
from twinbench.core.run import Run, Source
from twinbench.formats.files import PathLike, find_file, require_file
from twinbench.scorers.nlvd.annotations import (
    DOWNLOAD,
    HOW_TO_GET_DATA,
    SPLITS_FILE,
    MissingDataError,
    load_queries,
    load_regions,
    load_splits,
)
from twinbench.scorers.nlvd.batches import NO_ID
from twinbench.scorers.nlvd.mixups import note_mixups
from twinbench.scorers.nlvd.plain_json import scan_annotations
from twinbench.scorers.nlvd.records import are_records, record_batch
from twinbench.scorers.nlvd.results import Results, answered_images, read_results, results_of
from twinbench.scorers.nlvd.stand_ins import with_stand_ins
from twinbench.scorers.nlvd.store import Store, open_store
from twinbench.scorers.nlvd.truth import Columns, Truth, asked_counts, truth_of

_LAYOUT = (
    "A result file has a header such as '7:' for each image, and an indented line for each of its"
    " text ids, as set_results writes them."
)


@dataclass(frozen=True)
class Data:
    """Both sides as columns. In a check without labels there is no truth."""

    truth: Truth | None
    pred: Results

    @property
    def answered(self) -> Bools:
        """Of the images that are asked anything, marks those that have a query line."""
        images = answered_images(self.pred)
        if self.truth is None:
            return np.ones(images.size, bool)
        return np.isin(self.truth.images[asked_counts(self.truth) > 0], images)


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read an annotation folder, or take the same content from a dict."""
    subset, level = run.options["subset"], run.options["level"]
    if level is None:
        raise InputError("nlvd:level", "Give the option level: 0, 1 or 2.")
    if level and subset != "test":
        message = f"Level {level} exists for the test subset only; score {subset} at level 0."
        raise InputError("nlvd:level", message)
    if isinstance(gt, Mapping):
        return truth_of(gt, "The ground truth", run)
    if not isinstance(gt, str | os.PathLike):
        message = "The ground truth must be an annotation folder, or a dict with its content."
        raise InputError("nlvd:annotations", message)

    folder = Path(gt)
    content = _load_folder(folder, run)
    truth = truth_of(content, str(gt), run)
    if isinstance(content, Store):
        splits = content.splits()
    else:
        splits = load_splits(folder) if find_file(folder, SPLITS_FILE) else {}
    order = splits.get(subset, truth.order)
    return replace(truth, order=order, picture_folder=_picture_folder(folder))


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the annotations, then the results; a file named level_N.txt settles the level."""
    path = pred if isinstance(pred, str | os.PathLike) else None
    if run.has_labels:
        if path is not None:
            # A wrong path is named first: it hides the level, and annotations are slow to read.
            require_file(path)
        _settle_level(Path(path or "").name, run)
    truth = run.truth()
    if is_records := are_records(pred):
        results = results_of([record_batch(pred, truth, run)], truth, run)
    else:
        results = read_results(pred, truth, run)
    if truth is not None:
        _note_unknown_images(results, truth, path or "The prediction", run)
        results = with_stand_ins(results, truth)
    elif not results.line_block.size:
        raise InputError("nlvd:noMatch", f"The prediction has no query line. {_LAYOUT}")
    if not is_records:
        note_mixups(results, truth, run)
    return Data(truth, results)


def fingerprint(data: Data) -> list[Part]:
    """Return the images, the level's queries and the true boxes, in pixels."""
    truth = data.truth
    assert truth is not None
    return [truth.images, truth.asked, np.repeat(truth.positive, truth.box_count), truth.boxes]


def _load_folder(folder: Path, run: Run) -> Mapping[str, Any] | Columns | Store:
    subset, level = run.options["subset"], run.options["level"]
    try:
        if store := open_store(folder, subset):
            if level and not store.has(f"level{level}"):
                load_queries(folder, level)  # Raises the error that names the missing file.
            return store
        if columns := scan_annotations(folder, run):
            return columns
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


def _picture_folder(folder: Path) -> str:
    """Return <root>/images/<dataset> for <root>/annotations/<dataset>, else ""."""
    parts = re.fullmatch(r"(.*[/\\])annotations([/\\].+)", str(folder.absolute()))
    return f"{parts[1]}images{parts[2]}" if parts else ""


def _settle_level(name: str, run: Run) -> None:
    named = re.fullmatch(r"level_([012])\.(txt|jsonl?)(\.gz)?", name.lower())
    given = run.options["level"]
    if given is not None:
        run.note("other-level", bool(named and int(named[1]) != given), name=name, level=given)
    elif named:
        run.settle(level=int(named[1]))
    else:
        message = "Give the option level (0, 1 or 2), or name the result file level_N.txt."
        raise InputError("nlvd:level", message)


def _note_unknown_images(results: Results, truth: Truth, source: PathLike, run: Run) -> None:
    subset, unknown = run.options["subset"], find_sorted(results.block_image, truth.images) < 0
    has_id = results.block_image != NO_ID
    if not has_id.any():
        raise InputError("nlvd:noMatch", f"{source} has no block for any image. {_LAYOUT}")
    if unknown.all():
        message = (
            f"{source} has no block for any image of the {subset} subset. Check the subset and"
            f" the annotations, whose first image is {truth.images[0]}."
        )
        raise InputError("nlvd:noMatch", message)
    run.note("unknown-images", unknown & has_id, results.block_image, subset=subset)
