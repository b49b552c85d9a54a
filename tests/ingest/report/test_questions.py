"""What the report asks about weak pages. The readings are scripted, so any model gives the same."""

from dataclasses import replace

import click
import pytest

import ingest
from ingest.report.terminal import as_text
from orientation import settling
from tests.ingest.archives import configure, reel
from tests.orientation.test_settling import leaning


@pytest.fixture
def built(tmp_path, monkeypatch):
    """Builds documents whose pages lean as given. No two may have the same number of pages."""

    def build(**documents):
        by_size, settle = {len(ballots): ballots for ballots in documents.values()}, settling.settle

        def scripted(ballots):
            pairs = zip(ballots, by_size[len(ballots)], strict=True)
            return settle([replace(own, reading=given.reading) for own, given in pairs])

        monkeypatch.setattr(settling, "settle", scripted)
        for name, ballots in documents.items():
            reel(tmp_path, name, turns=[0] * len(ballots))
        return ingest.build(tmp_path)

    return build


def lines_to_paste(report):
    part = click.unstyle(as_text(report)).partition("Unsure: ")[2].partition("\n\n")[0]
    return [line.strip() for line in part.splitlines()[1:]]


def test_a_doubtful_document_is_one_question_and_its_line_answers_it(tmp_path, built):
    report = built(letters=[leaning(180, 0.7)] * 3)
    assert report.documents[0].proposed_turn == 180
    header, question, _, line = lines_to_paste(report)
    assert question.endswith("3 pages are in doubt, and they may be upside down.")
    configure(tmp_path, f"{header}\n{question}\n{line}")
    answered = ingest.build(tmp_path)
    assert [page.turn for page in answered.pages] == [180] * 3
    assert not answered.awaits_review
    assert not answered.documents[0].doubt


def test_the_likeliest_errors_are_listed_first(built):
    upright = [leaning(0, 0.9)] * 8
    report = built(a=[leaning(0, 0.55)], b=[*upright, leaning(180, 0.99), leaning(180, 0.9999)])
    assert [line for line in lines_to_paste(report) if not line.startswith("#")] == [
        "[documents.b.pins]",
        '"0010.jpg" = 0',
        '"0009.jpg" = 0',
        "[documents.a.pins]",
        '"0001.jpg" = 0',
    ]


def test_a_turn_that_weak_pages_agree_on_is_shown_with_their_votes(built):
    report = built(card=[leaning(90, 0.9)] * 2)
    assert report.documents[0].turn == 90
    assert "card: 2 pages, turn 90° (votes: 2 for 90°)" in as_text(report)
