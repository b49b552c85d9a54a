"""What a build would redo, and why, from the keys that the build itself compares."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ingest.derivatives.addresses import PDFS
from ingest.discover.archive import discover
from ingest.document.page import Page
from ingest.document.plan import Plan, make_plan
from ingest.document.settle import SettledDocument, settle
from ingest.document.work import Work
from ingest.project import Project
from ingest.publish.documents import contents_of, pdf_of
from ingest.publish.shared import SITE, Results, shared_bundles
from ingest.run import Options, Run, running
from ingest.state.results import Files, Inputs
from site_build.bundle import Bundle


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    subject: str
    why: str


def dry_run(project: Project, options: Options) -> list[Step]:
    project.check()
    return running(project, replace(options, scheduler=None), lambda run: list(_steps(run)))


def _steps(run: Run) -> Iterator[Step]:
    plan = make_plan(run, discover(run))
    work, results = Work(run, plan), dict(plan.unchanged)
    unread, reasons = set(work.unread()), []
    yield from (Step("fail", page.source, str(error)) for page, error in work.errors.items())
    for document in (settle(run.store, each) for each in plan.changed):
        name, last = document.plan.id, run.last_results.get(document.plan.id)
        why = _changed(last.inputs, document.plan.inputs) if last else "the document is new"
        reasons += [f'{why} in "{name}"'] if why else []
        if on_pages := list(_on_pages(run, plan, work, document, unread)):
            yield from on_pages
            yield Step("write", f'the pages of "{name}"', "those that show the images above")
            if pdf := pdf_of(run, name):
                yield Step("write", pdf, "it holds the images above")
            continue
        contents = contents_of(run, work, document)
        for folder, path, comment in contents.images:
            if folder.label(path) != comment:
                yield Step("write", path, "that picture exists already, under another name")
        yield from (on_pdf := list(_on_files(run, contents.pdf(plan, run.outputs.site), why)))
        # The size of a PDF that is still to be made is unknown, and so is the link to it.
        size = 0 if on_pdf else contents.pdf_size(run.outputs.site)
        yield from _on_files(run, contents.pages(plan, size), why)
        results[name] = contents.result(plan, {}, Files({}, "", 0))

    staying = {page.source for page in plan.pages()}
    for source, page in (each for each in plan.before.pages.items() if each[0] not in staying):
        is_gone = page.scan not in plan.archive.headers
        yield Step("remove", source, "the scan is gone" if is_gone else "it is no longer published")
    yield from _on_unwanted_pdfs(run, plan, results)
    if len(results) < len(plan.archive):
        yield Step("write", "the catalogue and the shared pages", "they list the pages above")
    else:
        run.outputs.recall(SITE)
        in_order = {name: results[name] for name in plan.archive}
        why = reasons[0] + " and others" * bool(reasons[1:]) if reasons else "a document has gone"
        yield from _on_files(run, shared_bundles(run, plan, in_order), why)


def _on_pages(
    run: Run, plan: Plan, work: Work, document: SettledDocument, unread: set[Page]
) -> Iterator[Step]:
    keys = run.outputs.details(document.plan.id).keys
    for page in (page for page in document.plan.pages if page in unread):
        if not work.images.of_page(page.scan.digest, page.index):
            why = "the scan has changed" if page.source in plan.before.pages else "the page is new"
            yield Step("read and encode", page.source, why)
        else:
            why = _differences(keys.get(page.source, ("", ""))[0], page.reading_key())
            yield Step("read", page.source, why or "its reading is not in .ingest/")
    for page, turn in work.unmade([document]):
        why = _differences(keys.get(page.source, ("", ""))[1], page.derivatives_key(turn))
        if why.startswith("its turn"):
            why += f" ({document.decisions[page].reason})"
        why = why or ("an image is missing or damaged" if page.source in keys else "it is new")
        yield Step("encode", page.source, why)


def _on_unwanted_pdfs(run: Run, plan: Plan, results: Results) -> Iterator[Step]:
    """A document that has no result yet has pages to be made, and so stays."""
    staying = (name for name in plan.archive if name not in results or results[name].listing)
    present = {path for path in run.outputs.site.owned if path.startswith(f"{PDFS}/")}
    why = "its document is no longer published" if run.settings.site.pdf else "`pdf` is off"
    for path in sorted(present - {pdf_of(run, name) for name in staying}):
        yield Step("remove", path, why)


def _on_files(run: Run, bundles: Iterable[Bundle], changed: str) -> Iterator[Step]:
    reasons = {"new": "it is new", "changed": changed, "damaged": "it is missing or was altered"}
    for bundle in bundles:
        if fault := run.outputs.site.fault_of(bundle):
            yield Step("write", bundle.name, reasons[fault])


def _changed(old: Inputs, new: Inputs) -> str:
    names = [name for name in new if old.get(name) != new[name]]
    return f"{' and '.join(names)} changed" if names else ""


def _differences(old_key: str, new_key: str) -> str:
    """Empty if there is no old key, or if they are the same."""
    old, new = (dict(word.split("=") for word in key.split()) for key in (old_key, new_key))
    return ", and ".join(
        f"its {name} changes from {old.get(name, 'none')[:20]} to {new.get(name, 'none')[:20]}"
        for name in (old | new if old else ())
        if old.get(name) != new.get(name)
    )
