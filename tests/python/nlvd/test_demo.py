"""The synthetic sample and the Python demo."""

import shutil
import subprocess
import sys

from support import CHECKOUT

SAMPLE = CHECKOUT / "shared" / "sample" / "nlvd"


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


def test_the_generator_reproduces_the_sample(tmp_path):
    python("tools/make_nlvd_sample.py", tmp_path, cwd=CHECKOUT).check_returncode()
    assert files_in(tmp_path) == files_in(SAMPLE / "annotations" / "vg_v1")


def test_the_demo_leaves_a_root_as_it_was(tmp_path):
    root = shutil.copytree(SAMPLE, tmp_path / "root")
    (root / "results/vg_v1/demo").mkdir(parents=True)
    (root / "results/vg_v1/demo/level_0.txt").write_text("mine")
    before = files_in(tmp_path)
    done = python(CHECKOUT / "python" / "demo.py", "--root", "root", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "nlvd|protocol:strict|level:2" in done.stdout
    assert files_in(tmp_path) == before


def test_the_sample_never_stands_in_for_missing_data(tmp_path):
    done = python("demo.py", tmp_path, cwd=CHECKOUT / "python")
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: There is no annotation folder {tmp_path}")
