"""Run the named workloads, or all of them, and print their figures as Markdown tables."""

import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

HEADINGS = ["work", "run", "time", "peak MB", "baseline", "ratio", "target"]


def main(names):
    known = [module.name for module in pkgutil.iter_modules([Path(__file__).parent / "workloads"])]
    if unknown := set(names) - set(known):
        sys.exit(f"There is no workload {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    for name in names or known:
        print(f"\n## {name}\n\n{table_line(HEADINGS)}\n|{'---|' * len(HEADINGS)}", flush=True)
        with tempfile.TemporaryDirectory(prefix="twinbench-speed-") as folder:
            for row in importlib.import_module(f"speed.workloads.{name}").rows(Path(folder)):
                print(table_line(cells(row)), flush=True)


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


def table_line(texts):
    return f"| {' | '.join(texts)} |"


if __name__ == "__main__":
    # The workloads import `speed`, `naive` and `support` from tests/, as the tests do.
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    main(sys.argv[1:])
