"""The .mat form of the annotations, turned back into the JSON content it was made from."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError
from twinbench.nlvd._mat5 import read_variables

_VERSION_7_3 = (b"\x00\x02IM", b"\x02\x00MI")


def read_regions(path: Path, subset: str) -> dict[str, Any]:
    """Return ``im2rid``, ``rid2r`` and ``tid2p`` from one struct or from indexed cells."""
    variables = _read_variables(path)
    names = ("im2rid", "rid2r", "tid2p")
    try:
        if "region_description" in variables:
            maps = {name: _by_id(variables["region_description"][name]) for name in names}
        else:
            _join_slices(variables)
            maps = {name: _indexed(variables, f"{subset}_{name}") for name in names}
    except (LookupError, AttributeError, TypeError):
        raise InputError(
            "nlvd:annotationLayout",
            f"{path} must hold region_description with the fields im2rid, rid2r and tid2p, or "
            f"each of them as {subset}_<field> with {subset}_<field>_index.",
        ) from None
    maps["im2rid"] = {key: _listed(ids) for key, ids in maps["im2rid"].items()}
    return maps


def read_queries(path: Path) -> dict[str, Any]:
    """Return the text ids of each image from a level file."""
    queries = _read_variables(path).get("im2p")
    if not isinstance(queries, dict):
        message = f"{path} must hold im2p, a struct with a list of text ids for each image."
        raise InputError("nlvd:annotationLayout", message)
    return {key: _listed(ids) for key, ids in _by_id(queries).items()}


def _read_variables(path: Path) -> dict[str, Any]:
    try:
        content = path.read_bytes()
        if content[124:128] not in _VERSION_7_3:
            return read_variables(content)
    except (OSError, ValueError) as error:
        message = f"{path} cannot be read as a MAT file ({error}). Download or save it again."
        raise InputError("nlvd:matFile", message) from None
    raise InputError(
        "nlvd:matVersion",
        f"{path} is a MAT 7.3 (HDF5) file. Save it with save(..., '-v7'), or use the JSON form.",
    )


def _join_slices(variables: dict[str, Any]) -> None:
    """Rebuild the variables that were too large for MAT version 7 and were saved in slices."""
    # Last to first, because a slice may itself have been sliced.
    for sliced in reversed(_listed(variables.get("sv_", []))):
        variables[sliced["name"]] = [item for name in sliced["var"] for item in variables.pop(name)]


def _indexed(variables: dict[str, Any], name: str) -> dict[str, Any]:
    by_position = dict(enumerate(variables[name], start=1))
    return {key: by_position[at] for key, at in _by_id(variables[f"{name}_index"]).items()}


def _by_id(fields: dict[str, Any]) -> dict[str, Any]:
    return {name.removeprefix("x"): value for name, value in fields.items()}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
