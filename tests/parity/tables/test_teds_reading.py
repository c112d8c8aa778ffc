"""Which table the published TEDS finds, and the tags that it is told to ignore."""

import json
import random

import pytest

import twinbench
from naive import html_tables as naive
from support.parity import assert_same_outcome, assert_same_refusal
from twinbench import tables
from twinbench.core import catalog

TABLE = "<table><tr><td>Nut</td></tr></table>"
FOUND = [
    "<meta charset=utf-8>",
    " <!-- <p> --> <?xml?><LINK>",
    "<!-- --><html lang='a>b'><head>",
    "<style>i:after {content: '<div>'}</style>",
    "<title><table></title>",
    "<base>text",
    "<html><h1>One<p>Two<p>Three",
    "<html><pre><a>",
    "<html><body></body><body>",
]
PASSED_OVER = [
    "<!-- --><html>",
    "text<meta>",
    "<metal></metal>",
    "<body>",
    "<meta><div>",
    "<html><p><b>",
    "<html><body></body>",
    "<html><p></body>",
    "<html></html>",
]


def saved(folder, pred, gt):
    for name, content in (("pred", pred), ("gt", gt)):
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder / "pred.json", folder / "gt.json"


def test_published_takes_only_a_table_in_a_pages_body(matlab, tmp_path):
    pred = {f"t{k:02}": start + TABLE for k, start in enumerate(FOUND + PASSED_OVER)}
    files = saved(tmp_path, pred, dict.fromkeys(pred, f"<html>{TABLE}</html>"))
    report = assert_same_outcome(matlab, "teds", *files)
    assert report.table("items")["teds"].tolist() == [1] * len(FOUND) + [0] * len(PASSED_OVER)
    assert [(n.code, n.count) for n in report.notes] == [("bare-table-zero", len(PASSED_OVER))]
    assert twinbench.evaluate("teds", *files, protocol="strict").metrics["teds"] == 1


@pytest.mark.parametrize(
    ("protocol", "names"), [("published", "b,thead,table"), ("strict", "br,i,tbody,th")]
)
def test_ignored_tags_count_for_nothing(matlab, tmp_path, protocol, names):
    rng = random.Random(names)
    trees = [(naive.random_table(rng), naive.random_table(rng)) for _ in range(30)]
    texts = ({f"t{k:02}": naive.page(t[side]) for k, t in enumerate(trees)} for side in (0, 1))
    files = saved(tmp_path, *texts)
    report = assert_same_outcome(matlab, "teds", *files, protocol=protocol, ignore_nodes=names)
    quirks = catalog.entry("teds").quirks_of(protocol)
    bare = [[naive.stripped(tree, names.split(",")) for tree in pair] for pair in trees]
    assert report.table("items")["teds"] == pytest.approx([naive.teds(*p, quirks) for p in bare])


def test_ignored_names_are_signed_in_one_spelling(matlab, tmp_path):
    bold = f"<html>{TABLE}".replace("Nut", "<b>N</b>ut")
    files = saved(tmp_path, {"t": bold, "u": ""}, dict.fromkeys("tu", f"<html>{TABLE}"))
    report = assert_same_outcome(matlab, "teds", *files, ignore_nodes="I, b,B")
    assert (report.metrics["t/teds"], "|ignore_nodes:b,i|" in report.signature) == (1, True)
    assert "ignore_nodes" not in twinbench.evaluate("teds", *files).signature
    assert tables.teds(bold, f"<html>{TABLE}", ignore_nodes=["b"]) == 1
    assert_same_refusal(matlab, "teds", *files, "options:value", ignore_nodes="<b>")
