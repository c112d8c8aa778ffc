"""Print the benchmarks' names or, with --native, those of the ones that have native kernels.

A benchmark has some if its steps lead to the kernels package in either language. The search does
not go through the foundation, whose readers are the same for all and so are tested with those few.
"""

from __future__ import annotations

import argparse
import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def entries(checkout: Path) -> dict[str, dict[str, str]]:
    """Return each benchmark's catalog entry."""
    files = sorted((checkout / "shared" / "catalog").glob("*.json"))
    return {file.stem: json.loads(file.read_bytes()) for file in files if file.stem != "common"}


def has_kernels(entry: dict[str, str], checkout: Path) -> bool:
    """Say whether the choice of back end can change which of a benchmark's code runs."""
    python, matlab = checkout / "python", checkout / "matlab"
    in_python = _reached([entry["python"]], lambda name: _python_names(python, name))
    package = matlab.joinpath(*(f"+{part}" for part in entry["matlab"].split(".")))
    steps = [f"{entry['matlab']}.{file.stem}" for file in package.glob("*.m")]
    in_matlab = _reached(steps, lambda name: _matlab_names(matlab, name))
    return bool({"twinbench.kernels.backends.choose"} & (in_python | in_matlab))


def _reached(starts: list[str], names_in: Callable[[str], Iterable[str]]) -> set[str]:
    reached, waiting = set(starts), list(starts)
    while waiting:
        new = set(names_in(waiting.pop())) - reached
        reached |= new
        waiting += new
    return reached


def _python_names(root: Path, module: str) -> Iterator[str]:
    if re.match(r"twinbench($|\._(?!kernels))", module):
        return
    path = root.joinpath(*module.split("."))
    for file in filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module:
                yield node.module
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Attribute) and ast.unparse(node) == "backends.choose":
                yield "twinbench.kernels.backends.choose"


def _matlab_names(root: Path, name: str) -> list[str]:
    *packages, function = name.split(".")
    file = root.joinpath(*(f"+{part}" for part in packages), f"{function}.m")
    if packages in (["twinbench"], ["twinbench", "internal"]) or not file.is_file():
        return []
    code = re.sub(r"(?m)^\s*%.*", "", file.read_text(encoding="utf-8"))
    return re.findall(r"twinbench(?:\.\w+)+", code)


def main() -> None:
    """Print one name to a line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--native", action="store_true", help="only those with native kernels")
    only_native = parser.parse_args().native
    for name, entry in entries(CHECKOUT).items():
        if not only_native or has_kernels(entry, CHECKOUT):
            print(name)


if __name__ == "__main__":
    main()
