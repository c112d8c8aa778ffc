"""The reports of a table or a plot, and names that tell them apart."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from twinbench.analysis.compare import Comparison
from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.engine.report import Report

Reports = Report | Sequence[Report] | Mapping[str, Report]


def named_reports(
    reports: Reports, names: Sequence[str] | None, cause: str
) -> tuple[list[Report], list[str] | None]:
    """Return the reports as a list, and the names that the user gave them, if any."""
    if isinstance(reports, Mapping):
        names = [*reports] if names is None else names
        reports = [*reports.values()]
    listed = list(reports) if isinstance(reports, Iterable) else [reports]
    if any(isinstance(report, Comparison) for report in listed):
        message = "A comparison is not a report. Give its two reports, a and b, or print it."
        raise InputError(cause, message)
    if not listed or not all(isinstance(report, Report) for report in listed):
        raise InputError(cause, "Give one or more reports. Open a saved one with load_report.")
    return listed, checked_names(names, len(listed), cause)


def checked_names(names: Sequence[str] | None, count: int, cause: str) -> list[str] | None:
    """Return the names that the user gave to `count` reports as a list, if there are any."""
    if names is None:
        return None
    names = [names] if isinstance(names, str) else list(names)
    if not all(isinstance(name, str) for name in names):
        raise InputError(cause, "Give the names as text.")
    if len(names) != count:
        given = f"{counted(len(names), 'name')} for {counted(count, 'report')}"
        raise InputError(cause, f"Give a name for each report; got {given}.")
    return names


def default_names(reports: Sequence[Report]) -> list[str]:
    """Name reports by what differs: the file, the protocol, and only if need be the options."""
    systems = system_names([report._source for report in reports])
    names = protocols = [report.protocol for report in reports]
    if len(set(systems)) > 1:
        names = systems
        if len(set(protocols)) > 1:
            names = [f"{one}, {protocol}" for one, protocol in zip(names, protocols, strict=True)]
    if len(set(names)) < len(names):
        # Between the protocol and the version stand the options and the ground truth.
        settings = [report.signature.split("|")[2:-1] for report in reports]
        own = [[s for s in each if not all(s in other for other in settings)] for each in settings]
        names = [", ".join([name, *each]) for name, each in zip(names, own, strict=True)]
    return [f"{name} ({k})" if names.count(name) > 1 else name for k, name in enumerate(names, 1)]


def system_names(sources: list[str]) -> list[str]:
    """Return the shortest part of each path that tells it from the others."""
    paths = [PurePath(os.path.normpath(source)).parts[1:] for source in sources]
    files = sorted({path for path in paths if path})
    parts = [(*file[:-1], re.sub(r"(?<=.)\.[A-Za-z]+(\.gz)?$", "", file[-1])) for file in files]
    if len(set(parts)) < len(parts):
        parts = files
    # Where every system's file has the same name, its folder has the system's.
    while len(parts) > 1 and min(map(len, parts)) > 1 and len({one[-1] for one in parts}) == 1:
        parts = [one[:-1] for one in parts]
    depth = 1
    while len({one[-depth:] for one in parts}) < len(parts):
        depth += 1
    name_of = {file: "/".join(one[-depth:]) for file, one in zip(files, parts, strict=True)}
    return [name_of.get(path, "in memory") for path in paths]
