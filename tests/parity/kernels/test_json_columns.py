"""The native scan of JSON against its portable twin, in both languages."""

import json
import random
import re

import numpy as np
import pytest

from naive import json_columns as naive
from support.variations import mutated
from twinbench import InputError, Run
from twinbench.formats.json_columns import Parsed, Scanned, parse_columns
from twinbench.formats.records import RecordList
from twinbench.kernels.backends import native

METHODS = {
    "has": (),
    "are_empty": (),
    "are_set": (),
    "unchecked_ids": (),
    "unchecked_texts": (),
    "unchecked_numbers": (),
    "unchecked_matrix": (2,),
    "unchecked_lists": (),
    "nested": (2,),
    "labels": (),
}
READ = """
run = twinbench.core.Run.of('tablebank', 'backend', backend).under([], twinbench.core.Notes(true));
tree = twinbench.formats.json_columns.parse_columns(reshape(data, 1, []), 'a.json', run);
list = twinbench.formats.RecordList(tree, 1, 'a.json', 'record', 'a:b', run);
found = {list.has('x'), list.are_empty('x'), list.are_set('x'), list.unchecked_ids('x'), ...
         list.unchecked_texts('x'), list.unchecked_numbers('x'), list.unchecked_matrix('x', 2)};
[found{8:10}] = list.unchecked_lists('x');
[found{11:12}] = list.nested('x', 2);
[texts, place] = list.labels('x');
texts = [{''}; texts];
found = [found(1:9), {found{10} - 1, found{11}, found{12} - 1, texts(place + 1)}];
"""


def read(data, backend):
    run = Run.of("tablebank", backend=backend)
    run.notes.collects_faults = True
    document = parse_columns(data, "a.json", run)
    records, found = RecordList(document, "a.json", "record", "a:b", run), []
    for method, arguments in METHODS.items():
        result = getattr(records, method)("x", *arguments)
        found += result if isinstance(result, tuple) else [result]
    *found, texts, place = found
    return type(document), [*found, [[*texts, ""][k] for k in place]]


def test_the_scan_gives_the_columns_of_the_parsed_document():
    rng, plain = random.Random(0), 0
    for k in range(1500):
        data = mutated(naive.document(rng, 3), rng) if k % 3 else naive.document(rng)
        found = native().scan_columns(data)
        assert found or k % 3
        if found and isinstance(document := parse_or_none(found[1]), list):
            plain += bool(document)
            assert naive.scanned_columns(*found) == naive.columns([json.loads(data.decode())]), data
    assert plain > 500, "some of the damaged ones should still be JSON"


def test_a_numbered_list_has_the_columns_of_its_values_and_its_keys():
    rng = random.Random(0)
    for _ in range(200):
        data = naive.numbered_document(rng)
        keys = re.findall(rb'"([0-9]+)" :', data)
        values = json.loads(b"[%b]" % re.sub(rb'"[0-9]+" :', b"", data)[1:-1])
        (root, members, numbers, *rest), texts = native().scan_columns(data, True)
        assert (bytes(root[2]), *root[3]) == (b"#", len(keys))
        assert (*numbers[:2], numbers[3].tolist()) == (0, -2, [*map(int, keys)])
        as_list = (-1, -1, b"[", root[3]), members, (0, -1, *members[2:]), *rest
        assert naive.scanned_columns(as_list, texts) == naive.columns([values])
    for data in naive.NOT_NUMBERED:
        assert native().scan_columns(data)
        assert not native().scan_columns(data, True)


def parse_or_none(data):
    try:
        return json.loads(data.decode())
    except ValueError:
        return None


@pytest.mark.parametrize("seed", range(8))
def test_records_are_the_same_on_each_back_end_and_in_each_language(matlab, seed):
    data = naive.document(random.Random(seed), [0, 1, 1, 2, 60, 60, 60, 60][seed])
    (scanned, expected), (parsed, found) = read(data, "native"), read(data, "portable")
    assert (scanned, parsed) == (Scanned, Parsed)
    np.testing.assert_equal(found, expected)
    for backend, tree in (("native", "ScannedTree"), ("portable", "JsonTree")):
        matlab.run(READ, data=data, backend=backend)
        assert matlab.get("class(tree)").endswith(tree)
        for theirs, ours in zip(matlab.get("found"), expected, strict=True):
            np.testing.assert_equal(np.ravel(theirs), np.ravel(ours))


def test_what_is_not_plain_is_left_to_the_general_reader(matlab):
    assert not any(map(native().scan_columns, naive.NOT_PLAIN))
    for data in naive.NOT_PLAIN + naive.BAD_TEXTS:
        outcomes = []
        for backend in ("native", "portable"):
            try:
                outcomes.append(parse_columns(data, "a.json", Run.of("tablebank", backend=backend)))
            except InputError as error:
                outcomes.append(str(error))
        assert outcomes[0] == outcomes[1]
    matlab.run(
        """
        said = cell(2, numel(texts));
        backends = {'native', 'portable'};
        for k = 1:numel(said)
            run = twinbench.core.Run.of('tablebank', 'backend', backends{2 - mod(k, 2)});
            try
                data = reshape(texts{ceil(k / 2)}, 1, []);
                said{k} = class(twinbench.formats.json_columns.parse_columns(data, 'a.json', run));
            catch failure
                said{k} = failure.message;
            end
        end
        """,
        texts=naive.NOT_PLAIN + naive.BAD_TEXTS,
    )
    assert matlab.get("said(1, :)") == matlab.get("said(2, :)")
