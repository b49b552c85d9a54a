"""Finds a picture that the lock recorded among a document's pages as they are now."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

from editorial.claims import kind_of
from editorial.documents import Document
from editorial.lock import Row
from editorial.pages import fold

History = Literal["same", "moved", "new"]
"""Whether a page's content was on the site under its present name, under another, or not at all."""

_REACH = 150
"""How many pages away a picture that was saved anew is looked for. It keeps the time linear."""
_TOO_CLOSE_TO_CALL = 0.02


@dataclass(frozen=True, slots=True)
class Rescan:
    """A pinned page whose scan has changed, so that its pin may no longer suit it."""

    number: int
    label: str
    likeness: str
    """Of the scan that was pinned. Empty if the lock has none."""

    @property
    def kind(self) -> str:
        return kind_of(self.label)


class Pictures(Protocol):
    """What the caller knows of a document's pages, by their numbers."""

    def likenesses(self, numbers: Sequence[int]) -> Mapping[int, str]:
        """May decode the pages. One that cannot be decoded has an empty likeness."""

    def resemblance(self, one: str, other: str) -> float:
        """Of two likenesses: 1 for the same pixels, and 0 for different pictures."""

    def lookalikes(self, wanted: Sequence[str], among: Sequence[str]) -> Mapping[str, int]:
        """For each likeness that resembles one `among` the others, the place of that one."""

    def history(self, number: int) -> History: ...

    def unsuited(self, rescans: Sequence[Rescan]) -> Sequence[Rescan]:
        """Those that lie otherwise than the scan that was pinned."""

    def source(self, number: int) -> str:
        """What to call the page outside its document."""


class Finder:
    def __init__(self, document: Document, rows: Sequence[Row], pictures: Pictures) -> None:
        self._document, self._pictures = document, pictures
        self._by_content = defaultdict(list)
        for number, (scan, index) in enumerate(document.matcher.places, 1):
            if scan.digest:
                self._by_content[scan.digest, index + 1].append(number)
        self.recorded = {
            number: row.likeness
            for row in rows
            if row.likeness and row.state != "rescanned"
            for number in self.unchanged(row)
        }
        """The likeness of each page whose file is one that the lock knows."""
        self._recorded_as = {
            number: (row.scan, row.page)
            for row in rows
            if row.state != "gone"
            for number in self.unchanged(row)
        }

    def unchanged(self, row: Row) -> list[int]:
        """The pages that are the row's, in a file with the same bytes."""
        return self._by_content.get((row.digest, row.page), [])

    def is_anothers(self, row: Row, number: int) -> bool:
        """The lock knows this very page as another picture, however alike the two may be."""
        return self._recorded_as.get(number, (row.scan, row.page)) != (row.scan, row.page)

    def namesake(self, row: Row) -> int | None:
        """The page of the row's name or, as when a TIFF replaces a JPEG, of its stem."""
        name = fold(row.scan)
        return self._by_name.get((name, row.page)) or self._by_name.get((_stem(name), row.page))

    def find(self, row: Row, expected: int | None, safe: Collection[int] | None) -> list[int]:
        """The pages that show the row's picture, which is most likely page `expected`.

        For a withheld picture, `safe` are the pages that stay withheld. It does not count as found
        while a page outside those could be taken for it.
        """
        if found := self.unchanged(row):
            return found
        if not row.likeness:
            return []
        if found := self._by_likeness.get(row.likeness, []):
            return found
        if expected and safe is None and self._score(row, expected):
            return [expected]
        middle = expected or 1
        near = range(max(1, middle - _REACH), min(len(self._likenesses), middle + _REACH) + 1)
        scores = {number: self._score(row, number) for number in near}
        best = max(scores.values(), default=0)
        found = [n for n, score in scores.items() if score and score > best - _TOO_CLOSE_TO_CALL]
        withheld = {self._likenesses[number] for number in found if number in (safe or ())}
        return [] if withheld and any(self._likenesses[n] not in withheld for n in found) else found

    def _score(self, row: Row, number: int) -> float:
        if self.is_anothers(row, number):
            return 0
        return self._pictures.resemblance(row.likeness, self._likenesses[number])

    @cached_property
    def _likenesses(self) -> dict[int, str]:
        unknown = [page.number for page in self._document.pages if page.number not in self.recorded]
        return {**self._pictures.likenesses(unknown), **self.recorded}

    @cached_property
    def _by_likeness(self) -> dict[str, list[int]]:
        pages = defaultdict(list)
        for number, likeness in self._likenesses.items():
            pages[likeness].append(number)
        return pages

    @cached_property
    def _by_name(self) -> dict[tuple[str, int], int]:
        names = {
            (fold(name), index + 1): number
            for number, (scan, index) in enumerate(self._document.matcher.places, 1)
            for name in (*scan.aliases, scan.name)
        }
        return {(_stem(name), page): number for (name, page), number in names.items()} | names


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name
