"""Sentences whose words agree with their numbers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, SupportsInt

from twinbench.core.options import value_text


def counted(count: SupportsInt, one: str, many: str = "") -> str:
    """Return "1 table" or "2 tables". Give `many` unless it is `one` and an s."""
    return f"{int(count)} {one if int(count) == 1 else many or one + 's'}"


def filled(code: str, template: str, details: Mapping[str, Any]) -> str:
    """Fill the gaps in the text of the note `code`.

    ``{name}`` is a detail. ``{has|have}`` is the first form where ``count`` is 1, and else the
    second; ``{total|has|have}`` goes by the detail ``total``.
    """

    def text_of(gap: re.Match[str]) -> str:
        parts = gap[1].split("|")
        name, *forms = ["count", *parts] if len(parts) == 2 else parts
        if name not in details:
            raise LookupError(f"The note {code} was given nothing for {gap[0]}.")
        value = value_text(details[name])
        return forms[value != "1"] if forms else value

    # One pass, so that braces in a user's file name are not taken for a gap.
    return re.sub(r"\{(\w+|[^{}|]*(?:\|[^{}|]*){1,2})\}", text_of, template)
