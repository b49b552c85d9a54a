"""The edits that the review page can ask for, as the JSON that it sends."""

from typing import Literal

import msgspec

from ingest.editing.review.session import Scope, Session
from orientation.reading import Turn


class Action(msgspec.Struct, tag_field="action", tag=str.lower):
    pass


class Pin(Action):
    document: str
    page: str
    turn: Turn
    scope: Scope = "page"
    note: str = ""


class Settle(Action):
    """Answers for a document that its vote turned over."""

    document: str
    turn: Literal[0, 180]


class Cut(Action):
    document: str
    page: str
    percent: float
    whole: bool = False


class Keep(Action):
    document: str
    page: str


class Undo(Action):
    pass


def perform(session: Session, request: bytes) -> list[int]:
    """The numbers of the pages that a pin turns. Empty for the other actions."""
    match action := msgspec.json.decode(
        request, type=Pin | Settle | Cut | Keep | Undo, strict=False
    ):
        case Pin():
            return session.pin(action.document, action.page, action.turn, action.scope, action.note)
        case Settle():
            session.settle_document(action.document, action.turn)
        case Cut():
            cut = round(action.percent / 100, 3)
            session.cut(action.document, action.page, False if action.whole else cut)
        case Keep():
            session.keep(action.document, action.page)
        case Undo():
            session.undo()
    return []
