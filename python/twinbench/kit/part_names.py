"""What to call each of several ground truths that are scored together."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from twinbench.formats.files import as_text_name, is_path


def names_of(gts: list[Any], noun: str, taken: list[str], may_join: bool) -> list[str]:
    """Return the first names that are usable: the files', their folders', or `noun` and a number.

    With `may_join`, names such as ``folder/file`` are tried before the numbers.
    """
    paths = [Path(one) for one in gts if is_path(one)]
    stems = [Path(re.sub(r"(?i)\.gz$", "", as_text_name(path.name))).stem for path in paths]
    folders = [as_text_name(path.parent.name) for path in paths]
    both = [f"{folder}/{stem}".lstrip("/") for folder, stem in zip(folders, stems, strict=True)]
    numbered = [f"{noun}{number + 1}" for number in range(len(gts))]
    choices = stems, folders, both if may_join else numbered, numbered
    return next(names for names in choices if are_usable(names, len(gts), taken))


def are_usable(names: list[str], count: int, taken: list[str]) -> bool:
    """Tell whether these are `count` different names, none of them `taken`."""
    return len(set(names) - {"", ".", "..", *taken}) == len(names) == count
