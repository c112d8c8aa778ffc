"""The printed lines of CascadeTabNet's ICDAR 2013 script; python/scripts/eval.py calls this."""

from __future__ import annotations

import argparse

from twinbench.core.errors import InputError
from twinbench.core.layout import Metrics, aligned
from twinbench.dropins.remarks import print_remarks
from twinbench.engine.evaluation import Reading
from twinbench.scorers.icdar13.scoring import Counts, score

_FIGURES = {
    "Completeness": "cascade/completeness",
    "Purity": "cascade/purity",
    "Precision": "cascade/precision",
    "Recall": "cascade/recall",
    "F1": "cascade/f1",
}


def main() -> None:
    """Print CascadeTabNet's figures for the current folder, and remark on the strict ones."""
    parser = argparse.ArgumentParser(
        description="Score the ICDAR 2013 regions in the current folder, which holds NAME.pdf,"
        " NAME-reg.xml and NAME-reg-result.xml. For options, use `twinbench eval icdar13`."
    )
    parser.parse_args()
    try:
        reading = Reading.of("icdar13", ".", ".", {})
        published, strict = reading.report("published"), reading.report("strict")
    except InputError as error:
        parser.exit(2, f"error: {error}\n")
    # A report's tables count each document in its better reading, but the script in its first.
    run = reading.run.under(reading.entry.quirks_of("published"))
    counts = score(reading.data, run).detail.cascade
    _print_documents(reading.data.truth.documents, counts)
    _print_totals(counts, published.metrics)
    rows = [
        [label, f"{published.metrics[key]:.6f}", f"{strict.metrics[key]:.6f}"]
        for label, key in _FIGURES.items()
    ]
    print_remarks(published, aligned([["", "published", "strict"], *rows]))


def _print_documents(names: list[str], counts: Counts) -> None:
    columns = (counts[key].tolist() for key in ("complete", "gt_tables", "matched"))
    for name, complete, true, matched in zip(names, *columns, strict=True):
        print(f"\nProcessing :  {name}")
        if matched:
            # The script divides the matches by themselves: the quirk purity-always-one.
            purity = f"Purity : {matched} / {matched} = 1.0"
            print(f"Completeness :  {complete} / {true} = {complete / true} {purity}")
        else:
            print(f"None Detected From  {true}")


def _print_totals(counts: Counts, metrics: Metrics) -> None:
    figure = {label: metrics[key] for label, key in _FIGURES.items()}
    print("\n\n\nFinal Result")
    # The script has these two labels the wrong way round.
    print(f"Complete Total :  {counts['complete'].sum()}")
    print(f"Complete Detected :  {counts['gt_tables'].sum()}")
    print(f"Purity Detected :  {counts['matched'].sum()}")
    print(f"Purity Total :  {counts['matched'].sum()}")
    print(f"Completeness :  {figure['Completeness']} Purity : {figure['Purity']}")
    print(f"Precision :  {figure['Precision']} Recall : {figure['Recall']}")
    print(f"F1 : {figure['F1']}")
