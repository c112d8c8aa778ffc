"""ICDAR 2013 gives the same reports, files and refusals in both languages."""

import unicodedata
from xml.etree import ElementTree

import numpy as np
import pytest

from naive.icdar13_inputs import box, document, lattice, row, write_files, write_random
from support import MatlabError
from support.parity import assert_same_outcome, assert_same_refusal, assert_same_tables
from twinbench import InputError
from twinbench.demos import icdar13 as demo
from twinbench.tables import evaluate_icdar13, pixels_to_points, write_icdar13

TABLES = {"reg": ["documents", "tables"], "str": ["documents", "tables", "relations"]}
SOUND = {
    "d-glyphs.json": lattice(),
    "d-reg.xml": document(box(1, 1, 2, 2)),
    "d-reg-result.xml": document(box(1, 1, 2, 3)),
    "d-str.xml": document(row("a", "b")),
    "d-str-result.xml": document(row("a", "b", "c")),
}


def both(matlab, folder, task="reg", **options):
    report = assert_same_outcome(matlab, "icdar13", folder, folder, task=task, **options)
    assert_same_tables(matlab, report, TABLES[task])
    return report


def changed(folder, changes):
    return write_files(folder, {name: text for name, text in (SOUND | changes).items() if text})


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize(
    "options",
    [
        {"task": "reg"},
        {"task": "str"},
        {"task": "str", "ignore_chars": 1, "documents": "d7a,d1a,d2a,d3a,d0a"},
        {"task": "str", "ignore_chars": 2, "across_pages": True},
    ],
    ids=str,
)
def test_random_documents(matlab, tmp_path, options, protocol):
    write_random(tmp_path, options["task"], seed=4, documents=30)
    assert both(matlab, tmp_path, protocol=protocol, **options).metrics["correct"] > 0


@pytest.mark.parametrize(
    ("task", "contents"),
    [
        ("reg", [[], [box(1, 1, 1, 1)], [box(50, 50, 60, 60)]]),
        ("str", [[], [row()], [row("a")], [row("a", "b")]]),
    ],
)
def test_no_table_or_one(matlab, tmp_path, task, contents):
    for truth in contents:
        for results in contents:
            files = {f"d-{task}.xml": document(*truth), f"d-{task}-result.xml": document(*results)}
            assert both(matlab, changed(tmp_path, files), task).metrics["documents"] == 1


def result(task, *tables):
    return {f"d-{task}-result.xml": document(*tables)}


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({"d-reg.xml": None}, {}, "icdar13:noTruth"),
        ({"d-reg-result.xml": None, "e-reg-result.xml": document()}, {}, "icdar13:noMatch"),
        ({}, {"documents": "e"}, "icdar13:documents"),
        ({}, {"split": "train"}, "icdar13:documents"),
        ({"d-reg.xml": None, "a/d-reg.xml": "x", "b/d-reg.xml": "x"}, {}, "icdar13:duplicate"),
        ({"d-glyphs.json": None}, {}, "icdar13:noGlyphs"),
        ({"d-glyphs.json": lattice()[:-9]}, {}, "file:json"),
        ({"d-glyphs.json": '{"version": 2}'}, {}, "icdar13:glyphsVersion"),
        ({"d-glyphs.json": lattice().replace("{", '{"pdf": 1, ', 1)}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": "[]"}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": lattice(0)}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": lattice(n=[5, 5, 5, 5, 10**15])}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": lattice(y=[5, 4, 3, 2, None])}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": lattice(width="6")}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": lattice(y=[5, 4, 3, 2, True])}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": lattice(y=[2, 1], n=[1, False], dx=[1])}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": lattice(y=[1], n=[2], dx=[1.0, True])}, {}, "icdar13:glyphs"),
        ({"d-glyphs.json": lattice(shifted=1)}, {}, "icdar13:glyphs"),
        # Both languages look at the results before they read any glyphs.
        ({"d-glyphs.json": None, "d-reg-result.xml": None}, {}, "icdar13:noMatch"),
    ],
)
def test_refusals(matlab, tmp_path, changes, options, cause):
    folder = changed(tmp_path, changes)
    assert_same_refusal(matlab, "icdar13", folder, folder, cause, **{"task": "reg"} | options)


@pytest.mark.parametrize(
    ("changes", "options", "code"),
    [
        ({"e-reg-result.xml": "never read"}, {}, "unknown-results"),
        ({"eu-003-str.xml": document()}, {"task": "str"}, "split-suggested"),
        ({}, {"across_pages": True}, "unused-option"),
        (result("str", ""), {"task": "str"}, "no-region"),
        (result("str", row("a", "b", page=0)), {"task": "str"}, "page-zero"),
        ({"d-glyphs.json": lattice(y=[], n=[], dx=[])}, {}, "no-glyphs"),
        ({"d-glyphs.json": lattice(y=[1], n=[1], dx=[1], shifted=True)}, {}, "unusual-pages"),
        ({"d-glyphs.json": lattice(y=1, n=1, dx=1, shifted=True)}, {}, "unusual-pages"),
        (
            {"d-glyphs.json": lattice(width=[6], shifted=[True])},
            {},
            "unusual-pages",
        ),
        ({"old/d-reg-result.xml": "never read"}, {}, "hidden-files"),
        (
            {"d-reg-result.xml": None, "d-reg-result.xml/d-REG-result.xml": document()},
            {},
            "name-case",
        ),
        (result("reg", box(1, 1, 2, 2).replace("</", "<bounding-box/></")), {}, "more-boxes"),
        (result("str", row("a", page=2) + row("b")), {"task": "str"}, "several-pages"),
        (result("str", row("a") + row("b", "c")), {"task": "str"}, "covered-cells"),
        (result("str", row("", " "), row("", "a")), {"task": "str"}, "no-text"),
        (
            result("str", row("a").replace("<cell", '<cell colspan="2"')),
            {"task": "str"},
            "misnamed-ends",
        ),
    ],
)
def test_notes(matlab, tmp_path, changes, options, code):
    report = both(matlab, changed(tmp_path, changes), **options)
    assert {note.code: note.count for note in report.notes}[code] == 1


def test_splits(matlab, tmp_path):
    changed(tmp_path, {"eu-003-str.xml": SOUND["d-str.xml"], "eu-003-str-result.xml": document()})
    for split, name in (("train", "eu-003"), ("test", "d")):
        assert both(matlab, tmp_path, "str", split=split).table("documents")["document"] == [name]


@pytest.mark.parametrize("task", ["reg", "str"])
def test_files_as_people_save_them(matlab, tmp_path, task):
    clean = changed(tmp_path / "clean", {})
    saved = {"__MACOSX/d-reg.xml": "litter", f"old/d-{task}-result.xml": "hidden by the one above"}
    for name, text in SOUND.items():
        place = name if "result" in name else f"us é/d{name[1:].upper()}"
        saved[place] = text.replace("\n", "\r\n").encode("utf-16" if "str" in name else "utf-8-sig")
    report = both(matlab, write_files(tmp_path / "saved", saved), task)
    expected = evaluate_icdar13(clean, clean, task=task)
    assert (report.metrics, report.signature) == (expected.metrics, expected.signature)
    assert {n.code for n in report.notes} - {n.code for n in expected.notes} == {
        "name-case",
        "hidden-files",
    }


def test_huge_indices_cost_nothing(matlab, tmp_path):
    cells = (
        '<region page="1"><cell start-row="0" end-row="2000000000" start-col="0">a</cell>'
        '<cell start-row="1999999999" start-col="2000000000">b</cell></region>'
    )
    relations = both(matlab, changed(tmp_path, result("str", cells)), "str").table("relations")
    assert list(relations["blanks"]) == [0, 1_999_999_999]


def test_upper_case_is_unicodes(matlab):
    # Python follows later versions of Unicode than the twin's table, which is that of version 14.
    points = [k for k in range(0x1F000) if unicodedata.ucd_3_2_0.category(chr(k)) not in "Cn Cs"]
    if unicodedata.unidata_version == "14.0.0":
        points = list(range(0x1F000))
    else:
        points = [k for k in points if k not in (0x19B, 0x264)]
    upper = matlab.call("twinbench.scorers.icdar13.relations.upper_case", np.array(points, float))
    assert upper.ravel().tolist() == list(map(ord, "".join(map(chr, points)).upper()))


TEXTS = ["<b>&amp;</b>", "]]> 100%s \\n", "", "größe \U0001d465\fy"]
TABLE = {"page": 2, "spans": np.array([[0, k, 1, k] for k in range(4)]), "texts": TEXTS}
CONTENTS = [
    ("reg", np.array([[1, 0.1 + 0.2, 5, 3, 1e-7], [2, 1, 1, 2, 2]])),
    ("reg", np.zeros((0, 5))),
    ("str", [TABLE, TABLE | {"boxes": np.arange(16).reshape(4, 4) / 3}]),
    ("str", [{"page": 1, "spans": np.zeros((0, 4)), "texts": []}]),
    ("str", []),
]


def as_struct(name, task, content):
    return {"name": name, "regions" if task == "reg" else "tables": content}


@pytest.mark.parametrize(("task", "content"), CONTENTS)
def test_writers_and_memory(matlab, tmp_path, task, content):
    (path,) = write_icdar13(tmp_path / "py", {"d": content}, task)
    given = as_struct("d", task, content)
    (twin,) = matlab.call("twinbench.tables.write_icdar13", tmp_path / "m", given, task)
    assert twin == str(tmp_path / "m" / path.name)
    assert (tmp_path / "m" / path.name).read_bytes() == path.read_bytes()

    write_files(path.parent, {"d-glyphs.json": lattice(2), f"d-{task}.xml": path.read_bytes()})
    from_files = evaluate_icdar13(path.parent, path.parent, task=task)
    matlab.run(
        "report = twinbench.evaluate('icdar13', given, given, 'task', task, 'glyphs_dir', folder);",
        given=given,
        task=task,
        folder=path.parent,
    )
    assert matlab.get("report.signature") == from_files.signature
    assert_same_tables(matlab, from_files, TABLES[task])


def test_text_stays_text(tmp_path):
    (path,) = write_icdar13(tmp_path, {"d": [TABLE]}, "str")
    written = [content.text or "" for content in ElementTree.parse(path).iter("content")]
    assert written == [text.replace("\f", " ") for text in TEXTS]


@pytest.mark.parametrize(
    ("name", "task", "content", "cause"),
    [
        ("../d", "reg", np.ones((1, 5)), "content"),
        ("d", "reg", np.ones((2, 4)), "content"),
        ("d", "reg", np.array([[1, 1, 1, np.nan, 1]]), "content"),
        ("d", "reg", np.zeros((1, 5)), "page"),
        ("d", "str", np.ones((1, 5)), "content"),
        ("d", "str", [TABLE | {"texts": ["a"]}], "content"),
        ("d", "str", [TABLE | {"texts": ["a", "b", "c", "\x02"]}], "content"),
        ("d", "str", [TABLE | {"spans": TABLE["spans"] / 2}], "content"),
        ("d", "str", [TABLE | {"boxes": np.ones((1, 4))}], "content"),
    ],
)
def test_the_writers_refuse_alike(matlab, tmp_path, name, task, content, cause):
    with pytest.raises(InputError) as python:
        write_icdar13(tmp_path / "out", {"sound": [], name: content}, task)
    given = as_struct(name, task, content)
    with pytest.raises(MatlabError) as twin:
        matlab.call("twinbench.tables.write_icdar13", tmp_path / "out", given, task)
    assert python.value.identifier == twin.value.identifier == f"twinbench:icdar13:{cause}"
    assert not list(tmp_path.iterdir())


def test_pixels_to_points(matlab):
    boxes = np.random.default_rng(0).uniform(0, 2000, (5, 4))
    twin = matlab.call("twinbench.tables.pixels_to_points", boxes, 150, 1650)
    assert twin.tolist() == pixels_to_points(boxes, 150, 1650).tolist()


def test_demos(matlab, tmp_path, capsys):
    demo.run(None, tmp_path / "py")
    printed = matlab.run("twinbench.demos.icdar13('', root);", root=tmp_path / "m")
    python, twin = (
        text[text.index("-- Write regions") :].split()
        for text in (capsys.readouterr().out, printed)
    )
    assert twin == python
    assert python[-2:] == ["48,", "JUNE61"]
