"""The phrases' text, kept in one piece until a table needs it.

The loaders hold no file, so they outlive the annotations and can be pickled.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from twinbench.core.groups import Ints

Phrases = Callable[[], dict[str, str]]


def from_map(tid2p: Any) -> Phrases:
    """Return a loader of the phrases by text id. Scoring needs none, so any may be absent."""
    pairs = tid2p if isinstance(tid2p, Mapping) else {}
    texts = [*map(str, pairs), *[text if isinstance(text, str) else "" for text in pairs.values()]]
    return partial(_split, "".join(texts), np.fromiter(map(len, texts), np.int64, len(texts)))


def from_columns(ids: Ints, bounds: Ints, utf8: bytes) -> Phrases:
    """Return a loader of phrases that lie end to end, as in a store."""
    return partial(_decoded, ids, bounds, utf8)


def _split(joined: str, lengths: Ints) -> dict[str, str]:
    texts = [joined[start:stop] for start, stop in pairwise([0, *np.cumsum(lengths).tolist()])]
    return dict(zip(texts[: len(texts) // 2], texts[len(texts) // 2 :], strict=True))


def _decoded(ids: Ints, bounds: Ints, utf8: bytes) -> dict[str, str]:
    return {
        str(key): utf8[start:stop].decode(errors="surrogatepass")
        for key, (start, stop) in zip(ids.tolist(), pairwise(bounds.tolist()), strict=True)
    }
