"""Puts the report together: each document's from its outcomes, and the whole from those."""

from collections.abc import Sequence
from dataclasses import replace

import editorial
from ingest.derivatives.rendition import PREVIEW
from ingest.document.outcome import Outcome, PageFailure, PageOutcome
from ingest.document.settle import SettledDocument
from ingest.report.model import Absent, DocumentReport, Failure, PageReport, Report
from ingest.report.suggestions import flips_of
from orientation.settling import Vote


def document_report(document: SettledDocument, outcomes: Sequence[Outcome]) -> Report:
    plan, votes = document.plan, document.votes
    if not plan.publish:
        return Report((), (), withheld=(plan.id,))
    made = [each for each in outcomes if isinstance(each, PageOutcome)]
    main = next((vote for vote in votes if vote.counts or vote.pooled), Vote("", {}, None))
    flips = tuple(flips_of(plan.undecided, made))
    mirrored = {number for flip in flips if flip.setting == "mirror" for number in flip.numbers}
    made = [_unlisted(each) if each.page.number in mirrored else each for each in made]
    over = {vote.tag for vote in votes if vote.turn == 180}
    voted_over = [e for e in made if e.read.tag in over and e.page.number not in mirrored]
    turned_over = any(each.page.pin is None and not each.decision.unsure for each in voted_over)
    overruled = _overruled(voted_over)
    failed = [each for each in outcomes if isinstance(each, PageFailure)]
    question = None if mirrored else document.question
    about = DocumentReport(
        id=plan.id,
        title=plan.description.document.title,
        turn=main.turn,
        votes=main.counts,
        groups=votes,
        awaits_review=turned_over or bool(mirrored),
        turned_over=turned_over,
        suggestions=tuple(flip.setting for flip in flips),
        flips=flips,
        doubt=question.reason if question else "",
        proposed_turn=question.turn if question else None,
        absent=(
            *(Absent(each.page.number, each.page.name, str(each.error)) for each in failed),
            *(Absent(*each) for each in plan.excluded.items()),
        ),
    )
    # A file that cannot be opened at all is named once, however many pages it had.
    errors = {
        each.page.scan.source if each.page.scan.failed else each.page.source: str(each.error)
        for each in failed
    }
    pages = [_page(plan.id, each, each.page.number in overruled) for each in made]
    return Report(
        documents=(about,),
        pages=tuple(page for page in pages if page.images),
        failures=(*(Failure(*each) for each in errors.items()), *plan.failures),
        dropped=tuple(page for page in pages if not page.images),
        notes=plan.notes,
    )


def _overruled(voted_over: Sequence[PageOutcome]) -> set[int]:
    """If most of the vote's pages are pinned as scanned, that is one answer, not many slips."""
    voters = [e.page for e in voted_over if e.read.reading.sure and e.read.reading.turn == 180]
    refused = [page.number for page in voters if page.pin == 0]
    return set(refused) if 2 * len(refused) > len(voters) else set()


def _unlisted(outcome: PageOutcome) -> PageOutcome:
    """No turn rights a mirrored page, so a pin would only hide the fault."""
    if not outcome.decision.unsure:
        return outcome
    decision = replace(outcome.decision, unsure=False, reason="its writing seems mirrored")
    return replace(outcome, decision=decision)


def _page(document: str, outcome: PageOutcome, overruled: bool) -> PageReport:
    page, decision, rendition = outcome.page, outcome.decision, outcome.rendition
    if remarks := [old.remark for old in page.outdated if old.kind == "pins"]:
        reason = "its pin was written for an earlier scan, which lay otherwise"
        decision = replace(decision, unsure=True, reason=reason)
    images = {size: image.path for size, image in outcome.listed.images.items()}
    report = PageReport(
        document=document,
        number=page.number,
        source=page.source,
        name=page.name,
        turn=decision.turn,
        basis=decision.basis,
        unsure=decision.unsure,
        reason=decision.reason,
        images={} if rendition.dropped else images,
        version=rendition.version,
        reading=outcome.read.reading,
        pin=editorial.pin_line(page.name, decision.turn, *remarks) if decision.unsure else "",
        risk=decision.risk,
        dissents=decision.dissents,
        half=rendition.half,
        skew=rendition.skew,
        cut_doubt=outcome.cut_doubt,
        crop=rendition.crop,
        crop_doubt=outcome.crop_doubt,
        preview=images[PREVIEW] if rendition.dropped else "",
        outdated=page.outdated,
        gutter=outcome.gutter,
        mirror=page.treatment.mirror,
        invert=page.treatment.invert,
        overruled=overruled,
    )
    if report.unsure or report.dissents or report.disputed:
        return replace(report, reading=outcome.read.in_full())
    return report
