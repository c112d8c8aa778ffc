"""`twinbench tables`: prepare the files that MATLAB cannot make itself."""

import sys
from pathlib import Path

import click

import twinbench
from twinbench.cli.groups import Group
from twinbench.core.grammar import counted

group = Group("tables", help="Prepare files for the table benchmarks.")

_threads_flag = click.option("--threads", type=int, help="The most cores to use.  [default: all]")


@group.command()
@click.argument("folder", type=Path)
@click.option("--output", type=Path, help="Where to write.  [default: beside each PDF]")
@_threads_flag
def glyphs(folder: Path, output: Path | None, threads: int | None) -> None:
    """Write each PDF's glyph positions to NAME-glyphs.json.

    FOLDER: The folder of ICDAR 2013 PDFs.
    """
    print(*twinbench.tables.write_glyphs(folder, output, threads=threads), sep="\n")


@group.command()
@click.argument("gt", type=Path)
@click.option("--images-dir", type=Path, required=True, help="The folder of page images.")
@click.option("--output", type=Path, required=True, help="The lines file to write.")
@click.option(
    "--protocol", metavar="published|strict", help="Whose line detection.  [default: published]"
)
@_threads_flag
def lines(
    gt: Path, images_dir: Path, output: Path, protocol: str | None, threads: int | None
) -> None:
    """Write the ruled lines of each page, for TableBank's line correction.

    GT: TableBank's ground truth, in COCO JSON.
    """
    unreadable = twinbench.tables.write_lines(
        gt, images_dir, output, protocol=protocol, threads=threads
    )
    print(output)
    if unreadable:
        pages, first = counted(len(unreadable), "page"), unreadable[0]
        example = f": {first}" if len(unreadable) == 1 else f", such as {first}"
        print(f"{pages} cannot be read{example}.", file=sys.stderr)
