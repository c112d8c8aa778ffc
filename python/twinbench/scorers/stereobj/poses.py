"""Read a set of poses, predicted or true, from a submission file or from memory."""

from __future__ import annotations

import gc
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.ids import id_texts
from twinbench.core.run import Run
from twinbench.formats.files import is_path
from twinbench.formats.json import parse_json
from twinbench.formats.text import read_bytes
from twinbench.kit.own_poses import per_metre

Key = tuple[str, str, str]

_TOKEN = re.compile(rb'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}]')
_LAST_ROW_SLACK = 1e-6  # Inverting a 4x4 matrix leaves rounding errors there.
_NAME_RULE = 'as text, such as "000007". Only in scoring may a sequence or frame be a whole number.'
_POSE_RULE = (
    "a pose must be three rows of four numbers, [R | t], or 4x4 with the last row 0 0 0 1. Convert"
    " a flat list, a transposed matrix, a quaternion or separate R and t to that."
)


@dataclass(frozen=True)
class Poses:
    """A row for each (class, sequence, frame), in the order given.

    `classes` includes those without a row. `pose` is (F, 3, 4), and NaN where `is_null`.
    `is_square` marks those that were given as 4x4. Those that were set aside are `is_faulty`, and
    count as null.
    """

    source: str
    form: str
    split: str | None
    classes: list[str]
    keys: list[Key]
    pose: Floats
    is_null: Bools
    is_square: Bools
    is_faulty: Bools


def is_finite(poses: Poses) -> Bools:
    """Mark the rows that can be measured."""
    return np.asarray(np.isfinite(poses.pose).all(axis=(1, 2)))


def rows_where(poses: Poses, kept: Bools) -> Poses:
    """Return the marked rows."""
    return replace(
        poses,
        keys=list(compress(poses.keys, kept)),
        pose=poses.pose[kept],
        is_null=poses.is_null[kept],
        is_square=poses.is_square[kept],
        is_faulty=poses.is_faulty[kept],
    )


def only_class(poses: Poses) -> str:
    """Return the class of poses that are to be in the single-class form."""
    if len(poses.classes) != 1:
        message = (
            f"{poses.source} has {len(poses.classes)} classes; the single form needs one. Give one"
            " class, or choose the merged form."
        )
        raise InputError("stereobj:form", message)
    return poses.classes[0]


def row_names(keys: list[Key]) -> Callable[[int], str]:
    """Return the function that names a row in messages, as class/sequence/frame."""
    return lambda row: "/".join(keys[row])


def coded(keys: list[Key]) -> tuple[Ints, list[list[str]]]:
    """Return the keys as (F, 3) places among the sorted, distinct names, and those three lists."""
    columns = ([key[part] for key in keys] for part in range(3))
    codes, names = zip(*map(column_codes, columns), strict=True)
    return np.column_stack(codes), list(names)


def column_codes(column: list[str]) -> tuple[Ints, list[str]]:
    """Return the place of each name among the sorted, distinct names, and those."""
    names = sorted(set(column))
    place = {name: k for k, name in enumerate(names)}
    return np.fromiter(map(place.__getitem__, column), np.int64, len(column)), names


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A submission is a million lists and no cycle; searching them costs more than parsing."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@_collector_paused()
def read_poses(given: Any, role: str, run: Run, takes_numbers: bool = False) -> Poses:
    """Read either form of submission, or {(class, sequence, frame): pose}, into metres.

    With `takes_numbers`, a sequence or frame in memory may be a whole number. A writer does not
    take them: EvalAI would count 7 as a miss of 000007.
    """
    as_names: Callable[[Any], list[Any]] = id_texts if takes_numbers else list
    source = os.fspath(given) if is_path(given) else role
    data, content = b"", given
    if is_path(given):
        data = read_bytes(given, run)
        content, mended = parse_json(data, given)
        run.note("lenient-json", mended, file=Path(given).name)
    form, split = "merged", None
    if isinstance(content, Mapping) and "pred" in content:
        split, by_class = _text(content, "split", source), content["pred"]
        if "cls_type" in content:
            form, by_class = "single", {_text(content, "cls_type", source): by_class}
        keys, values, faults = _flattened(by_class, source, as_names)
        classes = [name for name in by_class if isinstance(name, str)]
        if data:
            sequences = sum(len(each) for each in by_class.values() if isinstance(each, dict))
            kept = len(content) + len(classes) * (form == "merged") + sequences + len(keys)
            run.note("repeated-names", _count_repeats(data, kept), source=source)
    elif not is_path(given) and isinstance(content, Mapping):
        named = [(*k[:1], *as_names(k[1:])) if isinstance(k, tuple) else () for k in content]
        is_key = [len(key) == 3 and _are_texts(key) for key in named]
        keys = list(compress(named, is_key))
        rule = f"give class, sequence and frame, each {_NAME_RULE}"
        faults = [f"{source}, entry {k}: {rule}" for k, fits in enumerate(is_key, 1) if not fits]
        values = list(compress(content.values(), is_key))
        classes = list(dict.fromkeys(key[0] for key in keys))
    else:
        raise InputError("stereobj:layout", _layout(source, 'it has no "pred"'))
    if not data:
        # 7 and "7" are one name. As in a file, the later pose wins and keeps the earlier place.
        latest = dict(zip(keys, values, strict=True))
        run.note("repeated-names", len(keys) - len(latest), source=source)
        keys, values = list(latest), list(latest.values())

    # Where nothing is left, it is the whole layout that is wrong.
    (run.set_aside if keys else run.refuse)("stereobj:layout", len(faults), faults.__getitem__)
    pose, is_null, is_square, faulty = _stacked(values)
    pose[:, :, 3] /= per_metre(run.options["unit"])
    names = row_names(keys)
    run.set_aside("stereobj:pose", faulty, lambda row: f"{source}, {names(row)}: {_POSE_RULE}")
    return Poses(source, form, split, classes, keys, pose, is_null | faulty, is_square, faulty)


def _stacked(values: list[Any]) -> tuple[Floats, Bools, Bools, Bools]:
    """Return the poses as (F, 3, 4), and which of them were null, which 4x4 and which faulty."""
    is_null = np.array([value is None for value in values], bool)
    rows = np.flatnonzero(~is_null)
    present = [value for value in values if value is not None]
    pose = np.full((len(values), 3, 4), np.nan)
    is_square, faulty = np.zeros((2, len(values)), bool)
    if (stacked := _plain_matrices(present)) is not None:
        pose[rows] = stacked
        return pose, is_null, is_square, faulty
    for row, value in zip(rows.tolist(), present, strict=True):
        matrix = as_numbers(value)
        # A failed estimate is often NaN throughout, last row included.
        if matrix.shape == (4, 4) and (
            np.abs(matrix[3] - [0, 0, 0, 1]).max() <= _LAST_ROW_SLACK
            or not np.isfinite(matrix[:3]).all()
        ):
            matrix, is_square[row] = matrix[:3], True
        if matrix.shape == (3, 4):
            pose[row] = matrix
        else:
            faulty[row] = True
    return pose, is_null, is_square, faulty


def as_numbers(value: Any) -> Floats:
    """Return an array of real numbers, or an empty one if `value` holds anything else."""
    try:
        if isinstance(value, list | tuple):
            # NumPy would read true as 1, and "1" too.
            items = np.array(value, object)
            if not {bool, np.bool_, str, np.str_, bytes, type(None)} & set(map(type, items.flat)):
                return items.astype(np.float64)
        elif (array := np.asarray(value)).dtype.kind in "iuf" and not np.ma.is_masked(value):
            return array.astype(np.float64)
    except (ValueError, TypeError, OverflowError):
        pass
    return np.zeros(0)


def _plain_matrices(values: list[Any]) -> Floats | None:
    """Convert all at once if each is three lists of four numbers, as in nearly every file."""
    if set(map(type, values)) != {list} or set(map(len, values)) != {3}:
        return None
    rows = list(chain.from_iterable(values))
    if set(map(type, rows)) != {list} or set(map(len, rows)) != {4}:
        return None
    numbers = list(chain.from_iterable(rows))
    if not set(map(type, numbers)) <= {float, int}:
        return None
    try:
        return np.fromiter(numbers, np.float64, len(numbers)).reshape(-1, 3, 4)
    except OverflowError:
        return None


def _flattened(
    by_class: Any, source: str, as_names: Callable[[Any], list[Any]]
) -> tuple[list[Key], list[Any], list[str]]:
    """Return the keys, their values, and a message for each part that has another layout."""
    if not isinstance(by_class, Mapping):
        raise InputError("stereobj:layout", _layout(source, '"pred" is not an object'))
    faults: list[str] = []

    def members(value: Any, name: str, as_names: Callable[[Any], list[Any]]) -> list[Any]:
        if not isinstance(value, Mapping):
            faults.append(_layout(source, f"{name} is not an object"))
            return []
        if _are_texts(value):
            return list(value.items())
        pairs = list(zip(as_names(value), value.values(), strict=True))
        rule = f"give it {_NAME_RULE}"
        odd = (key for key, _ in pairs if not isinstance(key, str))
        faults.extend(f"{source}, {name} has the key {key!r:.40}: {rule}" for key in odd)
        return [(key, item) for key, item in pairs if isinstance(key, str)]

    keys: list[Key] = []
    values: list[Any] = []
    named = members(by_class, '"pred"', list)
    classes = {name: members(given, name, as_names) for name, given in named}
    for name, by_sequence in classes.items():
        for sequence, given in by_sequence:
            by_frame = members(given, f"{name}/{sequence}", as_names)
            keys += [(name, sequence, frame) for frame, _ in by_frame]
            values += [pose for _, pose in by_frame]
    return keys, values, faults


def _count_repeats(data: bytes, kept: int) -> int:
    """Count the repeated keys under "pred" in JSON text. A parser kept `kept` keys in all."""
    # Each key has a colon, so nearly every file is done here.
    if data.count(b":") == kept:
        return 0
    # For each open object, its keys as written, and the repeats inside each one's latest value.
    keys: list[list[str]] = [[""]]
    inner: list[dict[str, int]] = [{}]
    for token in _TOKEN.finditer(data):
        if token[2]:
            keys[-1].append(json.loads(token[1]))
            inner[-1][keys[-1][-1]] = 0
        elif token[0] == b"{":
            keys.append([])
            inner.append({})
        elif token[0] == b"}" and len(keys) > 2:
            written, below = keys.pop(), inner.pop()
            inner[-1][keys[-1][-1]] = len(written) - len(below) + sum(below.values())
    return inner[-1]["pred"]


def _are_texts(items: Any) -> bool:
    return all(issubclass(kind, str) for kind in set(map(type, items)))


def _text(content: Mapping[str, Any], key: str, source: str) -> str | None:
    if key in content and not (isinstance(content[key], str) and content[key]):
        raise InputError("stereobj:layout", _layout(source, f'"{key}" is not a name'))
    return content.get(key)


def _layout(source: str, fault: str) -> str:
    return (
        f"{source}: {fault}."
        ' Write {"split": ..., "pred": {class: {sequence: {frame: pose}}}},'
        ' or for one class {"cls_type": class, "split": ..., "pred": {sequence: {frame: pose}}}.'
    )
