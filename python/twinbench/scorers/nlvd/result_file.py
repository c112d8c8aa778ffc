"""Read a result file piece by piece, and note what cannot be used."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.compression import GZIP_MARK
from twinbench.formats.files import PathLike, is_file
from twinbench.formats.text import long_line_message, read_chunks
from twinbench.kernels import scan
from twinbench.kernels.backends import Choice, choose
from twinbench.scorers.nlvd.batches import Batch, rows_in_table, wrong_rows
from twinbench.scorers.nlvd.ids import id_marks
from twinbench.scorers.nlvd.malformed import Salvage, salvage

_MOST_SCANNERS = 4  # They already keep ahead of the one thread that takes their lines.

_Scanned = tuple[bytes, scan.Lines | None]


def file_batches(path: PathLike, run: Run) -> Generator[Batch, None, None]:
    """Yield the headers and the query lines, with what can be read of any malformed ones."""
    choice = choose(run.options["backend"], run.options["threads"])
    lines_before, inside_block, has_image = 0, False, False
    bad_ids, first_fault = 0, ""
    with progress(f"Reading {Path(path).name}", _plain_size(path)) as advance:
        for text, scanned in _scanned_ahead(read_chunks(path, run, may_cut=True), choice):
            chunk = text if scanned else _long_line(text, path, lines_before + 1, run)
            lines = scanned or scan.scan_lines(chunk, 5, choice)
            has_colon = lines.kind >= scan.MALFORMED
            is_header = has_colon & (np.frombuffer(chunk, np.uint8)[lines.start] > ord(" "))
            used = has_colon & (inside_block | np.logical_or.accumulate(is_header))
            is_blank = lines.kind == scan.BLANK
            numbers = range(lines_before + 1, lines_before + 1 + used.size)
            run.note("skipped-lines", ~used & ~is_blank, numbers)
            run.note("blank-lines", is_blank, numbers)

            sound = used & (lines.kind == scan.SOUND) & id_marks(lines.label)
            sound &= ~(is_header & (lines.row_count > 0))
            run.note("decimal-coordinates", lines.fractional_rows[sound].sum())
            batch = _batch_of(lines, is_header, sound)
            if (faulty := np.flatnonzero(used & ~sound)).size:
                spans = np.column_stack([lines.start, np.append(lines.start[1:], len(chunk))])
                saved = salvage(chunk, spans[faulty], choice)
                fault = partial(_fault, path, lines_before + 1 + faulty, saved)
                first_fault = first_fault or fault(0)
                bad_ids = _set_aside(saved, fault, bad_ids, run)
                if bad_ids >= limit("malformed_lines"):
                    raise InputError("limit:faults", _other_kind(path, first_fault))
                batch = _joined(batch, saved, is_header[used], sound[used])
            yield batch
            lines_before += used.size
            inside_block |= bool(used.any())
            has_image |= bool((is_header & sound).any())
            advance(len(chunk))
    if inside_block and not has_image and not run.is_check:
        raise InputError("nlvd:resultLine", first_fault)


def _scanned_ahead(texts: Iterator[bytes], choice: Choice) -> Iterator[_Scanned]:
    """Yield each text with its lines, unless it was cut. Threads scan the next ones meanwhile."""

    def scanned(text: bytes) -> _Scanned:
        is_whole = text.endswith(b"\n")
        return text, scan.scan_lines(text, 5, replace(choice, threads=1)) if is_whole else None

    if choice.threads == 1:
        yield from map(scanned, texts)
        return
    workers, waiting = min(choice.threads, _MOST_SCANNERS), deque[Future[_Scanned]]()
    with ThreadPoolExecutor(workers) as pool:
        try:
            for text in texts:
                waiting.append(pool.submit(scanned, text))
                if len(waiting) > 2 * workers:
                    yield waiting.popleft().result()
        except InputError:
            # Faults are met in the order of the file, however many threads there are.
            yield from (future.result() for future in waiting)
            raise
        yield from (future.result() for future in waiting)


def _plain_size(path: PathLike) -> int | None:
    """Return the size of the text, unless it is compressed or comes through a pipe."""
    if not is_file(path):
        return None
    try:
        with Path(path).open("rb") as file:
            return None if file.read(2) == GZIP_MARK else Path(path).stat().st_size
    except OSError:
        return None  # Reading the text will name the cause.


def _long_line(start: bytes, path: PathLike, number: int, run: Run) -> bytes:
    """Set aside a query line that is past the limit, and return one with a single wrong box."""
    query = re.match(rb"[ \t]+[0-9]+:", start)
    if query is None:
        raise InputError("limit:line", long_line_message(path))
    run.set_aside("limit:line", 1, lambda _: f"{long_line_message(path)} It is line {number}.")
    return query[0] + b" [%g, %g, %g, %g, %g]\n" % tuple(wrong_rows(np.array([np.nan]))[0])


def _batch_of(lines: scan.Lines, is_header: Bools, kept: Bools) -> Batch:
    index, scores = np.flatnonzero(kept), lines.last_numbers
    return Batch(
        is_header=is_header[index],
        ids=lines.label[index].astype(np.int64),
        box_count=lines.row_count[index],
        scores=scores if kept.all() else scores[np.repeat(kept, lines.row_count)],
        rows_of=lambda chosen: lines.rows_of(index[chosen]),
    )


def _fault(path: PathLike, numbers: Ints, saved: Salvage, k: int) -> str:
    return f"{path}, line {numbers[saved.fault_line[k]]}: {saved.fault_text(k)}"


def _set_aside(saved: Salvage, fault: Callable[[int], str], bad_ids: int, run: Run) -> int:
    """Report the faults, up to the limit on bad ids, and return how many of those there now are."""
    so_far = bad_ids + np.cumsum(saved.fault_is_id)
    run.set_aside("nlvd:resultLine", so_far <= limit("malformed_lines"), fault)
    run.note("decimal-coordinates", saved.fractional_rows)
    return int(so_far[-1])


def _other_kind(path: PathLike, first_fault: str) -> str:
    return (
        f"{path} was not read beyond {limit('malformed_lines')} lines without a valid id. If it is"
        f" JSON, name it .json or .jsonl; else write the results with set_results. {first_fault}"
    )


def _joined(batch: Batch, saved: Salvage, is_header: Bools, is_sound: Bools) -> Batch:
    """Put the sound lines and the salvaged ones back in the order of the file."""
    count = _interleaved(is_sound, batch.box_count, saved.box_count)
    place = _interleaved(is_sound, np.arange(batch.ids.size), np.arange(saved.ids.size))

    def rows_of(lines: Ints) -> Floats:
        chosen = is_sound[lines]
        sound = batch.rows_of(place[lines[chosen]])
        others = rows_in_table(saved.rows, saved.box_count, place[lines[~chosen]])
        return _interleaved(np.repeat(chosen, count[lines]), sound, others)

    scores = _interleaved(np.repeat(is_sound, count), batch.scores, saved.rows[:, 4])
    return Batch(is_header, _interleaved(is_sound, batch.ids, saved.ids), count, scores, rows_of)


def _interleaved(marks: Bools, marked: NDArray[Any], others: NDArray[Any]) -> NDArray[Any]:
    joined = np.empty((marks.size, *marked.shape[1:]), marked.dtype)
    joined[marks], joined[~marks] = marked, others
    return joined
