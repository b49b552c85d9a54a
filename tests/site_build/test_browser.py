"""The site in a browser, on a catalogue made to hold the awkward cases."""

from xml.etree.ElementTree import fromstring

import pytest
from playwright.sync_api import expect

from site_build.transcripts.lines import flatten, to_html
from tests.site_build.sample import PHONE, catalogue, document, page, publish

TABLE = f'<div class="table" tabindex="0"><table><tr>{"<td>Molasses</td>" * 12}</tr></table></div>'
NOTED = [f"<em>[fol. 1v]</em> <em>{word}</em>" for word in ("كتاب", "الميناء", "harbour")]
TEXTS = {
    ("brief", 1): f"<h3>Oath</h3><p>the schoo-<br>ner\u00a0Éloïse</p>{TABLE}",
    ("brief", 2): "<p>trap &lt;img src=x onerror=alert(1)&gt; door</p>",
    ("sijill", 1): to_html(flatten(fromstring(f"<div><p>{'<br/>'.join(NOTED)}</p></div>"))),
    ("sijill", 2): '<p dir="auto">كتاب الميناء</p>',
}


@pytest.fixture(scope="module", autouse=True)
def site(host):
    pages = [page(1, tiled=True), page(2, "index"), page(3), page(4)]
    documents = [
        document("brief", pages, title="Brief <b>for</b> the defence", shelfmark="HC 12"),
        document("ledger"),
        document("sijill", language="ar", reading="rtl", title="سجل"),
    ]
    publish(host.folder, catalogue(*documents), TEXTS)
    publish(host.folder / "ar", catalogue(documents[2], language="ar", title="أوراق"), TEXTS)


def test_an_arabic_line_runs_right_to_left_after_an_editors_note(visit):
    tab = visit("documents/sijill/0001.html")
    where = [each.bounding_box()["x"] for each in tab.locator(".transcript em").all()]
    assert where[0] > where[1] and where[2] > where[3] and where[4] < where[5]


def test_an_excerpt_stays_text(visit):
    tab = visit("search/index.html?q=trap")
    expect(tab.locator("#results p")).to_contain_text("trap <img src=x onerror=alert(1)> door")
    tab.click("#results a")
    expect(tab.locator(".transcript")).to_contain_text("trap <img")


@pytest.mark.parametrize(("name", "onward"), [("ledger", "ArrowRight"), ("sijill", "ArrowLeft")])
def test_arrow_keys_turn_the_page_the_way_the_document_reads(visit, name, onward):
    tab = visit(f"documents/{name}/0001.html")
    tab.keyboard.press(onward)
    tab.wait_for_url("**/0002.html")
    tab.keyboard.press({"ArrowLeft": "ArrowRight", "ArrowRight": "ArrowLeft"}[onward])
    tab.wait_for_url("**/0001.html")


def test_zoom_keeps_the_point_under_the_pointer_and_fetches_tiles(visit, engine):
    tab = visit("documents/brief/0001.html")
    sheet = tab.locator(".sheet")
    fitted = sheet.bounding_box()
    middle = fitted["x"] + fitted["width"] / 2, fitted["y"] + fitted["height"] * 0.3
    with tab.expect_response("**/tiles/one/**/default.jpg"):
        tab.mouse.dblclick(*middle)
        # Driven by BiDi, Firefox may see two single clicks.
        if engine.browser_type.name == "firefox" and not tab.locator(".zoomed").count():
            sheet.dispatch_event("dblclick", {"clientX": middle[0], "clientY": middle[1]})
    zoomed = sheet.bounding_box()
    assert zoomed["width"] > 2 * fitted["width"]
    assert zoomed["y"] + zoomed["height"] * 0.3 == pytest.approx(middle[1], abs=2)

    tab.mouse.down()
    tab.mouse.move(middle[0] - 50, middle[1] - 40)
    tab.mouse.up()
    tab.keyboard.press("ArrowRight")
    assert sheet.bounding_box()["x"] == pytest.approx(zoomed["x"] - 130, abs=1)
    tab.keyboard.press("0")
    assert sheet.bounding_box() == fitted
    tab.click("[name=rotate]")
    assert sheet.bounding_box()["width"] > sheet.bounding_box()["height"]


def test_two_fingers_zoom_on_a_phone(visit, engine):
    if engine.browser_type.name == "firefox":
        pytest.skip("Playwright has no way to pinch in Firefox")
    tab = visit("documents/brief/0001.html", **PHONE)
    before = tab.locator(".sheet").bounding_box()["width"]
    touch = tab.context.new_cdp_session(tab)
    for kind, spread in [("touchStart", 20), ("touchMove", 40), ("touchMove", 60)]:
        points = [{"x": 180 + side * spread, "y": 300, "id": side + 1} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(tab.locator(".stage")).to_have_class("stage zoomed")
    assert tab.locator(".sheet").bounding_box()["width"] > 1.5 * before


def test_the_site_reads_without_javascript(visit):
    tab = visit("index.html", java_script_enabled=False)
    tab.click("text=Brief")
    tab.click("text=Start reading")
    expect(tab.locator(".sheet img")).to_be_visible()
    expect(tab.locator("[name=zoom_in]")).to_be_hidden()
    tab.click("[rel=next]")
    expect(tab.locator(".transcript")).to_contain_text("trap")


def test_a_long_title_does_not_widen_a_phone_page(visit):
    tab = visit("documents/brief/0001.html", **PHONE)
    tab.locator("h1 bdi").evaluate("title => title.textContent = 'A long title '.repeat(20)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    "path", ["documents/brief/0001.html", "ar/index.html", "ar/documents/sijill/0002.html"]
)
def test_a_dark_phone_page_is_accessible_and_no_wider_than_the_screen(visit, violations, path):
    tab = visit(path, color_scheme="dark", **PHONE)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.get_attribute("html", "dir") == ("rtl" if path.startswith("ar/") else "ltr")
    assert violations(tab) == []
