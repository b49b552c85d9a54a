"""A review that runs in this process, so that a test can hold its builds back, and tabs on it."""

import functools
import re
import shutil
import threading
from contextlib import ExitStack
from dataclasses import replace

from PIL import Image
from playwright.sync_api import expect

import ingest
from ingest.editing.review.server import serving
from ingest.editing.review.session import Session
from ingest.project import Project
from orientation import settling
from tests.conftest import PATIENCE
from tests.ingest.archives import configure, reel, save
from tests.orientation.test_settling import leaning

START = "# ours\n[site]\n"

_settle = settling.settle


def settle_doubting_blanks(ballots):
    """A blank page stands for an unsure one, whatever the model would say of a real one."""
    weak = leaning(90, 0.55).reading
    return _settle(
        [replace(b, reading=weak) if b.reading.state == "no writing" else b for b in ballots]
    )


def unsure_page(seed):
    return Image.new("RGB", (300, 400), (236 - seed, 230, 214))


@functools.cache
def _built_reel(base):
    project = base / "built-reel"
    reel(project, turns=[0] * 7)
    for number in (8, 9, 10):
        save(project, f"reel/{number:04}.jpg", unsure_page(number))
    configure(project, START)
    ingest.build(project, jobs=1)
    return project


def copy_reel(tmp_path_factory, project):
    """Pages 1 to 7 are upright, and 8 to 10 unsure."""
    shutil.copytree(_built_reel(tmp_path_factory.getbasetemp()), project, dirs_exist_ok=True)


class Review(ExitStack):
    def __init__(self, browser, project):
        super().__init__()
        self.project, self.session = project, Session(Project.at(project))
        self.builds = threading.Lock()
        """No build starts while a test holds it."""
        self.errors, self.server, self._ended = [], ExitStack(), threading.Event()
        self.address = self.enter_context(self.server).enter_context(serving(self.session, 0))
        self._context = browser.new_context(viewport={"width": 1366, "height": 640})
        self._context.set_default_timeout(PATIENCE)
        builder = threading.Thread(target=self._build)
        builder.start()
        for step in (builder.join, self._ended.set, self._context.close):
            self.callback(step)

    def tab(self, document=None):
        """On the report, or on a document's contact sheet."""
        tab = self._context.new_page()
        tab.on("pageerror", lambda error: self.errors.append(error))
        tab.goto(self.address)
        if document:
            tab.locator("#documents").get_by_role("link", name=document).click()
        self.idle(tab)
        return tab

    def idle(self, *tabs):
        """Waits until the build and the tabs have caught up with the files."""
        for tab in tabs:
            while (state := self.session.state()).building or not _shows(tab, state.revision):
                tab.wait_for_timeout(50)

    def _build(self):
        while not self._ended.wait(0.05):
            with self.builds:
                self.session.catch_up(0)


def _shows(tab, revision):
    """The report under the dialog is renewed only some time after that closes."""
    body = tab.locator("body")
    return body.get_attribute("data-idle") == revision and (
        body.get_attribute("data-report") == revision or tab.locator("#desk").is_visible()
    )


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def seen(tab, number):
    """Waits until the dialog shows this page, and would take an edit of it."""
    expect(tab.locator("#desk")).to_be_visible()
    expect(tab.locator("#place")).to_have_text(re.compile(f", page {number}$"))
    expect(tab.locator("#save")).to_have_attribute("aria-disabled", "false")


def open_page(tab, number):
    tab.locator(f"#page-{number} > a").click()
    seen(tab, number)


def tick(tab, first, last=None):
    tab.locator(f"#page-{first} input").click()
    if last:
        tab.locator(f"#page-{last} input").click(modifiers=["Shift"])


def told(tab, words):
    expect(tab.locator("#bar [role=status]")).to_contain_text(words)
