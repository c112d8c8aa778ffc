"""Who knows a Python module finds its MATLAB twin at the same path, with the same functions.

twin_exceptions.toml gives the reason for each difference, and may hold none that has gone.
"""

import ast
import re
import tomllib

from support import CHECKOUT

LAYERS = ("core", "formats", "kit", "scorers")
METHOD = re.compile(r"^ {8}function (?:.*= (?:\.\.\.\s+)?)?(\w+)\(([^)]*)\)", re.MULTILINE)


def python_module(file):
    """Return each public function's parameters, and None for each public class and method."""
    found = {}
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.FunctionDef):
            arguments = node.args
            rest = ["varargin"] if arguments.vararg or arguments.kwarg else []
            found[node.name] = [one.arg for one in arguments.args + arguments.kwonlyargs] + rest
        elif isinstance(node, ast.ClassDef):
            methods = [item.name for item in node.body if isinstance(item, ast.FunctionDef)]
            found = dict.fromkeys([node.name, *methods]) | found
    return {name: value for name, value in found.items() if not name.startswith("_")}


def matlab_module(file):
    """Return each method's parameters, or None where the file is a class with objects."""
    if file.stem[0].isupper():
        return None
    methods = METHOD.findall(file.read_text(encoding="utf-8"))
    return {name: re.findall(r"[\w~]+", parameters) for name, parameters in methods}


def modules(root, pattern, read):
    files = (file for file in root.rglob(pattern) if file.stem != "__init__")
    paths = {".".join(f.relative_to(root).with_suffix("").parts).replace("+", ""): f for f in files}
    return {name: read(file) for name, file in paths.items() if name.split(".")[0] in LAYERS}


def differences(python, matlab):
    """Return what differs, by the dotted name of the module or function."""
    found = {}
    with_objects = {name for name, methods in matlab.items() if methods is None}
    for name in with_objects:
        package, _, short = name.rpartition(".")
        homes = [one for one in python if one.startswith(f"{package}.") and short in python[one]]
        found |= {} if homes else {name: "only MATLAB has this class"}
    for name in (python.keys() | matlab.keys()) - with_objects:
        if name in python and name in matlab:
            found |= {f"{name}.{key}": why for key, why in _functions(python[name], matlab[name])}
        elif name in matlab:
            found[name] = "only MATLAB has this module"
        elif name not in map(str.lower, with_objects):
            found[name] = "only Python has this module"
    return found


def _functions(python, matlab):
    for name in matlab.keys() - python.keys():
        yield name, "only MATLAB has this function"
    for name, ours in python.items():
        theirs = matlab.get(name)
        if ours is not None and theirs is None:
            yield name, "only Python has this function"
        elif ours is not None and not _same_parameters(ours, theirs):
            yield name, f"Python takes {ours}, MATLAB {theirs}"


def _same_parameters(ours, theirs):
    return len(ours) == len(theirs) and all(
        b in (a, "~") for a, b in zip(ours, theirs, strict=True)
    )


def reasons():
    with (CHECKOUT / "tests" / "parity" / "twin_exceptions.toml").open("rb") as file:
        sections = tomllib.load(file).items()
    return {
        f"{package}.{name}": reason
        for package, section in sections
        for names, reason in section.items()
        for name in names.split()
    }


def test_each_difference_has_a_reason_and_each_reason_a_difference():
    python = modules(CHECKOUT / "python" / "twinbench", "*.py", python_module)
    matlab = modules(CHECKOUT / "matlab" / "+twinbench", "*.m", matlab_module)
    found, listed = differences(python, matlab), reasons()
    assert python["kit.boxes"]["iou"] == matlab["kit.boxes"]["iou"] == ["a", "b", "inclusive"]
    unexplained = [f"{name}: {found[name]}" for name in sorted(found.keys() - listed.keys())]
    stale = [f"{name}: no longer differs" for name in sorted(listed.keys() - found.keys())]
    assert not unexplained + stale, "\n".join(unexplained + stale)


def test_each_kind_of_difference_is_found():
    python = {"kit.a": {"f": ["x"], "g": ["x"], "h": ["x", "y"]}, "kit.b": {}}
    matlab = {"kit.a": {"f": ["y"], "h": ["x", "~"], "k": []}, "kit.c": {}, "kit.D": None}
    expected = {"kit.a.f", "kit.a.g", "kit.a.k", "kit.b", "kit.c", "kit.D"}
    assert differences(python, matlab).keys() == expected
