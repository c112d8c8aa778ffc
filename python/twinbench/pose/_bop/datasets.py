"""Which data set a result file is for, and what the toolkit's table says about it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twinbench.core.catalog import entry
from twinbench.core.errors import InputError
from twinbench.core.options import Options
from twinbench.formats.files import PathLike

_DELTA = 15


@dataclass(frozen=True)
class Dataset:
    """The id lists are None, and `width` may be, for a data set outside the table."""

    name: str
    split: str
    split_type: str | None
    object_ids: list[int] | None
    adi_ids: list[int] | None
    width: float | None
    delta: float
    is_video: bool

    @property
    def folder(self) -> str:
        """The name of the folder of scenes."""
        return "_".join(filter(None, [self.split, self.split_type]))


def result_name(path: PathLike) -> str:
    """Return a file's name up to its first dot."""
    return Path(path).name.partition(".")[0]


def dataset_of(name: str, options: Options) -> Dataset:
    """Settle the data set from the options and a result's `name`, which may be empty."""
    words = [*name.split("_"), ""][1].split("-")
    is_named = len(words) in (2, 3) and all(words)
    if options["dataset"] and not (is_named and words[0].lower() == options["dataset"].lower()):
        words = [options["dataset"], "test"]
    elif not is_named:
        message = (
            f"Cannot tell the data set{f' from the name {name}' * bool(name)}. Give the option"
            " dataset, or name a result file METHOD_DATASET-SPLIT.csv, such as mine_lmo-test.csv."
        )
        raise InputError("bop:name", message)
    listed = (row for row in entry("bop").data["datasets"] if row["name"] == words[0].lower())
    row: dict[str, Any] = next(listed, {})
    split_type = options["split_type"] or [*words, ""][2] or row.get("split_type") or None
    width = row["wide_width"] if split_type == row.get("wide_type", "") else row.get("width")
    return Dataset(
        name=row.get("name", words[0]),
        split=options["split"] or words[1],
        split_type=split_type,
        object_ids=row.get("objects"),
        adi_ids=row.get("adi"),
        width=options["im_width"] or width,
        delta=row.get("delta", _DELTA) if options["vsd_delta"] is None else options["vsd_delta"],
        is_video=row.get("video", False),
    )
