"""Work out the images and the visibility of a user's own data, as the toolkit's scripts would."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.models import Model
from twinbench.kernels.backends import choose
from twinbench.kit import surface
from twinbench.scorers.bop import layout
from twinbench.scorers.bop.datasets import Dataset
from twinbench.scorers.bop.estimates import row_names
from twinbench.scorers.bop.truth import Instances, described_ids, read_mesh

_DELTA = 15


def every_image(root: Path, dataset: Dataset, run: Run) -> Ints:
    """Return the scene and image id of each image with true poses, by rising ids."""
    ids = [
        (scene, image)
        for scene in layout.scene_ids(root, dataset)
        for image in described_ids(layout.scene_files(root, dataset, scene, run.aside())[0])
    ]
    if not ids:
        message = (
            f"There is no image in {root / dataset.folder}. It needs scene folders named like"
            ' 000001, each with a scene_gt.json whose keys are image ids such as "0".'
        )
        raise InputError("bop:truth", message)
    run.note("derived-targets", len(ids))
    return np.array(ids)


def visibility(
    root: Path, dataset: Dataset, instances: Instances, is_wanted: Bools, run: Run
) -> Floats:
    """Return each instance's visible share, with the wanted ones filled in where it is NaN."""
    shares, is_open = instances.visibility.copy(), np.isnan(instances.visibility) & is_wanted
    images, firsts = np.unique(instances.image[is_open], return_index=True)
    image_ids = instances.ids[is_open][firsts, :2].tolist()
    paths = [layout.depth_file(root, dataset, *ids) for ids in image_ids]
    depth_of = {image: path for image, path in zip(images.tolist(), paths, strict=True) if path}
    is_drawn = is_open & np.isin(instances.image, [*depth_of])
    run.note("derived-visibility", is_drawn)
    run.note("assumed-visible", is_open & ~is_drawn, row_names(instances.ids))
    shares[is_open] = 1
    if not depth_of:
        return shares

    object_ids = instances.ids[:, 2]
    models = {k: _drawable_mesh(root, k, run) for k in np.unique(object_ids[is_drawn])}
    choice = choose(run.options["backend"], run.options["threads"])
    with progress("Deriving visibility", len(depth_of)) as advance:
        for image, path in depth_of.items():
            view = instances.depth_scale[[image]], instances.camera[[image]]
            depth = surface.stack_images([layout.read_depth(path)], *view)
            here = np.arange(*np.searchsorted(instances.image, [image, image + 1]))
            for k in np.unique(object_ids[here[is_drawn[here]]]):
                rows = here[object_ids[here] == k]
                poses = instances.pose[rows]
                shares[rows] = surface.visible_shares(models[k], poses, depth, _DELTA, choice)
            advance()
    return shares


def _drawable_mesh(root: Path, object_id: int, run: Run) -> Model:
    model = read_mesh(root, object_id, run.aside())
    if not model.faces.size:
        message = (
            f"The model of object {object_id} has no faces, so its visibility cannot be derived"
            " from the depth images. Give a mesh, or write scene_gt_info.json."
        )
        raise InputError("pose:model", message)
    return model
