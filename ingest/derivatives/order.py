"""What a build asks of a worker for one page, and what comes back. Standard library only."""

from dataclasses import dataclass, fields, replace
from operator import attrgetter
from pathlib import Path

import msgspec

from ingest.derivatives.rendition import Derivatives
from ingest.derivatives.treatment import Recipe, Treatment
from orientation.flips import Signs
from orientation.reading import Patch, Reading, Turn

_FIELDS = attrgetter(*(field.name for field in fields(Patch)))


@dataclass(frozen=True, slots=True)
class Order:
    read: bool
    turn: Turn | None
    """None takes the page's likeliest turn."""
    treatment: Treatment
    recipe: Recipe
    held: frozenset[str]
    """The comments of this page's derivatives that exist already."""
    staging: Path


@dataclass(frozen=True, slots=True)
class PageReading:
    reading: Reading
    """Without its patches."""
    tag: str
    """How someone already righted the page; empty if nobody did."""
    signs: Signs
    patches: bytes
    """Left encoded, since only the few pages that the report lists show theirs."""

    @classmethod
    def of(cls, reading: Reading, tag: str, signs: Signs) -> "PageReading":
        rows = msgspec.msgpack.encode(list(map(_FIELDS, reading.patches)))
        return cls(replace(reading, patches=()), tag, signs, rows)

    def in_full(self) -> Reading:
        patches = tuple(Patch(*row) for row in msgspec.msgpack.decode(self.patches))
        return replace(self.reading, patches=patches)


@dataclass(frozen=True, slots=True)
class Made:
    read: tuple[PageReading, str] | None
    """With the page's likeness."""
    turn: Turn
    derivatives: Derivatives
    encoded: bool
    """Some of them were not held."""
