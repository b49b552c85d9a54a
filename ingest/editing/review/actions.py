"""The edits that the review page can ask for, as the JSON that it sends."""

from typing import Annotated, Literal

import msgspec

from orientation.reading import Turn


class Target(msgspec.Struct):
    """A page, in the state in which the editor saw it."""

    name: str
    seen: str
    turn: Turn = 0
    """For a pin."""


class Action(msgspec.Struct, tag_field="action", tag=str.lower):
    pass


class OnPages(Action):
    document: str
    pages: Annotated[list[Target], msgspec.Meta(min_length=1)]


class Pin(OnPages):
    note: str | None = None
    """None leaves any note as it is."""
    own_note: str | None = None
    """One that this tab wrote, and may correct. Anyone else's stays in the file."""


class Unpin(OnPages):
    pass


class Shape(OnPages):
    kind: Literal["cuts", "crops"]
    value: float | list[float] | bool


class Rescan(OnPages):
    """Says whether a tilt, cut or crop still holds for a page's new scan."""

    kind: Literal["skews", "cuts", "crops"]
    holds: bool


class Keep(OnPages):
    pass


class Exclude(OnPages):
    pass


class Include(OnPages):
    pass


class OnDocument(Action):
    document: str
    seen: str


class Settle(OnDocument):
    """Answers for a document that its vote turned over, or that is doubtful as a whole."""

    turn: Turn


class Flip(OnDocument):
    setting: Literal["mirror", "invert"]
    value: bool
    suggested: bool = False
    """Only the pages that the report suspects are meant."""


class Accept(Action):
    finding: str
    """Its line for [accepted], which names its scans' content."""


Answer = Pin | Unpin | Shape | Rescan | Keep | Exclude | Include | Settle | Flip
Request = Answer | Accept
