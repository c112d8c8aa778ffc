"""The check of MATLAB's qualified names finds each kind of fault, and nothing else."""

import pytest

from matlab_layers import check_names

MODULE = "classdef m\n    methods (Static)\n        function y = f(x)\n        end\n    end\nend\n"
MODULES = ["core.m", "formats.m", "kit.m", "scorers.a.m", "scorers.b.m", "evaluate", "audit"]


def path_of(root, name):
    *packages, last = name.split(".")
    return root.joinpath(*(f"+{package}" for package in packages), f"{last}.m")


@pytest.mark.parametrize(
    ("caller", "code", "fault"),
    [
        ("kit.x", "y = twinbench.core.m.f(1);", None),
        ("core.x", "% See also twinbench.kit.m.f\ny = 'twinbench.kit.m.f';", None),
        ("core.x", "y = @twinbench.kit.m.f;", "above"),
        ("kit.x", "twinbench.evaluate(1);", "above"),
        ("check", "twinbench.audit(1);", "above"),
        ("pose.x", "twinbench.audit(1);", None),
        ("scorers.a.reading", "twinbench.scorers.a.m.f(twinbench.formats.m.f(1));", None),
        ("scorers.a.reading", "twinbench.scorers.b.m.f(1);", "another scorer"),
        ("scorers.a.scoring", "twinbench.formats.m.f(1);", "is a format"),
        ("kit.x", "twinbench.core.m.g(1);", "does not exist"),
        ("kit.x", "twinbench.core.n.f(1);", "does not exist"),
    ],
)
def test_a_name(tmp_path, caller, code, fault):
    for name, text in [*((name, MODULE) for name in MODULES), (caller, code)]:
        path_of(tmp_path, name).parent.mkdir(parents=True, exist_ok=True)
        path_of(tmp_path, name).write_text(text)
    found = check_names(path_of(tmp_path, caller), tmp_path)
    assert [fault in message for _, message in found] == [True] * bool(fault)
