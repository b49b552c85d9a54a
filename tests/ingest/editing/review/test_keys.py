"""Quick fingers, notes and runs of pages."""

from playwright.sync_api import expect

from ingest.report.html import paging
from tests.ingest.archives import configure
from tests.ingest.editing.review.demo import table, toml
from tests.ingest.editing.review.reviewing import START, open_page, press, seen, tick, told

# The browser's timers keep their order however busy the machine is.
QUICKLY = """async ([keys, pause]) => {
  for (const key of keys) {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
  }
}"""


def test_a_note_typed_before_the_next_picture_has_come_is_a_note(review, tmp_path):
    tab, held = review.tab(), []
    tab.route("**/api/picture?*0009*", lambda route: held.append(route))
    press(tab, "Enter")
    seen(tab, 8)
    press(tab, "Enter", "n")
    tab.keyboard.type("sub rosa")
    press(tab, "Enter")
    review.idle(tab)
    assert table(tmp_path, "reel") == {"0008.jpg": 0}
    for route in held:
        route.continue_()
    seen(tab, 9)
    press(tab, "Enter")
    seen(tab, 10)
    press(tab, "Enter")
    tab.evaluate(QUICKLY, [list("nuts"), 0])  # The list has ended, so there is no note to type in.
    review.idle(tab)
    assert toml(tmp_path).endswith('"0009.jpg" = 0  # sub rosa\n"0010.jpg" = 0\n')


def test_a_double_enter_pins_one_page_and_no_key_waits_for_a_build(review, tmp_path):
    tab = review.tab()
    press(tab, "Enter")
    seen(tab, 8)
    with review.builds:
        tab.evaluate(QUICKLY, [["Enter", "Enter"], 100])
        seen(tab, 9)
        expect(tab.locator("#undo")).not_to_have_attribute("hidden", "")
        assert table(tmp_path, "reel") == {"0008.jpg": 0}
        press(tab, "ArrowUp", "Enter")
        told(tab, "Pinned page 9 turned over")
        press(tab, "u")
        seen(tab, 9)
        assert table(tmp_path, "reel") == {"0008.jpg": 0}


def test_a_note_outlasts_skip_shows_on_back_and_is_corrected_in_place(review, tmp_path):
    tab = review.tab("reel")
    open_page(tab, 1)
    tab.locator("#note").fill("a dokcet")
    press(tab, "Escape", "s")
    expect(tab.locator("#note")).to_have_value("")
    press(tab, "b")
    seen(tab, 1)
    press(tab, "Enter")
    told(tab, "Pinned page 1")
    press(tab, "b")
    seen(tab, 1)
    expect(tab.locator("#note")).to_have_value("a dokcet")
    tab.locator("#note").fill("a docket")
    press(tab, "Escape", "s", "b")
    seen(tab, 1)
    press(tab, "Enter")
    review.idle(tab)
    assert toml(tmp_path) == START + '\n[documents.reel.pins]\n"0001.jpg" = 0  # a docket\n'


def test_ticked_pages_are_seen_turned_and_just_those_are_pinned(review, tmp_path):
    tab = review.tab("reel")
    tick(tab, 2, 5)
    tick(tab, 7)
    press(tab, "ArrowLeft")
    expect(tab.locator(".leaf.turn-270")).to_have_count(5)
    expect(tab.locator("#pin-selected")).to_have_text("Turn and pin 5 pages")
    press(tab, "Enter")
    told(tab, "Pinned 5 pages")
    assert table(tmp_path, "reel") == {"0002.jpg-0005.jpg": 270, "0007.jpg": 270}
    expect(tab.locator(".mark.pinned")).to_have_count(5)
    expect(tab.locator(".leaf.turn-270")).to_have_count(0)

    tick(tab, 1, 7)
    press(tab, "o")
    expect(tab.locator("#pin-selected")).to_have_text("Pin 1 page")
    press(tab, "Delete")
    told(tab, "Removed the pins of 3 pages")
    pages = review.session.pages("reel")
    assert [page.number for page in pages if page.pinned] == [2, 4]


def test_a_run_in_the_dialog_ends_where_it_is_told_to(review, tmp_path):
    configure(tmp_path, "[documents.reel.pins]\n4 = 0\n")
    tab = review.tab("reel")
    open_page(tab, 1)
    press(tab, "ArrowUp", "f", "5")
    expect(tab.locator("#reach")).to_contain_text("Pages 1 to 5: this pins 4 pages and turns 4.")
    press(tab, "Enter")
    told(tab, "Pinned 4 pages turned over")
    press(tab, "s", "s", "s", "s")
    seen(tab, 6)
    press(tab, "ArrowRight", "o", "Enter")
    told(tab, "Pinned 3 pages turned right")
    assert table(tmp_path, "reel") == {
        "4": 0,
        "0001.jpg-0003.jpg": 180,
        "0005.jpg": 180,
        "6-10 even": 90,
    }


def test_finishing_the_last_part_of_a_list_leads_back_to_the_report(review, monkeypatch):
    monkeypatch.setattr(paging, "_CARDS_PER_PAGE", 2)
    tab = review.tab()
    tab.locator(".pager").get_by_text("2").click()
    review.idle(tab)
    tab.locator(".turns a").first.click()
    seen(tab, 10)
    press(tab, "Enter")
    expect(tab.locator(".verdict")).to_contain_text("2 pages need your eye")
