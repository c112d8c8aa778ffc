"""`help` leads to every public name of the MATLAB half, and only to names that exist."""

import re
import textwrap

import pytest

from support import CHECKOUT

ROOT = CHECKOUT / "matlab"
PACKAGES = ("twinbench", "twinbench.pose", "twinbench.tables")
# MATLAB turns the name in such a line into a link.
LISTED = re.compile(r"(?m)^ +(\w+) +- \S")


def path_of(name):
    *packages, last = name.split(".")
    return ROOT.joinpath(*(f"+{package}" for package in packages), f"{last}.m")


def names_in(package):
    return {file.stem for file in path_of(f"{package}.Contents").parent.glob("*.m")} - {"Contents"}


PUBLIC = [f"{package}.{name}" for package in PACKAGES for name in sorted(names_in(package))]
PUBLIC += ["twinbench.core.Run", *sorted(file.stem for file in ROOT.glob("*.m"))]
CLASSES = [name for name in PUBLIC if path_of(name).read_bytes().startswith(b"classdef")]


def help_in_file(name):
    block = re.search(r"(?m)(^ *%.*\n)+", path_of(name).read_text(encoding="utf-8"))[0]
    return re.sub(r"(?m)^ *%", "", block)


def exists(name):
    owner, _, method = name.rpartition(".")
    is_method = owner in CLASSES and f"{method}(self" in path_of(owner).read_text(encoding="utf-8")
    return is_method or path_of(name).is_file()


@pytest.mark.parametrize("package", PACKAGES)
def test_contents_lists_exactly_the_public_names(matlab, package):
    inner = [other.rpartition(".") for other in PACKAGES]
    expected = names_in(package) | {name for outer, _, name in inner if outer == package}
    shown = matlab.call("help", f"{package}.Contents")
    assert sorted(LISTED.findall(shown)) == sorted(expected)


def test_contents_mentions_the_names_outside_the_package():
    mentioned = re.findall(r"\w+", help_in_file("twinbench.Contents"))
    assert {file.stem for file in ROOT.glob("*.m")} <= set(mentioned)


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_lists_its_properties_and_methods(matlab, name):
    matlab.run(
        """
        description = meta.class.fromName(name);
        found = {};
        for member = twinbench.core.values.as_cells(description.PropertyList)
            if isequal(member{1}.GetAccess, 'public') && ~member{1}.Hidden
                found{end + 1} = member{1}.Name;
            end
        end
        for member = twinbench.core.values.as_cells(description.MethodList)
            inherited = strcmp(member{1}.DefiningClass.Name, 'handle');
            if isequal(member{1}.Access, 'public') && ~member{1}.Hidden && ~inherited
                found{end + 1} = member{1}.Name;
            end
        end
        """,
        name=name,
    )
    called_by_matlab = {name.rpartition(".")[2], "disp", "delete"}
    members = set(matlab.get("found")) - called_by_matlab
    assert sorted(LISTED.findall(matlab.call("help", name))) == sorted(members)


def test_each_help_starts_with_its_name_and_points_to_names_that_exist():
    for name in [*PUBLIC, *(f"{package}.Contents" for package in PACKAGES)]:
        text = help_in_file(name)
        assert text.split()[0] == name.removesuffix(".Contents").rpartition(".")[2].upper()
        _, _, related = text.partition("See also")
        # Capitals are MATLAB's older way to mark a function's name.
        named = [n.lower() if n.isupper() else n for n in re.findall(r"\w[\w.]*\w", related)]
        assert named, f"{name} has no See also"
        named += re.findall(r"twinbench\.[\w.]*\w", text)
        assert [other for other in named if not exists(other)] == [], name


def test_the_example_of_evaluate_runs(matlab):
    example = re.search(r"Example:\n((?: +\S.*\n)+)", help_in_file("twinbench.evaluate"))[1]
    # The box covers three quarters of the table, which passes 0.7.
    assert matlab.run(textwrap.dedent(example)).split()[-1] == "1"
