"""Holds each entry of editorial.toml, and each marker, to the picture that it was written for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import editorial
from ingest.discover.archive import Archive
from ingest.document.page import content_key, scan_of
from ingest.files import fingerprint, write_atomically
from ingest.run import Run
from ingest.state.history import Pages
from ingest.texts.gathering import Texts
from ingest.workers.job import Job
from ingest.workers.page_task import PageJobs
from orientation.likeness import resemblance

_STEPS = "ingest.document.rescans"


class Guard:
    """Follows each changed document, then checks them together, and at last writes the lock."""

    def __init__(self, run: Run, archive: Archive, before: Pages, changed: Iterable[str]) -> None:
        self.run, self.before, self._archive = run, before, archive
        self.contents = {(page.digest, page.index) for page in before.values()}
        new = (name for name in changed if name not in run.lock.sections)
        digests = {archive.headers[s].digest: name for name in new for s in archive.sources[name]}
        self._former_names = editorial.heirs(run.lock, archive, digests)
        self._findings: list[tuple[editorial.Findings, _Pictures]] = []
        self._missing: dict[str, list[editorial.Row]] = {}

    def follow(
        self, document: editorial.Document, texts: Texts, jobs: PageJobs
    ) -> editorial.Document:
        """The document without the pins that a rescan has outdated."""
        run, pictures = self.run, _Pictures(self, document, jobs)
        rows = run.lock.rows(self._former_names.get(document.id, document.id))
        found = editorial.follow(document, texts.claims, rows, pictures, more_texts=texts.has_more)
        self._findings.append((found, pictures))

        def job(rescan: editorial.Rescan) -> Job:
            asked = rescan, document.pages[rescan.number - 1]
            return jobs.job(*scan_of(document, rescan.number), f"{_STEPS}:pin_suits", asked)

        rescans = {
            f"{pictures.key(each.number)} {fingerprint(each, jobs.reader.model_id)}": each
            for each in found.unconfirmed(run.settings)
        }
        run.work_out("Checking rescans", "pin suits", rescans, job)
        found.outdated += (
            r for key, r in rescans.items() if not run.store.get("pin suits", key, bool)
        )
        return found.without_outdated()

    def check(self) -> None:
        """Raise if an entry has slipped, or a withheld picture may be about to be published."""
        run, changed = self.run, [found for found, _ in self._findings]
        if not run.options.accept_order:
            editorial.refuse_slips(run.lock, changed)
        self._missing = editorial.check_missing(
            run.settings, run.lock, self._archive, changed, accept=run.options.accept_order
        )

    def write_lock(self) -> dict[str, str]:
        """After the pages are read, since that gives most of their likenesses. Returns the rows."""
        _look(self.run, ((p, n) for found, p in self._findings for n in found.unknown()))
        changed = [found for found, _ in self._findings]
        sections = editorial.new_sections(self.run.lock, self._archive, changed, self._missing)
        self._findings.clear()
        if (data := self.run.lock.replacing(sections)) is not None:
            write_atomically(self.run.project.editorial_lock, data)
        return sections


@dataclass(frozen=True, slots=True)
class _Pictures:
    """What `editorial` asks about one document's pages."""

    guard: Guard
    document: editorial.Document
    jobs: PageJobs

    def key(self, number: int) -> str:
        return content_key(*scan_of(self.document, number))

    def source(self, number: int) -> str:
        scan, index = scan_of(self.document, number)
        return scan.page_source(index)

    def history(self, number: int) -> editorial.History:
        scan, index = scan_of(self.document, number)
        if (last := self.guard.before.get(self.source(number))) and scan.digest == last.digest:
            return "same"
        return "moved" if (scan.digest, index) in self.guard.contents else "new"

    def likenesses(self, numbers: Sequence[int]) -> dict[int, str]:
        _look(self.guard.run, ((self, number) for number in numbers))
        store = self.guard.run.store
        return {number: store.get("likeness", self.key(number), str) or "" for number in numbers}

    def resemblance(self, one: str, other: str) -> float:
        return resemblance(one, other)


def _look(run: Run, pages: Iterable[tuple[_Pictures, int]]) -> None:
    def job(page: tuple[_Pictures, int]) -> Job:
        return page[0].jobs.job(*scan_of(page[0].document, page[1]), f"{_STEPS}:likeness")

    readable = {p.key(n): (p, n) for p, n in pages if not scan_of(p.document, n)[0].failed}
    run.work_out("Recording pages", "likeness", readable, job)
