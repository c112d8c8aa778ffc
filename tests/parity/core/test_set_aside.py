"""One bad item costs that item alone, by every way in. The benchmark is this test's own."""

import json
import pickle

import numpy as np
import pytest

import twinbench
from support.bridge import MatlabError
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

ENTRY = {
    **dict.fromkeys(["name", "title", "version", "pred", "gt"], "guesses"),
    **{"python": "guesses.py", "matlab": "guesses.m", "unit": "guess", "headline": ["right"]},
}
# A value is set aside in reading if it is negative or over 100, and in scoring if it is 13.
PYTHON = """
from types import SimpleNamespace
import numpy as np
from twinbench import Scored
from twinbench.formats import records

def read_truth(gt, run):
    given = records.read(gt, "guess", run)
    ids, value = given.texts("id"), given.matrix("value", 2)[:, 0]
    run.set_aside("guesses:small", value < 0, lambda k: f"{ids[k]} is small.")
    run.set_aside("guesses:large", value > 100, lambda k: f"{ids[k]} is large.")
    return dict(zip(ids, value))

def read(pred, run):
    given = read_truth(pred, run)
    truth = run.truth() or given
    answered = np.array([name in given for name in truth])
    value = np.array([given.get(name, -1) for name in truth])
    return SimpleNamespace(ids=[*truth], truth=[*truth.values()], value=value, answered=answered)

def fingerprint(data):
    return [data.ids, data.truth]

def score(data, run):
    run.set_aside("guesses:unlucky", data.value == 13, lambda k: f"{data.ids[k]} is unlucky.")
    right = data.value == data.truth
    return Scored(item=data.ids, score=right, parts={"right": right})

def reduce(sums, run):
    return {"right": sums["right"] / sums["count"]}
"""
MATLAB = """
classdef guesses
    methods (Static)
        function truth = read_truth(gt, run)
            given = twinbench.formats.records.read(gt, 'guess', run);
            [ids, value] = deal(given.texts('id'), given.matrix('value', 2));
            run.set_aside('guesses:small', value(:, 1) < 0, @(k) [ids{k}, ' is small.']);
            run.set_aside('guesses:large', value(:, 1) > 100, @(k) [ids{k}, ' is large.']);
            truth = struct('ids', {ids}, 'truth', value(:, 1));
        end
        function data = read(pred, run)
            given = guesses.read_truth(pred, run);
            data = run.truth();
            if isempty(data)
                data = given;
            end
            [data.answered, place] = ismember(data.ids, given.ids);
            values = [-1; given.truth];
            data.value = values(place + 1);
        end
        function parts = fingerprint(data)
            parts = {data.ids, data.truth};
        end
        function scored = score(data, run)
            run.set_aside('guesses:unlucky', data.value == 13, @(k) [data.ids{k}, ' is unlucky.']);
            right = double(data.value == data.truth);
            scored = struct('item', {data.ids}, 'score', right, 'parts', struct('right', right));
        end
        function metrics = reduce(sums, ~)
            metrics = {'right', sums.right ./ sums.count};
        end
    end
end
"""
TRUTH = [1, 2, 3, 4, 5, 6]
GUESSES = [1, -2, 300, -4, 13, 6]


@pytest.fixture(scope="module")
def write(tmp_path_factory, matlab):
    """Register the benchmark, and return a function that saves values as a file of it."""
    folder = tmp_path_factory.mktemp("guesses")
    for suffix, text in {"json": json.dumps(ENTRY), "py": PYTHON, "m": MATLAB}.items():
        (folder / f"guesses.{suffix}").write_text(text)

    def saved(values):
        path = tmp_path_factory.mktemp("values") / "values.json"
        records = [{"id": f"g{k}", "value": [value, 0]} for k, value in enumerate(values)]
        path.write_text(json.dumps(records))
        return path

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TWINBENCH_PATH", str(folder / "guesses.json"))
        matlab.call("twinbench.register", folder / "guesses.json")
        yield saved
    matlab.close()  # A new process forgets the benchmark.


def test_a_score_counts_them_and_quotes_the_first_of_each_cause(matlab, write):
    report = assert_same_outcome(matlab, "guesses", write(GUESSES), write(TRUTH))
    assert report.metrics == {"right": 2 / 6}
    [note] = report.notes
    assert (note.code, note.count) == ("set-aside", 4)
    assert note.message.endswith(" g2 is large. g1 is small. g4 is unlucky.")


def test_a_lone_bad_item_scores_0(matlab, write):
    report = assert_same_outcome(matlab, "guesses", write([-1]), write([1]))
    assert report.metrics == {"right": 0}
    assert report.notes[0].message.startswith("1 predicted item could not be used, and earns ")


@pytest.mark.parametrize("has_labels", [True, False])
def test_a_check_lists_them(matlab, write, has_labels):
    gt = write(TRUTH) if has_labels else None
    findings = assert_same_findings(matlab, "guesses", write(GUESSES), gt)
    assert [(problem.code, problem.message) for problem in findings.problems] == [
        ("twinbench:guesses:large", "g2 is large."),
        ("twinbench:guesses:small", "g1 is small.\ng3 is small."),
    ]


def test_a_check_finds_those_that_only_scoring_meets(matlab, write):
    findings = assert_same_findings(matlab, "guesses", write([1, 13]), write([1, 2]))
    assert [(problem.code, problem.count) for problem in findings.problems] == [("set-aside", 1)]


def test_a_bad_true_item_is_an_error(matlab, write):
    assert_same_refusal(matlab, "guesses", write(TRUTH), gt := write(GUESSES), "guesses:small")
    with pytest.raises(twinbench.InputError, match="g1 is small"):
        twinbench.Evaluator("guesses", gt)
    with pytest.raises(MatlabError, match="g1 is small"):
        matlab.call("twinbench.Evaluator", "guesses", gt)


def test_merged_evaluators_give_the_files_report_each_time(matlab, write):
    gt = write(TRUTH)
    expected = twinbench.evaluate("guesses", write(GUESSES), gt)
    both = [twinbench.Evaluator("guesses", gt) for _ in range(2)]
    matlab.run("e = {twinbench.Evaluator(a{:}), twinbench.Evaluator(a{:})};", a=["guesses", gt])

    def update(side, name, value):
        both[side].update({name: {"value": [value, 0]}})
        batch = {"id": name, "value": np.array([value, 0.0])}
        matlab.run(f"one = e{{{side + 1}}}; one.update(batch);", batch=batch)

    for k in [5, 4, 3, 2, 1, 1, 0]:
        update(k % 2, f"g{k}", GUESSES[k])
    both[0].merge(pickle.loads(pickle.dumps(both[1])))
    matlab.run("one = e{1}; one.merge(e{2});")
    for _ in range(2):
        assert both[0].compute() == pickle.loads(pickle.dumps(both[0])).compute() == expected
        twin = matlab.get("twinbench.to_json(one.compute())")
        assert json.loads(twin) == json.loads(expected.to_json())


def test_a_sweep_ranks_the_file_and_shows_the_note(matlab, write):
    inputs = ["guesses", [write(GUESSES), write(TRUTH)], write(TRUTH)]
    ranking = twinbench.sweep(*inputs, threads=1)
    assert [[note["count"] for note in row["notes"]] for row in ranking.rows] == [[], [4]]
    matlab.run("r = twinbench.sweep(a{:});", a=inputs)
    assert json.loads(matlab.get("twinbench.to_json(r)")) == json.loads(ranking.to_json())
