"""The breakdown, curves, drawings and intervals of ICDAR 2013, cTDaR and TableBank."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

import twinbench
from naive import ctdar, icdar13, tablebank
from naive.icdar13_inputs import box, document, lattice, row, write_files, write_random
from support.parity import assert_same_outcome, assert_same_tables
from twinbench.engine.bootstrap import unit_weights

PROTOCOLS = ["published", "strict"]
RESAMPLING = {"bootstrap": 12, "seed": 3}

# Stretches of y, for true and predicted boxes of one width.
PAGES = {
    "right": ([(0, 100)], [(0, 90)]),
    "tight": ([(0, 100)], [(0, 89)]),
    "loose": ([(0, 100)], [(0, 300)]),
    "split": ([(0, 100)], [(0, 60), (60, 100)]),
    "merged": ([(0, 100), (110, 200)], [(0, 200)]),
    "missed": ([(0, 100)], []),
    "apart": ([(0, 100)], [(51, 151)]),
    "twice": ([(0, 100)], [(0, 80), (0, 70)]),
    "blank": ([], []),
}
VERDICTS = {"missed": 2, "spurious": 2, "split": 1, "merged": 2, "loose": 1, "tight": 2, "right": 1}


def explained(matlab, benchmark, *inputs, **options):
    report = assert_same_outcome(matlab, benchmark, *inputs, **options)
    assert_same_tables(matlab, report, report._tables(), 1e-9)
    return report


def error_counts(report):
    errors = report.table("errors")
    return dict(zip(errors["error"], errors["count"].tolist(), strict=True))


def curve(report, name):
    curves = report.table("curves")
    return [(x, y) for each, x, y in zip(*curves.values(), strict=True) if each == name]


def points(report, item, role):
    shapes = report.table("shapes")
    rows = zip(shapes["item"], shapes["role"], shapes["x"], shapes["y"], strict=True)
    return [(x, y) for *key, x, y in rows if key == [item, role]]


def assert_interval_of_copies(report, key, score):
    """`score` takes the names of the units in a resample, each as often as it was drawn."""
    units = report.table("units")["unit"]
    draws = next(unit_weights(len(units), *RESAMPLING.values())).astype(int)
    values = [score(np.repeat(units, weights).tolist()) for weights in draws]
    assert len(set(values)) > 1
    assert report.intervals[key] == pytest.approx(np.percentile(values, [2.5, 97.5]))


def ctdar_files(folder, pred, gt):
    return ctdar.write_pages(folder / "pred", pred), ctdar.write_pages(folder / "gt", gt)


def test_ctdar_tables_get_their_verdicts(matlab, tmp_path):
    def table(top, bottom):
        return {"outline": ctdar.corners(0, top, 50, bottom), "cells": [], "spans": []}

    gt, pred = ({n: [table(*y) for y in sides[k]] for n, sides in PAGES.items()} for k in (0, 1))
    files = ctdar_files(tmp_path, pred, gt)
    Image.new("L", (70, 320)).save(files[1] / "loose.JPG")
    (files[1] / "merged.png").write_text("no image")
    report = explained(matlab, "ctdar", *files, track="A")
    assert error_counts(report) == VERDICTS
    items, worst = report.table("items"), report.table("worst")
    for name in ("right", "tight", "loose", "split", "merged", "missed"):
        assert items[name][items["item"].index(name)] > 0
    drawn = {item: row for item, *row in zip(*worst.values(), strict=True)}
    assert drawn.keys() == PAGES.keys() - {"right", "blank"}
    caption = "Score 0.000. 1 true table, 1 predicted. Loose tables: 1, IoU 0.333."
    assert drawn["loose"] == [caption, str(files[1] / "loose.JPG"), 70, 320, "loose tables"]
    assert drawn["merged"][1:] == ["", 50, 200, "merged tables"]
    assert points(report, "loose", "prediction") == [(0, 0), (0, 300), (50, 300), (50, 0)]


def test_ctdar_lists_wrong_relations(matlab, tmp_path):
    # The last cell of a 2 x 2 grid is put into a third column, so it loses the cell above it.
    true, found = ctdar.grid_table(2, 2), ctdar.grid_table(2, 2)
    found["spans"][3] = [1, 2, 1, 2]
    found["cells"][0] = ctdar.corners(0, 0, 30, 20)
    report = explained(
        matlab, "ctdar", *ctdar_files(tmp_path, {"p": [found]}, {"p": [true]}), track="B2"
    )
    assert list(zip(*report.table("relations").values(), strict=True)) == [
        ("p", "missed", 1, "horizontal", 0, 0, 0, 1),
        ("p", "missed", 1, "vertical", 0, 0, 1, 0),
        ("p", "missed", 1, "vertical", 0, 1, 1, 1),
        ("p", "false", 1, "horizontal", 0, 0, 0, 1),
        ("p", "false", 1, "vertical", 0, 0, 1, 0),
    ]
    errors = report.table("errors")
    assert [*errors["count"][-5:], *errors["out_of"][-5:]] == [1, 1, 2, 1, 1, 1, 4, 4, 3, 3]
    # The halved cell still maps at 0.5.
    assert curve(report, "recall")[:2] == [(0.5, 3 / 4), (0.52, 1 / 4)]


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("track", ["A", "B2"])
def test_ctdar_curves_pass_through_the_metrics(matlab, tmp_path, track, protocol):
    files = ctdar_files(tmp_path, *ctdar.awkward_pages(3))
    report = explained(matlab, "ctdar", *files, track=track, protocol=protocol, **RESAMPLING)
    for name in ("F1", "precision", "recall"):
        for t in (0.6, 0.7, 0.8, 0.9):
            expected = report.metrics[f"{name.lower()}@{t}"]
            assert dict(curve(report, name))[t] == pytest.approx(expected)


def test_ctdar_intervals_are_those_of_repeated_pages(tmp_path):
    pred, gt = ctdar.awkward_pages(1)

    def score(names):
        copies = [
            {f"{k}": side[n] for k, n in enumerate(names) if n in side} for side in (pred, gt)
        ]
        counts = ctdar.counts(*copies, "A", ())
        correct = sum(t * counts[f"correct@{t}"] for t in (0.6, 0.7, 0.8, 0.9)) / 3
        return 2 * correct / (counts["n_gt"] + counts["n_pred"])

    options = {"track": "A", "protocol": "strict", **RESAMPLING}
    report = twinbench.evaluate("ctdar", *ctdar_files(tmp_path, pred, gt), **options)
    assert_interval_of_copies(report, "wavg_f1", score)


def test_icdar13_regions_are_judged_by_their_glyphs(matlab, tmp_path):
    # Page 1 is right. On page 2, 10 of 15 glyphs are found, and a region holds none.
    files = {
        "d-glyphs.json": lattice(2),
        "d-reg.xml": document(box(1, 1, 5, 5), box(1, 1, 5, 3, page=2)),
        "d-reg-result.xml": document(box(0, 0, 6, 9), box(1, 1, 5, 2, 2), box(1, 7, 2, 8, 2)),
    }
    report = explained(matlab, "icdar13", write_files(tmp_path, files), tmp_path)
    assert error_counts(report) == dict.fromkeys(VERDICTS, 0) | {
        "right": 1,
        "tight": 1,
        "spurious": 1,
    }
    assert curve(report, "F1")[65:67] == [(0.66, 4 / 5), (0.67, 2 / 5)]
    assert report.table("worst")["caption"][0].startswith("Page 2.")
    assert points(report, "d", "truth") == [(1, 8), (5, 8), (5, 6), (1, 6)]
    assert set(points(report, "d", "context")) == {
        (x, 9 - y) for x in range(1, 6) for y in range(1, 6)
    }


def test_icdar13_structure_is_drawn_as_two_grids(matlab, tmp_path):
    files = {
        "d-str.xml": document(row(*"abcdef")),
        "d-str-result.xml": document(row(*"abc", " "), row(*"defx")),
    }
    report = explained(matlab, "icdar13", write_files(tmp_path, files), tmp_path, task="str")
    found = {name: count for name, count in error_counts(report).items() if count}
    # Only one piece is matched, so the three relations of the other are false.
    assert found == {"split": 1, "missed horizontal relation": 3, "false horizontal relation": 3}
    cells = report.table("drawn_cells")
    assert list(zip(cells["role"], cells["text"], strict=True))[:7] == [
        *(("truth", text) for text in "abcdef"),
        ("prediction", "a"),
    ]
    assert report.table("worst")["caption"][0].endswith("and results 1, 2 (page 1).")


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("task", ["reg", "str"])
def test_icdar13_intervals_are_those_of_repeated_documents(matlab, tmp_path, task, protocol):
    data, copies = write_random(tmp_path / "data", task, 2, documents=10), tmp_path / "copies"

    def score(names):
        shutil.rmtree(copies, ignore_errors=True)
        paths = [(k, path) for k, name in enumerate(names) for path in data.glob(f"{name[:-1]}*")]
        write_files(copies, {f"{k}{path.name}": path.read_bytes() for k, path in paths})
        return icdar13.evaluate(copies, copies, task, protocol)["f1"]

    report = explained(matlab, "icdar13", data, data, task=task, protocol=protocol, **RESAMPLING)
    assert_interval_of_copies(report, "f1", score)
    counts = error_counts(report)
    assert (
        sum(counts[name] for name in VERDICTS if name != "spurious") == report.metrics["gt_tables"]
    )


def test_tablebank_tables_get_their_verdicts(matlab, tmp_path):
    def records(side):
        return [
            {"image_id": k, "bbox": [0, top, 49, bottom - top - 1], "score": 1 - k / 100}
            for k, sides in enumerate(PAGES.values())
            for top, bottom in sides[side]
        ]

    images = [{"id": k, "file_name": f"{name}.png"} for k, name in enumerate(PAGES)][::-1]
    files = tablebank.save(
        tmp_path, pred=records(1), gt={"images": images, "annotations": records(0)}
    )
    Image.new("L", (60, 120)).save(tmp_path / "missed.png")
    report = explained(matlab, "tablebank", *files, images_dir=tmp_path, line_correction=False)
    assert error_counts(report) == VERDICTS
    worst = report.table("worst")
    assert worst["picture"][worst["item"].index("5")] == str(tmp_path / "missed.png")
    # By falling score at IoU 0.75: two hits, five false boxes, then a hit with a false one.
    hits, detections = np.array([[0, 1, 2, 2, 2, 2, 2, 3], [1, 1, 2, 3, 5, 6, 7, 9]])
    expected = np.column_stack([hits / 9, [1, *(hits / detections)[1:]]])
    np.testing.assert_allclose(curve(report, "IoU 0.75"), expected)

    # Pictures are no reason to refuse a ground truth.
    truth = json.loads(files[1].read_text())
    del truth["images"][0]["file_name"]
    files[1].write_text(json.dumps(truth))
    for folder in (tmp_path, tmp_path / "absent"):
        report = explained(matlab, "tablebank", *files, images_dir=folder, line_correction=False)
        assert not any(report.table("worst")["picture"])


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_tablebank_intervals_are_those_of_repeated_pages(matlab, tmp_path, protocol):
    pred, gt, _ = tablebank.generate(4, 15)
    # Where a run stops is not resampled, so no page may stop it.
    pred = [one for one in pred if one["image_id"] in {a["image_id"] for a in gt["annotations"]}]

    def score(names):
        found, true = (
            [
                r | {"image_id": k}
                for k, n in enumerate(names)
                for r in side
                if r["image_id"] == int(n)
            ]
            for side in (pred, gt["annotations"])
        )
        truth = {"images": [{"id": k} for k in range(len(names))], "annotations": true}
        return getattr(tablebank, protocol)(found, truth)["f1"]

    files = tablebank.save(tmp_path, pred=pred, gt=gt)
    report = explained(matlab, "tablebank", *files, protocol=protocol, **RESAMPLING)
    assert_interval_of_copies(report, "f1", score)


def test_tablebank_subsets_are_explained_together(matlab, tmp_path):
    contents = {name: tablebank.generate(seed) for seed, name in enumerate(["word", "latex"])}
    files = [tablebank.save(tmp_path / n, pred=c[0], gt=c[1]) for n, c in contents.items()]
    report = explained(matlab, "tablebank", *map(list, zip(*files, strict=True)), **RESAMPLING)
    ids = {name: sorted(one["id"] for one in c[1]["images"]) for name, c in contents.items()}
    assert report.table("units")["unit"] == [f"{name}/{k}" for name in ids for k in ids[name]]


@pytest.mark.parametrize(("found", "true"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_sides_with_no_table_or_one(matlab, tmp_path, found, true):
    record = {"image_id": 1, "bbox": [1, 1, 30, 30]}
    truth = {"images": [{"id": 1}], "annotations": [record] * true}
    explained(matlab, "tablebank", *tablebank.save(tmp_path, pred=[record] * found, gt=truth))
    pages = ({"p": [ctdar.grid_table(1, 1)] * count} for count in (found, true))
    files = ctdar_files(tmp_path, *pages)
    for track in ("A", "B1"):
        explained(matlab, "ctdar", *files, track=track)
    for task, table in (("reg", box(1, 1, 2, 2)), ("str", row("a"))):
        texts = {f"d-{task}.xml": [table] * true, f"d-{task}-result.xml": [table] * found}
        texts = {name: document(*tables) for name, tables in texts.items()}
        write_files(tmp_path, texts | {"d-glyphs.json": lattice()})
        explained(matlab, "icdar13", tmp_path, tmp_path, task=task)


def test_a_large_drawing_is_cut_between_cells(matlab, tmp_path):
    files = ctdar_files(tmp_path, {"p": []}, {"p": [ctdar.grid_table(40, 40)]})
    report = explained(matlab, "ctdar", *files, track="B2")
    assert len(points(report, "p", "truth")) == 4 + 6000
    assert report.table("worst")["caption"][0].endswith("Missed tables: 1. Only a part is drawn.")


@pytest.mark.parametrize("seed", range(4))
def test_a_quirk_that_moves_a_headline_metric_has_a_note_and_items(tmp_path, seed):
    pred, gt, lines = tablebank.generate(seed, 12)
    *files, lines_file = tablebank.save(tmp_path, pred=pred, gt=gt, lines=lines)
    audits = [twinbench.audit("tablebank", *files, lines_file=lines_file)]
    files = ctdar_files(tmp_path, *ctdar.awkward_pages(seed))
    audits += [twinbench.audit("ctdar", *files, track=track) for track in ("A", "B2")]
    for task in ("reg", "str"):
        data = write_random(tmp_path / task, task, seed)
        audits.append(twinbench.audit("icdar13", data, data, task=task))
    moved = [
        (found, name)
        for found in audits
        for name, change in found.quirks.items()
        if max(map(abs, change.values())) > 1e-9
    ]
    assert {found.benchmark for found, _ in moved} == {"ctdar", "icdar13", "tablebank"}
    for found, name in moved:
        assert found.sentences[name], name
        assert found.touched[name], name


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("seed", range(3))
def test_a_system_that_loses_has_causes_with_possible_scores(tmp_path, seed, protocol):
    pred, gt, lines = tablebank.generate(seed, 12)
    *files, lines_file = tablebank.save(tmp_path, pred=pred, gt=gt, lines=lines)
    runs = [("tablebank", files, {"lines_file": lines_file})]
    files = ctdar_files(tmp_path, *ctdar.awkward_pages(seed))
    runs += [("ctdar", files, {"track": track}) for track in ("A", "B2")]
    for task in ("reg", "str"):
        data = write_random(tmp_path / task, task, seed, documents=5)
        runs += [("icdar13", (data, data), {"task": task})]
    for benchmark, inputs, options in runs:
        report = twinbench.evaluate(benchmark, *inputs, protocol=protocol, **options)
        causes = report.table("causes")
        assert causes["regained"][0] > 0
        assert np.all((causes["mended"] >= 0) & (causes["mended"] <= 1))
        assert np.all(causes["count"] <= causes["out_of"])
        np.testing.assert_allclose(
            causes["mended"] - causes["regained"], report.metrics[causes["metric"][0]]
        )
        assert set(report.table("worst")["item"]) <= set(report.table("items")["item"])
