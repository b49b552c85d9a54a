"""A page as it is planned, and the keys under which the work on it is stored."""

from dataclasses import dataclass, replace

import editorial
from ingest.decode.header import READING_SIDE, REVISION
from ingest.derivatives.order import PageReading
from ingest.derivatives.treatment import REVISIONS, Recipe, Treatment
from ingest.discover.scan import Scan
from ingest.state.store import Store
from ingest.workers.job import Job
from ingest.workers.page_task import PageJobs, View
from orientation.reading import Turn


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    scan: Scan
    index: int
    """From 0, within the scan's file."""
    number: int
    name: str
    """What a pin calls it."""
    pin: Turn | None
    outdated: tuple[editorial.Outdated, ...]
    treatment: Treatment
    recipe: Recipe
    jobs: PageJobs
    has_older_text: bool = False
    """Its text was recognised on a scan that this one has replaced."""

    @property
    def source(self) -> str:
        return self.scan.page_source(self.index)

    @property
    def view(self) -> View:
        how = self.treatment
        return View(self.recipe.decode_side, how.mirror, bool(how.crop), bool(how.cut))

    def job(self, step: str, argument: object) -> Job:
        return self.jobs.job(self.scan, self.index, step, argument, self.view)

    def reading_key(self) -> str:
        reader = self.jobs.reader
        return (
            f"{content_key(self.scan, self.index)} {self.view} "
            f"model={reader.model_id} profile={reader.profile} writing={reader.writing}"
        )

    def remember(self, store: Store, read: PageReading, likeness: str) -> None:
        store.put("likeness", content_key(self.scan, self.index), likeness)
        store.put("reading", self.reading_key(), read)

    def derivatives_key(self, turn: Turn) -> str:
        reader, treatment = self.jobs.reader, replace(self.treatment, turn=turn)
        key = f"{content_key(self.scan, self.index)} {treatment} {self.recipe} {REVISIONS}"
        # The wide search for a tilt asks the network, and so do the tests for spreads and blanks.
        asks = "find" in (treatment.skew, treatment.cut) or self.recipe.drop_blank
        return f"{key} model={reader.model_id} writing={reader.writing}" if asks else key


def content_key(scan: editorial.Scan, index: int) -> str:
    """Keys are words of the form name=value, so that a dry run can say which one differs."""
    return f"scan={scan.digest} page={index + 1} decoding={REVISION}"


def digest_in(key: str) -> str:
    return key.partition(" ")[0].removeprefix("scan=")


def pages_of(
    document: editorial.Document, settings: editorial.Editorial, jobs: PageJobs
) -> tuple[Page, ...]:
    """Those that are to be published."""
    sizes, quality, tiles = settings.build.sizes, settings.build.quality, settings.site.tiles
    pages, shared = [], dict[object, tuple[Treatment, Recipe]]()
    for own in (own for own in document.pages if document.publish and not own.excluded):
        treatment = Treatment.asked(document, own)
        # Each half of a spread is to reach the large size.
        side = max(READING_SIDE, sizes["large"] * (2 if treatment.cut else 1))
        recipe = Recipe(sizes, quality, side, tiles, document.drop_blank and not own.keep)
        how = shared.setdefault((treatment, recipe.drop_blank), (treatment, recipe))
        scan, index = scan_of(document, own.number)
        said = own.number, own.name, own.pin, own.outdated
        pages.append(Page(scan, index, *said, *how, jobs, own.has_older_text))
    return tuple(pages)


def scan_of(document: editorial.Document, number: int) -> tuple[Scan, int]:
    scan, index = document.matcher.places[number - 1]
    assert isinstance(scan, Scan)
    return scan, index
