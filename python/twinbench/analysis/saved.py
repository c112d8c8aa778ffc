"""Reports with their tables in a MAT file of version 7, which both languages read and write.

Text is stored as UTF-8 bytes, since the interpreters and SciPy disagree about characters.
"""

from __future__ import annotations

import io
import json
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.contract import Table, Tables
from twinbench.core.errors import InputError
from twinbench.core.notes import Note
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike, require_file
from twinbench.formats.output import write_whole

FORMAT = 1


def save_report(report: Report, path: PathLike) -> None:
    """Write a report and all its tables but those that the catalog calls too large."""
    from scipy.io import savemat

    left_out = catalog.entry(report.benchmark).explain.get("unsaved", [])
    tables = {
        name: {column: _stored(values) for column, values in build().items()}
        for name, build in report._tables().items()
        if name not in left_out
    }
    text = np.frombuffer(report.to_json().encode(), np.uint8)
    content = {"twinbench_format": float(FORMAT), "report": text, "tables": tables}
    buffer: Any = io.BytesIO()
    savemat(buffer, content, do_compression=True, long_field_names=True, oned_as="column")
    write_whole(path, buffer.getvalue())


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
    encoded = [text.encode(errors="replace") for text in column]
    lengths = np.array([*map(len, encoded)], float)
    return {"utf8": np.frombuffer(b"".join(encoded), np.uint8), "lengths": lengths}


def _restored(stored: Any) -> Any:
    if stored.dtype.names is None:
        return stored.ravel()
    parts = _fields(stored)
    data, ends = parts["utf8"].tobytes(), np.cumsum(parts["lengths"]).astype(int).tolist()
    return [data[start:end].decode() for start, end in zip([0, *ends], ends, strict=False)]
