"""Review beside a second tab, a text editor and a second build."""

import pytest
from playwright.sync_api import expect

import ingest
from tests.ingest.archives import configure, page, save
from tests.ingest.editing.review.demo import table, toml
from tests.ingest.editing.review.reviewing import START, open_page, press, seen, tick, told

THEIRS = START + '[documents.reel.pins]\n"0008.jpg" = 180  # Ann: see the seal\n'


def start(review):
    tab = review.tab()
    press(tab, "Enter")
    seen(tab, 8)
    return tab


def deaf(tab):
    """From now on the tab hears only that nothing has changed, as between two of its looks."""
    state = tab.evaluate("fetch('api/state').then((reply) => reply.json())")
    # A look that is already on its way would still hear the truth, so wait for the next.
    with tab.expect_response(lambda reply: "x-deaf" in reply.headers):
        tab.route("**/api/state?", lambda route: route.fulfill(json=state, headers={"x-deaf": "1"}))


def test_a_colleagues_pin_shows_before_any_build_has_applied_it(review, tmp_path):
    tab = start(review)
    with review.builds:
        configure(tmp_path, THEIRS)
        expect(tab.locator("#reason")).to_have_text("Pinned turned over.")
        told(tab, "Someone else has just changed page 8")
        expect(tab.locator("#page")).to_have_class("turn-180")
        expect(tab.locator("#note")).to_have_value("Ann: see the seal")


def test_the_sheet_under_the_dialog_catches_up_when_that_closes(review, tmp_path):
    tab = review.tab("reel")
    open_page(tab, 8)
    configure(tmp_path, THEIRS)
    review.idle(tab)
    press(tab, "Escape")
    review.idle(tab)
    assert tab.locator("#page-8").get_attribute("data-turn") == "180"


def test_a_pin_against_a_colleagues_is_a_clash_and_their_words_keep_their_value(review, tmp_path):
    tab = start(review)
    deaf(tab)
    configure(tmp_path, THEIRS)
    press(tab, "ArrowRight", "Enter")
    told(tab, "It is now pinned turned over")
    seen(tab, 8)
    assert toml(tmp_path) == THEIRS

    press(tab, "ArrowLeft", "Enter")
    told(tab, "Pinned page 8 turned right")
    assert toml(tmp_path).endswith('"0008.jpg" = 90\n# "0008.jpg" = 180  # Ann: see the seal\n')


@pytest.mark.parametrize("is_built", [False, True])
def test_an_edit_is_refused_once_its_scan_has_been_replaced(review, tmp_path, is_built):
    tab = start(review)
    deaf(tab)
    save(tmp_path, "reel/0008.jpg", page(80))
    if is_built:
        with review.builds:
            ingest.build(tmp_path)
            review.session.catch_up(0)
    press(tab, "ArrowRight", "Enter")
    told(tab, "your change was not saved")
    assert toml(tmp_path) == START


def test_a_run_is_refused_once_a_scan_has_been_put_into_it(review, tmp_path):
    tab = review.tab("reel")
    tick(tab, 2, 5)
    save(tmp_path, "reel/0003a.jpg", page(30))
    press(tab, "ArrowRight", "Enter")
    told(tab, "your change was not saved")
    expect(tab.locator("[data-tile]")).to_have_count(11)
    assert toml(tmp_path) == START


def test_review_follows_a_second_build_and_one_that_accepts_a_new_order(review, tmp_path):
    tab = review.tab("reel")
    configure(tmp_path, "[documents.reel.pins]\n2 = 180\n")
    review.idle(tab)
    (tmp_path / "raw/reel/0007.jpg").unlink()
    ingest.build(tmp_path)
    expect(tab.locator("[data-tile]")).to_have_count(9)

    with review.builds:  # A build of the file while it is empty would forget where the pin was.
        save(tmp_path, "reel/0000.jpg", page(30))
        configure(tmp_path, toml(tmp_path) + "# saved\n")
    expect(tab.locator("#bar .stopped")).to_contain_text("now land on other scans")
    expect(tab.locator("#bar")).not_to_contain_text("up to date")
    ingest.build(tmp_path, accept_order=True)
    expect(tab.locator("[data-tile]:has(.pinned)")).to_have_attribute("data-tile", "0001.jpg")
    expect(tab.locator("#bar .stopped")).to_be_hidden()


def test_each_tab_undoes_its_own_edits_whatever_else_has_changed(review, tmp_path):
    one, other = review.tab("reel"), review.tab("reel")
    for tab, number in ((one, 1), (one, 2), (other, 3), (other, 2)):
        review.idle(tab)
        tick(tab, number)
        press(tab, "ArrowRight", "Enter")
    review.idle(other)
    configure(tmp_path, "# typed meanwhile\n" + toml(tmp_path))
    press(one, "u")
    told(one, 'someone has changed the entry "0002.jpg"')
    press(one, "u")
    told(one, "Undone")
    press(one, "u")
    told(one, "nothing to undo")
    assert table(tmp_path, "reel") == {"0003.jpg": 90, "0002.jpg": 180}
    assert toml(tmp_path).startswith("# typed meanwhile\n")

    review.idle(one)  # A click is lost if its tile is replaced between press and release.
    open_page(one, 3)
    press(one, "Delete")
    told(one, "Removed the pin of page 3")
    assert table(tmp_path, "reel") == {"0002.jpg": 180}


def test_a_double_click_is_one_edit(review, tmp_path):
    tab = review.tab("reel")
    tab.get_by_text("Invert every page").dblclick()
    told(tab, "for 10 pages")
    tab.locator("#undo").click()
    told(tab, "Undone")
    assert toml(tmp_path) == START


def test_stopping_the_server_does_not_deny_what_was_saved(review, tmp_path):
    tab = start(review)
    press(tab, "Enter")
    told(tab, "Pinned page 8")
    seen(tab, 9)
    review.server.close()
    tab.route("**/api/**", lambda route: route.abort())  # Its open connections live on here.
    expect(tab.locator("#desk .stopped")).to_contain_text("What you saved is in editorial.toml")
    press(tab, "Enter")
    told(tab, "This last change did not get through")
    assert table(tmp_path, "reel") == {"0008.jpg": 0}
