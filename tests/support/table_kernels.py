"""Seeded inputs for the kernels that compare trees and grids, and that find markup."""

import random

import numpy as np

from twinbench.core.groups import starts_of

TEXT_ONLY = ("style", "script", "title")
_SCRAPS = [
    *"<<<>>/=\"'&;#!?-:._ \t\n\v\0aZ9é\U0001f600\u212a\u017f",
    *("<td>", "</td>", "<b ", "<!--", "-->", "&amp;", "&#", "</", "/>", "='", '= "'),
    *("<style", "<SCRIPT>", "<title>", "</Style", "</script>", "</title"),
]


def sloppy_texts(seed, count):
    rng = random.Random(seed)
    return ["".join(rng.choices(_SCRAPS, k=rng.randrange(16))) for _ in range(count)]


def items_of(texts):
    counts = np.array([*map(len, texts)], np.int64)
    return np.array([*map(ord, "".join(texts))], np.int32), starts_of(counts), counts


def blocks_of(counts):
    counts = np.array(counts, np.int64)
    return np.column_stack([starts_of(counts), counts]).reshape(-1, 4)


def tree_pairs(seed, count):
    """Return sizes, labels, items and blocks: trees of any depth, with from no edits to many."""
    rng, nodes, counts = random.Random(seed), [], []
    for _ in range(count):
        depth = rng.choice([0.05, 0.3, 0.7])

        def node(depth=depth):
            """A label, a text, and how many of the subtrees before it are its children."""
            children = rng.randint(1, 5) if rng.random() < depth else 0
            return rng.choice([0, 0, 0, 1]), _text(rng), children

        true = [node() for _ in range(rng.randrange(36))]
        for listed in (true, _edited(rng, true, node)):
            subtrees = []
            for k, (label, text, children) in enumerate(listed):
                first = 0 if k == len(listed) - 1 else max(len(subtrees) - children, 0)
                subtrees[first:] = [1 + sum(subtrees[first:])]
                nodes.append((subtrees[-1], label, text))
            counts.append(len(listed))
    size, label, texts = zip(*nodes, strict=True)
    return np.array(size), np.array(label), items_of(texts), blocks_of(counts)


def grid_pairs(seed, count):
    """Return slots, grids, blocks and items. With so few different texts, alignments often tie."""
    rng, texts, shapes = random.Random(seed), [], []
    for _ in range(count):
        width = rng.randrange(7)

        def row(width=width):
            return [_text(rng) for _ in range(width)]

        true = [row() for _ in range(rng.randrange(9))]
        rows = _edited(rng, true, row)
        columns = _edited(rng, [*range(width)], lambda: None)
        found = [[_text(rng) if c is None else cells[c] for c in columns] for cells in rows]
        texts += [text for cells in true + found for text in cells]
        shapes += [(len(true), width), (len(found), len(columns))]
    counts = np.prod(shapes, axis=1)
    slots = np.concatenate([np.arange(n) for n in counts])
    grids = np.column_stack([starts_of(counts), shapes]).reshape(-1, 6)
    return slots, grids, blocks_of(counts), items_of(texts)


def _text(rng):
    return "".join(rng.choices("ab≥", k=rng.randrange(4)))


def _edited(rng, items, new):
    items = list(items)
    for _ in range(rng.choice([0, 1, 2, 4, 20])):
        place = rng.randint(0, len(items))
        items[place : place + rng.randrange(3)] = [new() for _ in range(rng.randrange(3))]
    return items
