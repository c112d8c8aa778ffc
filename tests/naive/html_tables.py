"""TEDS and GriTS one pair at a time, on trees that the tests build, and seeded tables.

A node is (tag, rowspan, colspan, children), and a child is a node or a text. No HTML is parsed
here: `written` turns a tree into the text that twinbench reads. `nested_tags` takes a list of tags.
"""

import html
from difflib import SequenceMatcher
from functools import cache


def node(tag, *children, rowspan=1, colspan=1):
    return tag, rowspan, colspan, children


def written(tree, rng=None):
    """Return HTML; with `rng`, in any of the spellings that mean the same."""
    if isinstance(tree, str):
        if rng and rng.random() < 0.2:
            return "<!-- <td> -->".join(f"&#{ord(letter)};" for letter in tree)
        return html.escape(tree, quote=False)
    tag, rowspan, colspan, children = tree
    quote = rng.choice(['"', "'", ""]) if rng else '"'
    spans = {"rowspan": rowspan, "colspan": colspan}
    start = tag + "".join(f" {key}={quote}{n}{quote}" for key, n in spans.items() if n != 1)
    if rng and rng.random() < 0.2:
        start = start.upper() + ' title="a>b"'
    is_open = tag == "br" or (rng and tag in ("td", "th", "tr") and rng.random() < 0.1)
    inner = "".join(written(child, rng) for child in children)
    return f"<{start}>{inner}" + ("" if is_open else f"</{tag}>")


def page(tree, rng=None):
    return f"<html><body>{written(tree, rng)}</body></html>"


def random_table(rng):
    """Return a small table with ragged rows, clashing spans, inline tags and repeated letters."""

    def text():
        size = rng.choice([1, 2, 3, 5, 8, 8, 70, 210] if rng.random() < 0.1 else [1, 2, 4, 6])
        rare = [chr(0x3B1 + k) for k in range(20)] * (size > 200)
        return "".join(rng.choices([*"aaabbc <&é\U0001d6fc" * 4, *rare], k=size))

    def cell():
        parts = [text(), node("b", text()), node("br"), node("i", node("sub", text()), text())]
        content = rng.sample(parts, rng.choice([0, 1, 1, 2])) if rng.random() < 0.4 else [text()]
        spans = {key: rng.choice([1, 1, 1, 1, 2, 3]) for key in ("rowspan", "colspan")}
        return node(rng.choice(["td"] * 5 + ["th"]), *content, **spans)

    rows = [node("tr", *(cell() for _ in range(rng.randrange(4)))) for _ in range(rng.randrange(4))]
    if rng.random() < 0.5:
        rows = [node("thead", *rows[:1]), node("tbody", *rows[1:])]
    return node("table", *rows)


def nested_tags(tags, closes=True):
    """Return tags such as "td" and "/td" with every element closed, and no stray end tag."""
    cells, row_groups = {"td", "th"}, {"thead", "tbody", "tfoot"}
    ended_by = {"td": cells, "th": cells, "tr": cells | {"tr"}, "body": {"head"}}
    ended_by["tbody"] = ended_by["tfoot"] = cells | {"tr"} | row_groups
    headings = {f"h{level}" for level in range(1, 7)}
    ended_by |= {name: {"head", "p"} for name in ("div", *headings)}
    ended_by |= {"p": {"head", "p"} | headings, "table": {"head", "p", "pre", "a"} | headings}
    nested, stack = [], []
    for tag in tags:
        if not tag.startswith("/"):
            while closes and stack and stack[-1] in ended_by.get(tag, ()):
                nested.append("/" + stack.pop())
            nested.append(tag)
            if tag in ("br", "hr", "img", "col", "meta", "link", "base"):
                nested.append("/" + tag)
            else:
                stack.append(tag)
        elif tag[1:] in stack:
            while stack[-1] != tag[1:]:
                nested.append("/" + stack.pop())
            nested.append("/" + stack.pop())
    return nested + ["/" + name for name in reversed(stack)]


def stripped(tree, names):
    """Return the tree in which the elements of these names have given way to their children."""
    children = []
    for child in tree[3]:
        inner = child if isinstance(child, str) else stripped(child, names)
        children += inner[3] if not isinstance(inner, str) and inner[0] in names else [inner]
    return *tree[:3], tuple(children)


def _elements(tree):
    yield tree
    for child in tree[3]:
        if not isinstance(child, str):
            yield from _elements(child)


def _tokens(children):
    for child in children:
        if isinstance(child, str):
            yield from child
        else:
            yield from (f"<{child[0]}>", *_tokens(child[3]), f"</{child[0]}>")


def _edits(a, b, change):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a):
        above, row = row, [i + 1]
        for j, y in enumerate(b):
            row.append(min(above[j] + change * (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def teds(pred, gt, quirks, structure_only=False):
    cell_tags = ("td",) if "th-not-a-cell" in quirks else ("td", "th")

    def reduced(tree):
        tag, rowspan, colspan, children = tree
        if tag in cell_tags:
            return ("td", rowspan, colspan), () if structure_only else tuple(_tokens(children)), ()
        return tag, (), tuple(reduced(child) for child in children if not isinstance(child, str))

    def size(forest):
        return sum(1 + size(tree[2]) for tree in forest)

    @cache
    def distance(f, g):
        if not f or not g:
            return size(f) + size(g)
        (label, a, below), (other, b, under) = f[-1], g[-1]
        change = _edits(a, b, 1) / max(len(a), len(b), 1) if label == other else 1
        return min(
            distance(f[:-1] + below, g) + 1,
            distance(f, g[:-1] + under) + 1,
            distance(f[:-1], g[:-1]) + distance(below, under) + change,
        )

    forests = (reduced(pred),), (reduced(gt),)
    n = max(map(size, forests))
    if "inline-tags-counted" in quirks:
        n = max(len([*_elements(tree)]) for tree in (pred, gt))
    n -= "root-not-counted" in quirks
    return 1 - distance(*forests) / n if n else 1


def _pieces(children):
    for child in children:
        yield from [child] if isinstance(child, str) else _pieces(child[3])


def _placed(tree, joins_rows):
    """Yield each cell with its row. A loose one is in no tr."""
    row, is_open = -1, False

    def visit(tree, in_row):
        nonlocal row, is_open
        is_border = tree[0] in ("tr", "thead", "tbody", "tfoot")
        is_open &= not is_border
        row += tree[0] == "tr"
        if tree[0] in ("td", "th"):
            if not (in_row or joins_rows or is_open):
                row, is_open = row + 1, True
            yield row, tree
        for child in tree[3]:
            if not isinstance(child, str):
                yield from visit(child, in_row or tree[0] == "tr")
        is_open &= not is_border

    return visit(tree, False)


def _listed(tree, joins_rows):
    taken, cells = set(), []
    for r, (_, rowspan, colspan, children) in _placed(tree, joins_rows):
        c = next(c for c in range(len(taken) + 1) if (r, c) not in taken)
        rows, columns = range(r, r + rowspan), range(c, c + colspan)
        taken |= {(i, j) for i in rows for j in columns}
        text = " ".join(_pieces(children))
        cells.append({"row_nums": rows, "column_nums": columns, "cell_text": text})
    return cells


def _grid(table, quirks=()):
    """Return the slots of a tree or of listed cells, each with its extent, text and box."""
    cells = table if isinstance(table, list) else _listed(table, "cells-outside-rows" in quirks)
    if not cells:
        return []
    keys = "row_nums", "column_nums"
    height, width = (1 + max(0, *(n for cell in cells for n in cell[key])) for key in keys)
    grid = [[((0, 0, 1, 1), "", (0, 0, 0, 0))] * width for _ in range(height)]
    for cell in cells:
        (top, bottom), (left, right) = ((min(cell[key]), max(cell[key]) + 1) for key in keys)
        for i in range(top, bottom):
            for j in range(left, right):
                extent = left - j, top - i, right - j, bottom - i
                grid[i][j] = extent, cell.get("cell_text", ""), tuple(cell.get("bbox", [0] * 4))
    return grid


def _align(a, b, reward):
    best = [[(0, ())] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            paired = best[i][j][0] + reward(x, y), (*best[i][j][1], (i, j))
            best[i + 1][j + 1] = max(paired, best[i][j + 1], best[i + 1][j], key=lambda o: o[0])
    return best[-1][-1]


def grits(pred, gt, quirks, has_boxes=False):
    def area(box):
        return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)

    def overlap(a, b):
        if not area(a) or not area(b):
            return 0
        common = area([*map(max, a[:2], b[:2]), *map(min, a[2:], b[2:])])
        around = area([*map(min, a[:2], b[:2]), *map(max, a[2:], b[2:])])
        return common / (around if "enclosing-box-iou" in quirks else area(a) + area(b) - common)

    @cache
    def con(x, y):
        a, b = x[1], y[1]
        if "blocks-not-lcs" in quirks:
            return SequenceMatcher(None, a, b, "popular-characters" in quirks).ratio()
        return (len(a + b) - _edits(a, b, 2)) / len(a + b) if a + b else 1

    def summed(reward):
        rows, columns = (
            _align(*grids, lambda x, y: _align(x, y, reward)[0])[1]
            for grids in ((a, b), ([*zip(*a, strict=True)], [*zip(*b, strict=True)]))
        )
        return sum(reward(a[i][c], b[j][d]) for i, j in rows for c, d in columns)

    a, b, metrics = _grid(gt, quirks), _grid(pred, quirks), {}
    totals = {"top": summed(lambda x, y: overlap(x[0], y[0])), "con": summed(con)}
    if has_boxes:
        totals["loc"] = summed(lambda x, y: overlap(x[2], y[2]))
    for name, total in totals.items():
        r, p = (total / sum(map(len, grid)) if grid else 1 for grid in (a, b))
        f = 2 * p * r / (p + r) if p + r else 0
        metrics |= {f"grits_{name}": f, f"precision_{name}": p, f"recall_{name}": r}
    return metrics
