"""The examples of the README and the manual: finding them, and running shell ones."""

import glob
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from support.paths import CHECKOUT
from twinbench import cli

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
# Another name for a language must not let a block escape the test.
LANGUAGES = {"bash": "sh", "shell": "sh", "console": "sh", "py": "python", "octave": "matlab"}

_BLOCK = re.compile(
    r"^(?: *<!-- not run: (?P<reason>\S.*?) -->\n+)?"
    r"(?P<indent> *)(?P<fence>```+)(?P<language>[^\n]*)\n(?P<code>(?s:.*?))^ *(?P=fence)$",
    re.MULTILINE,
)
_SCRIPT = re.compile(r"(\w+=\S+ )*(python|sh) python/scripts/[\w.]+( [\w./=,-]+)*")


@dataclass
class Example:
    language: str
    code: str
    line: int


def examples(text):
    """Return the fenced blocks of a page that are not marked `<!-- not run: REASON -->`."""
    return [
        Example(
            LANGUAGES.get(found["language"].strip(), found["language"].strip()),
            re.sub(f"(?m)^{found['indent']}", "", found["code"]),
            text.count("\n", 0, found.start("code")) + 1,
        )
        for found in _BLOCK.finditer(text)
        if not found["reason"]
    ]


def commands(code):
    """Return the words of each command, refusing the block if one might install or connect."""
    lines = [shlex.split(line, comments=True) for line in code.replace("\\\n", " ").splitlines()]
    for words in filter(None, lines):
        connects = "download" in words or any(word.startswith("--scheduler") for word in words)
        if connects or not (words[0] == "twinbench" or _SCRIPT.fullmatch(" ".join(words))):
            raise ValueError(f"Mark the block with `{' '.join(words)}`: <!-- not run: REASON -->")
    return list(filter(None, lines))


def run_shell(code):
    """Run a block in the current folder. Every command must exit with 0."""
    for words in commands(code):
        status = _twinbench(words) if words[0] == "twinbench" else _script(words)
        assert not status, f"`{' '.join(words)}` exited with {status}"


def _twinbench(words):
    expanded = [name for word in words for name in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
    # main() sets the format of warnings for the whole process.
    with mock.patch("sys.argv", expanded), mock.patch("warnings.formatwarning"):
        try:
            return cli.main()
        except SystemExit as end:
            return end.code


def _script(words):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path}
    return subprocess.run(["env", *words], env=environment, check=False).returncode
