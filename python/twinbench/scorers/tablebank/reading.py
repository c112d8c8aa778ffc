"""Read each subset's ground truth, and the detections that answer it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.groups import Bools
from twinbench.core.options import Options
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_path
from twinbench.kit import part_names
from twinbench.scorers.tablebank import coco, lines
from twinbench.scorers.tablebank.coco import Labels
from twinbench.scorers.tablebank.mixups import note_mixups
from twinbench.scorers.tablebank.model import read_progress, run_model
from twinbench.scorers.tablebank.results import Detections, Prediction, read_results

ALL_SUBSETS = "all"


@dataclass(frozen=True)
class Subset:
    """One ground truth. For line correction, it has the lines or a function that finds them."""

    name: str
    truth: Labels
    images_dir: Path | None
    given_lines: lines.Lines | None
    find_lines: lines.Finder | None


@dataclass(frozen=True)
class Truth:
    """Every subset. `is_list` says that they came as a list, and so must the predictions."""

    subsets: list[Subset]
    is_list: bool
    line_source: str | None


@dataclass(frozen=True)
class Data:
    """Each subset and its detections; a check without labels has neither."""

    subsets: list[Subset]
    preds: list[Detections]
    answered: Bools  # the pages of all subsets that the prediction names


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read each subset's labels and lines file. Page images are read when first needed."""
    options = run.options
    # Any other list is a results file given in the wrong place, which the reader explains.
    is_list = isinstance(gt, list | tuple) and (not gt or any(map(_may_be_truth, gt)))
    gts = list(gt) if is_list and isinstance(gt, list | tuple) else [gt]
    if not gts:
        raise InputError(
            "tablebank:subsets", "The list of ground truths is empty. Give at least one."
        )
    source = _line_source(options)
    names = _subset_names(run.origin.as_given(gts), options["subset_names"])
    if _runs_a_model(run) and not options["images_dir"]:
        raise InputError("tablebank:model", "A model needs the option images_dir.")
    needs_images = source == "images" or _runs_a_model(run)
    folders = _image_folders(options, len(gts), needs_images)
    all_labels = [coco.read_labels(one, needs_images, run) for one in gts]
    files = _paths_of(options, "lines_file", len(gts)) if source == "file" else []

    subsets = []
    for k, (name, labels, folder) in enumerate(zip(names, all_labels, folders, strict=True)):
        given_lines = coco.read_lines(files[k], labels, run) if files else None
        find_lines = None
        if source == "images" and folder is not None:
            find_lines = lines.finder(folder, labels.file_name, options["threads"])
        subsets.append(Subset(name, labels, folder, given_lines, find_lines))
    return Truth(subsets, is_list, source)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read everything else before running a model, so that a mistake shows at once."""
    truth = run.truth()
    given = _one_for_each(pred, truth)
    if truth is None:
        count = 0
        for one in given:
            found, empty_pages = _read_with_notes(one, None, run)
            count += len({*found.other_ids, *map(str, empty_pages)})
        return Data([], [], np.ones(count, bool))

    run.settle(line_correction=truth.line_source is not None, line_source=truth.line_source)
    if _runs_a_model(run):
        _require_scorable(given, run.options)
    preds, answered = [], []
    for one, subset in zip(given, truth.subsets, strict=True):
        if _runs_a_model(run) and subset.images_dir is not None:
            run_model(run.options["model"], Path(one), subset.truth, subset.images_dir, run)
        labels = subset.truth
        # Noted here, since a check does not hear what reading the ground truth notes.
        run.note(
            "several-true-categories",
            labels.page.size * bool(labels.mixture),
            mixture=labels.mixture,
        )
        found, empty_pages = _read_with_notes(one, labels, run)
        preds.append(_within_limit(found.detections, labels, run))
        answered.append(
            np.isin(labels.image_id, [*labels.image_id[found.pages].tolist(), *empty_pages])
        )
    return Data(truth.subsets, preds, np.concatenate(answered))


def fingerprint(data: Data) -> list[Part]:
    """Return each subset's image ids and true boxes, in hundredths of a pixel."""
    parts: list[Part] = []
    for truth in (subset.truth for subset in data.subsets):
        # The second reading of outlines is covered only where it differs from the published one.
        differs = (truth.box != truth.corner_box).any()
        boxes = np.hstack([truth.corner_box, truth.box]) if differs else truth.box
        rows = np.column_stack([truth.image_id[truth.page], boxes * 100])
        parts += [np.sort(truth.image_id), rows[np.lexsort(rows.T[::-1])]]
    return parts


def _runs_a_model(run: Run) -> bool:
    return run.options["model"] is not None and not run.is_check


def _may_be_truth(value: object) -> bool:
    return is_path(value) or (isinstance(value, Mapping) and "images" in value)


def _line_source(options: Options) -> str | None:
    given = {"file": options["lines_file"], "images": options["images_dir"]}
    asked = options["line_source"]
    usable = [source for source, paths in given.items() if paths and asked in (None, source)]
    if options["line_correction"] is False:
        return None
    if not usable and (options["line_correction"] or asked):
        needed = {"file": "lines_file", "images": "images_dir"}.get(asked)
        message = f"Line correction needs the option {needed or 'images_dir or lines_file'}."
        raise InputError("tablebank:lineSource", message)
    return usable[0] if usable else None


def _subset_names(gts: list[Any], given: list[str] | None) -> list[str]:
    if given is None:
        return part_names.names_of(gts, "subset", [ALL_SUBSETS], may_join=False)
    if not part_names.are_usable(given, len(gts), [ALL_SUBSETS]):
        message = f"subset_names needs one name for each subset; {ALL_SUBSETS} is taken."
        raise InputError("tablebank:subsets", message)
    return given


def _image_folders(options: Options, count: int, needs_images: bool) -> list[Path | None]:
    if options["images_dir"]:
        try:
            return [lines.image_folder(path) for path in _paths_of(options, "images_dir", count)]
        except InputError:
            # Images that only illustrate a report may be absent.
            if needs_images:
                raise
    return [None] * count


def _paths_of(options: Options, name: str, count: int) -> list[str]:
    """Return an option's path for each subset. One folder of images may serve them all."""
    paths: list[str] = options[name]
    if name == "images_dir" and len(paths) == 1:
        return paths * count
    if len(paths) != count:
        has, needs = counted(len(paths), "path"), counted(count, "subset")
        message = f"The option {name} has {has} for {needs}. Give one for each, in the same order."
        raise InputError("tablebank:subsets", message)
    return paths


def _one_for_each(pred: Any, truth: Truth | None) -> list[Any]:
    """Return the prediction for each subset."""
    is_list = isinstance(pred, list | tuple) and (
        (truth is not None and truth.is_list) or _names_files(pred, truth is not None)
    )
    given = list(pred) if is_list else [pred]
    if truth is not None and len(given) != len(truth.subsets):
        message = "Give one prediction for each ground truth, in the same order."
        raise InputError("tablebank:subsets", message)
    paths = [Path(one).resolve() for one in given if is_path(one)]
    if len(set(paths)) < len(paths):
        message = "Each subset needs a prediction file of its own, because image ids collide."
        raise InputError("tablebank:subsets", message)
    return given


def _names_files(pred: Sequence[Any], has_one_truth: bool) -> bool:
    """Tell a list of subsets from one of records, in which stray text is only a bad record."""
    are_paths = [*map(is_path, pred)]
    return any(are_paths) and (all(are_paths) or not has_one_truth)


def _require_scorable(given: list[Any], options: Options) -> None:
    """Refuse to start a model whose detections could not be saved or scored."""
    if not all(is_path(one) and Path(one).suffix.lower() != ".gz" for one in given):
        message = "With a model, the prediction is a plain JSON file to save detections in."
        raise InputError("tablebank:model", message)
    if options["box_format"] or options["box_scale"] == "frame":
        message = (
            "A model gives (x1, y1, x2, y2) and no frame. Leave out box_format, and that scale."
        )
        raise InputError("tablebank:model", message)
    if options["line_source"] == "images" and options["protocol"] == "published":
        lines.require_opencv()


def _read_with_notes(pred: Source, truth: Labels | None, run: Run) -> tuple[Prediction, list[int]]:
    """Also return the ids of the pages on which a model found nothing."""
    found = read_results(pred, truth, run)
    results = found.results
    note_mixups(results, truth, run)
    run.note("inverted-detections", coco.are_inverted(results.box))
    run.note("empty-results", run.is_check and not found.record_count)
    if not is_path(pred):
        return found, []
    progress = read_progress(Path(pred))
    run.note("unfinished-run", progress.is_unfinished)
    return found, progress.empty_pages


def _within_limit(pred: Detections, truth: Labels, run: Run) -> Detections:
    """Set aside the detections of each page that has too many to pair."""
    count, most = truth.image_id.size, limit("pairs_on_page", "tablebank")
    found = np.bincount(pred.page[np.isfinite(pred.box[:, 0])], minlength=count)
    is_crowded = found * np.bincount(truth.page, minlength=count) > most
    run.set_aside(
        "limit:pairs",
        is_crowded,
        lambda page: (
            f"The detections of image {truth.image_id[page]}, times its tables, are over {most},"
            " which is the limit. Keep only those with the highest scores."
        ),
    )
    box = np.where(is_crowded[pred.page, None], np.nan, pred.box)
    return Detections(pred.page, box, pred.score)
