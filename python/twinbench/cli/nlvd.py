"""`twinbench nlvd`: prepare annotations for natural-language visual detection."""

import sys
from pathlib import Path

import click

from twinbench.cli.groups import Group

group = Group("nlvd", help="Prepare NLVD annotations.")

root_flag = click.option(
    "--root",
    type=Path,
    help="The toolbox folder.  [default: $TWINBENCH_ROOT, else the current folder if it has "
    "annotations/, else the checkout, if any, else the current folder]",
)


@group.command("import")
@click.argument("regions", type=Path)
@click.option(
    "--splits",
    type=Path,
    required=True,
    help="JSON with the image ids of train, val and test, such as DenseCap's.",
)
@click.option(
    "--name", default="vg_imported", show_default=True, help="The new data set's name; not vg_v1."
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="Fixes the queries of levels 1 and 2.",
)
@root_flag
def import_(regions: Path, splits: Path, name: str, seed: int, root: Path | None) -> None:
    """Build ROOT/annotations/NAME from raw Visual Genome.

    It has the layout of vg_v1, but other phrases, text ids and query sets, so its scores do not
    compare with papers. An existing folder is never overwritten.

    REGIONS: Visual Genome's region_descriptions.json.
    """
    from twinbench.nlvd._import import NOT_COMPARABLE, import_regions

    imported = import_regions(regions, splits, name, root, seed)
    print(imported.folder, flush=True)
    notes = (f"note: {note}" for note in [*imported.notes, NOT_COMPARABLE])
    print(*imported.summary, *notes, sep="\n", file=sys.stderr)


@group.command()
@click.argument("folder", default="vg_v1")
@root_flag
def pack(folder: str, root: Path | None) -> None:
    """Write an HDF5 store of each subset, which opens at once.

    The stores go beside the annotation files, and Python and MATLAB then use them unasked. Pack
    again after changing those files.

    FOLDER: An annotation folder, or its name in ROOT/annotations.  [default: vg_v1]
    """
    from twinbench.formats.files import is_folder
    from twinbench.nlvd._pack import pack as pack_folder
    from twinbench.nlvd._toolbox import annotation_folder

    is_path = Path(folder).is_absolute() or (root is None and is_folder(folder))
    stores = pack_folder(Path(folder) if is_path else annotation_folder(root, folder))
    print(*stores, sep="\n")
