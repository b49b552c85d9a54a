"""An editor answers for doubtful cuts and crops, and for those of a page that was scanned again."""

import pytest
from playwright.sync_api import expect

import ingest
from tests.ingest.archives import configure, page, save
from tests.ingest.editing.review.demo import table, toml
from tests.ingest.editing.review.reviewing import press, seen
from tests.ingest.editing.review.test_answers import doubtful_spread, drag
from tests.ingest.test_cropping import fading_into_film, on_film
from tests.ingest.test_rescans import spread

DOUBTS = {
    "cuts": ("split", lambda number: doubtful_spread(110 + 10 * number), "Place the cut"),
    "crops": ("crop", fading_into_film, "Drag a crop"),
}
RESCANS = {
    "cuts": (0.45, spread(630), spread(770)),
    "crops": ([0.17, 0.1, 0.74, 0.85], on_film(page()), on_film(page(), (450, 250))),
}


def test_a_doubtful_frame_is_cropped_to_a_dragged_box(reviewing, tmp_path):
    save(tmp_path, "book/1.png", fading_into_film(1))
    configure(tmp_path, "[documents.book]\ncrop = true\nturn = 0\n")
    review = reviewing()
    tab = review.tab()
    expect(tab.locator("#crops .card")).to_contain_text("It is not clear where the paper ends.")
    tab.get_by_text("Drag a crop").click()
    seen(tab, 1)
    drag(tab, (0.2, 0.1), (0.7, 0.8))
    press(tab, "Enter")
    expect(tab.locator("#crops")).to_have_count(0)
    [shown] = review.session.built.report.pages
    assert shown.crop == pytest.approx((0.2, 0.1, 0.7, 0.8), abs=0.01)


@pytest.mark.parametrize("kind", DOUBTS)
def test_a_frame_is_left_whole_from_its_card_or_with_a_key(reviewing, tmp_path, kind):
    setting, frame, opener = DOUBTS[kind]
    for number in 1, 2:
        save(tmp_path, f"book/{number}.png", frame(number))
    configure(tmp_path, f"[documents.book]\n{setting} = true\nturn = 0\n")
    review = reviewing()
    tab = review.tab()
    tab.locator(f"#{kind} .card").first.get_by_text("Leave it whole").click()
    expect(tab.locator(f"#{kind} .card")).to_have_count(1)
    review.idle(tab)
    tab.get_by_text(opener).click()
    seen(tab, 2)
    press(tab, "w")
    expect(tab.locator(f"#{kind}")).to_have_count(0)
    assert table(tmp_path, "book", kind) == {"1.png": False, "2.png": False}
    report = review.session.built.report
    assert [(each.half, each.crop) for each in report.pages] == [(None, None)] * 2
    assert not report.awaits_review


@pytest.fixture(params=RESCANS)
def rescanned(request, reviewing, tmp_path):
    """A review of a page whose leaf has moved since it was cut or cropped, and which it was."""
    value, old, new = RESCANS[kind := request.param]
    save(tmp_path, "book/1.png", old)
    configure(tmp_path, f'[documents.book]\nturn = 0\n{kind}."1.png" = {value}  # by eye\n')
    ingest.build(tmp_path)
    save(tmp_path, "book/1.png", new)
    return reviewing(), kind


def test_an_old_cut_or_crop_is_shown_on_the_new_scan_and_confirmed(rescanned, tmp_path):
    review, kind = rescanned
    tab = review.tab()
    assert review.session.built.report.awaits_review
    tab.get_by_text(f"See the old {kind[:-1]} on this scan").click()
    seen(tab, 1)
    press(tab, "Enter", "Escape")
    expect(tab.get_by_text("See the old")).to_have_count(0)
    assert table(tmp_path, "book", kind)["1.png"] == pytest.approx(RESCANS[kind][0])
    assert "by eye" in toml(tmp_path)
    report = review.session.built.report
    assert (report.pages[0].half or report.pages[0].crop) and not report.awaits_review


def test_an_old_cut_or_crop_is_forgotten(rescanned, tmp_path):
    review, kind = rescanned
    tab = review.tab()
    tab.get_by_text(f"Forget the old {kind[:-1]}").click()
    expect(tab.get_by_text("See the old")).to_have_count(0)
    assert not table(tmp_path, "book", kind)
    report = review.session.built.report
    assert [(each.half, each.crop) for each in report.pages] == [(None, None)]
    assert not report.awaits_review
