"""Every benchmark has the same shape, and the code around them knows none by name."""

import ast
import functools
import json
import re

import pytest

import twinbench
from matlab_tokens import tokens
from support import CHECKOUT
from twinbench.core import registry

PYTHON, MATLAB = CHECKOUT / "python" / "twinbench", CHECKOUT / "matlab" / "+twinbench"
LANGUAGES = pytest.mark.parametrize("root", [PYTHON, MATLAB], ids=["python", "matlab"])
BENCHMARKS = pytest.mark.parametrize("benchmark", registry.built_in())

SHARED_LAYERS = ["core", "formats", "kernels", "kit", "engine", "analysis", "pages"]
STEPS = {
    "reading": {"read_truth", "read", "fingerprint"},
    "scoring": {"score", "reduce", "check", "more_metrics"},
    "explaining": {"report", "resampler", "export"},
}
HEADINGS = ["Data", "Files", "Options", "Metrics", "Quirks", "Checking", "Limits", "Credit"]
MOST_LINES = 400

# The notes and quirks that one language has no use for.
UNUSED = {PYTHON: {}, MATLAB: {"stale-glyphs": "it cannot read the PDF instead, and stops"}}


def code_files(root, *packages):
    if root == PYTHON:
        return sorted(root.joinpath(*packages).rglob("*.py"))
    return sorted(root.joinpath(*(f"+{name}" for name in packages)).rglob("*.m"))


@functools.cache
def texts_in(file):
    """Return the text literals of a file, without its comments and docstrings."""
    source = file.read_text(encoding="utf-8")
    if file.suffix == ".m":
        return {token.text[1:-1] for token in tokens(source) if token.kind == "char"}
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (n for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
    return {node.value for node in constants if isinstance(node.value, str)}


def codes_of(name):
    entry = json.loads((CHECKOUT / "shared" / "catalog" / f"{name}.json").read_bytes())
    return {item.get("code") or item["name"] for item in entry["notes"] + entry.get("quirks", [])}


def codes_named(files):
    """Return the names that stand first in a call of note or has."""
    pattern = r"""run\.(?:note|has)\(\s*["']([^"']+)["']"""
    return {code for f in files for code in re.findall(pattern, f.read_text(encoding="utf-8"))}


@LANGUAGES
@BENCHMARKS
def test_each_step_is_in_its_module(root, benchmark):
    found = {}
    for file in code_files(root, "scorers", benchmark):
        pattern = r"(?m)^(?:def |        function (?:.*= )?)(\w+)\("
        found[file.stem] = set(re.findall(pattern, file.read_text(encoding="utf-8")))
    assert found.keys() >= STEPS.keys()
    assert found["reading"] >= STEPS["reading"]
    assert "score" in found["scoring"]
    assert "reduce" in found["scoring"] or "resampler" in found["explaining"]
    every_step = set().union(*STEPS.values())
    assert all(found[module] & every_step <= steps for module, steps in STEPS.items())


@BENCHMARKS
def test_no_step_takes_or_gives_any(benchmark):
    for module, steps in STEPS.items():
        tree = ast.parse((PYTHON / "scorers" / benchmark / f"{module}.py").read_bytes())
        for step in (node for node in tree.body if getattr(node, "name", None) in steps):
            signature = f"{ast.unparse(step.args)} -> {ast.unparse(step.returns)}"
            assert not re.search(r"\bAny\b", signature), f"{module}.{step.name}"


@LANGUAGES
def test_shared_code_names_no_benchmark(root):
    files = [file for layer in SHARED_LAYERS for file in code_files(root, layer)]
    files += [file for file in root.glob("*.m") if file.stem != "demo"]
    naming = re.compile(rf"(twinbench:)?({'|'.join(registry.built_in())})(:\w+)?")
    assert len(files) > 30
    assert [(f.name, text) for f in files for text in texts_in(f) if naming.fullmatch(text)] == []


@LANGUAGES
@BENCHMARKS
def test_the_code_has_the_catalogs_notes_and_quirks(root, benchmark):
    own = code_files(root, "scorers", benchmark)
    shared = [file for layer in SHARED_LAYERS for file in code_files(root, layer)]
    shared += root.glob("*.m")
    listed = codes_of(benchmark) | codes_of("common")
    unused = listed.difference(*map(texts_in, own + shared))
    assert unused == UNUSED[root].keys() & listed
    assert codes_named(own) - listed == set()


@LANGUAGES
def test_shared_code_gives_only_notes_that_some_entry_has(root):
    named = codes_named(file for layer in SHARED_LAYERS for file in code_files(root, layer))
    assert "few-units" in named
    assert named.difference(*map(codes_of, ["common", *registry.built_in()])) == set()


@LANGUAGES
def test_no_module_is_too_long(root):
    lengths = {file: file.read_bytes().count(b"\n") for file in code_files(root)}
    assert {str(file): n for file, n in lengths.items() if n > MOST_LINES} == {}


@BENCHMARKS
def test_each_page_has_the_standard_headings(benchmark):
    texts = [page.read_text(encoding="utf-8") for page in (CHECKOUT / "docs").glob("*.md")]
    (text,) = (text for text in texts if f"generated: options {benchmark} " in text)
    headings = re.findall(r"(?m)^## (.+)", text)
    assert [heading for heading in headings if heading in HEADINGS] == HEADINGS


def test_every_scorer_has_an_entry():
    assert {f.parent.name for f in PYTHON.glob("scorers/*/*.py")} == set(twinbench.benchmarks())
    assert {f.parent.name[1:] for f in MATLAB.glob("+scorers/*/*.m")} == set(twinbench.benchmarks())
