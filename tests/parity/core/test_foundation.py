"""Options, checksums and printed reports, which every benchmark shares."""

import numpy as np
import pytest

import twinbench
from support import FIXTURES
from support.parity import assert_same_outcome, assert_same_refusal
from twinbench.core.signature import checksum

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"


@pytest.mark.parametrize(
    "options",
    [
        {"level": 3},
        {"level": 0.5},
        {"level": True},
        {"level": "one"},
        {"protocol": "official"},
        {"subset": ""},
        {"ap_thresholds": [50]},
        {"ap_thresholds": [0.5, 0.5]},
        {"ap_thresholds": "0.5,"},
        {"ap_thresholds": float("nan")},
        {"ranks": [0]},
        {"threads": -1},
    ],
)
def test_a_bad_option_is_refused_by_name(matlab, options):
    error = assert_same_refusal(matlab, "nlvd", PRED, GT, "options:value", **options)
    assert next(iter(options)) in str(error)


def test_unknown_names_list_the_choices(matlab):
    assert "level, subset" in str(
        assert_same_refusal(matlab, "nlvd", PRED, GT, "options:unknown", lvl=0)
    )
    assert "nlvd" in str(assert_same_refusal(matlab, "imagenet", PRED, GT, "evaluate:benchmark"))
    assert matlab.call("twinbench.benchmarks") == twinbench.benchmarks()


def test_other_spellings_of_the_defaults_give_the_same_signature(matlab):
    options = {"level": "0", "subset": "TEST", "ap_thresholds": ".3, 5e-1,0.7", "threads": 1}
    report = assert_same_outcome(matlab, "NLVD", PRED, GT, **options)
    assert report.options == {"level": 0, "subset": "test"}


def test_the_checksum_is_the_stated_sum(matlab):
    numbers = np.random.default_rng(0).normal(0, 1e12, (300, 3))
    text = "é\nb\n".encode()
    values = [900, *(int(np.floor(v + 0.5)) for v in numbers.ravel()), 0, len(text), *text]
    weights = (1 + (i * 1103515245) ** 2 % (2**31 - 1) for i in range(1, len(values) + 1))
    expected = f"{sum(v * w for v, w in zip(values, weights, strict=True)) % (2**32 - 5):08x}"
    parts = [numbers, [], ["é", "b"]]
    assert checksum(parts) == matlab.call("twinbench.core.signature.checksum", parts) == expected


@pytest.mark.parametrize("options", [{}, {"level": 1}, {"acc_thresholds": 0.5}, {"ranks": [2]}])
def test_reports_print_alike(matlab, options):
    report = assert_same_outcome(matlab, "nlvd", PRED, GT, **options)
    assert matlab.run("disp(report)") == f"{report}\n"
