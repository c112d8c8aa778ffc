"""Read each subset's ground truth, and the detections that answer it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.files import (
    as_disk_name,
    as_text_name,
    find_file,
    is_file,
    is_folder,
    is_path,
)
from twinbench.scorers.tablebank import coco
from twinbench.scorers.tablebank.lines import Found, Lines, find_in_files, require_opencv
from twinbench.scorers.tablebank.mixups import note_mixups
from twinbench.scorers.tablebank.model import empty_pages, is_unfinished, run_model

ALL_SUBSETS = "all"


@dataclass(frozen=True)
class Labels:
    """One subset's ground truth, with its lines or the folder to find them in."""

    name: str
    truth: coco.Truth
    images_dir: Path | None
    given_lines: Lines | None
    _found: dict[tuple[bool, int], Found | None] = field(default_factory=dict)

    def lines_in_images(self, pages: list[int], hough: bool, threads: int) -> Lines:
        """Find the lines of these pages, once for each method however often they are scored."""
        assert self.images_dir is not None
        new = [page for page in pages if (hough, page) not in self._found]
        paths = [image_path(self.images_dir, self.truth.file_name[page]) for page in new]
        for page, found in zip(new, find_in_files(paths, hough, threads), strict=True):
            self._found[hough, page] = found
        return Lines.of(pages, [self._found[hough, page] for page in pages])


@dataclass(frozen=True)
class GroundTruth:
    """Every subset. `is_list` says that they came as a list, and so must the predictions."""

    subsets: list[Labels]
    is_list: bool
    line_source: str | None


def read_truth(gt: Any, options: Options, run: Run) -> GroundTruth:
    """Read each subset's labels and lines file. Page images are read when first needed."""
    if isinstance(gt, GroundTruth):
        return gt
    # Any other list is a results file given in the wrong place, which the reader explains.
    is_list = isinstance(gt, list | tuple) and (not gt or any(map(_may_be_truth, gt)))
    gts = list(gt) if is_list else [gt]
    if not gts:
        raise InputError("tablebank:subsets", "The list of ground truths is empty.")
    source, names = _line_source(options), _subset_names(gts, options["subset_names"])
    folders: list[Path | None] = [None] * len(gts)
    if options["model"] is not None and not options["images_dir"]:
        raise InputError("tablebank:model", "A model needs the option images_dir.")
    needs_images = source == "images" or options["model"] is not None
    if options["images_dir"]:
        # Images that only illustrate a report may be absent.
        with nullcontext() if needs_images else suppress(InputError):
            folders = [image_folder(path) for path in _one_each(options, "images_dir", len(gts))]

    truths = [coco.read_coco(one, needs_images, run, folders[0] is not None) for one in gts]
    lines: list[Lines | None] = [None] * len(gts)
    if source == "file":
        files = _one_each(options, "lines_file", len(gts))
        lines = [coco.read_lines(*pair, run) for pair in zip(files, truths, strict=True)]
    return GroundTruth(list(map(Labels, names, truths, folders, lines)), is_list, source)


def image_folder(path: Any) -> Path:
    """Return the folder of page images, which must exist."""
    if not is_folder(path):
        raise InputError("file:missing", f"There is no folder {path}. Check images_dir.")
    return Path(path)


def image_path(folder: Path, name: str) -> Path:
    """Return where the page `name` lies, or should lie."""
    return find_file(folder, name) or folder / as_disk_name(name)


def _may_be_truth(value: Any) -> bool:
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


def _one_each(options: Options, name: str, count: int) -> list[str]:
    paths: list[str] = options[name]
    for whole in (",".join(paths), ", ".join(paths)):
        # The comma may have been part of one name.
        if len(paths) > 1 and (is_file(whole) or is_folder(whole)):
            paths = [whole]
    if name == "images_dir" and len(paths) == 1:
        return paths * count
    if len(paths) != count:
        message = f"The option {name} has {len(paths)} paths, but there are {count} subsets."
        raise InputError("tablebank:subsets", message)
    return paths


def _subset_names(gts: list[Any], given: list[str] | None) -> list[str]:
    def are_usable(names: list[str]) -> bool:
        return len(set(names) - {"", ".", "..", ALL_SUBSETS}) == len(names) == len(gts)

    if given is not None:
        if not are_usable(given):
            message = f"Give one of subset_names for each subset; {ALL_SUBSETS} is taken."
            raise InputError("tablebank:subsets", message)
        return given
    paths = [Path(one) for one in gts if is_path(one)]
    stems = [Path(re.sub(r"(?i)\.gz$", "", as_text_name(path.name))).stem for path in paths]
    folders = [as_text_name(path.parent.name) for path in paths]
    numbered = [f"subset{number + 1}" for number in range(len(gts))]
    return next(filter(are_usable, (stems, folders, numbered)))


@dataclass(frozen=True)
class Subset:
    """One ground truth with its detections; `page` is a detection's row among the pages.

    `answered` is how many of the pages the prediction names.
    """

    labels: Labels
    page: Ints
    box: Floats
    score: Floats
    answered: int


def read(pred: Any, gt: Any, options: Options, run: Run) -> tuple[list[Subset], Options]:
    """Read everything else before running a model, so that a mistake shows at once."""
    whole = read_truth(gt, options, run)
    preds, source, model = _one_for_each(pred, whole), whole.line_source, options["model"]
    if model is not None:
        if not all(is_path(one) and Path(one).suffix.lower() != ".gz" for one in preds):
            message = "With a model, the prediction is a plain JSON file to save detections in."
            raise InputError("tablebank:model", message)
        if source == "images" and options["protocol"] == "published":
            require_opencv()
    subsets = []
    for one, labels in zip(preds, whole.subsets, strict=True):
        if model is not None and labels.images_dir is not None:
            run_model(model, Path(one), labels.truth, labels.images_dir, run)
        found = _detections(one, labels.truth, run)
        subsets.append(_placed(found, _named_pages(found, one), labels, run))
    return subsets, {**options, "line_correction": source is not None, "line_source": source}


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many pages the prediction names, and how many there are."""
    whole = None if gt is None else read_truth(gt, options | {"model": None}, run.for_truth())
    answered = 0
    for k, one in enumerate(_one_for_each(pred, whole)):
        labels = None if whole is None else whole.subsets[k]
        found = _detections(one, None if labels is None else labels.truth, run)
        run.note("empty-results", found.is_empty)
        named = _named_pages(found, one)
        if labels is None:
            answered += named.size
        else:
            subset = _placed(found, named, labels, run)
            pages_without_tables(labels.truth, subset.page, run)
            answered += subset.answered
    if whole is None:
        return answered, None
    return answered, sum(labels.truth.image_id.size for labels in whole.subsets)


def coverage(data: list[Subset]) -> tuple[int, int]:
    """Return how many pages the prediction names, and how many there are."""
    return sum(one.answered for one in data), sum(one.labels.truth.image_id.size for one in data)


def fingerprint(data: list[Subset]) -> list[Any]:
    """Return each subset's image ids and true boxes, in hundredths of a pixel."""
    parts = []
    for truth in (subset.labels.truth for subset in data):
        rows = np.column_stack([truth.image_id[truth.page], truth.box * 100])
        parts += [np.sort(truth.image_id), rows[np.lexsort(rows.T[::-1])]]
    return parts


def pages_without_tables(truth: coco.Truth, page: Ints, run: Run) -> Ints:
    """Note and return the pages that have one of these detections, but no table."""
    count = truth.image_id.size
    detections, tables = (np.bincount(rows, minlength=count) for rows in (page, truth.page))
    empty = np.flatnonzero((detections > 0) & (tables == 0))
    if empty.size:
        place = {"image": truth.image_id[empty[0]], "page": empty[0] + 1, "total": count}
        run.note("empty-page-abort", empty.size, **place)
    return empty


def _detections(pred: Any, truth: coco.Truth | None, run: Run) -> coco.Detections:
    found = coco.read_detections(pred, run)
    note_mixups(found, truth, run)
    run.note("inverted-detections", (found.box[:, 2:] < found.box[:, :2]).any(axis=1).sum())
    run.note("unfinished-run", is_path(pred) and is_unfinished(Path(pred)))
    return found


def _named_pages(found: coco.Detections, pred: Any) -> Ints:
    seen_empty = list(empty_pages(Path(pred))) if is_path(pred) else []
    return np.union1d(found.named, np.array(seen_empty, np.int64))


def _placed(found: coco.Detections, named: Ints, labels: Labels, run: Run) -> Subset:
    truth = labels.truth
    coco.require_a_match(found.source, truth.page_of(found.named), truth)
    page = truth.page_of(found.image_id)
    known = page >= 0
    if not known.all():
        run.note("unknown-images", (~known).sum(), image=found.image_id[~known][0])
    count, most = truth.image_id.size, limit("pairs_on_page", "tablebank")
    pairs = np.bincount(page[known], minlength=count) * np.bincount(truth.page, minlength=count)
    if pairs.max() > most:
        message = (
            f"{found.source}: the detections of image {truth.image_id[pairs.argmax()]}, times its"
            f" tables, are over {most}, which is the limit."
        )
        raise InputError("limit:pairs", message)
    answered = np.count_nonzero(truth.page_of(named) >= 0)
    return Subset(labels, page[known], found.box[known], found.score[known], int(answered))


def _one_for_each(pred: Any, whole: GroundTruth | None) -> list[Any]:
    is_list = isinstance(pred, list | tuple) and (
        (whole is not None and whole.is_list) or any(map(is_path, pred))
    )
    preds = list(pred) if is_list else [pred]
    if whole is not None and len(preds) != len(whole.subsets):
        message = "Give one prediction for each ground truth, in the same order."
        raise InputError("tablebank:subsets", message)
    paths = [Path(one).resolve() for one in preds if is_path(one)]
    if len(set(paths)) < len(paths):
        message = "Each subset needs a prediction file of its own, because image ids collide."
        raise InputError("tablebank:subsets", message)
    return preds
