"""Find the tables in HTML, OTSL and LaTeX that a text holds, as the strict protocol does.

Every search here and in `omnidocbench` takes linear time, since models repeat themselves.
"""

from __future__ import annotations

import re
from bisect import bisect_right

import numpy as np

from twinbench.core.groups import Ints
from twinbench.formats import latex, otsl
from twinbench.formats.characters import white_space
from twinbench.formats.stretches import cut_out, deleted_between, find

HTML, OTSL, LATEX, PIPES, READY = range(5)
"""The forms of a table. A ready one came as cells, and not in a text."""

_NAME_END = r"(?![A-Za-z0-9_:.-])"
_BLANKS = f"[{white_space()}]*+"
_TABLE_TAG = rf"""</?(?ai:table){_NAME_END}(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>?"""
_LAST_PART = re.compile(rf".*<(/?(?:t[dhr]|thead|tbody|tfoot)){_NAME_END}", re.I | re.S | re.A)


def without_reasoning(text: str) -> str:
    """Delete a model's thinking, also where its start or end is missing, and then the comments."""
    answer = re.sub(r"(?s)<think>.*?(?:</think>|\Z)", "", text).rpartition("</think>")[2]
    return deleted_between(answer, "<!--", "-->")


def find_embedded(text: str) -> Ints:
    """Return a row for each table: its start, its stop, its form, and 1 if it lacks its end."""
    tags, (borders, is_latex_end) = find(text, _TABLE_TAG), latex.find_borders(text)
    is_end = np.array([tag[1] == "/" for tag in cut_out(text, tags)], bool)
    blanks = re.compile(_BLANKS + "<")
    opens = ~is_end & np.array([bool(blanks.match(text, k)) for k in tags[:, 1].tolist()], bool)
    starts = [(tags[k, 0], HTML, k) for k in np.flatnonzero(opens).tolist()]
    starts += [(borders[k, 0], LATEX, k) for k in np.flatnonzero(~is_latex_end).tolist()]
    starts += [(start, OTSL, 0) for start in otsl.find_starts(text).tolist()]
    if not starts:
        return np.zeros((0, 4), np.int64)
    marks = {
        HTML: np.column_stack([tags, is_end]).tolist(),
        LATEX: np.column_stack([borders, is_latex_end]).tolist(),
    }
    fences = [*find(text, "^ *+```")[:, 0].tolist(), len(text) + 1]
    otsl_ends = [*otsl.find_ends(text).tolist(), len(text) + 1]

    found, done = [], 0
    for start, form, k in sorted(starts):
        if start >= done:
            limit = min(fences[bisect_right(fences, start)], len(text))
            if form == OTSL:
                end = otsl_ends[bisect_right(otsl_ends, start)]
                done, is_closed = min(end, limit), end <= limit
            else:
                done, is_closed = _end(text, marks[form], k, limit, form == HTML)
            found.append((start, done, form, not is_closed))
    return np.array(found, np.int64)


def _end(text: str, marks: list[list[int]], k: int, limit: int, is_html: bool) -> tuple[int, bool]:
    """Follow the nesting from mark `k`. Return where its table stops, and if an end closes it."""
    depth = 1
    for n in range(k + 1, len(marks)):
        start, stop, is_end = marks[n]
        if stop > limit:
            break
        if is_html and depth == 1 and not is_end:
            last = _LAST_PART.match(text, marks[n - 1][1], start)
            is_in_cell = last[1].lower() in ("td", "th") if last else n > k + 1
            if not is_in_cell:
                return start, False
        depth += -1 if is_end else 1
        if not depth:
            return stop, True
    return limit, False
