"""What a build would do with the real pages: how many it turns, rights and lists."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from benchmarks.orientation.tables import share, table
from orientation.reading import Reading, Turn
from orientation.settling import Ballot, Decision, settle
from orientation.training.corpus import CorpusPage

WHOLE = 0
"""As a document's size: all of its collection."""


@dataclass(frozen=True, slots=True)
class Read:
    page: CorpusPage
    readings: Mapping[Turn, Reading]
    """For the pixels lying so that they need each turn."""

    @property
    def wrong(self) -> bool:
        """In any of the four turns. A page that is called blank has no likeliest turn."""
        return any(reading.turn != turn for turn, reading in self.readings.items())

    @property
    def sure(self) -> bool:
        return all(reading.sure for reading in self.readings.values())


def settled(pages: Sequence[Read], size: int, turn: Turn) -> Iterator[tuple[Read, Decision]]:
    """Each collection is cut into documents of `size` neighbouring pages, which all need `turn`."""
    collections = defaultdict(list)
    for read in pages:
        collections[read.page.collection].append(read)
    for own in collections.values():
        step = size or len(own)
        for document in (own[start : start + step] for start in range(0, len(own), step)):
            ballots = [Ballot(read.readings[turn]) for read in document]
            yield from zip(document, settle(ballots).decisions, strict=True)


def figures(pages: Sequence[Read]) -> dict[tuple[str, str], list[bool]]:
    """For each measure and its target, whether each page counts towards it."""
    pages = [read for read in pages if read.page.content != "marked"]
    written = [read for read in pages if read.page.content == "writing"]
    unwritten = [read for read in pages if read.page.content != "writing"]

    def lying(size: int, *turns: Turn) -> list[tuple[bool, bool]]:
        """Whether each written page is righted, and whether it is listed."""
        return [
            (decision.turn == turn, decision.unsure)
            for turn in turns
            for read, decision in settled(pages, size, turn)
            if read.page.content == "writing"
        ]

    found = {}
    for name, group, size, most in (
        ("Upright, a collection as one document", pages, WHOLE, "1%"),
        ("Upright, in two-page documents", pages, 2, "4%"),
        ("Upright pictures and blanks, each alone", unwritten, 1, "5%"),
    ):
        decisions = [decision for _, decision in settled(group, size, 0)]
        found[f"{name}: turned", "0"] = [decision.turn != 0 for decision in decisions]
        found[f"{name}: listed", f"≤ {most}"] = [decision.unsure for decision in decisions]
    sideways = [righted for righted, _ in lying(WHOLE, 90, 270)]
    found["Sideways, a collection as one document: righted", "≥ 99%"] = sideways
    for name, marks in (("Sideways", lying(2, 90, 270)), ("Inverted", lying(2, 180))):
        found[f"{name}, in two-page documents: righted", "≥ 95%"] = [r for r, _ in marks]
        missed = [not (righted or listed) for righted, listed in marks]
        found[f"{name}, in two-page documents: neither righted nor listed", "≤ 0.15%"] = missed
    found["Written pages: wrong likeliest turn", "≤ 0.4%"] = [read.wrong for read in written]
    found["Written pages: sure and wrong", "0"] = [read.sure and read.wrong for read in written]
    found["Written pages: sure", "≥ 95%"] = [read.sure for read in written]
    return found


def targets(sets: Mapping[str, Sequence[Read]]) -> str:
    """A column for each set of pages."""
    columns = [figures(pages) for pages in sets.values()]
    rows = [[*key, *(share(column[key]) for column in columns)] for key in columns[0]]
    return table(["Measure", "Target", *sets], rows)


def by_kind(pages: Sequence[Read]) -> str:
    """The written pages: those of `corpus` together and by script, and the others by kind."""
    written = [read for read in pages if read.page.content == "writing"]
    groups = {"All of `corpus`": [read for read in written if read.page.kind == "text"]}
    for name, _ in Counter(map(_group, written)).most_common():
        groups[name] = [read for read in written if _group(read) == name]
    header = ["Pages", "Wrong", "Of which called blank", "Sure", "Sure and wrong"]
    marks = {
        name: [
            (r.wrong, r.readings[0].state == "no writing", r.sure, r.sure and r.wrong) for r in own
        ]
        for name, own in groups.items()
    }
    rows = [[name, *map(share, zip(*own, strict=True))] for name, own in marks.items()]
    return table(header, rows)


def _group(read: Read) -> str:
    page = read.page
    return f"`corpus`, {page.script}" if page.kind == "text" else f"`material`, {page.kind}"
