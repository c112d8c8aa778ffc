"""The search for a format and scale of boxes: what it finds, and whom it leaves alone."""

from dataclasses import asdict

import numpy as np
import pytest

from speed import box_mixup_trials as trials
from twinbench.kit import box_formats
from twinbench.kit.box_mixups import find_reading

CALL = "twinbench.kit.box_mixups.find_reading"


def found_in_both(matlab, numbers, of, box_format="xyxy"):
    ours = trials.search(numbers, of, box_format)
    sizes = of.size if of.has_sizes else None
    theirs = matlab.call(CALL, numbers, of.item, of.true, of.item, box_format, sizes, of.image)
    assert isinstance(theirs, dict) == (ours is not None)
    for key, value in asdict(ours).items() if ours else ():
        assert np.ravel(theirs[key]).tolist() == pytest.approx(np.ravel(value).tolist()), key
    return ours


def written(seed, scale, box_format, kind="photos", sizes="known", count=80, **quality):
    rng = np.random.default_rng(seed)
    of = trials.scene(rng, count, kind, sizes)
    boxes = trials.SCALES[scale](trials.detector(rng, of, **quality), np.tile(of.size, 2))
    return trials.FORMATS[box_format](boxes), of


def test_each_format_is_read_as_its_writer_meant(matlab):
    boxes = np.array([[10.0, 20, 110, 90], [3, 1, 4, 9]])
    assert box_formats.names() == list(trials.FORMATS)
    for name, write in trials.FORMATS.items():
        theirs = matlab.call("twinbench.kit.box_formats.as_corners", write(boxes), name)
        assert box_formats.as_corners(write(boxes), name).tolist() == boxes.tolist()
        assert theirs.tolist() == boxes.tolist()


@pytest.mark.parametrize(
    ("scale", "box_format", "box_scale", "basis", "multiplier"),
    [
        ("pixels", "yxwh", "pixels", "pixels", 1),
        ("0 to 1", "cxcywh", "unit", "image", 1),
        ("0 to 1000", "yxyx", "thousand", "image", 1 / 1000),
        ("resized to 320 x 320", "xywh", "frame", "image", 1 / 320),
        ("longer side 1600", "xxyy", "frame", "long_side", 1 / 1600),
        ("shorter side 256", "yxhw", "frame", "short_side", 1 / 256),
        ("padded square of 416", "cycxhw", "frame", "square", 1 / 416),
        ("another DPI", "xyxy", "frame", "pixels", 72 / 200),
        ("scaled and moved", "yyxx", "padded", "pixels", 2),
        ("flipped y", "xyhw", "pixels", "pixels", 1),
    ],
)
def test_a_format_and_a_scale_are_found_together(
    matlab, scale, box_format, box_scale, basis, multiplier
):
    found = found_in_both(matlab, *written(0, scale, box_format, "pages"))
    assert (found.box_format, found.box_scale, found.basis) == (box_format, box_scale, basis)
    assert found.scale == pytest.approx([multiplier] * 2, rel=0.01)
    assert found.offset == pytest.approx([-180, -80] if box_scale == "padded" else [0, 0], abs=4)
    assert (found.is_flipped, found.hits, found.total) == (scale == "flipped y", 80, 80)


def test_a_system_that_is_right_one_time_in_four_shows_its_scale(matlab):
    found = found_in_both(matlab, *written(1, "another DPI", "xywh", count=400, right=0.25))
    assert found.box_format == "xywh"
    assert found.factor == pytest.approx([72 / 200] * 2, rel=0.01)


@pytest.mark.parametrize("kind", ["photos", "pages"])
def test_each_image_may_have_a_scale_of_its_own(matlab, kind):
    numbers, of = written(2, "pixels", "xywh", kind, "unknown", noise=0.01)
    scales = np.random.default_rng(3).uniform(0.2, 3, (len(numbers), 1))[of.image]
    found = found_in_both(matlab, numbers * scales, of)
    assert (found.box_format, found.basis, found.hits) == ("xywh", "each_image", 80)


def test_a_small_scale_shows_though_most_boxes_hit_loosely(matlab):
    numbers, of = written(3, "pixels", "xyxy", "pages", "same", noise=0.01)
    found = found_in_both(matlab, numbers * [1.3, 1, 1.3, 1], of)
    assert found.least > 0.5
    assert found.scale == pytest.approx([1 / 1.3, 1], rel=0.01)


def test_a_flipped_axis_shows_the_height_without_sizes(matlab):
    numbers, of = written(4, "flipped y", "xyxy", sizes="same", noise=0)
    found = found_in_both(matlab, numbers, of._replace(has_sizes=False))
    assert (found.is_flipped, found.offset) == (True, pytest.approx((0, -480), abs=1e-6))


def test_a_format_that_was_converted_as_corners_is_named(matlab):
    numbers, of = written(5, "pixels", "cxcywh")
    found = found_in_both(matlab, trials.FORMATS["xywh"](numbers), of, "xywh")
    assert (found.box_format, found.is_converted) == ("cxcywh", True)


def test_useless_numbers_and_sizes_cost_only_their_own_boxes(matlab):
    numbers, of = written(6, "resized to 320 x 320", "xyxy")
    numbers[:4] = [[np.nan, 0, 1, 1], [1e308, -1e308, np.inf, 0], [0, 0, 0, 0], [5, 5, 5, 5]]
    of.size[4:7] = [[0, 0], [np.nan, 5], [-1, np.inf]]
    found = found_in_both(matlab, numbers, of)
    assert (found.basis, found.hits, found.total) == ("image", 73, 78)


def test_items_may_be_shifted_so_that_none_meets_its_own(matlab):
    numbers, of = written(7, "another DPI", "xyxy")
    arguments = numbers, 2 * of.item - 1, of.true, 2 * of.item, "xyxy", None, None
    assert find_reading(*arguments) is None
    assert not matlab.call(CALL, *arguments).size
    assert find_reading(*arguments, [1]).shift == matlab.call(CALL, *arguments, 1)["shift"] == 1


@pytest.mark.parametrize("name", trials.WEAK)
def test_a_sound_system_is_left_alone(matlab, name):
    rng = np.random.default_rng(list(trials.WEAK).index(name))
    for count, kind, sizes in [(300, "photos", "known"), (40, "pages", "same")]:
        of = trials.scene(rng, count, kind, sizes)
        assert trials.search(trials.WEAK[name](rng, of), of) is None
    of = trials.scene(rng, 100, "pages", "unknown")
    assert found_in_both(matlab, trials.WEAK[name](rng, of), of) is None


def test_a_box_that_only_follows_the_page_is_not_fitted_to_the_usual_table(matlab):
    of = trials.scene(np.random.default_rng(9), 600, "pages", "unknown")
    for share in (0.05, 0.1, 0.15):
        middle = np.tile(of.size, 2) * [share, share, 1 - share, 1 - share]
        assert trials.search(middle, of) is None
    assert found_in_both(matlab, middle, of) is None


def test_one_box_on_a_cluster_of_true_boxes_is_one_piece_of_luck(matlab):
    rng = np.random.default_rng(8)
    of = trials.scene(rng, 4, "photos", "same")
    image = np.repeat(np.arange(4), 30)
    true = trials.jittered(rng, of.true[image], 0.03)
    of = trials.Scene(true, np.arange(120), image, of.size[image], True)
    numbers = np.array([true[0] / 2, [0, 0, 5, 5], [0, 0, 9, 9], [600, 0, 640, 9]])[image]
    assert found_in_both(matlab, numbers, of) is None
