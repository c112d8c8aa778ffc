"""Read an annotation folder in any of its forms: JSON by subset, unsplit JSON, or .mat."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from twinbench._errors import InputError
from twinbench._files import is_file, read_bytes
from twinbench._json import parse_json
from twinbench.nlvd._mat import read_queries, read_regions
from twinbench.nlvd._toolbox import HOW_TO_GET_DATA, MissingDataError

SPLITS_FILE = "subset_splits.json"
_UNSPLIT_FILE = "region_description.json"
_MAPS = ("im2rid", "rid2r", "tid2p")


def load_regions(folder: Path, subset: str) -> dict[str, Any]:
    """Return a subset's ``im2rid``, ``rid2r`` and ``tid2p``, keyed by decimal strings.

    Regions are 0-based records with ``x``, ``y``, ``width``, ``height`` and ``phrase_id``.
    """
    as_json = folder / f"{subset}_region_description.json"
    as_mat = folder / f"{subset}_region_description.mat"
    if is_file(as_json):
        return _checked_regions(_read_json(as_json), as_json)
    if is_file(folder / _UNSPLIT_FILE) and (is_file(folder / SPLITS_FILE) or not is_file(as_mat)):
        return _split_off(folder, subset)
    if is_file(as_mat):
        return _checked_regions(read_regions(as_mat, subset), as_mat)
    raise _missing(folder, f"{as_json.name}, {_UNSPLIT_FILE} or {as_mat.name}")


def load_queries(folder: Path, level: int) -> dict[str, list[int]]:
    """Return the text ids asked of each test image at level 1 or 2."""
    path = _level_file(folder, level)
    if path is None:
        raise _missing(folder, f"level{level}_im2p.json or level{level}_im2p.mat")
    content = read_queries(path) if path.suffix == ".mat" else _read_json(path)
    return _by_image(_id_lists(content, path, "each image id to a list of text ids"), path)


def load_splits(folder: Path) -> dict[str, list[int]]:
    """Return the image ids of each subset, in file order."""
    path = folder / SPLITS_FILE
    if not is_file(path):
        raise _missing(folder, SPLITS_FILE)
    return _id_lists(_read_json(path), path, "each subset to a list of image ids")


def _read_json(path: Path) -> Any:
    """Read valid JSON only, since MATLAB reads these files with jsondecode."""
    data = read_bytes(path)
    content, mended = parse_json(data, path)
    if mended:
        try:
            json.loads(data)
        except json.JSONDecodeError as error:
            message = f"{path}, line {error.lineno}: this is not valid JSON ({error.msg})."
            raise InputError("file:json", message) from None
    return content


def _checked_regions(content: Any, path: Path) -> dict[str, Any]:
    if not isinstance(content, dict) or not all(isinstance(content.get(m), dict) for m in _MAPS):
        raise InputError(
            "nlvd:annotationLayout",
            f"{path} must be an object that holds the objects im2rid, rid2r and tid2p.",
        )
    _id_lists(content["im2rid"], path, "each image id in im2rid to a list of region ids")
    _by_image(content["im2rid"], path)
    return _with_phrase_ids(content, path)


def _with_phrase_ids(content: dict[str, Any], path: Path) -> dict[str, Any]:
    """Give every region the field ``phrase_id``, which unsplit files call ``categ_id``."""
    for key, region in content["rid2r"].items():
        if not isinstance(region, dict) or not ("phrase_id" in region or "categ_id" in region):
            message = f"{path}: region {key} must be a record with a phrase_id."
            raise InputError("nlvd:annotationLayout", message)
        if "phrase_id" not in region:
            region["phrase_id"] = region.pop("categ_id")
    return content


def _split_off(folder: Path, subset: str) -> dict[str, Any]:
    splits = load_splits(folder)
    if subset not in splits and subset != "unused":
        raise _missing(folder, f'subset "{subset}" in {SPLITS_FILE}')
    whole = _checked_regions(_read_json(folder / _UNSPLIT_FILE), folder / _UNSPLIT_FILE)
    if subset in splits:
        images = set(map(str, splits[subset]))
    else:
        images = whole["im2rid"].keys() - {str(id_) for ids in splits.values() for id_ in ids}
    im2rid = _only(whole["im2rid"], images)
    rid2r = _only(whole["rid2r"], {str(id_) for ids in im2rid.values() for id_ in ids})
    text_ids = {region["phrase_id"] for region in rid2r.values()}
    for level in (1, 2):
        if subset == "test" and _level_file(folder, level):
            text_ids.update(*load_queries(folder, level).values())
    tid2p = _only(whole["tid2p"], set(map(str, text_ids)))
    return {"im2rid": im2rid, "rid2r": rid2r, "tid2p": tid2p}


def _only(records: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    return {key: record for key, record in records.items() if key in keys}


def _level_file(folder: Path, level: int) -> Path | None:
    paths = (folder / f"level{level}_im2p.{suffix}" for suffix in ("json", "mat"))
    return next(filter(is_file, paths), None)


def _id_lists(content: Any, path: Path, expected: str) -> dict[str, list[int]]:
    """Check lists of ids, in place. As in MATLAB, 3 and [3.0] are [3], and null is []."""
    refusal = InputError("nlvd:annotationLayout", f"{path} must map {expected} (whole numbers).")
    if not isinstance(content, dict):
        raise refusal
    for key, given in content.items():
        if isinstance(given, list) and set(map(type, given)) <= {int}:
            continue
        ids = [] if given is None else given if isinstance(given, list) else [given]
        if not all(type(id_) is int or (type(id_) is float and id_.is_integer()) for id_ in ids):
            raise refusal
        content[key] = [*map(int, ids)]
    return content


def _by_image(lists: dict[str, list[int]], path: Path) -> dict[str, list[int]]:
    """Refuse a key that no image id would find, which would leave that image silently empty."""
    for key in lists:
        if not key.isdecimal() or key != str(int(key)):
            message = f"{path}: the key {key!r} must be an image id in plain digits, such as '7'."
            raise InputError("nlvd:annotationLayout", message)
    return lists


def _missing(folder: Path, what: str) -> MissingDataError:
    return MissingDataError("nlvd:missingData", f"{folder} has no {what}. {HOW_TO_GET_DATA}")
