"""Run the named workloads, or the usual ones, and print their figures as Markdown tables.

A summary follows, with a line for each benchmark that was run.
"""

import compileall
import importlib
import pkgutil
import sys
import tempfile
import time
from pathlib import Path

import twinbench

HEADINGS = ["work", "run", "time", "peak MB", "baseline", "ratio", "target"]
SUMMARY = ["benchmark", "work", "Python", "Octave", "Python against peers", "and the official tool"]
ONLY_BY_NAME = ["coco_structure"]  # It takes minutes, and 2 GB of disk.


def main(names):
    known = [module.name for module in pkgutil.iter_modules([Path(__file__).parent / "workloads"])]
    if unknown := set(names) - set(known):
        sys.exit(f"There is no workload {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    # pip does this for an installed package, as it did for the peers. In a checkout, under
    # PYTHONDONTWRITEBYTECODE, each timed command would compile twinbench anew.
    compileall.compile_dir(Path(twinbench.__file__).parent, quiet=1)
    summary = []
    try:
        for name in names or [name for name in known if name not in ONLY_BY_NAME]:
            rows = run_workload(name)
            if name in twinbench.benchmarks():
                summary.append([name, *summary_cells(rows)])
    finally:
        if summary:
            print(table_start("summary", SUMMARY), *map(table_line, summary), sep="\n")
    if not names:
        print(f"\nNot run, unless ONLY names it: {', '.join(ONLY_BY_NAME)}.")


def run_workload(name):
    print(table_start(name, HEADINGS), flush=True)
    rows, start = [], time.perf_counter()
    with tempfile.TemporaryDirectory(prefix="twinbench-speed-") as folder:
        for row in importlib.import_module(f"speed.workloads.{name}").rows(Path(folder)):
            print(table_line(cells(row)), flush=True)
            rows.append(row)
    print(f"\nThis workload took {time.perf_counter() - start:.0f} s.")
    return rows


def summary_cells(rows):
    """Describe the first row's work: each language's first whole command, and Python's ratios."""
    work = rows[0].work
    commands = [row for row in rows if row.work == work and row.subject.peak_mb]
    python, octave = (
        [row for row in commands if row.subject.name.startswith(language)]
        for language in ("Python", "Octave")
    )

    def cost(timing):
        return f"{figure(timing.seconds)} s, {figure(timing.peak_mb)} MB"

    def ratios(role):
        texts = {}
        against = [row for row in python if row.baseline and row.baseline.role == role]
        for row in sorted(against, key=lambda row: row.baseline.seconds):
            name, seconds = row.baseline.name, row.baseline.seconds
            ratio = figure(seconds / row.subject.seconds)
            texts.setdefault(name, f"{ratio}x ({name}, {figure(seconds)} s)")
        return "; ".join(texts.values()) or "none"

    return (
        work,
        cost(python[0].subject),
        cost(octave[0].subject),
        ratios("peer"),
        ratios("official"),
    )


def cells(row):
    subject, baseline = row.subject, row.baseline
    ratio = baseline and baseline.seconds / subject.seconds
    targets = []
    if row.at_most:
        targets.append(
            verdict(f"at most {figure(row.at_most)}x the time", 1 / ratio <= row.at_most)
        )
    if row.at_least:
        targets.append(verdict(f"{figure(row.at_least)}x", ratio >= row.at_least))
    if row.under_mb:
        targets.append(verdict(f"under {figure(row.under_mb)} MB", subject.peak_mb < row.under_mb))
    return [
        row.work,
        subject.name,
        f"{figure(subject.seconds)} s",
        figure(subject.peak_mb) if subject.peak_mb else "",
        f"{baseline.name}, {figure(baseline.seconds)} s" if baseline else "",
        f"{figure(1 / ratio)}x the time" if row.at_most else f"{figure(ratio)}x" if ratio else "",
        ", ".join(targets),
    ]


def verdict(target, met):
    return target if met else f"{target} **missed**"


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table_start(title, headings):
    return f"\n## {title}\n\n{table_line(headings)}\n|{'---|' * len(headings)}"


def table_line(texts):
    return f"| {' | '.join(texts)} |"


if __name__ == "__main__":
    # The workloads import `speed`, `naive` and `support` from tests/, as the tests do.
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    main(sys.argv[1:])
