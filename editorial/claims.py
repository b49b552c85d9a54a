"""What an entry of editorial.toml or a transcript says about some pages, as the lock names it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from editorial.pages import fold
from editorial.values import shown

PINNING = ("pins", "skews", "cuts", "crops")
"""The kinds that describe how a scan lies, and so may not suit a rescan."""
WITHHOLDING = ("exclude", "publish")
TEXT = "text"
"""The kind of a transcript's claims."""
PUBLISH_FALSE = "publish = false"
BY_HANDLIST = " (handlist)"
"""Ends the label of a claim that a row of the spreadsheet makes."""


@dataclass(frozen=True, slots=True)
class Claim:
    label: str
    """Begins with its kind: `exclude 2`, `pins 0006.jpg = 90`. Another label is another claim."""
    numbers: Sequence[int]
    """The pages that it covers now."""
    by_number: bool = False
    has_boxes: bool = False
    """It is a text that says where its lines lie in the picture."""

    @property
    def kind(self) -> str:
        return kind_of(self.label)


def kind_of(label: str) -> str:
    return label.partition(" ")[0]


def number_in(label: str) -> int:
    """The position that a claim by number names; 0 for any other."""
    word = label.split(" ")[1]
    return int(word) if word.isdecimal() else 0


def withheld_by_row(name: str) -> str:
    """The label for the handlist's row of a document or a folder."""
    return f"{PUBLISH_FALSE} for {name}{BY_HANDLIST}"


def own_text_claim(file: str, digest: str, number: int, has_boxes: bool = False) -> Claim:
    """Of one scan's own text file. It has the content, since both may be renumbered together."""
    return Claim(f"{TEXT} {fold(file)} ({digest[:8]})", (number,), has_boxes=has_boxes)


def own_text_in(label: str) -> tuple[str, str] | None:
    """The file and the content that `own_text_claim` was given."""
    found = re.fullmatch(rf"{TEXT} (.+) \((\w{{8}})\)", label)
    return (found[1], found[2]) if found else None


def claims_of(
    kind: str, typed: str, numbers: Sequence[int], by_number: bool, value: object = None
) -> Iterator[Claim]:
    """Each position is a claim by itself, so it stays guarded when its range is retyped."""
    setting = f" = {shown(value)}" if kind in PINNING else ""
    if by_number:
        yield from (Claim(f"{kind} {number}{setting}", (number,), True) for number in numbers)
    else:
        yield Claim(f"{kind} {fold(typed)}{setting}", numbers)
