"""One page as a recogniser saw it. x runs right and y down, in the units of its own file."""

from dataclasses import dataclass, field
from typing import Literal

import msgspec

Corners = tuple[int, ...]
"""The x and y of the writing's top left, top right, bottom right and bottom left, if known."""
Mark = tuple[int, int, str]
"""Where a style such as "s" or "unclear" begins and ends in its line's text."""
Ways = Literal[1, 2, 4]


@dataclass(frozen=True, slots=True)
class SeenLine:
    text: str
    marks: tuple[Mark, ...] = ()
    corners: Corners = ()
    ways: Ways = 4
    """How many ways it might run: 1 if its file shows which, 2 if only its shape does."""
    words: tuple[tuple[int, int, Corners], ...] = ()
    """Where each begins and ends in the text, and where it lies."""
    whole_word: str = ""
    """The word that is broken at its end, if search could not join that from its parts."""


@dataclass(frozen=True, slots=True)
class Cell:
    table: int
    row: int
    rows: str
    columns: str
    """With `rows`, how many it spans."""


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, or one cell of a table."""

    lines: list[SeenLine]
    cell: Cell | None = None


@dataclass(frozen=True, slots=True)
class Layout:
    size: tuple[float, float]
    """Zero if the file does not say."""
    blocks: list[Block] = field(default_factory=list)
    """In reading order."""
    image: str = ""
    """What the file calls the picture."""

    @property
    def lines(self) -> list[SeenLine]:
        return [line for block in self.blocks for line in block.lines]

    def packed(self) -> bytes:
        """Empty if no line has a place. Packed, a long document's words take little memory."""
        return msgspec.msgpack.encode(self) if any(line.corners for line in self.lines) else b""

    @staticmethod
    def unpacked(data: bytes) -> "Layout":
        return msgspec.msgpack.decode(data, type=Layout)
