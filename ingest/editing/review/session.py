"""One run of `ingest review`: the edits, their undoing, and the builds that follow them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import ingest
from editorial import Draft, Edit, EditorialError
from ingest.editing.pinning import Scans, current_scans, drafting, editing_lock
from ingest.errors import IngestError
from ingest.files import signature
from ingest.project import Project
from ingest.report.html import lists, sheets
from ingest.report.html.leaves import Leaf, leaves
from ingest.report.model import Report, exceptions
from site_build.bundle import Bundle, SiteError

Scope = Literal["page", "following", "alternate"]

IMAGES = "site/"
"""Where the served report looks for derivatives."""


@dataclass(frozen=True, slots=True)
class Built:
    """One build's outcome, replaced whole so that no request sees parts of two."""

    scans: Scans
    titles: dict[str, str]
    leaves: dict[str, list[Leaf]]
    bundles: dict[str, Bundle]
    images: frozenset[str]
    previews: frozenset[str]

    @classmethod
    def of(cls, report: Report, scans: Scans) -> "Built":
        return cls(
            scans,
            {document.id: document.title or document.id for document in report.documents},
            leaves(report),
            {b.name: b for files in (lists, sheets) for b in files(report, IMAGES, live=True)},
            frozenset(path for page in report.pages for path in page.images.values()),
            frozenset(page.preview for page in report.dropped),
        )

    def leaf(self, document: str, name: str) -> Leaf:
        for leaf in self.leaves.get(document, ()):
            if leaf.page.name == name:
                return leaf
        raise IngestError(f'"{document}" has no page "{name}" any more. Reload this page.')


class Session:
    """Requests edit on their own threads. Builds run on the one that calls `catch_up`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._history: list[Edit] = []
        self._edits = 0
        self._edited = threading.Event()
        self._version_built = self._version()
        self.built = self._build()
        self.problem = ""
        """Why the last build stopped, if it did."""

    @property
    def is_behind(self) -> bool:
        return self._version() != self._version_built

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def catch_up(self, wait: float) -> None:
        """Build once for all edits so far, waiting up to `wait` seconds for there to be one."""
        self._edited.wait(wait)
        self._edited.clear()
        if (version := self._version()) == self._version_built:
            return
        try:
            self.built, self.problem = self._build(), ""
        except (IngestError, EditorialError, SiteError, OSError) as error:
            self.problem = str(error)
        self._version_built = version

    def pin(self, document: str, page: str, turn: int, scope: Scope, note: str) -> list[int]:
        """The numbers of the pages that the pin now turns."""
        # A range may be written in numbers, which must count the scans as they are now.
        scans = self.built.scans if scope == "page" else current_scans(self.project)
        with self._editing(document, scans) as draft:
            number = draft.numbers(page)[0]
            step = 2 if scope == "alternate" else 1
            if scope == "page" or len(run := draft.document().pages[number - 1 :: step]) == 1:
                draft.pin(page, turn, note)
                return [number]
            if run[0].pin != turn:
                draft.unpin(page)  # Its own pin would beat the range.
            numbers = [each.number for each in run]
            spared = draft.pin(draft.range_name(numbers), turn, note)
            return [each for each in numbers if each not in spared]

    def settle_document(self, document: str, turn: int) -> None:
        with self._editing(document, self.built.scans) as draft:
            pinned = {page.name for page in draft.document().pages if page.pin is not None}
            for page in exceptions(leaf.page for leaf in self.built.leaves.get(document, ())):
                if page.turn != turn and page.name not in pinned:
                    draft.pin(page.name, page.turn, "lies otherwise than its document")
            draft.set_turn(turn)

    def cut(self, document: str, page: str, cut: float | Literal[False]) -> None:
        with self._editing(document, self.built.scans) as draft:
            draft.cut(page, cut)

    def keep(self, document: str, page: str) -> None:
        with self._editing(document, self.built.scans) as draft:
            draft.keep(page)

    def undo(self) -> None:
        with editing_lock(self.project):
            if not self._history:
                raise IngestError("There is nothing to undo.")
            self._history[-1].undo()
            self._history.pop()
            self._ask_for_build()

    @contextmanager
    def _editing(self, document: str, scans: Scans) -> Iterator[Draft]:
        with drafting(self.project, scans, document) as draft:
            yield draft
            self._history.append(draft.save())
            self._ask_for_build()

    def _ask_for_build(self) -> None:
        self._edits += 1
        self._edited.set()

    def _version(self) -> object:
        """Also changes when editorial.toml is saved from a text editor."""
        return self._edits, signature(self.project.editorial)

    def _build(self) -> Built:
        report = ingest.build(self.project.root, raw=self.project.raw, out=self.project.out)
        return Built.of(report, current_scans(self.project))
