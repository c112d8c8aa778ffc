"""What build_mex makes can be loaded, and only by the interpreter that made it."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from support import CHECKOUT, Matlab
from support.as_matlab import as_matlab
from support.bridge import MatlabError

# The C++ library that MATLAB brings along on Linux, up to R2024a. R2021a's is older still.
NEWEST_IN_MATLAB = {"GLIBCXX": (3, 4, 28), "CXXABI": (1, 3, 12)}
RECORDING_MEX = "function mex(varargin)\nerror('mock:mex', '%s', jsonencode(varargin));\nend\n"
BINDING = """
#include "binding.hpp"
int absent();
std::string twinbench::describe() { return std::to_string(%s); }
void twinbench::run(Call&) {}
"""


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def needed_versions(library):
    found = re.findall(r"\b(GLIBCXX|CXXABI)_([\d.]+)$", output_of("objdump", "-p", library), re.M)
    return [(name, tuple(map(int, version.split(".")))) for name, version in found]


@pytest.mark.skipif(sys.platform != "linux", reason="only there does MATLAB bring a C++ library")
def test_matlabs_link_needs_no_version_of_the_cpp_library(tmp_path):
    # Like most bindings, this one starts threads and hands exceptions between them.
    source = CHECKOUT / "shared/native/mex/raster.cpp"
    with as_matlab(tmp_path, mex=RECORDING_MEX) as bridge:
        headers = shlex.split(bridge.get("mkoctfile('-p', 'INCFLAGS')"))
        with pytest.raises(MatlabError, match="mock:mex") as raised:
            bridge.call("twinbench.kernels.compiler.compile_mex", source, "name")
    given = dict(word.split("=", 1) for word in json.loads(raised.value.message) if "=" in word)

    def flags(name, default):
        return given[name].replace(f"${name}", default).split()

    compiled, library = tmp_path / "a.o", tmp_path / "a.so"
    output_of("g++", "-c", *flags("CXXFLAGS", "-fPIC"), "-O0", *headers, source, "-o", compiled)
    link = ("g++", "-shared", compiled, "-o", library)
    output_of(*link, *flags("LDFLAGS", "-pthread"), *flags("LINKLIBS", "-lm -lstdc++"))
    assert needed_versions(library) == []
    symbols = output_of("objdump", "-T", library)
    assert "mexFunction" in symbols
    assert "__cxa_throw" not in symbols, "MATLAB's copy must not be mixed with the file's own."

    if int(output_of("g++", "-dumpversion").split(".")[0]) >= 11:
        output_of(*link, "-pthread", "-lm", "-lstdc++")
        too_new = [version > NEWEST_IN_MATLAB[name] for name, version in needed_versions(library)]
        assert any(too_new), "The control: without the flags, MATLAB could not load the file."


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Yield a bridge to a copy of twinbench that has no kernel yet, and its folder of bindings."""
    for name in ("CC", "CXX", "CXXLD"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shutil.copytree(CHECKOUT / "matlab", tmp_path / "matlab")
    shutil.copytree(CHECKOUT / "shared/catalog", tmp_path / "shared/catalog")
    (bindings := tmp_path / "shared/native/mex").mkdir(parents=True)
    shutil.copy(CHECKOUT / "shared/native/mex/binding.hpp", bindings)
    own = Matlab(tmp_path)
    own.run("rmpath(old); addpath(new);", old=CHECKOUT / "matlab", new=tmp_path / "matlab")
    yield own, bindings
    own.close()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the linker refuses the file")
def test_a_file_that_does_not_load_is_reported_or_replaced(copy):
    own, bindings = copy
    (bindings / "answer.cpp").write_text(BINDING % "absent()")
    with pytest.raises(MatlabError, match=r"(?s)backend:build.*(not load|Cannot build).*absent"):
        own.run("twinbench.build_mex();")

    (bindings / "answer.cpp").write_text(BINDING % "42")
    name = own.call("twinbench.kernels.backends.mex_target", "answer", "native")["name"]
    (bindings.parent / "build").mkdir(exist_ok=True)
    (bindings.parent / "build" / f"{name}.{own.get('mexext()')}").write_text("not a library")
    assert "Building" in own.run("twinbench.build_mex();")
    assert "native    yes  42" in own.call("twinbench.doctor")
    assert "Building" not in own.run("twinbench.build_mex();")


@pytest.mark.parametrize("fact", ["version", "matlabroot"])
def test_another_interpreter_has_other_file_names(matlab, tmp_path, fact):
    target = "twinbench.kernels.backends.mex_target('scan', 'native')"
    mock = f"function text = {fact}()\ntext = 'another';\nend\n"
    with as_matlab(tmp_path, **{fact: mock}) as other:
        theirs = other.get(target)
    ours = matlab.get(target)
    assert ours["built"]
    assert not theirs["built"]
    # A build removes the stale files that have its prefix.
    assert not ours["name"].startswith(theirs["prefix"])
