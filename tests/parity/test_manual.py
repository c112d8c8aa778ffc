"""Run the examples of the README and the manual, each page in a scratch folder.

A page's shell and Python blocks share a folder, and its MATLAB blocks have another. Files and
variables that an example takes for granted belong in support/manual_data.py.
"""

import re
import shutil
import socket

import pytest

from support import manual, manual_data

# A newcomer has no files yet.
FROM_NOTHING = {"start.md"}
# A comment that holds just one word or number after a print states what is printed.
PROMISE = re.compile(r"^(?:print|disp)\(.*\)  [#%] ([\w.-]+)$", re.MULTILINE)
# A block so marked shows what the command before it prints, with "..." for what is left out.
PRINTED = re.compile(r"```\n\n<!-- printed -->\n```text\n(.*?)```", re.DOTALL)


def blocks(page, *languages):
    found = manual.examples(page.read_text(encoding="utf-8"))
    return [example for example in found if example.language in languages]


def pages_with(*languages):
    pages = [page for page in manual.PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    manual_data.fill(folder)
    return folder


@pytest.fixture
def folder(page, data, tmp_path):
    if page.name not in FROM_NOTHING:
        shutil.copytree(data, tmp_path, dirs_exist_ok=True)
        manual_data.adapt(tmp_path, page.name)
    return tmp_path


def assert_promises_kept(example, printed):
    lines = iter(line.strip() for line in printed.splitlines())
    for promised in PROMISE.findall(example.code):
        assert any(same_value(line, promised) for line in lines), f"No {promised} in:\n{printed}"


def assert_shown_truly(page, example, printed):
    lines = page.read_text(encoding="utf-8").splitlines(keepends=True)
    if shown := PRINTED.match("".join(lines[example.line - 1 + example.code.count("\n") :])):
        pattern = ".*".join(re.escape(part.strip()) for part in shown[1].split("..."))
        assert re.search(pattern, printed, re.DOTALL), f"It prints:\n{printed}"


def same_value(printed, promised):
    if promised.endswith("..."):
        return printed.startswith(promised.removesuffix("..."))
    try:
        return round(float(printed), len(promised.partition(".")[2]) or 9) == float(promised)
    except ValueError:
        return printed == promised


@pages_with("sh", "python")
def test_shell_and_python_examples(page, folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    monkeypatch.delenv("TWINBENCH_ROOT", raising=False)
    monkeypatch.setenv("TWINBENCH_PATH", "")
    for name in ("create_connection", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("It uses the network."))
    variables = {} if page.name in FROM_NOTHING else manual_data.python_variables()
    for example in blocks(page, "sh", "python"):
        capsys.readouterr()
        if example.language == "sh":
            manual.run_shell(example.code)
            assert_shown_truly(page, example, "".join(capsys.readouterr()))
        else:
            # The padding makes a traceback point into the page.
            exec(compile("\n" * (example.line - 1) + example.code, page, "exec"), variables)
            assert_promises_kept(example, capsys.readouterr().out)


@pages_with("matlab")
def test_matlab_examples(page, folder, matlab):
    home = matlab.call("pwd")
    try:
        matlab.run("cd(folder); clear variables", folder=folder)
        if page.name not in FROM_NOTHING:
            matlab.run(manual_data.MATLAB_VARIABLES)
        for example in blocks(page, "matlab"):
            assert_promises_kept(example, matlab.run(example.code))
    finally:
        matlab.run("cd(home); clear variables", home=home)
        if matlab.call("getenv", "TWINBENCH_PATH"):
            # A new process forgets a benchmark that the page registered.
            matlab.close()


def test_only_a_marker_with_a_reason_exempts_a_block():
    text = (
        "<!-- not run: a build -->\n```sh\nmarked\n```\n"
        "<!-- not run: -->\n```bash\nno reason\n```\n"
        "1. In a list:\n   ```python\n   indented\n   ```\n"
    )
    assert manual.examples(text) == [
        manual.Example("sh", "no reason\n", 7),
        manual.Example("python", "indented\n", 11),
    ]


@pytest.mark.parametrize(
    "line", ["twinbench download x", "twinbench sweep --scheduler=x", "pip install .", "make"]
)
def test_a_block_that_might_connect_or_install_must_be_marked(line):
    with pytest.raises(ValueError, match="not run"):
        manual.commands(f"twinbench doctor\n{line}\n")
