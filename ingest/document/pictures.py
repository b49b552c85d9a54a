"""Answers what `editorial` asks about pictures, as it checks the lock and then renews it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import editorial
from ingest.document.page import content_key, scan_of
from ingest.files import digest, fingerprint, write_atomically
from ingest.run import Run
from ingest.workers.job import Job
from ingest.workers.page_task import PageJobs, View
from orientation.likeness import lookalikes, resemblance
from site_build.history import Shown


@dataclass(frozen=True, slots=True)
class Pictures:
    run: Run
    document: editorial.Document
    jobs: PageJobs
    before: Shown
    resemblance = staticmethod(resemblance)
    lookalikes = staticmethod(lookalikes)

    def key(self, number: int) -> str:
        return content_key(*scan_of(self.document, number))

    def job(self, number: int, step: str, argument: object = None) -> Job:
        page, mirror = scan_of(self.document, number), self.document.pages[number - 1].mirror
        return self.jobs.job(
            *page, f"ingest.document.rescans:{step}", argument, View(mirror=mirror)
        )

    def source(self, number: int) -> str:
        scan, index = scan_of(self.document, number)
        return scan.page_source(index)

    def history(self, number: int) -> editorial.History:
        scan, index = scan_of(self.document, number)
        if (last := self.before.pages.get(self.source(number))) and scan.digest == last.digest:
            return "same"
        return "moved" if (scan.digest, index) in self.before.contents else "new"

    def likenesses(self, numbers: Sequence[int]) -> dict[int, str]:
        _look(self.run, ((self, number) for number in numbers))
        return {n: self.run.store.get("likeness", self.key(n), str) or "" for n in numbers}

    def unsuited(self, rescans: Sequence[editorial.Rescan]) -> list[editorial.Rescan]:
        def job(rescan: editorial.Rescan) -> Job:
            asked = rescan, self.document.pages[rescan.number - 1]
            return self.job(rescan.number, "pin_suits", asked)

        def key(rescan: editorial.Rescan) -> str:
            how = self.jobs.reader.model_id, self.document.pages[rescan.number - 1].mirror
            return f"{self.key(rescan.number)} {fingerprint(rescan, *how)}"

        keys = {key(each): each for each in rescans}
        self.run.work_out("Checking rescans", "pin suits", keys, job)
        return [keys[key] for key in keys if not self.run.store.get("pin suits", key, bool)]


def write_lock(run: Run, guard: editorial.Guard[Pictures]) -> dict[str, str]:
    """After the pages are read, since that gives most of their likenesses.

    Returns a digest of each changed document's new rows.
    """
    _look(run, guard.unknown())
    sections = guard.sections()
    if (data := run.lock.replacing(sections)) is not None:
        write_atomically(run.project.editorial_lock, data)
    return {name: digest(rows.encode()) for name, rows in sections.items()}


def _look(run: Run, pages: Iterable[tuple[Pictures, int]]) -> None:
    sound = {p.key(n): (p, n) for p, n in pages if not scan_of(p.document, n)[0].failed}
    run.work_out("Recording pages", "likeness", sound, lambda at: at[0].job(at[1], "likeness"))
