"""The scanner and the places on each back end, and the C++ under AddressSanitizer."""

import json
import os
import random
import subprocess

import numpy as np
import pytest

from naive import gaps, json_columns
from naive import scan as naive
from support.paths import CHECKOUT
from twinbench.kernels import places
from twinbench.kernels.backends import choose
from twinbench.kernels.scan import SOUND, scan_lines

TEXTS = naive.texts()
BACKENDS = [("portable", 1), ("native", 1), ("native", 3)]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", TEXTS)
def test_lines_are_those_of_the_grammar(name, backend):
    expected, rows = naive.scan(TEXTS[name], 5)
    lines = scan_lines(TEXTS[name], 5, choose(*backend))
    columns = lines.start, lines.kind, lines.label, lines.row_count, lines.fractional_rows
    assert np.column_stack(columns).tolist() == expected
    assert lines.last_numbers.tolist() == [row[-1] for row in rows]
    assert lines.rows_of(np.flatnonzero(lines.kind == SOUND)).tolist() == rows


@pytest.mark.parametrize("backend", BACKENDS)
def test_places_are_those_of_a_stable_sort(backend, monkeypatch):
    monkeypatch.setattr(places, "_SLICE_VALUES", 50)
    for seed in range(24):
        given = naive.marked_list(seed)
        found = places.find_places(*as_arrays(given), choose(*backend))
        tables = (np.column_stack([p.larger, p.equal, p.equal_before]).tolist() for p in found)
        assert tuple(tables) == naive.places(*given)


def as_arrays(given):
    return np.array(given[0], float), *(np.array(part, np.int64) for part in given[1:])


# One test, so that parallel workers do not each compile the program.
def test_the_sanitizers_find_nothing(tmp_path):
    program = tmp_path / "sanitized"
    flags = ["-std=c++17", "-pthread", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    source = CHECKOUT / "tests" / "python" / "kernels" / "sanitized.cpp"
    include = f"-I{CHECKOUT / 'shared' / 'native'}"
    subprocess.run(
        [os.environ.get("CXX", "c++"), *flags, include, source, "-o", program], check=True
    )

    def run(operation, contents, *words, status=0):
        paths = [tmp_path / str(k) for k in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(bytes(content))
        # The leak checker cannot run in most containers.
        environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
        command = [program, operation, *paths, *words]
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
        assert done.returncode == status, done.stderr
        return [[*map(float, line.split())] for line in done.stdout.splitlines()]

    for text in [b"", *TEXTS.values()]:
        lines, rows = naive.scan(text, 5)
        expected = [np.ravel(lines).tolist(), [row[-1] for row in rows], np.ravel(rows).tolist()]
        for piece_bytes in ("1", "7", "65536"):
            assert run("scan", [text], piece_bytes) == expected
    run("scan", [b"1: [1, 2"], "7", status=2)

    documents = [json_columns.document(random.Random(seed)) for seed in range(20)]
    documents += [b'{"7": {"0": [1], "12": {"x": "a"}}, "8" : {}}', *json_columns.NOT_NUMBERED]
    for text, lengths in zip(documents, run("columns", documents), strict=True):
        columns = json_columns.columns([json.loads(text)]).values()
        assert sorted(lengths) == sorted(len(kinds) for kinds, _ in columns)
    assert run("columns", json_columns.NOT_PLAIN) == [[]] * len(json_columns.NOT_PLAIN)

    for given in map(naive.marked_list, range(12)):
        expected = [np.ravel(part).tolist() for part in naive.places(*given)]
        assert run("places", as_arrays(given)) == expected
    for start, count, marks in (
        (1, 2, [0]),
        (-1, 1, [0]),
        (0, 2, [2]),
        (0, 2, [1, 0]),
        (0, 2, [-1]),
    ):
        run("places", as_arrays(([0.5, 1], [start], [count], [0], marks)), status=2)

    check_gaps(run)
    check_rivals(run)


def check_gaps(run):
    for given in map(gaps.labelled_list, range(8)):
        values, start, count, group, label, marks = given
        expected, taken = gaps.labels_by_gap(*given, True)
        cuts, before = [], {}
        for own, end, mark in sorted(zip([group[r] for r, _ in marks], taken, marks, strict=True)):
            cuts.append([*mark, end + before.setdefault(own, cuts[-1][2] if cuts else 0)])
        columns = as_arrays((values, start, count, group, np.lexsort((label, group))))
        inputs = [*columns, np.array(label, np.uint32), np.array(cuts, np.int64)]
        assert run("gaps", inputs) == [expected]
    for order, marks in (
        ([1], [0, 0, 2]),
        ([0], [1, 0, 2]),
        ([0], [0, 2, 2]),
        ([0], [0, 0, 1]),
        ([0], [0, 0, 3]),
        ([0], [0, 1, 2, 0, 0, 1]),
    ):
        columns = as_arrays(([0.5, 1], [0], [2], [0], order))
        run("gaps", [*columns, np.zeros(1, np.uint32), np.array(marks, np.int64)], status=2)


def check_rivals(run):
    for given in map(gaps.rival_boxes, range(4)):
        boxes, rivals = (np.array(rows, float).reshape(-1, 6) for rows in given)
        inputs = [boxes[:, :4], boxes[:, 5], boxes[:, 4].astype(np.int64)]
        inputs += [rivals[:, :4], rivals[:, 5], np.searchsorted(rivals[:, 4], np.arange(7))]
        assert run("rivals", inputs) == [gaps.largest_iou(*given)]
    one = np.zeros(4), np.zeros(1)
    for group, edges in ((1, [0, 1]), (-1, [0, 1]), (0, [0, 2]), (0, [-1, 1]), (0, [1, 0])):
        run("rivals", [*one, np.array([group]), *one, np.array(edges)], status=2)
