"""Every public name has a twin in the other language, or a stated reason for having none.

Names are written as users write them: `twinbench.evaluate`, `twinbench.Report.table`, and plain
`nlvd_test` for a file directly in matlab/.
"""

import importlib
import inspect

import twinbench
from support import CHECKOUT

FAMILIES = ("grounding", "nlvd", "pose", "tables")
PACKAGES = ("twinbench", *(f"twinbench.{family}" for family in FAMILIES))

# Python's name, and MATLAB's where it is spelt differently. A class takes its methods along.
RENAMED = {
    "twinbench.Run": "twinbench.core.Run",
    "twinbench.Report.to_json": "twinbench.to_json",
    "twinbench.Ranking.to_json": "twinbench.to_json",
    "twinbench.Report.plot": "twinbench.plot",
    "twinbench.Comparison.to_json": "twinbench.to_json",
    "twinbench.QuirkEffects.to_json": "twinbench.to_json",
    "twinbench.Findings.to_json": "twinbench.to_json",
    "twinbench.nlvd.NLVDDataset": "nlvd_dataset",
    "twinbench.nlvd.NLVDTest": "nlvd_test",
    "twinbench.nlvd.nlvd_dataset": "nlvd_dataset",
    "twinbench.nlvd.nlvd_test": "nlvd_test",
    "twinbench.nlvd.nlvd_evaluation": "nlvd_evaluation",
    "twinbench.nlvd.eval_localization": "eval_localization",
    "twinbench.nlvd.eval_detection": "eval_detection",
}
PYTHON_ONLY = {
    "twinbench.InputError": "MATLAB errors are told apart by identifier, not by class",
    "twinbench.Scored": "it is a plain struct in MATLAB",
    "twinbench.Note": "a note is a plain struct in MATLAB",
    "twinbench.pose.LeaderboardMean": "it is a plain struct in MATLAB",
    "twinbench.pose.LeaderboardMean.to_json": "it serves the command line, which only Python has",
    "twinbench.Report.save_html": "pages are made in Python, also from what MATLAB saved",
    "twinbench.Comparison.save_html": "the same",
    "twinbench.grounding.convert_refcoco": "MATLAB reads no pickle, but this function's files",
    "twinbench.tables.write_glyphs": "MATLAB cannot read PDFs, and reads this function's files",
    "twinbench.tables.write_lines": "MATLAB has no OpenCV, and reads this function's file",
}
MATLAB_ONLY = {
    "demo": "its twin is the script python/demo.py",
    "twinbench.demo": "its twin is the command",
    "twinbench.build_mex": "pip builds the Python extension",
    "twinbench.selftest": "it tests an installation that has no Python",
    "twinbench.Ranking.disp": "Python prints through __str__",
    "twinbench.Comparison.disp": "Python prints through __str__",
    "twinbench.QuirkEffects.disp": "Python prints through __str__",
    "twinbench.Findings.disp": "Python prints through __str__",
    "twinbench.Report.disp": "Python prints through __str__",
    "nlvd_dataset.disp": "it replaces MATLAB's default display, which lists every property",
    "nlvd_test.delete": "Python closes the file through `with`",
}


def package_folder(language, package):
    prefix = "+" if language == "matlab" else ""
    return CHECKOUT.joinpath(language, *(prefix + part for part in package.split(".")))


def python_names():
    names = set()
    for package in PACKAGES:
        if not package_folder("python", package).is_dir():
            continue
        module = importlib.import_module(package)
        for name in module.__all__:
            if name.removeprefix("evaluate_") in twinbench.benchmarks() and "_" in name:
                continue  # twinbench.evaluate with types, which MATLAB does not have
            names.add(f"{package}.{name}")
            if inspect.isclass(value := getattr(module, name)):
                names |= {f"{package}.{name}.{method}" for method in python_methods(value)}
    return names


def python_methods(cls):
    routines = inspect.getmembers(cls, lambda m: inspect.isfunction(m) or inspect.ismethod(m))
    hidden = [name for name, method in routines if ":meta private:" in (method.__doc__ or "")]
    return [name for name, _ in routines if not name.startswith("_") and name not in hidden]


def matlab_names(matlab):
    files = {file.stem: file for file in (CHECKOUT / "matlab").glob("*.m")}
    for package in PACKAGES:
        files |= {f"{package}.{f.stem}": f for f in package_folder("matlab", package).glob("*.m")}
    # MATLAB has no private modules. NLVD's public files are at the top, and these serve them.
    for module in package_folder("python", "twinbench.nlvd").glob("_*.py"):
        files.pop(f"twinbench.nlvd.{module.stem[1:]}", None)
    files["twinbench.core.Run"] = package_folder("matlab", "twinbench.core") / "Run.m"
    names = {name for name, file in files.items() if file.stem != "Contents"}
    for name, file in files.items():
        if any(line.startswith(b"classdef") for line in file.read_bytes().splitlines()):
            names |= {f"{name}.{m}" for m in matlab_methods(matlab, name) if m != file.stem}
    return names


def matlab_methods(matlab, name):
    matlab.run(
        """
        description = meta.class.fromName(name);
        found = {};
        for method = twinbench.core.values.as_cells(description.MethodList)
            inherited = strcmp(method{1}.DefiningClass.Name, 'handle');
            if isequal(method{1}.Access, 'public') && ~method{1}.Hidden && ~inherited
                found{end + 1} = method{1}.Name;
            end
        end
        """,
        name=name,
    )
    return matlab.get("found")


def in_matlab(name):
    owner, _, method = name.rpartition(".")
    return RENAMED.get(name) or f"{RENAMED.get(owner, owner)}.{method}"


def test_every_public_name_has_a_twin(matlab):
    from_python = {in_matlab(name) for name in python_names() - PYTHON_ONLY.keys()}
    from_matlab = matlab_names(matlab) - MATLAB_ONLY.keys()
    assert from_python - from_matlab == set(), "missing from MATLAB"
    assert from_matlab - from_python == set(), "missing from Python"


def test_the_tables_list_only_names_that_exist(matlab):
    assert (PYTHON_ONLY.keys() | RENAMED.keys()) - python_names() == set()
    assert MATLAB_ONLY.keys() - matlab_names(matlab) == set()


def test_both_languages_score_the_same_benchmarks(matlab):
    assert matlab.call("twinbench.benchmarks") == twinbench.benchmarks()
