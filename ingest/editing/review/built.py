"""One build as review serves it. Whatever is not asked for is never worked out."""

import time
from dataclasses import dataclass, field, replace
from functools import cached_property

import editorial
from ingest.check.finding import Pictured
from ingest.discover.archive import Archive
from ingest.discover.scan import Scan
from ingest.editing.review.states import in_force, picture_of, seen_document, seen_page
from ingest.errors import IngestError
from ingest.files import Signature, signature
from ingest.project import Project
from ingest.report.html.leaves import LISTS, Leaf, Leaves
from ingest.report.html.listing import cards, listed
from ingest.report.html.paging import Screen, list_screens, sheet_screens, sheet_stem
from ingest.report.model import DocumentReport, Report
from ingest.state.results import LastBuild
from ingest.state.store import Store, using_store

IMAGES = "site/"
"""Where the served report looks for derivatives."""


@dataclass(frozen=True)
class Built:
    """It is replaced whole, so that no request sees parts of two builds."""

    project: Project
    report: Report
    archive: Archive
    settings: editorial.Editorial
    checked: Pictured
    """What the last `ingest check` found."""
    folders: dict[str, Signature | None]
    """Of each document. None if that changed while the build ran."""
    _documents: dict[str, editorial.Document] = field(default_factory=dict)

    @classmethod
    def of(
        cls, project: Project, report: Report, archive: Archive, settings: editorial.Editorial
    ) -> "Built":
        def recall(store: Store) -> tuple[LastBuild | None, Pictured | None]:
            return store.get("build", "", LastBuild), store.get("findings", "", Pictured)

        last, checked = using_store(project.cache, recall, writes=False)
        report = replace(report, changes=last.latest_changes) if last else report
        folders = {}
        for name in archive:
            seen = _folder(project, archive, name)
            is_newer = seen and archive.listing.time < seen[2] <= time.time_ns()
            folders[name] = None if is_newer else seen
        return cls(project, report, archive, settings, checked or [], folders)

    @cached_property
    def leaves(self) -> Leaves:
        return Leaves(self.report)

    @cached_property
    def documents(self) -> dict[str, DocumentReport]:
        return {document.id: document for document in self.report.documents}

    @cached_property
    def images(self) -> frozenset[str]:
        return frozenset(path for page in self.report.pages for path in page.images.values())

    @cached_property
    def previews(self) -> frozenset[str]:
        checked = (path for _, pictures in self.findings for _, path in pictures)
        return frozenset([*(page.preview for page in self.report.dropped), *checked])

    @cached_property
    def findings(self) -> Pictured:
        if not self.checked:
            return []
        from ingest.editing.review.findings import still_open

        absent = ((name, page) for name, each in self.documents.items() for page in each.absent)
        places = (self.scan(name, page.name) for name, page in absent if not page.error)
        excluded = {scan.page_source(index) for scan, index in places}
        return still_open(self.checked, self.archive, self.settings, excluded)

    @cached_property
    def _lists(self) -> dict[str, Screen]:
        lists = listed(self.report, self.leaves) | {"findings": self.findings}
        return {screen.name: screen for screen in list_screens(lists)}

    @cached_property
    def _by_sheet(self) -> dict[str, DocumentReport]:
        return {sheet_stem(name): document for name, document in self.documents.items()}

    @cached_property
    def _by_source(self) -> dict[str, tuple[str, str]]:
        return {page.source: (page.document, page.name) for page in self.report.pages}

    def html(self, name: str) -> bytes | None:
        if name.startswith("sheet-") and (of := self._by_sheet.get(name.rpartition("-")[0])):
            screen = {each.name: each for each in sheet_screens(of, self.leaves[of.id])}.get(name)
        else:
            screen = self._lists.get(name)
        return screen.render(IMAGES, live=self) if screen else None

    def queue(self, kind: str) -> list[dict[str, str]]:
        found = cards(kind, self.report, self.leaves) if kind in LISTS else ()
        return [{"document": c.leaf.page.document, "name": c.leaf.page.name} for c in found]

    def document(self, name: str) -> editorial.Document:
        """As editorial.toml had it for this build."""
        if name not in self._documents:
            said = editorial.instructions(self.settings, self.archive)[name]
            whole = said.applied(self.settings, name, self.archive[name])
            self._documents[name] = in_force(whole, self.leaves[name], self.settings.source.text)
        return self._documents[name]

    def seen(self, document: str, page: str = "") -> str:
        """What a form on this build's pages is made against."""
        whole = self.document(document)
        return seen_page(whole, self._page(document, page)) if page else seen_document(whole)

    def named(self, source: str) -> tuple[str, str] | None:
        """The document and the name of a page on the site."""
        return self._by_source.get(source)

    def scan(self, document: str, page: str) -> tuple[Scan, int]:
        number = self._page(document, page).number
        scan, index = self.document(document).matcher.places[number - 1]
        assert isinstance(scan, Scan)
        return scan, index

    def picture(self, leaf: Leaf) -> str:
        whole = self.document(leaf.page.document)
        return picture_of(whole, whole.pages[leaf.number - 1])

    def leaf(self, document: str, name: str, picture: str) -> Leaf:
        for leaf in self.leaves.get(document, ()):
            if leaf.page.name == name and self.picture(leaf) == picture:
                return leaf
        raise IngestError(f'"{document}" no longer has that picture as "{name}".')

    def is_current(self, document: str, scans: set[str], *, whole: bool) -> bool:
        """Whether these of its files, and if `whole` its folder, are as the build saw them."""
        if whole and _folder(self.project, self.archive, document) != self.folders[document]:
            return False
        own = (s for s in self.archive.sources[document] if s.rpartition("/")[2] in scans)
        return all(signature(self.project.raw / s) == self.archive.listing.files[s] for s in own)

    def _page(self, document: str, name: str) -> editorial.Page:
        return next(page for page in self.document(document).pages if page.name == name)


def _folder(project: Project, archive: Archive, document: str) -> Signature | None:
    return signature(f"{project.raw}/{archive.sources[document][0].rpartition('/')[0]}")
