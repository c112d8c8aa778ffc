"""Measure tables by their adjacency relations: each cell with its next neighbour.

The naive twins are `relations` and `overlap` in tests/naive/icdar13.py.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Ints, find_sorted, is_first, opens_run, place_in_run
from twinbench.core.run import Run
from twinbench.kit.matching import pairs_within
from twinbench.kit.spans import Bands, expand_spans
from twinbench.kit.verdicts import DIRECTIONS, RELATION_ERRORS
from twinbench.scorers.icdar13.layout import Measure, without_blanks
from twinbench.scorers.icdar13.reading import Data

_NOT_A_WORD = re.compile(r"[^A-Za-z0-9_\n]")


@dataclass(frozen=True)
class _Relations:
    """The relations of every table. Predicted tables are numbered after the true ones."""

    document: Ints
    table: Ints
    fields: tuple[Ints, ...]  # direction, first word, second word, blanks
    item: Ints  # equal for two relations that count as shared
    words: list[str]


def measure_relations(data: Data, run: Run) -> Measure:
    """Count each table's relations. A cell whose text is left empty does not exist."""
    truth, pred = data.truth.layout, data.pred
    table_document = np.r_[data.truth.document[truth.file], pred.file]
    texts = normal_texts(truth.cell_text + pred.cell_text, run.options["ignore_chars"])
    word_of = {word: k for k, word in enumerate(dict.fromkeys(["", *texts]))}
    word = np.array([word_of[text] for text in texts], np.int64)
    exists = word > 0
    all_tables = np.r_[truth.cell_table, pred.cell_table + truth.file.size]
    cell_table = all_tables[exists]
    spans, word = np.vstack([truth.cell_span, pred.cell_span])[exists], word[exists]

    found, covered = _neighbours(cell_table, spans)
    no_text = np.bincount(all_tables, minlength=table_document.size) > 0
    no_text[cell_table] = False
    for code, tables in (
        ("covered-cells", cell_table[covered]),
        ("no-text", np.flatnonzero(no_text)),
    ):
        documents = table_document[tables[tables >= truth.file.size]]
        run.note(code, documents.size, [data.truth.documents[k] for k in documents[:1]])

    direction, first, second, blanks = found.T
    table, fields = cell_table[first], (direction, word[first], word[second], blanks)
    document = table_document[table]
    # Two tables share a relation as often as both have it. So the k-th copy of a relation in a
    # table is an item of its own, and the overlap is the number of items in both.
    relation = _numbered(document, *fields)
    item = _numbered(relation, _copy_numbers(_numbered(table, relation)))
    relations = _Relations(document, table, fields, item, list(word_of))

    size = np.bincount(table, minlength=table_document.size)
    return Measure(
        size=size,
        is_scored=np.ones(size.size, bool),
        overlaps=partial(_overlaps, relations, data),
        differences=partial(_differences, relations, data),
    )


def normal_texts(texts: list[str], ignore_chars: int) -> list[str]:
    """Return cell texts as they are compared: without blanks, and in upper case."""
    lines = without_blanks(texts)
    if ignore_chars:
        lines = _NOT_A_WORD.sub("_" if ignore_chars == 1 else "", lines)
    return lines.upper().split("\n")[:-1]


def _neighbours(table: Ints, spans: Ints) -> tuple[Ints, Ints]:
    """Return a row (direction, first cell, second cell, blanks) for each relation.

    Along each row and down each column, two successive occupied positions of different cells give
    a relation, with the number of empty positions between them. Two cells relate once in each
    direction. Where cells overlap, the later one holds the position; the cells that lose
    one are returned too.
    """
    slots = expand_spans(table, spans)
    visible = is_first((slots.row * slots.cols.start.size + slots.col)[::-1])[::-1]
    cell, row, col = slots.cell[visible], slots.row[visible], slots.col[visible]
    found = [_along(0, cell, row, col, slots.cols), _along(1, cell, col, row, slots.rows)]
    return np.vstack(found), np.unique(slots.cell[~visible])


def _along(direction: int, cell: Ints, line: Ints, place: Ints, bands: Bands) -> Ints:
    order = np.lexsort((place, line))
    cell, line, place = cell[order], line[order], place[order]
    step = np.flatnonzero((line[1:] == line[:-1]) & (cell[1:] != cell[:-1]))
    step = step[is_first(cell[step] * (cell.max(initial=0) + 1) + cell[step + 1])]
    blanks = bands.start[place[step + 1]] - bands.stop[place[step]]
    return np.column_stack([np.full(step.size, direction), cell[step], cell[step + 1], blanks])


def _overlaps(relations: _Relations, data: Data, truth: Ints, pred: Ints) -> Ints:
    truth_count = data.truth.layout.file.size
    is_true, count = relations.table < truth_count, truth_count + data.pred.file.size
    left, right = pairs_within(relations.item[is_true], relations.item[~is_true])
    shared = relations.table[is_true][left] * count + relations.table[~is_true][right]
    pairs, counts = np.unique(shared, return_counts=True)
    return np.append(counts, 0)[find_sorted(truth * count + pred + truth_count, pairs)]


def _differences(relations: _Relations, data: Data, truth: Ints, pred: Ints) -> Table:
    layout = data.truth.layout
    # The tables of all pairs in one list, in which a true one has an even place.
    tables = np.column_stack([truth, np.where(pred < 0, -1, pred + layout.file.size)]).ravel()
    place, relation = pairs_within(tables, relations.table)
    item_of_pair = _numbered(place // 2, relations.item[relation])
    alone = np.bincount(item_of_pair)[item_of_pair] == 1
    place, relation = place[alone], relation[alone]
    direction, first, second, blanks = (column[relation] for column in relations.fields)
    return {
        "document": [data.truth.documents[k] for k in relations.document[relation]],
        "kind": [RELATION_ERRORS[k] for k in place % 2],
        "table": np.r_[layout.number, data.pred.number][relations.table[relation]],
        "direction": [DIRECTIONS[k] for k in direction],
        "first": [relations.words[k] for k in first],
        "second": [relations.words[k] for k in second],
        "blanks": blanks,
    }


def _numbered(*columns: Ints) -> Ints:
    """Give equal rows the same number."""
    order = np.lexsort(columns)
    numbers = np.empty_like(order)
    numbers[order] = np.cumsum(opens_run(*(column[order] for column in columns))) - 1
    return numbers


def _copy_numbers(keys: Ints) -> Ints:
    """Number the occurrences of each key, from 0."""
    order = np.argsort(keys, kind="stable")
    copies = np.empty_like(order)
    copies[order] = place_in_run(keys[order])
    return copies
