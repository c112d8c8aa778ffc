"""Read cTDaR's XML, which is the same for ground truth and results."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from twinbench._errors import InputError
from twinbench._groups import Ints
from twinbench._notes import Notes
from twinbench.tables._ctdar._layout import Layout, Shapes
from twinbench.tables._polygons import LARGEST_COORDINATE
from twinbench.tables._spans import LARGEST_INDEX
from twinbench.tables._xml import Element, parse_xml, to_numbers


@dataclass
class _Found:
    """Tables or cells as their text, so that no parsed document has to stay in memory."""

    owner: list[int] = field(default_factory=list)
    line: list[int | None] = field(default_factory=list)
    points: list[str | None] = field(default_factory=list)

    def add(self, element: Element, owner: int) -> Element | None:
        """Record an element, and return the Coords that outline it."""
        coords = next(element.iter("Coords"), None)
        self.owner.append(owner)
        self.line.append(element.sourceline)
        self.points.append(None if coords is None else coords.get("points"))
        return coords


def read_documents(
    sources: list[str], contents: Iterable[bytes], with_cells: bool, lenient: bool, notes: Notes
) -> tuple[Layout, dict[int, str]]:
    """Return the layout of these pages and, if `lenient`, what is wrong with the malformed."""
    tables, cells, faults = _Found(), _Found(), {}
    indices: list[str | None] = []
    for page, (source, content) in enumerate(zip(sources, contents, strict=True)):
        try:
            root = parse_xml(content, source)
        except InputError as error:
            if not lenient or error.identifier != "twinbench:xml:malformed":
                raise
            faults[page] = str(error)
            continue
        for table in root.iterdescendants("table"):
            coords = tables.add(table, page)
            parent = None if coords is None else coords.getparent()
            notes.add("outline-of-a-cell", parent is not None and parent.tag == "cell", file=source)
            for cell in table.iter("cell") if with_cells else ():
                cells.add(cell, len(tables.owner) - 1)
                row, col = cell.get("start-row"), cell.get("start-col")
                indices += (row, col, cell.get("end-row") or row, cell.get("end-col") or col)

    def table_place(k: int) -> str:
        return f"{sources[tables.owner[k]]}, line {tables.line[k]}"

    def cell_place(k: int) -> str:
        return f"{sources[tables.owner[cells.owner[k]]]}, line {cells.line[k]}"

    layout = Layout.of(
        sources,
        np.array(tables.owner, np.int64),
        _shapes(tables.points, table_place),
        np.array(cells.owner, np.int64),
        _shapes(cells.points, cell_place),
        _spans(indices, cell_place),
    )
    return layout, faults


def _shapes(texts: list[str | None], place_of: Callable[[int], str]) -> Shapes:
    if None in texts:
        message = f"{place_of(texts.index(None))}: this table or cell has no Coords with points."
        raise InputError("ctdar:coords", message)
    if not texts:
        return np.zeros((0, 2)), np.zeros(0, np.int64)
    # NUL cannot occur in XML, so it can end each value.
    joined = "".join(f"{text}\0" for text in texts).encode("ascii", "replace")
    text = np.frombuffer(joined, np.uint8)
    ends, commas = np.flatnonzero(text == 0), np.flatnonzero(text == ord(","))
    in_word = (text > ord(" ")) & (text != ord(","))
    words = np.flatnonzero(in_word & ~np.roll(in_word, 1))
    values = to_numbers(joined.decode().replace("\0", " ").replace(",", " ").split())

    # Comma k stands between numbers 2k and 2k + 1, and no value has a number left over.
    count = np.searchsorted(commas, ends)
    faulty = np.concatenate(
        [
            ends[np.searchsorted(words, ends) != 2 * count],
            commas[np.searchsorted(words, commas) != 2 * np.arange(commas.size) + 1],
            words[~(np.abs(values) <= LARGEST_COORDINATE)],
        ]
    )
    if faulty.size:
        message = (
            f"{place_of(int(np.searchsorted(ends, faulty.min())))}: the points of this table or"
            " cell must be pairs x,y with blanks between them, and no larger than 1e9."
        )
        raise InputError("ctdar:coords", message)
    return values.reshape(-1, 2), np.diff(count, prepend=0)


def _spans(indices: list[str | None], place_of: Callable[[int], str]) -> Ints:
    values = to_numbers(indices)
    for faulty in np.flatnonzero((values != np.floor(values)) | (np.abs(values) > LARGEST_INDEX)):
        message = (
            f"{place_of(int(faulty) // 4)}: a cell needs start-row and start-col. These, end-row"
            " and end-col must be whole numbers no larger than 1e15."
        )
        raise InputError("ctdar:index", message)
    return values.astype(np.int64).reshape(-1, 4)
