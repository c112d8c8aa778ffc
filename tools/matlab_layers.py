"""Hold MATLAB's qualified names to the layers that pyproject.toml gives Python's imports."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from matlab_tokens import tokens

CHECKOUT = Path(__file__).resolve().parents[1]

# The files directly in +twinbench are public, so they cannot move into their layer's folder.
ENGINE_FILES = {"Evaluator", "Findings", "Report", "benchmarks", "check", "evaluate", "to_json"}
# The self-test exercises everything, so it lies with the demos.
TOP_FILES = {"demo", "selftest", "diagnosis"}
# As in Python, a report offers what is built on it.
ALLOWED_UPWARDS = {("Report", "twinbench.analysis.saved.save_report")}


def check_names(file: Path, root: Path) -> list[tuple[int, str]]:
    """Return the line and fault of each bad `twinbench.` name, given the folder +twinbench."""
    package = root.resolve()
    is_inside = file.resolve().is_relative_to(package)
    own = _parts(file.resolve().relative_to(package)) if is_inside else []
    findings = []
    for line, name in _qualified_names(file.read_text(encoding="utf-8-sig", errors="replace")):
        target = name.split(".")[1:]
        if not _exists(target, package):
            findings.append((line, f"{name} does not exist"))
        elif own and (own[0], name) not in ALLOWED_UPWARDS and (fault := _fault(own, target)):
            findings.append((line, f"{name} {fault}"))
    return findings


def _parts(path: Path) -> list[str]:
    return [part.removeprefix("+") for part in path.with_suffix("").parts]


def _qualified_names(source: str) -> Iterator[tuple[int, str]]:
    name, line = "", 0
    for token in tokens(source):
        if name and (token.text == "." or token.kind == "field"):
            name += token.text
            continue
        if name:
            yield line, name.rstrip(".")
        name, line = "twinbench" * (token.kind == "name" and token.text == "twinbench"), token.line


def _exists(target: list[str], package: Path) -> bool:
    if not target:
        return True
    first, *rest = target
    if (package / f"+{first}").is_dir():
        return _exists(rest, package / f"+{first}")
    file = package / f"{first}.m"
    return file.is_file() and (not rest or rest[0] in _methods(file))


@cache
def _methods(file: Path) -> set[str]:
    pattern = r"(?m)^ +function (?:.*= (?:\.\.\.\s+)?)?(\w+)"
    return set(re.findall(pattern, file.read_text(encoding="utf-8")))


def _fault(own: list[str], target: list[str]) -> str | None:
    if _height(target[0]) > _height(own[0]):
        return "lies in a layer above this file"
    if own[0] == target[0] == "scorers" and own[1] != target[1]:
        return "belongs to another scorer"
    if own[0] == "scorers" and own[-1] == "scoring" and target[0] == "formats":
        return "is a format, which scoring may not know"
    return None


def _height(name: str) -> int:
    heights = _heights()
    if name in TOP_FILES:
        return heights["demos"]
    return heights.get(name, heights["engine" if name in ENGINE_FILES else "analysis"])


@cache
def _heights() -> dict[str, int]:
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = project["tool"]["importlinter"]["contracts"]
    layers = next(contract["layers"] for contract in contracts if contract["type"] == "layers")
    return {name: -k for k, layer in enumerate(layers) for name in re.findall(r"\w+", layer)}
