"""Every benchmark's sample, as people save it and as it gets damaged."""

import json
import os
import random

import pytest

import twinbench
from support import FIXTURES
from support.parity import assert_same_findings, assert_same_outcome, assert_same_report_or_refusal
from support.samples import SAMPLES, Sample
from support.variations import VARIATIONS, mutated

# For each side of each sample. Ask for hundreds after changing a reader.
MUTATIONS = int(os.environ.get("TWINBENCH_MUTATIONS", "10"))


def test_every_benchmark_has_a_sample():
    cases = (json.loads((FIXTURES / name / "expected.json").read_bytes()) for name in SAMPLES)
    assert {case["benchmark"] for case in cases} == set(twinbench.benchmarks())


@pytest.mark.parametrize("name", SAMPLES)
def test_saved_forms_score_as_the_clean_files(matlab, tmp_path, name, subtests):
    clean = Sample.copied(name, tmp_path)
    expected = twinbench.evaluate(clean.benchmark, **clean.given)
    for form, (suffixes, change) in VARIATIONS.items():
        if not any(file.suffix in suffixes for file in clean.files()):
            continue
        sample = Sample.copied(name, tmp_path / form)
        assert sample.vary(suffixes, change)
        with subtests.test(form):
            before = sorted((tmp_path / form).rglob("*"))
            report = assert_same_outcome(matlab, sample.benchmark, **sample.given)
            assert (report.metrics, report.signature) == (expected.metrics, expected.signature)
            assert sorted((tmp_path / form).rglob("*")) == before


@pytest.mark.parametrize("name", SAMPLES)
def test_a_check_rules_out_a_form_that_the_published_tool_refuses(matlab, tmp_path, name):
    sample = Sample.copied(name, tmp_path)
    before = assert_same_findings(matlab, sample.benchmark, **sample.given)
    assert before.coverage["answered"] > 0
    sample.vary(*VARIATIONS["gzip"])
    for gt in (sample.given["gt"], None):
        after = assert_same_findings(matlab, sample.benchmark, **sample.given | {"gt": gt})
        assert {note.code for note in after.problems} - {note.code for note in before.problems}


@pytest.mark.parametrize("side", ["pred", "truth"])
@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_the_same_report_or_the_same_refusal(matlab, tmp_path, name, side):
    sample, rng = Sample.copied(name, tmp_path), random.Random(name)
    files = sample.files("pred")
    if side == "truth":
        files = [file for file in sample.files() if file not in files] or files
    for _ in range(MUTATIONS):
        file = rng.choice(files)
        original = file.read_bytes()
        file.write_bytes(mutated(original, rng))
        protocol = rng.choice(["published", "strict"])
        print(file.name, protocol, file.read_bytes()[:4000])
        given = sample.given | {"protocol": protocol}
        outcome = assert_same_report_or_refusal(matlab, sample.benchmark, **given, tolerance=1e-9)
        if side == "pred":
            findings = twinbench.check(sample.benchmark, **sample.given)
            assert isinstance(outcome, twinbench.Report) or not findings.fit
        file.write_bytes(original)
