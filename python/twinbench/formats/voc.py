"""Pascal VOC's XML, with a file for each image, as PubTables-1M uses it too."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from lxml import etree

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, place_in_run
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.box_lists import BoxList, are_usable, image_names
from twinbench.formats.xml import Element, parse_xml, read_xml_bytes, to_numbers

_CORNERS = [f"bndbox[1]/{name}[1]" for name in ("xmin", "ymin", "xmax", "ymax")]
_BLANKS = " \t\r\n"


def read_voc(paths: Sequence[Path], has_scores: bool, run: Run) -> tuple[BoxList, Floats, Bools]:
    """Return the objects as corners, each file's width and height or NaN, and the difficult ones.

    Scores are read only if the files `has_scores`, and ``difficult`` only if not.
    """
    cause, last = f"{run.entry.name}:voc", "score[1]" if has_scores else "difficult[1]"
    labels: dict[str, int] = {}
    counts, sizes, label, parts = np.zeros(len(paths), np.int64), [], [], [np.zeros((0, 5))]
    with progress("Reading VOC files", len(paths)) as advance:
        for file, path in enumerate(paths):
            root = _root_of(path, has_scores, cause, run)
            objects = root.findall("object")
            counts[file] = len(objects)
            sizes += [_path(f"string(size[1]/{side}[1])")(root) for side in ("width", "height")]
            names, *texts = (_texts(root, objects, one) for one in ("name[1]", *_CORNERS, last))
            label += [labels.setdefault(name.strip(_BLANKS), len(labels)) for name in names]
            parts.append(_numbers(texts, has_scores))
            advance()

    image, values = np.repeat(np.arange(len(paths)), counts), np.vstack(parts)
    label_place = np.array(label, np.int64)
    label_place[label_place == labels.get("")] = -1
    score = values[:, 4] if has_scores else np.full(image.size, np.nan)
    is_faulty = ~are_usable(values[:, :4]) | (label_place < 0) | np.isinf(score)
    run.set_aside(
        cause,
        is_faulty,
        lambda row: (
            f"{paths[image[row]]}: object {place_in_run(image)[row] + 1} (counting from 1) needs a"
            " name, and a bndbox with the numbers xmin, ymin, xmax and ymax, none beyond 1e9. Any"
            " score must be a number too."
        ),
    )
    values[is_faulty, :4] = np.nan
    images = image_names(paths, ".xml")
    found = BoxList(images, image, list(labels), label_place, values[:, :4], score)
    return found, to_numbers(sizes).reshape(-1, 2), (values[:, 4] > 0) & (not has_scores)


def _root_of(path: Path, is_prediction: bool, cause: str, run: Run) -> Element:
    """A file that is set aside has no objects."""
    try:
        root = parse_xml(read_xml_bytes(path, run), str(path))
    except InputError as error:
        # Each language's parser has its own words, and a note is the same in both.
        if run.is_check or not is_prediction:
            run.refuse_error(error)
        else:
            message = f"{path} cannot be read as XML. A check says why."
            run.set_aside(error.identifier.removeprefix("twinbench:"), 1, lambda _: message)
        return etree.Element("annotation")
    is_other = root.tag != "annotation"
    run.set_aside(cause, is_other, lambda _: f"{path} is not VOC XML, whose root is annotation.")
    return etree.Element("annotation") if is_other else root


def _texts(root: Element, objects: list[Element], path: str) -> list[str]:
    """Return the text at `path` in each object, or empty text."""
    # One search serves the file, if it finds a text for every object.
    found: list[str] = _path(f"object/{path}[not(*)]/text()")(root)
    return found if len(found) == len(objects) else [*map(_path(f"string({path})"), objects)]


def _numbers(texts: list[list[str]], has_scores: bool) -> Floats:
    """Return (n, 5): the corners, and the score or difficult."""
    values = to_numbers([text or None for column in texts for text in column]).reshape(5, -1).T
    if (is_word := np.isnan(values[:, 4])).any():
        words = np.array([text.strip(_BLANKS).lower() for text in texts[4]], object)
        values[is_word & (words != "" if has_scores else np.isin(words, ["true", "yes"])), 4] = (
            np.inf
        )
    return values


@cache
def _path(expression: str) -> Any:
    return etree.XPath(expression, smart_strings=False)
