"""Every documented NLVD call, and a toy system scored on each benchmark.

It writes only to a temporary folder. The calls that it makes are in twinbench/demos/, one file per
section. For a short tour, or one benchmark alone, run `twinbench demo`.
"""

import argparse
from pathlib import Path

from twinbench import InputError, demos


def main() -> None:
    """Run the demo with the arguments of the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, metavar="ROOT", help="the same as --root")
    parser.add_argument("--root", type=Path, help="a folder with annotations/vg_v1")
    arguments = parser.parse_args()
    try:
        demos.run([*demos.SECTIONS], arguments.root or arguments.folder)
    except InputError as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
