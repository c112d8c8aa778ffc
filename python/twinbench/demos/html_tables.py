"""TEDS and GriTS on tables in HTML and Markdown."""

from __future__ import annotations

from pathlib import Path

import twinbench
from twinbench.tables import grits, teds

PAGE = "<html><body><table><thead>{}</thead><tbody>{}</tbody></table></body></html>"
HEAD = "<tr><td>Dose</td><td>Mean</td></tr>"
ROWS = "<tr><td>low</td><td>1.5</td></tr>", "<tr><td>high</td><td>2.5</td></tr>"


def run(data_root: Path | None, root: Path) -> None:
    """Score synthetic tables in memory; neither folder is used."""
    print("== TEDS and GriTS on synthetic tables ==")
    truth, short = PAGE.format(HEAD, ROWS[0] + ROWS[1]), PAGE.format(HEAD, ROWS[0])

    print("\n-- One pair: the prediction has lost a row")
    print(f"TEDS is {teds(short, truth):.6f}.")
    print(f"GriTS-Con is {grits(short, truth)['grits_con']:.6f}.")

    print("\n-- A set of tables, under both protocols")
    # Your model goes here. This one loses a row, misreads a digit, and once answers in Markdown.
    pred = {
        "short": short,
        "typo": truth.replace("2.5", "2.6"),
        "pipes": "| Dose | Mean |\n|---|---|\n| low | 1.5 |\n| high | 2.5 |",
    }
    for protocol in ("published", "strict"):
        report = twinbench.evaluate("teds", pred, dict.fromkeys(pred, truth), protocol=protocol)
        print(report, end="\n\n")
    items = report.table("items")
    for name, outcome in zip(items["item"], items["outcome"], strict=True):
        print(f"{name}: {outcome}")

    print("\n-- The same tables under GriTS")
    print(twinbench.evaluate("grits", pred, dict.fromkeys(pred, truth), protocol="strict"))
