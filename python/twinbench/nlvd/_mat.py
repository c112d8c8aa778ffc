"""The .mat form of the annotations, turned back into the JSON content it was made from."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
from scipy.io.matlab import mat_struct

from twinbench._errors import InputError

_VERSION_7_3 = (b"\x00\x02IM", b"\x02\x00MI")


def read_regions(path: Path, subset: str) -> dict[str, Any]:
    """Return ``im2rid``, ``rid2r`` and ``tid2p`` from one struct or from indexed cells."""
    variables = _read_variables(path)
    converters = {"im2rid": _id_list, "rid2r": _plain, "tid2p": _plain}
    try:
        if "region_description" in variables:
            whole = variables["region_description"].item()
            maps = {name: _by_id(getattr(whole, name)) for name in converters}
        else:
            _join_slices(variables)
            maps = {name: _indexed(variables, f"{subset}_{name}") for name in converters}
        return {
            name: {key: convert(value) for key, value in maps[name].items()}
            for name, convert in converters.items()
        }
    except (KeyError, AttributeError, IndexError, TypeError, ValueError):
        raise InputError(
            "nlvd:annotationLayout",
            f"{path} must hold region_description with the fields im2rid, rid2r and tid2p, or "
            f"each of them as {subset}_<field> with {subset}_<field>_index.",
        ) from None


def read_queries(path: Path) -> dict[str, list[int]]:
    """Return the text ids of each image from a level file."""
    variables = _read_variables(path)
    try:
        return {key: _id_list(ids) for key, ids in _by_id(variables["im2p"]).items()}
    except (KeyError, AttributeError, TypeError, ValueError):
        message = f"{path} must hold im2p, a struct with a list of text ids for each image."
        raise InputError("nlvd:annotationLayout", message) from None


def _read_variables(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            if file.read(128)[124:] not in _VERSION_7_3:
                file.seek(0)
                return dict(scipy.io.loadmat(file, struct_as_record=False))
    except Exception as error:  # SciPy reports damage with half a dozen unrelated types.
        message = f"{path} cannot be read as a MAT file ({error}). Download or save it again."
        raise InputError("nlvd:matFile", message) from None
    raise InputError(
        "nlvd:matVersion",
        f"{path} is a MAT 7.3 (HDF5) file. Save it with save(..., '-v7'), or use the JSON form.",
    )


def _join_slices(variables: dict[str, Any]) -> None:
    """Rebuild the variables that were too large for MAT version 7 and were saved in slices."""
    # Last to first, because a slice may itself have been sliced.
    for sliced in np.ravel(variables.get("sv_", []), order="F")[::-1]:
        slices = [variables.pop(name.item()) for name in sliced.var.ravel(order="F")]
        variables[sliced.name.item()] = np.concatenate([part.ravel(order="F") for part in slices])


def _indexed(variables: dict[str, Any], name: str) -> dict[str, Any]:
    values = variables[name].ravel(order="F")
    positions = _by_id(variables[f"{name}_index"])
    return {key: values[int(position.item()) - 1] for key, position in positions.items()}


def _by_id(struct: Any) -> dict[str, Any]:
    return {name.removeprefix("x"): value for name, value in _fields(struct.item()).items()}


def _fields(record: Any) -> dict[str, Any]:
    # SciPy gives None for a struct without fields.
    names = [] if record is None else record._fieldnames
    return {name: getattr(record, name) for name in names}


def _id_list(ids: Any) -> list[int]:
    return [_plain(number) for number in ids.ravel().tolist()]


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if value.size == 1:
            return _plain(value.item())
        return "" if value.dtype.kind == "U" else [_plain(item) for item in value.ravel().tolist()]
    if isinstance(value, mat_struct):
        return {name: _plain(field) for name, field in _fields(value).items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value
