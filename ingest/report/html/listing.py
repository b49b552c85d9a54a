"""What stands on each of the report's lists."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ingest.report.html.leaves import LISTS, Leaf, Leaves
from ingest.report.html.paging import sheet_of
from ingest.report.model import DocumentReport, PageReport, Report, exceptions, riskiest_first

_SAMPLES = 3


@dataclass(frozen=True, slots=True)
class Card:
    """A listed page between its neighbours."""

    leaf: Leaf
    before: Leaf | None
    after: Leaf | None
    title: str
    sheet: str


def listed(report: Report, leaves: Leaves) -> dict[str, Sequence[object]]:
    rows = [(each, _row(each, leaves.pages[each.id])) for each in report.documents]
    over = [
        row | _question(each, leaves[each.id])
        for each, row in rows
        if each.turned_over and not each.doubt
    ]
    doubtful = [row | _question(each, leaves[each.id]) for each, row in rows if each.doubt]
    flips = [
        row | {"flip": flip, "leaf": leaf}
        for each, row in rows
        for flip in each.flips
        for leaf in leaves[each.id]
        if leaf.number == flip.sample
    ]
    return {
        "flips": flips,
        "over": over,
        "doubtful": doubtful,
        **{kind: cards(kind, report, leaves) for kind in LISTS},
        "documents": [row for _, row in rows],
        "failures": report.failures,
        "notes": report.notes,
        "withheld": report.withheld,
        "changes": report.changes,
    }


def cards(kind: str, report: Report, leaves: Leaves) -> list[Card]:
    documents = {document.id: document for document in report.documents}
    pages = [page for own in leaves.pages.values() for page in filter(LISTS[kind], own)]
    if kind == "unsure":  # One question stands for all the pages of a doubtful document.
        alone = (page for page in pages if page.outdated or not documents[page.document].doubt)
        pages = [page for own in riskiest_first(alone) for page in own]
    found = []
    for name, number in dict.fromkeys((page.document, page.number) for page in pages):
        own = leaves[name]
        at = bisect_left(own, number, key=lambda leaf: leaf.number)
        before, after = own[at - 1] if at else None, own[at + 1] if at + 1 < len(own) else None
        title = documents[name].title or name
        found.append(Card(own[at], before, after, title, sheet_of(name, number)))
    return found


def lying_otherwise(document: DocumentReport, pages: Iterable[PageReport]) -> list[PageReport]:
    """The pages that an answer for the whole document must leave as they are."""
    if document.doubt:
        return [page for page in pages if page.basis == "page" and not page.unsure]
    return exceptions(pages)


def _question(document: DocumentReport, leaves: list[Leaf]) -> dict[str, object]:
    """The turns to choose from, the likeliest first, and the pages to judge them by."""
    if document.doubt:
        first = document.proposed_turn or 0
        turns = [(first + more) % 360 for more in (0, 90, 180, 270)]
        asked = [leaf for leaf in leaves if leaf.page.unsure]
    else:
        turns = [180, 0]
        asked = [leaf for leaf in leaves if leaf.page.turn == 180 and leaf.page.reading.sure]
    return {
        "turns": turns,
        "samples": asked[:: max(1, len(asked) // _SAMPLES)][:_SAMPLES],
        "pins": lying_otherwise(document, (leaf.page for leaf in leaves)),
    }


def _row(document: DocumentReport, parts: list[PageReport]) -> dict[str, object]:
    pages = {page.number: page for page in parts}.values()
    return {
        "document": document,
        "sheet": sheet_of(document.id),
        "pages": len(pages),
        "turned": len([page for page in pages if page.turn]),
        "pinned": len([page for page in pages if page.basis == "pin"]),
        "unsure": len([page for page in pages if page.unsure]),
    }
