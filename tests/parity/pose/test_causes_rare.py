"""The causes that only BOP's rules have, crowded scenes, and poses over their pictures."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from PIL import Image

import twinbench
from naive import stereobj
from naive.bop_inputs import CAMERA, HALF_TURN, crowded, image_of, plate, pose_of, save
from support.parity import assert_same_outcome, assert_same_tables

TABLES = ["causes", "worst", "shapes", "drawn_facts", "signed_errors", "errors"]


def one_plate(model, pred, depth=None, others=()):
    return {
        "objects": {1: model},
        "images": {(1, 1): image_of([(1, pose_of(), 1), *others], depth)},
        "targets": [(1, 1, 1, 1)],
        "rows": [(1, 1, 1, 1, pred, 1)],
    }


def in_both(matlab, *given, **options):
    report = assert_same_outcome(matlab, *given, **options)
    assert_same_tables(matlab, report, TABLES, 1e-7)
    return report


def mended(report):
    return dict(zip(report.table("causes")["cause"], report.table("causes")["mended"], strict=True))


def test_a_quirk_that_fails_a_right_pose_is_a_cause(matlab, tmp_path):
    turn = HALF_TURN + np.outer([300, 0, 0, 0], [0, 0, 0, 1])
    model = plate(150, symmetries_discrete=[turn.ravel().tolist()])
    files = save(tmp_path, one_plate(model, pose_of(7) @ turn))
    # The shift of 7 mm fails the first of ten thresholds, and that is not the quirk's doing.
    assert mended(in_both(matlab, "bop", *files, errors="mssd")) == {"far origin": 0.9}
    strict = twinbench.evaluate("bop", *files, errors="mssd", protocol="strict")
    assert mended(strict) == {"lateral": 1}
    # ADD forgives no symmetry.
    assert mended(twinbench.evaluate("bop", *files, errors="add")) == {"flip": 1}


@pytest.mark.parametrize(
    ("error", "pred", "cause"),
    [
        ("re", pose_of(z=1100, degrees=(0, 0, 8)), "rotation"),
        ("te", pose_of(z=1060, degrees=(0, 0, 90)), "depth"),
        ("rete", pose_of(z=1040, degrees=(0, 0, 8)), "rotation"),
        ("mspd", pose_of(20, z=1060), "lateral"),
    ],
)
def test_only_what_the_error_minds_is_blamed(matlab, tmp_path, error, pred, cause):
    files = save(tmp_path, one_plate(plate(), pred))
    given = {"errors": error, "protocol": "strict", "im_width": 640}
    evaluate = twinbench.evaluate if error == "re" else partial(in_both, matlab)
    assert mended(evaluate("bop", *files, **given)) == {cause: 1}
    assert cause not in mended(twinbench.evaluate("bop", *files, errors="mssd"))


@pytest.mark.parametrize(
    ("pred", "others", "cause"),
    [
        # The plate's radius is 50 mm, and each of these is 20 mm off in the image.
        (pose_of(20, degrees=(0, 0, 90)), [], "rotation"),
        (pose_of(50, z=2500, degrees=(0, 0, 90)), [], "elsewhere"),
        (pose_of(20, degrees=(0, 0, 90)), [(7, pose_of(18, z=800), 1)], "another object"),
        (pose_of(20), [(7, pose_of(18, z=800), 1)], "lateral"),
    ],
)
def test_a_turned_estimate_is_sooner_a_gross_miss(matlab, tmp_path, pred, others, cause):
    files = save(tmp_path, one_plate(plate(), pred, others=others))
    evaluate = twinbench.evaluate if cause in ("rotation", "lateral") else partial(in_both, matlab)
    assert mended(evaluate("bop", *files, errors="mssd")) == {cause: 1}


@pytest.mark.parametrize(("wall", "z", "cause"), [(500, 1000, "unseen"), (2000, 1030, "depth")])
def test_vsd_is_measured_anew(matlab, tmp_path, wall, z, cause):
    depth = np.full((480, 640), wall, np.uint16)
    files = save(tmp_path, one_plate(plate(), pose_of(z=z), depth), "mine_lm-test.csv")
    report = in_both(matlab, "bop", *files)
    assert (report.table("causes")["metric"], mended(report)) == (["ar"], {cause: 1})
    assert_same_tables(matlab, report, ["by_object"])
    assert report.table("by_object")["name"] == ["ape"]


def test_the_other_object_needs_no_target_or_model(matlab, tmp_path):
    world = one_plate(plate(), pose_of(300, z=1500), others=[(7, pose_of(200), 1)])
    report = in_both(matlab, "bop", *save(tmp_path, world), errors="mssd")
    assert report.table("worst")["caption"] == ["The estimate of obj1 lies on obj7."]
    assert report.table("by_object")["another_object"].tolist() == [1]


@pytest.mark.parametrize(("x", "cause"), [(205, "another object"), (235, "elsewhere")])
def test_beside_a_thin_object_is_not_on_it(tmp_path, x, cause):
    # Nearly edge-on to the camera, the other plate covers little of the circle about it.
    world = one_plate(plate(), pose_of(x), others=[(1, pose_of(200, degrees=(0, -80, 0)), 0.5)])
    assert mended(twinbench.evaluate("bop", *save(tmp_path, world), errors="mssd")) == {cause: 1}


@pytest.mark.parametrize(
    "options",
    [
        {"errors": "adi", "n_top": 1},
        {"task": "detection", "protocol": "strict"},
    ],
)
def test_crowded_scenes_lose_no_point_without_a_cause(matlab, tmp_path, options):
    for seed in range(2):
        files = save(tmp_path / str(seed), crowded(seed, 2))
        given = options | {"im_width": 80, "max_sym_disc_step": 0.5}
        given["targets_file"] = files[1] / "test_targets_bop19.json"
        report = (twinbench.evaluate if seed else partial(in_both, matlab))("bop", *files, **given)
        causes = report.table("causes")
        score = report.metrics[causes["metric"][0]]
        assert causes["mended"] - causes["regained"] == pytest.approx(score)
        assert score < causes["mended"].max() <= 1 + 1e-12


def corners_on_picture(report, role):
    shapes = report.table("shapes")
    rows = shapes["shape"] == shapes["shape"][shapes["role"].index(role)]
    return {*zip(shapes["x"][rows].round(6), shapes["y"][rows].round(6), strict=True)}


def assert_drawn_over(report, picture):
    """The plate is 80 by 60 mm, the focal length 500, and the poses 1 m and 1.25 m away."""
    assert report.table("worst")["picture"] == [str(picture)]
    for role, (x, y) in (("truth", (20, 15)), ("prediction", (16, 12))):
        expected = {(320.5 + i * x, 240.5 + j * y) for i in (-1, 1) for j in (-1, 1)}
        assert corners_on_picture(report, role) == expected
    # The view from above stands beside a square of 96 pixels, a fifth of the picture's height.
    # That is centred on the outlines and their axes, which reach from y = 225.5 to 260.5.
    shapes = report.table("shapes")
    assert corners_on_picture(report, "context") == {*product((272.5, 368.5), (195, 291))}
    assert shapes["x"][np.array(shapes["kind"]) == "panel"].min() == pytest.approx(368.5)


def test_bop_draws_over_a_picture_that_can_be_read(matlab, tmp_path):
    files = save(tmp_path, one_plate(plate(), pose_of(z=1250)))
    picture = files[1] / "test/000001/gray/000001.png"
    picture.parent.mkdir()
    Image.new("L", (640, 480), 99).save(picture)
    assert_drawn_over(in_both(matlab, "bop", *files, errors="mssd"), picture)
    picture.write_text("damaged")
    assert in_both(matlab, "bop", *files, errors="mssd").table("worst")["picture"] == [""]


def test_stereobj_draws_over_the_left_picture(matlab, tmp_path):
    key, root = ("hammer", "s", "000001"), tmp_path / "root"
    stereobj.write_root(root, {"hammer": plate()["points"] / 1000}, {key: pose_of(z=1)})
    pred = stereobj.write_json(tmp_path / "pred.json", stereobj.nested({key: pose_of(z=1.25)}))
    Image.new("RGB", (1280, 480), "grey").save(root / "s/000001.jpg")
    projection = np.column_stack([CAMERA, np.zeros(3)]).tolist()
    stereobj.write_json(root / "camera.json", {"left": {"P": projection}})
    assert_drawn_over(in_both(matlab, "stereobj", pred, root), root / "s/000001.jpg")
    stereobj.write_json(root / "camera.json", {"left": [1]})
    assert in_both(matlab, "stereobj", pred, root).table("worst")["picture"] == [""]
