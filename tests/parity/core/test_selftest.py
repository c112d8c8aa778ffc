"""twinbench.selftest passes a sound installation, and names what is wrong with another."""

import json
import shutil

import pytest

from support import CHECKOUT, Matlab
from support.bridge import MatlabError


def test_the_interpreter_passes_every_probe(matlab):
    report = matlab.run("twinbench.selftest('interpreter');")
    assert "FAIL" not in report
    for line in ("ok    UTF-32LE", "ok    ids from field names", "ok    inflate speed: native"):
        assert line in report
    with pytest.raises(MatlabError, match="interpreter, scores, demo"):
        matlab.run("twinbench.selftest('all of it');")


def test_each_kind_of_fault_is_named_and_the_rest_goes_on(tmp_path):
    shutil.copytree(CHECKOUT / "matlab", tmp_path / "matlab")
    for part in ("catalog", "fixtures/selftest", "fixtures/nlvd-api"):
        shutil.copytree(CHECKOUT / "shared" / part, tmp_path / "shared" / part)
    (tmp_path / "shared/native/mex").mkdir(parents=True)
    fixtures, demos = tmp_path / "shared/fixtures", tmp_path / "matlab/+twinbench/+demos"
    shutil.copy(fixtures / "selftest/float.tif", fixtures / "selftest/depth.tif")
    shutil.rmtree(demos)
    demos.mkdir()
    (demos / "broken.m").write_text("function broken(~, ~)\nerror('a:b', 'It broke.');\nend\n")
    for name in ("metric", "note", "sound"):
        case = shutil.copytree(CHECKOUT / "shared/fixtures/teds/quirks", fixtures / "teds" / name)
        golden = json.loads((case / "expected.json").read_bytes())
        (expect,) = golden["expect"] = [e for e in golden["expect"] if e["protocol"] == "strict"]
        expect["metrics"][0]["value"] += 1e-9 * (name == "metric")
        expect["notes"] += [{"code": "other", "count": 1}] * (name == "note")
        (case / "expected.json").write_text(json.dumps(golden))

    own = Matlab(tmp_path)
    try:
        own.run("rmpath(old); addpath(new);", old=CHECKOUT / "matlab", new=tmp_path / "matlab")
        report = own.run("failed = twinbench.selftest();")
        assert own.get("failed") == 4
        with pytest.raises(MatlabError, match="selftest:failed"):
            own.run("twinbench.selftest('demo');")
    finally:
        own.close()
    failures = [line[6:] for line in report.splitlines() if line.startswith("FAIL")]
    assert [failure.partition(" in ")[0] for failure in failures] == [
        "16-bit TIFF",
        "teds/metric/strict, portable",
        "teds/note/strict, portable",
        "scores, portable: 1 of 3 cases",
        "demo, broken",
    ]
    assert "[a:b] It broke.\n      at +demos/broken.m:2" in report
    assert str(tmp_path) not in report
