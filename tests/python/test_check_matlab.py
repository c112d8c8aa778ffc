import pytest

from check_matlab import check, main

FAULTS = {
    "x = 1; # note": "# comments",
    "#{\nnote\n#}": "# comments",
    "y += 1;": "+=",
    "y++;": "++",
    "y = a != b;": "!=",
    "y = !a;": "operator !",
    "y = a ** 2;": "**",
    'y = "it\'s";': "string",
    "if a\nendif": "endif",
    "unwind_protect\nx = 1;": "unwind_protect",
    "do\nx = 1;": "keyword do",
    "n = size(x)(1);": "indexing",
    "n = [1 2](1);": "indexing",
    "n = {1, 2}{1};": "indexing",
    "n = f(x){1};": "indexing",
    "n = x'(1);": "indexing",
    "n = 'abc'(1);": "indexing",
    "a = b = 1;": "chained",
    "persistent a = 1": "declaration",
    "function f(a = 1)\nend": "inside brackets",
    "f(a,\n b);": "line break",
    "y = __x__;": "underscore",
    "function f(a)\narguments\na\nend\nend": "arguments",
    "y = x'; printf('%d', y');": "printf is missing from MATLAB",
    "y = cellfun(@rows, c);": "rows is missing from MATLAB",
    "y(rows(x)) = 1;": "rows",
    "function f()\nrows = 1;\nend\nfunction g(x)\nrows(x);\nend": "rows",
    "pkg load image": "pkg",
    "y = contains(a, b);": "contains is missing from Octave",
    "y = sum(f(x), 'all');": "sum(..., 'all')",
    "y = mean(x, 2, ...\n'omitnan');": "mean(..., 'omitnan')",
    "y = round(x, 2);": "round(x, n)",
    "y = dir('**/*.m');": "dir",
    "unlink(f); % portable:": "unlink",
    "unlink('% portable: only text');": "unlink",
    "y += 1; % portable: syntax has no escape": "+=",
    "if a.is_octave()\nelse\nunlink(f);\nend": "unlink",
    "if a.is_octave()\nend\nunlink(f);": "unlink",
    "if a.is_octave() && b || c\nunlink(f);\nend": "unlink",
    "if a.is_octave() && b\nelse\nstring(f);\nend": "string",
    "if b && a.is_octave()\nunlink(f);\nelse\nstring(f);\nend": "string",
    "if c || b && a.is_octave()\nunlink(f);\nend": "unlink",
    "y .*= 2;": "*=",
}
PORTABLE = [
    '% printf # != "x"\n%{\ny += 1;\n%}\nx = [1, ... printf != \n 2];',
    "y = ['printf # \" != ', 'it''s'];",
    "y = [a' 'b!' c.' '#']; z = x(end)' + 1.'; w = '!';",
    "switch a\ncase '#'\ndisp '!'\nend",
    "rows = 3; y = rows(1); s.columns = 1; s.index.count(2) = s.do;",
    "[~, index] = max(x); y = x(index);",
    "function count = f(rows)\nfor index = 1:rows\ncount = index;\nend\nend",
    "f = @(rows) (rows + 1); g = @() {1};",
    "try\nf();\ncatch e\ndisp(e);\nend",
    "function f()\nsplit(1);\nend\nfunction y = split(x)\ny = x;\nend",
    "classdef A\nproperties (SetAccess = private)\nrows\nend\nend",
    "y = c{1}(2); y = c{1}{2}; y = s.(name)(1); y = s(1).a(2); y = [f(1) (2)]; y = {f(1) {2}};",
    "y = [1, 2\n3, 4]; y = a - -b; y = a ~= b & a <= b; y = 1e-3;",
    "y = round(max(a, b)); y = any(strcmp(x, 'all')); warning('off', 'all');",
    "unlink(f); % portable: reached in Octave only",
    "if a.is_octave()\nif b(end)\nend\nunlink(f);\nelse\nh5read(f);\nend",
    "if ~exist('OCTAVE_VERSION', 'builtin')\nstring(f);\nelse\nunlink(f);\nend",
]


@pytest.mark.parametrize(("source", "words"), FAULTS.items())
def test_fault_is_found_once(source, words):
    [(_, message)] = check(source)
    assert words in message


@pytest.mark.parametrize("source", PORTABLE)
def test_portable_code_passes(source):
    assert check(source) == []


def test_command_names_the_file_and_line(tmp_path, capsys):
    file = tmp_path / "+package" / "f.m"
    file.parent.mkdir()
    file.write_bytes(b"x = 1;\r\nputs(x);\r\n")
    assert main([str(tmp_path)]) == 1
    assert f"{file}:2: puts" in capsys.readouterr().out
    file.write_text("x = 1;\n")
    assert main([str(tmp_path)]) == 0
    assert main([str(tmp_path / "absent")]) == 2
