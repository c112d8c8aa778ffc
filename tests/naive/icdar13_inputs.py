"""Synthetic ICDAR 2013 files: small ones by hand, and seeded ones crowded with awkward cases."""

import json
import random

WORDS = ["a", "A ", "b", "a-", "1,5", "1.5", "", " ", "%", "ß", "SS", "é", "&amp;", "<![CDATA[&]]>"]


def document(*tables):
    """Return a file with these tables, each the XML of its regions."""
    return f"<document>\n{''.join(f'<table>{table}</table>' for table in tables)}\n</document>"


def box(x1, y1, x2, y2, page=1):
    return f'<region page="{page}"><bounding-box x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/></region>'


def row(*texts, page=1):
    """Return a region whose cells lie side by side."""
    cells = (f'<cell start-row="0" start-col="{k}">{text}</cell>' for k, text in enumerate(texts))
    return f'<region page="{page}">{"".join(cells)}</region>'


def lattice(page_count=1, **changes):
    """Return a sidecar of pages 6 wide and 9 high, with a glyph at each x and y from 1 to 5."""
    page = {"width": 6, "height": 9, "rotate": 0, "y": [5, 4, 3, 2, 1], "n": [5] * 5}
    page["dx"] = [1, 1, 1, 1, 1] + [-4, 1, 1, 1, 1] * 4
    return json.dumps({"version": 1, "scale": 1, "pages": [page | changes] * page_count})


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_random(folder, task, seed, documents=12):
    """Fill one folder with truth and results. Some documents have two variants, or no result."""
    dice, files = random.Random(seed), {}
    make = random_region if task == "reg" else random_table
    for k in range(documents):
        truth = [make(dice) for _ in range(dice.randint(0, 4))]
        others = [make(dice) for _ in range(dice.randint(0, 4))]
        files[f"d{k}a-{task}.xml"] = document(*truth)
        files[f"d{k}a-glyphs.json"] = lattice(2, rotate=dice.choice([0, 90]))
        if dice.random() < 0.3:
            files[f"d{k}b-{task}.xml"] = document(*truth[1:], *others[:1])
        if k == 0 or dice.random() < 0.9:
            results = others + [table for table in truth if dice.random() < 0.4]
            dice.shuffle(results)
            files[f"d{k}a-{task}-result.xml"] = document(*results)
    return write_files(folder, files)


def random_region(dice):
    region = box(*(dice.randint(-1, 8) for _ in range(4)), page=dice.choice([1, 1, 1, 2]))
    return region.replace("y2=", "other=") if dice.random() < 0.05 else region


def random_table(dice):
    regions = ""
    for _ in range(dice.choice([1, 1, 2])):
        regions += f'<region page="{dice.choice([1, 1, 2])}" row-increment="{dice.randint(-1, 2)}">'
        for _ in range(dice.choice([0, 1, 4, 12])):
            top, left = dice.randint(0, 3), dice.randint(-1, 3)
            ends = f' end-row="{top + dice.randint(-1, 3)}" end-col="{left + dice.randint(0, 2)}"'
            regions += (
                f'<cell start-row="{top}" start-col="{left}"{ends * (dice.random() < 0.3)}>'
                f"<content>{dice.choice(WORDS)}</content></cell>"
            )
        regions += "</region>"
    return regions
