"""Which data set a result is for, and what the toolkit's table says of it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from twinbench.core.catalog import entry
from twinbench.core.errors import InputError
from twinbench.core.options import Options
from twinbench.core.run import Run

_USUAL_DELTA = 15
_USUAL_MOST_ESTIMATES = 100


@dataclass(frozen=True)
class Dataset:
    """For a data set outside the toolkit's table, the id lists are None, and `width` may be.

    `suffix` names the sensor in a scene's files. `errors` are the only ones that the toolkit
    allows, if it restricts them. Data sets that may share a folder have one `family`.
    `object_names` are those of the ids from 1, if it has any.
    """

    name: str
    family: str
    split: str
    split_type: str | None
    suffix: str
    object_ids: list[int] | None
    object_names: list[str]
    adi_ids: list[int] | None
    errors: list[str] | None
    width: float | None
    delta: float
    most_estimates: int
    is_delta_assumed: bool
    is_video: bool
    is_fisheye: bool

    @property
    def folder(self) -> str:
        """The name of the folder of scenes."""
        return "_".join(filter(None, [self.split, self.split_type]))


def dataset_of(name: str, options: Options) -> Dataset:
    """Settle the data set from the options and a result's `name`, which may be empty."""
    words = _named_part(name)[0].split("-")
    is_named = len(words) in (2, 3) and all(words)
    if options["dataset"] and not (is_named and words[0].lower() == options["dataset"].lower()):
        words = [options["dataset"], "test"]
    elif not is_named:
        message = (
            f"Cannot tell the data set{f' from the name {name}' * bool(name)}. Give the option"
            " dataset, or name a result file METHOD_DATASET-SPLIT.csv, such as mine_lmo-test.csv,"
            " with no _ or . in METHOD."
        )
        raise InputError("bop:name", message)
    listed = (row for row in entry("bop").data["datasets"] if row["name"] == words[0].lower())
    row: dict[str, Any] = next(listed, {"name": words[0], "lacks_delta": True})
    split_type = options["split_type"] or [*words, ""][2] or row.get("split_type") or None
    width = row["wide_width"] if split_type == row.get("wide_type", "") else row.get("width")
    delta = row.get("delta", _USUAL_DELTA) if options["vsd_delta"] is None else options["vsd_delta"]
    return Dataset(
        name=row["name"],
        family=row.get("family", row["name"]),
        split=options["split"] or words[1],
        split_type=split_type,
        suffix=row.get("suffix", ""),
        object_ids=row.get("objects"),
        object_names=entry("bop").data["object_names"].get(row.get("names"), []),
        adi_ids=options["adi_objects"] or row.get("adi"),
        errors=row.get("errors"),
        width=options["im_width"] or width,
        delta=delta,
        most_estimates=options["max_estimates"] or row.get("most_estimates", _USUAL_MOST_ESTIMATES),
        is_delta_assumed=options["vsd_delta"] is None and row.get("lacks_delta", False),
        is_video=row.get("video", False),
        is_fisheye=row.get("fisheye", False),
    )


def note_copy_mark(name: str, run: Run) -> None:
    """Note what was cut from the split in a result's `name`, where that names the data set."""
    mark = _named_part(name)[1]
    run.note("result-name", bool(mark) and not run.options["dataset"], mark=mark)


def require_errors(dataset: Dataset, run: Run) -> None:
    """Check that the data set can be scored by the chosen errors, and note what is assumed."""
    errors = run.options["errors"]
    if dataset.errors and (others := [name for name in errors if name not in dataset.errors]):
        message = (
            f"The toolkit does not score {dataset.name} by {others[0]}. Set the option errors to"
            f" some of {','.join(dataset.errors)}."
        )
        raise InputError("options:value", message)
    if "mspd" in errors and dataset.width is None:
        message = (
            f"MSPD needs the image width, which is not known for the data set {dataset.name}. Give"
            " the option im_width. If that is not the data set's name, give the option dataset, or"
            " name the result file METHOD_DATASET-SPLIT.csv, with no _ or . in METHOD."
        )
        raise InputError("bop:width", message)
    run.note("fixed-tables", dataset.object_ids is None, dataset=dataset.name)
    is_assumed = "vsd" in errors and dataset.is_delta_assumed
    run.note("assumed-delta", is_assumed, dataset=dataset.name, delta=dataset.delta)
    run.note("ycb-figures", run.options["ycb_auc"] and dataset.name == "ycbv")


def _named_part(name: str) -> tuple[str, str]:
    """Return DATASET-SPLIT[-SPLITTYPE] of METHOD_DATASET-SPLIT[-SPLITTYPE][_anything].

    The second text is what a browser or file manager added to the name of a copy, such as " (1)".
    """
    part = [*name.split("_"), ""][1]
    copied = re.fullmatch(r"([^-]*-[^ (]*)(.*)", part, re.S)
    return (copied[1], copied[2]) if copied else (part, "")
