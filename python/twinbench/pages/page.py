"""Fill a template and write it, under a policy that lets the page load and run nothing else."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError
from twinbench.core.layout import resampling_text
from twinbench.formats.files import PathLike
from twinbench.formats.output import write_whole
from twinbench.pages import wording

_TEMPLATES = Path(__file__).with_name("templates")


def require_extra() -> None:
    """Raise an error that says what to install, unless pages can be written."""
    try:
        import jinja2  # noqa: F401
    except ImportError:
        message = "A page needs twinbench's extra `report` (pip install jinja2 matplotlib)."
        raise InputError("report:extra", message) from None


def write_page(path: PathLike, template: str, **content: Any) -> None:
    """Write a page whole. All of `content` is escaped."""
    require_extra()
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "clipped": wording.clipped,
        "number": wording.number,
        "signed": wording.signed,
        "resampling": resampling_text,
    }
    style, script = ((_TEMPLATES / n).read_text(encoding="utf-8") for n in ("page.css", "sort.js"))
    policy = (
        f"default-src 'none'; img-src data:; style-src '{_digest(style)}';"
        f" script-src '{_digest(script)}'; base-uri 'none'; form-action 'none'"
    )
    text = environment.get_template(template).render(
        policy=policy, style=style, script=script, **content
    )
    write_whole(path, text.encode(errors="replace"))


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
