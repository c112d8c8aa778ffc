"""ICDAR 2013's scores against a naive version, and the properties that strict promises."""

import random

import pytest

from naive import icdar13 as naive
from naive.icdar13_inputs import document, lattice, row, write_files, write_random
from support import FIXTURES
from twinbench.engine.evaluation import Reading
from twinbench.tables import evaluate_icdar13, pixels_to_points, write_icdar13

OPTIONS = [
    {"task": "reg"},
    {"task": "str"},
    {"task": "str", "ignore_chars": 1},
    {"task": "str", "ignore_chars": 2, "across_pages": True},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_equals_the_naive_version(tmp_path, options, protocol):
    write_random(tmp_path, options["task"], seed=1, documents=150)
    expected = naive.evaluate(tmp_path, tmp_path, protocol=protocol, **options)
    metrics = evaluate_icdar13(tmp_path, tmp_path, protocol=protocol, **options).metrics
    assert 0 < expected["f1"] < 1
    assert {key: metrics[key] for key in expected} == pytest.approx(expected, abs=1e-12)


def random_content(dice, task):
    if task == "reg":
        corners = [[dice.uniform(0, 2.9) + 3.1 * (k > 1) for k in range(4)] for _ in range(4)]
        return [[dice.randint(1, 2), *each] for each in corners]
    # The sizes differ, since only the order of the file can part results that tie in that too.
    spans = [[k // 3, k % 3] * 2 for k in range(12)]
    return [{"page": 1, "spans": spans[:n], "texts": dice.choices("abc", k=n)} for n in (8, 9, 12)]


@pytest.mark.parametrize("task", ["reg", "str"])
@pytest.mark.parametrize("seed", range(5))
def test_under_strict_the_truth_scores_1_in_any_order(tmp_path, task, seed):
    dice = random.Random(seed)
    truth = {name: random_content(dice, task) for name in "xyz"}
    write_files(tmp_path, {f"{name}-glyphs.json": lattice(2) for name in truth})
    shuffled = {name: dice.sample(tables, len(tables)) for name, tables in reversed(truth.items())}
    report = evaluate_icdar13(shuffled, truth, task=task, protocol="strict", glyphs_dir=tmp_path)
    assert report.metrics["f1"] == report.metrics.get("cascade/f1", 1) == 1


@pytest.mark.parametrize("task", ["reg", "str"])
def test_under_strict_order_changes_nothing_and_files_equal_memory(tmp_path, task):
    dice = random.Random(3)
    truth, results = ({name: random_content(dice, task) for name in "xyz"} for _ in range(2))
    write_files(tmp_path, {f"{name}-glyphs.json": lattice(2) for name in truth})
    options = {"task": task, "protocol": "strict", "glyphs_dir": tmp_path}
    report = evaluate_icdar13(results, truth, **options)
    for path in write_icdar13(tmp_path, truth, task):
        path.rename(path.with_name(path.name.replace("-result", "")))
    write_icdar13(tmp_path, {name: tables[::-1] for name, tables in results.items()}, task)
    again = evaluate_icdar13(tmp_path, tmp_path, **options)
    assert 0 < report.metrics["f1"] < 1
    assert (again.metrics, again.signature) == (report.metrics, report.signature)


@pytest.mark.parametrize(
    ("task", "quirks"),
    [
        ("reg", "purity-always-one false-positives-ignored alternatives-ignored"),
        ("reg", "tie-removes-wrong rotated-page-box first-come-matching"),
        ("str", "first-come-matching missed-table-dropped empty-table-dropped missing-file"),
    ],
)
def test_each_switch_works_alone_and_leaves_a_note(tmp_path, task, quirks):
    write_random(tmp_path, task, seed=2, documents=150)
    reading = Reading.of("icdar13", tmp_path, tmp_path, {"task": task})

    published = reading.report("published").metrics
    for quirk in quirks.split():
        assert reading.report("published", frozenset([quirk])).metrics != published, quirk
    for protocol in ("published", "strict"):
        assert set(quirks.split()) <= {note.code for note in reading.report(protocol).notes}


def test_a_tiny_precision_drops_the_pair(tmp_path):
    files = {"d-str.xml": document(row(0, 1)), "d-str-result.xml": document(row(*range(1002)))}
    write_files(tmp_path, files)
    for protocol, expected in (("published", [0, 0, 0]), ("strict", [1, 1001, 1])):
        metrics = evaluate_icdar13(tmp_path, tmp_path, task="str", protocol=protocol).metrics
        assert [metrics[key] for key in ("gt", "detected", "correct")] == expected


def test_tables_of_a_report():
    folder = FIXTURES / "icdar13" / "loose-and-tight"
    tables = evaluate_icdar13(folder, folder).table("tables")
    assert {name: list(column) for name, column in tables.items()} == {
        "document": ["page"] * 3,
        "page": [1, 1, 1],
        "truth": [1, 2, 0],
        "result": [1, 2, 3],
        "gt": [8, 6, 0],
        "detected": [13, 3, 3],
        "correct": [8, 3, 0],
        "complete": [True, False, False],
        "pure": [False, True, False],
    }
    folder = FIXTURES / "icdar13" / "missed-table"
    report = evaluate_icdar13(folder, folder, task="str")
    assert list(report.table("tables")["counted"]) == [True, False]
    assert list(report.table("documents")["recall"]) == [2 / 4]
    assert list(zip(*report.table("relations").values(), strict=True)) == [
        ("parts", "missed", 1, "horizontal", "BOLT", "4", 0),
        ("parts", "missed", 1, "vertical", "MASS", "4", 0),
        ("parts", "false", 1, "horizontal", "BOLT", "A", 0),
        ("parts", "false", 1, "vertical", "MASS", "A", 0),
        ("parts", "missed", 2, "horizontal", "X", "Y", 0),
        ("parts", "missed", 2, "horizontal", "Y", "Z", 0),
    ]


def test_pixels_to_points():
    # At 144 dpi a pixel is half a point, and 1000 pixels make a page of 500 points.
    assert pixels_to_points([[20, 100, 220, 300]], 144, 1000).tolist() == [[10, 350, 110, 450]]
