"""Pair the estimates that count with the instances of their targets, and measure each pair once."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, expand, opens_run, place_in_run, starts_of
from twinbench.core.options import Options
from twinbench.core.progress import progress
from twinbench.kernels.backends import choose, slices
from twinbench.kit import pose_errors as errors
from twinbench.kit import surface
from twinbench.kit.poses import add, adds
from twinbench.scorers.bop.datasets import read_depth
from twinbench.scorers.bop.estimates import Estimates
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
    pred: Floats
    gt: Floats


def pair_up(found: Estimates, target: Ints, targets: Targets, scenes: Scenes, n_top: int) -> Pairs:
    """Make the pairs. `target` is each estimate's, or -1."""
    rows = np.flatnonzero(target >= 0)
    target, pose, is_finite = target[rows], found.pose[rows], found.is_finite[rows]
    numbers = np.hstack([pose[:, :, :3].reshape(-1, 9), pose[:, :, 3]])
    by_pose = [*np.where(is_finite, numbers.T, 0)[::-1], ~is_finite]
    places = targets.inst_count[target] if n_top < 0 else n_top or rows.size
    ranks = np.empty((2, rows.size), np.int64)
    for rank, ties in zip(ranks, ([], by_pose), strict=True):
        order = np.lexsort([*ties, -found.score[rows], target])
        rank[order] = place_in_run(target[order])
    ranks[ranks >= places] = -1

    valid = np.bincount(scenes.target, minlength=len(targets.ids))
    counts = valid[target] * (ranks >= 0).any(axis=0)
    if counts.sum() > (most := limit("pairs", "bop")):
        message = f"There are over {most} pairs of poses to measure, the limit. Lower n_top."
        raise InputError("limit:pairs", message)
    kept, instance = expand(starts_of(valid)[target], counts)
    by_file, by_numbers = ranks[:, kept]
    poses = pose[kept], scenes.pose[instance]
    return Pairs(rows[kept], instance, target[kept], by_file, by_numbers, *poses)


def measure(truth: Truth, pairs: Pairs, options: Options) -> dict[str, Floats]:
    """Return the unscaled errors by name, as (pairs, 1), or for VSD (pairs, taus).

    MSSD is always among them, since the breakdown rests on it.
    """
    asked = {"mssd", *options["errors"]}
    found = {
        "re": errors.rotation_error(pairs.pred, pairs.gt),
        "te": errors.translation_error(pairs.pred, pairs.gt),
    }
    found |= {name: np.empty(pairs.target.size) for name in asked - {"vsd", "re", "te", "rete"}}
    kernel = {"backend": options["backend"], "threads": options["threads"]}
    objects, image = truth.objects, truth.targets.image[pairs.target]
    with progress("Measuring poses", image.size) as advance:
        for k, rows in _groups(truth.object[pairs.target]):
            given = objects.model[k].points, pairs.pred[rows], pairs.gt[rows]
            camera, symmetries = truth.scenes.camera[image[rows]], objects.symmetries[k]
            found["mssd"][rows] = errors.mssd(*given, symmetries, **kernel)
            if "mspd" in asked:
                found["mspd"][rows] = errors.mspd(*given, camera, symmetries, **kernel)
            if "proj" in asked:
                found["proj"][rows] = errors.projection_error(*given, camera)
            for name, function, is_ad in (("add", add, False), ("adi", adds, True)):
                names = asked & ({name, "ad"} if objects.by_adi[k] == is_ad else {name})
                values = function(*given, **kernel) if names else None
                for each in names:
                    found[each][rows] = values
            advance(rows.size)
    found = {name: values[:, None] for name, values in found.items()}
    return found | ({"vsd": _vsd(truth, pairs, image, options)} if "vsd" in asked else {})


def _vsd(truth: Truth, pairs: Pairs, image: Ints, options: Options) -> Floats:
    choice, scenes = choose(options["backend"], options["threads"]), truth.scenes
    found = np.full((image.size, surface.SHARES.size), np.inf)
    usable = np.flatnonzero(np.isfinite(errors.translation_error(pairs.pred, pairs.gt)))
    usable = usable[np.argsort(image[usable], kind="stable")]
    needed, firsts = np.unique(image[usable], return_index=True)
    ends = np.append(firsts[1:], usable.size)

    def measure_images(part: slice) -> None:
        here, rows_here = needed[part], usable[firsts[part.start] : ends[part.stop - 1]]
        depth = [read_depth(truth.depth[k]) for k in here]
        images = surface.Images(depth, scenes.depth_scale[here], scenes.camera[here])
        for k, places in _groups(truth.object[pairs.target[rows_here]]):
            rows = rows_here[places]
            found[rows] = surface.discrepancies(
                truth.objects.model[k],
                (pairs.pred[rows], pairs.gt[rows]),
                images,
                np.searchsorted(here, image[rows]),
                truth.objects.diameter[k],
                truth.dataset.delta,
                surface.SHARES,
                shared,
            )
        advance(here.size)

    # Decoding and NumPy release the GIL as well, so threads take whole images where there are many.
    parts = [*slices(needed.size, _IMAGES_AT_ONCE)]
    workers = max(min(choice.threads, len(parts)), 1)
    shared = replace(choice, threads=choice.threads // workers)
    with progress("Drawing poses", needed.size) as advance, ThreadPoolExecutor(workers) as pool:
        list(pool.map(measure_images, parts))
    return found


def _groups(keys: Ints) -> Iterator[tuple[int, Ints]]:
    order = np.argsort(keys, kind="stable")
    for rows in np.split(order, np.flatnonzero(opens_run(keys[order])))[1:]:
        yield int(keys[rows[0]]), rows
