from pathlib import Path

from benchmarks.orientation.targets import Read, figures
from orientation.reading import TURNS, Reading
from orientation.training.corpus import CorpusPage


def read(collection, state, error=0, content="writing"):
    """A page whose likeliest turn is always `error` degrees out."""
    page = CorpusPage(Path(), collection, content, "Latin", 0)
    turns = {t: 0 if state == "no writing" else (t + error) % 360 for t in TURNS}
    return Read(page, {t: Reading(turns[t], 0.95, state) for t in TURNS})


def test_the_benchmark_counts_each_way_that_a_page_can_go_wrong():
    pages = [
        *(read("letter", "sure"), read("letter", "weak")),
        read("misread", "sure", 180),
        read("map", "no writing"),
        read("plate", "sure", 90, "picture"),
        read("leaf", "sure", 90, "marked"),
    ]
    found = {name: (sum(marks), len(marks)) for (name, _), marks in figures(pages).items()}
    assert found["Upright, in two-page documents: turned"] == (2, 5)
    assert found["Upright pictures and blanks, each alone: turned"] == (1, 1)
    assert found["Sideways, in two-page documents: righted"] == (4, 8)
    assert found["Inverted, in two-page documents: neither righted nor listed"] == (2, 4)
    assert found["Written pages: wrong likeliest turn"] == (2, 4)
    assert found["Written pages: sure and wrong"] == (1, 4)
