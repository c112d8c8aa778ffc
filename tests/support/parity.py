"""Score the same input in both languages and compare what comes out."""

import json
from numbers import Real

import numpy as np
import pytest

import twinbench
from support.bridge import MatlabError


def assert_same_outcome(matlab, benchmark, pred, gt, **options):
    """Check that both languages score the input and give the same report. A refusal fails.

    Returns Python's report. MATLAB's stays in its workspace as `report`.
    """
    outcome = assert_same_report_or_refusal(matlab, benchmark, pred, gt, **options)
    assert isinstance(outcome, twinbench.Report), f"Both refuse: {outcome.identifier}: {outcome}"
    return outcome


def assert_same_refusal(matlab, benchmark, pred, gt, cause, **options):
    """Check that both languages refuse the input as `twinbench:CAUSE`. Returns Python's error."""
    outcome = assert_same_report_or_refusal(matlab, benchmark, pred, gt, **options)
    assert isinstance(outcome, twinbench.InputError), f"Both score it, instead of raising {cause}."
    assert outcome.identifier == f"twinbench:{cause}", outcome
    return outcome


def assert_same_report_or_refusal(matlab, benchmark, pred, gt, *, tolerance=1e-12, **options):
    """Check that both languages give the same report, or refuse the input for the same cause.

    This is for random or damaged input, where either is right. Returns Python's report or
    InputError. MATLAB's report stays in its workspace as `report`.
    """
    arguments = [benchmark, pred, gt]
    for name, value in options.items():
        arguments += [name, _as_matlab_option(value)]

    def evaluate_in_matlab():
        matlab.run("report = twinbench.evaluate(inputs{:});", inputs=arguments)

    try:
        report = twinbench.evaluate(benchmark, pred, gt, **options)
    except twinbench.InputError as error:
        refusal = error
    else:
        evaluate_in_matlab()
        twin = json.loads(matlab.get("twinbench.to_json(report)"))
        assert_same_report(json.loads(report.to_json()), twin, tolerance)
        return report

    with pytest.raises(MatlabError) as raised:
        evaluate_in_matlab()
    assert raised.value.identifier == refusal.identifier, f"{refusal}\n{raised.value}"
    return refusal


def assert_same_report(python, matlab, tolerance=1e-12):
    """Compare two decoded JSON reports: metric values to `tolerance`, all else exactly."""
    assert list(matlab) == list(python)
    assert list(matlab["metrics"]) == list(python["metrics"])
    assert matlab["metrics"] == pytest.approx(python["metrics"], abs=tolerance)
    for key, ends in python.get("intervals", {}).items():
        assert matlab["intervals"][key] == pytest.approx(ends, abs=max(tolerance, 1e-10))
    for key in python.keys() - {"metrics", "intervals"}:
        assert matlab[key] == python[key], key


def _as_matlab_option(value):
    is_vector = isinstance(value, list | tuple) and all(isinstance(item, Real) for item in value)
    return np.array(value, dtype=float) if is_vector else value


def assert_same_tables(matlab, report, names, tolerance=1e-12):
    """Compare tables of Python's report with those of the `report` in MATLAB's workspace."""
    for name in names:
        table, twin = report.table(name), matlab.get(f"report.table('{name}')")
        assert list(twin) == list(table)
        for column, values in table.items():
            if isinstance(values, list):
                assert twin[column] == values, column
            else:
                theirs = np.ravel([] if twin[column] is None else twin[column])
                np.testing.assert_allclose(theirs, values, rtol=0, atol=tolerance, err_msg=column)


def assert_same_findings(matlab, benchmark, pred, gt=None, **options):
    """Check that `twinbench.check` finds the same in both languages, and return Python's findings.

    The wording of a fault may differ, since it can quote each language's own parser.
    """
    findings = twinbench.check(benchmark, pred, gt, **options)
    pairs = [item for name, value in options.items() for item in (name, _as_matlab_option(value))]
    matlab.run("findings = twinbench.check(inputs{:});", inputs=[benchmark, pred, gt, *pairs])
    both = json.loads(findings.to_json()), json.loads(matlab.get("twinbench.to_json(findings)"))
    for problem in (problem for content in both for problem in content["problems"]):
        if problem["code"].startswith("twinbench:"):
            problem["message"] = problem["message"].count("\n")
    assert both[1] == both[0]
    return findings
