"""Each true table with its prediction, and the steps that need no more than that.

Arrays over tables have a row for each pair, with the truth in column 0 and the prediction in 1.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core import groups
from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.core.options import Options
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.formats.html import Markup, parse
from twinbench.formats.html_texts import Texts, is_json_lines, read_texts, stem
from twinbench.formats.markdown import from_markdown

_PAGE = re.compile(r"\s*<(html|!doctype)", re.IGNORECASE | re.ASCII)
_SLICE_VALUES = 1 << 20
_LEAST_CHARACTERS = 1000


@dataclass(frozen=True)
class Pairs:
    """The tables of both sides, read as one `markup`."""

    names: list[str]
    answered: Bools
    markup: Markup
    as_html: Ints  # the document of each text
    as_markdown: Ints  # the same, or that of the HTML which its Markdown stands for
    is_page: Bools  # for each document: whether it starts with <html or <!doctype

    def documents(self, quirks: Quirks, run: Run) -> Ints:
        """Return the documents to score."""
        self.note(run, "markdown-not-read", self.as_html != self.as_markdown)
        return self.as_html if "markdown-not-read" in quirks else self.as_markdown

    def holds(self, roots: Ints, marked: Bools) -> Bools:
        """Mark the tables that have a marked element."""
        before, first = np.append(0, np.cumsum(marked)), np.maximum(roots, 0)
        return np.asarray(before[first + self.markup.sizes(roots)] > before[first])

    def note(self, run: Run, code: str, marked: Bools) -> None:
        """Note the marked pairs, or those with a marked side. A check judges the prediction."""
        if marked.ndim == 2:
            marked = marked[:, 1] if run.notes.collects_faults else marked[:, 0] | marked[:, 1]
        if marked.any():
            first = self.names[marked.argmax()]
            run.note(code, marked.sum(), name=first, total=len(self.names))

    def refuse(self, run: Run, amounts: Floats | Ints, name: str, benchmark: str) -> None:
        """Refuse the pairs whose amount is past a limit."""
        most = limit(name, benchmark)
        past = np.flatnonzero(amounts > most)
        message = f"is too large to compare: it is past the limit {name}, which is {most}."
        run.refuse_each(
            past.size, lambda k: InputError("limit:table", f"Table {self.names[past[k]]} {message}")
        )

    def refuse_large(self, run: Run, cells: Ints, characters: Floats) -> None:
        """Refuse the pairs with too many cells or too much text."""
        self.refuse(run, cells.prod(axis=1, dtype=float), "cell_pairs", "common")
        characters = np.maximum(characters, _LEAST_CHARACTERS)
        self.refuse(run, characters.prod(axis=1), "character_pairs", "common")


def read_truth(gt: Any, options: Options, run: Run) -> Texts:
    """Read the true tables' texts."""
    truth = gt if isinstance(gt, Texts) else read_texts(gt, "ground truth", options["split"], run)
    if not truth.html:
        message = f"{truth.source} has no tables. Check the path, and the option split."
        raise InputError("html:empty", message)
    return truth


def read(pred: Any, gt: Any, options: Options, run: Run) -> tuple[Pairs, Options]:
    """Pair the texts by name and parse them. In a check, `gt` may be None."""
    truth = None if gt is None else read_truth(gt, options, run.for_truth())
    given = read_texts(pred, "prediction", options["split"], run)
    if options["split"] and truth and not any(map(is_json_lines, (given.source, truth.source))):
        message = "The option split chooses among JSON Lines, but neither input is a .jsonl file."
        raise InputError("html:split", message)
    answers = given.html if truth is None else _answers(given, truth, run)
    if not answers:
        examples = [next(iter(side.html), "nothing") for side in (given, truth) if side]
        message = f"{given.source} answers no table. It starts with "
        raise InputError("html:noMatch", message + ", and the truth with ".join(examples) + ".")
    true = truth.html if truth else dict.fromkeys(answers, "")
    texts = [text for name in true for text in (true[name], answers.get(name, ""))]
    as_html = np.arange(len(texts))
    as_markdown = as_html.copy()
    for k, html in enumerate([*map(from_markdown, texts)]):
        if html:
            as_markdown[k] = len(texts)
            texts.append(html)
    pairs = Pairs(
        names=list(true),
        answered=np.array([name in answers for name in true]),
        markup=parse(texts),
        as_html=as_html.reshape(-1, 2),
        as_markdown=as_markdown.reshape(-1, 2),
        is_page=np.array([bool(_PAGE.match(text)) for text in texts]),
    )
    markup = pairs.markup
    lacks_table = markup.first(markup.named("table"))[pairs.as_markdown] < 0
    is_escaped = np.array(["&lt;table" in texts[k] for k in pairs.as_html[:, 1]])
    judges_truth = truth is not None and not run.notes.collects_faults
    pairs.note(run, "missing-tables", ~pairs.answered)
    pairs.note(run, "no-table", lacks_table[:, 1] & pairs.answered)
    pairs.note(run, "escaped-html", lacks_table[:, 1] & is_escaped)
    pairs.note(run, "no-true-table", lacks_table[:, 0] & judges_truth)
    pairs.note(run, "other-entities", markup.has_other_entity[pairs.as_markdown])
    return pairs, options


def _answers(given: Texts, truth: Texts, run: Run) -> dict[str, str]:
    """Return the predictions by true name. A folder's names need not have the image's extension."""
    answers = {name: html for name, html in given.html.items() if name in truth.html}
    unknown = [name for name in given.html if name not in answers]
    if given.is_folder or truth.is_folder:
        waiting = [name for name in truth.html if name not in answers]
        true_uses, given_uses = Counter(map(stem, waiting)), Counter(map(stem, unknown))
        sure = {stem(n): n for n in waiting if true_uses[stem(n)] == given_uses[stem(n)] == 1}
        answers |= {sure[stem(name)]: given.html[name] for name in unknown if stem(name) in sure}
        unknown = [name for name in unknown if stem(name) not in sure]
    run.note("unknown-tables", len(unknown), name=next(iter(unknown), ""))
    return answers


def coverage(data: Pairs) -> tuple[int, int]:
    """Return how many true tables have a prediction, and their total."""
    return int(data.answered.sum()), len(data.names)


def fingerprint(data: Pairs) -> list[Any]:
    """Return the names, and each true table's text, tags and spans."""
    markup = data.markup
    roots = markup.first(markup.named("table"))[data.as_markdown[:, 0]]
    sizes, found = markup.sizes(roots), roots[roots >= 0]
    elements = expand(roots, sizes)[1]
    used, rank = np.unique(markup.name[elements], return_inverse=True)
    names = [markup.names[k] for k in used]
    tokens = markup.tokens.copy()
    tokens[markup.open[elements]], tokens[markup.close[elements]] = -1, -2
    inside = expand(markup.open[found], markup.close[found] - markup.open[found])[1]
    return [data.names, sizes, names, rank, markup.spans[elements], tokens[inside]]


def blocks_of(counts: Ints) -> Ints:
    """Return the kernels' blocks for items that lie table after table, with these counts."""
    return np.column_stack([starts_of(counts.ravel()), counts.ravel()]).reshape(-1, 4)


def batches(weights: Ints) -> Iterator[slice]:
    """Cut the pairs into runs whose matrices take little memory, and show the progress."""
    with progress("Comparing tables", weights.size) as advance:
        for run in groups.batches(weights, _SLICE_VALUES):
            yield run
            advance(run.stop - run.start)
