"""Read the store that `twinbench nlvd pack` writes. docs/formulas.md describes its columns."""

from __future__ import annotations

import json
import time
import warnings
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.formats.files import is_file
from twinbench.scorers.nlvd.annotations import source_files
from twinbench.scorers.nlvd.column_file import (
    PACK_AGAIN,
    ColumnFile,
    UnsupportedStoreError,
    checksum,
)

Record = dict[str, Any]

# A smaller file is always compared by content, which costs a few milliseconds.
ALWAYS_READ_BYTES = 2**24
_COARSEST_CLOCK_SECONDS = 2
_READ_BYTES = 2**18  # A checksum can be continued only after a multiple of this.


def store_path(folder: Path, subset: str) -> Path:
    """Return where a subset's store lies."""
    return folder / f"{subset}_region_description.h5"


def open_store(folder: Path, subset: str) -> Store | None:
    """Return the subset's store, or None if the annotation files are to be read."""
    path = store_path(folder, subset)
    if not is_file(path):
        return None
    sources = source_files(folder, subset)
    unusable: InputError
    try:
        file = ColumnFile(path)
    except UnsupportedStoreError as error:
        unusable = error
    else:
        if file.header["subset"] != subset:
            raise file.damaged()
        changed = first_changed(sources, file.header["sources"])
        if changed is None:
            return Store(file)
        message = f"{path} is stale: it was not made from the present {changed.name}."
        if "regions" not in sources:
            message += " Put back the region file, which is missing."
        unusable = InputError("nlvd:storeStale", f"{message} {PACK_AGAIN}.")
    if "regions" not in sources:
        raise unusable
    warnings.warn(f"{unusable} The annotation files are read in its place.", stacklevel=2)
    return None


def number_table(records: list[tuple[Any, ...]], width: int) -> Floats:
    """Return records as rows of doubles. True and false, which NumPy takes for 1 and 0, are NaN."""
    table = np.array(records, float).reshape(-1, width)
    for row, column in np.argwhere((table == 0) | (table == 1)).tolist():
        if isinstance(records[row][column], bool):
            table[row, column] = np.nan
    return table


class Store:
    """One subset's annotations, read piecemeal. Every call returns new objects."""

    def __init__(self, file: ColumnFile) -> None:
        self._file = file
        self._fields = list(file.header["plain_record"])
        self._indexes: dict[str, NDArray[Any]] = {}

    def has(self, lists: str) -> bool:
        """Say whether ``level1`` or ``level2`` was packed."""
        return f"{lists}_keys" in self._file.header["columns"]

    def splits(self) -> dict[str, list[int]]:
        """Return the image ids of each subset; nothing if the folder had no splits."""
        return dict(json.loads(self._file.read("splits").tobytes()))

    def outline(self) -> dict[str, Any]:
        """Return the region file's object with None in place of its three maps."""
        return dict(json.loads(self._file.read("outline").tobytes()))

    def images(self) -> list[int]:
        """Return the keys of ``im2rid``."""
        return list(self._index("im2rid_keys").tolist())

    def flat_lists(self, lists: str) -> tuple[Ints, Ints, Ints]:
        """Return the keys, counts and joined ids of ``im2rid``, ``level1`` or ``level2``."""
        bounds = self._index(f"{lists}_bounds").astype(np.int64)
        ids = self._file.read(f"{lists}_ids", 0, int(bounds[-1])).astype(np.int64)
        return self._index(f"{lists}_keys").astype(np.int64), np.diff(bounds), ids

    def id_lists(self, lists: str) -> dict[str, list[int]]:
        """Return the whole map ``im2rid``, ``level1`` or ``level2``."""
        keys, _, ids = self.flat_lists(lists)
        spans = pairwise(self._index(f"{lists}_bounds").tolist())
        return {str(key): ids[a:b].tolist() for key, (a, b) in zip(keys, spans, strict=True)}

    def id_list(self, lists: str, image: int) -> list[int]:
        """Return one image's list in such a map; an empty one if it has none."""
        return list(self._file.read(f"{lists}_ids", *self._span(lists, image)).tolist())

    def regions(self, image: int) -> list[Record]:
        """Return an image's region records, skipping ids that have none."""
        start, stop = self._span("im2rid", image)
        present = self._file.read("region_places", start, stop) >= 0
        return self._records(start, stop, np.flatnonzero(present))

    def rid2r(self) -> dict[str, Record]:
        """Return all region records by region id."""
        places, rows = np.unique(self._file.read("region_places"), return_index=True)
        rows = rows[places >= 0]
        keys = map(str, self._file.read("im2rid_ids")[rows].tolist())
        return dict(zip(keys, self._records(0, self._row_count, rows), strict=True))

    def region_table(self, fields: tuple[str, ...]) -> tuple[NDArray[np.float64], NDArray[Any]]:
        """Return these fields for each region row, and which rows have a record."""
        table = np.empty((self._row_count, len(fields)))
        for k, field in enumerate(fields):
            table[:, k] = self._file.read(f"field{self._fields.index(field)}")
        rows, records = self._odd_records(0, self._row_count)
        if records:
            table[rows] = number_table([*map(itemgetter(*fields), records)], len(fields))
        return table, self._file.read("region_places") >= 0

    def phrase(self, text_id: int | None) -> str | None:
        """Return a phrase, or None for an unknown id."""
        ids = self._index("phrase_ids")
        if text_id is None or not ids.size or text_id > int(ids[-1]):
            return None
        # Searching for a Python int would first convert the whole column.
        row = int(ids.searchsorted(np.uint32(text_id)))
        if ids[row] != text_id:
            return None
        start, stop = self._file.read("phrase_bounds", row, row + 2).tolist()
        return self._file.read_bytes("phrase_text", start, stop).decode(errors="surrogatepass")

    def phrase_columns(self) -> tuple[Ints, Ints, bytes]:
        """Return the sorted text ids, the bounds of their phrases, and those as UTF-8."""
        read = self._file.read
        return self._index("phrase_ids"), read("phrase_bounds"), read("phrase_text").tobytes()

    def tid2p(self) -> dict[str, str]:
        """Return all phrases by text id."""
        rows = np.argsort(self._file.read("phrase_places"))
        text, bounds = self._file.read("phrase_text").tobytes(), self._file.read("phrase_bounds")
        columns = self._index("phrase_ids")[rows], bounds[rows], bounds[rows + 1]
        return {
            str(key): text[start:stop].decode(errors="surrogatepass")
            for key, start, stop in zip(*(column.tolist() for column in columns), strict=True)
        }

    @property
    def _row_count(self) -> int:
        return int(self._file.header["columns"]["region_places"]["count"])

    def _index(self, name: str) -> NDArray[Any]:
        if name not in self._indexes:
            self._indexes[name] = self._file.read(name)
        return self._indexes[name]

    def _span(self, lists: str, image: int) -> tuple[int, int]:
        found = np.flatnonzero(self._index(f"{lists}_keys") == image)
        bounds = self._index(f"{lists}_bounds")
        return (int(bounds[found[0]]), int(bounds[found[0] + 1])) if found.size else (0, 0)

    def _records(self, start: int, stop: int, chosen: Ints) -> list[Record]:
        """Return the records of the rows `start` + `chosen`, all of which lie before `stop`."""
        columns = [
            self._file.read(f"field{k}", start, stop)[chosen].tolist()
            for k in range(len(self._fields))
        ]
        records = [dict(zip(self._fields, row, strict=True)) for row in zip(*columns, strict=True)]
        rows, odd = self._odd_records(start, stop)
        if not odd:
            return records
        by_row = dict(zip((rows - start).tolist(), odd, strict=True))
        return list(map(by_row.get, chosen.tolist(), records))

    def _odd_records(self, start: int, stop: int) -> tuple[Ints, list[Record]]:
        """Return the rows in a range whose records are kept as JSON, and those records."""
        rows = self._index("odd_rows")
        first, last = rows.searchsorted(np.array([start, stop], np.uint32)).tolist()
        span = self._file.read("odd_bounds", first, last + 1)[[0, -1]].tolist()
        text = self._file.read_bytes("odd_text", *span)
        return rows[first:last].astype(np.int64), json.loads(b"[%b]" % text[:-1])


class Stamp(TypedDict):
    """What a store records of a file that it was made from, to tell when it is stale."""

    role: str
    name: str
    bytes: int
    checksum: int
    status: list[int]


def stamp_of(role: str, path: Path) -> Stamp:
    """Describe a file that is about to be read."""
    size, status = _size_and_status(path)
    if size > ALWAYS_READ_BYTES:
        # An edit within the same tick of the file system's clock would leave the times unchanged.
        age = time.time() - max(status[:2])
        time.sleep(min(max(_COARSEST_CLOCK_SECONDS - age, 0), _COARSEST_CLOCK_SECONDS))
    return Stamp(role=role, name=path.name, bytes=size, checksum=_sum_of(path), status=status)


def first_changed(files: dict[str, Path], stamps: list[Stamp]) -> Path | None:
    """Return a file, of those given by role, that is not the one stamped for its role."""
    by_role = {stamp["role"]: stamp for stamp in stamps}
    changed = (path for role, path in files.items() if not _matches(path, by_role.get(role)))
    return next(changed, None)


def _matches(path: Path, stamp: Stamp | None) -> bool:
    size, status = _size_and_status(path)
    if stamp is None or size != stamp["bytes"]:
        return False
    untouched = size > ALWAYS_READ_BYTES and status == stamp["status"]
    return untouched or _sum_of(path) == stamp["checksum"]


def _size_and_status(path: Path) -> tuple[int, list[int]]:
    # Whole seconds are all that Octave sees. An editor can set back mtime, but not ctime.
    status = path.stat()
    return status.st_size, [status.st_mtime_ns // 10**9, status.st_ctime_ns // 10**9, status.st_ino]


def _sum_of(path: Path) -> int:
    total = 0
    try:
        with path.open("rb") as file:
            while block := file.read(_READ_BYTES):
                total = checksum(block, total)
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None
    return total
