"""The `read_truth` step: all that does not depend on the prediction."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError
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
from twinbench.tables._tablebank import _coco
from twinbench.tables._tablebank._lines import Found, Lines, find_in_files

ALL_SUBSETS = "all"


@dataclass(frozen=True)
class Labels:
    """One subset's ground truth, with its lines or the folder to find them in."""

    name: str
    truth: _coco.Truth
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

    truths = [_coco.read_coco(one, needs_images, run, folders[0] is not None) for one in gts]
    lines: list[Lines | None] = [None] * len(gts)
    if source == "file":
        files = _one_each(options, "lines_file", len(gts))
        lines = [_coco.read_lines(*pair, run) for pair in zip(files, truths, strict=True)]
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
