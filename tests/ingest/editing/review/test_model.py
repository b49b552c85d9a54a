"""Two tabs, a text editor and builds in a seeded order, against a plain record of who said what."""

import os
import random
import re

import pytest
from playwright.sync_api import expect

import ingest
from tests.ingest.archives import configure, page, save
from tests.ingest.editing.review.demo import table, toml
from tests.ingest.editing.review.reviewing import open_page, press, seen

PAGES = range(1, 5)
SEEDS = range(int(os.environ.get("INGEST_REVIEW_SEEDS", "1")))


class Model:
    def __init__(self, review, seed):
        self.review, self.project, self.random = review, review.project, random.Random(seed)
        self.tabs = [review.tab("reel"), review.tab("reel")]
        self.pins = {}
        """By page, its turn and the note beside it."""
        self.history = {tab: [] for tab in self.tabs}
        self.comments = ["# ours"]
        self.steps = 0

    def type_pin(self, number=None):
        number, turn = number or self.random.choice(PAGES), self.random.choice([0, 90, 180, 270])
        name, words, text = f'"{number:04}.jpg"', f"typed {self.steps}.", toml(self.project)
        text = re.sub(f"(?m)^{name}", f"# {name}", text)
        header = "" if "[documents.reel.pins]" in text else "[documents.reel.pins]\n"
        configure(self.project, f"{text}{header}{name} = {turn}  # {words}\n")
        self.pins[number] = turn, words
        self.comments.append(words)

    def type_comment(self):
        self.comments.append(f"# remark {self.steps}.")
        configure(self.project, f"{self.comments[-1]}\n{toml(self.project)}")

    def build(self):
        save(self.project, f"reel/1{self.steps:03}.jpg", page(100 + self.steps))
        ingest.build(self.project, jobs=1)

    def pin(self, *, overtaken=False):
        tab, number = self.random.choice(self.tabs), self.random.choice(PAGES)
        self.review.idle(tab)
        open_page(tab, number)
        old = self.pins.get(number)
        turn, note = ((old[0] if old else 0) + 90) % 360, f"noted {self.steps}."
        press(tab, "ArrowRight")
        tab.locator("#note").fill(note)
        seen(tab, number)  # A build that has just ended shows the page anew, and holds Enter back.
        if overtaken:
            self._overtake(tab, number, old)
        else:
            self._and_wait(tab, "Enter", "edit")
            self.pins[number] = turn, note
            self.history[tab].append((number, old, self.pins[number]))
        press(tab, "Escape")

    def overtaken_pin(self):
        self.pin(overtaken=True)

    def undo(self):
        tab = self.random.choice(self.tabs)
        if self.history[tab]:
            number, old, new = self.history[tab].pop()
            is_untouched = self.pins.get(number) == new
            assert self._and_wait(tab, "u", "undo").ok == is_untouched
            if is_untouched:
                self.pins[number] = old

    def check_file(self):
        pins = {f"{number:04}.jpg": pin for number, pin in self.pins.items() if pin}
        assert table(self.project, "reel") == {name: turn for name, (turn, _) in pins.items()}
        lines = [f'\n"{name}" = {turn}  # {note}\n' for name, (turn, note) in pins.items()]
        assert [each for each in (*lines, *self.comments) if each not in toml(self.project)] == []

    def check_screens(self):
        self.review.idle(*self.tabs)
        scans = len(list(self.project.glob("raw/reel/*")))
        for tab in self.tabs:
            assert tab.locator("[data-tile]").count() == scans
            for number in PAGES:
                pin, tile = self.pins.get(number), tab.locator(f"#page-{number}")
                shown = int(tile.get_attribute("data-turn")), tile.locator(".pinned").count()
                assert shown == ((pin[0], 1) if pin else (0, 0))
                assert tile.locator(".leaf.turn-0").count() == 1

    def _overtake(self, tab, number, old):
        """The text editor saves another turn while the tab's edit is on its way."""

        def save_first(route):
            while self.pins.get(number) == old or (old and self.pins[number][0] == old[0]):
                self.type_pin(number)
            route.continue_()

        tab.route("**/api/edit", save_first, times=1)
        assert self._and_wait(tab, "Enter", "edit").status == 409
        expect(tab.locator("#note")).to_have_value(f"{self.pins[number][1]}; noted {self.steps}.")

    def _and_wait(self, tab, key, path):
        with tab.expect_response(f"**/api/{path}") as reply:
            press(tab, key)
        return reply.value


@pytest.mark.parametrize("seed", SEEDS)
def test_no_edit_or_comment_is_lost_and_idle_screens_agree_with_the_file(review, seed):
    model = Model(review, seed)
    steps = [model.pin] * 8 + [model.undo] * 7 + [model.type_pin] * 3 + [model.check_screens] * 3
    steps += [model.type_comment, model.build, model.overtaken_pin] * 2
    model.random.shuffle(steps)
    for model.steps, step in enumerate(steps):
        step()
        model.check_file()
    model.check_screens()
