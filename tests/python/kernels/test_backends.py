"""Choosing a back end, and installing without a compiler."""

import os
import subprocess
import sys

import pytest

from support import CHECKOUT
from twinbench import InputError
from twinbench._doctor import doctor
from twinbench._kernels import backends

ALL, CPU = backends.BACKENDS, ("native", "portable")


@pytest.mark.parametrize(
    ("wanted", "offered", "broken", "repays_gpu", "chosen"),
    [
        ("auto", ALL, [], True, "cuda"),
        ("auto", ALL, [], False, "native"),
        ("auto", ALL, ["cuda"], True, "native"),
        ("auto", ALL, ["cuda", "native"], True, "portable"),
        ("cuda", ALL, [], False, "cuda"),
        ("cuda", CPU, ["cuda"], False, "native"),
        ("cuda", CPU, ["native"], False, "portable"),
        ("native", ("portable",), ["native"], False, "portable"),
        ("Portable", ALL, [], True, "portable"),
    ],
)
def test_the_next_one_down(monkeypatch, wanted, offered, broken, repays_gpu, chosen):
    monkeypatch.setattr(backends, "obstacle", lambda name: "Broken." * (name in broken))
    monkeypatch.setenv("TWINBENCH_BACKEND", wanted)
    assert backends.choose(None, 3, offered, repays_gpu=repays_gpu) == backends.Choice(chosen, 3)


@pytest.mark.parametrize("wanted", ["native", "cuda"])
def test_a_named_back_end_must_work(monkeypatch, wanted):
    monkeypatch.setattr(backends, "obstacle", lambda name: "Get one." * (name == wanted))
    with pytest.raises(InputError, match=f"The {wanted} back end cannot be used. Get one."):
        backends.choose(wanted, None, ALL)


def test_the_doctor_names_the_instruction_set():
    assert f"native    yes  {backends.native().simd()}" in doctor().splitlines()


def test_without_a_compiler_the_package_installs_and_measures(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path, CHECKOUT]
    subprocess.run(install, env=os.environ | {"CXX": "false"}, capture_output=True, check=True)
    assert not list(tmp_path.glob("_twinbench_native*"))
    code = """if True:
        import sys
        sys.modules["_twinbench_native"] = None  # The one in the tests' own environment.
        from twinbench import _doctor, pose
        from twinbench._kernels import cuda
        print(cuda.SOURCE.is_file(), cuda.SOURCE)
        print(pose.nearest([[0, 0], [9, 9]], [[3, 4]])[1], _doctor.doctor())
        pose.nearest([[0, 0]], [[3, 4]], backend="native")
    """
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "TWINBENCH_BACKEND": "auto"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=False
    )
    assert done.stdout.startswith(f"True {tmp_path.resolve()}"), done.stderr
    assert "[5.]" in done.stdout
    assert "native    no   The extension was not built." in done.stdout
    assert "InputError: The native back end cannot be used." in done.stderr
