"""The stage that gives each page its turn, from its document's readings and pins."""

from dataclasses import dataclass

from ingest.derivatives.order import PageReading
from ingest.document.page import Page
from ingest.document.plan import DocumentPlan
from ingest.state.store import Store
from orientation import settling
from orientation.settling import Ballot, Decision, Question, Vote


@dataclass(frozen=True, slots=True)
class SettledDocument:
    plan: DocumentPlan
    votes: tuple[Vote, ...]
    decisions: dict[Page, Decision]
    """A page that has no reading has none, and casts no vote."""
    question: Question | None


def settle(store: Store, plan: DocumentPlan) -> SettledDocument:
    ballots = {
        page: Ballot(read.reading, page.pin, read.tag)
        for page in plan.pages
        if not page.scan.failed and (read := store.get("reading", page.reading_key(), PageReading))
    }
    settled = settling.settle(list(ballots.values()))
    decisions = dict(zip(ballots, settled.decisions, strict=True))
    return SettledDocument(plan, settled.votes, decisions, settled.question)
