import json
import os
import pickle

import pytest

import twinbench
from support.command import run_twinbench

INSTANCES = {
    "images": [{"id": 5, "file_name": "a.jpg", "width": 64, "height": 48}],
    "annotations": [{"id": 8, "bbox": [1, 2, 3, 4.5]}, {"id": 9, "bbox": [0, 0, 9, 9]}],
}


def reference(ann_id=8, split="val", sent_ids=(3,)):
    sentences = [{"sent_id": k, "sent": f"cup {k}"} for k in sent_ids]
    return {"ann_id": ann_id, "image_id": 5, "split": split, "sentences": sentences}


def saved(folder, data):
    (folder / "refs(unc).p").write_bytes(data)
    (folder / "instances.json").write_text(json.dumps(INSTANCES))
    return folder / "refs(unc).p", folder / "instances.json", folder / "out"


def test_the_command_writes_records_that_score(tmp_path):
    data = pickle.dumps([reference(sent_ids=(4, 3)), reference(9, "testA", [7])], protocol=0)
    # Python 2 wrote text as bytes, which need not be ASCII.
    refs, _, out = saved(tmp_path, data.replace(b"Vcup 4\n", b"S'caf\\xe9'\n"))
    done = run_twinbench("grounding", "convert", refs, "--output", out)
    assert done.stdout.splitlines() == [str(out / "val.jsonl"), str(out / "testA.jsonl")]
    shared = {"bbox": [1, 2, 4, 6.5], "image": "a.jpg", "width": 64, "height": 48}
    assert [*map(json.loads, (out / "val.jsonl").read_bytes().splitlines())] == [
        {"id": 4, "sent": "café", **shared},
        {"id": 3, "sent": "cup 3", **shared},
    ]
    report = twinbench.grounding.evaluate_refcoco({7: "[0, 0, 9, 9]"}, out / "testA.jsonl")
    assert report.metrics["mean_iou"] == 1


def test_nothing_in_a_pickle_is_run(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(twinbench.InputError, match="mkdir, which was not loaded"):
        twinbench.grounding.convert_refcoco(*saved(tmp_path, pickle.dumps([MakesFolder()])))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a pickle"),
        (b'{"images": []}', "not a pickle"),
        ({}, "must have a list"),
        ([], "no sentences"),
        ([reference(), reference(split="../up", sent_ids=[1])], "reference 2 .* needs a split"),
        ([reference(ann_id=1)], "annotation 1 of image 5"),
        ([reference(), reference(9)], "repeats the sent_id 3"),
        ([reference(sent_ids=[None])], "needs a list of sentences"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(tmp_path, content, words):
    paths = saved(tmp_path, content if isinstance(content, bytes) else pickle.dumps(content))
    with pytest.raises(twinbench.InputError, match=words) as raised:
        twinbench.grounding.convert_refcoco(*paths)
    assert raised.value.identifier == "twinbench:refcoco:refs"
    assert not paths[2].exists()
