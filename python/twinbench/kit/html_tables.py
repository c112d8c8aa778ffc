"""Pair each true table in HTML with its prediction, and prepare the pairs for a comparison.

Arrays over tables have a row for each pair, with the truth in column 0 and the prediction in 1.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Ints, expand
from twinbench.core.run import Run, Source
from twinbench.formats.html import Markup, parse
from twinbench.formats.html_as_xml import as_xml_is_read
from twinbench.formats.html_texts import Texts, is_json_lines, read_texts
from twinbench.formats.markdown import from_markdown
from twinbench.kit.html_cells import Listed, TextCounts, count_texts, listed_cells
from twinbench.kit.table_pairs import Limit

Truth = Texts

_IMAGE_ENDING = re.compile(r"\.(png|jpe?g|tiff?|bmp|pdf)\Z", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Data:
    """The tables of both sides, read as one `markup`."""

    names: list[str]
    answered: Bools
    texts: list[str]  # pair after pair; these are the first documents
    markup: Markup
    text_counts: TextCounts
    listed: Listed
    as_html: Ints  # the document of each text
    as_markdown: Ints  # the same, or that of the HTML which its Markdown stands for
    as_xml: Ints  # the same, or that of the HTML which an XML parser sees in it


def read_truth(gt: Source, for_grids: bool, run: Run[Truth]) -> Truth:
    """Read the true tables' texts. `for_grids`, a table may be a list of cells."""
    truth = read_texts(gt, "ground truth", run.options["split"], for_grids, run)
    if not truth.html:
        raise InputError("html:empty", f"{truth.source} has no tables. {truth.why_empty}")
    return truth


def read_pairs(pred: Source, for_grids: bool, run: Run[Truth]) -> Data:
    """Pair the texts by name and parse them.

    `for_grids`, a table may be a list of cells, and a text is also read as XML, as the published
    GriTS does. Without labels, each true text is empty.
    """
    truth, split = run.truth(), run.options["split"]
    given = read_texts(pred, "prediction", split, for_grids, run)
    if split and truth and not any(map(is_json_lines, (given.source, truth.source))):
        message = "The option split chooses among JSON Lines, but neither input is a .jsonl file."
        raise InputError("html:split", message)
    answers = _answers(given, truth or given, run)
    if not answers:
        raise InputError("html:noMatch", f"{given.source} answers no table. {_why(given, truth)}")
    true = truth.html if truth else dict.fromkeys(answers, "")
    html = {name: given.html[answer] for name, answer in answers.items()}
    texts = [text or "" for name in true for text in (true[name], html.get(name))]
    answered = np.array([html.get(name) is not None for name in true])
    given_cells = {name: given.cells.get(answer) for name, answer in answers.items()}
    sides = truth.cells if truth else {}, given_cells
    lists = [cells.get(name) for name in true for cells in sides]

    documents = list(texts)
    as_html = np.arange(len(texts)).reshape(-1, 2)
    as_markdown = _rewritten(texts, from_markdown, documents)
    as_xml = _rewritten(texts, as_xml_is_read, documents) if for_grids else as_html
    markup = parse(documents, run.options["backend"])
    counts, listed = count_texts(markup), listed_cells(markup, lists)
    return Data(list(true), answered, texts, markup, counts, listed, as_html, as_markdown, as_xml)


def fingerprint(data: Data) -> list[Part]:
    """Return the names, and each true table's text, tags and spans."""
    roots = first_tables(data.markup, data.as_markdown[:, 0])
    return [data.names, *table_parts(data.markup, roots)]


def table_parts(markup: Markup, roots: Ints) -> list[Part]:
    """Return the text, tags and spans of these elements, for a fingerprint."""
    sizes, found = markup.sizes(roots), roots[roots >= 0]
    elements = expand(roots, sizes)[1]
    used, rank = np.unique(markup.name[elements], return_inverse=True)
    names = [markup.names[k] for k in used]
    tokens = markup.tokens.copy()
    tokens[markup.open[elements]], tokens[markup.close[elements]] = -1, -2
    inside = expand(markup.open[found], markup.close[found] - markup.open[found])[1]
    return [sizes, names, rank, markup.spans[elements], tokens[inside]]


def chosen_documents(data: Data, run: Run) -> Ints:
    """Return the documents to score: the texts as they are, or with their Markdown read."""
    if data.markup.is_page.size > len(data.texts):
        is_markdown = data.as_html != data.as_markdown
        run.note("markdown-not-read", either_side(is_markdown, run), data.names)
    return data.as_html if run.has("markdown-not-read") else data.as_markdown


def first_tables(markup: Markup, documents: Ints) -> Ints:
    """Return the first table element anywhere in each of the `documents`, or -1."""
    return markup.first_table[documents]


def either_side(marked: Bools, run: Run) -> Bools:
    """Mark the pairs that have a marked table. A check looks at the prediction alone."""
    return marked[:, 1] if run.is_check else marked[:, 0] | marked[:, 1]


def set_aside_past(data: Data, limits: list[Limit], run: Run) -> Bools:
    """Mark the predictions that take their pair past a limit, and set them aside.

    Where a perfect prediction would be past it too, the truth is at fault, which is an error.
    """
    marked = np.zeros(len(data.names), bool)
    for name, most, amounts in limits:
        is_past = (amounts[:, 1] > most) & ~marked
        if np.count_nonzero(is_past):
            _report_past(data, is_past, amounts[:, 0] > most, f"{name}, which is {most}", run)
            marked |= is_past
    return marked


def _report_past(data: Data, is_past: Bools, is_truths: Bools, passed: str, run: Run) -> None:
    def message_of(side: str, remedy: str) -> Callable[[int], str]:
        fault = f"is too large to compare: it is past the limit {passed}"
        return lambda k: f"The {side} for {data.names[k]} {fault}. {remedy}"

    remedy = "Leave it out of the ground truth, or split it."
    run.refuse("limit:table", is_past & is_truths, message_of("truth", remedy))
    remedy = "Look for a huge span, or for output that repeats itself."
    run.set_aside("limit:table", is_past & ~is_truths, message_of("prediction", remedy))


def _answers(given: Texts, truth: Texts, run: Run) -> dict[str, str]:
    """Return the name of each prediction by its true name.

    Two names that are left over also match if they stand for the same file, and no other name of
    either side does. With a folder on either side, an image's ending makes no difference.
    """

    def files_of(names: list[str], side: Texts) -> list[str]:
        files = [side.pages.get(name, name) for name in names]
        has_folder = given.is_folder or truth.is_folder
        return [_IMAGE_ENDING.sub("", file) for file in files] if has_folder else files

    answers = {name: name for name in given.html if name in truth.html}
    if len(answers) == len(given.html):
        return answers
    missing = [name for name in truth.html if name not in answers]
    left_over = [name for name in given.html if name not in answers]
    true_files, given_files = files_of(missing, truth), files_of(left_over, given)
    true_uses, given_uses = Counter(true_files), Counter(given_files)
    true_name, unknown = dict(zip(true_files, missing, strict=True)), []
    for name, file in zip(left_over, given_files, strict=True):
        if true_uses[file] == given_uses[file] == 1:
            answers[true_name[file]] = name
        else:
            unknown.append(name)
    run.note("unknown-tables", len(unknown), unknown)
    return answers


def _why(given: Texts, truth: Texts | None) -> str:
    """Say why a prediction answers nothing."""
    if not given.html or truth is None:
        return given.why_empty
    examples = f"It starts with {min(given.html)}, and the truth with {min(truth.html)}."
    wanted = "table_id, since a page can have several" if truth.pages else "name"
    return f"{examples} Name each prediction by its true table's {wanted}."


def _rewritten(texts: list[str], rewrite: Callable[[str], str], documents: list[str]) -> Ints:
    """Return each text's document. What `rewrite` makes of it, if anything, joins `documents`."""
    places = np.arange(len(texts))
    for k, html in enumerate(map(rewrite, texts)):
        if html:
            places[k] = len(documents)
            documents.append(html)
    return places.reshape(-1, 2)
