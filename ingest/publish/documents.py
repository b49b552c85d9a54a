"""The stage that writes one document's images and pages, and its contact sheet."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from ingest.derivatives import addresses
from ingest.document.cover import cover_of, with_cover_kept
from ingest.document.inputs import LOCK
from ingest.document.outcome import PageOutcome, outcomes
from ingest.document.plan import Plan
from ingest.document.settle import SettledDocument
from ingest.document.work import Work
from ingest.files import digest, fingerprint
from ingest.publish.folder import Folder
from ingest.publish.stand_ins import stand_ins
from ingest.publish.text_shelf import ShelvedTexts
from ingest.report import html
from ingest.report.composing import document_report
from ingest.report.model import Report
from ingest.run import Run
from ingest.state.history import pages_by_source
from ingest.state.results import DocumentResult, Files, Inputs
from ingest.texts.laying import Laying
from site_build import catalogue
from site_build.bundle import Bundle


@dataclass(frozen=True, slots=True)
class Contents:
    """What a document puts into the output folders."""

    listed: catalogue.Document
    """Without pages, it is left off the site."""
    shelved: ShelvedTexts
    report: Report
    images: list[tuple[Folder, str, str]]
    """The folder, path and comment of each."""
    keys: dict[str, tuple[str, str]]

    def pdf(self, plan: Plan, site: Folder) -> Iterator[Bundle]:
        texts, lines_of = self.shelved.texts, self.shelved.lines_of
        return plan.site.pdf_bundles(self.listed, texts, lines_of, site.path)

    def pdf_size(self, site: Folder) -> int:
        return site.size(self.listed.pdf) if self.listed.pdf else 0

    def pages(self, plan: Plan, pdf_size: int) -> Iterator[Bundle]:
        if self.listed.pages:
            texts, lines_of = self.shelved.texts, self.shelved.lines_of
            yield from plan.site.document_bundles(self.listed, texts, lines_of, pdf_size)

    def result(self, plan: Plan, inputs: Inputs, files: Files) -> DocumentResult:
        listing = catalogue.listing(self.listed) if self.listed.pages else b""
        outline = plan.site.outline(self.listed, self.shelved.texts) if self.listed.pages else None
        keys = fingerprint(digest(listing), outline), fingerprint(self.report)
        return DocumentResult(
            inputs, self.report, listing, outline, self.shelved.name, files, *keys
        )


def contents_of(run: Run, work: Work, document: SettledDocument) -> Contents:
    plan, site = document.plan, run.outputs.site
    ends = list(outcomes(run.store, document, work.errors, site.owned))
    made = [end for end in ends if isinstance(end, PageOutcome)]
    before = run.history.document(plan.id) if len(made) < len(ends) else None
    last = pages_by_source(before)
    pages, images, keys = [], [], {}
    for end in ends:
        if isinstance(end, PageOutcome):
            is_dropped = end.rendition.dropped
            pages.append((end.listed, not is_dropped))
            images += [(run.outputs.report if is_dropped else site, *file) for file in end.files()]
            own = end.page
            keys[own.source] = own.reading_key(), own.derivatives_key(end.decision.turn)
            continue
        for page, files in stand_ins(site, last.get(end.page.source, ()), end):
            pages.append((page, True))
            images += [(site, *file) for file in files]
    cover = cover_of(plan.cover, made)
    listed = replace(plan.description.with_pages(pages), cover=cover)
    if before:
        listed = with_cover_kept(listed, before, plan.cover)
    laying = Laying(run, plan, {end.page: (end.decision.turn, end.shown) for end in made})
    shelved = ShelvedTexts.of(run.store, laying.page_texts(listed.pages))
    listed = _with_files(run, listed, shelved.texts)
    report = document_report(document, ends)
    report = replace(report, notes=(*report.notes, *laying.notes()))
    return Contents(listed, shelved, report, images, keys)


def _with_files(
    run: Run, document: catalogue.Document, transcribed: Container[str]
) -> catalogue.Document:
    """Like its images, they are named by its id. They could not forward to a new slug."""
    folder = addresses.document_slug(document.id)
    pages = (
        replace(p, text=addresses.text_path(folder, p.slug) if p.slug in transcribed else None)
        for p in document.pages
    )
    pdf = pdf_of(run, document.id) if document.pages else None
    return replace(document, pages=tuple(pages), pdf=pdf)


def pdf_of(run: Run, name: str) -> str | None:
    return addresses.pdf_path(addresses.document_slug(name)) if run.settings.site.pdf else None


def publish(
    run: Run, plan: Plan, work: Work, document: SettledDocument, lock_rows: str
) -> DocumentResult:
    """Images and the PDF come first, so that no page ever points at a file that is not there."""
    contents, outputs = contents_of(run, work, document), run.outputs
    for image in contents.images:
        work.images.publish(*image)
    outputs.site.add(contents.pdf(plan, outputs.site))
    outputs.site.add(contents.pages(plan, contents.pdf_size(outputs.site)))
    outputs.report.add(html.sheets(contents.report, outputs.site_url))
    inputs = document.plan.inputs | {LOCK: lock_rows}
    files = outputs.hand_to(document.plan.id, contents.keys)
    return contents.result(plan, inputs, files)
