"""Read an annotation folder in any of its forms: JSON by subset, unsplit JSON, or .mat."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.files import find_file
from twinbench.formats.json import read_json
from twinbench.scorers.nlvd.ids import ID_LIMIT, as_id
from twinbench.scorers.nlvd.mat_files import read_queries, read_regions

SPLITS_FILE = "subset_splits.json"
UNSPLIT_FILE = "region_description.json"
MAPS = ("im2rid", "rid2r", "tid2p")

DATASET: str = catalog.entry("nlvd").data["dataset"]
DOWNLOAD: str = catalog.entry("nlvd").data["download"]
HOW_TO_GET_DATA = (
    f"Run `twinbench download {DATASET} --root <root>`, or unpack {DOWNLOAD} so that its files lie "
    f"in <root>/annotations/{DATASET}. Then pass that root or set TWINBENCH_ROOT to it."
)


class MissingDataError(InputError, FileNotFoundError):
    """Annotations that are not where they were looked for."""


def load_regions(folder: Path, subset: str, run: Run | None = None) -> dict[str, Any]:
    """Return a subset's ``im2rid``, ``rid2r`` and ``tid2p``, keyed by decimal strings.

    Regions are 0-based records with ``x``, ``y``, ``width``, ``height`` and ``phrase_id``.
    """
    path = _region_file(folder, subset)
    if path is None:
        name = f"{subset}_region_description"
        raise missing_data(f"{folder} has no {name}.json, {UNSPLIT_FILE} or {name}.mat.")
    if path.name.lower().startswith(UNSPLIT_FILE):
        return _split_off(folder, path, subset, run)
    is_mat = ".mat" in path.name.lower().removeprefix(subset.lower())
    return _checked_regions(read_regions(path, subset) if is_mat else read_json(path, run), path)


def load_queries(folder: Path, level: int, run: Run | None = None) -> dict[str, list[int]]:
    """Return the text ids asked of each test image at level 1 or 2."""
    path = _level_file(folder, level)
    if path is None:
        raise missing_data(f"{folder} has no level{level}_im2p.json or level{level}_im2p.mat.")
    content = read_queries(path) if ".mat" in path.name.lower() else read_json(path, run)
    return _by_image(_id_lists(content, path, "each image id to a list of text ids"), path)


def load_splits(folder: Path) -> dict[str, list[int]]:
    """Return the image ids of each subset, in file order."""
    path = find_file(folder, SPLITS_FILE)
    if path is None:
        raise missing_data(f"{folder} has no {SPLITS_FILE}.")
    splits = _id_lists(read_json(path), path, "each subset to a list of image ids")
    if not all(0 <= image < ID_LIMIT for images in splits.values() for image in images):
        message = f"{path}: image ids must be whole numbers from 0 to {ID_LIMIT - 1}."
        raise InputError("nlvd:annotationLayout", message)
    return splits


def source_files(folder: Path, subset: str) -> dict[str, Path]:
    """Return the files that the loaders would read for a subset, by role."""
    files = {"regions": _region_file(folder, subset), "splits": find_file(folder, SPLITS_FILE)}
    if subset == "test":
        files |= {f"level{level}": _level_file(folder, level) for level in (1, 2)}
    return {role: path for role, path in files.items() if path}


def missing_data(message: str) -> MissingDataError:
    """Return the error for absent annotations, which goes on to say how to get them."""
    return MissingDataError("nlvd:missingData", f"{message} {HOW_TO_GET_DATA}")


def _region_file(folder: Path, subset: str) -> Path | None:
    name = f"{subset}_region_description"
    as_json, as_mat = find_file(folder, f"{name}.json"), find_file(folder, f"{name}.mat")
    unsplit = find_file(folder, UNSPLIT_FILE)
    return as_json or (unsplit or as_mat if find_file(folder, SPLITS_FILE) else as_mat or unsplit)


def _checked_regions(content: Any, path: Path) -> dict[str, Any]:
    if not isinstance(content, dict) or not all(isinstance(content.get(m), dict) for m in MAPS):
        raise InputError(
            "nlvd:annotationLayout",
            f"{path} must be an object that holds the objects im2rid, rid2r and tid2p. For Visual"
            " Genome's own region file, run `twinbench nlvd import`.",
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
        if type(region["phrase_id"]) is not int:
            region["phrase_id"] = as_id(region["phrase_id"])
    return content


def _split_off(folder: Path, unsplit: Path, subset: str, run: Run | None) -> dict[str, Any]:
    splits = load_splits(folder)
    if subset not in splits and subset != "unused":
        raise missing_data(f'{folder} has no subset "{subset}" in {SPLITS_FILE}.')
    whole = _checked_regions(read_json(unsplit, run), unsplit)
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
    name = f"level{level}_im2p"
    return find_file(folder, f"{name}.json") or find_file(folder, f"{name}.mat")


def _id_lists(content: Any, path: Path, expected: str) -> dict[str, list[int]]:
    """Check lists of ids, in place. As in MATLAB, 3, [3.0] and ["3"] are [3], and null is []."""
    refusal = InputError("nlvd:annotationLayout", f"{path} must map {expected} (whole numbers).")
    if not isinstance(content, dict):
        raise refusal
    for key, given in content.items():
        if isinstance(given, list) and set(map(type, given)) <= {int}:
            continue
        ids = [] if given is None else given if isinstance(given, list) else [given]
        content[key] = [*map(_whole_number, ids)]
        if None in content[key]:
            raise refusal
    return content


def _whole_number(value: Any) -> int | None:
    """Take 1e15 as its digits would be taken. The range of ids is checked where they are used."""
    is_whole = isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0
    return int(value) if is_whole else as_id(value)


def _by_image(lists: dict[str, list[int]], path: Path) -> dict[str, list[int]]:
    """Refuse a key that no image id would find, which would leave that image silently empty."""
    for key in lists:
        if not key.isdecimal() or key != str(int(key)):
            message = f"{path}: the key {key!r} must be an image id in plain digits, such as '7'."
            raise InputError("nlvd:annotationLayout", message)
    return lists
