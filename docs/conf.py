"""Sphinx settings. `make docs` builds the manual, and needs neither MATLAB nor the network."""

import sys
from pathlib import Path

import twinbench

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS / "_ext"))

project = "twinbench"
author = "The twinbench authors"
release = twinbench.__version__

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinxcontrib.matlab",
    "public_api",
    "twin_examples",
]
default_role = "literal"
myst_enable_extensions = ["colon_fence", "deflist"]
myst_heading_anchors = 3
# They would turn the --- and the quotes of a note's message into other characters.
smartquotes = False

python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"
python_maximum_signature_line_length = 90
autodoc_member_order = "bysource"
napoleon_numpy_docstring = False
napoleon_use_ivar = True

matlab_src_dir = str(DOCS.parent / "matlab")
matlab_short_links = True

html_theme = "furo"
html_title = f"twinbench {release}"
html_static_path = ["_ext/static"]
html_css_files = ["manual.css"]
html_show_copyright = False
