"""Split MATLAB or Octave source into statements of tokens.

MISS_HIT's lexer is not used, since this one must get through Octave's syntax in order to report it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<space>\s+)
      | (?P<continuation>\.\.\..*)
      | (?P<comment>[%\#].*)
      | (?P<name>[A-Za-z_]\w*)
      | (?P<number>0[xX]\w+
                | (?:\d+(?:\.(?!\.\.|[*/\\^'])\d*)?|\.\d+)(?:[eEdD][+-]?\d+)?[ij]?)
      | (?P<char>'(?:[^']|'')*')
      | (?P<string>"(?:[^"\\]|\\.|"")*")
      | (?P<symbol>\.'|\.?\*\*|\.[*/\\^](?!=)|\+\+|--|&&|\|\||[-+*/^|&=~!<>]=|.)""",
    re.VERBOSE,
)
KEYWORDS = frozenset(
    """break case catch classdef continue else elseif end for function global if otherwise parfor
    persistent return spmd switch try while""".split()
)


@dataclass(frozen=True)
class Token:
    """One token. `brackets` holds those open around it; a bracket lies outside its own pair."""

    kind: str
    text: str
    line: int
    brackets: str
    spaced: bool
    column: int = 0

    def ends_value(self) -> bool:
        """Whether a value may end with this, so that an operator or an index may follow."""
        is_value = self.kind in {"name", "field", "number", "char", "string"}
        is_last_index = self.text == "end" and bool(self.brackets)
        return is_value or is_last_index or self.text in {")", "]", "}", "'", ".'"}

    def continues(self, previous: Token) -> bool:
        """Whether this applies to the value before it, as an index or a transpose would."""
        starts_element = self.spaced and self.brackets.endswith(("[", "{"))
        return previous.ends_value() and not starts_element


def tokens(source: str) -> Iterator[Token]:
    """Yield every token, with comments, and a `newline` for each line that is not continued."""
    brackets = ""
    previous = Token("newline", "", 0, "", False)
    for number, line in _lines_outside_block_comments(source):
        position, spaced, kind = 0, True, ""
        while match := TOKEN.match(line, position):
            kind, text = match.lastgroup or "", match.group()
            if text[0] == "'" and Token(kind, text, number, brackets, spaced).continues(previous):
                # With a gap before it, as in `disp 'text'`, a quote opens a command's argument.
                kind, text = (kind, text) if spaced else ("symbol", "'")
            elif kind == "name" and previous.text == "." and not spaced:
                kind = "field"
            elif kind == "name" and text in KEYWORDS:
                kind = "keyword"
            position += len(text)
            if text in {")", "]", "}"}:
                brackets = brackets[:-1]
            if kind not in {"space", "continuation"}:
                previous = Token(kind, text, number, brackets, spaced, match.start())
                yield previous
            if text in {"(", "[", "{"}:
                brackets += text
            spaced = kind == "space"
        if kind != "continuation":
            previous = Token("newline", "", number, brackets, False)
            yield previous


def statements(source: str) -> Iterator[list[Token]]:
    """Yield each statement's tokens, without comments or the separator that ends it."""
    statement: list[Token] = []
    for token in tokens(source):
        if not token.brackets and (token.kind == "newline" or token.text in {",", ";"}):
            if statement:
                yield statement
            statement = []
        elif token.kind != "comment":
            statement.append(token)
    if statement:
        yield statement


def _lines_outside_block_comments(source: str) -> Iterator[tuple[int, str]]:
    depth = 0
    for number, line in enumerate(source.split("\n"), start=1):
        if depth == 0:
            yield number, line
        if line.strip() in {"%{", "#{"}:
            depth += 1
        elif line.strip() in {"%}", "#}"} and depth:
            depth -= 1
