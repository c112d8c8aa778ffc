"""Arguments of the wrong kind get an input error from the generic functions."""

import pytest

import twinbench
from support import FIXTURES

GT = FIXTURES / "nlvd" / "three-images"
SAVED = FIXTURES / "saved-reports" / "format-1-python.mat"


@pytest.mark.parametrize("reports", [SAVED, str(SAVED), [SAVED]])
def test_tabulate_refuses_paths(reports):
    with pytest.raises(twinbench.InputError, match="load_report"):
        twinbench.tabulate(reports)


def test_tabulate_takes_one_name_and_one_metric():
    report = twinbench.load_report(SAVED)
    key = next(iter(report.metrics))
    listed = twinbench.tabulate(report, names=["ours"], metrics=[key])
    assert twinbench.tabulate(report, names="ours", metrics=key) == listed


@pytest.mark.parametrize(("preds", "gt"), [([{1: {}}], GT), (["a.txt"], {1: {}})])
def test_a_sweep_refuses_data_in_memory(preds, gt):
    with pytest.raises(twinbench.InputError, match="paths"):
        twinbench.sweep("nlvd", preds, gt)
