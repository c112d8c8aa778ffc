"""The command behind python/scripts/eval.py."""

from __future__ import annotations

import argparse

from twinbench.core.errors import InputError
from twinbench.core.layout import aligned, print_notes
from twinbench.engine.evaluation import Reading

_FIGURES = {
    "Completeness": "cascade/completeness",
    "Purity": "cascade/purity",
    "Precision": "cascade/precision",
    "Recall": "cascade/recall",
    "F1": "cascade/f1",
}


def main() -> None:
    """Print CascadeTabNet's figures for the current folder, each beside its corrected value."""
    parser = argparse.ArgumentParser(
        description="Score the ICDAR 2013 regions in the current folder, which holds NAME.pdf,"
        " NAME-reg.xml and NAME-reg-result.xml. For options, use `twinbench eval icdar13`."
    )
    parser.parse_args()
    try:
        reading = Reading.of("icdar13", ".", ".", {})
        reports = [reading.report(protocol) for protocol in ("published", "strict")]
    except InputError as error:
        parser.exit(2, f"error: {error}\n")
    rows = [["", "published", "strict"]]
    for label, key in _FIGURES.items():
        rows.append([label, *(f"{report.metrics[key]:.6f}" for report in reports)])
    print(aligned(rows), "", reports[0].signature, sep="\n")
    print_notes(reports[0].notes)
