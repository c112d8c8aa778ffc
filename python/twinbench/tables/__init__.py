"""Table detection and structure recognition in documents."""

from typing import TYPE_CHECKING

from twinbench.core.exports import lazy_names

if TYPE_CHECKING:
    from twinbench.tables._coco import evaluate_coco
    from twinbench.tables._ctdar import evaluate_ctdar, write_ctdar
    from twinbench.tables._doctables import doctables, evaluate_doctables
    from twinbench.tables._icdar13 import (
        evaluate_icdar13,
        pixels_to_points,
        write_glyphs,
        write_icdar13,
    )
    from twinbench.tables._tablebank import correct_boxes, evaluate_tablebank, write_lines
    from twinbench.tables._teds_grits import evaluate_grits, evaluate_teds, grits, teds

__all__ = [
    "correct_boxes",
    "doctables",
    "evaluate_coco",
    "evaluate_ctdar",
    "evaluate_doctables",
    "evaluate_grits",
    "evaluate_icdar13",
    "evaluate_tablebank",
    "evaluate_teds",
    "grits",
    "pixels_to_points",
    "teds",
    "write_ctdar",
    "write_glyphs",
    "write_icdar13",
    "write_lines",
]

# Scoring one benchmark does not wait for the libraries of the others.
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "_coco": ["evaluate_coco"],
        "_ctdar": ["evaluate_ctdar", "write_ctdar"],
        "_doctables": ["doctables", "evaluate_doctables"],
        "_icdar13": ["evaluate_icdar13", "pixels_to_points", "write_glyphs", "write_icdar13"],
        "_tablebank": ["correct_boxes", "evaluate_tablebank", "write_lines"],
        "_teds_grits": ["evaluate_grits", "evaluate_teds", "grits", "teds"],
    },
)
