"""Synthetic files and variables under the names that the manual's examples use."""

import json
import shutil
import tarfile

import numpy as np
from PIL import Image, ImageDraw

import twinbench
from support.paths import CHECKOUT, FIXTURES
from twinbench.core import catalog
from twinbench.nlvd import nlvd_dataset
from twinbench.pose import write_submission
from twinbench.tables import write_ctdar

SAMPLE = CHECKOUT / "shared" / "sample"
POSE = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0.5]])
ROWS = [[5, 5, 40, 40, 0.5]]
HTML = "<html><body><table><tr><td>Oats</td><td>{}</td></tr></table></body></html>"

MATLAB_VARIABLES = """
pose = [eye(3), [0; 0; 0.5]];
true_R = repmat(eye(3), 1, 1, 4);
true_t = repmat([0, 0, 500], 4, 1);
estimate = @(frame) deal([1, 0, 0, 0], [9 * (frame - 1), 0, 500]);
boxes = [38, 88, 362, 212];
detect = @(path, phrases) repmat({[5, 5, 40, 40, 0.5]}, numel(phrases), 1);
"""


def python_variables():
    """Return what the examples take from the reader: an import, a model and its outputs."""
    dataset = nlvd_dataset("vg_v1", "test", root=SAMPLE / "nlvd")
    return {
        "twinbench": twinbench,
        "pose": POSE,
        "true_R": [np.eye(3)] * 4,
        "true_t": [[0, 0, 500]] * 4,
        # A tenth of the mug's diameter is 20 mm, which the last frame misses.
        "estimate": lambda frame: ([1, 0, 0, 0], [9 * frame, 0, 500]),
        "boxes": [[38, 88, 362, 212]],
        "detect": lambda path, phrases: [ROWS] * len(phrases),
        "predictions": [
            {image: dict.fromkeys(dataset.test_text_ids(image, 1), ROWS)}
            for image in dataset.image_ids
        ],
    }


def fill(folder):
    """Write every benchmark's files into one folder."""
    shutil.copytree(CHECKOUT / "python" / "scripts", folder / "python" / "scripts")
    shutil.copytree(SAMPLE / "teds", folder / "shared" / "sample" / "teds")
    shutil.copytree(CHECKOUT / "examples", folder / "examples")
    for part in (_nlvd, _visual_genome, _stereobj, _bop, _icdar13, _ctdar, _tablebank, _coco):
        part(folder)
    _html_tables(folder)
    _omnilabel(folder)
    _refcoco(folder)
    _doctables(folder)


def adapt(folder, page_name):
    """Replace the files whose names mean something else on this page."""
    if page_name == "teds-grits.md":
        _html_tables(folder, "pred.json", "gt.json")


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")


def _nlvd(folder):
    for root in (folder, folder / "data"):
        shutil.copytree(SAMPLE / "nlvd" / "annotations", root / "annotations")
    dataset = nlvd_dataset("vg_v1", "test", root=folder)
    for level in (0, 1):
        with dataset.create_test("my_run", level) as test:
            for image in dataset.image_ids:
                # The image's first region answers every query, which is weak but fit to submit.
                first = dataset.annotation(image)["regions"][0]
                x, y = first["x"], first["y"]
                box = [y, x, y + first["height"], x + first["width"], 0.5]
                test.set_results(image, [[box]] * len(test.text_ids(image)))
    shutil.copy(folder / "results/vg_v1/my_run/level_0.txt", folder)


def _visual_genome(folder):
    box = {"phrase": "a kite", "x": 4, "y": 4, "width": 36, "height": 36}
    images = [{"id": k, "regions": [{"region_id": k, **box}]} for k in (1, 2, 3)]
    _write(folder / "region_descriptions.json", images)
    _write(folder / "densecap_splits.json", {"train": [1], "val": [2], "test": [3]})
    _write(folder / "data/results/vg_imported/my_run/level_1.txt", f"3:\n\t1: {ROWS[0]}\n")


def _refcoco(folder):
    _write(folder / "refcoco_testA.jsonl", {"bbox": [10, 5, 30, 15], "width": 100, "height": 50})
    _write(folder / "answers.jsonl", {"id": 0, "answer": "[[100, 100, 300, 300]]"})


def _omnilabel(folder):
    case = FIXTURES / "omnilabel" / "cups"
    shutil.copy(case / "gt.json", folder / "omnilabel_val.json")
    shutil.copy(case / "pred.json", folder / "omnilabel_results.json")


def _stereobj(folder):
    def poses(*classes):
        return {(name, "scene_1", "000007"): POSE for name in classes}

    classes = catalog.entry("stereobj").data["classes"]
    bar = "-0.1 0 0\n0.1 0 0\n0 0.02 0\n"
    root = folder / "stereobj_1m"
    for name in classes:
        _write(folder / "objects" / f"{name}.xyz", bar)
        _write(root / "objects" / f"{name}.xyz", bar)
        _write(root / "split" / f"val_{name}.json", {"scene_1": ["000007"]})
    placed = {"R": POSE[:, :3].tolist(), "t": POSE[:, 3].tolist()}
    label = {"class": dict(enumerate(classes)), "rt": dict.fromkeys(range(len(classes)), placed)}
    _write(root / "scene_1" / "000007_rt_label.json", label)
    write_submission(poses("hammer"), folder / "hammer.json", split="val", form="single")
    for name in ("merged.json", "merged_val.json", "val.json"):
        write_submission(poses(*classes), folder / name, split="val")
    corners = "vertex -100 0 0\nvertex 100 0 0\nvertex 0 20 0\n"
    facet = f"facet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\n"
    _write(folder / "mug.stl", f"solid mug\n{facet}endsolid mug\n")
    for name in ("mug", "bowl"):
        _write(folder / "models" / f"{name}.xyz", bar)
    for name in ("pred.json", "gt.json"):
        write_submission(poses("mug", "bowl"), folder / name, split="val")


def _icdar13(folder):
    (folder / "icdar2013").mkdir()
    for name in ("eu-001", "us-040"):
        for file in (SAMPLE / "icdar13").iterdir():
            renamed = file.name.replace("farm", name)
            shutil.copy(file, folder / "icdar2013" / renamed)
            if file.suffix == ".xml":
                shutil.copy(file, folder / "results" / renamed.replace(".xml", "-result.xml"))


def _ctdar(folder):
    cells = [[40, 60, 300, 90], [40, 90, 300, 120]]
    table = {"outline": [40, 60, 300, 120], "cells": cells, "spans": [[0, 0], [1, 0]]}
    for name in ("test_ground_truth/TRACKB2", "annotations/trackB2"):
        write_ctdar(folder / name, {"p7": [table]})
    with tarfile.open(folder / "results.tar.gz", "w:gz", format=tarfile.USTAR_FORMAT) as archive:
        archive.add(folder / "annotations/trackB2/p7.xml", "p7.xml")


def _tablebank(folder):
    page = Image.new("L", (400, 300), 255)
    ImageDraw.Draw(page).rectangle([40, 90, 360, 210], outline=0)
    (folder / "images").mkdir()
    for place in (folder, folder / "images"):
        page.save(place / "page7.png")
    truth = {
        "images": [{"id": 7, "file_name": "page7.png"}],
        "annotations": [{"image_id": 7, "bbox": [40, 90, 320, 120]}],
    }
    for name in ("test", "word", "latex"):
        _write(folder / f"{name}.json", truth)
    for name in ("found", "word-found", "latex-found"):
        _write(folder / f"{name}.json", [{"image_id": 7, "bbox": [38, 91, 323, 118], "score": 1}])
    lines = {"horizontal": [[40, 90, 360, 90]], "vertical": [[40, 210, 40, 90]]}
    _write(folder / "lines.json", [{"image_id": 7, **lines}])


def _coco(folder):
    for source, name in (("gt", "instances"), ("pred", "detections")):
        shutil.copy(FIXTURES / "coco" / "two-pages" / f"{source}.json", folder / f"{name}.json")
    for source, name in (("gt", "voc_labels"), ("pred", "yolo_labels")):
        shutil.copytree(FIXTURES / "coco" / "voc-and-yolo" / source, folder / name)


def _bop(folder):
    case = FIXTURES / "bop" / "plates"
    shutil.copytree(case / "data", folder / "datasets" / "lmo")
    shutil.copy(case / "toy_icbin-test.csv", folder / "mine_lmo-test.csv")
    _write(folder / "datasets" / "lmo" / "test_targets_bop24.json", [{"scene_id": 1, "im_id": 1}])
    case = FIXTURES / "bop" / "detection"
    shutil.copytree(case / "data", folder / "datasets" / "tudl")
    shutil.copy(case / "toy_tudl-test.csv", folder / "mine_tudl-test.csv")


def _html_tables(folder, pred="pred_tables.json", gt="true_tables.json"):
    _write(folder / gt, {"t1.png": HTML.format(48)})
    _write(folder / pred, {"t1.png": HTML.format(43)})
    _write(folder / "results" / "t1.html", HTML.format(43))
    record = {"filename": "t1.png", "split": "val", "html": HTML.format(48)}
    _write(folder / "annotations.jsonl", record)


def _doctables(folder):
    table = {"category_type": "table", "html": HTML.format(48)}
    page = {"page_info": {"image_path": "p1.jpg"}, "layout_dets": [table]}
    _write(folder / "OmniDocBench.json", [page])
    _write(folder / "parsed" / "p1.md", "| Oats | 43 |\n|---|---|\n")
