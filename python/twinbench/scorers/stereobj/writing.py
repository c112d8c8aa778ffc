"""Write submissions that the published scripts, and so EvalAI, can read."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping
from itertools import compress
from pathlib import Path
from typing import Any

import orjson

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.files import PathLike, is_path
from twinbench.formats.output import write_whole
from twinbench.scorers.stereobj.poses import Poses, is_finite, only_class, read_poses
from twinbench.scorers.stereobj.truth import names_in


def write_submission(
    poses: PathLike | Mapping[Any, Any],
    output: PathLike,
    *,
    split: str | None = None,
    form: str | None = None,
) -> int:
    """Write StereOBJ-1M poses as plain JSON at full precision, whole or not at all.

    Args:
        poses: ``{(class, sequence, frame): pose}``, a submission as a dict, or a file to rewrite.
            A pose is (3, 4) or (4, 4), ``[R | t]`` from model to camera, in metres.
        output: The file to write.
        split: Such as ``"test"``. Required unless `poses` names its own.
        form: ``"merged"``, which EvalAI takes, or ``"single"``. By default that of `poses`.

    Returns:
        How many poses were left out for being None or not finite. They are misses either way.
    """
    read = read_poses(poses, "The prediction", Run.of("stereobj"))
    split, form = read.split if split is None else split, read.form if form is None else form
    if form not in ("merged", "single"):
        raise InputError(
            "options:value", f"The option form must be merged or single, not {form!r}."
        )
    if not isinstance(split, str) or not split:
        raise InputError("stereobj:split", "Give the option split as text, such as 'test'.")
    _write([read], output, split, only_class(read) if form == "single" else None)
    return int((~is_finite(read)).sum())


def merge_submissions(inputs: PathLike | Iterable[PathLike], output: PathLike) -> list[str]:
    """Join single-class submissions into the merged one that EvalAI takes.

    Args:
        inputs: Files, or folders of them. Merged files in a folder are passed over.
        output: The file to write. Poses that are null or not finite are left out.

    Returns:
        The StereOBJ-1M classes that have no pose in it, and so will score 0.

    Raises:
        InputError: The splits differ, a class repeats, or `output` is a single-class file.
    """
    parts: dict[str, Poses] = {}
    for part in _single_class_files(inputs):
        earlier = parts.setdefault(part.classes[0], part)
        if earlier is not part:
            message = f"{earlier.source} and {part.source} both hold {part.classes[0]}. Keep one."
            raise InputError("stereobj:merge", message)
    if not parts:
        message = 'There is nothing to merge. Give JSON files with "cls_type", or their folder.'
        raise InputError("stereobj:merge", message)
    first = next(iter(parts.values()))
    for part in parts.values():
        if part.split is None:
            raise InputError("stereobj:split", f'{part.source} names no "split". Add it.')
        if part.split != first.split:
            message = (
                f"{first.source} is for the split {first.split!r} and {part.source} for"
                f" {part.split!r}. Merge one split at a time."
            )
            raise InputError("stereobj:split", message)
    if _holds_one_class(output):
        message = f"{output} is a single-class submission, which would be lost. Write elsewhere."
        raise InputError("stereobj:merge", message)

    _write([parts[name] for name in sorted(parts)], output, str(first.split), None)
    filled = {name for name, part in parts.items() if is_finite(part).any()}
    return [name for name in catalog.entry("stereobj").data["classes"] if name not in filled]


def _single_class_files(inputs: Any) -> Iterable[Poses]:
    for given in map(Path, [inputs] if is_path(inputs) else inputs):
        names = [name for name in names_in(given) if name.lower().endswith((".json", ".json.gz"))]
        for path in [given / name for name in names] if given.is_dir() else [given]:
            part = read_poses(path, "", Run.of("stereobj"))
            if part.form == "single":
                yield part
            elif not given.is_dir():
                message = f'{path} has no "cls_type", so it is not a single-class submission.'
                raise InputError("stereobj:merge", message)


def _holds_one_class(path: PathLike) -> bool:
    with contextlib.suppress(InputError):
        return read_poses(path, "", Run.of("stereobj")).form == "single"
    return False


def _write(parts: list[Poses], output: PathLike, split: str, only: str | None) -> None:
    by_class: dict[str, dict[str, dict[str, Any]]] = {}
    for part in parts:
        finite = is_finite(part)
        rows = zip(compress(part.keys, finite), part.pose[finite], strict=True)
        for (name, sequence, frame), pose in rows:
            by_class.setdefault(str(name), {}).setdefault(str(sequence), {})[str(frame)] = pose
    content: dict[str, Any] = {"split": split, "pred": by_class}
    if only is not None:
        content = {"cls_type": only, "split": split, "pred": by_class.get(only, {})}
    flags = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    write_whole(output, orjson.dumps(content, option=flags))
