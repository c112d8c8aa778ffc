"""The tables of a page, one step at a time, and writers of one table in every form.

A cell is (row, column, rowspan, colspan, text), and a table a list of cells. The searches use plain
patterns, which can take quadratic time.
"""

import html
import re

from naive.assignment import best_matching
from naive.html_tables import grits, node, teds


def tiled(cells, split_spans=False):
    """Return the cells that tile the grid, in reading order."""
    slots = {}
    for row, column, height, width, text in sorted(cells, key=lambda cell: cell[:2]):
        width = next((k for k in range(width) if (row, column + k) in slots), width)
        cell = row, column, height, width, " ".join(text.split())
        slots |= {(row + i, column + j): cell for i in range(height) for j in range(width)}
    rows, columns = (max(place[axis] for place in slots) + 1 for axis in (0, 1))
    places = [(i, j) for i in range(rows) for j in range(columns)]
    filled = [slots.get(place, (*place, 1, 1, "")) for place in places]
    if split_spans:
        return [(*place, 1, 1, cell[4]) for place, cell in zip(places, filled, strict=True)]
    return sorted(set(filled))


def size_of(cells):
    return [max(cell[axis] + cell[axis + 2] for cell in cells) for axis in (0, 1)]


def tree_of(cells, reads_text=True):
    def cell_node(_row, _column, height, width, text):
        return node("td", *[text] * (reads_text and bool(text)), rowspan=height, colspan=width)

    rows = ([cell_node(*c) for c in cells if c[0] == row] for row in range(size_of(cells)[0]))
    return node("table", *(node("tr", *row) for row in rows))


def strict_metrics(pred, gt, split_spans=False):
    """Score {name: [table]}."""
    metrics, sums = {}, dict.fromkeys(["teds", "teds_s", "top", "con", "acc_top", "acc_con"], 0)
    pred, gt = ({k: [tiled(t, split_spans) for t in v] for k, v in s.items()} for s in (pred, gt))

    def slots(cells):
        return size_of(cells)[0] * size_of(cells)[1]

    def tree_score(a, b, reads_text=True):
        return max(teds(tree_of(b, reads_text), tree_of(a, reads_text), ()), 0)

    def grid_sum(a, b, name):
        total = grits(tree_of(b), tree_of(a), ())[f"recall_{name}"] * slots(a)
        return total, slots(a) == slots(b) and total > slots(a) - 1e-9

    for name, truth in gt.items():
        found = pred.get(name, [])

        def matched(weigh, truth=truth, found=found):
            partner = best_matching([[weigh(a, b) for b in found] for a in truth])
            return [(a, found[j]) for a, j in zip(truth, partner, strict=True) if j >= 0]

        pairs = matched(tree_score)
        total = sum(tree_score(a, b) for a, b in pairs)
        sums["teds"] += total
        sums["teds_s"] += sum(tree_score(a, b, False) for a, b in pairs)
        if truth or found:
            metrics[f"{name}/teds"] = 2 * total / len(truth + found)
        for key in ("top", "con"):
            for a, b in matched(lambda a, b, key=key: _with_bonus(*grid_sum(a, b, key))):
                total, is_exact = grid_sum(a, b, key)
                sums[key] += total
                sums[f"acc_{key}"] += is_exact

    true_tables, tables = ([t for page in side.values() for t in page] for side in (gt, pred))
    metrics["teds"] = sum(metrics.values()) / len(metrics)
    metrics["teds_s_recall"] = sums["teds_s"] / len(true_tables)
    metrics["teds_f1"] = 2 * sums["teds"] / len(true_tables + tables)
    for key in ("top", "con"):
        metrics[f"precision_{key}"] = sums[key] / sum(map(slots, tables))
        metrics[f"grits_{key}"] = 2 * sums[key] / sum(map(slots, true_tables + tables))
        metrics[f"acc_{key}"] = sums[f"acc_{key}"] / len(true_tables)
    return metrics


def _with_bonus(total, is_exact):
    return total + 1e-6 * is_exact


def published_tables(text):
    """Return the tables of a predicted text as OmniDocBench writes them."""
    text = re.sub(r"!\[.*?\]\(.*?\)", "", text)
    text = re.sub(r"(?m)```\n?$", "", re.sub(r"(?m)^```(markdown|html|latex)\n?", "", text))
    text = re.sub("</?(html|body)>", "", re.sub(r"([ _])\1{4,}", r"\1" * 4, text))
    text, latex = re.subn(r"(?s)\\begin\{table\}.*?\\end\{table\}", lambda m: " " * len(m[0]), text)
    for start, stop in _outermost(text, r"\\begin\{tabular\}", r"\\end\{tabular\}"):
        text = text[:start] + " " * len(text[start : stop + 1]) + text[stop + 1 :]
        latex += 1
    tables = {}
    for start, stop in _outermost(text, "<table[^>]*>", "</table>"):
        tables[start], text = text[start:stop], text[:start] + " " * (stop - start) + text[stop:]
    maths = r"(?s)(\$\$.*?\$\$|\\\[.*?\\\])|\$.*?\$|\\\(.*?\\\)"
    text = re.sub(maths, lambda m: " " * len(m[0]) if m[1] else m[0], text) + "\n"

    pieces, pipes, last_line = [*re.finditer(r"(?s)\|.*?\|\n", text)], {}, -1
    for piece in pieces if len(pieces) > 1 else ():
        if text.count("\n", 0, piece.start()) != last_line:
            pipes[piece.start()] = rows = []
        last_line = text.count("\n", 0, piece.end())
        first, *others = piece[0].split("\n")[:-1]
        own = [[cell.strip() for cell in line.split("|")[1:-1]] for line in (first, *others[1:])]
        own = [[cell for cell in row if ":" not in cell and "---" not in cell] for row in own]
        rows += [] if own == [[]] else own
    for start, rows in pipes.items():
        lines = []
        for row in rows:
            cells = (f'      <td colspan="1" rowspan="1">{cell}</td>' for cell in row)
            lines += ["    <tr>", *cells, "    </tr>"]
        tables[start] = "\n".join(['<table border="1" >', "\n".join(lines), "</table>"])
    return [] if latex > len(tables) else [tables[start] for start in sorted(tables)]


def _outermost(text, opener, closer):
    marks, found, done = [*re.finditer(f"({opener})|{closer}", text)], [], 0
    for k, first in enumerate(marks):
        depth = 0
        for mark in marks[k:] if first[1] and first.start() >= done else ():
            depth += 1 if mark[1] else -1
            if not depth:
                found.append((first.start(), done := mark.end()))
                break
    return found


WORDS = [
    "a",
    "b",
    "ab",
    "1.5",
    "R&D",
    "p<0.05",
    "5%",
    "x_1",
    "é β",
    "a|b",
    'say "a", b',
    "9:30",
    "",
]


def random_table(rng, has_spans=True):
    """Return cells in any order, which may overlap and leave gaps. The first has text."""
    height, width = rng.randint(1, 3), rng.randint(1, 3)
    spans = [1, 1, 1, 2, 3] if has_spans else [1]
    places = [(i, j) for i in range(height) for j in range(width)]
    places = [place for place in places[1:] + places[-1:] if rng.random() < 0.8]
    cells = [(*place, *rng.choices(spans, k=2), rng.choice(WORDS)) for place in places]
    return [
        (0, 0, *rng.choices(spans, k=2), rng.choice(WORDS[:-1])),
        *rng.sample(cells, len(cells)),
    ]


# These write a tiled table. Pipes, CSV and rows repeat the text of a spanning cell.


def as_rows(cells):
    texts, width = [cell[4] for cell in tiled(cells, split_spans=True)], size_of(cells)[1]
    return [texts[k : k + width] for k in range(0, len(texts), width)]


def as_pipes(cells):
    head, *body = ([text.replace("|", r"\|") for text in row] for row in as_rows(cells))
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, [":--"] * len(head), *body))


def as_html(cells, content=" <b>{}</b> "):
    lines = []
    for row in range(size_of(cells)[0]):
        own = (cell[2:] for cell in cells if cell[0] == row)
        start = "\n    <td rowspan='{}' colspan='{}'>" + content + "</td>"
        lines += ["\n  <tr>", *(start.format(h, w, html.escape(t)) for h, w, t in own), "</tr>"]
    return f"<table>{''.join(lines)}\n</table>"


def as_otsl(cells):
    height, width = size_of(cells)
    tokens = {}
    for row, column, high, wide, text in cells:
        for i in range(high):
            for j in range(wide):
                token = [["fcel", "lcel"], ["ucel", "xcel"]][i > 0][j > 0]
                tokens[row + i, column + j] = f"<{token}>" + text * (token == "fcel")
    return "".join("".join(tokens[i, j] for j in range(width)) + "<nl>" for i in range(height))


def as_latex(cells):
    rows = [[] for _ in range(size_of(cells)[0])]
    for row, column, high, wide, text in cells:
        escaped = re.sub("[&%_]", r"\\\g<0>", text)
        for i in range(high):
            inner = "" if i else rf"\multirow{{{high}}}{{*}}{{\textbf{{{escaped}}}}}"
            rows[row + i].append((column, rf"\multicolumn{{{wide}}}{{c|}}{{{inner}}}"))
    lines = (" & ".join(text for _, text in sorted(row)) + r" \\ \hline" for row in rows)
    return "\n".join([r"\begin{tabular}{@{}lll}", *lines, r"\end{tabular}"])


# These take any cells.


def as_docling(tables):
    keys = [f"{end}_{axis}_offset_idx" for end in ("start", "end") for axis in ("row", "col")]

    def cell(row, column, high, wide, text):
        return {
            "text": text,
            **dict(zip(keys, (row, column, row + high, column + wide), strict=True)),
        }

    return {"tables": [{"data": {"table_cells": [cell(*one) for one in t]}} for t in tables]}


def as_icdar(tables):
    def cell(row, column, high, wide, text):
        ends = f' end-row="{row + high - 1}" end-col="{column + wide - 1}"' * (high * wide > 1)
        content = f"<content>{html.escape(text)}</content>"
        return f'<cell start-row="{row}" start-col="{column}"{ends}>{content}</cell>\n'

    regions = (f'<region page="1">\n{"".join(cell(*one) for one in t)}</region>' for t in tables)
    return f"<document>\n{''.join(f'<table>{region}</table>' for region in regions)}</document>\n"
