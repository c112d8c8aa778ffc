"""Draw a box that `ap_causes` blames, among its neighbours."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Ints
from twinbench.kit.ap_causes import Task, Verdicts
from twinbench.kit.boxes import corners
from twinbench.kit.drawings import Drawing, Layer

_MOST_NEIGHBOURS = 5  # of each side
_CAPTIONS = {  # by the first word of the cause
    "loose": "{it} has an IoU of only {iou} with the truth that it finds.",
    "unusable": "A detection was set aside, and counts as a false one.",
    "negative": "{it} is for a description that fits nothing in this image.",
    "duplicate": "{it} lies on a truth that another has taken, with an IoU of {iou}.",
    "other": "{it} lies on a truth of another {noun}, with an IoU of {iou}.",
    "misplaced": "{it} has an IoU of only {iou} with the nearest truth of its {noun}.",
    "background": "{it} fits no truth of any {noun}.",
    "missed": "No detection finds this truth.",
    "ground": "An id in the ground truth keeps this truth from being found.",
}


def draw(verdicts: Verdicts, row: int, name: str) -> tuple[int, Drawing]:
    """Return the image of a row of the cause `name`, and its drawing without item or frame."""
    task, pred, true, word = verdicts.task, verdicts.pred, verdicts.task.true, name.split()[0]
    caption = _CAPTIONS[word].replace("{noun}", task.noun)
    if word in ("missed", "ground"):
        image, label, found, wanted = true.image[row], true.label[row], [], [row]
    else:
        image, label, found = pred.image[row], pred.label[row], [row]
        wanted = [verdicts.partner[row]] * int(verdicts.partner[row] >= 0)
        found += [verdicts.taker[k] for k in wanted if word == "duplicate"]
        caption = caption.replace("{it}", f"A detection with the score {pred.score[row]:.3g}")
        # Rounding down keeps an IoU on its side of each threshold.
        caption = caption.replace("{iou}", f"{np.floor(100 * verdicts.iou[row] + 1e-9) / 100:.2f}")
    sides = {"": label}
    if word == "other":
        sides = {"detected ": label, "true ": true.label[wanted[0]]}
    facts = {side + _kind(task, one): task.label_name[one] for side, one in sides.items()}

    is_drawable = verdicts.takes_part & ~np.isnan(pred.box[:, 0])
    shown = np.array([k for k in found if k >= 0 and is_drawable[k]], np.int64)
    rivals = np.flatnonzero(is_drawable & (pred.image == image))
    rivals = _neighbours(rivals[np.argsort(-pred.score[rivals], kind="stable")], pred.label, label)
    others = _neighbours(np.flatnonzero(true.image == image), true.label, label)
    others = others[~np.isin(others, wanted)][:_MOST_NEIGHBOURS]

    def truths(role: str, rows: Ints, is_faint: bool) -> Layer:
        labels = [_tag(task, true.label[k], label, "") for k in rows]
        return Layer.of_boxes(role, corners(true.box[rows]), labels, is_faint)

    def detections(rows: Ints, is_faint: bool) -> Layer:
        labels = [_tag(task, pred.label[k], label, f"{pred.score[k]:.3g}") for k in rows]
        return Layer.of_boxes("prediction", corners(pred.box[rows]), labels, is_faint)

    layers = [
        truths("context", others[~true.is_counted[others]], True),
        truths("truth", others[true.is_counted[others]], True),
        detections(rivals[~np.isin(rivals, found)][:_MOST_NEIGHBOURS], True),
        truths("truth", np.array(wanted, np.int64), False),
        detections(shown, False),
    ]
    return int(image), Drawing(layers, caption, facts=facts)


def _kind(task: Task, label: int) -> str:
    return "description" if task.is_description[label] else "category"


def _tag(task: Task, label: int, subject: int, score: str) -> str:
    """A description is too long to write at a box, and the `subject` stands among the facts."""
    name = task.label_name[label]
    if task.is_description[label]:
        name = "" if label == subject else "another description"
    return " ".join(filter(None, [name, score]))


def _neighbours(rows: Ints, labels: Ints, label: int) -> Ints:
    """Return the rows with this label, or all if none has it."""
    is_own = labels[rows] == label
    return rows[is_own] if is_own.any() else rows
