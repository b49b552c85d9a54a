"""The report of one build, field for field as `ingest report --json` prints it."""

from collections.abc import Iterable
from dataclasses import dataclass

from editorial.documents import Outdated
from ingest.affine import Box
from ingest.errors import Status
from orientation.reading import Reading, Turn
from orientation.settling import Basis, Vote
from site_build.catalogue import Half
from site_build.changes import Change


@dataclass(frozen=True, slots=True)
class Flip:
    """Pages that seem to be mirrored, or to be negatives."""

    setting: str
    """Either "mirror" or "invert"."""
    line: str
    """To paste under the document's table."""
    numbers: tuple[int, ...]
    sample: int
    turn: Turn
    """What the page numbered `sample` would need once it is flipped."""


@dataclass(frozen=True, slots=True)
class Absent:
    """A page that has a number, but no picture in the report."""

    number: int
    name: str
    error: str = ""
    """Why its scan failed. Empty if it is excluded."""


@dataclass(frozen=True, slots=True)
class DocumentReport:
    id: str
    title: str
    turn: Turn | None
    votes: dict[Turn, int]
    groups: tuple[Vote, ...]
    """The vote of each group of pages that share an orientation tag."""
    awaits_review: bool
    """It is `turned_over`, or seems mirrored."""
    turned_over: bool = False
    """The vote turned the whole document over, and no editor has set its `turn` yet."""
    suggestions: tuple[str, ...] = ()
    flips: tuple[Flip, ...] = ()
    """The details of each suggestion."""
    doubt: str = ""
    """Why it is doubtful as a whole, so that its `turn` answers for all its unsure pages."""
    proposed_turn: Turn | None = None
    """With a `doubt`, the turn that those pages lean to."""
    absent: tuple[Absent, ...] = ()


@dataclass(frozen=True, slots=True)
class PageReport:
    document: str
    number: int
    source: str
    name: str
    """What a pin calls this page: its file name where it has one, or else its number."""
    turn: Turn
    basis: Basis
    unsure: bool
    reason: str
    images: dict[str, str]
    """Paths by size, relative to the output folder. Empty for a dropped page."""
    version: str
    """Changes whenever the images do."""
    reading: Reading
    """The page's own evidence. Its patches are kept only for pages that the report lists."""
    pin: str = ""
    """For an unsure page, the line to paste under its document's pins."""
    risk: float = 0.0
    """From 0 to 1: an estimate of the chance that `turn` is wrong, which orders the lists."""
    dissents: bool = False
    """It took its own turn against its document's."""
    half: Half | None = None
    skew: float = 0.0
    cut_doubt: str = ""
    """Why a page that may be a spread was left whole."""
    crop: Box | None = None
    """What its images show of the upright page, if that was cropped."""
    crop_doubt: str = ""
    """Why a frame that was to be cropped was left whole."""
    preview: str = ""
    """For a dropped page, its picture, relative to the report folder."""
    outdated: tuple[Outdated, ...] = ()
    """What was pinned for an earlier scan of this page, and is not applied to the present one."""
    gutter: float | None = None
    """Where it was cut or might be, as a fraction of the upright frame's width."""
    mirror: bool = False
    invert: bool = False
    overruled: bool = False
    """It reads as upside down, like its document, which an editor has said is right as scanned."""

    @property
    def disputed(self) -> bool:
        """The detector is sure that this page's pin is wrong."""
        differs = self.basis == "pin" and self.reading.sure and self.reading.turn != self.turn
        return differs and not self.overruled


def exceptions(pages: Iterable[PageReport]) -> list[PageReport]:
    """The pages of a document turned over by its vote that were sure not to follow it.

    Setting the document's `turn` would turn these too, so they need pins of their own.
    """
    return [p for p in pages if p.turn != 180 and p.basis != "pin" and not p.unsure]


def riskiest_first(pages: Iterable[PageReport]) -> list[list[PageReport]]:
    """The unsure pages by document. A document stands where its likeliest error puts it."""
    documents: dict[str, list[PageReport]] = {}
    for page in sorted((page for page in pages if page.unsure), key=lambda page: -page.risk):
        documents.setdefault(page.document, []).append(page)
    return list(documents.values())


@dataclass(frozen=True, slots=True)
class Failure:
    source: str
    error: str


@dataclass(frozen=True, slots=True)
class Note:
    """Something to know that needs no action, such as a file that was not used."""

    source: str
    note: str
    files: tuple[str, ...] = ()
    """If `source` is a folder that stands for many files in it, their sources."""


@dataclass(frozen=True, slots=True)
class Summary:
    """What the build did, and the size of what it left in the output folder."""

    pages_read: int = 0
    pages_encoded: int = 0
    files_written: int = 0
    files_removed: int = 0
    site_files: int = 0
    site_bytes: int = 0


@dataclass(frozen=True, slots=True)
class Report:
    documents: tuple[DocumentReport, ...]
    pages: tuple[PageReport, ...]
    failures: tuple[Failure, ...] = ()
    dropped: tuple[PageReport, ...] = ()
    """Blank pages and halves that `drop_blank` left out."""
    withheld: tuple[str, ...] = ()
    """Documents under `publish = false`. Their pages are neither read nor listed."""
    notes: tuple[Note, ...] = ()
    summary: Summary = Summary()
    changes: tuple[Change, ...] = ()
    """Since the build before."""

    @property
    def awaits_review(self) -> bool:
        return any(document.awaits_review for document in self.documents) or any(
            page.unsure or page.cut_doubt or page.crop_doubt or page.outdated for page in self.pages
        )

    def status(self, *, strict: bool = False) -> Status:
        if self.failures:
            return Status.FAILURES
        return Status.REVIEW if strict and self.awaits_review else Status.DONE
