"""An editor answers each of a build's questions without opening editorial.toml."""

import io

import numpy as np
import pytest
from PIL import Image, ImageOps
from playwright.sync_api import expect

import ingest
from tests.ingest.archives import configure, difference, needing, page, reel, run, save
from tests.ingest.editing.review.demo import table, toml
from tests.ingest.editing.review.reviewing import open_page, press, seen, tick, told, unsure_page
from tests.ingest.secrets import rescanned
from tests.ingest.test_rescans import spread
from tests.ingest.test_shaping import tilted
from tests.orientation.leaves import leaf, marked, written


def choose(tab, words):
    tab.locator(".choices figure", has_text=words).get_by_role("button").click()


def picture(tab):
    return Image.open(io.BytesIO(tab.request.get(tab.evaluate("page.src")).body()))


def drag(tab, start, end):
    box = tab.locator("#upright").bounding_box()
    for (across, down), button in ((start, tab.mouse.down), (end, tab.mouse.up)):
        tab.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        button()


def test_either_answer_for_a_document_turned_over_leaves_only_its_unsure_page(reviewing, tmp_path):
    reel(tmp_path, turns=[180] * 4)
    save(tmp_path, "reel/0005.jpg", needing(180, page(5)), orientation=3)
    save(tmp_path, "reel/0006.jpg", unsure_page(1))
    review = reviewing()
    tab = review.tab()
    expect(
        tab.locator(".choices figure", has_text="on the site now").locator(".turn-0")
    ).to_have_count(3)
    for words, turn in (("turned over", 180), ("as scanned", 0)):
        choose(tab, words)
        review.idle(tab)
        pages = review.session.pages("reel")
        assert [each.turn for each in pages if each.pinned] == [turn] * 4 + [0]
        assert [each.get_attribute("id") for each in tab.locator("section").all()][:1] == ["unsure"]
        expect(tab.locator("#disputed")).to_have_count(0)
        press(tab, "u")
        review.idle(tab)


def test_a_doubtful_document_is_one_question_with_four_answers(reviewing, tmp_path):
    for number in (1, 2, 3):
        save(tmp_path, f"card/{number}.jpg", unsure_page(number))
    tab = reviewing().tab()
    expect(tab.locator("#doubtful button")).to_have_count(4)
    expect(tab.locator("#unsure")).to_have_count(0)
    choose(tab, "turned left")
    expect(tab.locator(".verdict")).to_have_text("No page is unsure.")
    assert table(tmp_path, "card", "turn") == 270


def test_a_mirrored_negative_is_righted_and_its_pin_keeps_it_upright(reviewing, tmp_path):
    for number in (1, 2, 3):
        frame = ImageOps.invert(ImageOps.mirror(needing(90, page(number))))
        save(tmp_path, f"reel/{number}.jpg", frame)
    configure(tmp_path, '[documents.reel.pins]\n"1.jpg" = 270\n')
    review = reviewing()
    tab = review.tab()
    for setting in ("mirror", "invert"):
        tab.locator(f"figure.{setting} button").click()
        review.idle(tab)
    assert table(tmp_path, "reel") == {"1.jpg": 90}
    sheet = review.tab("reel")
    marks = ["mirrored", "inverted", "turned right", "pinned"]
    expect(sheet.locator("#page-1 .mark")).to_have_text(marks)
    open_page(sheet, 1)
    assert difference(picture(sheet), needing(90, page(1))) < 3


def doubtful_spread(margin):
    """Its gutter lies 1,000 pixels from the left, under a heading."""
    frame = np.hstack([written(), written(), leaf(margin)])
    return Image.fromarray(marked(frame, "PROCEEDINGS AT THE WINTER SESSIONS", (640, 62), 36))


def test_a_cut_starts_at_the_gutter_found_and_is_not_reset_by_a_rebuild(reviewing, tmp_path):
    for number in (1, 2):
        save(tmp_path, f"book/{number}.png", doubtful_spread(110 + 10 * number))
    configure(tmp_path, "[documents.book]\nsplit = true\nturn = 0\n")
    review = reviewing()
    tab = review.tab()
    tab.get_by_text("Place the cut").first.click()
    seen(tab, 1)
    with review.builds:
        press(tab, "Enter")
        seen(tab, 2)
        drag(tab, (0.5, 0.5), (0.6, 0.5))
    review.idle(tab)
    press(tab, "Enter")
    review.idle(tab)
    cuts = {"1.png": 1000 / 2120, "2.png": 0.6}
    assert table(tmp_path, "book", "cuts") == pytest.approx(cuts, abs=0.01)


def test_a_cut_and_a_crop_are_changed_later_on_the_frame_as_it_was_scanned(reviewing, tmp_path):
    save(tmp_path, "book/1.png", scan := tilted(spread(700), 4))
    configure(tmp_path, "[documents.book]\ndeskew = true\nturn = 0\ncuts.1 = 0.4\n")
    review = reviewing()
    tab = review.tab("book")
    expect(tab.locator(".mark")).to_have_text(["cut", "straightened", "pinned"])
    open_page(tab, 1)
    assert difference(picture(tab), scan) < 1
    press(tab, "c", "ArrowRight", "Enter")
    told(tab, "Cut page 1")
    assert table(tmp_path, "book", "cuts") == {"1": 0.405}
    seen(tab, 1)
    press(tab, "r")
    drag(tab, (0.8, 0.9), (0.1, 0.2))
    drag(tab, (0.8, 0.5), (0.9, 0.5))
    press(tab, "Enter", "Escape")
    expect(tab.locator(".mark")).to_contain_text(["cropped"])
    assert table(tmp_path, "book", "crops")["1.png"] == pytest.approx(
        [0.1, 0.2, 0.9, 0.9], abs=0.01
    )


def test_a_pin_and_a_tilt_are_confirmed_for_a_rescan(reviewing, tmp_path):
    save(tmp_path, "reel/1.jpg", needing(90, tilted(page(1), 3)))
    configure(tmp_path, "[documents.reel]\npins.1 = 90  # a docket\nskews.1 = 3\n")
    ingest.build(tmp_path)
    save(tmp_path, "reel/1.jpg", rescanned(page(1)))
    review = reviewing()
    tab = review.tab()
    tab.get_by_text("Do the same to this one").click()
    review.idle(tab)
    tab.locator("#start").click()
    seen(tab, 1)
    press(tab, "ArrowRight", "Enter")
    expect(tab.locator(".verdict")).to_have_text("No page is unsure.")
    assert "pins.1 = 90  # a docket; checked " in toml(tmp_path)
    assert [(each.turn, each.skew) for each in review.session.built.report.pages] == [(90, 3)]


def test_a_page_is_left_out_and_put_back(review, tmp_path):
    tab = review.tab("reel")
    address = tab.evaluate("document.querySelector('#page-2 img').src")
    tick(tab, 2)
    press(tab, "x")
    expect(tab.locator("#page-2 .mark")).to_have_text("left out")
    assert not list(tmp_path.glob("site/**/0002*"))
    assert tab.request.get(address).status == 404
    tab.get_by_text("Put it back").click()
    expect(tab.locator("#page-2 img")).to_be_visible()


def test_a_retake_is_left_out_and_a_finding_accepted(reviewing, tmp_path):
    for number, image in ((1, page(1)), (2, page(2)), (3, rescanned(page(2))), (5, page(5))):
        save(tmp_path, f"reel/{number:04}.jpg", image)
    review = reviewing()
    tab = review.tab()
    assert run("check", tmp_path).returncode == 3
    retake = tab.locator(".finding", has_text="Retake")
    retake.locator("figure", has_text="0003.jpg").get_by_role("button").click()
    expect(retake).to_have_count(0)
    tab.locator(".finding", has_text="Gap").get_by_text("Accept it").click()
    expect(tab.locator("#findings")).to_have_count(0)
    assert table(tmp_path, "reel", "exclude") == ["0003.jpg"]
    assert run("check", tmp_path).returncode == 0


def test_without_the_server_the_advice_for_a_disputed_pin_can_be_followed(browser, tmp_path):
    reel(tmp_path)
    (tmp_path / "raw/reel/0004.jpg").write_bytes(b"\xff\xd8\xff cut short")
    configure(tmp_path, '[documents.reel.pins]\n"0002.jpg" = 90\n')
    ingest.build(tmp_path)
    with browser.new_page() as tab:
        tab.goto((tmp_path / "report/index.html").as_uri())
        expect(tab.locator("#disputed")).to_contain_text("delete that line first")
        line = tab.locator("#disputed figure", has_text="as scanned").locator(".paste").inner_text()
        tab.goto(next(tmp_path.glob("report/sheet-*.html")).as_uri())
        assert tab.locator("#page-4 .mark").inner_text() == "failed"
        assert (
            tab.locator("#page-2 p", has_text="Turn it left").locator("code").text_content() == line
        )
    configure(tmp_path, f"[documents.reel.pins]\n{line}\n")
    assert [each.turn for each in ingest.build(tmp_path).pages] == [0, 0, 0]
