"""What the tests of installed copies share. Each copy lies outside the checkout."""

import json
import os
import shutil
import subprocess

import pytest

from support.paths import CHECKOUT, FIXTURES

AWKWARD = "mes résultats 表"
# A locale with no UTF-8, which Python would otherwise swap for one with it.
ASCII_ONLY = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def distributed(pattern):
    """Return the one file of `make dist` with such a name."""
    found = list((CHECKOUT / "dist").glob(pattern))
    assert len(found) == 1, f"dist/{pattern} is not one file. Run `make test-install`."
    return found[0]


def run(*words, cwd, status=0, **variables):
    """Run a program with no setting that leads back to the checkout, and return its output."""
    leads_back = (
        "TWINBENCH_",
        "PYTHONPATH",
        "PYTHONDONTWRITE",
        "OCTAVE_PATH",
        "MATLABPATH",
        "GIT_",
    )
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(leads_back)}
    done = subprocess.run(
        list(map(str, words)),
        cwd=cwd,
        env=inherited | {name: str(value) for name, value in variables.items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def assert_demo_scores(printed):
    """Check that the demo printed a report, which ends in a signature, for every benchmark."""
    names = {file.stem for file in (CHECKOUT / "shared/catalog").glob("*.json")} - {"common"}
    assert not [name for name in names if f"{name}|protocol:" not in printed], printed


def golden_cases(folder):
    """Copy one golden case of each benchmark to an awkward path.

    Yield the arguments of `evaluate`, its options, and what the metrics must equal.
    """
    fixtures = shutil.copytree(FIXTURES, folder / AWKWARD)
    files = sorted(fixtures.glob("*/*/expected.json"))
    for file in {file.parents[1]: file for file in files}.values():
        case = json.loads(file.read_bytes())
        expect = case["expect"][0]
        options = {"protocol": expect["protocol"]} | {
            name: str(file.parent / value) if name.endswith(("_dir", "_file")) else value
            for name, value in case.get("options", {}).items()
        }
        paths = [str(file.parent / case[side]) for side in ("pred", "gt")]
        metrics = {metric["key"]: metric["value"] for metric in expect["metrics"]}
        yield [case["benchmark"], *paths], options, (metrics, case.get("tolerance", 1e-12))


def assert_metrics(report_json, expected):
    """Compare a report with what `golden_cases` gave."""
    (metrics, tolerance), found = expected, json.loads(report_json)["metrics"]
    assert {key: found[key] for key in metrics} == pytest.approx(metrics, abs=tolerance)
