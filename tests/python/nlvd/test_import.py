import json
from collections import Counter, defaultdict

import numpy as np
import pytest

from support.command import run_twinbench
from twinbench import InputError
from twinbench.nlvd import _import, nlvd_dataset
from twinbench.nlvd._import import draw_queries, import_regions
from twinbench.nlvd._visual_genome import tidy_phrase


def region(region_id, phrase, **fields):
    box = {"x": -2, "y": region_id, "width": 10, "height": 20}
    return {"region_id": region_id, "phrase": phrase, **box, **fields}


IMAGES = [
    {"id": 7, "regions": [region(1, "Sky"), region(2, 'a "}{" sign'), region(3, "A cup.")]},
    {"id": 3, "regions": [region(4, " sky ")]},
    {"id": 9, "regions": [region(5, "café"), region(6, "sky .")]},
    {"id": 4, "regions": [region(8, "a cup")]},
    {"id": 5, "regions": []},
]
SPLITS = {"train": [3], "val": [], "test": [9, 7, 5]}


@pytest.fixture
def run(tmp_path):
    def imported(images=IMAGES, splits=SPLITS, name="mine", seed=0):
        for file, given in (("regions.json", images), ("splits.json", splits)):
            data = given if isinstance(given, bytes) else json.dumps(given).encode()
            (tmp_path / file).write_bytes(data)
        files = tmp_path / "regions.json", tmp_path / "splits.json"
        return import_regions(*files, name, tmp_path, seed)

    return imported


def content(imported):
    return {path.name: path.read_bytes() for path in imported.folder.iterdir()}


def test_the_layout(run, monkeypatch):
    monkeypatch.setattr(_import, "_BLOCK_ROWS", 2)
    files = {n: json.loads(data) for n, data in content(run()).items() if n.endswith(".json")}
    box = {"x": -2, "width": 10, "height": 20}
    text_of = {5: 4, 6: 1, 1: 1, 2: 3, 3: 2}
    assert files["test_region_description.json"] == {
        "im2rid": {"9": [5, 6], "7": [1, 2, 3], "5": []},
        "rid2r": {str(r): {**box, "y": r, "phrase_id": text} for r, text in text_of.items()},
        "tid2p": {"1": "sky .", "2": "a cup .", "3": 'a "}{" sign .', "4": "café ."},
    }
    assert files["train_region_description.json"]["im2rid"] == {"3": [4]}
    assert files["unused_region_description.json"]["tid2p"] == {"2": "a cup ."}
    assert files["val_region_description.json"] == {"im2rid": {}, "rid2r": {}, "tid2p": {}}
    assert files["subset_splits.json"] == SPLITS
    assert files["freq.json"] == {"freq": [3, 2, 1, 1]}
    assert files["level2_im2p.json"] == {image: [1, 2, 3, 4] for image in "975"}
    asked = Counter(text for texts in files["level1_im2p.json"].values() for text in texts)
    assert asked == {1: 3, 2: 2, 3: 2, 4: 2}


def test_the_command_warns_and_never_overwrites(run, tmp_path):
    before = content(first := run())
    words = ["nlvd", "import", tmp_path / "regions.json", "--splits", tmp_path / "splits.json"]
    done = run_twinbench(*words, "--root", tmp_path)
    assert (done.returncode, done.stdout) == (0, f"{tmp_path / 'annotations' / 'vg_imported'}\n")
    assert "do not compare with papers" in done.stderr
    assert b"do not compare with papers" in before["README.txt"]
    again = run_twinbench(*words, "--root", tmp_path, "--name", "mine", "--seed", 1)
    assert again.returncode == 2
    assert content(first) == before


@pytest.mark.parametrize(
    ("raw", "tidy"),
    [("A  Cup", "a cup ."), ("red,\tor blue?\n", "red , or blue ?"), ("a\0b\ud83d", "a b .")],
)
def test_phrases(raw, tidy):
    assert tidy_phrase(raw) == tidy == tidy_phrase(tidy)


def test_files_as_people_save_them(run):
    text = json.dumps(IMAGES, indent="\t", ensure_ascii=False)
    variants = [
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        text.replace("20\n", "2e1,\n").replace("}\n]", "},\n]\n\n").encode(),
        text.replace('"id": 7', '"image_id": "7"').replace('_id": 4', '_id": "4"').encode(),
        text.replace("region_id", "id").encode(),
    ]
    clean = content(run())
    for number, data in enumerate(variants):
        assert content(run(data, {"Train": ["3"], "test": [9.0, 7, 5, 7]}, f"v{number}")) == clean


def test_what_is_changed_or_left_out_is_counted(run, tmp_path):
    regions = [region(6, "a"), region(2, " "), region(6, "b", x=0.5)]
    imported = run([{"id": 1, "regions": regions}], {"test": [1, 2, 3]})
    assert [note.rpartition(" ")[2] for note in imported.notes] == ["2.", "1.", "1."]
    dataset = nlvd_dataset("mine", "test", tmp_path)
    assert dataset.im2rid == {"1": [6, 7]}
    assert [found["x"] for found in dataset.annotation(1)["regions"]] == [-2, 0.5]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"name": "VG_V1"}, "kept for the published"),
        ({"name": "../vg_v1"}, "must be made of"),
        ({"images": {"im2rid": {}}}, "JSON list"),
        ({"images": []}, "No image of"),
        ({"images": json.dumps(IMAGES).encode()[:-5]}, "record 5 is cut short"),
        ({"images": [*IMAGES, IMAGES[0]]}, "image 7 a second time"),
        ({"images": [{"image_id": 7, "objects": []}]}, 'list of "regions"'),
        ({"images": [{"id": 7, "regions": [region(1, None)]}]}, 'image 7, region 1 .*"phrase"'),
        ({"images": [{"id": 7, "regions": [region(1, "a", x=True)]}]}, 'number "x"'),
        ({"images": [{"id": 7, "regions": [region(1, "a", x=np.nan)]}]}, "image 7: a box has NaN"),
        ({"images": [{"id": 7, "regions": [region(1.5, "a")]}]}, "region_id is no whole"),
        ({"splits": [7]}, "not a JSON object"),
        ({"splits": {"validation": [7]}}, "'validation' is not understood"),
        ({"splits": {"test": ["7.jpg"]}}, "'7.jpg' is no whole number"),
        ({"splits": {"test": [7], "train": [7]}}, "image 7 is in train and test"),
        ({"splits": {"test": [100]}}, "No image of"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(run, tmp_path, given, words):
    with pytest.raises(InputError, match=words):
        run(**given)
    assert not (tmp_path / "annotations").exists()


def images_by_text(image, text_id):
    groups = defaultdict(set)
    for one_image, text in zip(image.tolist(), text_id.tolist(), strict=True):
        groups[text].add(one_image)
    return groups


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("images", [1, 30, 200])
def test_query_sets_follow_the_rule(level, images):
    random = np.random.default_rng(images)
    image, text_id = random.integers(images, size=900), random.zipf(1.4, 900) % 500
    drawn = draw_queries(image, text_id, images, level, 3)
    positive, asked = images_by_text(image, text_id), images_by_text(*drawn)
    assert asked.keys() == positive.keys()
    for text, own in positive.items():
        negatives = len(own) if level == 1 else max(20, 5 * len(own))
        assert own <= asked[text] <= set(range(images))
        assert len(asked[text]) == min(len(own) + negatives, images)
    pairs = list(zip(*drawn, strict=True))
    assert pairs == sorted(set(pairs))
    assert np.array_equal(drawn, draw_queries(image, text_id, images, level, 3))
    if images > 1:
        assert not np.array_equal(drawn, draw_queries(image, text_id, images, level, 4))


@pytest.mark.parametrize("images", [30, 100])
def test_every_negative_image_is_as_likely(images):
    phrases, chance = 2000, 20 / (images - 1)
    asked, _ = draw_queries(np.zeros(phrases, np.int64), np.arange(phrases), images, 2, 0)
    spread = np.sqrt(phrases * chance * (1 - chance))
    assert np.abs(np.bincount(asked)[1:] - phrases * chance).max() < 5 * spread
