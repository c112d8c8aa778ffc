"""Reports with their tables in a MAT file of version 7, which both languages read and write.

Text is stored as UTF-8 bytes, since the interpreters and SciPy disagree about characters.
"""

from __future__ import annotations

import json
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.contract import Table, Tables, plain_column
from twinbench.core.errors import InputError
from twinbench.core.notes import Note
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike, require_file
from twinbench.formats.output import replace_file
from twinbench.kernels.backends import both

FORMAT = 1

# Compressing more would take longer than the scoring did, and only halve the file.
_MOST_COMPRESSED_BYTES = 32_000_000


def save_report(report: Report, path: PathLike) -> None:
    """Write a report and all its tables but those that the catalog calls too large."""
    explain = catalog.entry(report.benchmark).explain
    left_out, apart = explain.get("unsaved", []), explain.get("apart", [])
    builders = {name: build for name, build in report._tables().items() if name not in left_out}

    def stored(is_apart: bool) -> dict[str, Any]:
        return {
            name: {heading: _stored(plain_column(column)) for heading, column in build().items()}
            for name, build in builders.items()
            if (name in apart) == is_apart
        }

    usual, others = both(lambda: stored(False), lambda: stored(True), report._threads)
    tables = dict.fromkeys(builders) | usual | others
    from scipy.io import savemat

    text = np.frombuffer(report.to_json().encode(), np.uint8)
    content = {"twinbench_format": float(FORMAT), "report": text, "tables": tables}
    write = partial(
        savemat, mdict=content, appendmat=False, long_field_names=True, oned_as="column"
    )
    is_small = _size(tables) <= _MOST_COMPRESSED_BYTES
    replace_file(path, lambda draft: write(str(draft), do_compression=is_small))


def load_report(path: PathLike) -> Report:
    """Open a report that `Report.save` wrote, in either language, with its tables."""
    from scipy.io import loadmat

    require_file(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            content: Any = loadmat(str(path), appendmat=False, mat_dtype=True)
        if (version := content["twinbench_format"].item()) != FORMAT:
            message = f"{path} is a saved report of format {version:g}. Use a newer twinbench."
            raise InputError("saved:version", message)
        report = _report(json.loads(content["report"].tobytes()), _fields(content["tables"]))
        return replace(report, _source=str(Path(path).absolute()))
    except InputError:
        raise
    except Exception:  # SciPy raises many kinds of error on a damaged file.
        message = f"{path} is not a report saved by twinbench, or is damaged."
        raise InputError("saved:content", message) from None


def _report(content: dict[str, Any], stored: dict[str, Any]) -> Report:
    tables = {
        name: {column: _restored(values) for column, values in _fields(table).items()}
        for name, table in stored.items()
    }
    if any(len({*map(len, table.values())}) != 1 for table in tables.values()):
        raise ValueError("columns of unequal length")
    intervals = content.get("intervals")
    return Report(
        **{
            key: content[key]
            for key in ("benchmark", "protocol", "options", "signature", "metrics")
        },
        notes=tuple(Note(**note) for note in content["notes"]),
        intervals=intervals and {key: tuple(ends) for key, ends in intervals.items()},
        resampling=content.get("resampling"),
        _tables=partial(_builders, tables),
    )


def _builders(tables: dict[str, Table]) -> Tables:
    return {name: table.copy for name, table in tables.items()}


def _fields(struct: Any) -> dict[str, Any]:
    return {name: struct[name].item() for name in struct.dtype.names}


def _stored(column: Any) -> Any:
    if not isinstance(column, list):
        return np.asarray(column).reshape(-1, 1)
    encoded = (joined := "".join(column)).encode(errors="replace")
    pieces = column if joined.isascii() else [text.encode(errors="replace") for text in column]
    lengths = np.fromiter(map(len, pieces), float, len(column))
    return {"utf8": np.frombuffer(encoded, np.uint8), "lengths": lengths}


def _size(stored: Any) -> int:
    return sum(map(_size, stored.values())) if isinstance(stored, dict) else int(stored.nbytes)


def _restored(stored: Any) -> Any:
    if stored.dtype.names is None:
        return stored.ravel()
    parts = _fields(stored)
    data, ends = parts["utf8"].tobytes(), np.cumsum(parts["lengths"]).astype(int).tolist()
    return [data[start:end].decode() for start, end in zip([0, *ends], ends, strict=False)]
