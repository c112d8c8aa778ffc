"""Synthetic detections of the size of PubTables-1M's structure test, with VOC truth."""

import numpy as np
import orjson

from speed.measure import Row, check_agreement, time_python_eval
from speed.workloads.coco import records, with_noise

STRUCTURE_TABLES = 93_834
STRUCTURE = ["table", "table column", "table row", "table column header"]
OBJECT = (
    "<object><name>{}</name><pose>Frontal</pose><truncated>0</truncated><difficult>0</difficult>"
    "<occluded>0</occluded><bndbox><xmin>{:.4f}</xmin><ymin>{:.4f}</ymin><xmax>{:.4f}</xmax>"
    "<ymax>{:.4f}</ymax></bndbox></object>\n"
)


def generate_structure(folder, tables):
    """A VOC file for each table of 5 columns and 18 rows, and five detections of each truth."""
    rng = np.random.default_rng(0)
    grid = [[0, 0, 1, 1], *([k / 5, 0, 1 / 5, 1] for k in range(5))]
    grid = np.array(grid + [[0, k / 18, 1, 1 / 18] for k in (*range(18), 0)])
    category = np.repeat(np.arange(4), [1, 5, 18, 1])
    shares = np.array([0.02, 0.05, 0.1, 0.2, 0.4])[:, None, None]
    (folder / "gt").mkdir(parents=True)
    with (folder / "pred.json").open("wb") as file:
        for table in range(tables):
            name, size = f"PMC{table:07}_table_0", rng.integers(300, 900, 2)
            box = grid * np.tile(size, 2) + [37, 37, 0, 0]
            ends = np.hstack([box[:, :2], box[:, :2] + box[:, 2:]]).tolist()
            objects = (
                OBJECT.format(STRUCTURE[k], *row) for k, row in zip(category, ends, strict=True)
            )
            sides = "<size><width>{}</width><height>{}</height></size>".format(*size + 74)
            text = f"<annotation>{sides}\n{''.join(objects)}</annotation>\n"
            (folder / "gt" / f"{name}.xml").write_text(text)
            found = with_noise(rng, np.tile(box, (5, 1, 1)), shares).reshape(-1, 4)
            scores = (rng.random((5, 25, 1)) * (1 - 2 * shares)).ravel()
            listed = orjson.dumps(records([name] * 125, np.tile(category, 5), found, scores))
            file.write((b"," if table else b"[") + listed[1:-1])
        file.write(b"]")
    return folder / "pred.json", folder / "gt"


def rows(folder):
    tenth, whole = (
        time_python_eval(
            name, "coco", *generate_structure(folder / name, tables), runs=1, backend="native"
        )
        for name, tables in (
            ("a tenth", STRUCTURE_TABLES // 10),
            ("Python, native", STRUCTURE_TABLES),
        )
    )
    check_agreement(whole.answer["ap"], tenth.answer["ap"], tolerance=0.01)
    yield Row("COCO, 11.7 million detections, VOC truth", whole, tenth, at_most=12, under_mb=4000)
