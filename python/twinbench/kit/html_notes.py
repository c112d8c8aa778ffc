"""Notes on what the texts hold that is left out of their scores, or lowers them unseen."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from twinbench.core.groups import Bools, Floats
from twinbench.core.notes import Note
from twinbench.core.run import Run
from twinbench.formats.markdown import count_pipe_tables
from twinbench.kit.html_cells import trimmed
from twinbench.kit.html_tables import Data, either_side, first_tables
from twinbench.kit.items import NOISE

_FORMS = {
    "OTSL": r"<(?:fcel|ecel|ched)>",
    "LaTeX": r"\\begin\{(?:tabular|longtable|array)",
    "HTML with no table tag": r"<t[rdh][\s>]",
    "JSON": r'^\s*+(?:```\w*+\s*+)?[\[{]\s*+[\[{"]',
}
_SEPARATORS = {"tab-separated text": "\t", "Markdown with no rule line": "|", "CSV": ",;"}
_FENCE_OR_SENTENCE = re.compile(r"^```|[.!?:]\s*+$", re.ASCII)

# The other notes and quirks come with most imperfect pairs, or say what a score of 0 says.
_WARNED_NOTES = {
    *("set-aside", "several-tables", "other-form", "escaped-html", "no-true-table", "odd-spans"),
    *("padded-cells", "no-text", "no-true-text", "other-entities", "dropped-cdata"),
    "no-boxes",
}
_WARNED_UNDER_PUBLISHED = {
    *("bare-table-zero", "markdown-not-read", "th-not-a-cell", "many-inline-tags"),
    *("tables-stacked", "read-as-xml", "popular-characters", "cells-outside-rows"),
}
WARNED = {
    "published": frozenset(_WARNED_NOTES | _WARNED_UNDER_PUBLISHED),
    "strict": frozenset(_WARNED_NOTES),
}


def note_reading(data: Data, reads_text: bool, run: Run) -> None:
    """Note what holds under both protocols. `reads_text` says whether cells' texts are scored."""
    names, markup, documents = data.names, data.markup, data.as_markdown
    roots = first_tables(markup, documents)
    has_table = roots >= 0
    run.note("missing-tables", ~data.answered, names, total=len(names))
    if np.count_nonzero(markup.has_other_entity):
        run.note("other-entities", either_side(markup.has_other_entity[documents], run), names)
    if run.notes.keeps("unclosed-tables"):
        is_unclosed = markup.holds(roots, markup.is_left_open)
        run.note("unclosed-tables", either_side(is_unclosed, run), names)
    if run.notes.keeps("outside-cells"):
        has_stray_text = has_table & data.text_counts.has_stray[documents]
        run.note("outside-cells", either_side(has_stray_text, run), names)
    if np.count_nonzero(has_table) < has_table.size:
        _note_no_table(data, ~has_table, run)
    _note_several_tables(data, run)
    if reads_text:
        _note_no_text(data, run)


def note_padding(
    data: Data, values: Floats, values_of: Callable[[Data, Run], Floats], run: Run
) -> None:
    """Give the mean of `values` that trimming would bring, if a table's cells are mostly padded.

    Real tables have the odd padded cell, and scoring all those again would double the time.
    """
    counts = data.text_counts
    if not np.count_nonzero(counts.padded):
        return
    is_padded = (2 * counts.padded > counts.filled)[data.as_markdown].any(axis=1)
    rows = np.flatnonzero(is_padded & (values < 1 - NOISE))
    if not rows.size:
        return
    part = replace(
        data,
        names=[data.names[k] for k in rows],
        markup=trimmed(data.markup),
        as_html=data.as_html[rows],
        as_markdown=data.as_markdown[rows],
        as_xml=data.as_xml[rows],
    )
    gain = values_of(part, run.aside()) - values[rows]
    # The noise makes both languages round a tie the same way.
    mean = (values.sum() + gain.sum()) / values.size + NOISE
    run.note("padded-cells", np.abs(gain) > NOISE, part.names, mean=f"{mean:.4f}")


def warn_of(notes: Sequence[Note], protocol: str) -> None:
    """Warn a caller who scores pairs, and sees no report, of what decides their scores."""
    for note in notes:
        if note.code in WARNED[protocol]:
            warnings.warn(note.message, stacklevel=4)


def _note_no_table(data: Data, lacks_table: Bools, run: Run) -> None:
    run.note("no-table", lacks_table[:, 1] & data.answered, data.names)
    if not run.is_check:
        run.note("no-true-table", lacks_table[:, 0], data.names)
    documents = data.as_html[lacks_table & [not run.is_check, True]].tolist()
    escaped = [k // 2 for k in documents if k % 2 and "&lt;table" in data.texts[k]]
    run.note("escaped-html", len(escaped), lambda k: data.names[escaped[k]])
    forms = {k: form for k in documents if (form := _form_of(data.texts[k]))}
    if forms:
        first = min(forms)
        run.note("other-form", len(forms), first=_text_name(data, first), form=forms[first])


def _form_of(text: str) -> str:
    """Name the form of a text that looks like a table, but not one in HTML or Markdown."""
    for form, pattern in _FORMS.items():
        if re.search(pattern, text, re.ASCII):
            return form
    lines = re.sub(r'"[^"]*+"', "quoted", text).split("\n")
    rows = [line for line in lines if line.strip(" \t\r") and not _FENCE_OR_SENTENCE.search(line)]
    for form, separators in _SEPARATORS.items():
        for separator in separators:
            counts = {row.count(separator) for row in rows}
            if len(rows) > 1 and len(counts) == 1 and 0 not in counts:
                return form
    return ""


def _note_several_tables(data: Data, run: Run) -> None:
    """A check counts the truth's too: no prediction could get a sound score against those."""
    in_html = zip(data.texts, data.text_counts.tables.tolist(), strict=False)
    counts = [count + count_pipe_tables(text) for text, count in in_html]
    if tables := sum(count for count in counts if count > 1):
        has_several = [count > 1 for count in counts]
        run.note("several-tables", has_several, lambda k: _text_name(data, k), tables=tables)


def _note_no_text(data: Data, run: Run) -> None:
    counts, documents = data.text_counts, data.as_markdown
    if np.count_nonzero(counts.filled) == counts.filled.size:
        return
    has_text = counts.filled[documents] > 0
    is_blank = (counts.cells[documents] > 0) & ~has_text
    run.note("no-text", is_blank[:, 1] & (has_text[:, 0] | (not run.has_labels)), data.names)
    run.note("no-true-text", is_blank[:, 0] & has_text[:, 1] & (not run.is_check), data.names)


def _text_name(data: Data, document: int) -> str:
    return f"the {('truth', 'prediction')[document % 2]} for {data.names[document // 2]}"
