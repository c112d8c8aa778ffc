"""Reports made straight from tables, to test what knows no benchmark."""

import numpy as np

import twinbench


def report_of(
    benchmark="stereobj", *, metrics=None, notes=(), signature="made|version:0", **tables
):
    """Return a report with these tables. Lists of numbers become arrays."""

    def column(values):
        return values if len(values) and isinstance(values[0], str) else np.asarray(values)

    built = {
        name: {key: column(values) for key, values in table.items()}.copy
        for name, table in tables.items()
    }
    metrics = metrics or {"mean/acc@0.1m": 50.0}
    return twinbench.Report(
        benchmark, "published", {}, signature, metrics, tuple(notes), lambda: built
    )


def drawn(items, pictures=None, caption="wrong"):
    """Return the tables `worst` and `shapes`: a true triangle in each frame of 200 by 100."""
    n = len(items)
    return {
        "worst": {
            "item": items,
            "caption": [caption] * n,
            "picture": [str(path) for path in pictures or [""] * n],
            "width": [200] * n,
            "height": [100] * n,
        },
        "shapes": {
            "item": [item for item in items for _ in range(3)],
            "shape": np.repeat(np.arange(n) + 1, 3),
            "role": ["truth"] * 3 * n,
            "kind": ["polygon"] * 3 * n,
            "x": [10, 50, 10] * n,
            "y": [20, 20, 80] * n,
        },
    }


def cells_of(item, true, pred):
    """Return the table `drawn_cells`, given a tuple for each cell with the columns below."""
    names = ("row", "column", "rows", "columns", "partner", "text", "fault")
    columns = dict(zip(names, map(list, zip(*true, *pred, strict=True)), strict=True))
    roles = ["truth"] * len(true) + ["prediction"] * len(pred)
    return {"item": [item] * len(roles), "role": roles, **columns}
