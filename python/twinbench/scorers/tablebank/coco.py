"""Read COCO ground truth and lines files into columns."""

from __future__ import annotations

import os
from dataclasses import dataclass

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, starts_of
from twinbench.core.run import Run, Source
from twinbench.formats.coco import BBOX, Categories, are_chosen, census, chosen_ids, rows_of
from twinbench.formats.files import is_path
from twinbench.formats.json_columns import Column, Parsed, read_columns
from twinbench.formats.records import RecordList, Texts
from twinbench.kit.box_options import Written
from twinbench.kit.boxes import corners
from twinbench.scorers.tablebank.lines import Lines, Segments

_LARGEST_COORDINATE = limit("coordinate", "tablebank")
_TRUTH = "tablebank:truth"


@dataclass(frozen=True)
class Labels:
    """Pages in file order, and each true box (x1, y1, x2, y2) with the row of its page."""

    image_id: Ints
    file_name: list[str]  # empty text where a page has none
    size: Floats  # width and height, or NaN
    page: Ints
    box: Floats  # around the whole outline
    corner_box: Floats  # from the outline's first point to its third, as published
    categories: Categories
    chosen: list[str]  # how records spell the option categories; empty without it
    mixture: str  # a census of the tables' categories, if there are several and none is chosen


@dataclass(frozen=True)
class Results:
    """Sound detections in file order; a box is (x1, y1, x2, y2), rounded to single precision."""

    image_id: Ints
    box: Floats
    score: Floats
    written: Written


def read_labels(gt: Source, needs_names: bool, run: Run) -> Labels:
    """Read COCO ground truth. If it `needs_names`, a page without a file name is refused."""
    source = os.fspath(gt) if is_path(gt) else "The ground truth"
    content = read_columns(gt, run) if is_path(gt) else Parsed([gt])
    if not (content.has_key("images") and content.has_key("annotations")):
        message = f"{source} is not COCO ground truth: an object with images and annotations."
        raise InputError(
            _TRUTH, message + " Check that it has not changed places with the results."
        )
    images = RecordList(content.field("images"), source, "image", _TRUTH, run, lone_key="id")
    if not images.count:
        raise InputError(_TRUTH, f"{source} lists no images. List every page, with its id.")
    image_id, file_name = images.ids("id", distinct=True), images.unchecked_texts("file_name")
    if needs_names:
        images.require(np.array(file_name, object) != "", "a file_name, to be found in images_dir")
    size = np.column_stack([images.unchecked_numbers(key) for key in ("width", "height")])

    annotations = RecordList(
        content.field("annotations"), source, "annotation", _TRUTH, run, lone_key="image_id"
    )
    annotation_page = rows_of(annotations.ids("image_id"), image_id)
    listed, category = _listed_categories(content, run), annotations.spellings("category_id")
    words = run.options["categories"]
    chosen = chosen_ids(words, listed, category, source) if words else []
    is_table = _are_tables(category, listed, chosen, run)
    kinds, mixture = census(category, listed)
    owner, box, corner_box = _true_boxes(annotations, is_table, run)
    run.note(
        "crowd-tables", is_table & (annotations.are_set("iscrowd") | annotations.are_set("ignore"))
    )
    run.note(
        "collapsed-lists", is_path(gt) * (images.collapsed_lists() + annotations.collapsed_lists())
    )

    page = annotation_page[owner]
    known = page >= 0
    run.note("unknown-annotations", ~known)
    run.note("inverted-tables", are_inverted(corner_box[known]))
    tables = page[known], box[known], corner_box[known]
    return Labels(
        image_id, file_name, size, *tables, listed, chosen, mixture * (kinds > 1 and not chosen)
    )


def read_lines(path: str, truth: Labels, run: Run) -> Lines:
    """Read a lines file for the pages of `truth`."""
    content = read_columns(path, run)
    records = RecordList(content, path, "page", "tablebank:lines", run, lone_key="image_id")
    image_id = records.ids("image_id", distinct=True)
    records.require(records.has("horizontal") | records.has("vertical"), "horizontal or vertical")
    page = page_of(image_id, truth)
    horizontal, vertical = (_segments(records, key, page) for key in ("horizontal", "vertical"))
    if page.size and (page < 0).all():
        refuse_as_unrelated(path, str(image_id[0]), truth)
    run.note("collapsed-lists", records.collapsed_lists())
    run.note("unknown-lines", page < 0, image_id)
    run.note("unlisted-lines", ~np.isin(truth.image_id, image_id), truth.image_id)
    return Lines(horizontal, vertical, page[records.are_set("unreadable") & (page >= 0)])


def page_of(image_id: Ints, truth: Labels) -> Ints:
    """Return the row of each image id among the pages, or -1."""
    return rows_of(image_id, truth.image_id)


def refuse_as_unrelated(source: str, first_id: str, truth: Labels) -> None:
    """Refuse a file that has records, but none for a page of `truth`."""
    named = f" ({truth.file_name[0]})" if truth.file_name[0] else ""
    message = (
        f"{source} names no image of the ground truth: its first image_id is {first_id}, and the"
        f" ground truth's is {truth.image_id[0]}{named}. Check that the two belong together."
    )
    raise InputError("tablebank:noMatch", message)


def are_usable(coordinates: Floats) -> Bools:
    """Mark the rows whose numbers are all finite and within the limit."""
    return np.asarray((np.abs(coordinates) <= _LARGEST_COORDINATE).all(axis=1))


def are_inverted(boxes: Floats) -> Bools:
    """Mark the (n, 4) boxes that end before they start."""
    return np.asarray((boxes[:, 2:] < boxes[:, :2]).any(axis=1))


def _listed_categories(content: Column, run: Run) -> Categories:
    try:
        listed = RecordList(content.field("categories"), "", "", _TRUTH, run, lone_key="id")
    except InputError:
        # The list only gives names, and a name that is asked for in vain is an error of its own.
        return Categories([], [])
    ids, names = listed.spellings("id"), np.array(listed.unchecked_texts("name"), object)
    return Categories(ids[ids != ""].tolist(), names[ids != ""].tolist())


def _are_tables(category: Texts, listed: Categories, chosen: list[str], run: Run) -> Bools:
    """Mark the annotations to keep. An id that only the prediction uses chooses none of them."""
    if set(chosen).isdisjoint([*listed.ids, *category]):
        return np.ones(category.size, bool)
    is_table = are_chosen(category, chosen)
    run.note("other-annotations", ~is_table)
    run.note("no-category", category == "")
    return is_table


def _true_boxes(annotations: RecordList, is_table: Bools, run: Run) -> tuple[Ints, Floats, Floats]:
    """Return each table's annotation, box and corner box. Without any outline, bbox is used."""
    outlined, around, by_corners = _outlines(annotations, is_table)
    outline_count = np.bincount(outlined, minlength=annotations.count)
    plain, sized = is_table & (outline_count == 0), annotations.unchecked_matrix("bbox", 4)
    has_bbox = are_usable(sized)
    annotations.require(has_bbox | ~plain, BBOX)
    stated = corners(np.where(has_bbox[:, None], sized, np.nan))
    run.note("several-outlines", outline_count > 1)
    # Tools differ by a pixel on where a box ends.
    differs = (np.abs(around - stated[outlined]) > 1).any(axis=1)
    run.note("unused-bbox", differs & (outline_count[outlined] == 1))

    owner = np.concatenate([outlined, np.flatnonzero(plain)])
    order = np.argsort(owner, kind="stable")
    box, corner_box = (np.vstack([boxes, stated[plain]])[order] for boxes in (around, by_corners))
    return owner[order], box, corner_box


def _outlines(annotations: RecordList, is_table: Bools) -> tuple[Ints, Floats, Floats]:
    """Return each outline's annotation, the box around it, and its first and third points."""
    values, lengths, owner = annotations.unchecked_lists("segmentation")
    values = values[np.repeat(is_table[owner], lengths)]
    lengths, owner = lengths[is_table[owner]], owner[is_table[owner]]
    wanted = (
        "a segmentation that is a list of outlines, each three or more points x, y within 1e9."
        " Masks are not read: remove the segmentation to use the bbox"
    )
    annotations.require((lengths >= 6) & (lengths % 2 == 0), wanted, owner)
    annotations.require(are_usable(values[:, None]), wanted, np.repeat(owner, lengths))
    points, first = values.reshape(-1, 2), starts_of(lengths) // 2
    around = np.hstack([np.minimum.reduceat(points, first), np.maximum.reduceat(points, first)])
    return owner, around, np.hstack([points[first], points[first + 2]])


def _segments(records: RecordList, key: str, page: Ints) -> Segments:
    values, lengths, owner = records.unchecked_lists(key)
    wanted = f"{key} to be a list of lines, each four finite numbers, none beyond 1e9"
    records.require(lengths == 4, wanted, owner)
    ends = values.reshape(-1, 4)
    records.require(are_usable(ends), wanted, owner)
    known = page[owner] >= 0
    return Segments(page[owner[known]], ends[known])
