"""Holds each entry of editorial.toml, and each marker, to the picture that it was written for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import editorial
from editorial import Findings, Lock, Rescan
from ingest.errors import ScanError
from ingest.files import fingerprint
from ingest.pipeline.cache import Cache
from ingest.pipeline.history import History
from ingest.pipeline.inventory import Inventory, Scan
from ingest.pipeline.rescans import Question
from ingest.pipeline.transcripts import Transcripts
from ingest.project import Project
from ingest.scans import facts
from ingest.scans.facts import ScanPage, page_source
from ingest.workers.job import Job, page_job
from ingest.workers.pool import Pool
from orientation.likeness import resemblance


def likeness_key(digest: str, index: int) -> str:
    return f"likeness {facts.REVISION} {digest} {index}"


@dataclass
class Guard:
    project: Project
    settings: editorial.Editorial
    inventory: Inventory
    lock: Lock
    cache: Cache
    pool: Pool
    model: Path | None

    def check(self, texts: Transcripts, *, accept: bool) -> dict[str, editorial.Document]:
        """The documents without their outdated pins. Raises if an entry has slipped."""
        documents, lock = self.inventory.documents, self.lock
        self._contents = {(page.digest, page.index) for page in self._before.values()}
        new = {
            scan.digest: name
            for name in documents.keys() - lock.sections.keys()
            for scan in self.inventory.scans[name].values()
        }
        heirs = editorial.heirs(lock, documents, new)
        self._findings = {
            name: editorial.follow(
                document,
                texts.claims.get(name, ()),
                lock.rows(heirs.get(name, name)),
                self._of(name),
                more_texts=name in texts.unreadable,
            )
            for name, document in documents.items()
        }
        changed = list(self._findings.values())
        if not accept:
            editorial.refuse_slips(lock, changed)
        self._missing = editorial.check_missing(
            self.settings, lock, documents, changed, accept=accept
        )
        self._outdated = {name: self._judge(found) for name, found in self._findings.items()}
        return {name: each.without(self._outdated[name]) for name, each in self._findings.items()}

    def lock_text(self) -> str | None:
        rows: dict[str, list[editorial.Row]] = {name: [] for name in self.lock.sections}
        for name, found in self._findings.items():
            rows[name] = list(found.rows(self._outdated[name]))
        for name, missing in self._missing.items():
            rows[name] += missing
        return self.lock.text_with({name: editorial.section(own) for name, own in rows.items()})

    @property
    def _before(self) -> History:
        return self.inventory.before

    def _of(self, name: str) -> "_Pictures":
        return _Pictures(self, self.inventory.documents[name])

    def _judge(self, found: Findings) -> list[Rescan]:
        pictures, build = self._of(found.document.id), self.settings.build

        def key(rescan: Rescan) -> str:
            return f"suits {fingerprint(rescan, pictures.scan(rescan.number).digest)}"

        def job(rescan: Rescan) -> Job:
            page, pinned = pictures.page(rescan.number), found.document.pages[rescan.number - 1]
            asked = Question(
                page, rescan, pinned, build.profile, found.document.writing, self.model
            )
            function = "ingest.pipeline.rescans:pin_suits"
            return page_job(function, asked, page.facts.megapixels, build.timeout)

        rescans = found.unconfirmed(self.settings)
        due = [rescan for rescan in rescans if self.cache.get(key(rescan), bool) is None]
        for rescan, suits in self.pool.run("Checking rescans", due, job):
            if not isinstance(suits, ScanError):
                self.cache.put(key(rescan), suits)
        return [rescan for rescan in rescans if not self.cache.get(key(rescan), bool)]


@dataclass(frozen=True)
class _Pictures:
    guard: Guard
    document: editorial.Document
    resemblance = staticmethod(resemblance)

    def scan(self, number: int) -> Scan:
        return self.guard.inventory.scans[self.document.id][self.document.pages[number - 1].scan]

    def page(self, number: int) -> ScanPage:
        scan = self.scan(number)
        assert scan.facts
        index = self.document.pages[number - 1].index
        return ScanPage(self.guard.project.raw / scan.source, scan.facts, index)

    def source(self, number: int) -> str:
        scan, index = self.scan(number), self.document.pages[number - 1].index
        return page_source(scan.source, index, scan.pages, scan.is_pdf)

    def history(self, number: int) -> editorial.History:
        digest, last = self.scan(number).digest, self.guard._before.get(self.source(number))
        if last and digest in ("", last.digest):
            return "same"
        index = self.document.pages[number - 1].index
        return "moved" if (digest, index) in self.guard._contents else "new"

    def likenesses(self, numbers: Sequence[int]) -> dict[int, str]:
        cache, timeout = self.guard.cache, self.guard.settings.build.timeout

        def key(number: int) -> str:
            return likeness_key(self.scan(number).digest, self.document.pages[number - 1].index)

        def job(number: int) -> Job:
            page = self.page(number)
            return page_job("ingest.pipeline.rescans:look", page, page.facts.megapixels, timeout)

        due = [n for n in numbers if self.scan(n).facts and cache.get(key(n), str) is None]
        for number, likeness in self.guard.pool.run("Recording pages", due, job):
            if not isinstance(likeness, ScanError):
                cache.put(key(number), likeness)
        return {number: cache.get(key(number), str) or "" for number in numbers}
