"""The last stage: writes what all documents share, prunes the rest, and records the build."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import get_args

import editorial
from ingest.decode.header import REVISION
from ingest.document.inputs import SCANS
from ingest.document.page import digest_in
from ingest.document.plan import Plan
from ingest.document.work import Work
from ingest.files import digest, fingerprint, signature
from ingest.publish.ownership import CATALOGUE
from ingest.publish.text_shelf import shelved_texts
from ingest.report import html
from ingest.report.doubles import doubles
from ingest.report.model import Note, Report, Summary
from ingest.report.notes import unused_files
from ingest.report.whole import whole_report
from ingest.run import Run
from ingest.state.results import DocumentResult, LastBuild
from ingest.state.store import PageShelf
from site_build import catalogue
from site_build.bundle import Bundle
from site_build.changes import changes_between
from site_build.history import Shown
from site_build.page_text import Texts

SITE = "/site"

Results = Mapping[str, DocumentResult]


def shared_bundles(run: Run, plan: Plan, results: Results) -> Iterator[Bundle]:
    def load(name: str) -> tuple[catalogue.Document, Texts]:
        texts = shelved_texts(run.store, results[name].texts)
        return catalogue.read_listing(results[name].listing), texts

    listed = [result for result in results.values() if result.outline]
    yield from plan.site.shared_bundles([each.outline for each in listed if each.outline], load)
    listings, about = [result.listing for result in listed], plan.site.about
    key = fingerprint(about, list(map(digest, listings)))
    yield Bundle(
        CATALOGUE, key, lambda: {CATALOGUE: partial(catalogue.write_whole, about, listings)}
    )


def finish(run: Run, plan: Plan, work: Work, rebuilt: Results) -> Report:
    outputs, last, project = run.outputs, run.last_build, run.project
    results = {name: plan.unchanged.get(name) or rebuilt[name] for name in plan.archive}
    after = (catalogue.read_listing(r.listing) for r in rebuilt.values() if r.listing)
    changes = tuple(changes_between(plan.before, Shown.of(after)))
    latest = changes or (last.latest_changes if last else ())
    notes = _notes(run, plan, results)
    report = whole_report(results.values(), notes, changes)

    owners = [result.files for result in results.values()]
    shown = plan.inputs, [result.site_key for result in results.values()]
    said = plan.inputs, [result.report_key for result in results.values()], notes, latest
    lists = html.lists(replace(report, changes=latest), outputs.site_url)
    owners += [
        outputs.renew(SITE, shown, lambda: outputs.site.add(shared_bundles(run, plan, results))),
        outputs.renew("/report", said, lambda: outputs.report.add(lists)),
    ]
    paths = [files.paths for files in owners]
    outputs.renew("/lists of files", paths, lambda: outputs.prune(owners))
    work.images.clear_staging()
    for folder in outputs.folders.values():
        folder.clear_unfinished()
    run.store.keep_only("lines", lambda _: False)

    done = work.pages_read, len(work.encoded), outputs.site.written, outputs.site.removed
    count, size = sum(len(each["site"]) for each in paths), sum(each.site_bytes for each in owners)
    this = LastBuild(
        raw=project.relative(project.raw),
        out=project.relative(project.out),
        notes=notes,
        changes=changes,
        latest_changes=latest,
        summary=Summary(*done, count, size),
        catalogue=signature(project.out / CATALOGUE),
    )
    if this != last:
        _record(run, plan, results, this)
    return replace(report, summary=this.summary)


def _notes(run: Run, plan: Plan, results: Results) -> list[Note]:
    """On what belongs to no one document."""
    published = {name: plan.archive.sources[name] for name in results if results[name].listing}
    notes = [*unused_files(plan.archive, plan.transcripts), *doubles(published)]
    if not (handlist := run.settings.handlist):
        return notes
    source, unused = (
        run.project.relative(handlist.path),
        editorial.unused_rows(run.settings, plan.archive),
    )
    others = (note for note in notes if run.project.raw / note.source != handlist.path)
    return [*others, *(Note(source, why) for why in unused)]


def _record(run: Run, plan: Plan, results: Results, this: LastBuild) -> None:
    """In one step, or after a kill the next report would miss what this build changed."""
    store, last = run.store, run.last_results
    with store.all_or_nothing():
        store.put("build", "", this)
        for name in results.keys() - plan.unchanged.keys():
            store.put("result", name, results[name])
        for shelf in ("result", "details"):
            store.keep_only(shelf, lambda owner: owner in results or owner.startswith("/"))
        store.keep_only("texts", {result.texts for result in results.values()}.__contains__)
        paths = {file.path for files in plan.transcripts.files.values() for file in files}
        store.keep_only("transcript", paths.__contains__)
        scans = plan.archive.keys_of_scans
        if any(each.inputs.get(SCANS) != scans.get(name) for name, each in last.items()):
            folders = {f"{REVISION} {source.rpartition('/')[0]}" for source in plan.archive.headers}
            store.keep_only("headers", folders.__contains__)
            digests = {header.digest for header in plan.archive.headers.values()}
            for shelf in get_args(PageShelf):
                store.keep_only(shelf, lambda key: digest_in(key) in digests)
