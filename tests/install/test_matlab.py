"""The MATLAB zip and the Octave package. The zip runs in MATLAB where `make demo` would."""

import os
import re
import shutil
import zipfile

import pytest

from support.installs import (
    ASCII_ONLY,
    AWKWARD,
    assert_demo_scores,
    assert_metrics,
    distributed,
    golden_cases,
    run,
)
from support.interpreters import octave_command

HAS_MATLAB = bool(shutil.which("matlab")) and not os.environ.get("OCTAVE")


def literal(value):
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, list):
        brackets = "{}" if any(isinstance(item, str) for item in value) else "[]"
        return ", ".join(map(literal, value)).join(brackets)
    return "'" + str(value).replace("'", "''") + "'"


class Installed:
    """A copy of twinbench, and a way to run code with it from an empty folder."""

    def __init__(self, home, program):
        self.home, self.program, self.prelude = home, program, ""
        self.empty = home / "empty"
        self.empty.mkdir(parents=True)
        # The CUDA MEX file is slow to compile, and `make mex` does that.
        (home / "nvcc").write_text("#!/bin/sh\nexit 1\n", encoding="ascii")
        (home / "nvcc").chmod(0o755)

    def run(self, code, **variables):
        variables |= {"XDG_CACHE_HOME": self.home / "cache", "TMPDIR": self.home}
        variables |= {"PATH": f"{self.home}{os.pathsep}{os.environ['PATH']}"}
        done = run(*self.program, self.prelude + code, cwd=self.empty, **variables)
        assert not list(self.empty.iterdir())
        return done


def octave():
    return [octave_command(), "--no-window-system", "--norc", "--no-history", "--quiet", "--eval"]


@pytest.fixture(scope="module")
def unzipped(tmp_path_factory):
    program = ["matlab", "-batch"] if HAS_MATLAB else octave()
    copy = Installed(tmp_path_factory.mktemp("zip") / AWKWARD, program)
    with zipfile.ZipFile(distributed("*-matlab.zip")) as archive:
        archive.extractall(copy.home)
    (copy.folder,) = copy.home.glob("twinbench-*")
    copy.prelude = f"addpath({literal(copy.folder)}); "
    return copy


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    try:
        program = octave()
    except RuntimeError:
        if not HAS_MATLAB:
            raise
        pytest.skip("there is MATLAB, but no Octave")
    copy = Installed(tmp_path_factory.mktemp("package") / AWKWARD, program)
    # The user's own packages stay as they are.
    copy.prelude = f"pkg('local_list', {literal(copy.home / 'list')}); "
    prefix, tarball = literal(copy.home / "packages"), literal(distributed("*-octave.tar.gz"))
    copy.run(f"pkg('prefix', {prefix}, {prefix}); pkg('install', '-local', {tarball})")
    (copy.folder,) = copy.home.glob("packages/twinbench-*")
    copy.prelude += "pkg load twinbench; "
    return copy


def test_the_zip_names_the_pages_that_it_lacks_without_linking_to_them():
    with zipfile.ZipFile(distributed("*-matlab.zip")) as archive:
        (page,) = (archive.read(n) for n in archive.namelist() if n.endswith("INSTALL.md"))
    assert b"faster (`docs/backends.md` in the repository)" in page
    assert not re.search(rb"\]\([^)]*\.md", page)


def test_the_zip_without_utf8(unzipped):
    printed = unzipped.run("twinbench.doctor; demo", **ASCII_ONLY).stdout
    assert "run twinbench.build_mex" in printed
    assert_demo_scores(printed)


def test_golden_cases_at_an_awkward_path_without_utf8(unzipped, tmp_path):
    cases = list(golden_cases(tmp_path))
    code = ""
    for arguments, options, _ in cases:
        words = ", ".join(
            map(literal, [*arguments, *(x for pair in options.items() for x in pair)])
        )
        code += f"disp('<report>'); disp(twinbench.to_json(twinbench.evaluate({words}))); "
    reports = unzipped.run(code, **ASCII_ONLY).stdout.split("<report>")[1:]
    for printed, (*_, expected) in zip(reports, cases, strict=True):
        assert_metrics(printed[printed.index("{") :], expected)


def test_the_zip_passes_its_self_test(unzipped):
    printed = unzipped.run("twinbench.selftest").stdout
    assert "ok    scores, portable" in printed
    assert " 0 failed." in printed


def test_the_octave_package_has_what_the_self_test_reads(unzipped, package):
    def fixtures(copy):
        root = copy.folder / "twinbench_shared/fixtures"
        return {file.relative_to(root) for file in root.rglob("*")}

    assert fixtures(package) == fixtures(unzipped)
    assert "ok    16-bit PNG" in package.run("twinbench.selftest('interpreter')").stdout


def test_an_installed_copy_looks_for_nlvd_data_in_the_current_folder(unzipped):
    printed = unzipped.run("disp(twinbench.nlvd.toolbox.toolbox_root())").stdout
    assert printed.splitlines()[-1] == str(unzipped.empty.resolve())


def test_the_octave_package_builds_its_mex_files(package):
    done = package.run(
        "twinbench.build_mex; twinbench.doctor; twinbench.demo('all')", TWINBENCH_BACKEND="native"
    )
    assert "native    yes" in done.stdout
    assert "shadows" not in done.stderr
    assert_demo_scores(done.stdout)


def test_the_zip_has_the_same_native_sources(unzipped, package):
    def sources(copy):
        native = copy.folder / "twinbench_shared/native"
        files = [file for file in native.rglob("*.*") if file.parent.name != "build"]
        return {file.relative_to(native): file.read_bytes() for file in files}

    assert sources(unzipped) == sources(package) != {}


@pytest.mark.skipif(not HAS_MATLAB, reason="Octave has compiled the same sources in its package")
def test_the_zip_builds_its_mex_files(unzipped):
    assert "native    yes" in unzipped.run("twinbench.build_mex; twinbench.doctor").stdout
