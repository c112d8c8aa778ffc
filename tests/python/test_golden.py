"""Every shared/fixtures/<benchmark>/<case>/expected.json; the MATLAB suite reads the same files.

A case gives `benchmark`, `pred`, `gt`, `options` and, under `expect`, each protocol's `metrics` and
complete `notes`. `about` works out the answers, and `tolerance` (absolute) defaults to 1e-12.
`pred`, `gt` and options ending in _dir or _file are relative to the case's folder. A case
marked `sample` is also saved in other forms and damaged, by tests/parity/core/test_robustness.py.
"""

import json

import pytest

import twinbench
from support import FIXTURES

CASES = {
    file.parent: json.loads(file.read_bytes())
    for file in sorted(FIXTURES.glob("*/*/expected.json"))
}
EXPECTATIONS = [
    pytest.param(folder, expect, id=f"{folder.parent.name}/{folder.name}/{expect['protocol']}")
    for folder, case in CASES.items()
    for expect in case["expect"]
]


def test_every_benchmark_has_golden_cases():
    assert {case["benchmark"] for case in CASES.values()} == set(twinbench.benchmarks())


@pytest.mark.parametrize(("folder", "expect"), EXPECTATIONS)
def test_golden_case(folder, expect):
    case = CASES[folder]
    options = {
        name: folder / value if name.endswith(("_dir", "_file")) else value
        for name, value in case.get("options", {}).items()
    }
    pred, gt = folder / case["pred"], folder / case["gt"]
    report = twinbench.evaluate(case["benchmark"], pred, gt, protocol=expect["protocol"], **options)

    metrics = {metric["key"]: metric["value"] for metric in expect["metrics"]}
    assert metrics, "a case must state at least one metric"
    tolerance = case.get("tolerance", 1e-12)
    assert {key: report.metrics[key] for key in metrics} == pytest.approx(metrics, abs=tolerance)
    notes = sorted((note["code"], note["count"]) for note in expect["notes"])
    assert sorted((note.code, note.count) for note in report.notes) == notes
