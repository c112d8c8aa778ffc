"""Pair the estimates that count with the instances of their targets, and measure each pair once."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, expand, opens_run, starts_of
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.kernels.backends import choose, slices
from twinbench.kit import pose_errors, surface
from twinbench.kit.poses import add, adds
from twinbench.scorers.bop.estimates import Estimates, ranks_within, taken
from twinbench.scorers.bop.layout import read_depth
from twinbench.scorers.bop.truth import Scenes, Targets, Truth

_IMAGES_AT_ONCE = 8


@dataclass(frozen=True)
class Pairs:
    """A row for each valid instance and each estimate of its target that either protocol keeps.

    An estimate's rank in its target, from 0, is -1 where it is cut. Equal scores are ranked by
    file order in `file_rank`, and by their poses in `pose_rank`.
    """

    estimate: Ints
    instance: Ints
    target: Ints
    file_rank: Ints
    pose_rank: Ints
    score: Floats
    pred: Floats
    truth: Floats


def pair_up(
    estimates: Estimates,
    target: Ints,
    targets: Targets,
    scenes: Scenes,
    n_top: int,
    is_cut: Bools | None = None,
) -> Pairs:
    """Make the pairs. `target` is each estimate's, or -1.

    `is_cut`, as (2, estimates), marks those that detection's cap has cut in either ranking.
    """
    rows = np.flatnonzero(target >= 0)
    target, estimates = target[rows], taken(estimates, rows)
    ranks = ranks_within(estimates, target[:, None])
    if is_cut is not None:
        ranks[is_cut[:, rows]] = -1
    if n_top < 0:
        ranks[ranks >= targets.inst_count[target]] = -1
    elif n_top > 0:
        ranks[ranks >= n_top] = -1

    valid = np.bincount(scenes.target, minlength=len(targets.ids))
    counts = valid[target] * (ranks >= 0).any(axis=0)
    if counts.sum() > (most := limit("pairs", "bop")):
        option = "n_top" if is_cut is None else "max_estimates"
        message = f"There are over {most} pairs of poses to measure, the limit. Lower {option}."
        raise InputError("limit:pairs", message)
    kept, instance = expand(starts_of(valid)[target], counts)
    return Pairs(
        estimate=rows[kept],
        instance=instance,
        target=target[kept],
        file_rank=ranks[0, kept],
        pose_rank=ranks[1, kept],
        score=estimates.score[kept],
        pred=estimates.pose[kept],
        truth=scenes.pose[instance],
    )


def measure(truth: Truth, pairs: Pairs, run: Run) -> dict[str, Floats]:
    """Return the unscaled errors by name, as (pairs, 1), or for VSD (pairs, taus).

    MSSD is always among them, since the breakdown rests on it.
    """
    asked = {"mssd", *run.options["errors"]}
    errors = {
        "re": pose_errors.rotation_error(pairs.pred, pairs.truth),
        "te": pose_errors.translation_error(pairs.pred, pairs.truth),
    }
    errors |= {name: np.empty(pairs.target.size) for name in asked - {"vsd", "re", "te", "rete"}}
    kernel = {"backend": run.options["backend"], "threads": run.options["threads"]}
    objects, image = truth.objects, truth.targets.image[pairs.target]
    with progress("Measuring poses", image.size) as advance:
        for k, rows in _groups(truth.object[pairs.target]):
            given = objects.model[k].points, pairs.pred[rows], pairs.truth[rows]
            camera, symmetries = truth.scenes.camera[image[rows]], objects.symmetries[k]
            errors["mssd"][rows] = pose_errors.mssd(*given, symmetries, **kernel)
            if "mspd" in asked:
                errors["mspd"][rows] = pose_errors.mspd(*given, camera, symmetries, **kernel)
            if "proj" in asked:
                errors["proj"][rows] = pose_errors.projection_error(*given, camera)
            if "add" in asked:
                errors["add"][rows] = add(*given, **kernel)
            if "adi" in asked:
                errors["adi"][rows] = adds(*given, **kernel)
            if "ad" in asked:
                same, function = ("adi", adds) if objects.by_adi[k] else ("add", add)
                values = errors[same][rows] if same in asked else function(*given, **kernel)
                errors["ad"][rows] = values
            advance(rows.size)
    columns = {name: values[:, None] for name, values in errors.items()}
    if "vsd" in asked:
        columns["vsd"] = _surface_errors(truth, pairs, np.isfinite(errors["te"]), run)
    return columns


def _surface_errors(truth: Truth, pairs: Pairs, is_finite: Bools, run: Run) -> Floats:
    """Return VSD as (pairs, taus). Only a few depth images are held at a time."""
    choice, scenes = choose(run.options["backend"], run.options["threads"]), truth.scenes
    image = truth.targets.image[pairs.target]
    errors = np.full((image.size, surface.SHARES.size), np.inf)
    usable = np.flatnonzero(is_finite)
    usable = usable[np.argsort(image[usable], kind="stable")]
    needed, firsts = np.unique(image[usable], return_index=True)
    ends = np.append(firsts[1:], usable.size)

    # Decoding and NumPy release the GIL as well, so threads take whole images where there are many.
    parts = [*slices(needed.size, _IMAGES_AT_ONCE)]
    workers = max(min(choice.threads, len(parts)), 1)
    worker_choice = replace(choice, threads=choice.threads // workers)

    def measure_images(part: slice) -> None:
        here, rows_here = needed[part], usable[firsts[part.start] : ends[part.stop - 1]]
        depth = [read_depth(truth.depth[k]) for k in here]
        images = surface.stack_images(depth, scenes.depth_scale[here], scenes.camera[here])
        for k, chosen in _groups(truth.object[pairs.target[rows_here]]):
            rows = rows_here[chosen]
            errors[rows] = surface.discrepancies(
                truth.objects.model[k],
                pairs.pred[rows],
                pairs.truth[rows],
                images,
                np.searchsorted(here, image[rows]),
                surface.Rule(truth.objects.diameter[k], truth.dataset.delta, surface.SHARES),
                worker_choice,
            )
        advance(here.size)

    with progress("Drawing poses", needed.size) as advance, ThreadPoolExecutor(workers) as pool:
        list(pool.map(measure_images, parts))
    return errors


def _groups(keys: Ints) -> Iterator[tuple[int, Ints]]:
    order = np.argsort(keys, kind="stable")
    for rows in np.split(order, np.flatnonzero(opens_run(keys[order])))[1:]:
        yield int(keys[rows[0]]), rows
