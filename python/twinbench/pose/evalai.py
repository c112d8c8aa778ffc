"""Host a StereOBJ-1M challenge on EvalAI. ``examples/evalai`` has a whole evaluation script."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from twinbench.core.layout import print_notes
from twinbench.formats.files import PathLike
from twinbench.pose import evaluate_stereobj

__all__ = ["evaluate"]

_OPTIONS = ("objects_dir", "symmetric", "max_points", "ycb_auc", "protocol", "backend", "threads")


def evaluate(
    test_annotation_file: PathLike,
    user_submission_file: PathLike,
    phase_codename: str,
    **kwargs: Any,
) -> dict[str, Any]:
    """Score a submission on every class of a merged ground-truth file.

    Args:
        test_annotation_file: The true poses.
        user_submission_file: The participant's poses.
        phase_codename: The challenge phase, such as ``"test"``.
        **kwargs: ``split_codename``, the leaderboard's data set split (by default the phase and
            ``_split``); ``objects_dir`` (by default ``objects`` beside the true poses, which
            suits a local trial but does not exist on a worker);
            ``symmetric``, ``max_points``, ``ycb_auc``, ``protocol``, ``backend`` and ``threads``.
            Others, such as EvalAI's ``submission_metadata``, are ignored.

    Returns:
        ``{"result": [{split_codename: metrics}], "submission_result": metrics}``, with the keys
        of a report. The signature is printed, and the notes go to standard error.
    """
    options = {name: kwargs[name] for name in _OPTIONS if kwargs.get(name) is not None}
    options.setdefault("objects_dir", Path(test_annotation_file).parent / "objects")
    # In the single-class form, a participant could otherwise choose what the mean covers.
    report = evaluate_stereobj(user_submission_file, test_annotation_file, form="merged", **options)
    print(report.signature)
    print_notes(report.notes)
    split = kwargs.get("split_codename") or f"{phase_codename}_split"
    return {"result": [{split: report.metrics}], "submission_result": dict(report.metrics)}
