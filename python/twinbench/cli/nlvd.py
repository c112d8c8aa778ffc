"""`twinbench nlvd`: prepare annotations for natural-language visual detection."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from twinbench.cli.parts import command_group

app = command_group("Prepare NLVD annotations.")

Root = Annotated[
    Path | None,
    typer.Option(
        help="The toolbox folder.  [default: $TWINBENCH_ROOT, else the current folder if it has "
        "annotations/, else the checkout, if any, else the current folder]"
    ),
]


@app.command("import")
def import_(
    regions: Annotated[
        Path, typer.Argument(metavar="REGIONS", help="Visual Genome's region_descriptions.json.")
    ],
    splits: Annotated[
        Path,
        typer.Option(help="JSON with the image ids of train, val and test, such as DenseCap's."),
    ],
    name: Annotated[str, typer.Option(help="The new data set's name; not vg_v1.")] = "vg_imported",
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="Fixes the queries of levels 1 and 2.")
    ] = 0,
    root: Root = None,
) -> None:
    """Build ROOT/annotations/NAME from raw Visual Genome.

    It has the layout of vg_v1, but other phrases, text ids and query sets, so its scores do not
    compare with papers. An existing folder is never overwritten.
    """
    from twinbench.nlvd._import import NOT_COMPARABLE, import_regions

    imported = import_regions(regions, splits, name, root, seed)
    print(imported.folder, flush=True)
    notes = (f"note: {note}" for note in [*imported.notes, NOT_COMPARABLE])
    print(*imported.summary, *notes, sep="\n", file=sys.stderr)


@app.command()
def pack(
    folder: Annotated[
        str,
        typer.Argument(
            metavar="[FOLDER]", help="An annotation folder, or its name in ROOT/annotations."
        ),
    ] = "vg_v1",
    root: Root = None,
) -> None:
    """Write an HDF5 store of each subset, which opens at once.

    The stores go beside the annotation files, and Python and MATLAB then use them unasked. Pack
    again after changing those files.
    """
    from twinbench.formats.files import is_folder
    from twinbench.nlvd._pack import pack as pack_folder
    from twinbench.nlvd._toolbox import annotation_folder

    is_path = Path(folder).is_absolute() or (root is None and is_folder(folder))
    stores = pack_folder(Path(folder) if is_path else annotation_folder(root, folder))
    print(*stores, sep="\n")
