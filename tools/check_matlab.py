"""Reject MATLAB code that would run in only one of MATLAB and Octave, or that breaks the layers.

    python tools/check_matlab.py FILE_OR_FOLDER ...

Testing on Octave cannot show that MATLAB accepts the code, and MISS_HIT passes much of Octave's
syntax. A function that one side lacks may be used in the proper branch of
`if twinbench.core.interpreter.is_octave()`, or on a line that ends with `% portable: <reason>`.
Octave's syntax is never allowed, since MATLAB would refuse the whole file.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from matlab_layers import CHECKOUT, check_names
from matlab_tokens import Token, statements, tokens

OCTAVE_KEYWORDS = """do until unwind_protect unwind_protect_cleanup end_unwind_protect end_try_catch
    endif endfor endparfor endwhile endswitch endfunction endclassdef endmethods endproperties
    endevents endenumeration""".split()
OCTAVE_OPERATORS = "! != ++ -- ** .** += -= *= /= ^= |= &=".split()
OCTAVE_FUNCTIONS = """printf puts fputs fdisp fflush stdin stdout stderr rows columns numfields
    isargout nthargout print_usage ifelse merge sumsq meansq lookup postpad prepad vec ostrsplit
    substr index rindex cstrcat strchr tolower toupper isdigit isalpha isalnum isupper islower
    ispunct isbool iscomplex is_function_handle size_equal common_size glob readdir unlink rename
    stat lstat symlink readlink canonicalize_file_name make_absolute_filename is_absolute_filename
    tilde_expand file_in_path file_in_loadpath confirm_recursive_rmdir fskipl putenv getpid argv
    program_name nproc hash pkg mkoctfile cellslices repelems accumdim do_string_escapes
    undo_string_escapes strftime time e I J NA isna SEEK_SET SEEK_CUR SEEK_END OCTAVE_VERSION
    OCTAVE_HOME""".split()
MISSING_FROM_OCTAVE = """string strings contains strlength split splitlines join strip pad replace
    erase count compose extractBetween extractAfter extractBefore convertStringsToChars table
    readtable readmatrix readlines writematrix writetable datetime dictionary categorical matfile
    memmapfile maxk mink histcounts discretize findgroups splitapply pagemtimes polyshape matchpairs
    RandStream websave exportgraphics tiledlayout getReport pdist2 knnsearch gpuArray xmlread h5read
    import isvalid MException""".split()
FLAGS_MISSING_FROM_OCTAVE = {
    "'all'": {"sum", "prod", "mean", "median", "max", "min", "any", "all"},
    "'omitnan'": {"sum", "cumsum", "prod", "mean", "median", "max", "min"},
}
BLOCK_OPENERS = {"function", "if", "for", "parfor", "while", "switch", "try", "spmd"}
OCTAVE_TEST = re.compile(
    r"(?P<after>(?!.*\|\|).*&&)?"
    r"(?P<negated>~)?(?:(?:\w+\.)*is_octave(?:\(\))?|exist\('OCTAVE_VERSION','builtin'\))"
    r"(?P<narrowed>&&(?!.*\|\|).*)?"
)
ESCAPE = re.compile(r"%\s*portable:\s*\S")
OTHER_SIDE = {"Octave": "MATLAB", "MATLAB": "Octave"}

Finding = tuple[int, str]


@dataclass
class Block:
    """An open block, and the interpreter that alone runs this branch of it or the later ones."""

    keyword: str
    only_in: str | None = None
    later_only_in: str | None = None


@dataclass
class Scope:
    """A top-level function: the names that hide built-ins in it, and its statements.

    Each statement comes with the interpreters that alone run the blocks around it.
    """

    name: str = ""
    defined: set[str] = field(default_factory=set)
    statements: list[tuple[list[Token], set[str | None]]] = field(default_factory=list)


def check(source: str) -> list[Finding]:
    """Return the line and description of each fault in a file's text."""
    comments = [token for token in tokens(source) if token.kind == "comment"]
    escaped = {comment.line for comment in comments if ESCAPE.search(comment.text)}
    findings = [(c.line, "# comments are Octave's; use %") for c in comments if c.text[0] == "#"]
    for scope in scopes_of(source):
        for statement, only_in in scope.statements:
            findings += _syntax_faults(statement)
            calls = _call_faults(statement, scope.defined, only_in)
            findings += [finding for finding in calls if finding[0] not in escaped]
    return sorted(set(findings))


def scopes_of(source: str) -> list[Scope]:
    """Split a file's text into its top-level functions."""
    functions = {_function_name(s) for s in statements(source) if s[0].text == "function"}
    scopes = [Scope()]
    blocks: list[Block] = []
    for statement in statements(source):
        word = statement[0].text
        if word == "function" and not any(block.keyword == word for block in blocks):
            scopes.append(Scope(_function_name(statement)))
        is_properties = word == "properties" and not blocks and not _assignments(statement)
        if word in BLOCK_OPENERS or is_properties:
            blocks.append(Block(word))
        elif blocks and word == "end":
            blocks.pop()
        elif blocks and blocks[-1].keyword == "properties":
            scopes[-1].defined.add(word)
        if blocks and word in {"if", "elseif", "else"}:
            _enter_branch(blocks[-1], "".join(token.text for token in statement[1:]))
        scopes[-1].defined.update(_variables(statement))
        scopes[-1].statements.append((statement, {block.only_in for block in blocks}))
    for scope in scopes:
        scope.defined |= functions
    return scopes


def _enter_branch(block: Block, condition: str) -> None:
    block.only_in = block.later_only_in
    if test := OCTAVE_TEST.fullmatch(condition):
        block.only_in = "MATLAB" if test["negated"] else "Octave"
        if not test["after"] and not test["narrowed"]:
            block.later_only_in = OTHER_SIDE[block.only_in]


def _assignments(statement: list[Token]) -> list[int]:
    return [k for k, token in enumerate(statement) if token.text == "=" and not token.brackets]


def _function_name(header: list[Token]) -> str:
    before_name = max(_assignments(header), default=0)
    return "".join(token.text for token in header[before_name + 1 : before_name + 2])


def _variables(statement: list[Token]) -> Iterator[str]:
    if statement[0].text in {"function", "global", "persistent", "catch"}:
        yield from (token.text for token in statement if token.kind == "name")
    elif statement[0].text in {"for", "parfor"}:
        yield from [token.text for token in statement if token.kind == "name"][:1]
    else:
        targets = statement[: max(_assignments(statement), default=0)]
        yield from (t.text for t in targets if t.kind == "name" and t.brackets in {"", "["})
    for k, (token, following) in enumerate(pairwise(statement)):
        if (token.text, following.text) == ("@", "("):
            yield from (parameter.text for parameter in _arguments(statement, k + 1))


def _arguments(statement: list[Token], opening: int) -> Iterator[Token]:
    """Yield the tokens directly inside the bracket at `opening`."""
    depth = len(statement[opening].brackets)
    for token in statement[opening + 1 :]:
        if len(token.brackets) == depth:
            return
        if len(token.brackets) == depth + 1:
            yield token


def _syntax_faults(statement: list[Token]) -> Iterator[Finding]:
    first = statement[0]
    if first.text in OCTAVE_KEYWORDS and not _assignments(statement):
        yield first.line, f"the keyword {first.text} is Octave's"
    if first.text == "arguments" and len(statement) == 1:
        yield first.line, "Octave ignores an arguments block"
    if len(_assignments(statement)) > 1 and first.kind != "keyword":
        yield first.line, "chained assignment is Octave's"
    if first.text in {"persistent", "global"} and _assignments(statement):
        yield first.line, f"giving a {first.text} variable a value in its declaration is Octave's"
    for token in statement:
        if token.kind == "string":
            yield token.line, "\"text\" is a string in MATLAB but a char in Octave; use 'text'"
        elif token.text in OCTAVE_OPERATORS:
            yield token.line, f"the operator {token.text} is Octave's"
        elif token.text.startswith("_"):
            yield token.line, f"{token.text}: a MATLAB name cannot start with an underscore"
        elif token.kind == "newline" and token.brackets.endswith("("):
            yield token.line, "a line break inside parentheses needs ..."
        elif token.text == "=" and token.brackets and not _allows_inner_assignment(first):
            yield token.line, "an assignment inside brackets differs between MATLAB and Octave"
    yield from _indexing_faults(statement)


def _allows_inner_assignment(first: Token) -> bool:
    return first.text in {"for", "parfor", "classdef", "properties", "methods", "events"}


def _indexing_faults(statement: list[Token]) -> Iterator[Finding]:
    # For each open bracket, whether MATLAB lets another bracket follow its closing one.
    may_be_followed: list[bool] = []
    closed_indexable = True
    for previous, token in pairwise([Token("newline", "", 0, "", False), *statement]):
        if token.text in {"(", "[", "{"}:
            indexes = token.text != "[" and token.continues(previous)
            is_literal = previous.kind in {"char", "number"} or previous.text in {"'", ".'"}
            is_result = previous.text in {")", "]", "}"} and not closed_indexable
            if indexes and (is_literal or is_result):
                yield token.line, "indexing the result of an expression is Octave's"
            is_field_or_parameters = previous.text in {".", "@"}
            may_be_followed.append(is_field_or_parameters or (token.text == "{" and indexes))
        elif token.text in {")", "]", "}"} and may_be_followed:
            closed_indexable = may_be_followed.pop()


def _call_faults(
    statement: list[Token], defined: set[str], only_in: set[str | None]
) -> Iterator[Finding]:
    for k, token in enumerate(statement):
        name = token.text
        if token.kind != "name" or name in defined:
            continue
        if name in OCTAVE_FUNCTIONS and "Octave" not in only_in:
            yield token.line, f"{name} is missing from MATLAB"
        if "MATLAB" in only_in:
            continue
        if name in MISSING_FROM_OCTAVE:
            yield token.line, f"{name} is missing from Octave"
        if k + 1 < len(statement) and statement[k + 1].text == "(":
            arguments = [argument.text for argument in _arguments(statement, k + 1)]
            if form := _form_missing_from_octave(name, arguments):
                yield token.line, f"{form} does not work in Octave"


def _form_missing_from_octave(name: str, arguments: list[str]) -> str | None:
    for flag, functions in FLAGS_MISSING_FROM_OCTAVE.items():
        if name in functions and (",", flag) in pairwise(arguments):
            return f"{name}(..., {flag})"
    if name == "round" and "," in arguments:
        return "round(x, n)"
    if name == "dir" and any("**" in argument for argument in arguments):
        return "dir('**')"
    return None


def main(arguments: list[str]) -> int:
    """Print the faults in the named files and folders, and return the exit status."""
    paths = [Path(argument) for argument in arguments]
    if not paths or not all(path.exists() for path in paths):
        print("check_matlab: name .m files or folders that exist.", file=sys.stderr)
        return 2
    files = [f for path in paths for f in (sorted(path.rglob("*.m")) if path.is_dir() else [path])]
    faults = [
        f"{file}:{line}: {message}"
        for file in files
        for line, message in check(file.read_text(encoding="utf-8-sig", errors="replace"))
        + check_names(file, CHECKOUT / "matlab" / "+twinbench")
    ]
    print(*faults, f"check_matlab: {len(faults)} faults in {len(files)} files", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
