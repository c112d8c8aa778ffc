import json

import numpy as np
import pytest

import twinbench
from naive import nlvd as naive
from support import FIXTURES
from support.command import run_twinbench
from support.parity import assert_same_findings, assert_same_outcome

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"
MIXUPS = {"swapped-axes", "sizes-as-corners", "unit-coordinates", "off-by-one"}


def counts(notes):
    return {note.code: note.count for note in notes}


def test_a_complete_file_is_fit_and_one_that_skips_an_image_is_not(matlab, tmp_path):
    whole = tmp_path / "level_0.txt"
    whole.write_text(PRED.read_text() + "3:\n\t9: [5, 5, 6, 6, 0.1]\n")
    assert assert_same_findings(matlab, "nlvd", whole, GT).fit
    assert run_twinbench("check", "nlvd", whole, "--gt", GT).returncode == 0

    findings = assert_same_findings(matlab, "nlvd", PRED, GT)
    assert counts(findings.problems) == {"missing-images": 1}
    assert findings.coverage == {"unit": "image", "answered": 2, "total": 3}
    done = run_twinbench("check", "nlvd", PRED, "--gt", GT)
    assert (done.returncode, done.stdout) == (2, matlab.run("disp(findings)"))


def test_a_file_is_checked_without_labels(matlab):
    findings = assert_same_findings(matlab, "nlvd", PRED)
    assert (findings.fit, findings.coverage["answered"], findings.coverage["total"]) == (
        True,
        2,
        None,
    )
    assert run_twinbench("check", "nlvd", PRED, "--json").stdout == findings.to_json() + "\n"


def test_every_malformed_line_is_counted_and_the_first_are_placed(matlab, tmp_path):
    file = tmp_path / "level_0.txt"
    file.write_text("one:\n\t2: [1, 1, 9, 9, 1]\n2:\n" + "\t2: [1, 1]\n\t2: [1, 1, 9, 9, 1]\n" * 24)
    [problem] = assert_same_findings(matlab, "nlvd", file).problems
    places = problem.message.splitlines()
    assert (problem.count, len(places), places[-1]) == (25, 21, "and 5 more")
    assert [place.split("line ")[1][:2] for place in places[:3]] == ["1:", "4:", "6:"]


def test_a_check_gives_up_on_a_file_of_another_kind(matlab, tmp_path):
    (tmp_path / "results.txt").write_text('"image": 1,\n' * 50_000)
    assert counts(assert_same_findings(matlab, "nlvd", tmp_path / "results.txt").problems) == {
        "twinbench:limit:faults": 1,
        "twinbench:nlvd:resultLine": 1000,
    }


def scene(rng, count=300):
    """Return annotations with one wide region an image, and their true boxes."""
    corner, size = rng.integers(0, 300, (count, 2)), rng.integers(20, [120, 300], (count, 2))
    records = (
        dict(zip(["y", "x", "height", "width"], row, strict=True), phrase_id=1)
        for row in np.hstack([corner, size]).tolist()
    )
    truth = {"im2rid": {k: [k] for k in range(count)}, "rid2r": dict(enumerate(records))}
    truth = json.loads(json.dumps(truth | {"tid2p": {}, "level1": {}}))
    return truth, np.hstack([corner + 1, corner + size])


def written(folder, truth, boxes):
    blocks = [(image, [(1, [[*box, 0.5]])]) for image, box in enumerate(boxes.tolist())]
    return naive.write_case(folder, truth, blocks, 0)


@pytest.mark.parametrize(
    ("code", "noise", "change"),
    [
        ("swapped-axes", 8, lambda boxes: boxes[:, [1, 0, 3, 2]]),
        (
            "sizes-as-corners",
            8,
            lambda boxes: np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]]),
        ),
        ("unit-coordinates", 8, lambda boxes: boxes.clip(0) / 640),
        ("off-by-one", 0, lambda boxes: boxes - 1),
        ("off-by-one", 0, lambda boxes: boxes + 1),
    ],
)
def test_a_mixup_is_noted_and_not_corrected(matlab, tmp_path, code, noise, change):
    rng = np.random.default_rng(0)
    truth, true = scene(rng)
    file = written(tmp_path, truth, change(true + rng.integers(-noise, noise + 1, true.shape)))
    report = assert_same_outcome(matlab, "nlvd", file, tmp_path)
    assert counts(report.notes).keys() & MIXUPS == {code}
    assert report.metrics["iou_mean"] < 0.99
    assert code in counts(assert_same_findings(matlab, "nlvd", file, tmp_path).problems)


@pytest.mark.parametrize("seed", range(10))
def test_a_sound_submission_has_no_mixup_however_weak(tmp_path, seed):
    rng = np.random.default_rng(seed)
    truth, true = scene(rng, count=[20, 2000][seed % 2])
    guesses = np.sort(rng.integers(1, 500, (len(true), 2, 2)), axis=1).reshape(-1, 4)
    displaced = true + np.tile(rng.integers(-60, 61, (len(true), 2)), 2)
    # The tall constant box would do better mirrored, but only by luck.
    tall = np.tile([150, 150, 380, 240], (len(true), 1))
    for boxes in (true, true + rng.integers(-2, 3, true.shape), displaced, guesses, tall):
        findings = twinbench.check("nlvd", written(tmp_path, truth, boxes), tmp_path)
        assert counts(findings.problems).keys() <= {"next-to-nothing"}
