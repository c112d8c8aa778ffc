"""Read both sides, in any of their forms, into the detections and truths that are scored."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run, Source
from twinbench.formats.coco import places_among, shortened
from twinbench.formats.files import is_folder, is_path
from twinbench.scorers.coco.mixups import note_mixups
from twinbench.scorers.coco.results import Results, read_folder_results, read_json_results
from twinbench.scorers.coco.truth import (
    Truth,
    last_with_id,
    no_truth,
    read_folder_truth,
    read_json_truth,
)


@dataclass(frozen=True)
class Detections:
    """Detections of known images and chosen categories, as rows of those.

    One that was set aside has a box of NaN, and an infinite score if its own is of no use.
    """

    image: Ints
    category: Ints
    box: Floats  # x, y, width, height
    score: Floats


@dataclass(frozen=True)
class Data:
    """What is scored. `is_chosen` marks the categories that the option asks for."""

    truth: Truth
    is_chosen: Bools
    pred: Detections
    answered: Bools


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read COCO JSON, a VOC folder or a YOLO folder."""
    truth = (
        read_folder_truth(gt, run) if is_path(gt) and is_folder(gt) else read_json_truth(gt, run)
    )
    true = truth.annotations
    run.note("unknown-annotations", (true.image < 0) | (true.category < 0))
    run.note("empty-truths", (true.box[:, 2] <= 0) | (true.box[:, 3] <= 0))
    return truth


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the detections, and keep those of the truth's images and of the chosen categories."""
    caps = run.options["max_dets"]
    if len(caps) != 3 or caps != sorted(caps):
        message = "The option max_dets must be three rising whole numbers, such as 1,10,100."
        raise InputError("options:value", message)
    truth = run.truth() or no_truth()
    is_chosen = _chosen_categories(truth, run)
    if is_path(pred) and is_folder(pred):
        results = read_folder_results(pred, truth, run)
    else:
        results = read_json_results(pred, truth, run)
    given, box = results.given, results.box
    image, category = results.image_row[given.image], results.category_row[given.label]
    is_sound, lacks_score = ~np.isnan(given.numbers[:, 0]), np.isnan(given.score)
    score = np.where(lacks_score, 1, given.score)
    run.note("no-detections", not image.size)
    run.note(
        "missing-scores" if (is_sound > lacks_score).any() else "no-scores", is_sound & lacks_score
    )
    run.note("no-category", is_sound & (given.label < 0))
    run.note("empty-boxes", (box[:, 2] <= 0) | (box[:, 3] <= 0))

    answered = np.ones(len({*given.images} - {""}), bool)
    if run.has_labels:
        run.note("unknown-images", is_sound & (image < 0), lambda k: given.images[given.image[k]])
        _note_unknown_categories(results, is_sound & (image >= 0), category, run)
        note_mixups(results, image, score, run)
        answered = np.isin(np.arange(len(results.truth.images.id)), results.image_row)
    is_kept = (image >= 0) & np.append(is_chosen, False)[category]
    kept = slice(None) if is_kept.all() else is_kept
    found = Detections(image[kept], category[kept], box[kept], score[kept])
    return Data(results.truth, is_chosen, found, answered)


def fingerprint(data: Data) -> list[Part]:
    """Return the listed images, the categories, and each image's true boxes in file order."""
    images, categories, true = data.truth.images, data.truth.categories, data.truth.annotations
    ids = [one for one, is_listed in zip(images.id, images.is_listed, strict=True) if is_listed]
    rows = np.argsort(true.image, kind="stable")
    counts = np.bincount(true.image + 1, minlength=len(images.id) + 1)[1:][images.is_listed]
    kind = true.category * 8 + true.is_crowd + 2 * true.is_flagged + 4 * (true.id == 0)
    box = true.box[rows] * (1e6 if data.truth.form == "yolo" else 100)
    repeated = true.id[last_with_id(true) != np.arange(rows.size)]
    return [ids, categories.id, categories.name, counts, kind[rows], box, true.area[rows], repeated]


def _chosen_categories(truth: Truth, run: Run) -> Bools:
    words, listed = run.options["categories"], truth.categories
    if not (words and listed.name):
        return np.ones(listed.id.size, bool)
    by_name = places_among(words, listed.name)
    rows = np.where(by_name < 0, places_among(words, [*map(str, listed.id.tolist())]), by_name)
    if (rows < 0).any():
        message = f"The ground truth has no category {words[np.argmin(rows)]}. {_listing(truth)}"
        raise InputError("options:value", message + " Give names or ids in categories.")
    return np.isin(np.arange(listed.id.size), rows)


def _note_unknown_categories(results: Results, is_judged: Bools, category: Ints, run: Run) -> None:
    given, is_unknown = results.given, is_judged & (category < 0)
    labels = [*given.labels, "none"]
    if is_unknown.any() and (is_unknown == is_judged).all():
        message = (
            "No detection has a category of the ground truth: the first has"
            f" {labels[given.label[np.argmax(is_unknown)]]}. {_listing(results.truth)} Check"
            " whether the ids are off by one. For a YOLO folder, give its classes in names_file."
        )
        raise InputError("coco:noMatch", message)
    run.note("unknown-categories", is_unknown, lambda row: labels[given.label[row]])


def _listing(truth: Truth) -> str:
    named = zip(truth.categories.id.tolist(), truth.categories.name, strict=True)
    return f"Its categories are: {shortened([f'{one} ({name})' for one, name in named])}."
