"""Pages as headless Chromium shows them."""

import numpy as np
import PIL.Image
import pytest

import twinbench
from support.browser import Browser, find_chromium
from support.needs import skip_outside_ci
from support.reports import cells_of, drawn, report_of

HOSTILE = "</td></title></svg>\"'><img src=x onerror=ran=1><script>ran=1</script>{{7*7}}"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (program := find_chromium()):
        skip_outside_ci("Chromium is not on PATH.")
    with Browser(program, tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def hostile(tmp_path):
    """A report with the same name wherever a user's text can be."""
    PIL.Image.new("L", (20, 10), 200).save(tmp_path / "page.png")
    tables = drawn([HOSTILE], [tmp_path / "page.png"], HOSTILE)
    tables["worst"]["cause"], tables["shapes"]["label"] = [HOSTILE], [HOSTILE[:40]] * 3
    cell = 1, 1, 1, 1, 1, HOSTILE, HOSTILE
    numbers = {name: [1] for name in ("count", "out_of", "mended", "regained")}
    return report_of(
        metrics={HOSTILE: 1.0},
        signature=HOSTILE,
        notes=[twinbench.Note("odd", 1, HOSTILE)],
        items={"item": [HOSTILE], "score": [0.5], HOSTILE: [1]},
        curves={"curve": [HOSTILE] * 2, "x": [0, 1], "y": [0, 1]},
        causes={"cause": [HOSTILE], "metric": [HOSTILE], **numbers},
        drawn_facts={"item": [HOSTILE], "label": ["answer"], "text": [HOSTILE]},
        drawn_cells=cells_of(HOSTILE, [cell], [cell]),
        **tables,
    )


def test_a_table_sorts_by_mouse_and_by_keyboard(browser, tmp_path):
    classes = {"class": ["p10", "p9", "q", "a", "z"], "error": [10, 9, np.nan, -2.5, np.inf]}
    report_of(classes=classes).save_html(tmp_path / "page.html")
    browser.open(tmp_path / "page.html")

    def order():
        return " ".join(browser.texts("#groups td:first-child"))

    assert order() == "p10 p9 q a z"
    browser.click("#groups th button")
    assert order() == "a p9 p10 q z"
    browser.click("#groups th button")
    assert order() == "z q p10 p9 a"
    browser.press("Tab")
    browser.press("Enter")
    assert order() == "a p9 p10 z q"
    browser.press("Enter")
    assert order() == "z p10 p9 a q"
    assert browser.texts("#groups [aria-sort]") == ["error"]
    assert browser.texts("#groups [aria-sort=descending]") == ["error"]


def assert_inert(browser):
    assert browser.value("typeof ran") == "undefined"
    assert browser.value("[document.scripts.length, document.images.length]") == [1, 0]
    # The policy logs whatever it blocks, be it the page's own style, script or pictures.
    assert browser.reported("Log.entryAdded") == browser.reported("Runtime.exceptionThrown") == []
    asked = [event["request"]["url"] for event in browser.reported("Network.requestWillBeSent")]
    assert [url for url in asked if not url.startswith("data:")] == [browser.value("location.href")]


def test_a_hostile_name_stays_text(browser, hostile, tmp_path):
    hostile.save_html(tmp_path / "page.html")
    browser.open(tmp_path / "page.html")
    places = ".key, .signature code, dd, #items td.text, #items th, #curves li, path title"
    assert browser.texts(places).count(HOSTILE) == 7
    # The cause and its metric; the item, caption, fact and fault; both cells.
    assert browser.texts("#causes :is(a, code), figcaption *, .cells td").count(HOSTILE) == 8
    assert browser.texts("text.name") == [HOSTILE[:40]]
    assert_inert(browser)

    moved = [{"item": HOSTILE, "a": 0, "b": 1}]
    differences = {HOSTILE: {"delta": None, "interval": [None, None], "p": 1.0}}
    how = {"unit": "page", "units": 1, "resamples": 1, "seed": 0, "confidence": 0.95}
    comparison = twinbench.Comparison(hostile, hostile, differences, how, moved, moved, ())
    comparison.save_html(tmp_path / "both.html", [HOSTILE, "new"])
    browser.open(tmp_path / "both.html")
    assert browser.texts(".side, #gained td.text") == [f"A {HOSTILE}", "B new", HOSTILE]
    assert_inert(browser)


def test_the_policy_stops_what_is_not_the_pages_own(browser, hostile, tmp_path):
    page = tmp_path / "page.html"
    hostile.save_html(page)
    added = b"<script>ran=1</script><img src=page.png></main>"
    page.write_bytes(page.read_bytes().replace(b"</main>", added))
    browser.open(page)
    assert browser.value("[typeof ran, document.images[0].naturalWidth]") == ["undefined", 0]


def test_a_narrow_dark_screen_does_not_scroll_sideways(browser, hostile, tmp_path):
    hostile.save_html(tmp_path / "page.html")
    browser.open(tmp_path / "page.html", width=360, scheme="dark")
    assert browser.value("document.documentElement.scrollWidth") <= 360
    paper = browser.value("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
    assert max(map(int, paper)) < 64


def test_the_legend_hides_a_layer(browser, hostile, tmp_path):
    hostile.save_html(tmp_path / "page.html")
    browser.open(tmp_path / "page.html")
    is_shown = "document.querySelector('.drawings .truth').getBoundingClientRect().width > 0"
    assert browser.value(is_shown)
    browser.click("#show-truth")
    assert not browser.value(is_shown)
