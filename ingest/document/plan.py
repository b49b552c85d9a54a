"""The second stage: everything that can be known, and can be wrong, before anything is written."""

from collections.abc import Iterator
from dataclasses import dataclass

import editorial
from ingest.discover.archive import Archive
from ingest.document.describing import Description, with_slugs
from ingest.document.inputs import own_inputs, shared_inputs
from ingest.document.page import Page, pages_of
from ingest.document.pictures import Pictures
from ingest.document.removals import check_removals
from ingest.files import fingerprint
from ingest.publish.ownership import CATALOGUE
from ingest.report.model import Failure, Note
from ingest.run import Run
from ingest.state.results import DocumentResult, Inputs
from ingest.texts.files import Transcripts
from ingest.texts.finding import find_transcripts
from ingest.texts.gathering import gather_texts
from ingest.texts.pieces import Texts
from ingest.workers.page_task import PageJobs
from site_build.catalogue import About
from site_build.history import Shown
from site_build.site import Site


@dataclass(frozen=True, slots=True)
class DocumentPlan:
    id: str
    inputs: Inputs
    publish: bool
    description: Description
    pages: tuple[Page, ...]
    """In number order, without the excluded ones."""
    excluded: dict[int, str]
    """Their names, by number."""
    cover: int | None
    """The number of the page that an editor chose."""
    undecided: tuple[str, ...]
    """Of "mirror" and "invert", those that no editor has set either way."""
    texts: str
    """The name under which the store has their `Pieces`."""
    notes: tuple[Note, ...]
    failures: tuple[Failure, ...]
    """Of its transcripts."""


@dataclass(frozen=True, slots=True)
class Plan:
    archive: Archive
    transcripts: Transcripts
    site: Site
    inputs: Inputs
    """Those that all documents share."""
    unchanged: dict[str, DocumentResult]
    changed: list[DocumentPlan]
    before: Shown
    """What the site showed of the documents that have changed or gone."""
    guard: editorial.Guard[Pictures]

    def pages(self) -> Iterator[Page]:
        return (page for document in self.changed for page in document.pages)


def make_plan(run: Run, archive: Archive) -> Plan:
    """An export skips no document, whatever the site has already."""
    project, settings = run.project, run.settings
    beside_scans = [project.raw / source for source in archive.files.others if "/" not in source]
    withheld = [name for name, last in run.last_results.items() if last.report.withheld]
    if not run.options.accept_removal:
        check_removals(run, archive)
    editorial.check_settings(settings, run.lock, archive, beside_scans, withheld)
    instructions = with_slugs(run, editorial.instructions(settings, archive))
    transcripts = find_transcripts(project, archive, instructions, settings.build.texts)
    site = _site(run)
    shared = shared_inputs(run, site.key)

    unchanged, changed = {}, {}
    for name in archive:
        inputs = (
            own_inputs(run, archive, name, instructions[name], transcripts.files[name]) | shared
        )
        last = run.last_results.get(name)
        if last and not project.export and last.is_from(inputs) and run.outputs.has(last.files):
            unchanged[name] = last
        else:
            changed[name] = inputs
    if changed and not project.export:
        site.check()
        for path in (CATALOGUE, "index.html") if settings.site.html else (CATALOGUE,):
            run.outputs.site.check_free(path)

    before = run.history.shown(run.history.listings.keys() - unchanged.keys())
    hashes = {name: [archive.headers[s].digest for s in archive.sources[name]] for name in changed}
    guard, plans = editorial.Guard[Pictures](settings, run.lock, archive, hashes), []
    for name in changed:
        document = instructions[name].applied(settings, name, archive[name])
        jobs = run.jobs_for(document)
        pictures = Pictures(run, document, jobs, before)
        texts = gather_texts(pictures, transcripts)
        document = guard.follow(document, texts.claims, texts.has_more, pictures)
        plans.append(_document_plan(run, document, changed[name], jobs, texts))
    guard.check(accept=run.options.accept_order)
    return Plan(archive, transcripts, site, shared, unchanged, plans, before, guard)


def _document_plan(
    run: Run, document: editorial.Document, inputs: Inputs, jobs: PageJobs, texts: Texts
) -> DocumentPlan:
    stored = fingerprint(texts.pieces)
    run.store.put("texts", stored, texts.pieces)  # A first build could not hold them all.
    return DocumentPlan(
        id=document.id,
        inputs=inputs,
        publish=document.publish,
        description=Description.of(document),
        pages=pages_of(document, run.settings, jobs),
        excluded={page.number: page.name for page in document.pages if page.excluded},
        cover=document.cover,
        undecided=tuple(flip for flip in editorial.FLIPS if getattr(document, flip) is None),
        texts=stored,
        notes=tuple(texts.notes),
        failures=tuple(texts.failures),
    )


def _site(run: Run) -> Site:
    site = run.settings.site
    # Not the project folder's name, which differs from one checkout to the next.
    about = About(site.title or "Archive", site.description, site.language, site.base_url)
    return Site(about, run.project.templates, html=site.html)
