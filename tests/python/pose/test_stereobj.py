import numpy as np
import pytest

from naive import stereobj as naive
from twinbench import InputError
from twinbench.pose import evaluate_stereobj

AT_REST = np.eye(3, 4)


@pytest.fixture
def case(tmp_path):
    models, pred, gt = naive.random_case(0)
    return models, pred, gt, naive.write_models(tmp_path / "objects", models)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("protocol", "most"), [("published", 1024), ("strict", None)])
def test_every_kind_of_input_gives_the_naive_scores(tmp_path, seed, protocol, most):
    models, pred, gt = naive.random_case(seed)
    root = naive.write_root(tmp_path, models, gt)
    options = {"objects_dir": root / "objects", "protocol": protocol, "ycb_auc": True}
    expected = pytest.approx(naive.metrics(models, pred, gt, most), abs=1e-6)
    pred_file = naive.write_json(root / "pred.json", naive.nested(pred))
    gt_file = naive.write_json(root / "gt.json", naive.nested(gt))
    for inputs in [(pred, gt), (naive.nested(pred), gt_file), (pred_file, root)]:
        assert evaluate_stereobj(*inputs, **options).metrics == expected


def test_the_single_form_scores_its_class_alone_on_all_points(case):
    models, pred, gt, objects = case
    report = evaluate_stereobj(
        naive.nested(pred, only="hammer"), gt, objects_dir=objects, ycb_auc=1
    )
    own = {key: pose for key, pose in gt.items() if key[0] == "hammer"}
    assert report.metrics == pytest.approx(naive.metrics(models, pred, own), abs=1e-9)


@pytest.mark.parametrize(
    ("given", "meant"),
    [(["wrench"], ["wrench"]), ("none", []), ("all", ["wrench", "hammer", "tube_rack_1.5_2_ml"])],
)
def test_symmetric_replaces_the_benchmarks_list(case, given, meant):
    models, pred, gt, objects = case
    options = {"objects_dir": objects, "max_points": 30, "ycb_auc": True}
    report = evaluate_stereobj(pred, gt, symmetric=given, **options)
    assert report.metrics == pytest.approx(naive.metrics(models, pred, gt, 30, meant), abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_adds_is_at_most_add_and_a_rigid_motion_changes_neither(case, seed):
    _, pred, gt = naive.random_case(seed)
    motion = naive.random_poses(np.random.default_rng(seed), 1)[1][0]
    moved = [
        {key: motion @ np.vstack([pose, [0, 0, 0, 1]]) for key, pose in poses.items()}
        for poses in (pred, gt)
    ]
    errors = {}
    for symmetric in ("all", "none"):
        before, after = (
            evaluate_stereobj(*inputs, objects_dir=case[3], symmetric=symmetric).table("frames")
            for inputs in ((pred, gt), moved)
        )
        np.testing.assert_allclose(after["error"], before["error"], rtol=0, atol=1e-9)
        errors[symmetric] = before["error"]
    assert (errors["all"] <= errors["none"] + 1e-12).all()
    assert (errors["all"] < errors["none"]).any()


def test_the_signature_tells_apart_what_can_change_a_score(case, tmp_path):
    models, pred, gt, objects = case
    gt = {key: pose for key, pose in gt.items() if key[0] == "hammer"}
    first = next(iter(gt))
    reordered = naive.write_models(tmp_path / "other", {"hammer": models["hammer"][::-1]})

    def signature(pred=pred, gt=gt, objects_dir=objects, **options):
        return evaluate_stereobj(pred, gt, objects_dir=objects_dir, **options).signature

    different = [
        signature(),
        signature(naive.nested(pred, only="hammer")),
        signature(max_points=0),
        signature(symmetric=["hammer"]),
        signature(objects_dir=reordered),
        signature(gt={**gt, first: gt[first] + 1e-8}),
        signature(gt={**gt, ("hammer", "new", "0"): AT_REST}),
    ]
    assert len(set(different)) == len(different)
    assert signature(gt=dict(reversed(gt.items())), symmetric="none") == different[0]


def test_no_match_shows_both_sides(case):
    with pytest.raises(InputError, match=r"hammer/s/7, .* hammer/s/000007"):
        evaluate_stereobj(
            {("hammer", "s", "7"): AT_REST},
            {("wrench", "a", "1"): AT_REST, ("hammer", "s", "000007"): AT_REST},
            objects_dir=case[3],
        )


@pytest.mark.parametrize(
    "key", [("hammer", "s", 7.5), ("hammer", "s", True), (1, "s", "7"), ("hammer", "s"), "hammer"]
)
def test_names_in_memory_must_be_text_or_whole_numbers(case, key):
    with pytest.raises(InputError, match="as text"):
        evaluate_stereobj({key: AT_REST}, case[2], objects_dir=case[3])


def test_millimetres_are_noted_but_a_wild_pose_is_not(case):
    _, _, gt, objects = case
    scaled = {key: pose * [1, 1, 1, 1000] for key, pose in gt.items()}
    first = next(iter(gt))

    def notes(pred, gt):
        report = evaluate_stereobj(pred, gt, objects_dir=objects, max_points=10)
        return {note.code: note.count for note in report.notes if note.code != "next-to-nothing"}

    assert notes(scaled, gt) == {"millimetres": len(gt)}
    assert notes({**gt, first: scaled[first]}, gt) == {}
    assert notes(scaled, scaled) == {"millimetres": len(gt), "truth-millimetres": 3}


def test_an_error_on_the_threshold_is_no_hit_except_for_the_ycb_area(tmp_path):
    objects = naive.write_models(tmp_path, {"dot": np.zeros((1, 3))})
    shifted = np.column_stack([np.eye(3), [0.1, 0, 0]])
    key = "dot", "s", "0"
    report = evaluate_stereobj({key: shifted}, {key: AT_REST}, objects_dir=objects, ycb_auc=True)
    assert list(report.metrics.values()) == pytest.approx([0, 0, 0, 0, 100] * 2)
