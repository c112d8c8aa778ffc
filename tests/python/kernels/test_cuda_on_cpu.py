"""The CUDA source and its Python launcher, with the CPU standing in for CuPy and the GPU."""

import ctypes
import os
import subprocess
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from naive import distances as naive
from support import CHECKOUT
from twinbench import InputError, pose
from twinbench.kernels import backends, cuda

SCENES, CLOUDS = naive.scenes(), naive.clouds()


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("cuda") / "kernels.so"
    flags = ["-std=c++20", "-O1", "-ffp-contract=off", "-shared", "-fPIC", "-pthread"]
    source = Path(__file__).with_name("cuda_on_cpu.cpp")
    compiler = os.environ.get("CXX", "c++")
    subprocess.run(
        [compiler, *flags, "-I", CHECKOUT / "shared/native", source, "-o", path], check=True
    )
    return ctypes.CDLL(str(path))


@pytest.fixture
def cupy(library, monkeypatch):
    def launch(name, grid, block, arguments):
        words = [ctypes.c_int64(a.ctypes.data if a.ndim else a) for a in arguments]
        addresses = (ctypes.c_void_p * len(words))(*map(ctypes.addressof, words))
        getattr(library, f"launch_{name}")(*grid, *block, addresses)

    stand_in = SimpleNamespace(
        asarray=np.array,
        asnumpy=np.array,
        empty=np.empty,
        cuda=SimpleNamespace(is_available=lambda: True),
        RawModule=lambda **_: SimpleNamespace(get_function=lambda name: partial(launch, name)),
    )
    monkeypatch.setattr(cuda, "_cupy", lambda: stand_in)
    monkeypatch.setattr(cuda, "_module", cuda._module.__wrapped__)
    monkeypatch.setattr(cuda, "obstacle", cuda.obstacle.__wrapped__)
    # Small enough that the scenes take several launches, each of several frames.
    monkeypatch.setattr(cuda, "_QUERIES_PER_LAUNCH", 1000)
    return stand_in


@pytest.mark.usefixtures("cupy")
@pytest.mark.parametrize("scene", SCENES)
def test_errors_are_those_of_portable(monkeypatch, scene):
    monkeypatch.setattr(cuda, "obstacle", lambda: "")
    for measure in (pose.add, pose.adds):
        on_gpu, portable = (partial(measure, backend=name) for name in ("cuda", "portable"))
        naive.assert_measures(on_gpu, portable, SCENES[scene])


@pytest.mark.usefixtures("cupy")
@pytest.mark.parametrize("cloud", CLOUDS)
def test_nearest_is_that_of_the_whole_matrix(monkeypatch, cloud):
    monkeypatch.setattr(cuda, "obstacle", lambda: "")
    monkeypatch.setattr(cuda, "_QUERIES_PER_LAUNCH", 300)
    naive.assert_nearest(*CLOUDS[cloud], *pose.nearest(*CLOUDS[cloud], backend="cuda"))


@pytest.mark.usefixtures("cupy")
def test_auto_trusts_only_a_gpu_that_agrees(monkeypatch):
    choose = partial(backends.choose, "auto", None, backends.BACKENDS, repays_gpu=True)
    assert choose().backend == "cuda"
    honest = cuda.mean_nearest
    monkeypatch.setattr(cuda, "mean_nearest", lambda *scene: honest(*scene) + 1e-9)
    assert choose().backend == "native"


def test_asking_for_a_missing_gpu_is_an_error(cupy):
    cupy.cuda.is_available = lambda: False
    with pytest.raises(InputError, match="no NVIDIA GPU"):
        pose.adds(*SCENES["plain"], backend="cuda")
