"""Read what each true page holds, and the prediction that answers it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Ints
from twinbench.core.run import Run, Source
from twinbench.formats.raw_cells import RawCells, joined
from twinbench.scorers.doctables.page_items import Item, Page
from twinbench.scorers.doctables.sources import Pages, open_pages


@dataclass(frozen=True)
class Side:
    """What the pages hold: texts, in which the protocol will look for tables, and ready tables."""

    names: list[str]  # of the true pages, sorted
    page: Ints  # of each item, in order
    items: list[Item]


@dataclass(frozen=True)
class Truth:
    """The chosen pages."""

    side: Side
    images: dict[str, str]  # the image's file name, or else the name, of every page, chosen or not


@dataclass(frozen=True)
class Data:
    """Both sides. A prediction that is given but cannot be read has no tables."""

    truth: Side
    pred: Side
    is_given: Bools
    answered: Bools


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read the pages that the option documents names, or all."""
    pages = open_pages(gt, True, run)
    if not pages.names:
        raise InputError("doctables:noTruth", f"{pages.source} has no pages. {pages.why_empty}")
    names = sorted(set(run.options["documents"] or pages.names))
    if unknown := sorted(set(names) - set(pages.names)):
        message = f"The option documents names {unknown[0]}, which is no page of the ground truth."
        raise InputError("doctables:documents", f"{message} Its first is {min(pages.names)}.")
    images = {name: pages.images.get(name, name) for name in pages.names}
    return Truth(_side(names, dict(enumerate(pages.read(names)))), images)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the predictions that answer a true page, and open no other. Without labels, read all."""
    truth, pages = run.truth(), open_pages(pred, False, run)
    if truth is None:
        truth = Truth(_side(sorted(pages.names), {}), {name: name for name in pages.names})
    names, answers = truth.side.names, _answers(pages, truth)
    given = [k for k, name in enumerate(names) if name in answers]
    if not given:
        message = f"{pages.source} answers no page. {_why(pages, names)}"
        raise InputError("doctables:noMatch", message)
    unknown = sorted(set(pages.names) - set(answers.values()))
    run.note("unknown-pages", len(unknown), unknown)

    contents = pages.read([answers[names[k]] for k in given])
    is_given, answered = np.zeros((2, len(names)), bool)
    is_given[given], answered[given] = True, [content is not None for content in contents]
    side = _side(names, dict(zip(given, contents, strict=True)))
    return Data(truth.side, side, is_given, answered)


def fingerprint(data: Data) -> list[Part]:
    """Return the names, the true texts as they are written, and the cells of the other tables."""
    items = data.truth.items
    ready = {k: item for k, item in enumerate(items) if isinstance(item, RawCells)}
    cells = joined([*ready.values()], [np.array([k + 1]) for k in ready])
    texts = ["" if isinstance(item, RawCells) else item.text for item in items]
    columns = cells.table, cells.place, cells.spans, cells.texts
    return [data.truth.names, data.truth.page + 1, texts, *columns]


def _side(names: list[str], contents: dict[int, Page]) -> Side:
    pages = [page for page, items in contents.items() for _ in items or ()]
    items = [item for items in contents.values() for item in items or ()]
    return Side(names, np.array(pages, np.int64), items)


def _answers(pages: Pages, truth: Truth) -> dict[str, str]:
    """Return the name of each true page's prediction, where it has one."""
    given, answers = set(pages.names), {}
    for name, image in truth.images.items():
        if found := [one for one in (name, name.replace(".pdf", ""), image) if one in given]:
            answers[name] = found[0]
    return answers


def _why(pages: Pages, names: list[str]) -> str:
    if not pages.names:
        return pages.why_empty
    examples = f"It starts with {min(pages.names)}, and the truth with {names[0]}."
    return f"{examples} Name each prediction after its true page."
