"""Which estimates take part in detection, where a method may claim any object in any image."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Floats, Ints, find_rows, find_sorted
from twinbench.core.run import Run
from twinbench.scorers.bop.estimates import Estimates, ranks_within, row_names
from twinbench.scorers.bop.truth import Truth


@dataclass(frozen=True)
class Claims:
    """A row for each estimate. `image`, `object` and `target` are rows of the truth's, or -1.

    `ranks` are as from `capped_ranks`, and also -1 without an image or an object.
    """

    image: Ints
    object: Ints
    target: Ints
    score: Floats
    ranks: Ints
    pose: Floats


def capped_ranks(estimates: Estimates, most: int, run: Run) -> Ints:
    """Return `ranks_within` each image, with -1 past its `most` best estimates."""
    ranks = ranks_within(estimates, estimates.ids[:, :2])
    ranks[ranks >= most] = -1
    names = row_names(estimates.ids[:, :2])
    run.note("capped-estimates", ranks[0] < 0, names, most=most, total=ranks.shape[1])
    return ranks


def timed_rows(estimates: Estimates, ranks: Ints) -> Ints:
    """Return the rows that the toolkit takes the time from: image by image, best first."""
    rows = np.flatnonzero((ranks[0] >= 0) & estimates.is_sound)
    return rows[np.lexsort((ranks[0, rows], *estimates.ids[rows, 1::-1].T))]


def claims_of(estimates: Estimates, ranks: Ints, truth: Truth, run: Run) -> Claims:
    """Find each estimate's place in the truth."""
    image = find_rows(estimates.ids[:, :2], truth.targets.image_ids)
    object_of = find_sorted(estimates.ids[:, 2], truth.objects.id)
    is_unscored = (ranks[0] >= 0) & (image >= 0) & (object_of < 0)
    run.note("unscored-estimates", is_unscored, row_names(estimates.ids))
    return Claims(
        image=image,
        object=object_of,
        target=find_rows(estimates.ids, truth.targets.ids),
        score=estimates.score,
        ranks=np.where((image >= 0) & (object_of >= 0), ranks, -1),
        pose=estimates.pose,
    )
