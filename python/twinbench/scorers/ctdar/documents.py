"""Read cTDaR's XML, which is the same for ground truth and results."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.xml import Element, parse_xml, to_numbers
from twinbench.kit.polygons import LARGEST_COORDINATE
from twinbench.kit.spans import LARGEST_INDEX
from twinbench.kit.xml_cells import misnamed_ends
from twinbench.scorers.ctdar.layout import Layout, Shapes, make_layout

MALFORMED = "twinbench:xml:malformed"


@dataclass
class _Found:
    """Tables or cells as their text, so that no parsed document has to stay in memory."""

    owner: list[int] = field(default_factory=list)
    line: list[int | None] = field(default_factory=list)
    points: list[str | None] = field(default_factory=list)

    def add(self, elements: list[Element], owner: int) -> list[Element | None]:
        """Record elements, and return the Coords that outline them."""
        # The first child is nearly always the one, and far quicker to reach than to search for.
        outlines = [
            first
            if len(one) and (first := one[0]).tag == "Coords"
            else next(one.iter("Coords"), None)
            for one in elements
        ]
        self.owner += [owner] * len(elements)
        self.line += [one.sourceline for one in elements]
        self.points += [None if coords is None else coords.get("points") for coords in outlines]
        return outlines


def read_documents(
    sources: list[str],
    content_of: Callable[[int], bytes],
    with_cells: bool,
    run: Run,
    lenient: bool = False,
) -> tuple[Layout, dict[int, InputError]]:
    """Return the layout of these pages, and what is wrong with those that cannot be parsed.

    A page past a limit, or whose gzip is damaged, is set aside. If `lenient`, a malformed one is
    left to the caller.
    """
    tables, cells, faults = _Found(), _Found(), {}
    indices: list[str | None] = []
    with progress("Reading pages", len(sources)) as advance:
        for page, source in enumerate(sources):
            advance()
            try:
                root = parse_xml(content_of(page), source)
            except InputError as error:
                faults[page] = error
                if not error.identifier.startswith(("twinbench:xml:", "twinbench:archive:")):
                    run.refuse_error(error)
                elif not (lenient and error.identifier == MALFORMED):
                    run.set_aside_error(error)
                continue
            found, before, endless = list(root.iterdescendants("table")), len(tables.owner), []
            outlines = tables.add(found, page)
            for owner, table in enumerate(found if with_cells else (), before):
                own = list(table.iter("cell"))
                cells.add(own, owner)
                for cell in own:
                    row, col = cell.get("start-row"), cell.get("start-col")
                    bottom, right = cell.get("end-row"), cell.get("end-col")
                    indices += (row, col, bottom or row, right or col)
                    if not (bottom and right):
                        endless.append(cell)
            counts = _oddities(root, found, outlines) | {
                "stray-cells": with_cells and _stray_cells(root),
                "misnamed-ends": sum(misnamed_ends(endless)),
            }
            for code in filter(counts.get, counts):
                run.note(code, counts[code], first=source)

    def table_place(k: int) -> str:
        return f"{sources[tables.owner[k]]}, line {tables.line[k]}"

    def cell_place(k: int) -> str:
        return f"{sources[tables.owner[cells.owner[k]]]}, line {cells.line[k]}"

    layout = make_layout(
        sources,
        np.array(tables.owner, np.int64),
        _shapes(tables.points, table_place, run),
        np.array(cells.owner, np.int64),
        _shapes(cells.points, cell_place, run),
        _spans(indices, cell_place, run),
        run,
    )
    return layout, faults


def _oddities(
    root: Element, tables: list[Element], outlines: list[Element | None]
) -> dict[str, int]:
    """Count, by note, where a page's tables may not be read as they were meant."""

    def own_outlines(table: Element) -> int:
        parts = (table, *table.iterchildren("region"))
        return sum(1 for part in parts for _ in part.iterchildren("Coords"))

    def is_nested(table: Element) -> bool:
        return any(outer is not root for outer in table.iterancestors("table"))

    parents = [coords.getparent() for coords in outlines if coords is not None]
    return {
        "other-root": not tables and root.tag != "document",
        "nested-tables": sum(map(is_nested, tables)),
        "more-outlines": sum(own_outlines(table) > 1 for table in tables),
        "outline-of-a-cell": sum(getattr(parent, "tag", "") == "cell" for parent in parents),
    }


def _stray_cells(element: Element) -> int:
    """Count the cells below an element that lie in no table."""
    return sum((one.tag == "cell") + _stray_cells(one) for one in element if one.tag != "table")


def _shapes(texts: list[str | None], place_of: Callable[[int], str], run: Run) -> Shapes:
    if not texts:
        return np.zeros((0, 2)), np.zeros(0, np.int64)
    # NUL cannot occur in XML, so it can end each value.
    joined = "\0".join(["?" if text is None else text for text in texts]) + "\0"
    text = np.frombuffer(joined.encode("ascii", "replace"), np.uint8)
    ends, commas = np.flatnonzero(text == 0), np.flatnonzero(text == ord(","))
    in_word = (text > ord(" ")) & (text != ord(","))
    words = np.flatnonzero(in_word & ~np.roll(in_word, 1))
    values = to_numbers(text.tobytes().decode().replace("\0", " ").replace(",", " ").split())

    def holds(places: Ints) -> Bools:
        return np.diff(np.searchsorted(places, ends, "right"), prepend=0) > 0

    # A value's comma k stands between its numbers 2k and 2k + 1, and no number is left over.
    count, word_count = (np.diff(np.searchsorted(at, ends), prepend=0) for at in (commas, words))
    owner, rank = expand(np.zeros_like(count), count)
    misplaced = np.searchsorted(words, commas) != starts_of(word_count)[owner] + 2 * rank + 1
    too_large = ~(np.abs(values) <= LARGEST_COORDINATE)
    faulty = (word_count != 2 * count) | holds(commas[misplaced]) | holds(words[too_large])

    def message_of(k: int) -> str:
        if texts[k] is None:
            return f"{place_of(k)}: this table or cell has no Coords with points. Give its corners."
        return (
            f"{place_of(k)}: the points of this table or cell must be pairs x,y with blanks between"
            " them, and no larger than 1e9."
        )

    run.set_aside("ctdar:coords", faulty, message_of)
    decimal = np.flatnonzero((text == ord(".")) | (text > ord("9")))
    loose = holds(decimal) | holds(commas[~(in_word[commas - 1] & in_word[commas + 1])])
    run.note("loose-points", loose & ~faulty, place_of)
    run.note("few-points", (count < 3) & ~faulty, place_of)
    return values[np.repeat(~faulty, word_count)].reshape(-1, 2), count * ~faulty


def _spans(indices: list[str | None], place_of: Callable[[int], str], run: Run) -> Floats:
    values = to_numbers(indices).reshape(-1, 4)
    unusable = (values != np.floor(values)) | (np.abs(values) > LARGEST_INDEX)
    faulty = np.asarray(unusable.any(axis=1))
    reason = (
        "a cell needs start-row and start-col. These, end-row and end-col must be whole numbers no"
        " larger than 1e15."
    )
    run.set_aside("ctdar:index", faulty, lambda k: f"{place_of(k)}: {reason}")
    values[faulty] = np.nan
    return values
