"""Draw the query sets of levels 1 and 2 for imported annotations."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Ints, opens_run, starts_of


def draw_queries(
    image: Ints, text_id: Ints, images: int, level: int, seed: int
) -> tuple[Ints, Ints]:
    """Return the image index and text id of each query, sorted by both in that order.

    `image` and `text_id` describe the test regions. Each phrase is asked of its positive images
    and of as many random others (level 1), or five times as many and at least 20 (level 2).
    """
    # Unlike Generator, RandomState promises the same numbers in every NumPy release.
    random = np.random.RandomState([seed, level])
    texts, phrase = np.unique(text_id, return_inverse=True)
    positive = _distinct(phrase * images + image)
    positives = np.bincount(positive // images, minlength=texts.size)
    negatives = positives if level == 1 else np.maximum(20, 5 * positives)
    wanted = np.minimum(positives + negatives, images)

    # Drawing until enough distinct images turn up is slow for the few phrases that need most.
    drawn = [positive]
    starts = starts_of(positives)
    for common in np.flatnonzero(2 * wanted > images):
        own = positive[starts[common] : starts[common] + positives[common]]
        others = np.setdiff1d(common * images + np.arange(images), own, assume_unique=True)
        drawn.append(random.permutation(others)[: wanted[common] - own.size])
    asked = _distinct(np.concatenate(drawn))
    while (short := wanted - np.bincount(asked // images, minlength=texts.size)).any():
        needy = np.repeat(np.arange(texts.size), short)
        more = needy * images + random.randint(images, size=needy.size, dtype=np.int64)
        asked = _distinct(np.concatenate([asked, more]))

    by_image = np.argsort(asked % images, kind="stable")
    return asked[by_image] % images, texts[asked[by_image] // images]


def _distinct(keys: Ints) -> Ints:
    ordered = np.sort(keys)
    return ordered[opens_run(ordered)]
