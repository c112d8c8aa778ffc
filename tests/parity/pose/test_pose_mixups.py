"""Poses in another convention are named with their remedy, and weak ones draw no such note."""

import re

import numpy as np
import pytest

import twinbench
from naive import bop_inputs, stereobj
from naive import pose_systems as systems
from speed.pose_mixup_trials import CODES
from support.parity import assert_same_findings

TRUTH = systems.scattered(np.random.default_rng(0))
SOUND = systems.estimated(np.random.default_rng(1), TRUTH)
CYCLE = np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])


def saved(path, poses):
    return stereobj.write_json(path, stereobj.nested(systems.as_stereobj(poses)))


def stereobj_problems(matlab, folder, pred, truth=TRUTH):
    gt = None if truth is None else saved(folder / "gt.json", truth)
    findings = assert_same_findings(matlab, "stereobj", saved(folder / "pred.json", pred), gt)
    return {note.code: note.message for note in findings.problems}


def bop_problems(matlab, files, **options):
    findings = assert_same_findings(matlab, "bop", *files, errors="te", **options)
    return {note.code: note.message for note in findings.problems}


def following(advice, poses):
    """Do to the poses what a note says."""
    for step in advice.split("; then "):
        numbers = re.search(r"by (?:\[(.*)\]|([\d.]+\d))", step)
        if "invert" in step or "transpose" in step:
            poses = (systems.inverted if "invert" in step else systems.transposed)(poses)
        elif numbers[2]:
            poses = systems.scaled(poses, float(numbers[2]))
        else:
            matrix = np.array(numbers[1].replace(";", "").split(), float).reshape(3, 3)
            poses = matrix @ poses if "left" in step else systems.turned(poses, matrix)
    return poses


@pytest.mark.parametrize("seed", range(6))
def test_following_the_advice_undoes_any_convention(matlab, tmp_path, seed):
    rng = np.random.default_rng(seed)
    mirror = (-1) ** seed
    camera, turn = mirror * rng.choice(systems.TURNS, 2)
    form = (np.copy, systems.transposed, systems.inverted)[seed % 3]
    pred = form(systems.scaled(camera @ systems.turned(SOUND, turn), rng.choice([1, 10, 100])))
    problems = stereobj_problems(matlab, tmp_path, pred)
    assert list(problems) == ["pose-convention"]
    advice = problems["pose-convention"].split("To convert them, ")[1]
    np.testing.assert_allclose(following(advice, pred), SOUND, atol=1e-12)


@pytest.mark.parametrize(
    ("pred", "advice"),
    [
        (systems.OPENGL @ SOUND, "(x, -y, -z), as from OpenGL to OpenCV"),
        (systems.scaled(SOUND, 0.1), "them, multiply t by 10, from centimetres to millimetres."),
        (systems.scaled(TRUTH, 1 / 4), "them, multiply t by 4."),
        (systems.turned(SOUND, CYCLE), "R on the right by [0 0 1; 1 0 0; 0 1 0]."),
        (systems.for_one(SOUND, systems.scaled(SOUND, 1 / 25.4)), "object 5, multiply t by 25.4"),
    ],
    ids=["camera", "unit", "scale", "model", "one object"],
)
def test_bop_names_the_convention(matlab, tmp_path, pred, advice):
    files = bop_inputs.save(tmp_path, systems.bop_world(TRUTH, pred))
    problems = bop_problems(matlab, files)
    assert list(problems) == ["pose-convention"]
    assert advice in problems["pose-convention"]
    notes = twinbench.evaluate("bop", *files, errors="te").notes
    assert problems["pose-convention"] in [note.message for note in notes]


def test_places_alone_show_the_unit_of_round_objects(matlab, tmp_path):
    rotation = systems.rotations(np.random.default_rng(2), TRUTH.shape[:2])
    problems = stereobj_problems(matlab, tmp_path, systems.joined(rotation, TRUTH[..., 3] * 10))
    assert "multiply t by 0.1, from decimetres to metres." in problems["pose-convention"]


def test_a_turn_that_is_a_symmetry_is_no_mix_up(matlab, tmp_path):
    world = systems.bop_world(TRUTH, systems.turned(TRUTH, np.diag([-1, -1, 1])))
    assert list(bop_problems(matlab, bop_inputs.save(tmp_path, world))) == ["pose-convention"]
    world["objects"] = dict.fromkeys(systems.IDS, world["objects"][systems.IDS[-2]])
    assert bop_problems(matlab, bop_inputs.save(tmp_path, world)) == {}


@pytest.mark.parametrize("name", systems.MERELY_WEAK)
def test_a_weak_system_draws_no_mix_up(matlab, tmp_path, name):
    rng = np.random.default_rng(3)
    truth = systems.filmed(rng)
    pred = systems.MERELY_WEAK[name](rng, systems.estimated(rng, truth))
    assert not CODES & stereobj_problems(matlab, tmp_path, pred, truth).keys()


def test_objects_behind_the_camera_need_no_truth(matlab, tmp_path):
    pred = systems.OPENGL @ SOUND
    assert list(stereobj_problems(matlab, tmp_path, pred, None)) == ["behind-camera"]
    result = bop_inputs.save(tmp_path, systems.bop_world(TRUTH, pred[:1]))[0]
    assert bop_problems(matlab, [result])["behind-camera"].startswith("6 poses put")
    # Where the truth shares the convention, nothing is amiss.
    assert stereobj_problems(matlab, tmp_path, pred, systems.OPENGL @ TRUTH) == {}


def test_millimetres_on_both_sides(matlab, tmp_path):
    pred, truth = systems.scaled(SOUND, 1000), systems.scaled(TRUTH, 1000)
    assert list(stereobj_problems(matlab, tmp_path, pred, truth)) == ["millimetres"]


def test_a_model_in_metres(matlab, tmp_path):
    world = systems.bop_world(TRUTH[:1], TRUTH[:1])
    plate = bop_inputs.plate(diameter=0.1)
    world["objects"][5] = plate | {"points": plate["points"] / 1000}
    problems = bop_problems(matlab, bop_inputs.save(tmp_path, world))
    assert list(problems) == ["model-size"]
    assert "object 5 is 0.1 mm" in problems["model-size"]


def test_renumbered_objects(matlab, tmp_path):
    files = bop_inputs.save(tmp_path, systems.bop_world(TRUTH, SOUND, range(1, 7)))
    changes = [f"object {a} to object {b}" for a, b in enumerate(systems.IDS, 1) if a != b]
    assert ", ".join(changes) in bop_problems(matlab, files)["renumbered-objects"]
    problems = stereobj_problems(matlab, tmp_path, SOUND[:, [1, 2, 0, 3, 4, 5]])
    assert "blade_razor to hammer, hammer to tape_measure," in problems["renumbered-objects"]


@pytest.mark.parametrize(("count", "codes"), [(8, ["consecutive-ids"]), (15, [])])
def test_consecutive_ids_need_no_truth(matlab, tmp_path, count, codes):
    rows = [f"2,3,{k + 1},1,1 0 0 0 1 0 0 0 1,0 0 900,1\n" for k in range(count)]
    (result := tmp_path / "mine_lmo-test.csv").write_text("".join(rows))
    assert list(bop_problems(matlab, [result])) == codes


@pytest.mark.parametrize(
    ("pred", "ids"),
    [(SOUND[:0], systems.IDS), (SOUND * np.nan, systems.IDS), (SOUND[:1], range(20, 26))],
    ids=["no poses", "no finite pose", "no known id"],
)
def test_nothing_to_compare(matlab, tmp_path, pred, ids):
    files = bop_inputs.save(tmp_path, systems.bop_world(TRUTH, pred, ids))
    assert not CODES & bop_problems(matlab, files).keys()
