"""The HTML that an answer in Markdown stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator

_BLANKS = " \t\r"
_RULE = re.compile(r":?-+:?")


def from_markdown(text: str) -> str:
    """Return a pipe table as HTML, or an unclosed HTML table up to its code fence; else nothing."""
    if "|" not in text and "`" not in text:
        return ""
    if table := re.search("<table", text, re.IGNORECASE | re.ASCII):
        fence = text.find("\n```", table.start())
        is_closed = re.search("</table", text, re.IGNORECASE | re.ASCII)
        return "" if is_closed or fence < 0 else text[:fence]
    lines = text.split("\n")
    for rule, end in _pipe_tables(lines):
        head, body = _row(lines[rule - 1]), "".join(map(_row, lines[rule + 1 : end]))
        body = f"<tbody>{body}</tbody>" if body else ""
        return f"<html><body><table><thead>{head}</thead>{body}</table></body></html>"
    return ""


def count_pipe_tables(text: str) -> int:
    """Count the pipe tables of a text."""
    return len([*_pipe_tables(text.split("\n"))]) if "|" in text else 0


def _pipe_tables(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Yield each table's rule line, and the line after its last."""
    end = 0
    for k in range(1, len(lines)):
        has_bars = k > end and "|" in lines[k - 1] and "|" in lines[k]
        if has_bars and all(map(_RULE.fullmatch, _cells(lines[k]))):
            end = next((n for n in range(k, len(lines)) if "|" not in lines[n]), len(lines))
            yield k, end


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|\Z", "", line.strip(_BLANKS))
    return [cell.strip(_BLANKS).replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def _row(line: str) -> str:
    # In x<y no tag starts; left as it is, it would swallow the end of its cell.
    line = re.sub(r"<(?=[A-Za-z/!])(?![^<>|]*>)", "&lt;", line)
    return f"<tr><td>{'</td><td>'.join(_cells(line))}</td></tr>"
