"""`twinbench nlvd`: prepare annotations for natural-language visual detection."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from twinbench._cli.parts import command_group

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
