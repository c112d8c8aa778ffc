"""Build an annotation folder in the vg_v1 layout from raw Visual Genome."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.groups import Ints, expand, find_sorted, is_first, opens_run, starts_of
from twinbench.core.progress import Advance, progress
from twinbench.formats.files import PathLike
from twinbench.nlvd._toolbox import new_folder, toolbox_root
from twinbench.nlvd._visual_genome import RawRegions, read_raw_regions, read_splits
from twinbench.scorers.nlvd.annotations import DATASET, SPLITS_FILE
from twinbench.scorers.nlvd.ids import ID_LIMIT

NOT_COMPARABLE = (
    f"Scores on these annotations do not compare with papers: phrases, text ids and query sets "
    f"differ from those of {DATASET}."
)

_BLOCK_ROWS = 50_000
_REGION = '"%d":{"x":%r,"y":%r,"width":%r,"height":%r,"phrase_id":%d}'


@dataclass(frozen=True)
class Imported:
    """The new folder, a line about each subset and level, and what was changed or left out."""

    folder: Path
    summary: list[str]
    notes: list[str]


def import_regions(
    regions_file: Path, splits_file: Path, name: str, root: PathLike | None, seed: int
) -> Imported:
    """Create ``<root>/annotations/<name>``. The same files and seed give the same bytes."""
    folder = toolbox_root(root) / "annotations" / _checked_name(name)
    with new_folder(folder) as draft:
        splits = read_splits(splits_file)
        raw, repeats = _with_distinct_region_ids(read_raw_regions(regions_file))
        subsets = _image_rows(raw.image_ids, splits)
        if not any(raw.region_counts[subsets[subset]].any() for subset in splits):
            message = f"No image of {splits_file} has a region in {regions_file}. Check both."
            raise InputError("nlvd:rawLayout", message)
        summary = _write_layout(draft, _by_frequency(raw), subsets, seed)

        absent = sum(ids.size - subsets[subset].size for subset, ids in splits.items())
        findings = {
            "Images of the split file that the region file lacks, left out": absent,
            "Regions with an empty phrase, left out": raw.without_phrase,
            "Regions that repeat an earlier region_id, given new ids": repeats,
        }
        notes = [f"{text}: {count:,}." for text, count in findings.items() if count]
        if not raw.region_counts[subsets["test"]].any():
            notes.append("The test subset has no regions, so levels 1 and 2 have no queries.")
        origin = f"Made from Visual Genome by `twinbench nlvd import` with seed {seed}."
        lines = [origin, NOT_COMPARABLE, "", *summary, *notes]
        _write(draft / "README.txt", (f"{line}\n" for line in lines))
    return Imported(folder, summary, notes)


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"\w([\w.-]*\w)?", name):
        message = f"The name must be made of letters, digits, '_', '-' and '.'; got {name!r}."
        raise InputError("nlvd:folderName", message)
    if name.lower() == DATASET:
        message = f"The name {DATASET} is kept for the published annotations. Give another --name."
        raise InputError("nlvd:folderName", message)
    return name


def _with_distinct_region_ids(raw: RawRegions) -> tuple[RawRegions, int]:
    """Give unused ids to regions that repeat one, since the layout holds one record per id."""
    repeated = ~is_first(raw.region_ids)
    count = int(repeated.sum())
    if not count:
        return raw, 0
    ids, first_free = raw.region_ids.copy(), raw.region_ids.max() + 1
    if first_free + count > ID_LIMIT:
        message = f"Region ids repeat, and there is no room below {ID_LIMIT} for new ones."
        raise InputError("nlvd:rawLayout", f"{message} Number the regions afresh.")
    ids[repeated] = first_free + np.arange(count)
    return replace(raw, region_ids=ids), count


def _image_rows(image_ids: Ints, splits: dict[str, Ints]) -> dict[str, Ints]:
    """Return each subset's rows of `image_ids`, in the order of the splits."""
    by_id = np.argsort(image_ids)
    places = {subset: find_sorted(ids, image_ids[by_id]) for subset, ids in splits.items()}
    rows = {subset: by_id[place[place >= 0]] for subset, place in places.items()}
    listed = np.concatenate(list(rows.values()))
    return {**rows, "unused": np.setdiff1d(np.arange(image_ids.size), listed)}


def _by_frequency(raw: RawRegions) -> RawRegions:
    """Order the phrases by falling count, then by code point. A text id is then index + 1."""
    order = np.array(sorted(range(len(raw.phrases)), key=raw.phrases.__getitem__))
    order = order[np.argsort(-np.bincount(raw.phrase_index)[order], kind="stable")]
    phrases = [raw.phrases[index] for index in order.tolist()]
    return replace(raw, phrases=phrases, phrase_index=np.argsort(order)[raw.phrase_index])


def _write_layout(folder: Path, raw: RawRegions, subsets: dict[str, Ints], seed: int) -> list[str]:
    summary = []
    starts = starts_of(raw.region_counts)
    with progress("Writing regions", raw.region_ids.size) as advance:
        for subset, images in subsets.items():
            _, rows = expand(starts[images], raw.region_counts[images])
            text = _region_file(raw, images, rows, advance)
            _write(folder / f"{subset}_region_description.json", text)
            summary.append(f"{subset}: {_counted(images, 'image')}, {_counted(rows, 'region')}")

    test = subsets["test"]
    image, rows = expand(starts[test], raw.region_counts[test])
    for level in (1, 2):
        asked_of, text_ids = draw_queries(image, raw.phrase_index[rows] + 1, test.size, level, seed)
        counts = np.bincount(asked_of, minlength=test.size)
        _write(folder / f"level{level}_im2p.json", [_lists(raw.image_ids[test], counts, text_ids)])
        summary.append(f"level {level}: {_counted(text_ids, 'query', 'queries')}")

    splits = {name: raw.image_ids[subsets[name]].tolist() for name in subsets if name != "unused"}
    _write(folder / SPLITS_FILE, [_json(splits)])
    _write(folder / "freq.json", [_json({"freq": np.bincount(raw.phrase_index).tolist()})])
    return summary


def _counted(items: Ints, one: str, many: str = "") -> str:
    return counted(items.size, one, many).replace(str(items.size), f"{items.size:,}")


def _region_file(raw: RawRegions, images: Ints, rows: Ints, advance: Advance) -> Iterator[str]:
    """Yield a subset's JSON in pieces, so that millions of records never exist at once."""
    yield '{"im2rid":'
    yield _lists(raw.image_ids[images], raw.region_counts[images], raw.region_ids[rows])
    yield ',"rid2r":{'
    for comma, block in _blocks(rows):
        boxes = raw.boxes[block]
        sides = (boxes if (boxes % 1).any() else boxes.astype(np.int64)).T.tolist()
        ids, text_ids = raw.region_ids[block].tolist(), (raw.phrase_index[block] + 1).tolist()
        yield comma + ",".join(map(_REGION.__mod__, zip(ids, *sides, text_ids, strict=True)))
        advance(block.size)
    yield '},"tid2p":{'
    for comma, block in _blocks(np.flatnonzero(np.bincount(raw.phrase_index[rows]))):
        yield comma + _json({index + 1: raw.phrases[index] for index in block.tolist()})[1:-1]
    yield "}}"


def _blocks(rows: Ints) -> Iterator[tuple[str, Ints]]:
    for start in range(0, rows.size, _BLOCK_ROWS):
        yield "," if start else "", rows[start : start + _BLOCK_ROWS]


def _lists(keys: Ints, counts: Ints, values: Ints) -> str:
    """Return a JSON object that gives each key the next `count` values."""
    groups = zip(keys.tolist(), starts_of(counts).tolist(), counts.tolist(), strict=True)
    return _json({key: values[start : start + count].tolist() for key, start, count in groups})


def _json(content: object) -> str:
    return json.dumps(content, separators=(",", ":"))


def _write(path: Path, pieces: Iterable[str]) -> None:
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.writelines(pieces)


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
