"""Choosing a back end."""

import json

import pytest

from twinbench import InputError, evaluate
from twinbench.kernels import backends
from twinbench.kernels.doctor import doctor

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


def test_reading_json_needs_no_extension(monkeypatch, tmp_path):
    monkeypatch.setattr(backends, "obstacle", lambda name: "Get one." * (name == "native"))
    box = {"image_id": 1, "bbox": [0, 0, 9, 9], "score": 1}
    pred = tmp_path / "pred.json"
    pred.write_text(json.dumps([box]))
    gt = {"images": [{"id": 1, "file_name": "a.png"}], "annotations": [box]}
    assert evaluate("tablebank", pred, gt, backend="native").metrics["f1"] == 1


def test_the_doctor_names_the_instruction_set():
    assert f"native    yes  {backends.native().simd()}" in doctor().splitlines()
