"""Which benchmarks CI scores on both back ends."""

import pytest

import list_benchmarks
from support import CHECKOUT

PYTHON_KERNEL = "from twinbench.kernels import fast"
MATLAB_KERNEL = "twinbench.kernels.fast(x);"


@pytest.mark.parametrize(
    ("in_python", "in_matlab", "expected"),
    [
        (PYTHON_KERNEL, "", True),
        ("", MATLAB_KERNEL, True),
        ("", f"% See also {MATLAB_KERNEL}", False),
        ("from twinbench.kernels.backends import core_count", "", False),
        ("from twinbench import _files", "twinbench.internal.read(x);", False),
    ],
)
def test_kernels_are_found_through_a_benchmarks_own_code(tmp_path, in_python, in_matlab, expected):
    files = {
        "python/twinbench/toy/_steps.py": "from twinbench.toy._part import work",
        "python/twinbench/toy/_part.py": in_python,
        "python/twinbench/_files.py": PYTHON_KERNEL,
        "python/twinbench/_kernels/fast.py": "from twinbench.kernels.backends import choose",
        "matlab/+twinbench/+toy/score.m": "twinbench.family.part(x);",
        "matlab/+twinbench/+family/part.m": in_matlab,
        "matlab/+twinbench/+internal/read.m": MATLAB_KERNEL,
        "matlab/+twinbench/+kernels/fast.m": "twinbench.kernels.backends.choose('fast', {});",
    }
    for name, code in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(code, encoding="utf-8")
    entry = {"python": "twinbench.toy._steps", "matlab": "twinbench.toy"}
    assert list_benchmarks.has_kernels(entry, tmp_path) == expected


def test_the_pose_benchmark_has_kernels():
    assert list_benchmarks.has_kernels(list_benchmarks.entries(CHECKOUT)["stereobj"], CHECKOUT)
