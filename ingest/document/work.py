"""The stages in which workers decode pages: read what is new, and derive what is missing."""

from collections.abc import Iterator, Sequence

from ingest.derivatives.order import Made, Order, PageReading
from ingest.derivatives.rendition import Derivatives
from ingest.document.page import Page
from ingest.document.plan import Plan
from ingest.document.settle import SettledDocument
from ingest.errors import ScanError
from ingest.publish.images import Images
from ingest.run import Run
from ingest.workers.job import Job
from orientation.reading import Turn


class Work:
    """Sends the workers only what the store and the output folders lack, and counts it."""

    def __init__(self, run: Run, plan: Plan) -> None:
        self._run, self._plan = run, plan
        self.images = Images(run, plan)
        self.errors = {page: page.scan.error for page in plan.pages() if page.scan.error}
        self.pages_read = 0
        self.encoded: set[str] = set()

    def unread(self) -> list[Page]:
        pages = (page for page in self._plan.pages() if page not in self.errors)
        return [
            p for p in pages if not self._run.store.get("reading", p.reading_key(), PageReading)
        ]

    def read(self) -> None:
        """A page is made in the same decode, at the turn that it will most likely keep."""
        self.images.open_staging()
        due = [(page, self._likely_turn(page)) for page in self.unread()]
        self._perform("Reading pages", due, read=True)

    def unmade(self, documents: Sequence[SettledDocument]) -> Iterator[tuple[Page, Turn]]:
        for document in documents:
            for page, decision in document.decisions.items():
                made = self._run.store.get(
                    "derivatives", page.derivatives_key(decision.turn), Derivatives
                )
                if not (made and self.images.has(made)):
                    yield page, decision.turn

    def derive(self, documents: Sequence[SettledDocument]) -> None:
        """Mostly the pages that their document's vote has overruled."""
        self._perform("Making images", list(self.unmade(documents)), read=False)

    def _likely_turn(self, page: Page) -> Turn | None:
        if page.pin is not None:
            return page.pin
        return self.images.turn_of(page.scan.digest, page.index, page.treatment.mirror)

    def _perform(self, label: str, due: Sequence[tuple[Page, Turn | None]], *, read: bool) -> None:
        store, staging = self._run.store, self._run.project.staging

        def job(item: tuple[Page, Turn | None]) -> Job:
            page, turn = item
            held = self.images.of_page(page.scan.digest, page.index)
            order = Order(read, turn, page.treatment, page.recipe, held, staging)
            return page.job("ingest.derivatives.making:make", order)

        made: Made | ScanError
        for (page, _), made in self._run.perform(label, due, job):
            if isinstance(made, ScanError):
                self.errors[page] = made
                continue
            if made.encoded:
                self.encoded.add(page.source)
            store.put("derivatives", page.derivatives_key(made.turn), made.derivatives)
            if made.read:
                self.pages_read += 1
                page.remember(store, *made.read)
