import subprocess

import pytest
from playwright.sync_api import expect

from ingest.report.whole import last_build
from tests.ingest.archives import INGEST, dates, rewritten
from tests.ingest.editing.review.demo import UNSURE, built_demo, toml
from tests.ingest.editing.review.reviewing import press, seen


@pytest.fixture
def demo(tmp_path_factory):
    return built_demo(tmp_path_factory)


@pytest.fixture
def tab(browser, demo):
    command = [*INGEST, "review", demo, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        tab, errors = browser.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        try:
            tab.goto(server.stdout.readline().strip())
            yield tab
        finally:
            tab.close()
            server.terminate()
    assert not errors


def unsure(project):
    return [page for page in last_build(project)[1].pages if page.unsure]


def test_the_demos_unsure_page_is_pinned_by_keyboard(tab, demo):
    text, images = toml(demo), dates(demo / "site")
    (page,) = unsure(demo)
    assert page.source == UNSURE
    expect(tab.locator("#start")).to_be_focused()
    press(tab, "Enter")
    expect(tab.locator("#place")).to_have_text("Wrappers and dockets, page 2")
    seen(tab, 2)
    press(tab, "ArrowRight", "n")
    tab.keyboard.type("so, no doubt")
    press(tab, "Enter")
    expect(tab.locator("#bar")).to_contain_text("up to date")

    assert toml(demo) == text + '"0002.jpg" = 90  # so, no doubt\n'
    remade = {path for path in rewritten(demo / "site", images) if path.endswith(".jpg")}
    assert len(remade) == 3
    assert remade == set(page.images.values())
    assert unsure(demo) == []
    expect(tab.locator(".verdict")).to_have_text("No page is unsure.")

    press(tab, "u")
    expect(tab.locator("#unsure")).to_be_visible()
    assert toml(demo) == text


def test_the_page_stays_large_in_a_narrow_window(tab):
    tab.set_viewport_size({"width": 375, "height": 740})
    assert tab.evaluate("document.documentElement.scrollWidth") == 375
    tab.locator("#start").click()
    expect(tab.locator("#desk")).to_be_visible()
    assert min(tab.locator("#stage").bounding_box()[side] for side in ("width", "height")) > 350


def test_the_button_that_pins_is_in_sight_on_a_small_laptop(tab):
    tab.set_viewport_size({"width": 1366, "height": 640})
    tab.locator("#start").click()
    seen(tab, 2)
    press(tab, "f")
    for control in ("#save", "#note", "#reach", "#desk [data-key=escape]"):
        expect(tab.locator(control)).to_be_in_viewport(ratio=1)
