"""Sloppy HTML reads the same in both languages, on each back end."""

import random

import numpy as np
import pytest

from support.table_kernels import sloppy_texts
from twinbench.formats import html

TAGS = ["<td>", "</td>", "<tr>", "</tr>", "<b>", "</b>", "<br>", "<p>", "<table>", "</table>", "x"]


def samples():
    rng = random.Random(7)
    nested = ["".join(rng.choices(TAGS, k=rng.randrange(12))) for _ in range(100)]
    scraps = [text.replace("\0", "") for text in sloppy_texts(8, 300)]
    return [], [""], ["a"], ["<"], ["<b>"], ["</b>"], ["&lt;"], ["<b><b>"], nested, scraps


@pytest.mark.parametrize("backend", ["portable", "native"])
def test_the_tokens_are_the_same(matlab, backend):
    for texts in samples():
        expected = html.parse(texts, backend)
        matlab.run("markup = twinbench.formats.html.parse(x{:});", x=[texts, backend])
        tokens = matlab.get("markup.tokens - 2 * int32(markup.tokens >= markup.first_tag)")
        assert np.ravel(tokens).tolist() == expected.tokens.tolist()
        is_left_open = matlab.get("markup.is_left_open")
        assert np.ravel(is_left_open).tolist() == expected.is_left_open.tolist()
