"""Build the wheel, the sdist, the MATLAB zip and the Octave package.

The other three are made from the sdist, so that a file which it lacks is missed at once.
"""

from __future__ import annotations

import argparse
import io
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import tomllib
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]

Files = dict[str, bytes]

# From the sdist to the folder that goes on MATLAB's path, where core.paths.shared_folder looks.
MATLAB_LAYOUT = {
    "matlab/": "",
    "shared/catalog/": "twinbench_shared/catalog/",
    "shared/fixtures/": "twinbench_shared/fixtures/",
    "shared/native/": "twinbench_shared/native/",
    "shared/sample/": "twinbench_shared/sample/",
}

DESCRIPTION = """\
Name: twinbench
Version: {version}
Date: {date}
Author: The twinbench authors
Maintainer: The twinbench authors
Title: Computer-vision benchmark scores
Description: {description}
Categories: Benchmarks
Depends: octave (>= 7.3.0)
License: {license}
"""


def matlab_files(source: Files) -> Files:
    """Pick the files that MATLAB needs from those of the sdist."""
    return {
        new + name.removeprefix(old): content
        for old, new in MATLAB_LAYOUT.items()
        for name, content in source.items()
        if name.startswith(old) and not name.startswith("shared/native/python/")
    }


def zip_files(source: Files) -> Files:
    """Lay out the folder that a MATLAB user adds to the path."""
    # The manual's other pages are not in the zip, so a link to one would be dead.
    link, mention = rb"\[([^]]+)\]\(([\w-]+\.md)[^)]*\)", rb"\1 (`docs/\2` in the repository)"
    page = re.sub(link, mention, source["docs/install.md"])
    return matlab_files(source) | {"LICENSE": source["LICENSE"], "INSTALL.md": page}


def octave_files(source: Files) -> Files:
    """Lay out a package for Octave's `pkg install`."""
    project = tomllib.loads(source["pyproject.toml"].decode())["project"]
    files = matlab_files(source)
    # Otherwise every `pkg load` would hide Octave's own `demo`, and warn of it.
    # `twinbench.demo` is there in its place.
    del files["demo.m"]
    return {f"inst/{name}": content for name, content in files.items()} | {
        "COPYING": source["LICENSE"],
        "DESCRIPTION": DESCRIPTION.format(date=time.strftime("%Y-%m-%d"), **project).encode(),
    }


def read_sdist(path: Path) -> Files:
    """Return the sdist's files, by their paths under its top folder."""
    with tarfile.open(path, encoding="utf-8") as archive:
        return {
            member.name.partition("/")[2]: file.read()
            for member in archive
            if (file := archive.extractfile(member))
        }


def write_zip(path: Path, top: str, files: Files) -> None:
    """Write the files under one top folder."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo(f"{top}/{name}", time.localtime()[:6])
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)


def write_tarball(path: Path, top: str, files: Files) -> None:
    """Write the files under one top folder."""
    with tarfile.open(path, "w:gz", encoding="utf-8") as archive:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(f"{top}/{name}")
            member.size, member.mtime = len(content), int(time.time())
            archive.addfile(member, io.BytesIO(content))


def main() -> None:
    """Build all four, and only then replace those of an earlier run."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the files go")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        command = [sys.executable, "-m", "build", "--outdir", name, str(CHECKOUT)]
        built = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if built.returncode:
            sys.stderr.buffer.write(built.stdout)
            sys.exit(built.returncode)
        (sdist,) = scratch.glob("*.tar.gz")
        top, source = sdist.name.removesuffix(".tar.gz"), read_sdist(sdist)
        write_zip(scratch / f"{top}-matlab.zip", top, zip_files(source))
        write_tarball(scratch / f"{top}-octave.tar.gz", top, octave_files(source))

        folder.mkdir(parents=True, exist_ok=True)
        for pattern in ("twinbench-*.whl", "twinbench-*.tar.gz", "twinbench-*.zip"):
            for earlier in folder.glob(pattern):
                earlier.unlink()
        for file in sorted(scratch.iterdir()):
            print(shutil.move(file, folder / file.name))
            if file.name.endswith("-any.whl"):
                print("This wheel has no native back end: no compiler worked.", file=sys.stderr)


if __name__ == "__main__":
    main()
