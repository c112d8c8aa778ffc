"""An evaluator's predictions stay its own, and meet no other ground truth."""

import array
import json
import pickle
from collections import UserList, deque
from types import SimpleNamespace

import numpy as np
import pytest

import twinbench
from support.bridge import MatlabError
from support.parity import assert_same_report
from support.samples import SAMPLES, Sample
from twinbench.engine.values import are_identical, snapshot

BOX = [10.0, 10.0, 50.0, 50.0]


def truth(*lefts, ids=(1, 2)):
    """Two pages, each with a table of the size of BOX."""
    pages = list(zip(ids, lefts, strict=True))
    return {
        "images": [{"id": k} for k, _ in pages],
        "annotations": [{"image_id": k, "bbox": [left, 10, 40, 40]} for k, left in pages],
    }


def two_evaluators(matlab, tmp_path, ours, theirs):
    """Return one that has answered page 1 and one for page 2; MATLAB has them as e1 and e2."""
    evaluators = []
    for k, content in enumerate((ours, theirs), 1):
        (gt := tmp_path / f"gt{k}.json").write_text(json.dumps(content))
        evaluators.append(twinbench.Evaluator("tablebank", gt))
        evaluators[-1].update({k: ([BOX], [1])})
        matlab.run(
            f"e{k} = twinbench.Evaluator('tablebank', gt);"
            f"e{k}.update(struct('image_id', {k}, 'boxes', box, 'scores', 1));",
            gt=gt,
            box=np.array(BOX),
        )
    return evaluators


@pytest.mark.parametrize(
    "theirs", [truth(10, 11), truth(10, 10, ids=(2, 3)), truth(0, 0, ids=(8, 9))]
)
def test_other_truths_do_not_merge(matlab, tmp_path, theirs):
    one, other = two_evaluators(matlab, tmp_path, truth(10, 10), theirs)
    with pytest.raises(twinbench.InputError, match="different ground truths") as ours:
        one.merge(other)
    with pytest.raises(MatlabError) as twin:
        matlab.run("e1.merge(e2);")
    assert (twin.value.identifier, twin.value.message) == (ours.value.identifier, str(ours.value))
    assert one.compute("strict").metrics["recall"] == 1 / 2
    assert matlab.get("e1.compute('strict').metrics('recall')") == 1 / 2


def test_the_same_truth_in_another_file_and_order_merges(matlab, tmp_path):
    one, other = two_evaluators(matlab, tmp_path, truth(10, 10), truth(10, 10, ids=(2, 1)))
    one.merge(other)
    matlab.run("e1.merge(e2);")
    assert one.compute("strict").metrics["recall"] == 1
    assert matlab.get("e1.compute('strict').metrics('recall')") == 1


def test_an_item_that_is_replaced_by_other_answers_is_noted(matlab, tmp_path):
    one, other = two_evaluators(matlab, tmp_path, truth(10, 10), truth(10, 10))
    matlab.run("page = @(id, box) struct('image_id', id, 'boxes', box, 'scores', 1);")

    def replaced():
        report = one.compute("strict")
        twin = json.loads(matlab.get("twinbench.to_json(e1.compute('strict'))"))
        assert_same_report(json.loads(report.to_json()), twin)
        assert report.metrics["precision"] == 1
        return [
            (note.count, note.message) for note in report.notes if note.code == "replaced-items"
        ]

    one.update({1: ([BOX], [1])})
    matlab.run("e1.update(page(1, box));")
    assert replaced() == []

    # What is replaced counts for nothing, not even as set aside.
    other.update({2: ([[np.nan] * 4], [1]), "2": ([BOX], [1])})
    one.merge(other)
    matlab.run("e2.update([page(2, nan(1, 4)), page(2, box)]); e1.merge(e2);")
    [(count, message)] = replaced()
    assert count == 1
    assert "only the last counts; it is 2." in message

    one.reset()
    one.update({2: ([BOX], [1])})
    matlab.run("e1.reset(); e1.update(page(2, box));")
    assert replaced() == []


@pytest.mark.parametrize("name", SAMPLES)
def test_a_pickled_truth_is_known_again_without_a_fingerprint(tmp_path, name):
    sample = Sample.copied(name, tmp_path)
    settled = twinbench.evaluate(sample.benchmark, **sample.given).options
    given = {key: value for key, value in (settled | sample.given).items() if key != "pred"}
    one, other = (twinbench.Evaluator(sample.benchmark, **given) for _ in range(2))
    assert are_identical(one._run.truth(), pickle.loads(pickle.dumps(other))._run.truth())


@pytest.mark.parametrize(
    "container",
    [
        deque,
        UserList,
        lambda row: array.array("d", row),
        lambda row: memoryview(np.array(row)),
        lambda row: np.array(row, object),
    ],
)
def test_a_container_may_be_filled_again(container):
    evaluator = twinbench.Evaluator("tablebank", truth(10, 10))
    evaluator.update({1: (boxes := deque([row := container(BOX)]), [1])})
    row[0] = 30.0
    boxes.clear()
    assert evaluator.compute("strict").metrics["recall"] == 1 / 2


def test_a_copy_shares_nothing_and_keeps_a_mask():
    row, held = [1], np.empty(1, object)
    held[0] = row
    given = [held, SimpleNamespace(row=row), {"a": row}.values(), bytearray(b"a"), {1}]
    copied = snapshot(given)
    for each in (row, *given[3:]):
        each.clear()
    assert [copied[0][0], copied[1].row, *copied[2:]] == [[1], [1], [[1]], b"a", {1}]
    assert snapshot(np.ma.array([1, 2], mask=[0, 1])).tolist() == [1, None]


def test_matlab_copies_a_map(matlab, tmp_path):
    two_evaluators(matlab, tmp_path, truth(10, 10), truth(10, 10))
    matlab.run(
        """
        warning('off', 'Octave:classdef-to-struct', 'local');
        [filled, blank] = deal(containers.Map('a', 1), containers.Map());
        e1.reset();
        e1.update(struct('image_id', 1, 'boxes', box, 'scores', 1, 'more', {{filled, blank}}));
        filled('a') = 2;
        blank('a') = 2;
        inside = struct(e1);
        [filled, blank] = inside.batches{1}.more{:};
        """
    )
    assert (matlab.get("filled('a')"), matlab.get("blank.isKey('a')")) == (1, False)
