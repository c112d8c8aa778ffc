"""The first release's scripts may have been copied elsewhere, so what they import must stay."""

import importlib

import pytest


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("twinbench._interrupt", "quiet_interrupt"),
        ("twinbench.pose._stereobj.scripts", "overall"),
        ("twinbench.pose._stereobj.scripts", "single_class"),
        ("twinbench.tables._icdar13._script", "main"),
        ("twinbench.tables._tablebank._script", "main"),
    ],
)
def test_a_copied_script_finds_what_it_imports(module, name):
    assert callable(getattr(importlib.import_module(module), name))
