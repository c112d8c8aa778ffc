"""LaTeX's tabular, as models and exporters write it."""

from __future__ import annotations

import re
from functools import reduce

import numpy as np

from twinbench.core.groups import Bools, Ints, opens_run, starts_of
from twinbench.formats.characters import single_spaced
from twinbench.formats.raw_cells import RawCells, sound_spans
from twinbench.formats.stretches import cut_out, find

# With a bound on the nesting, and no [ inside an option, a search that fails does so quickly.
_DEEPEST_GROUP = 8
_GROUP = r"\s*+" + reduce(
    lambda inner, _: rf"\{{(?:[^{{}}\\]++|\\.|{inner})*+\}}", range(_DEEPEST_GROUP), r"\\."
)
_OPTION = r"\[[^\[\]]*+\]"
_BEGIN = rf"\\begin\{{tabular(?:\}}|[*x]\}}{_GROUP})(?:\s*+{_OPTION})?{_GROUP}"
_END = r"\\end\{tabular[*x]?\}"
_WORD_END = "(?![A-Za-z])"
_RULE = (
    rf"\\(?:hline|toprule|midrule|bottomrule){_WORD_END}"
    rf"|\\(?:cline|cmidrule(?:\s*+\([^()]*+\))?){_GROUP}"
)
_SPAN = (
    rf"\\(?:multicolumn|multirow(?:\s*+{_OPTION})?)\s*+\{{([^{{}}]*+)\}}(?:\s*+\*|{_GROUP})\s*+\{{"
)
_VANISHING = (
    r"[{}]|\\(?:textbf|textit|emph|underline|text|textsuperscript"
    rf"|textsubscript|makecell){_WORD_END}"
)


def find_borders(text: str) -> tuple[Ints, Bools]:
    """Return each begin, with its arguments, and each end of a tabular, and mark the ends."""
    found = find(text if r"\begin{tabular" in text else "", rf"^%[^\n]*+|{_BEGIN}|{_END}")
    second = np.array([word[1] if word[0] != "%" else "" for word in cut_out(text, found)], str)
    return found[second != ""], second[second != ""] == "e"


def read_latex(text: str) -> RawCells:
    """Return the cells of one table, from its begin to its end, if it has one."""
    (text,) = single_spaced([re.sub(r"\n%[^\n]*+", "", text)])
    parts = re.split(rf"({_BEGIN}|{_END}|{_RULE}|\\\\(?:{_OPTION})?|\\.|[{{}}&])", text)
    tokens = parts[1::2]
    kind = np.array([*map(_kind, tokens)])
    # The table's own begin opens level 1. A stray } does not lead below it.
    level = np.cumsum(np.isin(kind, ["{", "begin"]).astype(int) - np.isin(kind, ["}", "end"]))
    is_outer = level == np.minimum.accumulate(level)
    is_border = is_outer & ((kind == "&") | (kind == "row"))
    vanishes = np.isin(kind, ["rule", "begin", "end"])
    parts[1::2] = np.select([is_border, vanishes], ["\n", ""], np.array(tokens, object))
    texts = "".join(parts).split("\n")
    row = np.append(0, np.cumsum(kind[is_border] == "row"))
    if opens_run(row)[-1] and not texts[-1].strip(" "):
        row, texts = row[:-1], texts[:-1]

    spans = np.ones((row.size, 2))
    for k in (k for k, cell in enumerate(texts) if r"\multi" in cell):
        spans[k], texts[k] = _spanned(texts[k])
    sound, is_odd = sound_spans(spans, row[-1:] + 1 - row)
    before = starts_of(sound[:, 1])
    place = np.column_stack([row, before - np.maximum.accumulate(before * opens_run(row))])
    texts = _plain("\n".join(texts)).split("\n")[: row.size]
    return RawCells(np.zeros_like(row), place, sound, is_odd, texts)


def _kind(token: str) -> str:
    if token.startswith((r"\begin", r"\end")):
        return "begin" if token[1] == "b" else "end"
    if token.startswith("\\\\"):
        return "row"
    return "rule" if len(token) > 2 else token


def _spanned(cell: str) -> tuple[list[float], str]:
    """Return a cell's rowspan and colspan, and the text after the commands that give them."""
    spans: dict[bool, float] = {}
    while found := re.match(rf" *+{_SPAN}", cell):
        is_column = found[0].lstrip(" ").startswith(r"\multicolumn")
        if is_column in spans:
            break
        is_integer = re.fullmatch(r" ?\+?[0-9]++ ?", found[1])
        spans[is_column], cell = float(found[1]) if is_integer else 0, cell[found.end() :]
    return [spans.get(False, 1), spans.get(True, 1)], cell


def _plain(lines: str) -> str:
    """Return the text that the cells, one on each line, stand for."""

    def meaning(found: re.Match[str]) -> str:
        if found["vanishing"]:
            return ""
        return " " if found[0] in ("~", "&", "\\\\") else found["escaped"] or found[0]

    maths = r"\$(?:[^$\\\n]++|\\.)*+\$"
    pattern = rf"{maths}|(?P<vanishing>{_VANISHING})|\\(?P<escaped>[&%$#_{{}}])|\\.|[~&]"
    return re.sub(pattern, meaning, lines)
