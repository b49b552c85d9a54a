"""Puts the report together: each document's from its outcomes, and the whole from those."""

from collections.abc import Sequence
from dataclasses import replace

import editorial
from ingest.derivatives.rendition import PREVIEW
from ingest.document.outcome import Outcome, PageFailure, PageOutcome
from ingest.document.settle import SettledDocument
from ingest.report.model import DocumentReport, Failure, PageReport, Report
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
    turned_over = any(
        each.page.pin is None and each.read.tag in over and each.page.number not in mirrored
        for each in made
    )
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
    )
    # A file that cannot be opened at all is named once, however many pages it had.
    errors = {
        each.page.scan.source if each.page.scan.failed else each.page.source: str(each.error)
        for each in outcomes
        if isinstance(each, PageFailure)
    }
    return Report(
        documents=(about,),
        pages=tuple(_page(plan.id, each) for each in made if not each.rendition.dropped),
        failures=(*(Failure(*each) for each in errors.items()), *plan.failures),
        dropped=tuple(_page(plan.id, each) for each in made if each.rendition.dropped),
        notes=plan.notes,
    )


def _unlisted(outcome: PageOutcome) -> PageOutcome:
    """No turn rights a mirrored page, so a pin would only hide the fault."""
    if not outcome.decision.unsure:
        return outcome
    decision = replace(outcome.decision, unsure=False, reason="its writing seems mirrored")
    return replace(outcome, decision=decision)


def _page(document: str, outcome: PageOutcome) -> PageReport:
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
    )
    if report.unsure or report.dissents or report.disputed:
        return replace(report, reading=outcome.read.in_full())
    return report
