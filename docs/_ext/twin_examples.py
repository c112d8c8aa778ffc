"""Label a Python example and the MATLAB one after it, and set short ones side by side.

The pages need no markup for this, so they read as well in a repository's viewer.
"""

from __future__ import annotations

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

LABELS = {"sh": "Shell", "python": "Python", "matlab": "MATLAB"}
HALF_WIDTH = 52  # The characters that fit in one of two columns.


def arrange(app: Sphinx, doctree: nodes.document) -> None:
    examples = [b for b in doctree.findall(nodes.literal_block) if b.get("language") in LABELS]
    for block in examples:
        before = block.previous_sibling()
        labelled = nodes.container(classes=["example", f"example-{block['language']}"])
        block.parent.replace(block, labelled)
        labelled += [nodes.paragraph(text=LABELS[block["language"]]), block]
        if block["language"] == "matlab" and _is_python(before):
            lines = f"{before.astext()}\n{block.astext()}".splitlines()
            if max(map(len, lines)) <= HALF_WIDTH:
                pair = nodes.container(classes=["twins"])
                labelled.parent.remove(labelled)
                before.parent.replace(before, pair)
                pair += [before, labelled]


def _is_python(node: nodes.Node | None) -> bool:
    return isinstance(node, nodes.container) and "example-python" in node["classes"]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", arrange)
    return {"parallel_read_safe": True}
