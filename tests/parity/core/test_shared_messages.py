"""The shared layers say what is wrong, in good grammar and alike in both languages."""

import csv
import io
import json

import pytest

import twinbench
from support import FIXTURES
from support.bridge import MatlabError
from twinbench.core.layout import metrics_text, resampling_text

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"


@pytest.fixture(scope="module")
def results(matlab, tmp_path_factory):
    """Reports of two levels and a comparison, which MATLAB has under the same names."""
    (other := tmp_path_factory.mktemp("levels") / "level_1.txt").write_bytes(PRED.read_bytes())
    zero, one = (twinbench.evaluate("nlvd", pred, GT) for pred in (PRED, other))
    matlab.run(
        "zero = twinbench.evaluate('nlvd', pred, gt); one = twinbench.evaluate('nlvd', other, gt);"
        "both = twinbench.compare('nlvd', zero, zero, [], 'bootstrap', 1);",
        pred=PRED,
        other=other,
        gt=GT,
    )
    return {"zero": zero, "one": one, "both": twinbench.compare("nlvd", zero, zero, bootstrap=1)}


@pytest.mark.parametrize(
    ("given", "options", "words"),
    [
        (["both"], {}, "A comparison is not a report"),
        (["zero"], {"by_group": True, "metrics": "gAP@0.5"}, "no gAP@0.5 for each.*: mAP@0.5"),
        (["zero", "one"], {"decimals": 16}, "at most 15"),
        (["zero"], {"metrics": ["typo"]}, "No report has the metric typo"),
        (["zero"], {"names": ["a", "b"]}, r"got 2 names for 1 report\."),
        ([], {}, "one or more reports"),
    ],
)
def test_tabulate_names_the_cause(matlab, results, given, options, words):
    with pytest.raises(twinbench.InputError, match=words) as ours:
        twinbench.tabulate([results[name] for name in given], **options)
    pairs = ["csv", *sum(options.items(), ())]
    with pytest.raises(MatlabError) as twin:
        matlab.run(f"twinbench.tabulate({{{', '.join(given)}}}, a{{:}});", a=pairs)
    assert (twin.value.identifier, twin.value.message) == (ours.value.identifier, str(ours.value))


def test_tabulate_names_an_unknown_option(matlab, results):
    with pytest.raises(TypeError, match="digits"):
        twinbench.tabulate(results["zero"], digits=2)
    with pytest.raises(MatlabError, match=r"no option 'digits'\. Choose from: names, metrics"):
        matlab.run("twinbench.tabulate(zero, 'csv', 'digits', 2);")
    with pytest.raises(MatlabError, match="option names has no value"):
        matlab.run("twinbench.tabulate(zero, 'csv', 'names');")


def test_one_resample_of_one_unit(matlab):
    how = {"resamples": 1, "units": 1, "unit": "page", "confidence": 0.95, "seed": 0}
    text = "95% intervals from 1 resample of 1 page, seed 0"
    assert resampling_text(how) == matlab.call("twinbench.core.layout.resampling_text", how) == text


def test_one_more_row(matlab):
    keys = [f"class{k}/f1" for k in range(101)]
    assert metrics_text({"strict": dict.fromkeys(keys, 0)}).endswith("\nand 1 more row")
    matlab.run("t = twinbench.core.layout.metrics_text('strict', k, zeros(1, 101));", k=keys)
    assert matlab.get("t").endswith("\nand 1 more row")


def test_a_sweep_says_why_a_modest_detector_comes_last(matlab, tmp_path):
    def saved(name, content):
        (tmp_path / name).write_text(json.dumps(content))
        return tmp_path / name

    tables = [{"image_id": k, "bbox": [10, 10, 40, 40]} for k in (1, 2, 3)]
    gt = saved("gt.json", {"images": [{"id": k} for k in (1, 2, 3)], "annotations": tables})
    modest = saved("modest.json", [one | {"score": 0.8} for one in tables])
    bold = saved("bold.json", [one | {"score": 1, "bbox": [10, 10, 20, 25]} for one in tables])
    ranking = twinbench.sweep("tablebank", [modest, bold], gt, threads=1)
    first, last = ranking.rows
    assert (first["pred"], first["notes"]) == (str(bold), [])
    [note] = (note for note in last["notes"] if note["code"] == "no-score-threshold")
    assert note["count"] == 3
    assert f"\n{modest}: note no-score-threshold: {note['message']}" in str(ranking)
    assert note["message"] in [*csv.DictReader(io.StringIO(ranking.to_csv()))][1]["notes"]
    matlab.run("r = twinbench.sweep('tablebank', preds, gt);", preds=[modest, bold], gt=gt)
    assert matlab.run("disp(r)") == f"{ranking}\n"
    assert matlab.get("r.to_csv()") == ranking.to_csv()
