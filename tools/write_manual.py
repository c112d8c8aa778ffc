"""Write the catalog's tables and the examples' files into the manual's Markdown.

A page marks the place with two comments, and this tool fills what lies between them:

    <!-- generated: options coco -->      or      <!-- generated: file examples/one.py -->
    <!-- end generated -->

With --check it changes nothing, and fails if a page is out of date.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from twinbench.analysis.describe import allowed_text
from twinbench.core.catalog import Option

CHECKOUT = Path(__file__).resolve().parents[1]

Item = dict[str, Any]

_BLOCK = re.compile(r"(?ms)^(<!-- generated: (\S+) (\S+) -->\n).*?^(<!-- end generated -->)$")
_LANGUAGES = {".json": "json", ".py": "python", ".m": "matlab"}


def _option(item: Item) -> list[str]:
    default = "not set" if item.get("default") is None else _code(item["default"])
    if "environment" in item:
        default = f"{_code(item['environment'])} if set, else {default}"
    allowed = _code(item["choices"]) if "choices" in item else _text(allowed_text(Option(**item)))
    return [_code(item["name"]), allowed, default, _text(item["help"])]


def _quirk(item: Item) -> list[str]:
    published = _text(f"{item['published']}, which {item['effect']}")
    return [_marked(item["name"], item), published, _text(item["strict"]), _message(item["found"])]


def _note(item: Item) -> list[str]:
    return [_marked(item["code"], item), _message(item["message"])]


_TABLES: dict[str, tuple[list[str], Callable[[Item], list[str]]]] = {
    "options": (["Option", "Values", "Default", "Meaning"], _option),
    "metric_keys": (["Key", "Meaning"], lambda item: [_code(item["key"]), _text(item["help"])]),
    "in_memory": (["In memory", "Form"], lambda item: [item["language"], _text(item["help"])]),
    "quirks": (["Quirk", "Published", "Strict", "Its note says"], _quirk),
    "notes": (["Note", "Message"], _note),
    "limits": (["Limit", "Value"], lambda item: [_text(item["help"]), f"{item['value']:,}"]),
    "causes": (
        ["Cause", "Meaning", "How it is mended"],
        lambda item: [item["name"], _text(item["help"]), _text(item["mend"])],
    ),
}


def _marked(code: str, item: Item) -> str:
    return _code(code) + " (fails a check)" * bool(item.get("unfit"))


def _code(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_code, value))
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _text(text: str) -> str:
    """Escape what Markdown would take for markup, except between backticks."""
    markup = r"`[^`]*`|[\\*<$`~]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|(?<=\])\("
    return re.sub(markup, lambda found: found[0] if found[0][1:] else rf"\{found[0]}", text)


def _message(text: str) -> str:
    """Put each {placeholder} in italics, and choose the plural of each {one|many}."""
    plural = _text(re.sub(r"\{[^{}]*\|([^{}|]*)\}", r"\1", text))
    return re.sub(r"\{(\w+)\}", r"<i>\1</i>", plural)


def _table(key: str, name: str) -> str:
    entry = json.loads((CHECKOUT / "shared" / "catalog" / f"{name}.json").read_bytes())
    headings, cells_of = _TABLES[key]
    rows = [headings, *map(cells_of, entry["explain"][key] if key == "causes" else entry[key])]
    head, *body = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows)
    return "\n".join([f"| {head} |", "|---" * len(headings) + "|", *(f"| {r} |" for r in body)])


def _file(path: str) -> str:
    text = (CHECKOUT / path).read_text(encoding="utf-8")
    return f"<!-- not run: it is a file -->\n```{_LANGUAGES[Path(path).suffix]}\n{text}```"


def filled(page: str) -> str:
    """Return a page's text with every marked place written anew."""

    def block(found: re.Match[str]) -> str:
        opening, key, name, closing = found.groups()
        return f"{opening}\n{_file(name) if key == 'file' else _table(key, name)}\n\n{closing}"

    return _BLOCK.sub(block, page)


def main(arguments: list[str]) -> None:
    """Rewrite the pages that are out of date or, with --check, name them and fail."""
    stale = []
    for page in sorted((CHECKOUT / "docs").rglob("*.md")):
        text = page.read_text(encoding="utf-8")
        if (fresh := filled(text)) == text:
            continue
        if arguments == ["--check"]:
            stale.append(page.name)
        else:
            page.write_text(fresh, encoding="utf-8", newline="\n")
    if stale:
        sys.exit(f"Out of date: {', '.join(stale)}. Run `make format`.")


if __name__ == "__main__":
    main(sys.argv[1:])
