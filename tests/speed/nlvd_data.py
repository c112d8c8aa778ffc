"""Synthetic NLVD annotations and results, of the real benchmark's size at scale 1."""

import json
from pathlib import Path

import numpy as np

TEST_IMAGES, TEST_REGIONS, TEST_PHRASES = 5_000, 250_000, 177_000
TRAIN_IMAGES, TRAIN_REGIONS, TRAIN_PHRASES = 77_398, 3_900_000, 2_113_688
BOXES_PER_LINE = 10

_TEXT_IDS = 2**22  # A query is image_index * _TEXT_IDS + text_id.
_REGION = '"%d": {"x": %d, "y": %d, "width": %d, "height": %d, "phrase_id": %d}'
_WORDS = ["red", "small", "wooden", "parked", "tall", "white", "cup", "dog", "sign", "tree", "bus"]


def write_test_set(folder, scale=1.0, seed=0):
    """Write the test subset with its queries of levels 1 and 2 (about 92 and 775 an image)."""
    rng = np.random.default_rng([seed, 0])
    images, regions = _draw_subset(rng, scale, TEST_IMAGES, TEST_REGIONS, TEST_PHRASES, parity=0)
    _write_subset(Path(folder), "test", images, regions)
    positive = np.unique(regions[:, 0] * _TEXT_IDS + regions[:, 6])
    texts, counts = np.unique(positive % _TEXT_IDS, return_counts=True)
    for level, negatives in ((1, counts), (2, np.maximum(20, 5 * counts))):
        text = np.repeat(texts, negatives)
        drawn = np.sort(
            np.append(positive, rng.integers(0, images.size, text.size) * _TEXT_IDS + text)
        )
        asked = drawn[np.diff(drawn, prepend=-1) > 0]
        lists = _lists_by_image(images, asked // _TEXT_IDS, asked % _TEXT_IDS)
        Path(folder, f"level{level}_im2p.json").write_text(json.dumps(lists))
    return Path(folder)


def write_train_set(folder, scale=1.0, seed=0):
    """Write the training subset. It may share a folder with the test subset."""
    rng = np.random.default_rng([seed, 1])
    sizes = TRAIN_IMAGES, TRAIN_REGIONS, TRAIN_PHRASES
    _write_subset(Path(folder), "train", *_draw_subset(rng, scale, *sizes, parity=1))
    return Path(folder)


def write_results(folder, level, path=None, seed=0):
    """Answer the test queries in `folder`; return the file, by default its level_N.txt.

    Lines hold ten boxes by falling score, with six decimals. On a positive query, some boxes lie
    near a true box, and these tend to score higher.
    """
    rng = np.random.default_rng([seed, 2, level])
    path = Path(path or Path(folder, f"level_{level}.txt"))
    content = json.loads(Path(folder, "test_region_description.json").read_text())
    queries = level and json.loads(Path(folder, f"level{level}_im2p.json").read_text())
    coordinates = _words(f"{value}, " for value in range(1_000))
    tables = [_words(f" [{value}, " for value in range(1_000)), *[coordinates] * 3]
    tables += [_words(f"0.{value:03}" for value in range(1_000))]
    tables += [_words(f"{value:03}]" for value in range(1_000))]
    with path.open("wb") as file:
        for image, region_ids in content["im2rid"].items():
            regions = [content["rid2r"][str(id_)] for id_ in region_ids]
            true = {
                r["phrase_id"]: (r["y"] + 1, r["x"] + 1, r["y"] + r["height"], r["x"] + r["width"])
                for r in regions
            }
            texts = queries[image] if level else list(true)
            numbers = _draw_answers(rng, texts, true)
            boxes = np.stack([table[part] for table, part in zip(tables, numbers, strict=True)], -1)
            starts = np.array([f"\n\t{text}:" for text in texts], "S16").view(np.uint64)
            lines = np.hstack([starts.reshape(-1, 2), boxes.reshape(-1, BOXES_PER_LINE * 6)])
            file.write(f"{image}:".encode() + lines.tobytes().translate(None, b"\0") + b"\n")
    return path


def _words(texts):
    """Pad texts with zero bytes to a machine word each, which NumPy can look up in bulk."""
    return np.array([*texts], "S8").view(np.uint64)


def _draw_answers(rng, texts, true):
    """Return y1, x1, y2, x2 and the score's two groups of three decimals, each lines by boxes."""
    shape = len(texts), BOXES_PER_LINE
    corner = rng.integers(1, 500, (2, *shape))
    boxes = np.concatenate([corner, corner + rng.integers(20, 400, (2, *shape))])
    scores = np.sort(rng.random(shape) ** 3)[:, ::-1] * 0.9
    lines = [line for line, text in enumerate(texts) if text in true]
    wanted = np.array([true[texts[line]] for line in lines], int).reshape(-1, 4).T[:, :, None]
    near = np.clip(wanted + rng.normal(0, 20, (4, len(lines), BOXES_PER_LINE)).astype(int), 0, 999)
    boxes[:, lines] = np.where(rng.random(near.shape[1:]) < 0.25, near, boxes[:, lines])
    scores[lines] **= rng.uniform(0.1, 1, (len(lines), 1))
    return [*boxes, *np.divmod((scores * 1e6).astype(int), 1_000)]


def _draw_subset(rng, scale, *sizes, parity):
    """Return image ids, and rows of image index, region id, x, y, width, height and text id."""
    image_count, region_count, phrase_count = (max(2, round(size * scale)) for size in sizes)
    images = 2 * rng.choice(1_200_000, image_count, replace=False) + 2 + parity
    texts = 1 + np.sort(rng.choice(15 * phrase_count // (1 + 11 * parity), phrase_count, False))
    # Every phrase occurs once, a few occur often, and some describe one image twice.
    twice = min(region_count // 7, region_count - phrase_count)
    frequent = phrase_count * rng.random(region_count - twice - phrase_count) ** 4
    text = np.append(texts, texts[frequent.astype(int)])
    image = rng.permutation(text.size) % image_count
    boxes = np.hstack([rng.integers(0, 450, (text.size, 2)), rng.integers(30, 350, (text.size, 2))])
    again = rng.integers(0, text.size, twice)
    moved = boxes[again] + rng.integers(0, 2 + 60 * (rng.random((twice, 1)) < 0.7), (twice, 4))
    image, text = np.append(image, image[again]), np.append(text, text[again])
    order = np.argsort(image * 2**20 + rng.integers(0, 2**20, image.size))
    region_ids = 2 * np.arange(image.size) + 2 + parity
    columns = [image[order], region_ids, np.vstack([boxes, moved])[order], text[order]]
    return images, np.column_stack(columns)


def _lists_by_image(images, image_index, ids):
    lists = np.split(ids, np.searchsorted(image_index, np.arange(1, images.size)))
    return {str(image): part.tolist() for image, part in zip(images, lists, strict=True)}


def _write_subset(folder, subset, images, regions):
    folder.mkdir(parents=True, exist_ok=True)
    phrases = [f"a {a} {b} next to the {c}" for a in _WORDS for b in _WORDS for c in _WORDS]
    texts = np.flatnonzero(np.bincount(regions[:, 6])).tolist()
    with (folder / f"{subset}_region_description.json").open("w") as file:
        im2rid = _lists_by_image(images, regions[:, 0], regions[:, 1])
        file.write(f'{{"im2rid": {json.dumps(im2rid)}, "rid2r": {{')
        for start in range(0, len(regions), 100_000):
            rows = regions[start : start + 100_000, 1:]
            file.write(", " * bool(start))
            file.write(", ".join([_REGION] * len(rows)) % tuple(rows.ravel().tolist()))
        file.write('}, "tid2p": {')
        file.write(", ".join(f'"{id_}": "{phrases[id_ % len(phrases)]} {id_} ."' for id_ in texts))
        file.write("}}")
    path = folder / "subset_splits.json"
    splits = json.loads(path.read_text()) if path.exists() else {"train": [], "val": [], "test": []}
    path.write_text(json.dumps(splits | {subset: images.tolist()}))
