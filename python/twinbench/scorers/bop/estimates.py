"""Read pose estimates from a result CSV or from memory."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, opens_run
from twinbench.core.run import Run, Source
from twinbench.formats.files import PathLike, is_path
from twinbench.formats.text import read_bytes
from twinbench.kit.poses import LARGEST, as_numbers, as_poses

LARGEST_ID = 999_999_999

_NUMBER = rb"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan|inf(?:inity)?)"
_ROW = re.compile(
    rb" *(?:N *, *){4}N(?: +N){8} *, *N(?: +N){2} *, *N *".replace(b"N", _NUMBER),
)
_HEADER = re.compile(
    rb"\A(\s*)scene_id *, *im_id *, *obj_id *, *score *, *r *, *t *, *time *$", re.M
)
_DECIMAL_ID = re.compile(rb"^(?:[^,\n]*,){0,2}[^,\n.e]*[.e]", re.M)
_EMPTY_CELLS = re.compile(rb",(?<!,,),*$", re.M)  # as a spreadsheet pads rows
_LAYOUT = "scene_id,im_id,obj_id,score,R,t,time"
_TIME_SLACK = 0.001


@dataclass(frozen=True)
class Estimates:
    """A row for each estimate, in file order. `ids` has scene, image and object."""

    ids: Ints
    score: Floats
    pose: Floats
    time: Floats

    @property
    def is_finite(self) -> Bools:
        """Marks the poses that can be measured."""
        return np.asarray((np.abs(self.pose) <= LARGEST).all(axis=(1, 2)))


def result_name(pred: Source) -> str:
    """Return a result file's name up to its first dot, or "" for a result in memory."""
    return Path(pred).name.partition(".")[0] if is_path(pred) else ""


def row_names(ids: Ints) -> Callable[[int], str]:
    """Return a function that names a row of one to three ids: a scene, an image or a target."""
    kinds = ("scene", "image", "object")
    return lambda row: ", ".join(f"{a} {b}" for a, b in zip(kinds, ids[row], strict=False))


def read_estimates(pred: Source, run: Run) -> Estimates:
    """Read a file, or a dict by (scene_id, im_id)."""
    if is_path(pred):
        rows = _read_file(pred, run)
    elif isinstance(pred, Mapping):
        rows = np.vstack([np.empty((0, 17)), *(_image_rows(*item, run) for item in pred.items())])
    else:
        message = "The prediction must be the path of a CSV file, or a dict by (scene_id, im_id)."
        raise InputError("bop:estimates", message)
    pose = np.dstack([rows[:, 4:13].reshape(-1, 3, 3), rows[:, 13:16]])
    return Estimates(rows[:, :3].astype(np.int64), rows[:, 3], pose, rows[:, 16])


def time_per_image(estimates: Estimates, run: Run) -> float:
    """Return the mean of each image's first time, or -1 where the toolkit would give none."""
    time, image_ids = estimates.time, estimates.ids[:, :2]
    order = np.lexsort(image_ids.T[::-1])
    opens = opens_run(*image_ids[order].T)
    image_times, first_time = time[order[opens]], np.empty(order.size)
    first_time[order] = image_times[np.cumsum(opens) - 1]
    # The toolkit stops comparing at the first unknown time.
    is_known = np.logical_and.accumulate((time >= 0) & (time < np.inf))
    differs = is_known.copy()
    differs[is_known] = np.abs(time[is_known] - first_time[is_known]) > _TIME_SLACK
    run.note("time-mismatch", differs, row_names(image_ids))
    return float(image_times.mean()) if time.size and is_known.all() and not differs.any() else -1


def _read_file(path: PathLike, run: Run) -> Floats:
    """Return the 17 numbers of each row: three ids, the score, R by rows, t and the time."""
    saved = read_bytes(path, run).lower()
    text = saved.replace(b'"', b"")
    if b"," not in text:
        text = text.replace(b";" if b";" in text else b"\t", b",")
    text = _EMPTY_CELLS.sub(b"", text)
    is_plain = text == saved
    # A blank line stands in for the header, so that the others keep their numbers.
    body = _HEADER.sub(rb"\1", text.replace(b"\t", b" "))
    lines = body.removesuffix(b"\n").split(b"\n")
    is_row = np.fromiter(map(bool, map(_ROW.fullmatch, lines)), bool, len(lines))
    is_blank = ~np.fromiter(map(bool, map(bytes.strip, lines)), bool, len(lines))
    has_header = len(body) < len(text)
    run.note("blank-line", (is_blank.sum() - has_header) * bool(text))

    sound = b"\n".join(compress(lines, is_row))
    words = sound.replace(b",", b" ").split()
    rows = np.fromiter(map(float, words), np.float64, len(words)).reshape(-1, 17)
    is_usable = _is_usable(rows)
    has_decimal_id = is_usable.all() and bool(_DECIMAL_ID.search(sound))
    run.note("csv-form", not is_plain or has_decimal_id, file=Path(path).name)
    is_row[is_row] = is_usable
    advice = (
        f"a row must be {_LAYOUT} in that order and no more, with whole numbers as ids, a score"
        " that is not NaN, and nine numbers in R and three in t, separated by blanks. Decimal"
        " marks must be points."
    )
    run.refuse("bop:line", ~is_row & ~is_blank, lambda row: f"{path}, line {row + 1}: {advice}")
    return rows[is_usable]


def _is_usable(rows: Floats) -> Bools:
    ids = rows[:, :3]
    is_whole = (np.abs(ids) <= LARGEST_ID) & (ids == np.floor(ids))
    return np.asarray(is_whole.all(axis=1) & ~np.isnan(rows[:, 3]))


def _image_rows(key: Any, given: Any, run: Run) -> Floats:
    try:
        scene, image = map(float, key if isinstance(key, tuple) else ())
        objects, scores = (as_numbers(given[n], n, "").ravel() for n in ("obj_id", "score"))
        if not (objects.size or scores.size or np.size(given["pose"])):
            return np.empty((0, 17))
        pose, time = as_poses(given["pose"], "pose")[0], float(given.get("time", -1))
        ids = np.tile([scene, image], (objects.size, 1))
        parts = objects, scores, pose[:, :, :3].reshape(-1, 9), pose[:, :, 3]
        rows = np.column_stack([ids, *parts, np.full(objects.size, time)])
        if _is_usable(rows).all():
            return rows
    except (LookupError, TypeError, ValueError, AttributeError, InputError):
        pass
    message = (
        f"The prediction for {key!r:.60}: a key must be (scene_id, im_id), and its value a dict of"
        " obj_id (N whole numbers), score (N numbers, not NaN), pose ((N, 3, 4), or (N, 4, 4) with"
        " a last row of 0 0 0 1) and perhaps time (one number)."
    )
    run.refuse("bop:estimates", 1, lambda _: message)
    return np.empty((0, 17))
