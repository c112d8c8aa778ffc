"""The parts of `make test-matlab-rules` that need no Octave."""

import re

import pytest

from matlab_rules.__main__ import seed_problems
from matlab_rules.rewrite import rewrite

# In the answers, <+ a, b> stands for rule_check(SITE, '+', a, b), and blanks do not count.
REWRITTEN = {
    "a - b - c * d": "<- <- a, b), <* c, d))",
    "-a .^ b + ~c .* d": "<+ -<.^ a, b), <.* ~c, d))",
    "a .^ -b' * 2": "<.^ a, -b)' * 2",
    "a(end - k).b{1}' + 1": "a(<- end, k)).b{1}' + 1",
    "[a -b, c - d, e f+g]": "[a -b, <- c, d), e <+ f, g)]",
    "{@(v) -v + a, 'a + b'}": "{@(v) <+ -v, a), 'a + b'}",
    "a(:, 1:n + m)": "a(:, 1:<: <+ n, m)))",
    "a < b || c && ~d": "<|| a < b) || <|| <&& c) && <&& ~d))",
    "s.(a + b)": "s.(<field <+ a, b)))",
    "max(a, b) + s.max(c)": "<+ max(<pair a, b){:}), s.max(c))",
    "cellfun(@unique, a)": "cellfun(@matlab_unique, a)",
    "1; unique = 2; y = unique(1)": "1; unique = 2; y = unique(1)",
}


@pytest.mark.parametrize(("expression", "expected"), REWRITTEN.items())
def test_checks_follow_matlabs_precedence(expression, expected):
    short = re.sub(r"rule_check\('f:1', '(.*?)',", r"<\1", rewrite(f"x = {expression};", "f"))
    assert short.replace(" ", "") == f"x={expected};".replace(" ", "")


def test_matlabs_branches_and_their_functions_are_marked_on_their_own_lines():
    source = """function f()
        if a.is_octave()
            both();
        else
            first(1, ...
                  2);
        end
    end
    function first()
        second(); both();
    end
    function second()
        y = 1;
    end
    function both()
        y = 1;
    end"""
    lines = rewrite(source, "f").split("\n")
    marked = [k for k, line in enumerate(lines, start=1) if f"'reached', 'f:{k}:" in line]
    assert marked == [5, 10, 13]


def test_a_silent_rule_and_a_false_alarm_are_problems():
    problems = "\n".join(seed_problems({"seeds.m:1: field-name (char [1 1])"}))
    assert "colon-operand: this seeded fault was not logged" in problems
    assert "seeds.m:1: field-name: this sound line was logged" in problems
