"""The parts of a page that say why points are lost: causes, cells, labels and spreads."""

import lxml.html
import numpy as np
import pytest
from PIL import Image

from support.reports import cells_of, drawn, report_of
from twinbench.pages import write_report


@pytest.fixture
def page_of(tmp_path):
    def page(name=None, **tables):
        write_report([report_of(**tables)], tmp_path / "page.html", name)
        return lxml.html.parse(tmp_path / "page.html").getroot()

    return page


def plain(rows, faults=None):
    """Return cells for `cells_of`, each the partner of the one in the same place."""
    flat = [(r, c, text) for r, row in enumerate(rows, 1) for c, text in enumerate(row, 1)]
    return [(r, c, 1, 1, k, t, (faults or {}).get(t, "")) for k, (r, c, t) in enumerate(flat, 1)]


def shown(page, role):
    rows = page.xpath(f"//*[@class='of-{role}']//tr")
    return [[cell.text_content() for cell in row] for row in rows]


def test_the_system_is_named(page_of):
    page = page_of("Ours, large")
    assert page.findtext(".//h1") == "Ours, large"
    assert page.findtext(".//title").startswith("Ours, large")


def test_a_bar_shows_the_loss_and_not_the_count(page_of):
    causes = {
        "cause": ["common", "costly", "helpful"],
        "count": [900, 3, 1],
        "out_of": [1000, 1000, 1000],
        "metric": ["f1"] * 3,
        "mended": [0.55, 0.7, 0.4],
        "regained": [0.05, 0.2, -0.1],
    }
    tables = drawn(["a", "b", "c"])
    tables["worst"]["cause"] = ["costly", "costly", "common"]
    page = page_of(causes=causes, **tables)
    assert page.xpath("//section/@id")[:2] == ["summary", "causes"]
    lines = [" ".join(line.text_content().split()) for line in page.find_class("losses")[0]]
    assert lines[:2] == [
        "costly 3 of 1,000 +0.2000 to 0.7000",
        "common 900 of 1,000 +0.0500 to 0.5500",
    ]
    assert page.xpath("//*[@id='causes']//rect/@width") == ["100.0%", "25.0%", "0.0%"]
    for link, items in zip(page.xpath("//*[@id='causes']//a"), (["a", "b"], ["c"]), strict=True):
        heading = page.get_element_by_id(link.get("href")[1:])
        assert heading.text.strip() == link.text
        assert heading.getnext().xpath(".//b/text()") == items


def test_the_differing_characters_are_marked(page_of):
    true = plain(
        [["Total", "12.5", "weight", "cat"]], dict.fromkeys(["12.5", "weight", "cat"], "text")
    )
    pred = plain(
        [["total", "12,5", "weigh", "house"]], dict.fromkeys(["12,5", "weigh", "house"], "text")
    )
    page = page_of(**drawn(["a"]), drawn_cells=cells_of("a", true, pred))
    assert shown(page, "prediction") == [["total", "12,5", "weigh", "house"]]
    marks = [mark.text_content() for mark in page.iter("mark")]
    # The benchmark found no fault in the first cell, as where it ignores letter case.
    assert marks == [".", "t", "cat", ",", "", "house"]


def test_a_short_text_within_a_long_one_is_not_marked(page_of):
    true, pred = (plain([[text]], {text: "text"}) for text in ("9", " 9  "))
    page = page_of(**drawn(["a"]), drawn_cells=cells_of("a", true, pred))
    assert [mark.text_content() for mark in page.iter("mark")] == ["", "", " ", "  "]


@pytest.mark.parametrize(
    ("texts", "marks"),
    [
        (("Australia", "Argentina Australia"), ["", "Argentina "]),
        (("x" * 9000 + "a.", "x" * 9000 + "b."), ["a", "b"]),
    ],
    ids=["joined", "long"],
)
def test_only_what_differs_is_marked(page_of, texts, marks):
    true, pred = (plain([[text]], {text: "text"}) for text in texts)
    page = page_of(**drawn(["a"]), drawn_cells=cells_of("a", true, pred))
    assert [mark.text_content() for mark in page.iter("mark")] == marks


def test_rows_far_from_a_difference_are_folded(page_of):
    true = plain([[f"r{k}"] for k in range(30)], {"r20": "missing"})
    true = [(*cell[:4], k - (k > 21), *cell[5:]) for k, cell in enumerate(true, 1)]
    true[20] = (21, 1, 1, 1, 0, "r20", "missing")
    pred = plain([[f"r{k}"] for k in range(30) if k != 20])
    page = page_of(**drawn(["a"]), drawn_cells=cells_of("a", true, pred))
    before, after = (
        ["r0", "18 rows with no difference", "r19"],
        ["r21", "8 rows with no difference"],
    )
    assert [text for (text,) in shown(page, "truth")] == [*before, "r20", *after]
    assert [text for (text,) in shown(page, "prediction")] == [*before, *after]


@pytest.mark.parametrize("seed", range(5))
def test_any_cells_fill_a_rectangle_and_keep_their_text(page_of, seed):
    random = np.random.default_rng(seed)
    places = np.hstack([random.integers(1, 7, (12, 2)), random.choice([1, 1, 2, 10**6], (12, 2))])
    true = [(*place, 0, f"<{k}>", "span") for k, place in enumerate(places.tolist())]
    page = page_of(**drawn(["a"]), drawn_cells=cells_of("a", true, []))
    taken = set()
    for r, row in enumerate(page.xpath("//*[@class='of-truth']//tr")):
        for cell in row:
            c = next(c for c in range(99) if (r, c) not in taken)
            rows, columns = (range(int(cell.get(span, 1))) for span in ("rowspan", "colspan"))
            slots = {(r + down, c + across) for down in rows for across in columns}
            assert not slots & taken
            taken |= slots
    assert len(taken) == np.prod(np.add(max(taken), 1))
    assert all(str(shown(page, "truth")).count(f"<{k}>") == 1 for k in range(12))
    assert "No cells." in page.find_class("of-prediction")[0].text_content()


def test_labels_and_facts_stand_by_the_drawing(page_of):
    tables = drawn(["a", "a"])
    tables["worst"] = drawn(["a"])["worst"]
    tables["shapes"] |= {"label": ["cat"] * 3 + ["dog"] * 3, "faint": [0] * 6}
    facts = {"item": ["a", "b"], "label": ["answer"] * 2, "text": ["<box>1, 2</box>", "other"]}
    page = page_of(**tables, drawn_facts=facts)
    cat, dog = page.xpath("//text[starts-with(@class, 'name')]")
    assert (cat.text, dog.text) == ("cat", "dog")
    assert abs(int(cat.get("y")) - int(dog.get("y"))) >= 80
    assert [fact.text_content() for fact in page.find_class("fact")] == ["answer <box>1, 2</box>"]


def test_a_panel_hides_the_picture_and_fits_the_view_to_the_shapes(page_of, tmp_path):
    Image.new("L", (200, 100)).save(tmp_path / "a.png")
    tables, place = drawn(["a"], [tmp_path / "a.png"]), ("x", "y", "width", "height")
    (image,) = page_of(**tables).iter("image")
    assert [int(image.get(name)) for name in place] == [0, 0, 2000, 1000]

    # With the triangle, it fills 100 by 60 pixels from (10, 20), so a pixel becomes 20 units.
    panel = {"item": ["a"] * 4, "shape": [2] * 4, "role": ["context"] * 4, "kind": ["panel"] * 4}
    panel |= {"x": [50, 110, 110, 50], "y": [20, 20, 80, 80]}
    tables["shapes"] = {name: [*tables["shapes"][name], *more] for name, more in panel.items()}
    page = page_of(**tables)
    (image,) = page.iter("image")
    assert [int(image.get(name)) for name in place] == [-200, -400, 4000, 2000]
    assert page.xpath("//figure//path/@class")[-2:] == [
        "shape panel context",
        "shape polygon truth",
    ]
