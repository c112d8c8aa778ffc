"""A path means what it meant when it was given, and messages spell it as it was given."""

import json
import os
import shutil
from pathlib import Path

import pytest

import twinbench
from support import FIXTURES
from support.bridge import MatlabError
from support.command import run_twinbench
from support.parity import assert_same_outcome
from support.samples import SAMPLES, Sample
from twinbench.core.origin import Origin


@pytest.fixture
def go_to(monkeypatch, matlab):
    """Change the current folder of both languages."""

    def go(folder):
        monkeypatch.chdir(folder)
        matlab.run("cd(folder);", folder=folder)

    matlab.run("before = pwd();")
    yield go
    matlab.run("cd(before);")


@pytest.fixture
def pages(tmp_path, go_to):
    shutil.copytree(FIXTURES / "tablebank" / "drawn-pages", tmp_path / "a,b")
    go_to(tmp_path)
    return "a,b/pred.json", "a,b/gt.json"


@pytest.mark.parametrize("name", SAMPLES)
def test_tables_built_in_another_folder_are_the_same(matlab, tmp_path, go_to, name):
    sample = Sample.copied(name, tmp_path)
    expected = twinbench.evaluate(sample.benchmark, **sample.given)
    go_to(tmp_path)
    relative = {k: os.path.relpath(v) for k, v in sample.given.items() if isinstance(v, Path)}
    report = assert_same_outcome(matlab, sample.benchmark, **sample.given | relative)
    go_to(tmp_path.parent)
    assert (report.signature, report.metrics) == (expected.signature, expected.metrics)
    assert str(tmp_path) not in report.to_json()
    pictures = expected.table("worst")["picture"]
    assert report.table("worst")["picture"] == pictures
    assert matlab.get("report.table('worst').picture") == pictures


def test_an_evaluator_finds_its_images_from_another_folder(matlab, tmp_path, go_to, pages):
    pred, gt = pages
    found = json.loads(Path(pred).read_bytes())
    evaluator = twinbench.Evaluator("tablebank", gt, images_dir="a,b")
    matlab.run("e = twinbench.Evaluator('tablebank', gt, 'images_dir', 'a,b');", gt=gt)
    expected = twinbench.evaluate("tablebank", pred, gt, images_dir="a,b", protocol="strict")
    go_to(tmp_path.parent)
    for one in found:
        x, y, width, height = one["bbox"]
        corners = [x, y, x + width, y + height]
        evaluator.update({one["image_id"]: ([corners], [1])})
        matlab.run(
            "e.update(struct('image_id', id, 'boxes', [corners{:}], 'scores', 1));",
            id=float(one["image_id"]),
            corners=[*map(float, corners)],
        )
    assert evaluator.compute("strict").metrics == expected.metrics
    assert matlab.get("e.compute('strict').metrics('f1')") == pytest.approx(expected.metrics["f1"])


def test_a_model_may_change_the_folder(tmp_path, pages):
    def detect(image):
        os.chdir(tmp_path.parent)
        return [[1, 1, 9, 9]], [1]

    Path("a,b/page3.png").write_bytes(Path("a,b/page1.png").read_bytes())
    options = {"model": detect, "images_dir": "a,b", "protocol": "strict"}
    twinbench.evaluate("tablebank", "found.json", pages[1], **options)
    assert len(json.loads((tmp_path / "found.json").read_bytes())) == 3


def test_the_command_reads_and_saves_where_it_was_started(tmp_path, pages):
    (tmp_path / "elsewhere").mkdir()
    code = "import os; os.chdir('elsewhere'); detect = lambda image: ([[1, 1, 9, 9]], [1])"
    Path("wanderer.py").write_text(code)
    flags = ["--model", "wanderer:detect", "--images-dir", "a,b", "--protocol", "strict"]
    flags += ["--items", "items.csv"]
    done = run_twinbench("eval", "tablebank", "found.json", "--gt", pages[1], *flags)
    assert done.returncode == 0, done.stderr
    assert {"found.json", "items.csv"} <= {path.name for path in tmp_path.iterdir()}
    assert not any((tmp_path / "elsewhere").iterdir())


def test_messages_spell_paths_as_they_were_given(matlab, pages):
    pred, gt = pages
    with pytest.raises(twinbench.InputError, match=r"no file a,b/absent\.json"):
        twinbench.evaluate("tablebank", pred, "a,b/absent.json")
    with pytest.raises(MatlabError, match=r"no file a,b/absent\.json"):
        matlab.run("twinbench.Evaluator('tablebank', 'a,b/absent.json');")
    assert "no file absent.json" in str(twinbench.check("tablebank", "absent.json", gt))
    assert "no file absent.json" in matlab.run("disp(twinbench.check('tablebank', 'absent.json'))")
    Path(pred).write_text("[" + Path(pred).read_text().strip()[1:-1] + ",]")
    report = assert_same_outcome(matlab, "tablebank", pred, gt, protocol="strict")
    assert "pred.json" in report.to_json()
    assert str(Path.cwd()) not in report.to_json()


@pytest.mark.parametrize(
    ("folder", "text", "short"),
    [
        ("/data", "/data/gt and '/data/x', not /mnt/data/x", "gt and 'x', not /mnt/data/x"),
        ("/", "/gt has 1 / 2 of a/b", "gt has 1 / 2 of a/b"),
        ("/data", "/database is not here", "/database is not here"),
    ],
)
def test_only_the_front_of_a_path_is_taken_off(matlab, folder, text, short):
    origin = Origin(folder)
    assert origin.shortened(text) == text
    origin.settled_input(twinbench.Run.of("teds").entry, "gt")
    assert origin.shortened(text) == short
    matlab.run("o = twinbench.core.Origin(folder); o.settled('gt');", folder=folder, text=text)
    assert matlab.get("o.shortened(text)") == short
