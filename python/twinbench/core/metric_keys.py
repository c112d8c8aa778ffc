"""What the catalog says of a benchmark's metrics: which lead, and how a table treats each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from twinbench.core.catalog import Entry

_NUMBER = "[0-9][0-9.e+-]*"


def paper(entry: Entry) -> dict[str, Any]:
    """Return the entry's facts for tables, with an empty list for each that it leaves out."""
    lists = ("added", "resampled", "unscaled", "lower", "descriptive", "undefined", "groups")
    return {name: [] for name in lists} | dict(entry.paper or {})


def matching(patterns: Iterable[str], keys: Iterable[str]) -> list[str]:
    """Return the keys that fit, pattern by pattern. A gap such as ``<T>`` stands for a number."""
    listed = list(keys)
    found: list[str] = []
    for pattern in patterns:
        rule = re.compile(_NUMBER.join(map(re.escape, re.split("<[A-Za-z]+>", pattern))))
        found += filter(rule.fullmatch, listed)
    return list(dict.fromkeys(found))


def headline(entry: Entry, keys: Sequence[str]) -> list[str]:
    """Return those of `keys` that the entry's headline names; ``ar@<N>`` is the last that fits."""
    return [key for pattern in entry.headline for key in matching([pattern], keys)[-1:]]


def added(entry: Entry, cited: Mapping[str, Any], keys: Sequence[str]) -> list[str]:
    """Return those of `keys` that the options `cited` in a signature asked for."""
    rules = [rule for rule in paper(entry)["added"] if all(name in cited for name in rule["when"])]
    return matching([pattern for rule in rules for pattern in rule["keys"]], keys)


def resamplable(entry: Entry, keys: Sequence[str]) -> list[str]:
    """Return those of a report's `keys` that can have an interval."""
    return list(dict.fromkeys(headline(entry, keys) + matching(paper(entry)["resampled"], keys)))


def treatment(entry: Entry, keys: Sequence[str]) -> tuple[list[bool], list[int]]:
    """Return whether each metric is a share, and its sense: 1 if high is best, -1 if low, else 0.

    A key of the form ``group/key`` is treated as its last part is. Where an entry from outside
    has no facts, only its headline is taken for shares.
    """
    facts, ends = paper(entry), [key.rpartition("/")[2] for key in keys]
    unscaled, lower, descriptive = (
        matching(facts[name], ends) for name in ("unscaled", "lower", "descriptive")
    )
    describes = [end in descriptive for end in ends]
    if entry.file and entry.paper is None:
        describes = [not matching(entry.headline, [key]) for key in keys]
    pairs = list(zip(ends, describes, strict=True))
    senses = [0 if is_fact else -1 if end in lower else 1 for end, is_fact in pairs]
    return [not is_fact and end not in unscaled for end, is_fact in pairs], senses
