"""Both writers and both merges give strict JSON with every digit."""

import json

import numpy as np
import pytest

from naive import stereobj as naive
from support.bridge import MatlabError
from twinbench import InputError, pose

FIELDS = ("class", "sequence", "frame", "pose")


@pytest.fixture(params=["python", "matlab"])
def tools(request, matlab):
    if request.param == "python":
        return pose.write_submission, pose.merge_submissions

    def write(poses, output, **options):
        records = [dict(zip(FIELDS, (*key, value), strict=True)) for key, value in poses.items()]
        pairs = [item for pair in options.items() for item in pair]
        code = "left_out = twinbench.pose.write_submission([records{:}], output, pairs{:});"
        matlab.run(code, records=records, output=output, pairs=pairs)
        return matlab.get("left_out")

    return write, lambda *inputs: matlab.call("twinbench.pose.merge_submissions", *inputs)


def strictly_read(path):
    return json.loads(path.read_bytes(), parse_constant=pytest.fail)


def test_written_poses_come_back_exactly(tools, tmp_path):
    poses = naive.random_case(0)[1] | {("wrench", 'a "é" \\ %d', "0"): np.eye(3, 4) * 1e-20}
    failed = {("wrench", "s", "1"): None, ("wrench", "s", "2"): np.full((3, 4), np.nan)}
    assert tools[0](poses | failed, tmp_path / "all.json", split="test") == 2
    assert strictly_read(tmp_path / "all.json") == naive.nested(poses, "test")

    tools[0]({("wrench", "s", "0"): np.eye(4)}, tmp_path / "one.json", split="val", form="single")
    expected = naive.nested({("wrench", "s", "0"): np.eye(3, 4)}, only="wrench")
    assert strictly_read(tmp_path / "one.json") == expected

    tools[0](failed, tmp_path / "none.json", split="val")
    assert strictly_read(tmp_path / "none.json") == {"split": "val", "pred": {}}


def test_merge_goes_by_content_and_can_be_repeated(tools, tmp_path):
    sizes = (("centrifuge_tube", 1), ("tube_rack_1.5_2_ml", 1), ("own", 1))
    models, poses, _ = naive.random_case(0, sizes)
    files = [
        naive.write_json(tmp_path / f"{k}.JSON", naive.nested(poses, "test", name))
        for k, name in enumerate(models)
    ]
    for inputs in (files, tmp_path, [tmp_path]):
        absent = tools[1](inputs, tmp_path / "merged.json")
        assert strictly_read(tmp_path / "merged.json") == naive.nested(poses, "test")
        assert len(absent) == 16
        assert not set(absent) & set(models)


@pytest.mark.parametrize(
    ("second", "output", "cause"),
    [
        ({"split": "val", "only": "hammer"}, "out.json", "split"),
        ({"split": "test", "only": "wrench"}, "out.json", "merge"),
        ({"split": "test"}, "out.json", "merge"),
        ({"split": "test", "only": "hammer"}, "a.json", "merge"),
    ],
)
def test_a_refused_merge_loses_nothing(tools, tmp_path, second, output, cause):
    poses = naive.random_case(0)[1]
    files = [
        naive.write_json(tmp_path / "a.json", naive.nested(poses, "test", "wrench")),
        naive.write_json(tmp_path / "b.json", naive.nested(poses, **second)),
    ]
    before = {file: file.read_bytes() for file in files}
    with pytest.raises((InputError, MatlabError)) as raised:
        tools[1](files, tmp_path / output)
    assert raised.value.identifier == f"twinbench:stereobj:{cause}"
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
