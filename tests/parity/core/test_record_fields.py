"""Lists of any length and inner objects, from a file on both back ends and from memory."""

import json

import numpy as np
import pytest

from twinbench.core.run import Run
from twinbench.formats import record_fields, records

ITEMS = [
    {"ids": [4, "5", 6], "info": {"type": "a"}},
    {"ids": 7, "info": {"type": 1}},
    {"ids": [], "info": "type"},
    {"ids": "x", "info": {}},
    {"ids": None},
    {"ids": [8.5]},
]


@pytest.mark.parametrize("source", ["native", "portable", "memory"])
def test_lists_and_inner_texts(matlab, tmp_path, source):
    (path := tmp_path / "items.json").write_text(json.dumps(ITEMS))
    backend = source.replace("memory", "auto")
    run = Run.of("tablebank", backend=backend)
    listed = records.read(ITEMS if source == "memory" else path, "item", run)
    matlab.run(
        "if in_memory, given = jsondecode(fileread(given)); end;"
        "run = twinbench.core.Run.of('tablebank', 'backend', backend);"
        "listed = twinbench.formats.records.read(given, 'item', run);"
        "[values, counts] = twinbench.formats.record_fields.number_lists(listed, 'ids');"
        "texts = twinbench.formats.record_fields.inner_texts(listed, 'info', 'type'); clear run",
        given=path,
        in_memory=source == "memory",
        backend=backend,
    )
    twin = matlab.get("values"), matlab.get("counts")
    for values, counts in (record_fields.number_lists(listed, "ids"), twin):
        np.testing.assert_array_equal(np.ravel(values), [4, np.nan, 6, 7, np.nan, 8.5])
        np.testing.assert_array_equal(np.ravel(counts), [3, 1, 0, 1, 0, 1])
    texts = record_fields.inner_texts(listed, "info", "type")
    assert texts == matlab.get("texts") == ["a", "", "", "", "", ""]


def test_json_lines_need_no_such_name(matlab, tmp_path):
    (path := tmp_path / "items.json").write_text('{"x": 1}\n\n{"x": 2}\n')
    assert records.read(path, "item", Run.of("tablebank")).numbers("x").tolist() == [1, 2]
    matlab.run(
        "run = twinbench.core.Run.of('tablebank');"
        "listed = twinbench.formats.records.read(given, 'item', run);"
        "values = listed.numbers('x'); clear run",
        given=path,
    )
    assert np.ravel(matlab.get("values")).tolist() == [1, 2]
