"""Write the synthetic ICDAR 2013 sample that the demos use.

Run `python tools/make_icdar13_sample.py [FOLDER]`; the default is the folder that ships. Nothing in
it comes from the competition's documents.
"""

from __future__ import annotations

import sys
from pathlib import Path

from simple_pdf import simple_pdf, text
from twinbench.tables import write_glyphs, write_icdar13

SAMPLE = Path(__file__).resolve().parents[1] / "shared/sample/icdar13"
LEFT, COLUMN_WIDTH, ROW_HEIGHT = 72, 108, 18

# The top of each table in points, its caption, and its rows.
TABLES = [
    (
        684,
        "Table 1. Harvest in tonnes",
        [["Crop", "Spring", "Autumn"], ["Barley", "120", "85"], ["Oats", "64", "71"]],
    ),
    (540, "Table 2. Rain in mm", [["Month", "Rain"], ["May", "48"], ["June", "61"]]),
]


def main(folder: Path) -> None:
    """Write one page with two tables, its glyphs, and its truth for both tasks."""
    page = text(LEFT, 738, "A synthetic farm report", 14) + text(LEFT, 54, "Page 1 of 1")
    regions, structures = [], []
    for top, caption, rows in TABLES:
        cells = [(r, c, words) for r, row in enumerate(rows) for c, words in enumerate(row)]
        page += text(LEFT, top + 6, caption)
        for r, c, words in cells:
            page += text(LEFT + 4 + c * COLUMN_WIDTH, top + 5 - (r + 1) * ROW_HEIGHT, words)
        width, height = len(rows[0]) * COLUMN_WIDTH, len(rows) * ROW_HEIGHT
        page += f"{LEFT} {top - height} {width} {height} re S\n"
        regions.append([1, LEFT, top - height, LEFT + width, top])
        spans = [[r, c, r, c] for r, c, _ in cells]
        structures.append({"page": 1, "spans": spans, "texts": [words for _, _, words in cells]})

    for task, content in (("reg", regions), ("str", structures)):
        (written,) = write_icdar13(folder, {"farm": content}, task)
        written.replace(folder / f"farm-{task}.xml")
    (folder / "farm.pdf").write_bytes(simple_pdf([page]))
    write_glyphs(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else SAMPLE)
