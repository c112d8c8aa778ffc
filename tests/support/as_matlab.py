"""An Octave that takes the product's MATLAB branches, with mocks of MATLAB's own functions."""

from contextlib import contextmanager

import pytest

from support.bridge import Matlab
from support.paths import CHECKOUT

_INTERPRETER = "+twinbench/+core/interpreter.m"
_OCTAVE_TEST = "exist('OCTAVE_VERSION', 'builtin') > 0"


@contextmanager
def as_matlab(folder, **mocks):
    """Yield a new bridge in which each function named in `mocks` is that file's text."""
    source = (CHECKOUT / "matlab" / _INTERPRETER).read_text(encoding="utf-8")
    assert _OCTAVE_TEST in source
    (folder / _INTERPRETER).parent.mkdir(parents=True)
    (folder / _INTERPRETER).write_text(source.replace(_OCTAVE_TEST, "false"), encoding="utf-8")
    mocks["maxNumCompThreads"] = "function n = maxNumCompThreads()\nn = 1;\nend\n"
    for name, text in mocks.items():
        (folder / f"{name}.m").write_text(text, encoding="utf-8")
    bridge = Matlab(folder)
    try:
        if not bridge.get(_OCTAVE_TEST):
            pytest.skip("On MATLAB itself, twinbench.selftest checks this without mocks.")
        bridge.run("addpath(folder); clear('functions');", folder=folder)
        assert not bridge.get("twinbench.core.interpreter.is_octave()")
        yield bridge
    finally:
        bridge.close()
