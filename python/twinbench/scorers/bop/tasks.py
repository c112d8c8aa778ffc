"""Which options go with localisation, and which with detection."""

from __future__ import annotations

from twinbench.core.errors import InputError
from twinbench.core.run import Run

_ERRORS = ("vsd", "mssd", "mspd", "ad", "add", "adi", "proj", "re", "te", "rete")


def is_detection(run: Run) -> bool:
    """Tell whether the method had to find out which objects an image shows."""
    return bool(run.options["task"] == "detection")


def usual_errors(run: Run) -> list[str]:
    """Return the errors that the toolkit scores the task by."""
    return ["mssd", "mspd"] if is_detection(run) else ["vsd", "mssd", "mspd"]


def settle_options(run: Run) -> None:
    """Refuse the other task's options, and give each list one order for the signature."""
    options = run.options
    errors = options["errors"] or usual_errors(run)
    if is_detection(run):
        foreign = [f"error {name}" for name in errors if name not in usual_errors(run)]
        foreign += ["option n_top"] * (options["n_top"] != -1)
        foreign += [f"option {n}" for n in ("ycb_auc", "adi_objects", "objects") if options[n]]
    else:
        foreign = ["option max_estimates"] * bool(options["max_estimates"])
    if foreign:
        message = (
            f"The task {options['task']} does not take the {foreign[0]}. Leave that out, or change"
            " the option task."
        )
        raise InputError("options:value", message)
    if options["ycb_auc"] and not {"ad", "add", "adi"} & set(errors):
        message = "The option ycb_auc needs add, adi or ad among the errors."
        raise InputError("options:value", message)
    run.settle(errors=[name for name in _ERRORS if name in errors])
    run.settle(**{n: sorted(options[n]) for n in ("adi_objects", "objects") if options[n]})


def require_summary_errors(run: Run) -> None:
    """Check that the toolkit's summary file, if it was asked for, can be filled."""
    *others, last = needed = usual_errors(run)
    if run.options["scores_dir"] and not set(needed) <= set(run.options["errors"]):
        message = f"The option scores_dir needs {', '.join(others)} and {last} among the errors."
        raise InputError("options:value", message)
