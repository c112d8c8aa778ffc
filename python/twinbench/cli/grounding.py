"""`twinbench grounding`: prepare the ground truth of grounding benchmarks."""

from pathlib import Path

import click

import twinbench
from twinbench.cli.groups import Group

group = Group("grounding", help="Prepare the ground truth of grounding benchmarks.")


@group.command()
@click.argument("refs", type=Path)
@click.option("--instances", type=Path, help="By default the instances.json beside REFS.")
@click.option("--output", type=Path, required=True, help="The folder for a SPLIT.jsonl each.")
def convert(refs: Path, instances: Path | None, output: Path) -> None:
    """Turn RefCOCO's original files into JSON Lines, one file a split.

    REFS: A pickle such as refs(unc).p. Only plain data is read from it.
    """
    instances = instances or refs.parent / "instances.json"
    print(*twinbench.grounding.convert_refcoco(refs, instances, output), sep="\n")
