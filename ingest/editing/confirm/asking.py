"""Chooses the pages that may leave the machine, sends them, and pins what the model is sure of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool

import editorial
from ingest.editing.as_scanned import as_scanned
from ingest.editing.confirm.endpoint import Endpoint, NoReply
from ingest.editing.confirm.question import Verdict, judge
from ingest.editing.pinning import Scans, drafting
from ingest.errors import IngestError
from ingest.project import Project
from ingest.report.html.leaves import Leaf, Leaves
from ingest.report.model import Report

SIDE = 1200
"""The longest side that is sent, in pixels."""

_FAILURES_TO_GIVE_UP = 5
_SETTLED_MEANWHILE = Verdict(None, "it was pinned or withheld meanwhile")


@dataclass(frozen=True, slots=True)
class Outcome:
    leaf: Leaf
    verdict: Verdict
    failed: bool = False


def open_pages(project: Project, report: Report, scans: Scans) -> list[Leaf]:
    """The report's unsure pages that editorial.toml, as it is now, publishes and does not pin."""
    documents = editorial.resolve(editorial.load(project.editorial), scans)
    return [
        leaf
        for name, document in Leaves(report).items()
        for leaf in document
        if leaf.page.unsure and name in documents and _open_page(documents[name], leaf)
    ]


def confirm(
    project: Project, scans: Scans, pages: Sequence[Leaf], endpoint: Endpoint, jobs: int
) -> Iterator[Outcome]:
    """Each pin is saved as it comes, so an interrupted run loses nothing."""

    def ask(leaf: Leaf) -> Outcome:
        document = editorial.Draft(project.editorial, scans, leaf.page.document).document()
        if not (page := _open_page(document, leaf)):
            return Outcome(leaf, _SETTLED_MEANWHILE)
        shown = as_scanned(project, leaf, "medium")
        scan, index = document.matcher.places[page.number - 1]
        if shown.made_from != (scan.digest, index):
            return Outcome(leaf, Verdict(None, "its scan has changed since the last build"))
        shown.image.thumbnail((SIDE, SIDE))
        try:
            return Outcome(leaf, judge(endpoint.ask, shown, leaf.page.turn))
        except NoReply as error:
            return Outcome(leaf, Verdict(None, str(error)), failed=True)

    failures = 0
    # Unlike an executor's, these threads do not hold up Ctrl-C while a request hangs.
    with ThreadPool(jobs) as pool:
        for outcome in pool.imap_unordered(ask, pages):
            yield _pinned(project, scans, outcome, endpoint.model)
            failures = failures + 1 if outcome.failed else 0
            if failures == _FAILURES_TO_GIVE_UP:
                raise IngestError(
                    f"{endpoint.host} failed for {failures} pages in a row. The pins so far are "
                    "saved, so run this again when it is back."
                )


def _pinned(project: Project, scans: Scans, outcome: Outcome, model: str) -> Outcome:
    page, turn = outcome.leaf.page, outcome.verdict.turn
    if turn is None:
        return outcome
    with drafting(project, scans, page.document) as draft:
        if not _open_page(draft.document(), outcome.leaf):
            return Outcome(outcome.leaf, _SETTLED_MEANWHILE)
        draft.pin(page.name, turn, f"{editorial.MODEL_LABEL} by {model}")
        draft.save()
    return outcome


def _open_page(document: editorial.Document, leaf: Leaf) -> editorial.Page | None:
    match = document.find(leaf.page.name)
    if not (match and document.publish):
        return None
    page = document.pages[match.number - 1]
    return page if page.pin is None and not page.excluded else None
