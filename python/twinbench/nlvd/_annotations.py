"""Read an annotation folder in any of its forms: JSON by subset, unsplit JSON, or .mat."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from twinbench._errors import InputError
from twinbench._files import read_json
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
    if as_json.is_file():
        return _checked_regions(read_json(as_json), as_json)
    if (folder / _UNSPLIT_FILE).is_file() and (
        (folder / SPLITS_FILE).is_file() or not as_mat.is_file()
    ):
        return _split_off(folder, subset)
    if as_mat.is_file():
        return _checked_regions(read_regions(as_mat, subset), as_mat)
    raise _missing(folder, f"{as_json.name}, {_UNSPLIT_FILE} or {as_mat.name}")


def load_queries(folder: Path, level: int) -> dict[str, list[int]]:
    """Return the text ids asked of each test image at level 1 or 2."""
    path = _level_file(folder, level)
    if path is None:
        raise _missing(folder, f"level{level}_im2p.json or level{level}_im2p.mat")
    content = read_queries(path) if path.suffix == ".mat" else read_json(path)
    return _id_lists(content, path, "each image id to a list of text ids")


def load_splits(folder: Path) -> dict[str, list[int]]:
    """Return the image ids of each subset, in file order."""
    path = folder / SPLITS_FILE
    if not path.is_file():
        raise _missing(folder, SPLITS_FILE)
    return _id_lists(read_json(path), path, "each subset to a list of image ids")


def _checked_regions(content: Any, path: Path) -> dict[str, Any]:
    if not isinstance(content, dict) or not all(isinstance(content.get(m), dict) for m in _MAPS):
        raise InputError(
            "nlvd:annotationLayout",
            f"{path} must be an object that holds the objects im2rid, rid2r and tid2p.",
        )
    _id_lists(content["im2rid"], path, "each image id in im2rid to a list of region ids")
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
    whole = _checked_regions(read_json(folder / _UNSPLIT_FILE), folder / _UNSPLIT_FILE)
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
    return next(filter(Path.is_file, paths), None)


def _id_lists(content: Any, path: Path, expected: str) -> dict[str, list[int]]:
    if not isinstance(content, dict) or not all(
        isinstance(ids, list) and set(map(type, ids)) <= {int} for ids in content.values()
    ):
        raise InputError("nlvd:annotationLayout", f"{path} must map {expected} (whole numbers).")
    return content


def _missing(folder: Path, what: str) -> MissingDataError:
    return MissingDataError("nlvd:missingData", f"{folder} has no {what}. {HOW_TO_GET_DATA}")
