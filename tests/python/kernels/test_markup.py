"""The native search for markup and nesting of tags against their portable twins."""

import numpy as np
import pytest

from support.table_kernels import TEXT_ONLY, sloppy_texts
from twinbench.formats.html_tags import scan
from twinbench.kernels import markup
from twinbench.kernels.backends import Choice

NATIVE, PORTABLE = Choice("native", 1), Choice("portable", 1)


@pytest.mark.parametrize("texts", [[], [""], ["<b \ud800>\udfff"], sloppy_texts(1, 5000)])
def test_both_find_the_same_pieces(texts):
    found, expected = (markup.split(texts, TEXT_ONLY, choice) for choice in (NATIVE, PORTABLE))
    assert found.distinct == expected.distinct
    for ours, theirs in zip(found[1:], expected[1:], strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("count", [0, 1, 3000])
def test_both_nest_tags_alike(count):
    rng = np.random.default_rng(count)
    document, is_end = np.sort(rng.integers(0, 400, count)), rng.random(count) < 0.4
    is_empty = ~is_end & (rng.random(count) < 0.2)
    place = 10 * document + np.sort(rng.integers(0, 10, count))
    tags = markup.TagColumns(document, place, rng.integers(0, 4, count), is_end, is_empty)
    given = tags, np.array([0, 1, 2, 2]), rng.random((3, 3)) < 0.3, 10 * np.arange(1, 401)
    found, expected = (markup.nest(*given, choice) for choice in (NATIVE, PORTABLE))
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("backend", ["native", "portable"])
def test_half_a_surrogate_pair_is_replaced(backend):
    assert scan(["a\ud800<b>\udfff"], False, backend).characters.tolist() == [97, 0xFFFD, 0xFFFD]


def test_an_index_out_of_range_is_refused():
    zero, no = np.array([0]), np.array([False])
    for document, name, group in ((1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1)):
        tags = markup.TagColumns(zero + document, zero, zero + name, no, no)
        with pytest.raises(ValueError, match="out of range"):
            markup.nest(tags, zero + group, no[None], zero, NATIVE)
