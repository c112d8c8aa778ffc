"""Reports, a comparison or a ranking as a table for a paper or a notebook."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import replace

from twinbench.analysis import group_sheets, sheets, typeset
from twinbench.analysis.compare import Comparison
from twinbench.analysis.lineups import lineup_of
from twinbench.analysis.naming import Reports
from twinbench.analysis.ranking import Ranking
from twinbench.core.catalog import Option
from twinbench.core.layout import MOST_DECIMALS, TABLE_FORMATS
from twinbench.core.options import resolve_options
from twinbench.engine.report import Report

_OPTIONS = [
    Option("format", "text", "", "never", "markdown", TABLE_FORMATS),
    Option("percent", "boolean", "", "never", False),
    Option("decimals", "integer", "", "never", min=0, max=MOST_DECIMALS),
    Option("by_group", "boolean", "", "never", False),
]
_WRITERS = {
    "text": typeset.as_text,
    "csv": typeset.as_csv,
    "markdown": typeset.as_markdown,
    "latex": typeset.as_latex,
}


def tabulate(
    reports: Reports | Comparison | Ranking,
    format: str = "markdown",
    *,
    names: Sequence[str] | None = None,
    metrics: Sequence[str] | None = None,
    percent: bool = False,
    decimals: int | None = None,
    by_group: bool = False,
) -> str:
    """Return a table with a row for each system, and the signatures to cite.

    The best of the values that compare is bold, and intervals show where there are any.

    Args:
        reports: A report, a list of reports, a dict of them by name, a comparison or a ranking.
        format: ``markdown``, ``latex`` (with booktabs), ``text`` or ``csv``.
        names: A name for each system, in the order in which they were given. By default it is what
            tells them apart: the name of the prediction or saved report, or of its folder; the
            protocol; if need be, the options. Reports of one name, scored differently, share a row.
        metrics: The keys of the metrics; by default the headline, and those that options added.
        percent: Show shares in percent. Counts, times and errors stay as they are.
        decimals: By default one with `percent`, else four, or in CSV all.
        by_group: Give a row to each object, class or split, and a column to each system, and close
            with the mean.
    """
    given = {"format": format, "percent": percent, "decimals": decimals, "by_group": by_group}
    chosen = resolve_options(_OPTIONS, given)
    keys = [metrics] if isinstance(metrics, str) else list(metrics or ())
    if not all(isinstance(key, str) for key in keys):
        raise sheets.refusal("Give the metrics as text.")
    if chosen["percent"] and chosen["decimals"] is None:
        chosen["decimals"] = 1
    sheet = _sheet(reports, names, keys, chosen["by_group"], chosen["format"] == "csv")
    return _WRITERS[chosen["format"]](sheet, typeset.Digits(chosen["percent"], chosen["decimals"]))


def notebook_html(source: Report | Comparison | Ranking) -> str:
    """Return the default table, and folded away below it all that printing would show."""
    sheet = _sheet(source, None, [], by_group=False, is_csv=False)
    if isinstance(source, Report):
        notes = [f"note {note.code}: {note.message}" for note in source.notes]
        sheet = replace(sheet, footnotes=sheet.footnotes + notes)
    table = typeset.as_html(sheet, typeset.Digits())
    more = f"<details><summary>More</summary><pre>{html.escape(str(source))}</pre></details>"
    # A notebook would set what stands between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{more}</div>'


def _sheet(
    source: Reports | Comparison | Ranking,
    names: Sequence[str] | None,
    metrics: list[str],
    by_group: bool,
    is_csv: bool,
) -> sheets.Sheet:
    lineup = lineup_of(source, names)
    if by_group and lineup.scored():
        if isinstance(source, Ranking) and not any(m.startswith("published ") for m in metrics):
            # One column for each system, under the protocol that ranks them.
            metrics = [metric.removeprefix("strict ") for metric in metrics]
            lineup = replace(lineup, settings=[""], reports=[row[:1] for row in lineup.reports])
        return group_sheets.by_group(lineup, metrics)
    # A script that reads a ranking counts on both protocols' columns.
    sheet = sheets.by_system(lineup, metrics, keeps_blanks=is_csv and isinstance(source, Ranking))
    if isinstance(source, Comparison):
        return sheets.with_differences(sheet, source)
    if isinstance(source, Ranking):
        before, after = source._csv_columns(None if names is None else lineup.names)
        return replace(sheet, before=before, after=after)
    return sheet
