"""Table detection on TableBank (Li et al.), as CascadeTabNet (Prasad et al.) scores it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.core.run import Run
from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.box_lists import as_boxes
from twinbench.formats.files import PathLike, is_path
from twinbench.formats.output import write_whole
from twinbench.scorers.tablebank import lines
from twinbench.scorers.tablebank.coco import are_usable, read_labels
from twinbench.scorers.tablebank.correction import correct


def evaluate_tablebank(
    pred: PathLike | Sequence[Any] | Mapping[int, Any],
    gt: PathLike | Mapping[str, Any] | Sequence[PathLike | Mapping[str, Any]],
    *,
    line_correction: bool | None = None,
    line_source: str | None = None,
    images_dir: PathLike | Sequence[PathLike] | None = None,
    lines_file: PathLike | Sequence[PathLike] | None = None,
    min_score: float | None = None,
    categories: str | Sequence[str] | None = None,
    box_format: str | None = None,
    box_scale: str | None = None,
    model: Callable[[Any], Any] | str | None = None,
    subset_names: Sequence[str] | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score table detections: `twinbench.evaluate` with the options spelt out.

    `pred` is a COCO results list, its path, or ``{image_id: (boxes, scores)}`` with (n, 4) boxes
    ``(x1, y1, x2, y2)`` in pixels from 0. `gt` is COCO ground truth or its path. For several
    subsets, give a list of each. A `model` takes an RGB Pillow image and returns
    ``(boxes, scores)``; `pred` is then the file that they are saved in, and resumed from. An
    option left at None takes its default.
    """
    return evaluate("tablebank", **locals())


def correct_boxes(
    boxes: ArrayLike, page: Any, *, protocol: str | None = None
) -> NDArray[np.float64]:
    """Move the edges of one page's boxes onto its ruled lines.

    Args:
        boxes: (n, 4) rows ``(x1, y1, x2, y2)`` in pixels, counted from 0 at the top left.
        page: An image file, a Pillow image, or a uint8 array of (height, width) grey or
            (height, width, 3) RGB values. Or the page's lines, as in a lines file: a mapping with
            ``horizontal`` and ``vertical``, each rows ``(x1, y1, x2, y2)``.
        protocol: ``"published"`` (the default) for CascadeTabNet's rule, which needs OpenCV to
            find lines; ``"strict"`` for the rule that moves an edge less than 15 pixels.

    Returns:
        The corrected (n, 4) boxes. An edge that does not move keeps its fraction.
    """
    run = _run_with(protocol=protocol)
    rows = _four_columns(boxes, "boxes")
    found = _lines_of(page, run.has("hough-lines"))
    return correct(np.zeros(len(rows), np.int64), rows, lines.joined([0], [found]), run)


def write_lines(
    gt: PathLike | Mapping[str, Any],
    images_dir: PathLike,
    output: PathLike,
    *,
    protocol: str | None = None,
    threads: int | None = None,
) -> list[str]:
    """Find the ruled lines of every page of COCO ground truth, and write them as a lines file.

    Under the same `protocol` (by default ``"published"``), the file gives the scores that the
    images give, in MATLAB too.

    Returns:
        The file names of the pages that could not be read. The file marks them as unreadable.
    """
    run = _run_with(protocol=protocol, threads=threads)
    truth = read_labels(gt, needs_names=True, run=run)
    folder = lines.image_folder(images_dir)
    if is_path(gt) and Path(output).exists() and Path(output).samefile(gt):
        raise InputError("file:write", f"{output} is the ground truth. Choose another output.")
    paths = [lines.image_path(folder, name) for name in truth.file_name]
    pages, _ = lines.find_in_files(paths, run.has("hough-lines"), run.options["threads"])
    if not any(pages):
        message = f"{folder} has no readable image of any page, such as {truth.file_name[0]}."
        raise InputError("tablebank:images", message + " Check images_dir.")
    records = map(_line_record, truth.image_id.tolist(), pages)
    write_whole(output, b"[\n" + b",\n".join(map(orjson.dumps, records)) + b"\n]\n")
    return [name for name, found in zip(truth.file_name, pages, strict=True) if found is None]


def _line_record(image_id: int, found: lines.Found | None) -> dict[str, Any]:
    if found is None:
        return {"image_id": image_id, "horizontal": [], "vertical": [], "unreadable": True}
    horizontal, vertical = (ends.astype(np.int64).tolist() for ends in found)
    return {"image_id": image_id, "horizontal": horizontal, "vertical": vertical}


def _run_with(**options: Any) -> Run:
    run = Run.of("tablebank", **options)
    return run.under(run.entry.quirks_of(run.options["protocol"]))


def _four_columns(values: Any, name: str) -> Floats:
    with suppress(TypeError, ValueError, OverflowError):
        if are_usable(rows := as_boxes(values)).all():
            return rows
    message = f"The {name} must be rows of four finite numbers (x1, y1, x2, y2), none beyond 1e9."
    raise InputError("tablebank:boxes", message)


def _lines_of(page: Any, hough: bool) -> lines.Found:
    if isinstance(page, Mapping) and page.keys() & {"horizontal", "vertical"}:
        return (
            _four_columns(page.get("horizontal", []), "horizontal lines"),
            _four_columns(page.get("vertical", []), "vertical lines"),
        )
    if is_path(page):
        found = lines.find_in_files([Path(page)], hough, 1)[0][0]
        if found is None:
            message = f"Cannot read {page} as an image. Check the path, or save it as PNG."
            raise InputError("tablebank:images", message)
        return found
    pixels = np.asarray(lines.eight_bit(page) if hasattr(page, "convert") else page)
    is_image = pixels.ndim >= 2 and pixels.shape[2:] in ((), (3,)) and pixels.size
    if pixels.dtype != np.uint8 or not is_image:
        message = "The page must be an image file, uint8 grey or RGB values, or its lines."
        raise InputError("tablebank:images", message)
    return lines.find_in_pixels(pixels, hough)
