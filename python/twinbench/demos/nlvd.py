"""NLVD from annotations to scores. Coordinates are 0-based throughout."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import twinbench
from twinbench.core.paths import SHARED
from twinbench.nlvd import eval_detection, eval_localization, nlvd_dataset, nlvd_evaluation

MOST_IMAGES = 50  # Keeps the demo short on the real 5,000 test images.


def run(data_root: Path | None, root: Path) -> None:
    """Detect and score in the empty toolbox folder `root`, on the annotations of `data_root`."""
    print(f"== NLVD on {data_root or 'the synthetic sample'} ==")
    copy_annotations(data_root or SHARED / "sample" / "nlvd", root)

    print("\n-- Read the annotations")
    dataset = nlvd_dataset("vg_v1", "test", root=root)
    image_ids = dataset.image_ids_in_subset()
    annotation = dataset.annotation(image_ids[0])
    print(f"{len(image_ids)} test images. The first is {annotation['image_path']}:")
    for region in annotation["regions"][:3]:
        print("  '{phrase}' at x={x}, y={y}, {width} wide, {height} high".format(**region))
    for level in (0, 1, 2):
        text_ids = dataset.test_text_ids(image_ids[0], level)
        examples = " | ".join(dataset.text_id_to_phrase(text_ids[:2]))
        print(f"  level {level} asks it {len(text_ids)} queries, such as: {examples}")

    print("\n-- Write detections")
    image_ids = image_ids[:MOST_IMAGES]
    for level in (0, 1):
        with dataset.create_test("demo", level) as test:
            for image_id in image_ids:
                text_ids = test.text_ids(image_id)
                regions = dataset.annotation(image_id)["regions"]
                boxes_and_scores = {id_: toy_detector(image_id, regions, id_) for id_ in text_ids}
                test.set_results(image_id, text_ids, boxes_and_scores)
        print(f"Level {level}: wrote {len(image_ids)} images.")

    # A long run may be interrupted. This one stops after an image, and is then resumed.
    for images_in_run in (1, len(image_ids) - 1):
        test = dataset.create_test("demo", 2, resume=True)
        for image_id in test.remaining_image_ids()[:images_in_run]:
            regions = dataset.annotation(image_id)["regions"]
            found = {id_: toy_detector(image_id, regions, id_) for id_ in test.text_ids(image_id)}
            test.set_results(image_id, found)  # The short form needs no list of text ids.
        test.finish()
    print(f"Level 2: wrote {len(image_ids)} images in two runs.")

    print("\n-- Score every level as the published toolbox does")
    nlvd_evaluation("demo", root=root)

    print("\n-- Score one file at thresholds of your own")
    level_0 = Path(test.test_dir) / "level_0.txt"
    _, accuracy = eval_localization(level_0, title="demo", iouT=[0.5], rankT=[1, 3], root=root)
    gap, _, _, _ = eval_detection(level_0, 0, title="demo", thresholds=[0.6], root=root)
    print(f"acc@0.5 within 3 boxes is {accuracy[0, 1]:.4f} and gAP@0.6 is {gap[0]:.4f}.")

    print("\n-- Get a report to cite, under both protocols")
    for protocol in ("published", "strict"):
        report = twinbench.evaluate("nlvd", test.result_path, dataset.data_dir, protocol=protocol)
        print(report, end="\n\n")
    print(f"Strict gAP@0.5 at level 2 is {report.metrics['gAP@0.5']:.6f}.")


def toy_detector(image_id: int, regions: list[dict[str, Any]], text_id: int) -> NDArray[np.float64]:
    """Return up to three rows ``[y1, x1, y2, x2, score]``, best first.

    Your model goes here. This one sees no pixels: it cheats by shifting the true regions sideways
    and favouring those of the right phrase, with noise that is the same in MATLAB.
    """
    fields = ("x", "y", "width", "height", "phrase_id")
    table = np.array([[region[name] for name in fields] for region in regions], dtype=float)
    x, y, width, height, phrase_id = table.reshape(-1, 5).T
    noise = (31 * image_id + 7919 * text_id + 577 * np.arange(len(regions))) % 1009
    left = x + np.floor(width * (noise % 5) / 10)
    score = noise / 1009 + 0.7 * (phrase_id == text_id)
    rows = np.column_stack([y, left, y + height - 1, left + width - 1, score])
    return rows[np.argsort(-score, kind="stable")[:3]]


def copy_annotations(data_root: Path, root: Path) -> None:
    """Copy what the test subset needs, so that no result lands among the user's own."""
    # Reading the originals first lets an error name the user's folder, not the copy.
    originals = nlvd_dataset("vg_v1", "test", root=data_root)
    for level in (1, 2):
        originals.test_text_ids(originals.image_ids[0], level)

    source = Path(originals.data_dir)
    target = root / "annotations" / "vg_v1"
    target.mkdir(parents=True)
    prefixes = ["test_region_description.", "subset_splits.", "level1_im2p.", "level2_im2p."]
    if not (source / "test_region_description.json").is_file():
        prefixes.append("region_description.json")
    for path in source.iterdir():
        if path.name.startswith(tuple(prefixes)):
            shutil.copyfile(path, target / path.name)
