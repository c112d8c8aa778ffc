"""Start Octave on the checked copy of the MATLAB code. The arguments are Octave's own."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import fasteners

from matlab_rules.rewrite import rewrite

TOOL = Path(__file__).resolve().parent
CHECKOUT = TOOL.parents[1]
COPY = CHECKOUT / "build" / "matlab-rules"
FAULTS, REACHED = COPY / "faults.log", COPY / "reached.log"
SEEDS = TOOL / "runs" / "seeded_faults.m"
COPIED = ("matlab", "tests/matlab", "tools/matlab_rules/runs")
OCTAVE_TEST = "exist('OCTAVE_VERSION', 'builtin') > 0"


def octave_command() -> list[str]:
    """Bring the copy up to date, and return the command that starts Octave on it."""
    octave = _real_octave()
    # An oct-file suits only the Octave that built it.
    built = COPY / f"octave-{zlib.crc32(os.fsencode(octave)):08x}"
    built.mkdir(parents=True, exist_ok=True)
    with fasteners.InterProcessLock(COPY / "lock"):
        _update_copy()
        source = TOOL / "checks" / "rule_check.cc"
        if _is_stale(built / "rule_check.oct", source, Path(octave)):
            _compile(octave, source, built)
    return [octave, "--path", str(built), "--path", str(TOOL / "checks")]


def _real_octave() -> str:
    environment = dict(os.environ)
    if Path(environment.get("OCTAVE", "")).resolve() == TOOL / "octave":
        del environment["OCTAVE"]
    finder = ["sh", "tools/matlab.sh", "octave"]
    found = subprocess.run(finder, cwd=CHECKOUT, env=environment, capture_output=True, text=True)
    return shutil.which(found.stdout.strip()) or sys.exit("This check needs Octave.")


def _update_copy() -> None:
    sources = [f for top in COPIED for f in (CHECKOUT / top).rglob("*") if f.is_file()]
    for file in [f for top in COPIED for f in (COPY / top).rglob("*") if f.is_file()]:
        if not (CHECKOUT / file.relative_to(COPY)).exists():
            file.unlink()
    # The shims' names are part of the rewriter, and their folder changes with them.
    rewriter = [TOOL / "rewrite.py", TOOL / "shims", *TOOL.parent.glob("*matlab*.py")]
    for source in sources:
        name = source.relative_to(CHECKOUT)
        if _is_stale(COPY / name, source, *rewriter):
            content = source.read_bytes()
            if source.suffix == ".m":
                text = rewrite(content.decode(), name.as_posix())
                is_interpreter = name.match("+core/interpreter.m")
                content = (text.replace(OCTAVE_TEST, "false") if is_interpreter else text).encode()
            (COPY / name).parent.mkdir(parents=True, exist_ok=True)
            (COPY / name).write_bytes(content)
            # Its lines are about code that has changed.
            FAULTS.unlink(missing_ok=True)
    FAULTS.touch()
    if not (COPY / "shared").is_symlink():
        (COPY / "shared").symlink_to(Path("..", "..", "shared"))


def _is_stale(target: Path, *sources: Path) -> bool:
    return not target.exists() or target.stat().st_mtime < max(s.stat().st_mtime for s in sources)


def _compile(octave: str, source: Path, folder: Path) -> None:
    # conda-forge's Octave would call a compiler that it does not bring along.
    environment = {"CXX": "c++", "CXXLD": "c++", **os.environ, "CXXFLAGS": "-O1"}
    # mkoctfile cannot take a path with a blank in it.
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(source, scratch)
        command = [octave, "--norc", "--no-history", "--eval", f"mkoctfile('{source.name}')"]
        subprocess.run(command, cwd=scratch, env=environment, check=True)
        shutil.move(Path(scratch, f"{source.stem}.oct"), folder / f"{source.stem}.oct")


if __name__ == "__main__":
    started = octave_command()
    os.execv(started[0], started + sys.argv[1:])
