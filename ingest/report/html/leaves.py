"""The report's pages as an editor meets them: one for each number, halves side by side."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from ingest.report.model import PageReport, Report
from orientation.reading import Patch

LISTS: dict[str, Callable[[PageReport], object]] = {
    "unsure": lambda page: page.unsure,
    "cuts": lambda page: page.cut_doubt,
    "rescanned": lambda page: any(old.kind != "pins" for old in page.outdated),
    "turned": lambda page: page.dissents,
    "disputed": lambda page: page.disputed,
    "dropped": lambda page: not page.images,
}
"""What puts a page on each of the report's lists."""


@dataclass(frozen=True, slots=True)
class Leaf:
    """Everything that one pin turns."""

    parts: tuple[PageReport, ...]
    """The page, or its left and right halves, dropped or not."""

    @property
    def page(self) -> PageReport:
        return self.parts[0]

    def is_on(self, name: str) -> bool:
        return any(map(LISTS[name], self.parts))

    @property
    def patches(self) -> list[Patch]:
        """In thousandths of the turned page. Each one's turn is what it would add to that."""
        return [patch.turned(self.page.turn) for patch in self.page.reading.patches]


def leaves(report: Report) -> dict[str, list[Leaf]]:
    """Each document's leaves, in number order."""
    parts: dict[str, defaultdict[int, list[PageReport]]] = {
        document.id: defaultdict(list) for document in report.documents
    }
    for page in (*report.pages, *report.dropped):
        halves = parts[page.document][page.number]
        halves.insert(0 if page.half == "left" else len(halves), page)
    return {
        document: [Leaf(tuple(halves)) for _, halves in sorted(by_number.items())]
        for document, by_number in parts.items()
    }
