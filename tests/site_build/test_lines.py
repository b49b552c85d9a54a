"""A page's lines in a browser: lit in the text and on the scan, and marked where a search hit."""

import html
import json

import pytest
from playwright.sync_api import expect

from site_build.page_text import Line, PageText, Word
from site_build.recognising import ours_among
from tests.site_build.sample import PHONE, catalogue, document, page, publish
from tests.site_build.searching import found

FILLER = ["received of the master"] * 24
_DECORATIONS = """(all) => all.map((each) => getComputedStyle(each))
  .map((style) => `${style.textDecorationLine} ${style.textDecorationStyle}`)"""


def quad(left, top, right, bottom):
    return left, top, right, top, right, bottom, left, bottom


def word_box(row, place, is_rtl=False):
    left = 0.74 - 0.16 * place if is_rtl else 0.1 + 0.16 * place
    return left, 0.05 + 0.03 * row, left + 0.15, 0.075 + 0.03 * row


def line_box(row):
    return 0.1, 0.05 + 0.03 * row, 0.9, 0.075 + 0.03 * row


def recognised(*rows, is_rtl=False, words_of=str.split):
    lines = (
        Line(
            text,
            quad(*line_box(row)),
            tuple(Word(w, quad(*word_box(row, n, is_rtl))) for n, w in enumerate(words_of(text))),
        )
        for row, text in enumerate(rows)
    )
    spans = (f'<span data-line="{n}">{html.escape(text)}</span>' for n, text in enumerate(rows))
    return PageText(f'<p dir="auto">{"<br>".join(spans)}</p>', tuple(lines))


TEXTS = {
    ("log", 1): recognised("the pilot, the anchor", "of a schoo-", "ner in port", *FILLER, "finis"),
    ("log", 2): recognised("only lines", "without bowsprit", words_of=lambda _: []),
    ("log", 3): recognised("keel keelson", words_of=lambda text: text.split()[1:]),
    ("log", "4.left"): recognised("larboard"),
    ("log", "4.right"): recognised("starboard"),
    ("log", 5): '<p>amidships <s>six</s> <u>seven</u> <u class="unclear">bells</u></p>',
    ("log", 6): PageText(
        '<p><span data-line="0">Zuk-</span> [Zucker]</p>', recognised("Zuk-").lines
    ),
    ("sijill", 1): recognised("هذا كتاب الميناء", "نزل بدمشق", is_rtl=True),
}


@pytest.fixture(scope="module", autouse=True)
def site(host):
    halves = [page(n, f"{n}.{half}", half=half) for n in (4, 5) for half in ("left", "right")]
    log = document("log", [page(1, tiled=True), page(2), page(3), *halves, page(6)])
    sijill = document("sijill", 1, language="ar", reading="rtl")
    publish(host.folder, catalogue(log, sijill, base_url=host.url), TEXTS)


def on_screen(tab, box, is_turned=False):
    """A box of the page in screen pixels, from where the image itself is drawn."""
    left, top, right, bottom = (1 - box[3], box[0], 1 - box[1], box[2]) if is_turned else box
    x, y, width, height = tab.locator(".sheet img").first.bounding_box().values()
    return x + left * width, y + top * height, x + right * width, y + bottom * height


def middle(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def assert_drawn(tab, kind, *boxes, is_turned=False):
    shapes = tab.locator(f".sheet .{kind}")
    expect(shapes).to_have_count(len(boxes))
    for shape, box in zip(shapes.all(), boxes, strict=True):
        x, y, width, height = shape.bounding_box().values()
        expected = on_screen(tab, box, is_turned)
        assert (x, y, x + width, y + height) == pytest.approx(expected, abs=3)


def open_hit(visit, query, **options):
    tab = visit(f"search/index.html?q={query}", **options)
    tab.click("#results a")
    tab.wait_for_url("**/documents/**")
    return tab


def test_pointing_lights_a_line_from_either_side(visit, violations):
    tab = visit("documents/log/0001.html")
    tab.get_by_text("of a schoo-").hover()
    assert_drawn(tab, "lit", line_box(1))
    tab.mouse.move(*middle(on_screen(tab, line_box(2))))
    expect(tab.locator(".transcript .lit")).to_have_text("ner in port")
    assert violations(tab) == []
    tab.mouse.move(5, 5)
    expect(tab.locator(".lit")).to_have_count(0)


def test_a_click_on_the_scan_brings_its_line_of_text_into_sight(visit):
    tab = visit("documents/log/0001.html")
    expect(tab.get_by_text("finis")).not_to_be_in_viewport()
    tab.mouse.click(*middle(on_screen(tab, line_box(27))))
    tab.mouse.move(5, 5)
    expect(tab.locator(".transcript .lit")).to_have_text("finis")
    expect(tab.get_by_text("finis")).to_be_in_viewport()


def test_a_hit_stays_on_its_word_when_zoomed_turned_and_tiled(visit):
    tab = open_hit(visit, "anchor")
    assert_drawn(tab, "found", word_box(0, 3))
    with tab.expect_response("**/tiles/one/**/default.jpg"):
        for key in "r++++":
            tab.keyboard.press(key)
    assert_drawn(tab, "found", word_box(0, 3), is_turned=True)
    tab.get_by_text("of a schoo-").click()
    tab.mouse.move(5, 5)
    tab.mouse.move(*middle(on_screen(tab, line_box(2), is_turned=True)))
    expect(tab.locator(".transcript .lit")).to_have_text("ner in port")


@pytest.mark.parametrize(
    ("query", "boxes"),
    [
        ('"the anchor"', [word_box(0, 2), word_box(0, 3)]),
        ("schooner", [word_box(1, 2), word_box(2, 0)]),
        ("دمشق", [word_box(1, 1, is_rtl=True)]),
        ("bowsprit", [line_box(1)]),
        ("keel", [line_box(0)]),
        ("zucker", [line_box(0)]),
    ],
)
def test_a_hit_is_marked_by_word_or_else_by_line(visit, query, boxes):
    assert_drawn(open_hit(visit, query), "found", *boxes)


def test_dragging_pans_the_scan_and_selects_the_text_without_choosing_a_line(visit):
    tab = visit("documents/log/0001.html")
    for key in "++":
        tab.keyboard.press(key)
    start = middle(on_screen(tab, line_box(14)))
    x, y, width, height = tab.get_by_text("of a schoo-").bounding_box().values()
    for begin, across, down in [(start, 40, 30), ((x + 1, y + height / 2), width - 2, 0)]:
        tab.mouse.move(*begin)
        tab.mouse.down()
        tab.mouse.move(begin[0] + across, begin[1] + down, steps=2)
        tab.mouse.up()
    assert middle(on_screen(tab, line_box(14))) == pytest.approx(
        (start[0] + 40, start[1] + 30), abs=1
    )
    assert tab.evaluate("String(getSelection())") == "of a schoo-"
    tab.mouse.move(5, 5)
    expect(tab.locator(".lit")).to_have_count(0)


def test_a_tap_on_a_phone_shows_the_side_that_is_out_of_sight(visit, engine, violations):
    if engine.browser_type.name == "firefox":
        pytest.skip("Playwright has no way to tap in a stock Firefox")
    tab = visit("documents/log/0001.html", **PHONE)
    tab.touchscreen.tap(*middle(on_screen(tab, line_box(27))))
    expect(tab.locator(".transcript .lit")).to_have_text("finis")
    expect(tab.locator(".glimpse")).to_have_text("finis")
    assert tab.evaluate("scrollY") == 0
    tab.locator('[data-line="26"]').tap()
    assert_drawn(tab, "lit", line_box(26))
    expect(tab.locator(".glimpse .lit")).to_be_in_viewport()
    assert violations(tab) == []
    tab.locator(".citation h2").tap()
    expect(tab.locator(".glimpse")).to_be_hidden()


def test_struck_underlined_and_unclear_words_each_look_so(visit):
    words = visit("documents/log/5.left.html").locator(".transcript p > *")
    styles = words.evaluate_all(_DECORATIONS)
    assert styles == ["line-through solid", "underline solid", "underline dotted"]


def test_a_half_with_its_own_text_is_found_by_itself_and_a_shared_text_once(visit):
    tab = visit("search/index.html")
    assert found(tab, "starboard") == ["Log · Page 4, right"]
    assert found(tab, "larboard") == ["Log · Page 4, left"]
    assert found(tab, "amidships") == ["Log · Page 5"]


def test_the_files_of_lines_are_known_as_ours_without_the_list(host):
    ours = {"texts/log/0001.json", "iiif/log/0001.lines.json"}
    (host.folder / "iiif/log/theirs.lines.json").write_text('{"type":"AnnotationPage"}')
    assert ours_among(host.folder, [*ours, "iiif/log/theirs.lines.json"]) == ours


def test_the_text_file_has_each_line_and_word_with_its_corners(host):
    (line,) = json.loads((host.folder / "texts/log/4.right.json").read_bytes())["lines"]
    word = {"text": "starboard", "quad": [0.1, 0.05, 0.25, 0.05, 0.25, 0.075, 0.1, 0.075]}
    assert line == word | {"quad": [0.1, 0.05, 0.9, 0.05, 0.9, 0.075, 0.1, 0.075], "words": [word]}


def test_mirador_lists_the_lines_and_knows_where_they_lie(visit, host, viewers_host, node_modules):
    tab = visit("", viewers_host)
    tab.add_script_tag(path=node_modules / "mirador/dist/mirador.min.js")
    window = {"manifestId": host.url + "iiif/sijill/manifest.json"}
    window |= {"sideBarOpen": True, "sideBarPanel": "annotations"}
    with tab.expect_response("**/images/large.jpg*"):
        tab.evaluate("(window) => { Mirador.viewer({id: 'viewer', windows: [window]}) }", window)
    line = tab.get_by_role("menuitem", name="نزل بدمشق", exact=True)
    expect(line).to_be_visible()
    # The page is as high as the viewer, and stands in its middle.
    x, y, width, height = tab.locator(".openseadragon-canvas").bounding_box().values()
    tab.mouse.click(x + width / 2, y + height * middle(line_box(1))[1])
    expect(line).to_contain_class("Mui-selected")
