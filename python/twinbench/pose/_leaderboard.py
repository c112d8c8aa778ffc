"""A method's mean over several BOP data sets, as the leaderboard takes it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.layout import aligned, number_text
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike, is_path

_KEYS = ("ar", "ar_vsd", "ar_mssd", "ar_mspd", "ap", "ap_mssd", "ap_mspd", "ap_mssd_mm")
_TIME = "time_per_image"


@dataclass(frozen=True)
class LeaderboardMean:
    """The unweighted mean of one method's scores on several data sets. It prints as a table.

    Attributes:
        task: ``localization`` or ``detection``.
        protocol: ``published`` or ``strict``.
        datasets: The data sets that the mean covers, in alphabetical order.
        signatures: Their reports' signatures.
        metrics: The mean of each AR or AP that all of them have, and of ``time_per_image``, which
            is -1 if any of theirs is.
        leaderboard: ``BOP-Classic-Core`` or ``BOP-H3`` if this is that figure, else None.
        message: A sentence that names the data sets, and says why this is not such a figure.
    """

    task: str
    protocol: str
    datasets: list[str]
    signatures: list[str]
    metrics: dict[str, float]
    leaderboard: str | None
    message: str

    def to_json(self) -> str:
        """Return the mean as one JSON object."""
        return json.dumps({"format": catalog.common()["report_format"], **asdict(self)})

    def __str__(self) -> str:
        rows = [[key, number_text(value)] for key, value in self.metrics.items()]
        table = aligned([["metric", self.protocol], *rows])
        return "\n".join([table, "", self.message, *self.signatures])


def leaderboard_mean(reports: Sequence[Report | PathLike]) -> LeaderboardMean:
    """Average one method's BOP reports, or the paths of saved ones, over their data sets.

    Raises:
        InputError: The reports differ in task or protocol, repeat a data set, or share no AR or AP.
    """
    listed = _opened(reports)
    names = [str(report.options["dataset"]) for report in listed]
    settings = {(r.options.get("task", "localization"), r.protocol) for r in listed}
    if len(settings) > 1:
        raise InputError("bop:mean", "The reports must all be of one task and one protocol.")
    if repeated := [name for name in names if names.count(name) > 1]:
        message = f"There are several reports of {repeated[0]}. Give one for each data set."
        raise InputError("bop:mean", message)
    keys = [key for key in _KEYS if all(key in report.metrics for report in listed)]
    if not keys:
        message = "The reports have no AR or AP in common. Score them by the same errors."
        raise InputError("bop:mean", message)

    values = {key: [report.metrics[key] or 0 for report in listed] for key in [*keys, _TIME]}
    metrics = {key: fmean(each) if min(each) >= 0 else -1 for key, each in values.items()}
    leaderboard, verdict = _standing(listed, names, keys)
    task, protocol = settings.pop()
    return LeaderboardMean(
        task=task,
        protocol=protocol,
        datasets=names,
        signatures=[report.signature for report in listed],
        metrics=metrics,
        leaderboard=leaderboard,
        message=f"This is the mean over {', '.join(names)}. {verdict}",
    )


def _opened(reports: Sequence[Report | PathLike]) -> list[Report]:
    """Return the reports, sorted by data set."""
    from twinbench.analysis.saved import load_report

    given = reports if isinstance(reports, list | tuple) else [reports]
    opened = [load_report(each) if is_path(each) else each for each in given]
    listed = [each for each in opened if isinstance(each, Report) and each.benchmark == "bop"]
    if not listed or len(listed) < len(opened):
        raise InputError("bop:mean", "Give a list of BOP reports, or of the paths of saved ones.")
    return sorted(listed, key=lambda report: report.options["dataset"])


def _standing(reports: list[Report], names: list[str], keys: list[str]) -> tuple[str | None, str]:
    """Return the leaderboard whose figure the mean is, or None, and a sentence that says so."""
    boards = catalog.entry("bop").data["leaderboards"]
    board = next((each for each in boards if set(names) <= set(each["datasets"])), None)
    if board is None:
        return None, "No leaderboard takes these data sets together."
    if absent := sorted(set(board["datasets"]) - set(names)):
        reason = f"it lacks {', '.join(absent)}"
    elif reports[0].protocol != "published":
        reason = "the leaderboard's protocol is published"
    elif keys[0] not in ("ar", "ap"):
        reason = "some of the task's errors were left out"
    elif changed := [name for name, r in zip(names, reports, strict=True) if _is_changed(r)]:
        reason = f"{changed[0]} was scored on another split or with other options"
    else:
        return board["name"], f"It is the {board['name']} score."
    return None, f"It is not the {board['name']} score: {reason}."


def _is_changed(report: Report) -> bool:
    options = report.options
    harmless = {"task", "errors", "dataset", "split", "split_type", "resample", "ycb_auc"}
    is_usual = options["split"] == "test" and options.get("split_type") in (None, "primesense")
    return not (is_usual and options.keys() <= harmless)
