"""Score many predictions against one ground truth, in local processes or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from twinbench.analysis.ranking import PROTOCOLS, Ranking, Row, ranked
from twinbench.analysis.sheets import intervals_of
from twinbench.core import catalog, metric_keys
from twinbench.core.errors import InputError
from twinbench.core.options import Options, resolve_options
from twinbench.core.origin import Origin
from twinbench.core.progress import Advance, leave_bars_to_parent, progress
from twinbench.core.registry import register
from twinbench.core.workers import end_with_parent
from twinbench.engine.evaluation import Reading
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.kernels.backends import core_count

_Task = Callable[[str], Row]
_Results = Iterator[tuple[int, Row]]

_DIED = "The process that scored it died, perhaps for lack of memory."
_CONNECT_SECONDS = 10
_REDRAW_SECONDS = 0.25


def sweep(
    benchmark: str,
    preds: Iterable[PathLike],
    gt: PathLike,
    *,
    rank_by: str | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Ranking:
    """Score many predictions under both protocols, and rank them by ``strict``.

    Under ``strict`` a skipped item is a miss, so leaving out hard items never wins. A prediction
    that cannot be scored is a row with its error, and costs no other row. Each row has the
    notes that would fail a check, and those that count what its score leaves out.

    Args:
        benchmark: One of `benchmarks()`.
        preds: The paths of the predictions.
        gt: The path of the ground truth.
        rank_by: A metric's key; by default the benchmark's first headline metric.
        scheduler: The address of a Dask scheduler whose workers have twinbench and see the same
            paths. By default the work is shared among `threads` local processes.
        **options: As for `evaluate`, less ``protocol``.
    """
    entry = catalog.entry(benchmark)
    given = [preds] if isinstance(preds, str | os.PathLike) else list(preds)
    are_paths = all(isinstance(path, str | os.PathLike) for path in [*given, gt])
    if not given or not are_paths or options.get("protocol"):
        message = "Give a sweep one or more paths, and no protocol: it scores under both."
        raise InputError("sweep:usage", message)
    names = [os.fspath(path) for path in given]
    folder = Origin().folder  # A worker may have another current folder.
    resolved = resolve_options(entry.options, options)
    cores = resolved["threads"] or core_count()
    workers = min(cores, len(names))
    if scheduler is None:
        resolved["threads"] = cores // workers
    task = partial(_row, entry, folder, os.fspath(gt), resolved, rank_by)

    rows: list[Row] = [{} for _ in names]
    with progress("Scoring", len(names)) as advance:
        if scheduler:
            results = _on_dask(task, names, scheduler)
        else:
            results = _in_processes(task, names, workers, advance)
        for k, row in results:
            rows[k] = {"pred": names[k], **row}
            advance()
    return ranked(entry.name, rows)


def _row(
    entry: catalog.Entry, folder: str, gt: str, options: Options, rank_by: str | None, pred: str
) -> Row:
    row = _failed(None)
    try:
        if entry.file:
            # A cluster's workers do not inherit this process's environment.
            register(entry.file)
        reading = Reading.of(entry.name, pred, gt, options, folder)
        row["answered"], row["total"] = reading.coverage()
        # Strict comes first, so that the row keeps its rank if only published cannot run.
        for protocol in PROTOCOLS:
            report = reading.report(protocol)
            keys = [rank_by, *report._columns()] if rank_by else report._columns()
            if report.metrics.get(keys[0]) is None:
                return _failed(f"It has no metric {keys[0]} to rank by.")
            row["reports"][protocol] = _lightened(report)
            row[protocol] = {key: report.metrics[key] for key in keys}
            row["signature"] = row["signature"] or report.signature
            shown = entry.in_sweep - {note["code"] for note in row["notes"]}
            row["notes"] += [asdict(note) for note in report.notes if note.code in shown]
    except InputError as error:
        row["error"] = str(error)
    except Exception as error:
        row["error"] = f"{type(error).__name__}: {error}"
    return row


def _lightened(report: Report) -> Report:
    """Keep only what `tabulate` may ask for, since the rest is as large as the prediction."""
    groups = metric_keys.paper(catalog.entry(report.benchmark))["groups"]
    tables = {groups["table"]: report.table(groups["table"]).copy} if groups else {}
    intervals = intervals_of(report, list(report.metrics)) or None
    return replace(report, intervals=intervals, _tables=tables.copy)


def _failed(error: str | None) -> Row:
    blank = dict.fromkeys(["rank", "answered", "total", *PROTOCOLS, "signature"])
    return {**blank, "error": error, "notes": [], "reports": {}}


def _start_worker(parent: int) -> None:
    # Ctrl-C reaches the workers too, and an idle one would print a traceback. The pool ends them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    leave_bars_to_parent()
    end_with_parent(parent)


def _new_pool(workers: int) -> Any:
    # Unlike the standard pool, loky's does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    # The first pool starts a process that tidies up after the others, with our warning options.
    # Ctrl-C leaves it the locks of any pool that a worker had, which is no cause for a warning.
    sys.warnoptions.append("ignore:::loky.backend.resource_tracker")
    try:
        return ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(os.getpid(),))
    finally:
        sys.warnoptions.pop()


def _in_processes(
    task: _Task, paths: list[str], workers: int, advance: Advance = lambda amount=1: None
) -> _Results:
    lost, pool = [], _new_pool(workers)
    try:
        futures = {pool.submit(task, path): k for k, path in enumerate(paths)}
        while futures:
            # Show the bar before the first file is done, which can take minutes.
            advance(0)
            for future in wait(futures, _REDRAW_SECONDS, FIRST_COMPLETED).done:
                k = futures.pop(future)
                if isinstance(future.exception(), BrokenExecutor):
                    lost.append(k)
                else:
                    yield k, future.result()
    finally:
        pool.shutdown(kill_workers=True)
    # One death fails every waiting task, so each of those gets a process of its own.
    for k in lost:
        yield k, next(_in_processes(task, [paths[k]], 1))[1] if len(paths) > 1 else _failed(_DIED)


def _on_dask(task: _Task, paths: list[str], address: str) -> _Results:
    try:
        import distributed
    except ImportError:
        message = "A scheduler needs Dask: run `pip install distributed`."
        raise InputError("sweep:scheduler", message) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        message = f"No Dask scheduler answers at {address}: {error}"
        raise InputError("sweep:scheduler", message) from None
    with client:
        # Not pure: a file may have changed since the cluster last saw its path.
        futures = {client.submit(task, path, pure=False): k for k, path in enumerate(paths)}
        for future in dask.as_completed(list(futures), loop=client.loop):
            try:
                row = future.result()
            except dask.KilledWorker:
                row = _failed(_DIED)
            except Exception as error:
                row = _failed(f"The cluster did not score it. {type(error).__name__}: {error}")
            yield futures[future], row
