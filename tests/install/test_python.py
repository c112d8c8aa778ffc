"""The wheel, the sdist and a git URL, each installed by pip into an environment of its own."""

import os
import sys
import sysconfig
import tarfile
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from support import CHECKOUT
from support.installs import (
    ASCII_ONLY,
    AWKWARD,
    assert_demo_scores,
    assert_metrics,
    distributed,
    golden_cases,
    run,
)

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    """A function that installs into a new environment, and returns its folder of programs.

    The declared dependencies are linked from the tests' own environment, which saves fetching
    them. Nothing else is, so an import that only a development tool satisfies fails.
    """
    libraries = tmp_path_factory.mktemp("libraries")
    waiting = [(text, "") for text in PROJECT["dependencies"]]
    seen = set()
    while waiting:
        text, extra = item = waiting.pop()
        wanted = Requirement(text)
        if item in seen or (wanted.marker and not wanted.marker.evaluate({"extra": extra})):
            continue
        seen.add(item)
        library = distribution(wanted.name)
        waiting += [(text, e) for text in library.requires or [] for e in ["", *wanted.extras]]
        for top in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            if not (libraries / top).exists():
                (libraries / top).symlink_to(library.locate_file(top))

    def install(*arguments, **variables):
        home = tmp_path_factory.mktemp("python") / AWKWARD
        venv.create(home, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
        Path(paths["purelib"], "libraries.pth").write_text(str(libraries), encoding="utf-8")
        programs = Path(paths["scripts"])
        pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
        run(*pip, "install", "--no-cache-dir", *arguments, cwd=home, **variables)
        return programs

    return install


@pytest.fixture(scope="module")
def wheel(install):
    return install(distributed("*.whl"))


def assert_works(programs, empty, native, **variables):
    doctor = run(programs / "twinbench", "doctor", cwd=empty).stdout
    assert f"native    {native}" in doctor
    assert str(programs.parent.resolve()) in doctor
    assert_demo_scores(run(programs / "twinbench", "demo", "--all", cwd=empty, **variables).stdout)
    assert not list(empty.iterdir())
    return doctor


def test_the_wheel_without_utf8(wheel, tmp_path):
    empty, scratch = tmp_path / AWKWARD, tmp_path / f"{AWKWARD} tmp"
    empty.mkdir()
    scratch.mkdir()
    assert_works(wheel, empty, "yes", TMPDIR=scratch, **ASCII_ONLY)


def test_golden_cases_at_an_awkward_path_without_utf8(wheel, tmp_path):
    for (name, pred, gt), options, expected in golden_cases(tmp_path):
        words = ["eval", name, pred, "--gt", gt, "--json"]
        for option, value in options.items():
            flag = option.replace("_", "-")
            if isinstance(value, bool):
                words.append(f"--{flag}" if value else f"--no-{flag}")
            else:
                words += [f"--{flag}", ",".join(map(str, value)) if type(value) is list else value]
        # Text that is opened in the locale's encoding is an error, even if it is ASCII today.
        strict = {"PYTHONWARNDEFAULTENCODING": 1}
        done = run(wheel / "twinbench", *words, cwd=tmp_path, **ASCII_ONLY, **strict)
        assert_metrics(done.stdout, expected)
        warned = [line for line in done.stderr.splitlines() if "EncodingWarning" in line]
        assert not [line for line in warned if "twinbench" in line]


def test_the_published_names_and_the_cuda_source_are_installed(wheel, tmp_path):
    folder = Path(run(wheel / "twinbench", "doctor", cwd=tmp_path).stdout.split(": ")[-1].strip())
    scripts = sorted(file.name for file in (CHECKOUT / "python/scripts").glob("*.*"))
    assert sorted(file.name for file in folder.glob("*.*")) == scripts
    script = folder / "evaluate_add_s_overall.py"
    assert "--input_json" in run(wheel / "python", script, "--help", cwd=tmp_path).stdout

    code = "from twinbench.kernels import cuda; assert cuda.SOURCE.is_file()"
    modules = [file.stem for file in (CHECKOUT / "python").glob("*.py") if file.stem != "demo"]
    run(wheel / "python", "-c", f"import {', '.join(modules)}; {code}", cwd=tmp_path)


def test_the_templates_are_installed_and_a_page_asks_for_its_extra(wheel, tmp_path):
    code = "from twinbench.pages import page; print(*(f.name for f in page._TEMPLATES.iterdir()))"
    installed = run(wheel / "python", "-c", code, cwd=tmp_path).stdout.split()
    templates = CHECKOUT / "python/twinbench/pages/templates"
    assert sorted(installed) == sorted(file.name for file in templates.iterdir())
    words = ["report", "saved.mat", "--html", "page.html"]
    assert "extra `report`" in run(wheel / "twinbench", *words, cwd=tmp_path, status=2).stderr


def test_help_loads_no_heavy_library(wheel, tmp_path):
    done = run(wheel / "twinbench", "--help", cwd=tmp_path, PYTHONPROFILEIMPORTTIME=1)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "twinbench.cli" in loaded
    assert not loaded & {"numpy", "scipy", "tqdm", "h5py", "lxml", "_twinbench_native"}


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="NumPy 1 has no wheels for this Python.")
def test_the_wheel_beside_docling_core_and_numpy_1(install, tmp_path):
    # One environment serves for both, since versions that suit both suit either. Without the lower
    # bound, pip would settle a conflict by going back to an early docling-core.
    neighbours = ["docling-core>=2.100", "numpy<2"]
    # What pip fetches comes before the linked libraries. Compiling it all would only take time.
    programs = install("--no-compile", distributed("*.whl"), *neighbours)
    code = "import docling_core, numpy; print(numpy.__version__)"
    assert run(programs / "python", "-c", code, cwd=tmp_path).stdout.startswith("1.")
    assert_demo_scores(run(programs / "twinbench", "demo", "--all", cwd=tmp_path).stdout)


def test_the_sdist_with_no_compiler(install, tmp_path):
    # With a compiler, it is what the wheel was built from.
    programs = install(distributed(f"*-{PROJECT['version']}.tar.gz"), CXX="no-such-compiler")
    doctor = assert_works(programs, tmp_path, "no   The extension was not built.")
    assert "Install a C++17 compiler" in doctor
    code = "from twinbench import pose; pose.nearest([[0, 0]], [[3, 4]], backend='native')"
    refusal = run(programs / "python", "-c", code, cwd=tmp_path, status=1).stderr
    assert "InputError: The native back end cannot be used." in refusal


def test_a_git_url(install, tmp_path):
    # A repository of the sdist's files, so that uncommitted work is tested as everywhere else.
    with tarfile.open(distributed(f"*-{PROJECT['version']}.tar.gz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    (repository,) = tmp_path.iterdir()
    (repository / "PKG-INFO").unlink()
    git = ["git", "-c", "user.name=twinbench", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "--message", "All files"]):
        run(*git, *words, cwd=repository)
    # Unoptimised, it compiles much sooner.
    programs = install(f"git+{repository.as_uri()}", SKBUILD_CMAKE_BUILD_TYPE="None")
    repository.rename(tmp_path / "gone")
    (tmp_path / "empty").mkdir()
    assert_works(programs, tmp_path / "empty", "yes")
