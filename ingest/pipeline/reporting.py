"""Gathers what a build found into its report."""

from collections.abc import Iterator
from dataclasses import replace

import editorial
from ingest.pipeline.cataloguing import Contents, Entry, title_of
from ingest.pipeline.changes import changes_between
from ingest.pipeline.history import history_of
from ingest.pipeline.output import Output
from ingest.pipeline.page_work import PageWork
from ingest.pipeline.plan import Plan
from ingest.report.model import DocumentReport, Failure, Note, PageReport, Report
from ingest.scans.selection import TEXT_SUFFIXES, suffix
from orientation.settling import Vote


def compose_report(plan: Plan, work: PageWork, contents: Contents, site: Output) -> Report:
    after = history_of(contents.catalogue.documents, site.label)
    return Report(
        documents=tuple(_documents(plan, work)),
        pages=tuple(_page(entry) for entry in contents.entries if not entry.leaf.dropped),
        failures=(*_failures(plan, work), *plan.transcripts.failures),
        dropped=tuple(_page(entry) for entry in contents.entries if entry.leaf.dropped),
        withheld=tuple(name for name in plan.inventory.documents if name not in plan.pages),
        notes=tuple(sorted(_notes(plan), key=lambda note: note.source)),
        changes=tuple(changes_between(plan.inventory.before, after)),
    )


def _documents(plan: Plan, work: PageWork) -> Iterator[DocumentReport]:
    for name, pages in plan.pages.items():
        votes = work.votes[name]
        main = next((vote for vote in votes if vote.counts), Vote("", {}, None))
        turned_over = {vote.tag for vote in votes if vote.turn == 180}
        awaits_review = any(
            page.entry.pin is None and work.evidence[page].tag in turned_over
            for page in pages
            if page in work.evidence
        )
        title = title_of(name, plan)
        yield DocumentReport(name, title, main.turn, main.counts, votes, awaits_review)


def _page(entry: Entry) -> PageReport:
    settled, leaf = entry.settled, entry.leaf
    planned, decision = settled.planned, settled.decision
    assert settled.rendition
    remarks = [old.remark for old in planned.entry.outdated if old.kind == "pins"]
    if remarks:
        reason = "its pin was written for an earlier scan, which lay otherwise"
        decision = replace(decision, unsure=True, reason=reason)
    page = PageReport(
        document=planned.document.id,
        number=planned.entry.number,
        source=planned.source,
        name=planned.entry.name,
        turn=decision.turn,
        basis=decision.basis,
        unsure=decision.unsure,
        reason=decision.reason,
        images={} if leaf.dropped else {size: i.path for size, i in entry.page.images.items()},
        version=leaf.version,
        reading=settled.evidence.reading,
        pin=editorial.pin_line(planned.entry.name, decision.turn, *remarks)
        if decision.unsure
        else "",
        dissents=decision.dissents,
        half=leaf.half,
        skew=leaf.skew,
        cut_doubt=settled.rendition.cut_doubt,
        outdated=planned.entry.outdated,
        preview=entry.preview if leaf.dropped else "",
    )
    if page.unsure or page.dissents or page.disputed:
        return replace(page, reading=settled.evidence.in_full())
    return page


def _failures(plan: Plan, work: PageWork) -> Iterator[Failure]:
    """A file that cannot be opened at all is named once, however many pages it had."""
    errors = {
        page.scan.source if page.scan.error else page.source: work.errors[page]
        for pages in plan.pages.values()
        for page in pages
        if page in work.errors
    }
    return (Failure(source, error) for source, error in errors.items())


def _notes(plan: Plan) -> Iterator[Note]:
    selection = plan.inventory.selection
    yield from plan.transcripts.notes
    for source, why in plan.listing.skipped.items():
        yield Note(source, f"not used: {why}")
    for master, copies in selection.copies.items():
        for copy in copies:
            yield Note(copy, f"not used: the page comes from its master, {master}")
    named = {note.source for note in plan.transcripts.notes}
    for source in selection.others:
        if source in named or plan.project.raw / source in plan.transcripts.files:
            continue
        if suffix(source) in TEXT_SUFFIXES:
            yield Note(source, "not used: it is not the transcript of any document or scan")
        else:
            yield Note(source, "not used: it is not a scan or a transcript of a kind we read")
