"""`twinbench download`: fetch a data set's annotations."""

import sys
from pathlib import Path

import click

from twinbench.cli.nlvd import root_flag
from twinbench.core.errors import InputError


@click.command()
@click.argument("dataset")
@click.option("--url", help="A mirror's address.  [default: the authors' site]")
@click.option("--from", "archive", type=Path, help="A local tar or zip archive to unpack instead.")
@root_flag
def download(dataset: str, url: str | None, archive: Path | None, root: Path | None) -> None:
    """Fetch the NLVD annotations into ROOT/annotations/vg_v1.

    The folder appears whole or not at all, and an existing one is never overwritten.

    DATASET: The data set: vg_v1.
    """
    from twinbench.nlvd._download import install_from_file, install_from_url
    from twinbench.nlvd._toolbox import toolbox_root
    from twinbench.scorers.nlvd.annotations import DATASET, DOWNLOAD

    if dataset.lower() != DATASET:
        message = f"Only {DATASET} can be downloaded; got {dataset!r}."
        raise InputError("download:dataset", f"{message} The manual says where the others are.")
    if url is not None and archive is not None:
        raise InputError("download:usage", "Give --url or --from, not both.")
    folder = toolbox_root(root) / "annotations" / DATASET
    if archive is not None:
        installed = install_from_file(archive.expanduser(), folder)
    else:
        installed = install_from_url(DOWNLOAD if url is None else url, folder)
    print(folder, flush=True)
    print(f"Files: {', '.join(installed.files)}", file=sys.stderr)
    print(f"SHA-256 of the archive: {installed.sha256}", file=sys.stderr)
    if installed.lacking:
        print(f"note: The archive has no {', '.join(installed.lacking)}.", file=sys.stderr)
