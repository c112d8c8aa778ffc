"""Write a table's numbers in a format, in which users' text stays text."""

from __future__ import annotations

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from twinbench.analysis.sheets import Cell, Sheet
from twinbench.core.layout import aligned
from twinbench.formats.output import csv_text

_USUAL_DECIMALS = 4
_GUARD_DIGITS = 8
_LATEX_NAMES = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "[": "lbrack",
    "*": "textasteriskcentered",
    "`": "textasciigrave",
}


@dataclass(frozen=True)
class Digits:
    """How numbers are shown."""

    percent: bool = False
    decimals: int | None = None  # None is four, or all of them in CSV


def as_csv(sheet: Sheet, digits: Digits) -> str:
    """Return the numbers, with the ends of any intervals in columns of their own."""

    def number(cell: Cell, value: float | None) -> float | None:
        if value is None or digits.decimals is None or cell.role == "p":
            return value
        return float(_number(cell, value, digits))

    def score(cell: Cell) -> float | None:
        is_raw = cell.value is None and digits.decimals is None
        return cell.stand_in if is_raw else number(cell, cell.value)

    columns = [*zip(sheet.headings, zip(*sheet.cells, strict=True), strict=True)]
    scores = [(name, [*map(score, cells)]) for name, cells in columns]
    ends = [
        (f"{name} {end}", [number(cell, cell.ends[k]) for cell in cells])
        for name, cells in columns
        if any(cell.ends[0] is not None for cell in cells)
        for k, end in enumerate(("low", "high"))
    ]
    headings, contents = zip(*sheet.before, *scores, *ends, *sheet.after, strict=True)
    return csv_text([headings, *zip(*contents, strict=True)])


def as_text(sheet: Sheet, digits: Digits) -> str:
    """Return aligned columns, which have no bold."""
    grid = _grid(sheet, digits, str, "{}")
    return "\n".join([aligned(grid), "", *_footnotes(sheet, digits), ""])


def as_markdown(sheet: Sheet, digits: Digits) -> str:
    """Return a table with pipes, and the footnotes as a block of code."""
    head, *body = (f"| {' | '.join(row)} |" for row in _grid(sheet, digits, _markdown, "**{}**"))
    notes = [f"    {line}" for line in _footnotes(sheet, digits)]
    return "\n".join([head, "|---|" + "---:|" * len(sheet.headings), *body, "", *notes, ""])


def as_latex(sheet: Sheet, digits: Digits) -> str:
    """Return a tabular for booktabs, with the footnotes as comments above it."""
    grid = _grid(sheet, digits, _latex, r"\textbf{{{}}}", minus="$-$")
    head, *body = (" & ".join(row) + r" \\" for row in grid)
    if sheet.closing:
        body.insert(-sheet.closing, r"\midrule")
    lines = [f"% {line}" for line in _footnotes(sheet, digits)]
    lines += [rf"\begin{{tabular}}{{l{'r' * len(sheet.headings)}}}", r"\toprule", head, r"\midrule"]
    return "\n".join([*lines, *body, r"\bottomrule", r"\end{tabular}", ""])


def as_html(sheet: Sheet, digits: Digits) -> str:
    """Return a table for a notebook, and the footnotes."""
    head, *body = _grid(sheet, digits, html.escape, "<b>{}</b>")
    rows = "".join(
        f"<tr><th>{label}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for label, *cells in body
    )
    headings = "".join(f"<th>{heading}</th>" for heading in head)
    notes = "<br>".join(map(html.escape, _footnotes(sheet, digits)))
    table = f"<table><thead><tr>{headings}</tr></thead><tbody>{rows}</tbody></table>"
    return f"{table}<p><small>{notes}</small></p>"


def _grid(
    sheet: Sheet, digits: Digits, escape: Callable[[str], str], bold: str, minus: str = "-"
) -> list[list[str]]:
    def merit(cell: Cell) -> float:
        # By the digits shown, since a reader cannot see why one of two equal numbers is bold.
        return cell.sense * float(_number(cell, cell.value or 0, digits))

    merits: dict[str, list[float]] = {}
    for cell in (cell for row in sheet.cells for cell in row):
        if cell.sense and cell.value is not None:
            merits.setdefault(cell.rivals, []).append(merit(cell))

    def text(cell: Cell) -> str:
        rivals = merits.get(cell.rivals, [])
        is_best = len(rivals) > 1 and merit(cell) == max(rivals)
        return _cell_text(cell, digits, bold if is_best else "{}", minus)

    head = [escape(_one_line(heading)) for heading in [sheet.corner, *sheet.headings]]
    rows = zip(sheet.labels, sheet.cells, strict=True)
    return [head, *([escape(_one_line(label)), *map(text, cells)] for label, cells in rows)]


def _footnotes(sheet: Sheet, digits: Digits) -> list[str]:
    quoted = [f"{words} {_cell_text(cell, digits, '{}', '-')}" for words, cell in sheet.quoted]
    return [*map(_one_line, quoted + sheet.footnotes)]


def _cell_text(cell: Cell, digits: Digits, wrapping: str, minus: str) -> str:
    if cell.value is None:
        return "-"
    value, *ends = (
        _number(cell, number, digits).replace("-", minus)
        for number in (cell.value, *cell.ends)
        if number is not None
    )
    return wrapping.format(value) + (f" ({', '.join(ends)})" if ends else "")


def _number(cell: Cell, value: float, digits: Digits) -> str:
    decimals = _USUAL_DECIMALS if digits.decimals is None else digits.decimals
    if cell.role == "p":
        # No p-value is 0, so a small one shows its first digit.
        decimals = max(_USUAL_DECIMALS, -math.floor(math.log10(value or 1)))
    elif cell.percent is not None:
        value *= cell.percent if digits.percent else 1
    elif value == int(value):
        decimals = 0  # a count
    # The last bits depend on the order of a sum, and must not decide which way a half goes.
    text = f"{round(value, decimals + _GUARD_DIGITS):z.{decimals}f}"
    return f"+{text}" if cell.role == "change" and float(text) > 0 else text


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", text)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]&~$]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    def escaped(match: re.Match[str]) -> str:
        return rf"\{_LATEX_NAMES[match[0]]}{{}}" if match[0] in _LATEX_NAMES else rf"\{match[0]}"

    # TeX would join two hyphens into a dash.
    return re.sub("-(?=-)", "-{}", re.sub(r"[\\~^<>|\[*`&%$#_{}]", escaped, text))
