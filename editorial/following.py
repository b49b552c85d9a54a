"""Checks that each of a document's claims is still about the picture that it was written for."""

from collections.abc import Sequence

from editorial.claims import (
    BY_HANDLIST,
    PINNING,
    TEXT,
    WITHHOLDING,
    Claim,
    kind_of,
    number_in,
    own_text_in,
)
from editorial.documents import Document
from editorial.finder import Finder, Pictures, Rescan
from editorial.findings import Findings, Slip
from editorial.lock import BY_NUMBER, Row


def follow(
    document: Document,
    texts: Sequence[Claim],
    rows: Sequence[Row],
    pictures: Pictures,
    more_texts: bool,
) -> Findings:
    return _Follower(document, texts, rows, pictures, more_texts).findings


class _Follower:
    def __init__(
        self,
        document: Document,
        texts: Sequence[Claim],
        rows: Sequence[Row],
        pictures: Pictures,
        more_texts: bool,
    ) -> None:
        self._document, self._pictures, self._places = document, pictures, document.matcher.places
        self._claims = {claim.label: claim for claim in (*document.claims, *texts)}
        self._more_texts = more_texts
        self._count_is_open = any(scan.count_is_open for scan, _ in self._places)
        self._finder = Finder(document, rows, pictures)
        self._edited = _edited_texts(rows, texts)
        self._excluded = {page.number for page in document.pages if page.excluded}
        self._unrecorded: set[tuple[int, str]] = set()
        self.findings = Findings(document, pictures, self._finder.recorded)
        for row in rows:
            for label in self._labels(row):
                self._check(row._replace(labels=(label,)))
        for claim in self._claims.values():
            for number in claim.numbers:
                if self._places[number - 1][0].digest and (
                    (number, claim.label) not in self._unrecorded
                ):
                    self.findings.labels[number].append(claim.label)

    def _labels(self, row: Row) -> Sequence[str]:
        """A row of format 1 speaks for every claim that reaches its page by position."""
        if kind_of(label := row.labels[0] if row.labels else "") != BY_NUMBER:
            return row.labels
        number = number_in(label)
        own = (c.label for c in self._document.claims if c.by_number and number in c.numbers)
        return [*own, f"{TEXT} {number}"]

    def _check(self, row: Row) -> None:
        """`row` has one label."""
        label = row.labels[0]
        claim = self._claims.get(label) or self._edited.get(label)
        if not claim and self._count_is_open and number_in(label) > len(self._places):
            claim = Claim(label, ())
        if not claim or not (claim.numbers or claim.kind in WITHHOLDING):
            self._unclaimed(row)
            return
        namesake = self._finder.namesake(row)
        place = claim.numbers[0] if len(claim.numbers) == 1 else namesake
        place = place if place in claim.numbers else None
        found = self._finder.find(row, place, self._excluded if claim.kind == "exclude" else None)
        if here := [number for number in found if number in claim.numbers]:
            self._found(row, claim, place if place in here else here[0])
        elif row.state == "gone":
            self.findings.missing.append(row)
        elif not (self._document.publish or claim.kind == "publish"):
            self._wait(row, place)  # It is checked when the document is released.
        # An identical frame that was on the site all along is not this one.
        elif moved := [n for n in found if n == namesake or self._pictures.history(n) != "same"]:
            self._slipped(row, claim, place, moved[0])
        else:
            self._replaced(row, claim, place, namesake, has_twin=bool(found))

    def _unclaimed(self, row: Row) -> None:
        kind = kind_of(row.labels[0])
        if self._count_is_open or (kind == TEXT and self._more_texts):
            self.findings.kept.append(row)
        if kind in WITHHOLDING and row.labels[0].endswith(BY_HANDLIST) and self._document.publish:
            numbers = self._finder.find(row, None, None) or [self._finder.namesake(row) or 0]
            if numbers[0] and self._excluded.isdisjoint(numbers):
                self.findings.released.append((row, numbers[0]))

    def _found(self, row: Row, claim: Claim, number: int) -> None:
        is_rescan = row.state == "rescanned" or number not in self._finder.unchanged(row)
        if is_rescan and claim.kind in PINNING:
            self._rescanned(row, number)
        elif is_rescan and claim.kind in WITHHOLDING:
            self.findings.superseded.append(row)
        elif is_rescan:
            self._outlived(row, claim, number)

    def _replaced(
        self, row: Row, claim: Claim, place: int | None, namesake: int | None, *, has_twin: bool
    ) -> None:
        """The picture is nowhere in the document."""
        scan = self._places[place - 1][0] if place else None
        first = self._finder.namesake(row._replace(page=1))
        if first and (own := self._places[first - 1][0]).failed and place in (None, namesake):
            self._wait(row, place)
            # A withheld scan that gave way to a broken file may have gone anywhere.
            if claim.kind in WITHHOLDING and own.digest:
                self.findings.missing.append(row._replace(state="gone"))
            return
        if not scan and self._count_is_open and claim.kind not in WITHHOLDING:
            self._wait(row, place)
            return
        is_rescan = (
            place is not None
            and place == namesake
            and self._pictures.history(place) != "moved"
            and not self._finder.is_anothers(row, place)
        )
        is_alone = len(claim.numbers) == 1 and claim.kind != "publish"
        if is_alone and scan and not (is_rescan and scan.pages == row.pages):
            self._slipped(row, claim, place, None)
        elif claim.kind in WITHHOLDING and not has_twin:
            self.findings.missing.append(row)
        elif place and is_rescan and claim.kind in PINNING:
            self._rescanned(row, place)
        elif place and is_rescan:
            self._outlived(row, claim, place)

    def _outlived(self, row: Row, claim: Claim, number: int) -> None:
        """A recognised text that has stayed as it was is still of the former picture."""
        is_kept = claim.has_boxes and claim.label == row.labels[0]
        if is_kept and self._pictures.likenesses([number])[number] != row.likeness:
            self.findings.older_texts.append(Rescan(number, claim.label, row.likeness))

    def _rescanned(self, row: Row, number: int) -> None:
        if self._document.publish and not self._document.pages[number - 1].excluded:
            self.findings.rescans.append(Rescan(number, row.labels[0], row.likeness))
        else:
            self._wait(row, number)

    def _wait(self, row: Row, place: int | None) -> None:
        self.findings.kept.append(row)
        if place:
            self._unrecorded.add((place, row.labels[0]))

    def _slipped(self, row: Row, claim: Claim, place: int | None, moved_to: int | None) -> None:
        story = f'"{self._document.id}": `{claim.label}` was written for {row}'
        if moved_to:
            story += f", which is now {self._name(moved_to)} (page {moved_to})"
        if place and not moved_to:
            story += f", and now lands on {self._name(place)}, which is another picture"
        self.findings.slips.append(Slip(claim.kind in WITHHOLDING, story))

    def _name(self, number: int) -> str:
        scan, index = self._places[number - 1]
        return scan.page_name(index)


def _edited_texts(rows: Sequence[Row], texts: Sequence[Claim]) -> dict[str, Claim]:
    """By its former label, each scan's own text that has changed, but has not been renumbered."""
    now = {own: claim for claim in texts if (own := own_text_in(claim.label))}
    before = {own: label for row in rows for label in row.labels if (own := own_text_in(label))}
    known = {content for _, content in now} & {content for _, content in before}
    edited = {file: claim for (file, content), claim in now.items() if content not in known}
    return {
        label: edited[file]
        for (file, content), label in before.items()
        if file in edited and content not in known
    }
