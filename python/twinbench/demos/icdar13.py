"""ICDAR 2013 from a detector's output to scores, on a synthetic page with two tables."""

from __future__ import annotations

from pathlib import Path

import numpy as np

import twinbench
from twinbench.core.paths import SHARED
from twinbench.tables import pixels_to_points, write_glyphs, write_icdar13


def run(data_root: Path | None, scratch: Path) -> None:
    """Write results into the empty folder `scratch` and score them. `data_root` is not used."""
    print("== ICDAR 2013 on the synthetic sample ==")
    data, results = SHARED / "sample" / "icdar13", scratch / "results"

    print("\n-- Read the glyphs once, for MATLAB and for quicker runs")
    (sidecar,) = write_glyphs(data, scratch / "glyphs")
    print(f"Wrote {sidecar.name}.")

    print("\n-- Write regions")
    # Your detector goes here. This one saw the page at 150 dpi, 1650 pixels high. Its first box is
    # right, its second takes in the caption, and its third is the page's footer.
    pixels = [[150, 225, 825, 338], [150, 480, 600, 638], [140, 1500, 320, 1550]]
    boxes = pixels_to_points(pixels, dpi=150, image_height=1650)
    pages = [1, 1, 1]
    (path,) = write_icdar13(results, {"farm": np.column_stack([pages, boxes])})
    print(f"Wrote {path.name}.")

    print("\n-- Score the regions under both protocols")
    for protocol in ("published", "strict"):
        report = twinbench.evaluate(
            "icdar13", results, data, glyphs_dir=sidecar.parent, protocol=protocol
        )
        f1, cascade = report.metrics["f1"], report.metrics["cascade/f1"]
        print(f"{protocol}: f1 is {f1:.4f} and cascade/f1 is {cascade:.4f}.")
    print(report)

    print("\n-- Write and score structure")
    # This recogniser misses the first table, and merges the two cells of the second's last row.
    spans = [[0, 0, 0, 0], [0, 1, 0, 1], [1, 0, 1, 0], [1, 1, 1, 1], [2, 0, 2, 1]]
    table = {"page": 1, "spans": spans, "texts": ["Month", "Rain", "May", "48", "June 61"]}
    write_icdar13(results, {"farm": [table]}, "str")
    for protocol in ("published", "strict"):
        report = twinbench.evaluate("icdar13", results, data, task="str", protocol=protocol)
        print(f"{protocol}: f1 is {report.metrics['f1']:.4f}.")
    print("The published tool lets the first true table take the only result, which it shares")
    print("nothing with. Under strict, these relations are false:")
    relations = report.table("relations")
    for k, kind in enumerate(relations["kind"]):
        if kind == "false":
            print(
                f"  {relations['direction'][k]}: {relations['first'][k]}, {relations['second'][k]}"
            )
