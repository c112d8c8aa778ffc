"""The C++ for trees, grids and markup under AddressSanitizer."""

import os
import subprocess

import numpy as np

from support.paths import CHECKOUT
from support.table_kernels import TEXT_ONLY, grid_pairs, items_of, sloppy_texts, tree_pairs
from twinbench.kernels import edits, markup
from twinbench.kernels.backends import Choice

NATIVE = Choice("native", 1)


def request(operation, *arrays):
    lines = (" ".join(map(str, [np.size(each), *np.ravel(each).tolist()])) for each in arrays)
    return "\n".join([operation, *lines, ""])


def cases():
    """Yield each request, with the lines that the usual build answers."""
    size, label, items, blocks = tree_pairs(seed=4, count=300)
    distances = edits.tree_distances(size, label, items, blocks, NATIVE)
    yield request("trees", *items, blocks, size, label), [distances]

    slots, grids, blocks, items = grid_pairs(seed=5, count=100)
    long_texts = items_of(["ab≥" * 70 + "c", "", "b" * 64, "cba" * 43, "c" + "≥a" * 110, "a" * 65])
    row = np.arange(3), np.array([[0, 1, 3, 0, 1, 3]]), np.array([[0, 3, 3, 3]]), long_texts
    for given in ((slots, grids, blocks, items), row):
        for code, measure in enumerate(edits.MEASURES):
            sums = edits.align_texts(*given, measure, NATIVE)
            yield request("texts", *given[3], given[2], *given[:2], [code]), [sums]

    for text in sloppy_texts(6, 1000):
        found = markup.split([text], TEXT_ONLY, NATIVE)
        kind, ends = found.kind, np.array([[False, True], [False, False]])
        tags = markup.TagColumns(found.document, found.place, kind % 2, kind % 3 == 2, kind == 3)
        closes = markup.nest(tags, np.arange(2), ends, found.document_end, NATIVE)[1]
        yield request("markup", [*map(ord, text)]), [found.start, closes]


def test_the_sanitizers_find_nothing(tmp_path):
    program = tmp_path / "sanitized"
    flags = ["-std=c++17", "-pthread", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    source = CHECKOUT / "tests" / "python" / "kernels" / "sanitized_tables.cpp"
    include = f"-I{CHECKOUT / 'shared' / 'native'}"
    subprocess.run(
        [os.environ.get("CXX", "c++"), *flags, include, source, "-o", program], check=True
    )
    requests, answers = zip(*cases(), strict=True)
    # New memory is filled with a negative number, so reading outside a band changes a distance.
    # The leak checker cannot run in most containers.
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0:max_malloc_fill_size=1000000"}
    done = subprocess.run(
        program,
        input="".join(requests),
        capture_output=True,
        text=True,
        env=environment,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    found = [[*map(float, line.split())] for line in done.stdout.splitlines()]
    assert found == [line.tolist() for lines in answers for line in lines]
