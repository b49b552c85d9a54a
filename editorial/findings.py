"""What came of checking one document against the lock."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from editorial.documents import Document, Outdated, Page
from editorial.finder import Pictures, Rescan
from editorial.lock import Row, confirmation
from editorial.settings import Editorial

Content = tuple[str, int]
"""A file's hash, and a page in it from 1."""

_FIELDS = {"pins": "pin", "skews": "skew", "cuts": "cut", "crops": "crop"}


@dataclass(frozen=True, slots=True)
class Slip:
    """A claim that now lands on another picture."""

    withholds: bool
    story: str


@dataclass(slots=True)
class Findings:
    document: Document
    pictures: Pictures
    likenesses: dict[int, str]
    """Of the pages that the lock knows already."""
    labels: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By page, the claims to record for the picture that it has now."""
    kept: list[Row] = field(default_factory=list)
    """Rows that cannot be checked now, and stay as they are."""
    missing: list[Row] = field(default_factory=list)
    """Withheld pictures that are no longer under their claim, and may have gone anywhere."""
    superseded: list[Row] = field(default_factory=list)
    """Withheld pictures that were recognised in another file, so their own has gone somewhere."""
    released: list[tuple[Row, int]] = field(default_factory=list)
    """What the handlist used to withhold, and the page that would now be published."""
    slips: list[Slip] = field(default_factory=list)
    rescans: list[Rescan] = field(default_factory=list)
    outdated: list[Rescan] = field(default_factory=list)
    """Those of the `rescans` that their pins do not suit, as the caller has judged."""
    older_texts: list[Rescan] = field(default_factory=list)
    """Pages whose pixels have changed while their own text has not."""

    def arrivals(self) -> dict[str, tuple[Content, str]]:
        """The content and likeness of each page that is to be published for the first time."""
        pages = (page for page in self.document.pages if not self._is_withheld(page))
        sound = (
            p.number for p in pages if not self.document.matcher.places[p.number - 1][0].failed
        )
        new = [number for number in sound if self.pictures.history(number) == "new"]
        likenesses = self.pictures.likenesses(new)
        return {self.pictures.source(n): (self._content(n), likenesses[n]) for n in new}

    def withheld_contents(self) -> Iterator[Content]:
        return (self._content(p.number) for p in self.document.pages if self._is_withheld(p))

    def unconfirmed(self, editorial: Editorial) -> list[Rescan]:
        """The rescans that no editor has pinned again."""
        return [each for each in self.rescans if self._remark(each) not in editorial.source.text]

    def without_outdated(self) -> Document:
        """The document as if those pins were not there, and with its older texts marked."""
        if not (self.outdated or self.older_texts):
            return self.document
        pages = list(self.document.pages)
        for rescan in self.older_texts:
            pages[rescan.number - 1] = replace(pages[rescan.number - 1], has_older_text=True)
        holding = {(c.kind, n): c.label for c in self.document.claims for n in c.numbers}
        for rescan in self.outdated:
            page, name = pages[rescan.number - 1], _FIELDS[rescan.kind]
            if (
                holding[rescan.kind, rescan.number] == rescan.label
                and getattr(page, name) is not None
            ):
                lifted = Outdated(rescan.kind, getattr(page, name), self._remark(rescan))
                page = replace(page, outdated=(*page.outdated, lifted))
                pages[rescan.number - 1] = replace(page, **{name: None})  # type: ignore[arg-type]
        return replace(self.document, pages=tuple(pages))

    def unknown(self) -> list[int]:
        """The pages whose likeness has yet to be recorded."""
        return [number for number in self.labels if number not in self.likenesses]

    def rows(self) -> Iterator[Row]:
        """What the lock should now say, bar the `missing`."""
        likenesses = {**self.pictures.likenesses(self.unknown()), **self.likenesses}
        rescans = [*self.outdated, *self.older_texts]
        left_out = {(rescan.number, rescan.label) for rescan in rescans}
        for number, labels in sorted(self.labels.items()):
            if current := [label for label in labels if (number, label) not in left_out]:
                yield self._row(number, current, likenesses[number])
        for rescan in rescans:
            row = self._row(rescan.number, [rescan.label], rescan.likeness)
            yield row._replace(state="rescanned")
        yield from self.kept

    def _is_withheld(self, page: Page) -> bool:
        return page.excluded or not self.document.publish

    def _content(self, number: int) -> Content:
        scan, index = self.document.matcher.places[number - 1]
        return scan.digest, index + 1

    def _remark(self, rescan: Rescan) -> str:
        return confirmation(rescan.kind, *self._content(rescan.number))

    def _row(self, number: int, labels: Sequence[str], likeness: str) -> Row:
        scan, index = self.document.matcher.places[number - 1]
        return Row(scan.name, index + 1, scan.pages, tuple(labels), "", scan.digest, likeness)
