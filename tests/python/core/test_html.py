"""What pages hold, read without a browser."""

import base64
import io
import subprocess
import sys

import lxml.html
import numpy as np
import PIL.Image
import pytest

import twinbench
from support.command import run_twinbench
from support.reports import drawn, report_of
from support.samples import SAMPLES, Sample
from twinbench.core import catalog


def page_of(result, folder, *names):
    result.save_html(folder / "page.html", *names)
    return lxml.html.parse(folder / "page.html").getroot()


def rows_of(page, section):
    rows = page.xpath(f"//*[@id='{section}']//tbody/tr")
    return [[cell.text_content() for cell in row] for row in rows]


def pictures_of(page):
    encoded = [url.partition(",")[2] for url in page.xpath("//image/@href")]
    return [PIL.Image.open(io.BytesIO(base64.b64decode(text))) for text in encoded]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_has_a_page_and_the_same_when_saved(name, tmp_path):
    sample = Sample.copied(name, tmp_path)
    report = twinbench.evaluate(sample.benchmark, **sample.given, bootstrap=20)
    page, entry = page_of(report, tmp_path), catalog.entry(sample.benchmark)
    assert page.xpath("//*[@class='signature']/code/text()") == [report.signature]
    shown = [float(text) for text in page.xpath("//*[@class='value']/text()")]
    keys = page.xpath("//*[@id='summary']//*[@class='key']/text()")
    assert keys[: len(report.intervals)] == list(report.intervals)
    assert shown == pytest.approx([report.metrics[key] for key in keys], abs=5.1e-5)
    assert page.xpath("//dd/text()") == [note.message for note in report.notes]
    curves = set(report.table("curves")["curve"])
    assert len(page.xpath("//*[@id='curves']//path/title")) == len(curves)
    titles = page.xpath("//*[@id='breakdown']/h3/text()")
    assert titles == [entry.explain["breakdown"][0]["title"]]
    assert page.xpath("//*[@id='worst']//b/text()") == report.table("worst")["item"]
    assert sorted(row[0] for row in rows_of(page, "items")) == sorted(report.table("items")["item"])
    assert {url[1:] for url in page.xpath("//a/@href")} == set(page.xpath("//section/@id|//h3/@id"))

    report.save(tmp_path / "saved.mat")
    saved = twinbench.load_report(tmp_path / "saved.mat")
    again = page_of(saved, tmp_path)
    assert again.findtext(".//h1") == f"{tmp_path.name}/saved.mat"
    assert lxml.html.tostring(again.find(".//main")) == lxml.html.tostring(page.find(".//main"))

    same = page_of(twinbench.compare(sample.benchmark, report, saved, bootstrap=20), tmp_path)
    assert set(same.xpath("//*[@class='value']/text()")) == {"0"}
    assert len(same.xpath("//*[@id='curves']//path/title")) == 2 * len(curves)


def test_the_commands_write_pages(tmp_path):
    given = Sample.copied("stereobj/shifts-and-flip", tmp_path).given
    inputs = [given["pred"], "--gt", given["gt"], "--objects-dir", given["objects_dir"]]
    for words, protocols in [
        (["eval", "stereobj", *inputs, "--save", "a.mat"], ["published", "strict"]),
        (["report", "a.mat"], ["published"]),
        (["compare", "stereobj", "a.mat", "a.mat"], ["published"]),
    ]:
        done = run_twinbench(*words, "--html", f"{words[0]}.html", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        page = lxml.html.parse(tmp_path / f"{words[0]}.html")
        cited = page.xpath("//*[@class='signature']/code/text()")
        assert [text.split("|")[1] for text in cited] == [f"protocol:{p}" for p in protocols]


@pytest.mark.parametrize("words", ["eval ctdar x --gt y", "compare ctdar x y --gt z", "report x"])
def test_a_missing_extra_is_named_before_any_input_is_read(words, tmp_path):
    code = "import sys; sys.modules['jinja2'] = None; from twinbench.cli import main; main()"
    command = [sys.executable, "-c", code, *words.split(), "--html", "page.html"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("error: A page needs twinbench's extra `report`")


def comparison_of(a, b, name="up"):
    differences = {"mean/acc@0.1m": {"delta": -1.0, "interval": [-2.0, -0.5], "p": 0.004}}
    how = {"unit": "sequence", "units": 30, "resamples": 999, "seed": 0, "confidence": 0.95}
    return twinbench.Comparison(a, b, differences, how, [{"item": name, "a": 0.25, "b": 1}], [], ())


def test_a_comparison_shows_each_side_and_the_difference(tmp_path):
    a, b = (
        report_of(curves={"curve": ["c", "c"], "x": [0, 0.1], "y": [0, top]}) for top in (1, 0.25)
    )
    page = page_of(comparison_of(a, b), tmp_path, ["old", "new"])
    text = page.get_element_by_id("summary").text_content()
    assert "interval -2.0000 to -0.5000 p = 0.004" in " ".join(text.split())
    assert "The interval lies below 0." in text
    assert page.xpath("//*[@class='legend']/li/text()") == ["A: old", "B: new"]
    assert page.xpath("//path[title]/@d") == ["M0 1000 1000 0", "M0 1000 1000 750"]
    assert page.xpath("//circle/@cx") == [f"{50 - 46 / 2}%"]
    assert rows_of(page, "gained") == [["up", "0.2500", "1", "0.7500"]]
    assert rows_of(page, "lost") == []


def test_shapes_keep_their_place_on_a_picture_and_fill_the_view_without_one(tmp_path):
    PIL.Image.new("L", (20, 10)).save(tmp_path / "a.png")
    page = page_of(report_of(**drawn(["a", "b"], [tmp_path / "a.png", ""])), tmp_path)
    (drawings,) = page.find_class("drawings")
    assert drawings.xpath("figure/svg/@viewbox") == ["0 0 2000 1000", "0 0 1333 2000"]
    assert drawings.xpath(".//path/@d") == ["M100 200l400 0-400 600z", "M0 0l1333 0-1333 2000z"]


def test_only_the_pixels_of_real_pictures_are_embedded(tmp_path):
    ramp = np.tile(np.repeat([0, 30000, 60000], 16), (16, 1)).astype(np.uint16)
    PIL.Image.fromarray(ramp).save(tmp_path / "deep.png")
    PIL.Image.new("RGBA", (8, 8)).save(tmp_path / "clear.png")
    PIL.Image.new("L", (8, 8), 90).save(tmp_path / "remark.jpg", comment="private")
    PIL.Image.new("L", (8, 8)).save(tmp_path / "program.png", "EPS")
    (tmp_path / "text.png").write_text("private")
    (tmp_path / "cut.png").write_bytes((tmp_path / "deep.png").read_bytes()[:50])
    names = ["deep.png", "clear.png", "remark.jpg", "program.png", "text.png", "cut.png", "no", "."]
    page = page_of(report_of(**drawn(names, [tmp_path / name for name in names])), tmp_path)

    deep, clear, remark = pictures_of(page)
    assert [deep.getpixel((x, 8))[0] for x in (8, 24, 40)] == pytest.approx([0, 127, 255], abs=3)
    assert clear.getpixel((4, 4)) == (255, 255, 255)
    assert "comment" not in remark.info
    assert page.text_content().count("Its picture could not be read.") == 5
    assert str(tmp_path) not in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("padding", ["", "&\"'" * 100], ids=["plain", "long"])
def test_a_page_at_full_size_stays_under_5_mb_and_says_what_it_cut(padding, tmp_path):
    random = np.random.default_rng(0)
    noise = random.integers(0, 256, (1500, 2000, 3), np.uint8)
    PIL.Image.fromarray(noise).save(tmp_path / "noise.jpg")

    def names(count):
        return [f"{k}{padding}" for k in range(count)]

    def wide(count):
        return {"name": names(count), **{f"v{k}": random.random(count) for k in range(8)}}

    items, vertices, with_cells = names(12), 8000, 12 if padding else 1
    shapes = {
        "item": [item for item in items for _ in range(3 * vertices // 2)],
        "shape": np.arange(18 * vertices) // 4,
        "role": [r for r in ("truth", "prediction", "context") for _ in range(vertices // 2)] * 12,
        "kind": (["polygon"] * 4 + ["points"] * 4) * (18 * vertices // 8),
        "x": random.random(18 * vertices) * 200,
        "y": random.random(18 * vertices) * 100,
    }
    curves = {"curve": names(100) * 400, "x": random.random(40000), "y": random.random(40000)}
    report = report_of(
        metrics={"mean/acc@0.1m": 1.0, **dict.fromkeys(names(9000), 0.5)},
        notes=[twinbench.Note("long", 1, padding * 1000)] * 20,
        classes=wide(177_000),
        items={"item": names(9000), "score": np.arange(9000)[::-1] / 9000, **wide(9000)},
        errors=wide(9000),
        by_class=wide(9000),
        by_sequence=wide(9000),
        curves=curves,
        worst=drawn(items, [tmp_path / "noise.jpg"] * 12, padding * 10)["worst"],
        shapes=shapes,
        drawn_facts={"item": items * 50, "label": names(600), "text": names(600)},
        drawn_cells={
            "item": [item for item in items[:with_cells] for _ in range(1200)],
            "role": ["truth", "prediction"] * 600 * with_cells,
            "row": np.tile(np.arange(1200) // 20 + 1, with_cells),
            "column": np.tile(np.arange(1200) // 2 % 10 + 1, with_cells),
            **{name: np.ones(1200 * with_cells) for name in ("rows", "columns", "partner")},
            "text": names(1200) * with_cells,
            "fault": ["text"] * 1200 * with_cells,
        },
    )
    page = page_of(report, tmp_path)
    assert (tmp_path / "page.html").stat().st_size < 5_000_000
    assert len(pictures_of(page)) == 12
    text, shown = page.text_content(), rows_of(page, "items")
    assert shown[0][0].startswith("8999")
    assert f"Showing the lowest-scoring {len(shown):,} of 9,000 rows" in text
    assert f"Showing the first {len(rows_of(page, 'groups')):,} of 177,000 rows" in text
    assert "Not shown: 64 more." in text
    assert text.count("Not drawn: ") == 12
    assert text.count("Rows not shown: ") == 2 * with_cells

    comparison_of(report, report).save_html(tmp_path / "both.html")
    assert (tmp_path / "both.html").stat().st_size < 5_000_000
