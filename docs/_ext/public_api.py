"""The directives `python-api PACKAGE` and `matlab-api FOLDER`, which document every public name."""

from __future__ import annotations

import importlib
import inspect
import re
import textwrap
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata
from sphinxcontrib.mat_types import MatObject


class PythonApi(SphinxDirective):
    """The `__all__` of a package."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        module = importlib.import_module(self.arguments[0])
        entries = [f".. py:module:: {module.__name__}"]
        for name in sorted(module.__all__, key=_functions_first):
            value = getattr(module, name)
            if value.__name__ != name:
                text = f"Another name for :py:obj:`{value.__name__}`."
                entries.append(f".. py:data:: {name}\n\n   {text}")
            elif inspect.isclass(value):
                entries.append(f".. autoclass:: {name}\n   :members:")
            else:
                entries.append(f".. autofunction:: {name}")
        return self.parse_text_to_nodes("\n\n".join(entries))


class MatlabApi(SphinxDirective):
    """The files directly in a folder, given relative to matlab/."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        folder = Path(self.arguments[0])
        package = "".join(f"{part}." for part in folder.parts)
        # "." is the MATLAB domain's name for the top folder.
        entries = [".. mat:currentmodule:: ."]
        files = (self.config.matlab_src_dir / folder).glob("*.m")
        files = (file for file in files if file.stem != "Contents")
        for file in sorted(files, key=lambda file: _functions_first(file.stem)):
            # The MATLAB domain lists nothing in the page's contents, but headings are listed.
            # They hold the whole name, since two folders have a `demo`.
            name = f"{package.replace('+', '')}{file.stem}"
            entries.append(f"{name}\n{'-' * len(name)}")
            if re.search(rb"^classdef\b", file.read_bytes(), re.MULTILINE):
                entries.append(f".. mat:autoclass:: {package}{file.stem}\n   :members:")
            else:
                entries.append(f".. mat:autofunction:: {package}{file.stem}")
        return self.parse_text_to_nodes("\n\n".join(entries), allow_section_headings=True)


def _functions_first(name: str) -> tuple[bool, str]:
    return name[0].isupper(), name


def show_as_help_text(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    """Keep MATLAB help as `help` shows it: it is plain text, which reST would misread."""
    if not isinstance(obj, MatObject) or not obj.docstring:
        return
    summary, _, details = obj.docstring.strip().partition("\n")
    lines[:] = [re.sub(r"^[A-Z][A-Z0-9_]+\s+", "", summary), ""]
    if details.strip():
        block = textwrap.indent(textwrap.dedent(details), "   ")
        lines += [".. code-block:: text", "", *block.splitlines(), ""]


def hide_private_constructor(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, signature: str | None, _: Any
) -> tuple[str, None] | None:
    """Drop the signature of a class that takes a private argument, since users never make one."""
    is_private = what == "class" and re.search(r"[( ]_\w+:", signature or "")
    return ("", None) if is_private else None


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("python-api", PythonApi)
    app.add_directive("matlab-api", MatlabApi)
    app.connect("autodoc-process-signature", hide_private_constructor)
    # After Napoleon, whose default priority is 500.
    app.connect("autodoc-process-docstring", show_as_help_text, priority=600)
    return {"parallel_read_safe": True}
