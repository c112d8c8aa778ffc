"""The published toolbox's three evaluation functions, with its arguments, lines and files."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.core.layout import print_notes
from twinbench.engine.evaluation import Reading
from twinbench.formats.files import PathLike, is_file
from twinbench.formats.output import write_whole
from twinbench.nlvd._toolbox import annotation_folder, result_folder
from twinbench.scorers.nlvd.detection import (
    Detections,
    average_precisions,
    curve,
)
from twinbench.scorers.nlvd.scoring import accuracy, score

Record = dict[str, Any]
DetectionOutputs = tuple[Floats, list[Record], Floats, list[list[Record]]]

_PHRASE_CURVES = 100


def nlvd_evaluation(
    title: str,
    dataset: str | None = None,
    subset: str | bool | None = None,
    parallel: bool | None = None,
    root: PathLike | None = None,
) -> None:
    """Score each ``level_N.txt`` in ``<root>/results/<dataset>/<title>``, as published.

    The scores are printed and written beside the results, as `eval_localization` (level 0) and
    `eval_detection` write them. `dataset` defaults to ``vg_v1`` and `subset` to ``test``.
    `parallel` is accepted, also in the place of `subset`, and has no effect.
    """
    folder = result_folder(root, dataset or "vg_v1", title)
    levels = [level for level in range(3) if is_file(folder / f"level_{level}.txt")]
    if not levels:
        message = f"{folder} has no level_0.txt, level_1.txt or level_2.txt. Check the title."
        raise InputError("nlvd:noResults", message)
    subset = None if isinstance(subset, int | np.bool_) else subset
    for level in levels:
        scored = _ScoredFile(
            folder / f"level_{level}.txt", title, dataset, root, level=level, subset=subset
        )
        if level == 0:
            print("Evaluate localization based on the level_0.txt ")
            scored.localization(save=False)
        print(f"Evaluate detection based on level_{level}.txt ")
        scored.detection(save=False)


def eval_localization(
    file: PathLike,
    subset: str | None = None,
    title: str | None = None,
    dataset: str | None = None,
    save: bool | None = None,
    iouT: Sequence[float] | None = None,
    rankT: Sequence[int] | None = None,
    root: PathLike | None = None,
) -> tuple[Record, Floats]:
    """Score localization in a level-0 result file, as published.

    Writes ``<subset>_ACC.txt`` to ``<root>/results/<dataset>/<title>``, and with `save` also
    ``<subset>_ACC.mat`` and ``<subset>_topOverlap.mat``. The defaults are ``test``,
    ``sample_test_matlab``, ``vg_v1``, IoU thresholds 0.1 to 0.7 and ranks 1 to 10.

    Returns:
        ``topOverlap``, a dict with ``data`` (the first box's IoU for each positive line, in file
        order), ``median`` and ``mean``; and ``ACC``, fractions as thresholds by ranks.
    """
    options = {"level": 0, "subset": subset, "acc_thresholds": iouT, "ranks": rankT}
    return _ScoredFile(file, title or "sample_test_matlab", dataset, root, **options).localization(
        save
    )


def eval_detection(
    file: PathLike,
    level: int | None = None,
    parallel: bool | None = None,
    subset: str | None = None,
    title: str | None = None,
    dataset: str | None = None,
    save: bool | None = None,
    thresholds: Sequence[float] | None = None,
    root: PathLike | None = None,
) -> DetectionOutputs:
    """Score detection in a result file, as published.

    Writes ``<subset>_level<N>_AP.txt`` to ``<root>/results/<dataset>/<title>``, and with `save`
    two .mat files of curves for each threshold. The defaults are level 0, ``test``,
    ``sample_test``, ``vg_v1`` and IoU thresholds 0.3, 0.5 and 0.7. `parallel` has no effect.

    Returns:
        ``gAP``, ``global_PREC_REC``, ``mAP`` and ``text_PREC_REC``, each with one element for
        each threshold. A global curve is a dict of ``PREC`` and ``REC``, with a point for each
        box. ``text_PREC_REC`` holds lists of such dicts, with ``text_id``, for the first 100
        text ids in string order; that of a phrase with no true box is empty or, at the end,
        absent.
    """
    options = {"level": level or 0, "subset": subset, "ap_thresholds": thresholds}
    return _ScoredFile(file, title or "sample_test", dataset, root, **options).detection(save)


class _ScoredFile:
    """One result file, scored once for both kinds of output."""

    def __init__(
        self, file: PathLike, title: str, dataset: str | None, root: PathLike | None, **given: Any
    ) -> None:
        # As in the toolbox, an empty argument takes its default.
        given = {k: v for k, v in given.items() if not (isinstance(v, list | str) and not v)}
        self.folder = result_folder(root, dataset or "vg_v1", title)
        reading = Reading.of("nlvd", file, annotation_folder(root, dataset or "vg_v1"), given)
        quirks = reading.entry.quirks_of("published")
        if given.get("acc_thresholds") is not None:
            quirks -= {"threshold-0.3"}
        self.run = reading.run.under(quirks)
        # The published functions use given thresholds to the last bit, which options do not.
        for name in ("acc_thresholds", "ap_thresholds"):
            if given.get(name) is not None and not isinstance(given[name], str):
                self.run.settle(**{name: np.ravel(given[name]).astype(float).tolist()})
        self.detail = score(reading.data, self.run).detail
        print_notes(self.run.notes.worded(reading.entry, quirks))

    def localization(self, save: bool | None) -> tuple[Record, Floats]:
        localizations = self.detail.localizations
        assert localizations is not None
        data, grid = localizations.top_iou, accuracy(localizations, self.run.options["ranks"])
        top = {"data": data, "median": float(np.median(data)), "mean": float(data.mean())}
        text = "".join(f"{value:.3f} " for value in grid[:, 0])
        text += f"\ntopOverlap median: {top['median']:.3f} \ntopOverlap mean: {top['mean']:.3f} \n"
        self._write_text("ACC.txt", text)
        print(f"ACC {text}", end="")
        if save:
            self._write_mat("ACC.mat", ACC=grid)
            self._write_mat("topOverlap.mat", topOverlap=top)
        return top, grid

    def detection(self, save: bool | None) -> DetectionOutputs:
        detections, thresholds = self.detail.detections, self.run.options["ap_thresholds"]
        level = self.run.options["level"]
        stems = [f"level{level}_th{threshold:.1f}" for threshold in thresholds]
        if save and len(set(stems)) < len(stems):
            message = "Saved files name a threshold to one decimal, so two of these would clash."
            raise InputError("nlvd:thresholdNames", message)

        global_ap, mean_ap = average_precisions(detections, self.run)
        rows = list(zip(thresholds, global_ap, mean_ap, strict=True))
        # The misspelling is the published file's.
        line = "threhshold: {:.1f}\tgAP: {:f}\tmAP: {:f}\n"
        self._write_text(f"level{level}_AP.txt", "".join(line.format(*row) for row in rows))
        for threshold, pooled, mean in rows:
            print(f"gAP with threshold {threshold:.1f} is {pooled:f}")
            print(f"mAP with threshold {threshold:.1f} is {mean:f}")

        global_curves = [_record(curve(detections, k)) for k in range(len(thresholds))]
        text_curves = [_text_curves(detections, column) for column in range(len(thresholds))]
        if save:
            for stem, whole, texts in zip(stems, global_curves, text_curves, strict=True):
                self._write_mat(f"{stem}_global_PR.mat", global_PREC_REC=_structs([whole]))
                self._write_mat(f"{stem}_text_PR.mat", text_PREC_REC=_structs(texts))
        return global_ap, global_curves, mean_ap, text_curves

    def _path(self, name: str) -> Path:
        return self.folder / f"{self.run.options['subset']}_{name}"

    def _write_text(self, name: str, text: str) -> None:
        write_whole(self._path(name), text.encode())

    def _write_mat(self, name: str, **variables: Any) -> None:
        from scipy.io import savemat

        buffer = io.BytesIO()
        savemat(buffer, variables, do_compression=True)  # type: ignore[arg-type]
        write_whole(self._path(name), buffer.getvalue())


def _record(points: tuple[Floats, Floats]) -> Record:
    return dict(zip(("PREC", "REC"), points, strict=True))


def _text_curves(detections: Detections, column: int) -> list[Record]:
    positives = np.trim_zeros(detections.phrase_positives[:_PHRASE_CURVES], "b")
    return [
        {"text_id": str(detections.phrase_text[k]), **_record(curve(detections, column, k))}
        if count
        else {"text_id": "", "PREC": np.empty(0), "REC": np.empty(0)}
        for k, count in enumerate(positives)
    ]


def _structs(records: list[Record]) -> Any:
    """Return what `savemat` stores as a row of structs whose arrays are columns."""
    names = records[0] if records else ("text_id", "PREC", "REC")
    array = np.empty(len(records), [(name, object) for name in names])
    for k, record in enumerate(records):
        array[k] = tuple(v if isinstance(v, str) else v.reshape(-1, 1) for v in record.values())
    return array
