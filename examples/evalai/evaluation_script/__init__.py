"""The evaluation script of a StereOBJ-1M challenge on EvalAI. Zip this folder's content.

The worker unpacks the zip and imports it as a package. It keeps the phase's annotation file
elsewhere, and alone, so the models travel here in ``objects``.
"""

from pathlib import Path
from typing import Any

from twinbench.pose import evalai

# For each phase's codename, that of a data set split which the challenge ties to the phase.
SPLIT_OF_PHASE = {"dev": "val_split", "test": "test_split"}
OBJECTS = Path(__file__).parent / "objects"


def evaluate(
    test_annotation_file: str, user_submission_file: str, phase_codename: str, **kwargs: Any
) -> dict[str, Any]:
    """Score one submission. Options such as ``symmetric`` and ``protocol`` go in the call below."""
    return evalai.evaluate(
        test_annotation_file,
        user_submission_file,
        phase_codename,
        objects_dir=OBJECTS,
        split_codename=SPLIT_OF_PHASE[phase_codename],
    )
