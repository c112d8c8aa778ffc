"""What the XML of both ICDAR competitions has in common: cells with inclusive ends."""

from __future__ import annotations

from collections.abc import Iterable

from twinbench.formats.xml import Element

_ENDS = {"end-row": ("row", "Row"), "end-col": ("col", "Col", "column", "Column")}
_FORMS = ("end-{}", "end_{}", "end{}", "{}span", "{}Span", "{}-span", "{}_span")
_MEANT = {form.format(axis): end for end, axes in _ENDS.items() for axis in axes for form in _FORMS}
_OTHER_NAMES = _MEANT.keys() - _ENDS.keys()


def misnamed_ends(cells: Iterable[Element]) -> list[bool]:
    """Mark the cells that lack an end but have an attribute such as colspan or end_col for it."""
    return [
        not _OTHER_NAMES.isdisjoint(names := cell.keys())
        and any(_MEANT.get(name, name) not in names for name in names)
        for cell in cells
    ]
