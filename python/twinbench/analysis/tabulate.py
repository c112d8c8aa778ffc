"""Reports as a table for a paper."""

from __future__ import annotations

import re
from collections.abc import Sequence

from twinbench.analysis.naming import Reports, default_names, named_reports
from twinbench.core.errors import InputError
from twinbench.core.options import one_of
from twinbench.engine.report import Report
from twinbench.formats.output import csv_text

FORMATS = ["csv", "markdown", "latex"]

_LATEX_NAMES = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "[": "lbrack",
    "*": "textasteriskcentered",
}


def tabulate(
    reports: Reports,
    format: str = "markdown",
    *,
    names: Sequence[str] | None = None,
    metrics: Sequence[str] | None = None,
) -> str:
    """Return a table with a row for each report, followed by the signatures to cite.

    Args:
        reports: A report, a list of reports of one benchmark, or a dict of them by name.
        format: ``markdown`` or ``latex`` (with booktabs), to four decimals; or ``csv``.
        names: A name for each row. By default it is what tells the reports apart: the name of
            the prediction or saved report, or of its folder; the protocol; if need be, the options.
        metrics: The keys of the columns; by default the headline metrics.
    """
    rows, labels = named_reports(reports, names, "tabulate:usage")
    labels = labels or default_names(rows)
    metrics = [metrics] if isinstance(metrics, str) else metrics
    chosen = one_of("format", format, FORMATS)
    keys = list(metrics or rows[0]._headline())
    _require_metrics(rows, keys)
    if chosen == "csv":
        return _csv(rows, labels, keys)

    escape = _markdown if chosen == "markdown" else _latex
    grid = [["", *map(escape, keys)]]
    grid += [
        [escape(n), *(_cell(r, key) for key in keys)] for n, r in zip(labels, rows, strict=True)
    ]
    signatures = list(dict.fromkeys(_one_line(report.signature) for report in rows))
    if chosen == "markdown":
        head, *body = (f"| {' | '.join(cells)} |" for cells in grid)
        lines = [head, "|---|" + "---:|" * len(keys), *body, "", *(f"    {s}" for s in signatures)]
    else:
        head, *body = (" & ".join(cells) + r" \\" for cells in grid)
        lines = [*(f"% {s}" for s in signatures), rf"\begin{{tabular}}{{l{'r' * len(keys)}}}"]
        lines += [r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def _require_metrics(reports: list[Report], keys: list[str]) -> None:
    for key in keys:
        has_it = [key in report.metrics for report in reports]
        if not any(has_it):
            raise _refusal(f"No report has the metric {key}. Give keys of their metrics.")
        if not all(has_it):
            one, other = (reports[has_it.index(has)].signature for has in (True, False))
            raise _refusal(
                f"The reports were scored differently: {one} has the metric {key}, and {other} does"
                " not. Make a table for each kind, or give metrics that all of them have."
            )


def _refusal(message: str) -> InputError:
    return InputError("tabulate:usage", message)


def _csv(reports: list[Report], labels: list[str], keys: list[str]) -> str:
    bounded = [key for key in keys if any(key in (r.intervals or ()) for r in reports)]
    lines: list[list[object]] = [
        [
            "name",
            *keys,
            *(f"{key} {end}" for key in bounded for end in ("low", "high")),
            "signature",
        ]
    ]
    for label, report in zip(labels, reports, strict=True):
        ends = [end for key in bounded for end in (report.intervals or {}).get(key, (None, None))]
        lines.append([label, *(report.metrics[key] for key in keys), *ends, report.signature])
    return csv_text(lines)


def _cell(report: Report, key: str) -> str:
    value, (low, high) = report.metrics[key], (report.intervals or {}).get(key, (None, None))
    text = "-" if value is None else f"{value:.4f}"
    return text if low is None else f"{text} ({low:.4f}, {high:.4f})"


def _one_line(text: str) -> str:
    return re.sub(r"[\r\n]", " ", text)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]&~$]", r"\\\g<0>", _one_line(text))


def _latex(text: str) -> str:
    def escaped(match: re.Match[str]) -> str:
        return rf"\{_LATEX_NAMES[match[0]]}{{}}" if match[0] in _LATEX_NAMES else rf"\{match[0]}"

    return re.sub(r"[\\~^<>|\[*&%$#_{}]", escaped, _one_line(text))
