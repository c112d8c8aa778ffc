"""A synthetic set of the competition's size: 67 documents, 238 pages, 156 tables, 470,000 glyphs.

Like the real truth, its XML is mostly instruction elements, and its PDFs kern their text and draw
many rules.
"""

import json
import random
import runpy
import sys

from naive.icdar13_inputs import box, document, write_files
from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    recorded,
    time_command,
    time_octave_eval,
    time_python_eval,
)
from support import CHECKOUT
from twinbench.tables import write_glyphs

DOCUMENTS, PAGES, TABLES = 67, 238, 156
INSTRUCTION = '\n                <instruction instr-id="328" subinstr-id="12"/>'
# The Java tool starts once for each document, and reads the PDFs to score regions.
PUBLISHED = recorded("published tool on the real set, recorded", 94)
PUBLISHED_REGIONS = recorded("published tool on the real set, recorded", 170)
NAIVE = """
import json, sys
from naive.icdar13 import evaluate
print(json.dumps(evaluate(*sys.argv[1:])))
"""


def rows(folder):
    pdfs, sidecars = folder / "pdfs", folder / "sidecars"
    write_documents(pdfs, sidecars)
    large = write_files(folder / "large", large_table(random.Random(1)))

    structure = list(compared("structure, 67 documents", sidecars, "str"))
    yield from structure
    yield Row(structure[0].work, structure[0].subject, PUBLISHED)
    regions = list(compared("regions from sidecars, 67 documents", sidecars, "reg"))
    yield from regions
    yield bootstrap_row("regions from sidecars, 67 documents", "icdar13", sidecars, sidecars)
    from_pdfs = time_python_eval("Python", "icdar13", pdfs, pdfs, runs=1)
    check_agreement(from_pdfs.answer, regions[0].subject.answer)
    one_core = time_python_eval("one process", "icdar13", pdfs, pdfs, runs=1, threads=1)
    yield Row("regions from PDFs, 67 documents", from_pdfs, one_core)
    yield Row("regions from PDFs, 67 documents", from_pdfs, PUBLISHED_REGIONS)
    yield from compared("structure, one table of 10,000 cells", large, "str", under_mb=500)

    tenfold = copies(sidecars, folder / "tenfold")
    tasks = ("str", "structure", structure), ("reg", "regions from sidecars", regions)
    for task, work, usual_rows in tasks:
        for row, timer in zip(usual_rows, (time_python_eval, time_octave_eval), strict=True):
            grown = timer(row.subject.name, "icdar13", tenfold, tenfold, runs=1, task=task)
            check_agreement(grown.answer["correct"], 10 * row.subject.answer["correct"])
            yield growth_row(work, row.subject, grown)


def copies(source, target):
    files = {path.name: path.read_bytes() for path in source.iterdir()}
    return write_files(target, {f"{k}{name}": files[name] for k in range(10) for name in files})


def compared(work, data, task, under_mb=None):
    words = [sys.executable, "-c", NAIVE, data, data, task]
    baseline = time_command("naive", words, runs=1, PYTHONPATH=str(CHECKOUT / "tests"))
    for name, timer in (("Python", time_python_eval), ("Octave", time_octave_eval)):
        timing = timer(name, "icdar13", data, data, task=task)
        check_agreement(timing.answer, json.loads(baseline.answer))
        yield Row(work, timing, baseline, under_mb=under_mb)


def write_documents(pdfs, sidecars):
    dice, simple_pdf = (
        random.Random(0),
        runpy.run_path(CHECKOUT / "tools/simple_pdf.py")["simple_pdf"],
    )
    for k in range(DOCUMENTS):
        pages = range(1, len(range(k, PAGES, DOCUMENTS)) + 1)
        with_table = pages[: len(range(k, TABLES, DOCUMENTS))]
        grids = {page: words(dice, dice.randint(4, 22), dice.randint(3, 11)) for page in with_table}
        found = [loose_box(dice, page) for page in [*with_table, *pages]]
        files = {
            f"d{k}-reg.xml": document(*(true_box(page) for page in with_table)),
            f"d{k}-reg-result.xml": document(*found),
            f"d{k}-str.xml": document(*(region(grids[p], p, INSTRUCTION * 2) for p in grids)),
            f"d{k}-str-result.xml": document(*(region(misread(dice, grids[p]), p) for p in grids)),
        }
        write_files(sidecars, files)
        write_files(pdfs, files | {f"d{k}.pdf": simple_pdf([page_content(dice) for _ in pages])})
    write_glyphs(pdfs, sidecars)


def page_content(dice):
    content = ""
    for line in range(47):
        pieces = (
            f"({''.join(dice.choices('abcdefg', k=3))}) {dice.randint(-9, 9)}" for _ in range(14)
        )
        content += f"BT /F1 10 Tf 1 0 0 1 72 {740 - 14 * line} Tm [{' '.join(pieces)}] TJ ET\n"
        content += "".join(
            f"q 0 g {72 + 60 * k} {738 - 14 * line} 60 0.48 re f Q\n" for k in range(5)
        )
    return content


def true_box(page):
    return box(70, 400, 300, 620, page).replace("<bounding", INSTRUCTION * 180 + "<bounding")


def loose_box(dice, page):
    return box(*(edge + dice.uniform(-60, 60) for edge in (70, 400, 300, 620)), page)


def words(dice, height, width):
    return [[f"{dice.uniform(0, 999):.2f}" for _ in range(width)] for _ in range(height)]


def misread(dice, grid):
    return [[dice.choice(["", "x"]) if dice.random() < 0.05 else t for t in line] for line in grid]


def region(grid, page=1, extra=""):
    cells = (
        f'\n            <cell id="1" start-row="{r}" start-col="{c}">'
        f'\n                <bounding-box x1="280" x2="316" y1="512" y2="530"/>'
        f"\n                <content>{text}</content>{extra}\n            </cell>"
        for r, line in enumerate(grid)
        for c, text in enumerate(line)
    )
    return f'<region page="{page}">{"".join(cells)}</region>'


def large_table(dice):
    grid = words(dice, 100, 100)
    return {
        "d-str.xml": document(region(grid)),
        "d-str-result.xml": document(region(misread(dice, grid))),
    }
