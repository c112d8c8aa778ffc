"""File names as text, and back, so that a locale without UTF-8 changes no name and no signature."""

import os


def as_text_name(name: str) -> str:
    """Read as UTF-8 the bytes of a file's name that the locale could not decode."""
    return name.encode(errors="surrogateescape").decode(errors="surrogateescape")


def as_disk_name(name: str) -> str:
    """Spell in UTF-8 a name that the locale cannot encode."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return os.fsdecode(name.encode(errors="surrogatepass"))
    return name
