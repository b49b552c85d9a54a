"""Reads, settles and derives the planned pages, sending workers only what is not known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.derivatives.rendition import Rendition
from ingest.errors import ScanError
from ingest.pipeline.cache import Cache
from ingest.pipeline.guarding import likeness_key
from ingest.pipeline.page_task import Evidence, PageResult, PageTask
from ingest.pipeline.plan import Plan, PlannedPage
from ingest.pipeline.stock import Stock
from ingest.scans.facts import ScanPage
from ingest.workers.job import Job, page_job
from ingest.workers.pool import Pool
from orientation.reading import Turn
from orientation.settling import Ballot, Decision, Vote, settle


@dataclass(frozen=True, slots=True)
class SettledPage:
    planned: PlannedPage
    evidence: Evidence
    decision: Decision
    rendition: Rendition | None
    """None while some derivative at the settled turn has yet to be made."""


class PageWork:
    """The state of every planned page, from the cache at first and then from the workers."""

    def __init__(self, plan: Plan, cache: Cache, stock: Stock) -> None:
        self._plan, self._cache, self._stock = plan, cache, stock
        self.errors: dict[PlannedPage, str] = {}
        self.evidence: dict[PlannedPage, Evidence] = {}
        self.votes: dict[str, tuple[Vote, ...]] = {}
        self.settled: dict[PlannedPage, SettledPage] = {}
        self.pages_read = 0
        self.encoded: set[PlannedPage] = set()
        for page in self._pages():
            if page.scan.error:
                self.errors[page] = page.scan.error
            elif known := cache.get(plan.reading_key(page), Evidence):
                self.evidence[page] = known
                cache.get(likeness_key(page.facts.digest, page.entry.index), str)  # It is in use.

    def unread(self) -> list[PlannedPage]:
        return [p for p in self._pages() if p not in self.evidence and p not in self.errors]

    def read(self, pool: Pool) -> None:
        """A page is made in the same decode, at the turn that it will most likely keep."""
        self._run(pool, "Reading pages", [(page, self._guess(page)) for page in self.unread()])

    def settle(self) -> list[SettledPage]:
        """Settle every document. Returns the pages that are still to be made at their turn."""
        before, self.settled = self.settled, {}
        for document, planned in self._plan.pages.items():
            pages = [page for page in planned if page in self.evidence]
            ballots = [
                Ballot(self.evidence[page].reading, page.entry.pin, self.evidence[page].tag)
                for page in pages
            ]
            settlement = settle(ballots)
            self.votes[document] = settlement.votes
            for page, decision in zip(pages, settlement.decisions, strict=True):
                settled = before.get(page)
                if not (settled and settled.rendition and settled.decision == decision):
                    rendition = self._finished_rendition(page, decision.turn)
                    settled = SettledPage(page, self.evidence[page], decision, rendition)
                self.settled[page] = settled
        return [page for page in self.settled.values() if page.rendition is None]

    def derive(self, pool: Pool) -> None:
        """A page that fails here loses its vote, so settle again until nothing is left to make."""
        while due := self.settle():
            self._run(pool, "Making images", [(page.planned, page.decision.turn) for page in due])

    def _pages(self) -> Iterator[PlannedPage]:
        return (page for pages in self._plan.pages.values() for page in pages)

    def _guess(self, page: PlannedPage) -> Turn | None:
        if page.entry.pin is not None:
            return page.entry.pin
        return self._stock.turn_of(page.facts.digest, page.entry.index)

    def _finished_rendition(self, page: PlannedPage, turn: Turn) -> Rendition | None:
        rendition = self._cache.get(self._plan.rendition_key(page, turn), Rendition)
        if rendition and all(tag in self._stock for tag in rendition.tags()):
            return rendition
        return None

    def _run(self, pool: Pool, label: str, due: Sequence[tuple[PlannedPage, Turn | None]]) -> None:
        for (page, _), outcome in pool.run(label, due, lambda item: self._job(*item)):
            if isinstance(outcome, ScanError):
                self.errors[page] = str(outcome)
                self.evidence.pop(page, None)
            else:
                self._take(page, outcome)

    def _job(self, page: PlannedPage, turn: Turn | None) -> Job:
        project, build = self._plan.project, self._plan.settings.build
        task = PageTask(
            page=ScanPage(project.raw / page.scan.source, page.facts, page.entry.index),
            signature=page.scan.signature,
            read=page not in self.evidence,
            profile=build.profile,
            model=self._plan.model,
            turn=turn,
            shaping=page.shaping,
            recipe=page.recipe,
            held=self._stock.of_page(page.facts.digest, page.entry.index),
            staging=project.staging,
        )
        return page_job("ingest.pipeline.page_task:run", task, page.facts.megapixels, build.timeout)

    def _take(self, page: PlannedPage, result: PageResult) -> None:
        if result.evidence:
            self.pages_read += 1
            self.evidence[page] = result.evidence
            self._cache.put(self._plan.reading_key(page), result.evidence)
        if result.likeness:
            self._cache.put(likeness_key(page.facts.digest, page.entry.index), result.likeness)
        if result.staged:
            self.encoded.add(page)
            self._stock.add_staged(result.staged)
        self._cache.put(self._plan.rendition_key(page, result.turn), result.rendition)
        self._cache.flush()
