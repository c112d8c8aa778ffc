"""Put checks into MATLAB source, which then suits only Octave. Lines keep their numbers.

x = a .* b(1:n)     becomes     x = rule_check(SITE, '.*', a, b(1:rule_check(SITE, ':', n)))
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from check_matlab import Scope, scopes_of
from matlab_tokens import Token

SHIMMED = {file.stem[len("matlab_") :] for file in Path(__file__).parent.glob("shims/matlab_*.m")}
# Functions that combine two arrays as an operator does, and those that rule_arguments.m knows.
COMBINING = set("min max mod rem bitand bitor bitxor".split())
CHECKED = set(
    """error warning sprintf fprintf struct cell2struct ismember union intersect setdiff cell2mat
    fullfile fileparts isfile isfolder mkdir strsplit strjoin strtrim strrep startsWith
    endsWith regexp regexpi regexprep""".split()
)

# How tightly each operator binds, from loose to tight.
LEVELS = ", ; =   ||   &&   |   &   < <= > >= == ~=   :   + -   * / \\ .* ./ .\\   ~   ^ .^ ' .'"
BINDING = {text: k for k, level in enumerate(LEVELS.split("   ")) for text in level.split()}
SEPARATOR, SIGN, OPERAND = BINDING[","], BINDING["~"], len(BINDING)
ARITHMETIC = set("+ - * / .* ./ .\\ .^".split())
CONTINUES_A_BLOCK = set("else elseif case otherwise catch end".split())


class Wrap(NamedTuple):
    """A call of `function` around the tokens from `first` to `last`."""

    first: int
    last: int
    function: str
    kind: str
    after: str = ""


def rewrite(source: str, name: str) -> str:
    """Return a file's text with its checks, which log their place as `name:line`."""
    lines = source.split("\n")
    edits: list[tuple[Token, str]] = []
    scopes = scopes_of(source)
    for_matlab = _called_only_on_matlab(scopes)
    for scope in scopes:
        for statement, only_in in scope.statements:
            if statement[0].text not in {"function", "classdef"}:
                spaced_out = list(_with_gaps(statement))
                texts = _checked_texts(spaced_out, scope.defined, name)
                is_matlabs = "MATLAB" in only_in or scope.name in for_matlab
                if is_matlabs and statement[0].text not in CONTINUES_A_BLOCK:
                    place = f"{name}:{statement[0].line}: {scope.name}"
                    texts[0] = f"rule_log('reached', '{place}'); {texts[0]}"
                edits += [(t, text) for t, text in zip(spaced_out, texts, strict=True) if t.text]
    for token, text in reversed(edits):
        line = lines[token.line - 1]
        lines[token.line - 1] = line[: token.column] + text + line[token.column + len(token.text) :]
    return "\n".join(lines)


def _called_only_on_matlab(scopes: list[Scope]) -> set[str]:
    """Return the local functions that only MATLAB's branches lead to."""
    calls = [
        (scope.name, token.text, "MATLAB" in only_in)
        for scope in scopes
        for statement, only_in in scope.statements
        if statement[0].text != "function"
        for token in statement
        if token.kind == "name"
    ]
    candidates = {scope.name for scope in scopes} & {called for _, called, _ in calls}
    found: set[str] = set()
    while True:
        shared = {called for by, called, is_matlabs in calls if not is_matlabs and by not in found}
        if candidates - shared == found:
            return found
        found = candidates - shared


def _checked_texts(statement: list[Token], defined: set[str], name: str) -> list[str]:
    """Return what takes the place of each token."""
    texts = [token.text for token in statement]
    binding = list(_bindings(statement))
    wraps = []
    for k, token in enumerate(statement):
        is_built_in = token.kind == "name" and token.text not in defined
        if is_built_in and token.text in SHIMMED:
            texts[k] = f"matlab_{token.text}"
        if is_built_in and texts[k + 1 : k + 2] == ["("]:
            wraps += _around_arguments(statement, k)
        elif token.text == "." and texts[k + 1] == "(":
            wraps.append(Wrap(k + 2, _closing(statement, k + 1) - 1, "rule_check", "field"))
        elif token.text == "=" and statement[0].text == "for":
            wraps.append(Wrap(k + 1, len(statement) - 1, "rule_check", "for"))
        elif binding[k] == BINDING.get(token.text):
            found = _around_operands(statement, binding, k)
            if found and token.text in ARITHMETIC:
                texts[k] = ","
            wraps += found
    # From the inside out. Of two calls around the same tokens, one that does arithmetic is inner.
    for wrap in sorted(wraps, key=lambda w: (w.last - w.first, w.kind not in ARITHMETIC)):
        site = f"{name}:{statement[wrap.first].line}"
        texts[wrap.first] = f"{wrap.function}('{site}', '{wrap.kind}', {texts[wrap.first]}"
        texts[wrap.last] += f"){wrap.after}"
    return texts


def _around_arguments(statement: list[Token], k: int) -> list[Wrap]:
    function = statement[k].text
    if function not in COMBINING | CHECKED or statement[k + 2].text == ")":
        return []
    check = ("rule_check", "pair") if function in COMBINING else ("rule_arguments", function)
    return [Wrap(k + 2, _closing(statement, k + 1) - 1, *check, after="{:}")]


def _around_operands(statement: list[Token], binding: list[int], k: int) -> list[Wrap]:
    operator = statement[k].text
    if operator not in ARITHMETIC | {":", "&&", "||"}:
        return []
    depth = len(statement[k].brackets)

    def belongs(at: int, loosest: int) -> bool:
        if not 0 <= at < len(statement):
            return False
        own_depth = len(statement[at].brackets)
        return own_depth > depth or (own_depth == depth and binding[at] >= loosest)

    # a - b - c is (a - b) - c, but a:b:c has three operands.
    first, last = k - 1, k + 1
    while belongs(first - 1, binding[k] + (operator not in ARITHMETIC)):
        first -= 1
    while belongs(last + 1, binding[k] + 1):
        last += 1
    # A literal number suits every rule, and leaving it alone saves most of the time.
    operands = [(first, k - 1), (k + 1, last)]
    open_to_doubt = [(a, b) for a, b in operands if a < b or statement[a].kind != "number"]
    if operator not in ARITHMETIC:
        return [Wrap(a, b, "rule_check", operator) for a, b in open_to_doubt]
    return [Wrap(first, last, "rule_check", operator)] if len(open_to_doubt) == 2 else []


def _bindings(statement: list[Token]) -> Iterator[int]:
    """Yield how tightly each token binds."""
    ends_parameters = {
        _closing(statement, k + 1)
        for k, token in enumerate(statement)
        if token.text == "@" and statement[k + 1].text == "("
    }
    follows_value = False
    for k, token in enumerate(statement):
        is_keyword = token.kind == "keyword" and not token.brackets
        if is_keyword or token.kind in {"newline", "gap"} or k in ends_parameters:
            yield SEPARATOR
        elif token.text in {"+", "-"} and not follows_value:
            yield SIGN
        elif token.text == ":" and not follows_value:
            yield OPERAND
        else:
            yield BINDING.get(token.text, OPERAND)
        follows_value = token.ends_value() and k not in ends_parameters


def _with_gaps(statement: list[Token]) -> Iterator[Token]:
    """Yield the tokens, and an empty `gap` wherever a blank parts two elements, as in [a -b]."""
    for k, token in enumerate(statement):
        if token.spaced and token.brackets.endswith(("[", "{")) and statement[k - 1].ends_value():
            is_sign = token.text in {"+", "-", "~"} and not statement[k + 1].spaced
            if is_sign or token.text not in BINDING:
                yield replace(token, kind="gap", text="")
        yield token


def _closing(statement: list[Token], opening: int) -> int:
    brackets = statement[opening].brackets
    return next(k for k in range(opening + 1, len(statement)) if statement[k].brackets == brackets)
