"""The `read` step: settle the options, then read each subset."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from twinbench._errors import InputError
from twinbench._groups import Floats, Ints
from twinbench._notes import Notes
from twinbench._options import Options
from twinbench.tables._tablebank import _coco
from twinbench.tables._tablebank._lines import Found, Lines, find_in_files
from twinbench.tables._tablebank._model import is_unfinished, run_model

ALL_SUBSETS = "all"


@dataclass(frozen=True)
class Subset:
    """One ground truth with its detections; `page` is a detection's row among the pages."""

    name: str
    truth: _coco.Truth
    page: Ints
    box: Floats
    score: Floats
    images_dir: Path | None
    given_lines: Lines | None
    _found: dict[tuple[bool, int], Found | None] = field(default_factory=dict)

    def lines_in_images(self, pages: list[int], hough: bool, threads: int) -> Lines:
        """Find the lines of these pages, once for each method however often they are scored."""
        assert self.images_dir is not None
        new = [page for page in pages if (hough, page) not in self._found]
        paths = [self.images_dir / self.truth.file_name[page] for page in new]
        for page, found in zip(new, find_in_files(paths, hough, threads), strict=True):
            self._found[hough, page] = found
        return Lines.of(pages, [self._found[hough, page] for page in pages])


def read(pred: Any, gt: Any, options: Options, notes: Notes) -> tuple[list[Subset], Options]:
    """Read everything else before running a model, so that a mistake shows at once."""
    preds, gts = _paired(pred, gt)
    source, model = _line_source(options), options["model"]
    names = _subset_names(gts, options["subset_names"])
    folders: list[Path | None] = [None] * len(gts)
    if model is not None:
        _check_model_run(preds, options)
    if source == "images" or model is not None:
        folders = [image_folder(path) for path in _one_each(options, "images_dir", len(gts))]

    truths = [_coco.read_truth(one, folders[0] is not None, notes) for one in gts]
    lines: list[Lines | None] = [None] * len(gts)
    if source == "file":
        files = _one_each(options, "lines_file", len(gts))
        lines = [_coco.read_lines(*pair, notes) for pair in zip(files, truths, strict=True)]

    subsets = []
    for name, one, truth, folder, given in zip(names, preds, truths, folders, lines, strict=True):
        if model is not None and folder is not None:
            run_model(model, Path(one), truth, folder, notes)
        subsets.append(Subset(name, truth, *_placed_detections(one, truth, notes), folder, given))
    return subsets, {**options, "line_correction": source is not None, "line_source": source}


def fingerprint(data: list[Subset]) -> list[Any]:
    """Return each subset's image ids and true boxes, in hundredths of a pixel."""
    parts = []
    for truth in (subset.truth for subset in data):
        rows = np.column_stack([truth.image_id[truth.page], truth.box * 100])
        parts += [np.sort(truth.image_id), rows[np.lexsort(rows.T[::-1])]]
    return parts


def image_folder(path: Any) -> Path:
    """Return the folder of page images, which must exist."""
    if not Path(path).is_dir():
        raise InputError("file:missing", f"There is no folder {path}. Check images_dir.")
    return Path(path)


def _placed_detections(pred: Any, truth: _coco.Truth, notes: Notes) -> tuple[Ints, Floats, Floats]:
    found = _coco.read_detections(pred, notes)
    page = truth.page_of(found.image_id)
    _coco.require_a_match(found.source, page, truth)
    known = page >= 0
    if not known.all():
        notes.add("unknown-images", (~known).sum(), image=found.image_id[~known][0])
    notes.add("inverted-detections", (found.box[known, 2:] < found.box[known, :2]).any(1).sum())
    notes.add("unfinished-run", _coco.is_path(pred) and is_unfinished(Path(pred)))
    return page[known], found.box[known], found.score[known]


def _paired(pred: Any, gt: Any) -> tuple[list[Any], list[Any]]:
    def lists_paths(value: Any) -> bool:
        return isinstance(value, list | tuple) and any(map(_coco.is_path, value))

    # A list of objects is a results file given in the wrong place, which the reader explains.
    several = lists_paths(gt) or (isinstance(gt, list | tuple) and isinstance(pred, list | tuple))
    gts = list(gt) if several else [gt]
    preds = list(pred) if lists_paths(pred) or (several and not _coco.is_path(pred)) else [pred]
    if not gts or len(preds) != len(gts):
        message = "Give one prediction for each ground truth, in the same order."
        raise InputError("tablebank:subsets", message)
    paths = [Path(one).resolve() for one in preds if _coco.is_path(one)]
    if len(set(paths)) < len(paths):
        message = "Each subset needs a prediction file of its own, because image ids collide."
        raise InputError("tablebank:subsets", message)
    return preds, gts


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


def _check_model_run(preds: list[Any], options: Options) -> None:
    if not options["images_dir"] or not all(map(_coco.is_path, preds)):
        message = "A model needs images_dir, and as the prediction a path to save detections in."
        raise InputError("tablebank:model", message)


def _one_each(options: Options, name: str, count: int) -> list[str]:
    paths: list[str] = options[name]
    for whole in (",".join(paths), ", ".join(paths)):
        # The comma may have been part of one name.
        if len(paths) > 1 and Path(whole).exists():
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
    paths = [Path(one) for one in gts if _coco.is_path(one)]
    stems, folders = [path.stem for path in paths], [path.parent.name for path in paths]
    numbered = [f"subset{number + 1}" for number in range(len(gts))]
    return next(filter(are_usable, (stems, folders, numbered)))
