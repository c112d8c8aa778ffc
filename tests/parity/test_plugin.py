"""The example benchmark, copied out of the checkout, has all that the built-in ones have."""

import json
import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest

import twinbench
from support import CHECKOUT
from support.bridge import MatlabError
from support.command import run_twinbench
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_tables,
)
from twinbench.core import catalog
from twinbench.engine.bootstrap import unit_weights

EXAMPLE = CHECKOUT / "examples" / "pointing"
MOST_LINES = 150


class Lab:
    """A copy of the example, which a test may change before it registers it."""

    def __init__(self, folder, matlab):
        self.folder, self.matlab = shutil.copytree(EXAMPLE, folder), matlab
        self.entry = folder / "pointing.json"
        names = ("gt", "first", "second")
        self.gt, self.first, self.second = (folder / "data" / f"{name}.json" for name in names)

    def register(self):
        assert twinbench.register(self.entry) == "pointing"
        assert self.matlab.call("twinbench.register", self.entry) == "pointing"
        return self

    def change_entry(self, **changes):
        entry = json.loads(self.entry.read_bytes()) | changes
        self.entry.write_text(json.dumps({k: v for k, v in entry.items() if v is not None}))

    def change_files(self, in_python, in_matlab):
        for name, (old, new) in (("pointing.py", in_python), ("pointing.m", in_matlab)):
            text = (self.folder / name).read_text()
            assert old in text
            (self.folder / name).write_text(text.replace(old, new))

    def change_code(self, old, new):
        self.change_files((old, new), (old, new))

    def hits(self, pred, margin=0):
        """Return, for each answered phrase, whether its point is in its box."""
        boxes = {one["id"]: one["box"] for one in json.loads(self.gt.read_bytes())}
        found = {}
        for answer in json.loads(pred.read_bytes()):
            (x, y), (x1, y1, x2, y2) = answer["point"], boxes[answer["id"]]
            found[answer["id"]] = max(x1 - x, x - x2, y1 - y, y - y2) <= margin
        return found


@pytest.fixture
def lab(tmp_path, matlab, monkeypatch):
    monkeypatch.setenv("TWINBENCH_PATH", "")
    yield Lab(tmp_path / "mon labo", matlab)
    # A new process forgets the variable, the path and the class.
    matlab.close()


def test_the_example_is_short():
    for name in ("pointing.py", "pointing.m"):
        assert (EXAMPLE / name).read_text().count("\n") <= MOST_LINES


def test_scores_tables_and_intervals(lab, matlab):
    lab.register()
    assert matlab.call("twinbench.benchmarks") == twinbench.benchmarks()
    assert "pointing" in twinbench.benchmarks()
    hits = lab.hits(lab.first, margin=7)
    assert sum(lab.hits(lab.first).values()) < sum(hits.values()) < len(hits) == 40
    for protocol, phrases in (("published", 40), ("strict", 48)):
        options = {"protocol": protocol, "margin": 7, "bootstrap": 200}
        report = assert_same_outcome(matlab, "pointing", lab.first, lab.gt, **options)
        assert report.metrics == {"accuracy": sum(hits.values()) / phrases, "phrases": phrases}
        assert report.signature.startswith(f"pointing|protocol:{protocol}|margin:7|gt:")
        assert report.signature.endswith("|version:1.0")
        assert report.notes[0].message.startswith("8 phrases have no point; the first is 21a.")
        assert_same_tables(matlab, report, ["units", "items", "curves"])

    # Each image has two phrases, which a resample takes together.
    by_image = [hits.get(f"{k:02}a", 0) + hits.get(f"{k:02}b", 0) for k in range(1, 25)]
    resampled = np.vstack(list(unit_weights(24, 200, 0))) @ by_image / 48
    assert report.intervals["accuracy"] == pytest.approx(np.quantile(resampled, [0.025, 0.975]))


def test_check(lab, matlab):
    lab.register()
    assert assert_same_findings(matlab, "pointing", lab.second, lab.gt).fit
    partial = assert_same_findings(matlab, "pointing", lab.first, lab.gt)
    assert [note.code for note in partial.problems] == ["missing-left-out"]
    assert partial.coverage == {"unit": "phrase", "answered": 40, "total": 48}
    alone = assert_same_findings(matlab, "pointing", lab.first)
    assert (alone.fit, alone.coverage["answered"], alone.coverage["total"]) == (True, 40, None)

    answers = [
        {"id": "01a", "point": [1]},
        {"id": "01b", "point": "x"},
        {"id": "z", "point": [1, 2]},
    ]
    lab.first.write_text(json.dumps(answers))
    faulty = assert_same_findings(matlab, "pointing", lab.first, lab.gt)
    counts = {note.code: note.count for note in faulty.problems}
    assert (counts["twinbench:pointing:record"], counts["unknown-phrases"]) == (2, 1)
    lab.first.write_text(json.dumps(answers[2:]))
    assert_same_refusal(matlab, "pointing", lab.first, lab.gt, "pointing:noMatch")


def test_a_bad_answer_is_a_miss(lab, matlab):
    lab.register()
    hits, answers = lab.hits(lab.first), json.loads(lab.first.read_bytes())
    spoilt = [answers[0] | {"point": [1]}, *answers[1:], answers[1], {"id": 7}]
    lab.first.write_text(json.dumps(spoilt))
    report = assert_same_outcome(matlab, "pointing", lab.first, lab.gt)
    assert report.metrics == {"accuracy": sum(list(hits.values())[2:]) / 40, "phrases": 40}
    assert {n.code: n.count for n in report.notes} == {"missing-left-out": 8, "set-aside": 3}
    for lone in (spoilt[0], spoilt[-1]):
        assert assert_same_outcome(matlab, "pointing", [lone], lab.gt).metrics["accuracy"] == 0


def test_audit_compare_and_sweep(lab, matlab, tmp_path):
    lab.register()
    first, second = (sum(lab.hits(pred).values()) for pred in (lab.first, lab.second))

    def in_both(function, *inputs):
        matlab.run(f"found = twinbench.{function}('pointing', a{{:}});", a=inputs)
        ours = getattr(twinbench, function)("pointing", *inputs)
        assert matlab.run("disp(found)") == f"{ours}\n"
        return ours

    change = in_both("audit", lab.first, lab.gt).quirks["missing-left-out"]["accuracy"]
    assert change == pytest.approx(first / 48 - first / 40)
    saved = tmp_path / "first.mat"
    assert_same_outcome(matlab, "pointing", lab.first, lab.gt)
    matlab.run("report.save(file);", file=saved)
    difference = in_both("compare", saved, lab.second, lab.gt).differences["accuracy"]
    assert difference["delta"] == pytest.approx(second / 48 - first / 40)
    rows = in_both("sweep", [lab.first, lab.second], lab.gt).rows
    assert [(row["strict"], row["answered"]) for row in rows] == [
        ({"accuracy": second / 48}, 48),
        ({"accuracy": first / 48}, 40),
    ]


def test_evaluator(lab, matlab):
    lab.register()
    expected = twinbench.evaluate("pointing", lab.first, lab.gt)
    evaluator = twinbench.Evaluator("pointing", lab.gt)
    matlab.run("evaluator = twinbench.Evaluator('pointing', gt);", gt=lab.gt)
    for answer in json.loads(lab.first.read_bytes())[::-1]:
        point = np.array(answer["point"], float)
        evaluator.update({answer["id"]: {"point": point}})
        matlab.run("evaluator.update(struct('id', a, 'point', b));", a=answer["id"], b=point)
    assert evaluator.compute() == expected
    twin = json.loads(matlab.get("twinbench.to_json(evaluator.compute())"))
    assert twin == json.loads(expected.to_json())

    # Another process has not imported the module, which the pickled truth's class is in.
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).compute().to_json())"
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(evaluator), capture_output=True, check=True
    )
    assert json.loads(done.stdout) == twin


def test_the_command_and_the_page(lab, tmp_path):
    def printed(*words):
        variables = os.environ | {"TWINBENCH_PATH": str(lab.entry)}
        done = run_twinbench(*words, env=variables, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    inputs = lab.second, "--gt", lab.gt
    accuracy = f"{sum(lab.hits(lab.second, margin=3).values()) / 48:.6f}"
    assert "pointing" in printed("eval", "--help")
    assert accuracy in printed("eval", "pointing", *inputs, "--margin", 3, "--html", "a.html")
    assert accuracy in printed("sweep", "pointing", lab.first, *inputs, "--margin", 3)
    assert "Fit to submit" in printed("check", "pointing", *inputs)
    assert "without missing-left-out" in printed("audit", "pointing", *inputs)
    assert "B - A" in printed("compare", "pointing", lab.first, *inputs, "--html", "b.html")
    for page in ("a.html", "b.html"):
        assert "Pointing at what a phrase names" in (tmp_path / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["unknown-phrases", "missing-left-out"])
def test_a_mistyped_name_is_an_error_even_if_nothing_is_marked(lab, matlab, name):
    lab.change_code(name, "mistyped")
    lab.register()
    for function in ("evaluate", "check"):
        with pytest.raises(LookupError, match=f"has no note or quirk 'mistyped'.*{name}"):
            getattr(twinbench, function)("pointing", lab.second, lab.gt)
        with pytest.raises(MatlabError, match=f"has no note or quirk 'mistyped'.*{name}"):
            matlab.call(f"twinbench.{function}", "pointing", lab.second, lab.gt)


@pytest.mark.parametrize(
    ("in_python", "in_matlab", "words"),
    [
        (
            ('hits": hits,', 'hits": hits[1:],'),
            ("parts.phrases =", "parts.hits(1) = []; x ="),
            "part hits needs one number for each item, 48 in all",
        ),
        (
            ('{"hits": hits', '{"count": hits'),
            ("parts.phrases =", "parts.count ="),
            "may not be named count",
        ),
        (
            ("unit=truth.images", "unit=['a']"),
            ("{data.truth.images}", "{{'a'}}"),
            "unit needs one name",
        ),
        (
            ("points, answered)", "points, None)"),
            ("data.answered = ", "data.answered = 1 - "),
            "needs answered",
        ),
        (
            ('{"accuracy"', '{"Accuracy"'),
            ("{'accuracy'", "{'Accuracy'"),
            "headline accuracy is not",
        ),
        (
            ("answered, truth.ids)", "answered)"),
            ("answered, data.truth.ids)", "answered)"),
            "missing-left-out was given nothing for {first}",
        ),
    ],
)
def test_a_slip_in_the_code_gives_no_score(lab, matlab, in_python, in_matlab, words):
    lab.change_files(in_python, in_matlab)
    lab.register()
    with pytest.raises((TypeError, LookupError), match=words):
        twinbench.evaluate("pointing", lab.first, lab.gt)
    with pytest.raises(MatlabError, match=words):
        matlab.call("twinbench.evaluate", "pointing", lab.first, lab.gt)


def test_numbers_as_names_lists_as_parts_and_integers_as_metrics(lab, matlab):
    lab.change_files(
        ("item=truth.ids", "item=np.arange(48)"), ("'item', {data.truth.ids}", "'item', 0:47")
    )
    lab.change_files(("unit=truth.images", "unit=None"), ("{data.truth.images}", "[]"))
    lab.change_files(
        ('"hits": hits,', '"hits": list(hits),'), ("s', sums.phrases", "s', int32(sums.phrases)")
    )
    lab.register()
    report = assert_same_outcome(matlab, "pointing", lab.first, lab.gt, bootstrap=20)
    assert report.metrics["accuracy"] == sum(lab.hits(lab.first).values()) / 40
    assert report.table("units")["unit"] == [str(k) for k in range(48)]
    assert_same_tables(matlab, report, ["units", "items"])


def test_other_code_is_never_run_in_place_of_the_entrys(lab, matlab, tmp_path):
    lab.register()
    assert_same_outcome(matlab, "pointing", lab.second, lab.gt)
    change = (
        ('"phrases": sums["phrases"]', '"phrases": -sums["phrases"]'),
        ("s', sums", "s', -sums"),
    )
    other = Lab(tmp_path / "other", matlab)
    other.change_files(*change)
    lab.change_files(change[0], ("POINTING A", "POINTING  A"))
    assert twinbench.evaluate("pointing", lab.second, lab.gt).metrics["phrases"] == -48
    other.register()
    try:
        matlab.run("report = twinbench.evaluate('pointing', a, b);", a=lab.second, b=lab.gt)
        outcome = matlab.get("report.metrics('phrases')")
    except MatlabError as error:
        outcome = error.identifier
    # Octave keeps the first class of a name, where MATLAB follows the path.
    assert outcome in (-48, "twinbench:register:module")


def test_an_entry_needs_no_options_or_quirks(lab, matlab):
    lab.change_files(
        ('run.has("missing-left-out")', "False"), ("run.has('missing-left-out')", "false")
    )
    lab.change_files(('run.options["margin"]', "0"), ("run.options.margin", "0"))
    codes = ("missing-left-out", "unknown-phrases")
    notes = [{"code": code, "message": "{count} of them."} for code in codes]
    lab.change_entry(options=None, quirks=None, notes=notes)
    lab.entry.write_bytes(b"\xef\xbb\xbf" + lab.entry.read_bytes())
    lab.register()
    report = assert_same_outcome(matlab, "pointing", lab.first, lab.gt, bootstrap=20)
    assert report.metrics["phrases"] == 48
    audit = twinbench.audit("pointing", lab.first, lab.gt)
    assert (audit.quirks, audit.published) == ({}, audit.strict)
    matlab.run("found = twinbench.audit('pointing', a, b);", a=lab.first, b=lab.gt)
    assert matlab.run("disp(found)") == f"{audit}\n"
    assert json.loads(matlab.get("twinbench.to_json(found)")) == json.loads(audit.to_json())


def test_faulty_entries_are_refused_alike(lab, matlab):
    sound = lab.entry.read_bytes()
    option, groups = json.loads(sound)["options"][0], {"table": "items", "noun": "phrase"}
    for changes, reason in (
        ({"name": "ctdar"}, "belongs to twinbench"),
        ({"name": "My Own"}, "lower-case"),
        ({"version": None}, "needs version"),
        ({"version": 1}, "needs version"),
        ({"headline": "accuracy"}, "needs headline"),
        ({"headline": []}, "needs headline"),
        ({"notes": [{"code": "x"}]}, "notes must be a list"),
        ({"options": [option | {"name": "a-b"}]}, "option a-b needs a name"),
        ({"options": [option | {"name": "seed"}]}, "option seed needs a name"),
        ({"options": [option | {"type": "float"}]}, "option margin needs a type"),
        ({"options": [option | {"signature": "yes"}]}, "option margin needs a signature"),
        ({"options": [option | {"defualt": 1}]}, "defualt"),
        ({"explain": "causes"}, "explain must be an object"),
        ({"explain": {"causes": ["missed"]}}, "explain.causes must be"),
        ({"explain": {"causes": [{"help": "Missed."}]}}, "explain.causes must be"),
        ({"explain": {"causes": [{"name": "missed", "mend": 1}]}}, "explain.causes must be"),
        ({"paper": ["lower"]}, "paper must be an object"),
        ({"paper": {"lowest": []}}, "paper may have no key lowest"),
        ({"paper": {"lower": "error"}}, "paper.lower must be"),
        ({"paper": {"undefined": ["-1"]}}, "paper.undefined must be"),
        ({"paper": {"added": [{"keys": ["a"]}]}}, "paper.added must be"),
        ({"paper": {"groups": "items"}}, "paper.groups must be"),
        ({"paper": {"groups": groups | {"label": 1}}}, "paper.groups must be"),
        ({"paper": {"groups": groups | {"keys": ["a"], "columns": []}}}, "paper.groups must be"),
    ):
        lab.entry.write_bytes(sound)
        lab.change_entry(**changes)
        with pytest.raises(twinbench.InputError, match=reason) as ours:
            twinbench.register(lab.entry)
        with pytest.raises(MatlabError) as theirs:
            matlab.call("twinbench.register", lab.entry)
        assert theirs.value.identifier == ours.value.identifier == "twinbench:register:entry"
        assert theirs.value.message == str(ours.value)
    assert "pointing" not in twinbench.benchmarks()


def test_an_entry_may_copy_any_built_in_paper_and_explain(lab, matlab):
    for entry in map(catalog.entry, twinbench.benchmarks()):
        lab.change_entry(paper=entry.paper, explain=entry.explain)
        assert twinbench.register(lab.entry) == "pointing"
        assert matlab.call("twinbench.register", lab.entry) == "pointing"


def test_a_missing_module_or_function_is_named(lab, matlab):
    lab.change_code("fingerprint(data", "other(data")
    lab.register()
    refusal = assert_same_refusal(matlab, "pointing", lab.first, lab.gt, "register:module")
    assert "needs a function fingerprint" in str(refusal)
    lab.change_entry(python=None, matlab="absent.m")
    assert_same_refusal(matlab, "pointing", lab.first, lab.gt, "register:module")


def test_a_lost_entry_stops_no_built_in_benchmark(lab, matlab):
    lab.register().entry.unlink()
    assert_same_refusal(matlab, "pointing", lab.first, lab.gt, "register:entry")
    folder = CHECKOUT / "shared" / "fixtures" / "teds" / "quirks"
    assert_same_outcome(matlab, "teds", folder / "pred.json", folder / "gt.json")


@pytest.mark.parametrize(("count", "is_told"), [(48, True), (25, True), (24, False)])
def test_most_items_answered_and_none_right(lab, matlab, count, is_told):
    lab.register()
    phrases = json.loads(lab.gt.read_bytes())[:count]
    lab.first.write_text(json.dumps([{"id": one["id"], "point": [-9, -9]} for one in phrases]))
    report = assert_same_outcome(matlab, "pointing", lab.first, lab.gt)
    told = [note.count for note in report.notes if note.code == "next-to-nothing"]
    assert told == [count] * is_told
    findings = assert_same_findings(matlab, "pointing", lab.first, lab.gt)
    reason = "next-to-nothing" if count == 48 else "missing-left-out"
    assert [problem.code for problem in findings.problems] == [reason]


def test_one_right_answer_in_48_is_more_than_nothing(lab, matlab):
    lab.register()
    phrases = json.loads(lab.gt.read_bytes())
    answers = [{"id": one["id"], "point": [-9, -9]} for one in phrases]
    answers[0]["point"] = phrases[0]["box"][:2]
    lab.first.write_text(json.dumps(answers))
    assert assert_same_findings(matlab, "pointing", lab.first, lab.gt).fit
