"""Measure tables by their adjacency relations: each cell with its next neighbour."""

from __future__ import annotations

import re

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Ints, find_sorted, is_first, opens_run
from twinbench.core.options import Options
from twinbench.kit.matching import pairs_within
from twinbench.kit.spans import Bands, expand_spans
from twinbench.kit.verdicts import DIRECTIONS, RELATION_ERRORS
from twinbench.scorers.icdar13.layout import Data

_BLANKS = b" \t\n\v\f\r"
_NOT_A_WORD = re.compile(r"[^A-Za-z0-9_\n]")


def without_blanks(texts: list[str]) -> str:
    """Return the texts as lines with no other ASCII white space. A no-break space stays."""
    # The byte FF is no part of UTF-8, so it can mark the ends until the newlines are gone.
    joined = b"\xff".join([text.encode(errors="surrogatepass") for text in [*texts, ""]])
    return joined.translate(None, _BLANKS).replace(b"\xff", b"\n").decode(errors="surrogatepass")


def normal_texts(texts: list[str], ignore_chars: int) -> list[str]:
    """Return cell texts as they are compared: without blanks, and in upper case."""
    lines = without_blanks(texts)
    if ignore_chars:
        lines = _NOT_A_WORD.sub("_" if ignore_chars == 1 else "", lines)
    return lines.upper().split("\n")[:-1]


class Relations:
    """The relations of every table. Results are numbered after the true tables."""

    def __init__(self, data: Data, options: Options) -> None:
        truth, results = data.truth.tables, data.results
        self._data, self._truth_count = data, truth.file.size
        self._document = np.r_[data.truth.document[truth.file], results.file]
        sources = [side.sources[file] for side in (truth, results) for file in side.file]
        texts = normal_texts(truth.cell_text + results.cell_text, options["ignore_chars"])
        self._words = list(dict.fromkeys(["", *texts]))
        word_of = {word: k for k, word in enumerate(self._words)}
        word = np.array([word_of[text] for text in texts], np.int64)

        exists = word > 0
        table = np.r_[truth.cell_table, results.cell_table + self._truth_count][exists]
        spans = np.vstack([truth.cell_span, results.cell_span])[exists]
        direction, first, second, blanks = _neighbours(table, spans, sources)
        self._table = table[first]
        self._fields = (direction, word[exists][first], word[exists][second], blanks)

        # The k-th copy of a relation in a table is an item of its own, so that the overlap of
        # two multisets is the number of items that they share.
        relation = _numbered(self._document[self._table], *self._fields)
        self._item = _numbered(relation, _copy_numbers(_numbered(self._table, relation)))
        size = np.bincount(self._table, minlength=self._document.size)
        self.truth_size, self.result_size = np.split(size, [self._truth_count])
        self.truth_scored, self.result_scored = np.split(size >= 0, [self._truth_count])

    def overlaps(self, truth: Ints, result: Ints) -> Ints:
        """Return how many relations each pair of tables shares."""
        is_truth, tables = self._table < self._truth_count, self._document.size
        left, right = pairs_within(self._item[is_truth], self._item[~is_truth])
        shared = self._table[is_truth][left] * tables + self._table[~is_truth][right]
        pairs, counts = np.unique(shared, return_counts=True)
        return np.append(counts, 0)[find_sorted(truth * tables + result + self._truth_count, pairs)]

    def differences(self, truth: Ints, result: Ints) -> Table:
        """List the relations that one side of each pair lacks; -1 is no table."""
        sides = np.column_stack([truth, np.where(result < 0, -1, result + self._truth_count)])
        side, relation = pairs_within(sides.ravel(), self._table)
        alone = _unpaired(_numbered(side // 2, self._item[relation]))
        side, relation = side[alone], relation[alone]
        table = self._table[relation]
        numbers = np.r_[self._data.truth.tables.number, self._data.results.number]
        direction, first, second, blanks = (column[relation] for column in self._fields)
        return {
            "document": [self._data.truth.documents[k] for k in self._document[table]],
            "kind": [RELATION_ERRORS[k] for k in side % 2],
            "table": numbers[table],
            "direction": [DIRECTIONS[k] for k in direction],
            "first": [self._words[k] for k in first],
            "second": [self._words[k] for k in second],
            "blanks": blanks,
        }


def _neighbours(table: Ints, spans: Ints, sources: list[str]) -> Ints:
    slots = expand_spans(table, spans, sources.__getitem__)
    # Where cells overlap, the later one holds the slot.
    visible = is_first((slots.row * slots.cols.start.size + slots.col)[::-1])[::-1]
    cell, row, col = slots.cell[visible], slots.row[visible], slots.col[visible]
    across, down = _along(cell, row, col, slots.cols), _along(cell, col, row, slots.rows)
    direction = np.repeat([0, 1], [across.shape[1], down.shape[1]])
    return np.vstack([direction, np.hstack([across, down])])


def _along(cell: Ints, line: Ints, place: Ints, bands: Bands) -> Ints:
    order = np.lexsort((place, line))
    cell, line, place = cell[order], line[order], place[order]
    step = np.flatnonzero((line[1:] == line[:-1]) & (cell[1:] != cell[:-1]))
    step = step[is_first(cell[step] * (cell.max(initial=0) + 1) + cell[step + 1])]
    blanks = bands.start[place[step + 1]] - bands.stop[place[step]]
    return np.array([cell[step], cell[step + 1], blanks])


def _numbered(*columns: Ints) -> Ints:
    """Give equal rows the same number."""
    order = np.lexsort(columns)
    numbers = np.empty_like(order)
    numbers[order] = np.cumsum(opens_run(*(column[order] for column in columns))) - 1
    return numbers


def _copy_numbers(keys: Ints) -> Ints:
    order = np.argsort(keys, kind="stable")
    copies = np.empty_like(order)
    copies[order] = np.arange(keys.size) - np.searchsorted(keys[order], keys[order])
    return copies


def _unpaired(keys: Ints) -> Bools:
    return np.equal(np.bincount(keys)[keys], 1)
