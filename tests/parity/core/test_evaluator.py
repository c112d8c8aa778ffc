import json
import pickle
import shutil

import numpy as np
import pytest

import twinbench
from support import FIXTURES
from support.bridge import MatlabError
from support.parity import assert_same_report

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"
FIRST = {2: [[0, 0, 9, 9, 0.9]], 10: [[20, 20, 29, 25, 0.8]]}
SECOND = {2: [[49, 49, 59, 59, 0.85], [0, 0, 9, 9, 0.7]]}


class Tensor:
    """What the evaluator needs of a CPU tensor, which hashes by identity."""

    def __init__(self, values):
        self.values = np.array(values)

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __float__(self):
        return float(self.values)


def test_merged_workers_with_a_repeat_equal_the_file(matlab, tmp_path):
    gt = shutil.copytree(GT, tmp_path / "gt")
    one, other = (twinbench.Evaluator("nlvd", gt, level=0) for _ in range(2))
    matlab.run(
        "[one, other] = deal(twinbench.Evaluator(a{:}), twinbench.Evaluator(a{:}));",
        a=["nlvd", gt, "level", 0],
    )
    shutil.rmtree(gt)

    buffer = Tensor(SECOND[2])
    one.update({Tensor(2): {Tensor(2): buffer}})
    buffer.values[:] = 0
    one.update({})
    one.update({np.int64(1): FIRST})
    other.update({"1": FIRST})
    one.merge(pickle.loads(pickle.dumps(other)))
    matlab.run(
        """
        first = struct('image_id', 1, 'text_ids', [2 10], ...
                       'boxes_and_scores', {{[1 1 10 10 0.9], [21 21 30 26 0.8]}});
        one.update(struct('boxes_and_scores', {{[50 50 60 60 0.85; 1 1 10 10 0.7]}}, ...
                          'text_ids', 2, 'image_id', int32(2)));
        one.update(first([]));
        one.update(first);
        other.update(first);
        one.merge(other);
        """
    )
    for protocol in ("published", "strict"):
        expected = twinbench.evaluate("nlvd", PRED, GT, protocol=protocol)
        assert one.compute(protocol) == expected
        twin = matlab.get(f"twinbench.to_json(one.compute('{protocol}'))")
        assert_same_report(json.loads(expected.to_json()), json.loads(twin))


@pytest.mark.parametrize(("order", "expected"), [([1, 2], 1 / 3), ([2, 1], 1 / 2 / 3)])
def test_ties_fall_in_the_order_of_the_splits(matlab, tmp_path, order, expected):
    gt = shutil.copytree(GT, tmp_path / "gt")
    (gt / "subset_splits.json").write_text(json.dumps({"test": [*order, 3]}))
    evaluator = twinbench.Evaluator("nlvd", gt, level=0)
    evaluator.update({2: {2: [50, 50, 60, 60, 0.5]}, 1: {2: [0, 0, 9, 9, 0.5], 10: []}})
    assert evaluator.compute().metrics["gAP@0.5"] == pytest.approx(expected)
    matlab.run(
        """
        evaluator = twinbench.Evaluator('nlvd', gt, 'level', 0);
        evaluator.update(struct('image_id', {2, 1}, 'text_ids', {2, [2 10]}, 'boxes_and_scores', ...
                                {{[51 51 61 61 0.5]}, {[1 1 10 10 0.5], []}}));
        report = evaluator.compute();
        """,
        gt=gt,
    )
    assert matlab.get("report.metrics('gAP@0.5')") == pytest.approx(expected)


def test_pairs_keep_the_repeats_that_a_level_0_file_has():
    evaluator = twinbench.Evaluator("nlvd", GT, level=0)
    evaluator.update({1: zip([2, 2, 10], [FIRST[2], FIRST[2], []], strict=True)})
    assert evaluator.compute().metrics["acc@0.5"] == pytest.approx(2 / 3)
    assert evaluator.compute("strict").metrics["acc@0.5"] == pytest.approx(1 / 4)


def test_a_refused_batch_stores_nothing_and_reset_forgets():
    evaluator = twinbench.Evaluator("nlvd", GT, level=0)
    evaluator.update({1: FIRST})
    before = evaluator.compute()
    for batch in ({2: SECOND, "x": FIRST}, {2.5: SECOND}, [FIRST]):
        with pytest.raises(twinbench.InputError):
            evaluator.update(batch)
    assert evaluator.compute() == before
    evaluator.reset()
    with pytest.raises(twinbench.InputError, match="call update first"):
        evaluator.compute()


def test_other_options_do_not_merge(matlab):
    with pytest.raises(twinbench.InputError, match="same benchmark and options"):
        twinbench.Evaluator("nlvd", GT, level=0).merge(twinbench.Evaluator("nlvd", GT, level=1))
    with pytest.raises(MatlabError, match="same benchmark and options"):
        matlab.run(
            "e = twinbench.Evaluator('nlvd', gt, 'level', 0);"
            "e.merge(twinbench.Evaluator('nlvd', gt, 'level', 1));",
            gt=GT,
        )


def test_matlab_refuses_to_merge_batches_with_other_fields(matlab):
    with pytest.raises(MatlabError) as raised:
        matlab.run(
            "e = twinbench.Evaluator('nlvd', gt, 'level', 0);"
            "f = twinbench.Evaluator('nlvd', gt, 'level', 0);"
            "b = struct('image_id', 1, 'text_ids', 1, 'boxes_and_scores', {{[1, 1, 9, 9, 1]}});"
            "e.update(b); b.epoch = 2; f.update(b); e.merge(f);",
            gt=GT,
        )
    assert "same fields" in str(raised.value)
