"""Score each pair of tables by the similarity of their grids."""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kit import grits_pairs
from twinbench.kit.html_cells import Cells, lay_out
from twinbench.kit.html_notes import note_padding
from twinbench.kit.html_scores import Detail, by_name, means
from twinbench.kit.html_tables import chosen_documents, either_side, first_tables, set_aside_past
from twinbench.kit.items import NOISE
from twinbench.kit.rates import f1
from twinbench.scorers.grits.reading import Data

_KEYS = ("grits_top", "precision_top", "recall_top", "grits_con", "precision_con", "recall_con")
_LOCATION_KEYS = ("grits_loc", "precision_loc", "recall_loc")
_MEASURES = ("union", "enclosing", "subsequence", "blocks", "unpopular_blocks")


def score(data: Data, run: Run) -> Scored[Detail]:
    """Give each pair its GriTS, precision and recall, by topology, content and any boxes."""
    parts, roots = _scores(data, run)
    content = parts["grits_con"]
    note_padding(data, content, lambda part, quiet: _scores(part, quiet)[0]["grits_con"], run)
    detail = Detail(data, roots, run.has("tables-stacked"), run.has("cells-outside-rows"))
    return Scored(item=data.names, score=np.minimum(content, 1), parts=parts, detail=detail)


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return the means over the true tables, and their number."""
    further = [key for key in ("acc_con", *_LOCATION_KEYS) if key in sums]
    return {**means(sums, _KEYS), **means(sums, further)}


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return each table's own scores."""
    keys = [key for key in ("grits_top", "grits_con", "grits_loc") if key in scored.parts]
    return by_name(scored, keys)


def check(data: Data, run: Run) -> None:
    """Lay the cells out, which notes what the protocols read differently and applies the limits."""
    _cells(data, run)
    _has_boxes(data, run)


def _scores(data: Data, run: Run) -> tuple[dict[str, Floats], Ints]:
    """Return each pair's values by key, and the tables that were compared."""
    choice = choose(run.options["backend"], run.options["threads"])
    roots, cells = _cells(data, run)
    # Every measure is taken, so that the notes can count the tables that a quirk changes.
    has_boxes = _has_boxes(data, run)
    measures = (*_MEASURES, "box_union", "box_enclosing") if has_boxes else _MEASURES
    found = grits_pairs.sums(cells, _pairs(roots), measures, choice)
    crosses = np.abs(found["enclosing"] - found["union"]) > NOISE
    if has_boxes:
        crosses |= np.abs(found["box_enclosing"] - found["box_union"]) > NOISE
    run.note("enclosing-box-iou", crosses)
    run.note("blocks-not-lcs", np.abs(found["blocks"] - found["subsequence"]) > NOISE)
    run.note("popular-characters", np.abs(found["unpopular_blocks"] - found["blocks"]) > NOISE)

    overlap = "enclosing" if run.has("enclosing-box-iou") else "union"
    content = found["subsequence"]
    if run.has("blocks-not-lcs"):
        content = found["unpopular_blocks"] if run.has("popular-characters") else found["blocks"]
    columns = *_rates(found[overlap], roots, cells), *_rates(content, roots, cells)
    parts = dict(zip(_KEYS, columns, strict=True))
    parts["acc_con"] = (parts["grits_con"] == 1).astype(float)
    if has_boxes:
        parts |= zip(_LOCATION_KEYS, _rates(found[f"box_{overlap}"], roots, cells), strict=True)
    return parts, roots


def _has_boxes(data: Data, run: Run) -> bool:
    """Tell whether every table is a list of cells with all its boxes, which GriTS-Loc needs."""
    if np.isnan(data.listed.boxes).all():
        return False
    has_table = first_tables(data.markup, data.as_markdown) >= 0
    lacks_boxes = has_table & ~data.listed.has_boxes[data.as_html]
    run.note("no-boxes", either_side(lacks_boxes, run), data.names)
    return not lacks_boxes.any()


def _cells(data: Data, run: Run) -> tuple[Ints, Cells]:
    """Return each text's first table, and its cells. A prediction that is too large has none."""
    roots, rules = _roots(data, run), (run.has("tables-stacked"), run.has("cells-outside-rows"))
    cells = lay_out(data.markup, data.listed, roots, *rules)
    slots = cells.shape.prod(axis=1).reshape(-1, 2)
    is_past = set_aside_past(data, grits_pairs.limits(cells, _pairs(roots)), run)
    covered = np.bincount(cells.table, cells.spans[:, 0] * cells.spans[:, 1], roots.size)
    is_uneven = either_side(covered.reshape(-1, 2) != slots, run)
    run.note("uneven-grids", is_uneven & ~is_past, data.names)
    has_loose = either_side(cells.has_loose.reshape(-1, 2), run)
    run.note("cells-outside-rows", has_loose & ~is_past, data.names)
    if is_past.any():
        roots[is_past, 1] = -1
        cells = lay_out(data.markup, data.listed, roots, *rules)
    return roots, cells


def _pairs(roots: Ints) -> Ints:
    return np.arange(roots.size).reshape(-1, 2)


def _roots(data: Data, run: Run) -> Ints:
    """The published tool parses a text as XML, and takes its rows wherever they stand."""
    markup, documents = data.markup, chosen_documents(data, run)
    reads_otherwise = data.as_xml != data.as_html
    run.note("read-as-xml", either_side(reads_otherwise, run), data.names)
    if run.has("read-as-xml"):
        documents = np.where(reads_otherwise, data.as_xml, documents)
    roots = first_tables(markup, documents)

    is_root = np.zeros(markup.name.size, bool)
    is_root[roots[roots >= 0]] = True
    is_outside = markup.named("tr", "td", "th") & ~markup.enclosed(is_root)
    is_odd = markup.named("td", "th") & ~(np.minimum(*markup.spans.T) >= 1)
    if not run.has("tables-stacked"):
        is_odd &= ~is_outside
    has_more, has_odd_span = (
        (roots >= 0) & (markup.first(marked, documents) >= 0) for marked in (is_outside, is_odd)
    )
    run.note("tables-stacked", either_side(has_more, run), data.names)
    run.note("odd-spans", either_side(has_odd_span, run), data.names)
    return roots


def _rates(similarity: Floats, roots: Ints, cells: Cells) -> tuple[Floats, Floats, Floats]:
    """Return GriTS, precision and recall. A share of no slots is 1, but without a table it is 0."""
    slots = cells.shape.prod(axis=1).reshape(-1, 2).T
    shares = np.where(slots > 0, similarity / np.maximum(slots, 1), 1)
    recall, precision = shares * (roots >= 0).all(axis=1)
    return f1(precision, recall), precision, recall
