"""Whole pages with several tables, as parsers and vision-language models write them."""

from __future__ import annotations

from pathlib import Path

import twinbench
from twinbench.tables import doctables

CROPS = "<table><tr><td>Crop</td><td>Sown</td></tr><tr><td>Oats</td><td>09:30</td></tr></table>"
PORTS = "<table><tr><td>Port</td><td>Ships</td></tr><tr><td>Oslo</td><td>41</td></tr></table>"


def run(data_root: Path | None, root: Path) -> None:
    """Score synthetic pages in memory; neither folder is used."""
    print("== All tables of synthetic pages ==")
    gt = {"farm": f"# Sowing\n\n{CROPS}", "harbour": f"{PORTS}\n\n{CROPS}", "letter": "Dear Ann,"}
    # Your model goes here. This one writes Markdown and LaTeX, and invents a table.
    pipes = "| Crop | Sown |\n|---|---|\n| Oats | 09:30 |"
    latex = r"\begin{tabular}{ll} Port & Ships \\ Oslo & 47 \end{tabular}"
    pred = {"farm": pipes, "harbour": f"{CROPS}\n\n{latex}", "letter": "| Dear |\n|---|\n| Ann |"}

    print("\n-- What each quirk of OmniDocBench's score is worth")
    print(twinbench.audit("doctables", pred, gt))

    print("\n-- What became of each table under strict")
    tables = twinbench.evaluate("doctables", pred, gt, protocol="strict").table("tables")
    for page, outcome in zip(tables["page"], tables["outcome"], strict=True):
        print(f"{page}: {outcome}")

    print("\n-- A reward for each of three answers to one page")
    for reward in doctables([pipes, pipes + "\n| Rye | 7 |", "?"], [CROPS] * 3, protocol="strict"):
        print(f"{reward:.6f}")
