"""The formats and scales of predicted boxes, by arithmetic and alike in both languages."""

from dataclasses import asdict

import numpy as np
import pytest

from twinbench.kit import box_options

KIT = "twinbench.kit.box_options."
SIZE, FRAME = np.array([[200.0, 101]]), np.array([[50.0, 202]])

# The box from (50, 0) to (150, 101), as corners. In the square, 49 rows lie above the image.
SCALED = {
    "pixels": [50, 0, 150, 101],
    "unit": [0.25, 0, 0.75, 1],
    "thousand": [250, 0, 750, 1000],
    "grid999": [249.75, 0, 749.25, 999],
    "frame": [12.5, 0, 37.5, 202],
    "unit-square": [0.25, 49 / 200, 0.75, 0.75],
}
FORMATS = {
    "xyxy": lambda a, b, c, d: [a, b, c, d],
    "xywh": lambda a, b, c, d: [a, b, c - a, d - b],
    "cxcywh": lambda a, b, c, d: [(a + c) / 2, (b + d) / 2, c - a, d - b],
    "yxyx": lambda a, b, c, d: [b, a, d, c],
}


@pytest.mark.parametrize("box_scale", box_options.SCALES)
def test_each_way_to_write_a_box(matlab, box_scale):
    for box_format in box_options.FORMATS:
        numbers = np.array([FORMATS[box_format](*SCALED[box_scale])], float)
        written = box_options.Written(numbers, box_format, box_scale, SIZE, FRAME)
        for name, expected in (("as_corners", [50, 0, 150, 101]), ("as_sized", [50, 0, 100, 101])):
            boxes = getattr(box_options, name)(written)
            np.testing.assert_allclose(boxes, [expected], atol=1e-12)
            assert matlab.call(KIT + name, asdict(written)).tolist() == boxes.tolist()


def test_sizes_in_pixels_are_not_rounded_by_a_detour(matlab):
    written = box_options.Written(np.array([[0.1, 0.1, 0.2, 0.2]]), "xywh", "pixels", SIZE, FRAME)
    assert box_options.as_sized(written).tolist() == [[0.1, 0.1, 0.2, 0.2]]
    assert matlab.call(KIT + "as_sized", asdict(written)).tolist() == [[0.1, 0.1, 0.2, 0.2]]


@pytest.mark.parametrize("box_scale", box_options.SCALES)
def test_single_precision_is_kept_at_each_step(matlab, box_scale):
    corners = np.random.default_rng(0).uniform(0, 999, (50, 4)).astype(np.float32)
    size, frame = (np.repeat(one, 50, axis=0) for one in (SIZE, FRAME))
    found = box_options.in_pixels(corners, box_scale, size, frame)
    twin = matlab.call(KIT + "in_pixels", corners, box_scale, size, frame)
    assert found.dtype == twin.dtype == np.float32
    assert found.tolist() == twin.tolist()
    if box_scale == "grid999":
        assert found[:, 1].tolist() == [
            y / np.float32(999) * np.float32(101) for y in corners[:, 1]
        ]
