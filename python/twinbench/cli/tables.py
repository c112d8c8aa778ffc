"""`twinbench tables`: prepare the files that MATLAB cannot make itself."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import twinbench
from twinbench.cli.parts import command_group

app = command_group("Prepare files for the table benchmarks.")

Threads = Annotated[int | None, typer.Option(help="The most cores to use.  [default: all]")]


@app.command()
def glyphs(
    folder: Annotated[Path, typer.Argument(help="The folder of ICDAR 2013 PDFs.")],
    output: Annotated[
        Path | None, typer.Option(help="Where to write.  [default: beside each PDF]")
    ] = None,
    threads: Threads = None,
) -> None:
    """Write each PDF's glyph positions to NAME-glyphs.json."""
    print(*twinbench.tables.write_glyphs(folder, output, threads=threads), sep="\n")


@app.command()
def lines(
    gt: Annotated[Path, typer.Argument(help="TableBank's ground truth, in COCO JSON.")],
    images_dir: Annotated[Path, typer.Option(help="The folder of page images.")],
    output: Annotated[Path, typer.Option(help="The lines file to write.")],
    protocol: Annotated[
        str | None,
        typer.Option(
            metavar="published|strict", help="Whose line detection.  [default: published]"
        ),
    ] = None,
    threads: Threads = None,
) -> None:
    """Write the ruled lines of each page, for TableBank's line correction."""
    unreadable = twinbench.tables.write_lines(
        gt, images_dir, output, protocol=protocol, threads=threads
    )
    print(output)
    if unreadable:
        print(f"{len(unreadable)} pages cannot be read, such as {unreadable[0]}.", file=sys.stderr)
