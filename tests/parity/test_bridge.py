"""The parity tests are only as good as the bridge and the comparison under them."""

import importlib.util
import math
from pathlib import Path

import numpy as np
import pytest

from support import Matlab, MatlabError, interpreters
from support.parity import assert_same_report


@pytest.mark.parametrize(
    ("value", "matlab_class"),
    [
        ("", "char"),
        ("café 猫 😀 'quoted' %d\\n\r\n", "char"),
        (True, "logical"),
        (3, "double"),
        (5e-324, "double"),
        (-math.inf, "double"),
        ([], "cell"),
        ([1, "a", [False]], "cell"),
        ({}, "struct"),
        ({"b": [{"c": 0.1}], "a": ""}, "struct"),
    ],
)
def test_values_cross_and_come_back(matlab, value, matlab_class):
    assert matlab.call("class", value) == matlab_class
    assert matlab.call("deal", value) == value


@pytest.mark.parametrize("shape", [(0, 4), (1, 1000), (3, 1), (2, 3, 4)])
def test_arrays_keep_every_bit(matlab, shape):
    array = np.random.default_rng(0).standard_normal(shape)
    np.testing.assert_array_equal(matlab.call("deal", array), array, strict=True)


def test_values_arrive_as_matlab_would_write_them(matlab):
    matlab.run("", a=np.array([[1, 2], [3, 4]]), b=np.arange(3), c=None, d=Path("x"), e=b"\0\xff")
    assert matlab.get("isequal({a, b, c, d, e}, {[1 2; 3 4], [0 1 2], [], 'x', [0 255]})")
    assert matlab.get("{class(a), class(e)}") == ["double", "uint8"]


def test_maps_and_struct_arrays(matlab):
    assert matlab.get("containers.Map({'a@0.5', 'a_0_5'}, {1, 2})") == {"a@0.5": 1, "a_0_5": 2}
    assert matlab.get("struct('a', {1, 'x'})") == [{"a": 1}, {"a": "x"}]
    assert matlab.get("struct('a', {})") == []


def test_output_counts(matlab):
    assert matlab.call("max", np.array([5, 9, 7]), nargout=2) == (9, 2)
    assert matlab.call("assert", True, nargout=0) is None


def test_the_workspace_outlives_an_error(matlab):
    assert matlab.run("y = x + 1;\nfprintf('%d\\n', y);", x=1) == "2\n"
    with pytest.raises(MatlabError) as raised:
        matlab.call("error", "some:cause", "bad %s", "é", nargout=0)
    assert (raised.value.identifier, raised.value.message) == ("some:cause", "bad é")
    with pytest.raises(MatlabError):
        matlab.run("y = (;")
    assert matlab.get("y") == 2


def test_a_hang_times_out_and_the_next_request_works(tmp_path):
    own = Matlab(tmp_path, timeout=0.2)
    with pytest.raises(TimeoutError):
        own.run("while true, end")
    own.timeout = 60
    assert own.call("plus", 1, 2) == 3
    own.close()


def test_having_no_interpreter_is_an_error(tmp_path, monkeypatch):
    monkeypatch.delenv("OCTAVE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(interpreters, "CHECKOUT", tmp_path)
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(RuntimeError, match="make test"):
        Matlab(tmp_path).get("1")


@pytest.mark.parametrize(
    "change",
    [
        {"metrics": {"a": 0.5 + 1e-11, "b": None}},
        {"metrics": {"a": 0.5, "b": 0}},
        {"metrics": {"b": None, "a": 0.5}},
        {"notes": [{"code": "extra"}]},
        {"signature": "other"},
    ],
)
def test_reports_that_differ_are_caught(change):
    report = {"signature": "same", "metrics": {"a": 0.5, "b": None}, "notes": []}
    assert_same_report(report, report | {"metrics": {"a": 0.5 + 1e-13, "b": None}})
    with pytest.raises(AssertionError):
        assert_same_report(report, report | change)
