"""Images and gzip as MATLAB reads them. The mocks do what MathWorks documents for IMREAD."""

import gzip
import random

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from support.as_matlab import as_matlab
from support.bridge import MatlabError
from twinbench.tables import correct_boxes

# Each image has a MAT file beside it, with its planes and its colour type.
IMREAD = """
function [pixels, palette, alpha] = imread(path)
    stored = load([path, '.mat']);
    [pixels, palette, alpha] = deal(stored.planes, [], []);
    if endsWith(path, '.jpeg') && strcmp(stored.kind, 'CMYK')
        error('JPEG images with CMYK colorspace are not currently supported.');
    elseif endsWith(path, '.png')
        [pixels, alpha] = deal(pixels(:, :, 1:end - 1), pixels(:, :, end));
        if nargout < 3
            pixels = uint8(double(pixels) .* double(alpha) / 255);
        end
    end
end
"""
IMFINFO = """
function header = imfinfo(path)
    stored = load([path, '.mat']);
    header = struct('Height', size(stored.planes, 1), 'Width', size(stored.planes, 2), ...
                    'ColorType', stored.kind);
end
"""
# The ink, the paper and the colour type. The paper is wholly transparent where it can be.
PAGES = {
    "RGBA": ((9, 9, 9, 255), (250, 250, 250, 0), "truecolor"),
    "LA": ((9, 255), (250, 0), "grayscale"),
    "CMYK": ((0, 0, 0, 250), (5, 5, 5, 0), "CMYK"),
}
BOX, FRAME = np.array([[15.0, 5, 105, 75]]), [[20, 10, 100, 70]]


@pytest.fixture(scope="module")
def mocked(tmp_path_factory):
    with as_matlab(tmp_path_factory.mktemp("mocks"), imread=IMREAD, imfinfo=IMFINFO) as bridge:
        yield bridge


def save_page(folder, mode, kind):
    ink, paper, colour_type = PAGES[mode]
    planes = np.full((90, 120, len(ink)), paper, np.uint8)
    planes[[10, 70], 20:101] = planes[10:71, [20, 100]] = ink
    Image.frombytes(mode, (120, 90), planes.tobytes()).save(path := folder / f"page.{kind}")
    savemat(f"{path}.mat", {"planes": planes, "kind": colour_type})
    return path


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("RGBA", "png"), ("LA", "png"), ("RGBA", "tiff"), ("LA", "tiff"), ("CMYK", "tiff")],
)
def test_transparency_and_inks_change_no_box(matlab, mocked, tmp_path, mode, kind):
    path = save_page(tmp_path, mode, kind)
    assert correct_boxes(BOX, path, protocol="strict").tolist() == FRAME
    for bridge in (matlab, mocked):
        twin = bridge.call("twinbench.tables.correct_boxes", BOX, path, "protocol", "strict")
        assert twin.tolist() == FRAME


def test_a_cmyk_jpeg_is_not_called_damaged(mocked, tmp_path):
    path = save_page(tmp_path, "CMYK", "jpeg")
    with pytest.raises(MatlabError, match=r"file:cmyk.*Save it as grey or RGB"):
        mocked.call("twinbench.tables.correct_boxes", BOX, path, "protocol", "strict")


@pytest.mark.parametrize("backend", ["portable", "native"])
def test_slow_unpacking_is_announced(mocked, backend):
    content = random.Random(0).randbytes(2**22)
    mocked.run("setenv('TWINBENCH_BACKEND', backend);", backend=backend)
    code = "out = twinbench.formats.compression.inflate_gzip(data, 'f');"
    said = mocked.run(code, data=gzip.compress(content, 0))
    assert ("Unpacking f without a MEX file" in said) == (backend == "portable")
    assert mocked.get("out").tobytes() == content
