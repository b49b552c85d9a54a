"""The report's pages as an editor meets them: one for each number, halves side by side."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from ingest.affine import Box
from ingest.report.model import PageReport, Report
from orientation.reading import Patch

LISTS: dict[str, Callable[[PageReport], object]] = {
    "unsure": lambda page: page.unsure,
    "cuts": lambda page: page.cut_doubt,
    "crops": lambda page: page.crop_doubt,
    "rescanned": lambda page: page.outdated and any(old.kind != "pins" for old in page.outdated),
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

    @property
    def number(self) -> int:
        return self.page.number

    @property
    def is_whole_frame(self) -> bool:
        """Its images show all of the scan, and no more than turned."""
        page = self.page
        return not (page.half or page.skew or page.crop or page.mirror or page.invert)

    def is_on(self, name: str) -> bool:
        return any(map(LISTS[name], self.parts))

    @property
    def shown(self) -> Box:
        """What its images show of the upright page."""
        first, last = (part.crop or (0, 0, 1, 1) for part in (self.parts[0], self.parts[-1]))
        return first[0], min(first[1], last[1]), last[2], max(first[3], last[3])

    @property
    def patches(self) -> list[Patch]:
        """In thousandths of what is shown. Each one's turn is what it would add to the page's."""
        left, top, right, bottom = self.shown
        return [
            Patch(
                round((patch.left - 1000 * left) / (right - left)),
                round((patch.top - 1000 * top) / (bottom - top)),
                round(patch.width / (right - left)),
                round(patch.height / (bottom - top)),
                patch.turn,
            )
            for patch in (each.turned(self.page.turn) for each in self.page.reading.patches)
        ]


class Leaves(Mapping[str, list[Leaf]]):
    """Each document's leaves, in number order. They are put together only when asked for."""

    def __init__(self, report: Report) -> None:
        self.pages: dict[str, list[PageReport]] = {each.id: [] for each in report.documents}
        for page in (*report.pages, *report.dropped):
            self.pages[page.document].append(page)
        self._made: dict[str, list[Leaf]] = {}

    def __getitem__(self, document: str) -> list[Leaf]:
        if document not in self._made:
            parts: defaultdict[int, list[PageReport]] = defaultdict(list)
            for page in self.pages[document]:
                halves = parts[page.number]
                halves.insert(0 if page.half == "left" else len(halves), page)
            self._made[document] = [Leaf(tuple(halves)) for _, halves in sorted(parts.items())]
        return self._made[document]

    def __iter__(self) -> Iterator[str]:
        return iter(self.pages)

    def __len__(self) -> int:
        return len(self.pages)
