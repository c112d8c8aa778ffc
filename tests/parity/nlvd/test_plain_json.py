"""Annotations that are scanned straight into columns give what the general loaders give."""

import json
import random
from dataclasses import asdict

import numpy as np
import pytest

from support import MatlabError
from support.variations import mutated
from twinbench import InputError, Run
from twinbench.scorers.nlvd.plain_json import scan_annotations
from twinbench.scorers.nlvd.reading import read_truth

BOX = {"x": -2, "y": 4.5, "width": 10, "height": 20}
REGIONS = json.dumps(
    {
        "im2rid": {"8": [503, 501, 999], "7": [502], "0": []},
        "rid2r": {
            "502": BOX | {"phrase_id": 3},
            "501": {"phrase_id": 12, "more": [1, {"a": None}]} | BOX,
            "503": BOX | {"phrase_id": 12, "x": 0},
        },
        "tid2p": {"12": 'a "café" .', "3": "a cup .", "5": None},
    }
)
QUERIES = json.dumps({"7": [12, 3, 3], "9": [3], "8": [12, 5], "0": []})
# Whether the scan still reads the files, and what is changed in them.
CHANGES = [
    (True, "", ""),
    (True, "[502]", "[502.0]"),
    (True, '"x": 0', '\r\n"x": 1e2'),
    (False, "[502]", "502"),
    (False, "[502]", '["502"]'),
    (False, "[502]", "[502,]"),
    (False, "[12, 5]", "[12, 5.5]"),
    (False, "[12, 5]", "[12, 4294967296]"),
    (False, '"9":', '"09":'),
    (False, '"9":', '"7":'),
    (False, '"503":', '"502":'),
    (False, '"phrase_id": 3', '"categ_id": 3'),
    (False, '"phrase_id": 3', '"phrase_id": 3.5'),
    (False, '"x": 0', '"x": true'),
    (False, '"tid2p"', '"other"'),
    (False, '{"im2rid"', '\ufeff{"im2rid"'),
]
READ = """
run = twinbench.core.Run.of('nlvd', 'level', 1, 'backend', backend);
is_scanned = ~isempty(twinbench.scorers.nlvd.plain_json.scan_annotations(folder, run));
truth = twinbench.scorers.nlvd.reading.read_truth(folder, run);
found = {truth.images, truth.asked, truth.repeats, truth.positive, truth.boxes, truth.order};
phrases = twinbench.scorers.nlvd.truth.phrases_of(truth, [3; 4; 5; 12]);
"""


def write(folder, regions, queries):
    (folder / "test_region_description.json").write_bytes(regions)
    (folder / "level1_im2p.json").write_bytes(queries)


def outcome(folder, backend):
    run = Run.of("nlvd", level=1, backend=backend)
    try:
        truth = read_truth(folder, run)
    except InputError as error:
        return f"{error.identifier}: {error}"
    notes = [note.message for note in run.notes.worded(run.entry, frozenset())]
    return asdict(truth) | {"phrases": truth.phrases(), "notes": notes}


def is_scanned(folder):
    return scan_annotations(folder, Run.of("nlvd", level=1, backend="native")) is not None


@pytest.mark.parametrize(("is_plain", "old", "new"), CHANGES)
def test_each_back_end_and_language_reads_the_same(matlab, tmp_path, is_plain, old, new):
    write(tmp_path, *(text.replace(old, new).encode() for text in (REGIONS, QUERIES)))
    expected = outcome(tmp_path, "portable")
    assert is_scanned(tmp_path) == is_plain
    np.testing.assert_equal(outcome(tmp_path, "native"), expected)
    if isinstance(expected, str):
        with pytest.raises(MatlabError) as caught:
            matlab.run(READ, folder=tmp_path, backend="native")
        assert expected.startswith(caught.value.identifier)
        return
    matlab.run(READ, folder=tmp_path, backend="native")
    assert matlab.get("is_scanned") == is_plain
    names = "images", "asked", "repeats", "positive", "boxes", "order"
    for name, theirs in zip(names, matlab.get("found"), strict=True):
        np.testing.assert_equal(np.ravel(theirs), np.ravel(expected[name]), name)
    assert matlab.get("phrases") == ["a cup .", "", "", 'a "café" .']


def test_damaged_files_are_read_or_refused_alike(tmp_path):
    rng, scanned = random.Random(0), 0
    for _ in range(200):
        files, damaged = [REGIONS.encode(), QUERIES.encode()], rng.randrange(2)
        files[damaged] = mutated(files[damaged], rng)
        write(tmp_path, *files)
        scanned += is_scanned(tmp_path)
        np.testing.assert_equal(outcome(tmp_path, "native"), outcome(tmp_path, "portable"))
    assert scanned > 10, "some of them should still be plain"
