"""Small copies of the pictures under the drawings."""

from __future__ import annotations

import base64
import io
from typing import TYPE_CHECKING

import numpy as np

from twinbench.core.errors import InputError
from twinbench.formats.images import read_image

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_BYTES = 95_000
_LONGEST_SIDE = 1200
_QUALITY = 60


def small_copy(path: str) -> str:
    """Return a data URL of a picture's pixels, or "" if `path` is not a picture that can be read.

    A saved report can name any file, so none of a file's own bytes ever reach the page.
    """
    try:
        image = _on_white(read_image(path))
    except (InputError, OSError):
        return ""
    side = min(_LONGEST_SIDE, max(image.size))
    while True:
        image.thumbnail((side, side))
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=_QUALITY, optimize=True)
        if encoded.tell() <= _MOST_BYTES:
            return f"data:image/jpeg;base64,{base64.b64encode(encoded.getvalue()).decode()}"
        side = side * 4 // 5


def _on_white(image: Image) -> Image:
    """Return 8-bit pixels in a new image, which has none of the file's metadata."""
    import PIL.Image

    if image.mode.startswith(("I", "F")):
        # Converting would clip everything above 255 to white.
        values = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        image = PIL.Image.fromarray((values / (values.max() or 1) * 255).astype(np.uint8))
    if image.mode not in ("RGB", "L") or "transparency" in image.info:
        image = image.convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    paper = PIL.Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    return paper
