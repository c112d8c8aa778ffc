"""cTDaR's inputs as people give them, sound or not, and the writer."""

import numpy as np
import pytest

import twinbench
from support.bridge import MatlabError
from support.parity import assert_same_outcome, assert_same_refusal
from twinbench.tables import write_ctdar

PAGE = """<document><table><Coords points="0,0 0,20 40,20 40,0"/>
<cell start-row="0" start-col="0"><Coords points="0,0 0,20 20,20 20,0"/></cell>
<cell start-row="0" start-col="1" end-col="1"><Coords points="20,0 20,20 40,20 40,0"/></cell>
</table></document>"""
OTHER = '<Coords points="0,50 0,70 40,70 40,50"/>'


def written(folder, results, truth=None):
    for side, files in (("pred", results), ("gt", {"p.xml": PAGE} if truth is None else truth)):
        (folder / side).mkdir()
        for name, text in files.items():
            (folder / side / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / side / name).write_text(text, encoding="utf-8")
    return folder / "pred", folder / "gt"


def outcome(matlab, folder, results, truth=None, track="B2"):
    return assert_same_outcome(matlab, "ctdar", *written(folder, results, truth), track=track)


@pytest.mark.parametrize(
    ("clean", "saved"),
    [
        ("<document>", '\ufeff<document xmlns="urn:x">'),
        ("0,20 20,20", "\t0,20\r\n+20,20 "),
        ('20,0"', '20,0 0,0"'),
        ('end-col="1"', "end-col='1.0' end-row=''"),
        ("</cell>", "<content>é &amp; <![CDATA[<cell>]]></content></cell>"),
    ],
)
def test_other_spellings(matlab, tmp_path, clean, saved):
    report = outcome(matlab, tmp_path, {"p.xml": PAGE.replace(clean, saved)})
    assert (report.metrics["wavg_f1"], report.notes) == (1, ())


@pytest.mark.parametrize("points", ["", "5,5", "0,0 20,20", "0,0 10,10 20,20"])
def test_outlines_without_area(matlab, tmp_path, points):
    report = outcome(matlab, tmp_path, {"p.xml": PAGE.replace("0,0 0,20 20,20 20,0", points)})
    assert (report.metrics["correct@0.6"], report.metrics["n_pred"]) == (0, 1)


@pytest.mark.parametrize(
    ("clean", "broken", "cause"),
    [
        *(("20,20 40,20", bad, "coords") for bad in ("20,x 4,2", "20 20,4,2", "20,20 40", "nan,1")),
        *(("20,20 40,20", bad, "coords") for bad in ("1e10,1", "1-2,3", "é,1", "2,,0")),
        ('<Coords points="20,0', '<coords points="20,0', "coords"),
        ('points="20,0', 'Points="20,0', "coords"),
        *(('start-col="1"', bad, "index") for bad in ("", 'start-col="1.5"', 'start-col="1e16"')),
        ('end-col="1"', 'end-col="x"', "index"),
    ],
)
def test_faults_name_the_file_and_line(matlab, tmp_path, clean, broken, cause):
    faulty, sound = written(tmp_path, {"p.xml": PAGE.replace(clean, broken)})
    report = assert_same_outcome(matlab, "ctdar", faulty, sound, track="B2")
    assert [report.metrics[key] for key in ("n_gt", "n_pred", "correct@0.6")] == [1, 1, 0]
    assert [(note.code, "p.xml, line 3" in note.message) for note in report.notes] == [
        ("set-aside", True)
    ]

    refusal = assert_same_refusal(matlab, "ctdar", sound, faulty, f"ctdar:{cause}", track="B2")
    assert "p.xml, line 3" in str(refusal)
    with pytest.raises(MatlabError, match=r"p\.xml, line 3"):
        matlab.run("twinbench.evaluate(inputs{:});")


@pytest.mark.parametrize(
    ("results", "truth", "cause"),
    [
        ({}, None, "ctdar:noMatch"),
        ({"q.xml": PAGE}, None, "ctdar:noMatch"),
        ({"p.xml": PAGE, "a/p.result.xml": PAGE}, None, "ctdar:twoFiles"),
        ({"p.xml": PAGE}, {"deeper/p.xml": PAGE}, "ctdar:noTruth"),
        ({"p.xml": PAGE}, {"p.xml": PAGE[:-3]}, "xml:malformed"),
        (
            {"p.xml": PAGE},
            {"p.xml": PAGE.replace('start-col="1"', 'start-col="-3"')},
            "ctdar:index",
        ),
        (
            {"p.xml": PAGE},
            {"p.xml": '<!DOCTYPE d [<!ENTITY e SYSTEM "p.xml">]><d>&e;</d>'},
            "xml:entity",
        ),
    ],
)
def test_refusals(matlab, tmp_path, results, truth, cause):
    assert_same_refusal(matlab, "ctdar", *written(tmp_path, results, truth), cause, track="B2")


def test_the_track_is_required(matlab):
    assert_same_refusal(matlab, "ctdar", "a", "b", "ctdar:track")


@pytest.mark.parametrize(
    ("results", "truth", "score", "notes"),
    [
        ({"a/b/p.out.xml": PAGE, "._p.xml": "", "p.txt": ""}, None, 1, []),
        ({"p.XML": PAGE}, None, 1, ["other-names"]),
        ({"p.xml": PAGE, "old/p.XML": ""}, None, 1, ["hidden-files"]),
        ({"p.1.xml": PAGE}, {"p.1.xml": PAGE}, 1, ["other-names"]),
        (
            {"é.xml": PAGE, "z.xml": PAGE, "q.xml": "<"},
            {"é.xml": PAGE, "z.xml": PAGE},
            1,
            ["unknown-pages"],
        ),
        *(
            ({"p.xml": PAGE.replace("0,20 20,20", loose)}, None, 1, ["loose-points"])
            for loose in ("0.0,20 20,20", "0,2e1 20,20", "0, 20 20,20", "0 ,20 20,20")
        ),
        ({"p.xml": PAGE.replace("0,0 0,20 20,20 20,0", "0,0 20,20")}, None, 0, ["few-points"]),
        ({"p.xml": PAGE.replace("table", "Table")}, None, 0, ["stray-cells", "no-tables"]),
        ({"p.xml": PAGE[10:-11]}, None, 0, ["other-root", "stray-cells", "no-tables"]),
        ({"p.xml": PAGE.replace("</table>", f"{OTHER}</table>")}, None, 1, ["more-outlines"]),
        (
            {"p.xml": PAGE.replace("</table>", f"<region>{OTHER}</region></table>")},
            None,
            1,
            ["more-outlines"],
        ),
        (
            {"p.xml": PAGE.replace("</table>", f"<table>{OTHER}</table></table>")},
            None,
            1,
            ["nested-tables"],
        ),
        ({"p.xml": PAGE.replace('end-col="1"', 'end-col="0"')}, None, 0, ["reversed-spans"]),
        ({"p.xml": PAGE.replace("end-col", "colspan")}, None, 1, ["misnamed-ends"]),
        ({"p.xml": PAGE.replace("end-col", 'endRow="0" end-col')}, None, 1, ["misnamed-ends"]),
        ({"p.xml": PAGE.replace("end-col", 'colspan="1" end-col')}, None, 1, []),
        ({"p.xml": PAGE.replace("cell", "td")}, None, 0, ["no-cells"]),
        ({"p.xml": PAGE.replace("<Coords", "<Box", 1)}, None, 0, ["outline-of-a-cell"]),
    ],
)
def test_notes(matlab, tmp_path, results, truth, score, notes):
    report = outcome(matlab, tmp_path, results, truth)
    assert (report.metrics["wavg_f1"], [note.code for note in report.notes]) == (score, notes)


def test_track_a_does_not_read_cells(matlab, tmp_path):
    results = {"p.xml": PAGE.replace("start-row", "row")}
    assert outcome(matlab, tmp_path, results, track="A").metrics["wavg_f1"] == 1


def as_structs(pages):
    return [{"name": name, "tables": tables} for name, tables in pages.items()]


BOXES = np.array([[0, 0, 20, 20], [20, 0, 40, 20]])
TRIANGLE = np.array([[0, -5], [40, 0], [0, 20]])
PAGES = {
    "boxes": BOXES,
    "none": np.zeros((0, 4)),
    "outlines": [TRIANGLE, BOXES[0]],
    "é & <b>": [
        {"outline": np.array([0, 0, 40, 20]), "cells": BOXES, "spans": np.array([[0, 0], [0, 1]])},
        {"outline": TRIANGLE},
        {"outline": TRIANGLE, "cells": [TRIANGLE], "spans": np.array([0, 0, 10**12, 2])},
    ],
}


def test_memory_and_written_files_score_alike(matlab, tmp_path):
    paths = write_ctdar(tmp_path / "py", PAGES)
    code = """twinbench.tables.write_ctdar(folder, [pages{:}]);
        report = twinbench.evaluate('ctdar', [pages{:}], pages, 'track', 'B1');"""
    matlab.run(code, folder=tmp_path / "m", pages=as_structs(PAGES))
    for path in paths:
        assert (tmp_path / "m" / path.name).read_bytes() == path.read_bytes()
    report = twinbench.evaluate("ctdar", PAGES, PAGES, track="B1")
    assert report == twinbench.evaluate("ctdar", tmp_path / "py", tmp_path / "m", track="B1")
    assert (report.metrics["wavg_f1"], report.metrics["n_gt"]) == (1, 1)
    assert matlab.get("report.signature") == report.signature


def test_the_writer_rounds_to_whole_pixels(matlab, tmp_path):
    pages = {"p": np.array([-0.4, 0.5, 2.49, 1e9])}
    matlab.run("twinbench.tables.write_ctdar(folder, p);", folder=tmp_path, p=as_structs(pages))
    for path in (tmp_path / "p.xml", *write_ctdar(tmp_path / "py", pages)):
        assert 'points="0,1 0,1000000000 2,1000000000 2,1"' in path.read_text()


@pytest.mark.parametrize(
    ("name", "tables", "cause"),
    [
        *((name, BOXES, "pages") for name in ("../p", "a/b", ".p", "")),
        ("p", np.array([10, 10, 5, 5]), "coords"),
        ("p", np.array([[0, 0, 5, 5, 0.9]]), "coords"),
        ("p", np.array([0, 0, 5, np.nan]), "coords"),
        ("p", "text", "coords"),
        ("p", [{"outline": BOXES[0], "cell": BOXES}], "pages"),
        ("p", [{"outline": BOXES[0], "cells": BOXES}], "index"),
        ("p", [{"outline": BOXES[0], "cells": BOXES, "spans": BOXES / 3}], "index"),
    ],
)
def test_the_writer_writes_nothing_unless_all_is_sound(matlab, tmp_path, name, tables, cause):
    pages, folder = {"sound": BOXES, name: tables}, tmp_path / "out"
    with pytest.raises(twinbench.InputError) as python:
        write_ctdar(folder, pages)
    with pytest.raises(MatlabError) as twin:
        matlab.run("twinbench.tables.write_ctdar(folder, p);", folder=folder, p=as_structs(pages))
    assert python.value.identifier == twin.value.identifier == f"twinbench:ctdar:{cause}"
    assert not list(tmp_path.iterdir())
