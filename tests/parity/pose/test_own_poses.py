"""StereOBJ-1M's scores from arrays, numbered frames and any unit equal those from files."""

import json
import pickle

import numpy as np
import pytest

import twinbench
from naive import stereobj as naive
from support.bridge import MatlabError
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
)

BAR = np.array([[-0.1, 0, 0], [0.1, 0, 0], [0, 0.02, 0]])
TRUTH = {("mug", 3, k): np.column_stack([np.eye(3), [0.01 * k, 0, 0.7]]) for k in range(4)}
# Frame k is off by 9 k mm, and 0.1 d is 20 mm.
PRED = {key: pose + np.eye(3, 4, 3) * 0.009 * key[2] for key, pose in TRUTH.items()}
OPTIONS = {"symmetric": "none", "models": {"mug": BAR}}


def named(poses):
    return {tuple(map(str, key)): pose for key, pose in poses.items()}


def scaled(poses, factor):
    return {key: pose * [1, 1, 1, factor] for key, pose in poses.items()}


def records(poses):
    fields = "class", "sequence", "frame", "pose"
    return [dict(zip(fields, (*key, pose), strict=True)) for key, pose in poses.items()]


def in_matlab(matlab, code, pred, gt, **options):
    pairs = [item for pair in options.items() for item in pair]
    matlab.run(f"p = [p{{:}}]; g = [g{{:}}]; {code}", p=records(pred), g=records(gt), o=pairs)
    return json.loads(matlab.get("twinbench.to_json(result)"))


def evaluate(matlab, pred, gt, **options):
    report = twinbench.evaluate("stereobj", pred, gt, **options)
    code = "result = twinbench.evaluate('stereobj', p, g, o{:});"
    assert_same_report(json.loads(report.to_json()), in_matlab(matlab, code, pred, gt, **options))
    return report


@pytest.fixture
def files(tmp_path):
    return [
        naive.write_json(tmp_path / name, naive.nested(named(poses)))
        for name, poses in {"pred.json": PRED, "gt.json": TRUTH}.items()
    ]


@pytest.mark.parametrize(("unit", "factor"), [("m", 1), ("cm", 100), ("mm", 1000)])
def test_equal_content_has_one_report(matlab, tmp_path, unit, factor):
    folder = naive.write_models(tmp_path / "metres", {"mug": BAR})
    plain = twinbench.evaluate(
        "stereobj", named(PRED), named(TRUTH), objects_dir=folder, symmetric="none"
    )
    assert plain.metrics["mug/acc@0.1d"] == 75
    assert plain.metrics["mug/auc@0.1m"] == pytest.approx((100 + 91 + 82 + 73) / 4)
    pred, truth = scaled(PRED, factor), scaled(TRUTH, factor)
    options = {"symmetric": "none", "models": {"mug": BAR * factor}, "unit": unit}
    expected = json.loads(plain.to_json())
    assert_same_report(expected, json.loads(evaluate(matlab, pred, truth, **options).to_json()))

    evaluator = twinbench.Evaluator("stereobj", truth, **options)
    evaluator.update(named(pred))
    evaluator.update({("mug", np.int64(3), 2.0): pred["mug", 3, 2]})
    evaluator = pickle.loads(pickle.dumps(evaluator))
    assert_same_report(expected, json.loads(evaluator.compute().to_json()))
    code = """
        evaluator = twinbench.Evaluator('stereobj', g, o{:});
        evaluator.update(p);
        [p(1:3).frame] = deal(-0, uint8(1), '2');
        evaluator.update(p);
        result = evaluator.compute();
    """
    assert_same_report(expected, in_matlab(matlab, code, pred, truth, **options))

    findings = twinbench.check("stereobj", pred, truth, **options)
    assert (findings.fit, findings.notes, findings.coverage["answered"]) == (True, (), 4)
    code = "result = twinbench.check('stereobj', p, g, o{:});"
    assert in_matlab(matlab, code, pred, truth, **options) == json.loads(findings.to_json())


def test_a_root_with_an_stl_model_in_millimetres(matlab, tmp_path):
    root = naive.write_root(tmp_path / "root", {}, named(scaled(TRUTH, 1000)))
    corners = "".join(f"vertex {x} {y} {z}\n" for x, y, z in BAR * 1000)
    facet = f"facet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\n"
    (root / "objects/mug.stl").write_text(f"solid\n{facet}{facet}endsolid\n")
    pred = naive.write_json(tmp_path / "pred.json", naive.nested(named(scaled(PRED, 1000))))
    report = assert_same_outcome(matlab, "stereobj", pred, root, unit="mm", symmetric="none")
    plain = twinbench.evaluate("stereobj", PRED, TRUTH, **OPTIONS)
    assert report.signature.replace("|split:val", "") == plain.signature
    assert report.metrics == pytest.approx(plain.metrics)
    assert assert_same_findings(matlab, "stereobj", pred, unit="mm").fit
    assert not assert_same_findings(matlab, "stereobj", pred).fit


def test_a_number_and_its_digits_are_one_name(matlab):
    report = evaluate(matlab, PRED | {("mug", "3", "3"): TRUTH["mug", 3, 3]}, TRUTH, **OPTIONS)
    assert report.metrics["mug/acc@0.1d"] == 100
    assert [(note.code, note.count) for note in report.notes] == [("repeated-names", 1)]
    nested = {"pred": {"mug": {3: {key[2]: pose for key, pose in PRED.items()}}}}
    assert twinbench.evaluate("stereobj", nested, TRUTH, **OPTIONS).metrics["mug/acc@0.1d"] == 75


def test_a_time_stamp_keeps_every_digit(matlab):
    given = "{bitshift(int64(1), 60) + int64(1), intmax('uint64'), 1e15, -4, 2^60, 0.5, true}"
    twin = matlab.get(f"twinbench.core.ids.id_texts({given})")
    ours = twinbench.core.ids.id_texts([2**60 + 1, 2**64 - 1, 1e15, -4, 2.0**60, 0.5, True])
    assert ours == twin == [*map(str, [2**60 + 1, 2**64 - 1, 10**15, -4]), 2.0**60, 0.5, True]


def test_poses_converted_twice_are_noted(matlab):
    options = {"symmetric": "none", "models": {"mug": BAR * 1000}, "unit": "mm"}
    assert [n.code for n in evaluate(matlab, PRED, TRUTH, **options).notes] == ["truth-too-near"]


def test_advice_on_units_starts_from_the_given_one(matlab):
    shifts = np.random.default_rng(0).uniform([-30, -30, 50], [30, 30, 90], (40, 3))
    truth = {("mug", 0, k): np.column_stack([np.eye(3), t]) for k, t in enumerate(shifts)}
    report = evaluate(matlab, scaled(truth, 10), truth, models={"mug": BAR * 100}, unit="cm")
    assert "by 0.1, from millimetres to centimetres" in " ".join(n.message for n in report.notes)


def test_evaluators_in_two_units_are_not_merged(matlab):
    other = OPTIONS | {"models": {"mug": BAR * 1000}, "unit": "mm"}
    evaluator = twinbench.Evaluator("stereobj", scaled(TRUTH, 1000), **other)
    with pytest.raises(twinbench.InputError, match="same benchmark and options"):
        evaluator.merge(twinbench.Evaluator("stereobj", TRUTH, **OPTIONS))
    code = """
        evaluator = twinbench.Evaluator('stereobj', g, o{:}, 'unit', 'mm');
        evaluator.merge(twinbench.Evaluator('stereobj', g, o{:}));
    """
    with pytest.raises(MatlabError, match="same benchmark and options"):
        in_matlab(matlab, code, PRED, TRUTH, **OPTIONS)


def test_an_evaluator_keeps_its_own_copy_of_a_model():
    points = BAR.copy()
    evaluator = twinbench.Evaluator("stereobj", TRUTH, models={"mug": points})
    points *= 100
    evaluator.update(PRED)
    assert evaluator.compute().metrics["mug/acc@0.1d"] == 75


def test_a_map_may_hold_models_that_are_not_scored(matlab):
    code = """
        models = containers.Map({'mug', 'cup.2'}, {o{2}, []});
        result = twinbench.evaluate('stereobj', p, g, 'models', models, 'symmetric', 'cup.2');
    """
    assert in_matlab(matlab, code, PRED, TRUTH, points=BAR)["metrics"]["mug/acc@0.1d"] == 75


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"models": {"cup": BAR}}, "stereobj:objects"),
        ({"models": {"mug": BAR}, "objects_dir": "models"}, "stereobj:objects"),
        ({"models": {"mug": BAR}, "symmetric": "cup"}, "options:value"),
        ({"models": {"mug": BAR[:, :2]}}, "pose:points"),
        ({"models": {"mug": BAR * np.nan}}, "pose:points"),
        ({"models": {"mug": "mug.stl"}}, "pose:points"),
        ({"models": BAR}, "options:value"),
        ({"models": {}}, "options:value"),
    ],
)
def test_faulty_models_are_refused(matlab, files, options, cause):
    assert_same_refusal(matlab, "stereobj", *files, cause, **options)
