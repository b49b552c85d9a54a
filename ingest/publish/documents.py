"""The stage that writes one document's images and pages, and its contact sheet."""

from collections.abc import Iterator
from dataclasses import dataclass

from ingest.derivatives.addresses import document_slug
from ingest.document.inputs import LOCK
from ingest.document.outcome import PageOutcome, outcomes
from ingest.document.plan import Plan
from ingest.document.settle import SettledDocument
from ingest.document.work import Work
from ingest.files import digest
from ingest.publish.folder import Folder
from ingest.publish.stand_ins import StandIns
from ingest.report import html
from ingest.report.composing import document_report
from ingest.report.model import Report
from ingest.run import Run
from ingest.state.results import DocumentResult, Files, Inputs
from site_build import catalogue
from site_build.bundle import Bundle


@dataclass(frozen=True, slots=True)
class Contents:
    """What a document puts into the output folders."""

    listed: catalogue.Document
    """Without pages, it is left off the site."""
    texts: catalogue.Texts
    report: Report
    made: list[PageOutcome]
    stand_ins: dict[str, bytes | None]

    def images(self, run: Run) -> Iterator[tuple[Folder, PageOutcome]]:
        for outcome in self.made:
            yield run.outputs.report if outcome.rendition.dropped else run.outputs.site, outcome

    def pages(self, plan: Plan) -> Iterator[Bundle]:
        if self.listed.pages:
            yield from plan.site.document_bundles(self.listed, self.texts)

    def result(self, plan: Plan, inputs: Inputs, texts: str, files: Files) -> DocumentResult:
        listing = catalogue.listing(self.listed) if self.listed.pages else b""
        outline = plan.site.outline(self.listed, self.texts) if self.listed.pages else None
        return DocumentResult(inputs, self.report, listing, outline, texts, files)


def contents_of(run: Run, work: Work, document: SettledDocument) -> Contents:
    plan, all_outcomes = document.plan, list(outcomes(run.store, document, work.errors))
    made = [each for each in all_outcomes if isinstance(each, PageOutcome)]
    last = run.history.document(plan.id) if len(made) < len(all_outcomes) else None
    pages, stand_ins, images = [], StandIns(run.outputs.site, last), dict[str, bytes | None]()
    for outcome in all_outcomes:
        if isinstance(outcome, PageOutcome):
            pages += [] if outcome.rendition.dropped else [outcome.listed]
            continue
        for page, files in stand_ins.of(outcome):
            pages.append(page)
            images |= files
    about = plan.id, document_slug(plan.id), plan.title
    listed = catalogue.Document(*about, tuple(pages), plan.metadata, plan.reading)
    texts = run.store.need("texts", plan.texts, dict[int, str])
    return Contents(listed, texts, document_report(document, all_outcomes), made, images)


def publish(
    run: Run, plan: Plan, work: Work, document: SettledDocument, lock_rows: str
) -> DocumentResult:
    """Images come first, so that no page ever points at a file that is not there."""
    contents, outputs = contents_of(run, work, document), run.outputs
    for folder, outcome in contents.images(run):
        work.images.publish(folder, outcome.files())
    for path, data in contents.stand_ins.items():
        work.images.rescue(outputs.site, path)
        outputs.site.keep(path) if data is None else outputs.site.write(path, data)
    outputs.site.add(contents.pages(plan))
    outputs.report.add(html.sheets(contents.report, outputs.site_url))
    keys = {
        each.page.source: (each.page.reading_key(), each.page.derivatives_key(each.decision.turn))
        for each in contents.made
    }
    inputs = document.plan.inputs | {LOCK: digest(lock_rows.encode())}
    files = outputs.hand_to(document.plan.id, keys)
    return contents.result(plan, inputs, document.plan.texts, files)
