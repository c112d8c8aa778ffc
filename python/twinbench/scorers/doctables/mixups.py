"""Note a prediction whose cells are right, but on other pages or in other places."""

from __future__ import annotations

from typing import Any

import numpy as np

from twinbench.core.groups import Ints, expand
from twinbench.core.run import Run
from twinbench.kit.mixups import Hits, best_reading
from twinbench.scorers.doctables.candidates import Candidates

_SUM_PRIME = 4_194_301
_CHARACTERS_USED = 40


def note_mixups(found: Candidates, names: list[str], run: Run) -> None:
    """Try each reading of the catalog. A true table is hit if most of its texts are in place."""
    cells, true_count = found.cells, found.counts[:, 0].sum()
    if not (run.has("markup-compared") or run.options["split_spans"]):
        spanning = np.unique(cells.table[cells.spans.max(axis=1, initial=1) > 1])
        is_flat = found.counts[:, 1].any() and (spanning < true_count).all()
        run.note("no-spans", spanning.size * is_flat, lambda k: names[found.page[spanning[k]]])

    # Shorter names first put page9 before page10.
    rank = np.argsort(np.argsort([len(name) for name in names], kind="stable"))
    text = _checksums(found)
    page, is_true = rank[found.page[cells.table]], cells.table < true_count
    true, pred = np.flatnonzero(is_true & (text > 0)), np.flatnonzero(~is_true & (text > 0))
    filled = np.bincount(cells.table[true], minlength=true_count)

    def keys(own: Ints, pages: Ints, place: Ints) -> Ints:
        # Rows and columns wrap round, which is harmless where the texts must agree too.
        return (
            (pages % len(names) * 64 + place[:, 0] % 64) * 16 + place[:, 1] % 16
        ) * 2**22 + text[own]

    true_keys = keys(true, page[true], cells.place[true])

    def count_hits(pages: int, place: Ints) -> int:
        is_hit = np.isin(true_keys, keys(pred, page[pred] + pages, place))
        return int(
            np.count_nonzero(2 * np.bincount(cells.table[true], is_hit, true_count) > filled)
        )

    given = count_hits(0, cells.place[pred])
    if 3 * given > true_count:
        return

    def hits(reading: dict[str, Any]) -> Hits:
        pages, *shift = reading["shift"]
        place = (cells.place[pred, ::-1] if reading["transposed"] else cells.place[pred]) + shift
        return Hits(count_hits(pages, place), given, count_hits(pages + len(names) // 2, place))

    if best := best_reading(((one, one) for one in run.entry.data["readings"]), hits):
        details = {"reading": best[0]["reading"], "remedy": best[0]["remedy"]}
        run.note("shifted-tables", best[1].other, total=int(true_count), given=given, **details)


def _checksums(found: Candidates) -> Ints:
    """Return a number for the start of each cell's text, less its white space, or 0."""
    cells = found.cells
    cell, index = expand(cells.text_start, np.minimum(cells.text_count, _CHARACTERS_USED))
    cell, index = cell[cells.text[index] > ord(" ")], index[cells.text[index] > ord(" ")]
    place = np.arange(cell.size) - np.searchsorted(cell, cell) + 1
    sums = np.bincount(cell, cells.text[index] * place**3, cells.table.size)
    return np.where(sums > 0, sums % _SUM_PRIME + 1, 0).astype(np.int64)
