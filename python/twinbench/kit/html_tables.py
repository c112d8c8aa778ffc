"""Pair each true table in HTML with its prediction, and prepare the pairs for a comparison.

Arrays over tables have a row for each pair, with the truth in column 0 and the prediction in 1.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from twinbench.core import groups
from twinbench.core.catalog import limit
from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.core.progress import progress
from twinbench.core.run import Run, Source
from twinbench.formats.html import Markup, parse
from twinbench.formats.html_texts import Texts, is_json_lines, read_texts
from twinbench.formats.markdown import from_markdown

Truth = Texts

_IMAGE_ENDING = re.compile(r"\.(png|jpe?g|tiff?|bmp|pdf)\Z", re.IGNORECASE | re.ASCII)
_BATCH_VALUES = 1 << 20
_LEAST_CHARACTERS = 1000


@dataclass(frozen=True)
class Data:
    """The tables of both sides, read as one `markup`."""

    names: list[str]
    answered: Bools
    markup: Markup
    as_html: Ints  # the document of each text
    as_markdown: Ints  # the same, or that of the HTML which its Markdown stands for


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read the true tables' texts."""
    truth = read_texts(gt, "ground truth", run.options["split"], run)
    if not truth.html:
        message = f"{truth.source} has no tables. Check the path, and the option split."
        raise InputError("html:empty", message)
    return truth


def read_pairs(pred: Source, run: Run[Truth]) -> Data:
    """Pair the texts by name and parse them. Without labels, each true text is empty."""
    truth, split = run.truth(), run.options["split"]
    given = read_texts(pred, "prediction", split, run)
    if split and truth and not any(map(is_json_lines, (given.source, truth.source))):
        message = "The option split chooses among JSON Lines, but neither input is a .jsonl file."
        raise InputError("html:split", message)
    answers = given.html if truth is None else _answers(given, truth, run)
    if not answers:
        examples = [next(iter(side.html), "nothing") for side in (given, truth) if side]
        message = f"{given.source} answers no table. It starts with "
        raise InputError("html:noMatch", message + ", and the truth with ".join(examples) + ".")
    true = truth.html if truth else dict.fromkeys(answers, "")
    texts = [text for name in true for text in (true[name], answers.get(name, ""))]
    data = _parsed(list(true), np.array([name in answers for name in true]), texts)
    _note_reading(data, texts[1::2], run)
    return data


def fingerprint(data: Data) -> list[Part]:
    """Return the names, and each true table's text, tags and spans."""
    markup = data.markup
    roots = first_tables(markup, data.as_markdown[:, 0])
    sizes, found = markup.sizes(roots), roots[roots >= 0]
    elements = expand(roots, sizes)[1]
    used, rank = np.unique(markup.name[elements], return_inverse=True)
    names = [markup.names[k] for k in used]
    tokens = markup.tokens.copy()
    tokens[markup.open[elements]], tokens[markup.close[elements]] = -1, -2
    inside = expand(markup.open[found], markup.close[found] - markup.open[found])[1]
    return [data.names, sizes, names, rank, markup.spans[elements], tokens[inside]]


def chosen_documents(data: Data, run: Run) -> Ints:
    """Return the documents to score: the texts as they are, or with their Markdown read."""
    run.note("markdown-not-read", either_side(data.as_html != data.as_markdown, run), data.names)
    return data.as_html if run.has("markdown-not-read") else data.as_markdown


def first_tables(markup: Markup, documents: Ints) -> Ints:
    """Return the first table element anywhere in each of the `documents`, or -1."""
    return markup.first(markup.named("table"), documents)


def either_side(marked: Bools, run: Run) -> Bools:
    """Mark the pairs that have a marked table. A check looks at the prediction alone."""
    return marked[:, 1] if run.is_check else marked[:, 0] | marked[:, 1]


def refuse_past(data: Data, amounts: Floats | Ints, name: str, most: int, run: Run) -> None:
    """Refuse the pairs whose amount is past `most`, the value of the limit `name`."""
    message = f"is too large to compare: it is past the limit {name}, which is {most}."
    run.refuse("limit:table", amounts > most, lambda k: f"Table {data.names[k]} {message}")


def refuse_large(data: Data, cells: Ints, characters: Floats, run: Run) -> None:
    """Refuse the pairs with too many cells or too much text, given each table's amounts."""
    refuse_past(data, cells.prod(axis=1, dtype=float), "cell_pairs", limit("cell_pairs"), run)
    products = np.maximum(characters, _LEAST_CHARACTERS).prod(axis=1)
    refuse_past(data, products, "character_pairs", limit("character_pairs"), run)


def blocks_of(counts: Ints) -> Ints:
    """Return the kernels' blocks for items that lie table after table, with these counts."""
    return np.column_stack([starts_of(counts.ravel()), counts.ravel()]).reshape(-1, 4)


def pair_batches(sizes: Ints) -> Iterator[slice]:
    """Cut the pairs into runs whose matrices, of these sizes, take little memory."""
    with progress("Comparing tables", sizes.size) as advance:
        for batch in groups.batches(sizes, _BATCH_VALUES):
            yield batch
            advance(batch.stop - batch.start)


def _answers(given: Texts, truth: Texts, run: Run) -> dict[str, str]:
    """Return the predictions by true name.

    With a folder on either side, two names that are left over also match if they are the same
    without an image's ending, and no other name of either side is.
    """
    answers = {name: html for name, html in given.html.items() if name in truth.html}
    unknown = [name for name in given.html if name not in answers]
    if given.is_folder or truth.is_folder:
        missing = [name for name in truth.html if name not in answers]
        true_uses, given_uses = Counter(map(_stem, missing)), Counter(map(_stem, unknown))
        sure = {_stem(n): n for n in missing if true_uses[_stem(n)] == given_uses[_stem(n)] == 1}
        answers |= {sure[_stem(name)]: given.html[name] for name in unknown if _stem(name) in sure}
        unknown = [name for name in unknown if _stem(name) not in sure]
    run.note("unknown-tables", len(unknown), unknown)
    return answers


def _stem(name: str) -> str:
    return _IMAGE_ENDING.sub("", name)


def _parsed(names: list[str], answered: Bools, texts: list[str]) -> Data:
    """Parse the texts, pair after pair, and then the HTML of those that are Markdown."""
    as_html = np.arange(len(texts))
    as_markdown, documents = as_html.copy(), list(texts)
    for k, html in enumerate(map(from_markdown, texts)):
        if html:
            as_markdown[k] = len(documents)
            documents.append(html)
    markup = parse(documents)
    return Data(names, answered, markup, as_html.reshape(-1, 2), as_markdown.reshape(-1, 2))


def _note_reading(data: Data, pred_texts: list[str], run: Run) -> None:
    names, markup = data.names, data.markup
    truth_lacks_table, pred_lacks_table = first_tables(markup, data.as_markdown).T < 0
    is_escaped = np.array(["&lt;table" in text for text in pred_texts])
    run.note("missing-tables", ~data.answered, names, total=len(names))
    run.note("no-table", pred_lacks_table & data.answered, names)
    run.note("escaped-html", pred_lacks_table & is_escaped, names)
    if not run.is_check:
        run.note("no-true-table", truth_lacks_table, names)
    run.note("other-entities", either_side(markup.has_other_entity[data.as_markdown], run), names)
