"""The one way in for images. Their size is checked from the header, before any decoding."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.formats.files import PathLike, is_file

if TYPE_CHECKING:
    from PIL.Image import Image

UNREADABLE = "twinbench:file:image"

# Pillow would also open PostScript, by running it.
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")


def read_image(path: PathLike) -> Image:
    """Return an image in the mode that it is stored in, so that 16-bit values stay as they are.

    Raises:
        InputError: It is missing or damaged (`UNREADABLE`), or past the limit on pixels.
    """
    check_image(path)
    with _opened(path) as image:
        image.load()
        return image


def check_image(path: PathLike) -> None:
    """Raise what `read_image` raises before it decodes, for a file that another library decodes."""
    with _opened(path) as image:
        # Decoding alone ignores a PNG's checksums, and would make wrong pixels of a damaged one.
        image.verify()
        # Pillow stops at the last chunk's name. Octave refuses a file unless that chunk is whole.
        if image.format == "PNG" and Path(path).read_bytes().rfind(b"\0\0\0\0IEND", 0, -4) < 0:
            raise OSError("The PNG's last chunk is damaged.")


@contextmanager
def _opened(path: PathLike) -> Iterator[Image]:
    import PIL.Image

    most = limit("image_pixels")
    message = f"{path} has over {most} pixels, which is the limit. Use a smaller image."
    too_large = InputError("limit:image", message)
    message = f"Cannot read {path} as an image: it is missing, damaged or in a rare format."
    unreadable = InputError("file:image", message + " Check the path, or save it as PNG.")
    if not is_file(path):
        raise unreadable
    try:
        with PIL.Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height <= most:
                yield image
                return
    except (PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning):
        pass  # Pillow's own limit lies above ours.
    except (OSError, ValueError, SyntaxError, IndexError):
        raise unreadable from None
    raise too_large
