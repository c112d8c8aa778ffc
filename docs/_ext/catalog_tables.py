"""The directives `catalog-options NAME`, `catalog-metric-keys NAME` and so on.

Each makes a table from shared/catalog/NAME.json, so that the manual says what the code does.
"""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from twinbench.analysis.describe import allowed_text
from twinbench.core.catalog import Option

CATALOG = Path(__file__).resolve().parents[2] / "shared" / "catalog"

Cell = list[nodes.Node]


class CatalogTable(SphinxDirective):
    """A table with a row for each item under one key of a catalog file."""

    required_arguments = 1
    key: ClassVar[str]
    headings: ClassVar[tuple[str, ...]]

    def cells(self, item: dict[str, Any]) -> list[Cell]:
        raise NotImplementedError

    def run(self) -> list[nodes.Node]:
        file = CATALOG / f"{self.arguments[0]}.json"
        if not file.is_file():
            raise self.error(f"The catalog has no {file.name}.")
        self.env.note_dependency(str(file))
        items = json.loads(file.read_bytes()).get(self.key)
        if not items:
            raise self.error(f"{file.name} has no {self.key}.")
        group = nodes.tgroup(cols=len(self.headings))
        group += [nodes.colspec(colwidth=1) for _ in self.headings]
        group += nodes.thead("", _row([_prose(heading) for heading in self.headings]))
        group += nodes.tbody("", *(_row(self.cells(item)) for item in items))
        return [nodes.table("", group, classes=["colwidths-auto", f"catalog-{self.key}"])]


class Options(CatalogTable):
    key = "options"
    headings = ("Option", "Values", "Default", "Meaning")

    def cells(self, item: dict[str, Any]) -> list[Cell]:
        default = _prose("none") if item.get("default") is None else _code(item["default"])
        if "environment" in item:
            default = [*_code(item["environment"]), nodes.Text(" if set, else "), *default]
        return [_code(item["name"]), _allowed(item), default, _prose(item["help"])]


class MetricKeys(CatalogTable):
    key = "metric_keys"
    headings = ("Key", "Meaning")

    def cells(self, item: dict[str, Any]) -> list[Cell]:
        return [_code(item["key"]), _with_code(item["help"])]


class InMemory(CatalogTable):
    key = "in_memory"
    headings = ("In memory", "Form")

    def cells(self, item: dict[str, Any]) -> list[Cell]:
        return [_prose(item["language"]), _with_code(item["help"])]


class Quirks(CatalogTable):
    key = "quirks"
    headings = ("Quirk", "Published", "Strict", "Its note says")

    def cells(self, item: dict[str, Any]) -> list[Cell]:
        published = _prose(f"{item['published']}, which {item['effect']}")
        return [
            _marked(item["name"], item),
            published,
            _prose(item["strict"]),
            _prose(item["found"]),
        ]


class Notes(CatalogTable):
    key = "notes"
    headings = ("Note", "Message")

    def cells(self, item: dict[str, Any]) -> list[Cell]:
        return [_marked(item["code"], item), _prose(item["message"])]


class Limits(CatalogTable):
    key = "limits"
    headings = ("Limit", "Value")

    def cells(self, item: dict[str, Any]) -> list[Cell]:
        return [_prose(item["help"]), _prose(f"{item['value']:,}")]


def _marked(code: str, item: dict[str, Any]) -> Cell:
    return _code(code) + (_prose(" (fails a check)") if item.get("unfit") else [])


def _allowed(option: dict[str, Any]) -> Cell:
    if "choices" in option:
        return _code(option["choices"])
    return _prose(allowed_text(Option(**option)))


def _code(value: Any) -> Cell:
    if isinstance(value, list):
        return [node for item in value for node in (nodes.Text(", "), *_code(item))][1:]
    return [nodes.literal(text=value if isinstance(value, str) else json.dumps(value))]


def _prose(text: str) -> Cell:
    """Return text with each {placeholder} in italics, and the plural of each {one|many}."""
    parts = re.split(r"\{(\w+)\}", re.sub(r"\{[^{}]*\|([^{}|]*)\}", r"\1", text))
    return [nodes.emphasis(text=p) if k % 2 else nodes.Text(p) for k, p in enumerate(parts)]


def _with_code(text: str) -> Cell:
    """Return text with what stands between backticks as code."""
    parts = text.split("`")
    return [nodes.literal(text=p) if k % 2 else nodes.Text(p) for k, p in enumerate(parts)]


def _row(cells: list[Cell]) -> nodes.row:
    return nodes.row("", *(nodes.entry("", nodes.paragraph("", "", *cell)) for cell in cells))


def setup(app: Sphinx) -> ExtensionMetadata:
    for table in (Options, MetricKeys, InMemory, Quirks, Notes, Limits):
        app.add_directive(f"catalog-{table.key.replace('_', '-')}", table)
    return {"parallel_read_safe": True}
