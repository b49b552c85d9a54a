"""The stage that finds each page's turn, halves, tilt and crop, where no build has done so."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ingest.derivatives.order import PageReading
from ingest.derivatives.treatment import STRAIGHTENING_REVISION, Treatment
from ingest.document.page import Page, content_key
from ingest.document.plan import DocumentPlan
from ingest.document.settle import settle
from ingest.errors import ScanError
from ingest.export.names import page_names
from ingest.export.order import REVISION, Format, Parts, Survey, Surveyed
from ingest.files import fingerprint
from ingest.run import Run
from ingest.state.store import Store
from ingest.workers.job import Job
from orientation.reading import Turn

Errors = dict[Page, ScanError]


@dataclass(frozen=True, slots=True, eq=False)
class Plate:
    """A whole page, or one half of a spread."""

    page: Page
    treatment: Treatment
    """With nothing left to find."""
    is_blank: bool
    name: str

    def key(self, kind: Format) -> str:
        revisions = f"export={REVISION}.{STRAIGHTENING_REVISION if self.treatment.skew else 0}"
        content = content_key(self.page.scan, self.page.index)
        return f"{content} {self.treatment} format={kind} {revisions}"

    def staged_name(self, kind: Format) -> str:
        return fingerprint(self.key(kind), self.name)


def plates_of(run: Run, plans: Sequence[DocumentPlan], errors: Errors) -> list[list[Plate]]:
    """Each document's, in reading order. A page that fails has none, and is added to `errors`."""
    store, pages = run.store, [page for plan in plans for page in plan.pages]
    errors |= {page: page.scan.error for page in pages if page.scan.error}
    sound = (page for page in pages if page not in errors)
    unread = [p for p in sound if not store.get("reading", p.reading_key(), PageReading)]
    _survey(run, "Reading pages", {page: page.pin for page in unread}, errors, read=True)
    turns = {
        page: own.turn for plan in plans for page, own in settle(store, plan).decisions.items()
    }
    unmeasured = {page: turn for page, turn in turns.items() if not _parts(store, page, turn)}
    _survey(run, "Measuring pages", dict(unmeasured), errors, read=False)

    found = []
    for plan in plans:
        way = -1 if plan.description.document.reading == "rtl" else 1
        sound = (page for page in plan.pages if page not in errors)
        parts = [(p, *part) for p in sound for part in _parts(store, p, turns[p])[::way]]
        names = page_names(plan.id, [(page, treatment.half) for page, treatment, _ in parts])
        found.append([Plate(*part, name) for part, name in zip(parts, names, strict=True)])
    return found


def _parts(store: Store, page: Page, turn: Turn) -> Parts:
    """Empty if they have yet to be measured."""
    if page.treatment.needs_measuring or page.recipe.drop_blank:
        return store.get("parts", page.derivatives_key(turn), Parts) or []
    return [(replace(page.treatment, turn=turn), False)]


def _survey(
    run: Run, label: str, turns: dict[Page, Turn | None], errors: Errors, *, read: bool
) -> None:
    def job(page: Page) -> Job:
        asked = Survey(read, turns[page], page.treatment, page.recipe.drop_blank)
        return page.job("ingest.export.surveying:survey", asked)

    found: Surveyed | ScanError
    for page, found in run.perform(label, list(turns), job):
        if isinstance(found, ScanError):
            errors[page] = found
            continue
        run.store.put("parts", page.derivatives_key(found.turn), found.parts)
        if found.read:
            page.remember(run.store, *found.read)
