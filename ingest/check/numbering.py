"""Finds what the names of a document's files count: frames, leaves, letters or volumes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from editorial.pages import fold

_YEAR, _DAY = r"(?:1[0-9]|20)\d\d", r"\d\d?(?:st|nd|rd|th)?"
_MONTH = r"[\W_]*(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*[\W_]*"
_DATE = (
    rf"{_YEAR}([-_. ]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])|\d\d?[-_.]\d\d?[-_.]{_YEAR}"
    rf"|{_DAY}{_MONTH}{_YEAR}|{_YEAR}{_MONTH}{_DAY}|{_MONTH}{_DAY}[\W_]+{_YEAR}"
)
_NO_COUNT = re.compile(
    rf"(?<!\d)(?:{_DATE})(?:\D{{1,4}}\d\d?([-_.:])\d\d\2\d\d)?(?!\d)"
    r"|[0-9a-f]{8}(?:-?[0-9a-f]{4}){4}[0-9a-f]{8,}"
)
"""A date with its time of day, a UUID or a hash."""
_AS_LETTERS = str.maketrans("0123456789", "ABCDEFGHIJ")
_COUNT = re.compile(r"(\d{1,18})(?:[-_ ]?(recto|verso|front|back|[a-z])(?![^\W_]))?")
_DENSE = 0.8
"""The share of its numbers that a count must have, to be followed through changing names."""


@dataclass(frozen=True, slots=True, order=True)
class Numbered:
    """One number in a file's name, with the side or the letter that follows it."""

    number: int
    side: str
    name: str
    digits: int
    before: str
    """The name up to the number, in lower case. A date's digits are capital letters here."""


def numberings(names: Sequence[str]) -> list[list[Numbered]]:
    """Names that are alike up to a number, in order. What follows, as in `0003_title`, is free."""
    counts = [own for name in names if (own := _numbers_in(name))]
    alike = defaultdict(list)
    for each in chain.from_iterable(counts):
        alike[each.before].append(each)
    nested = [sorted(run) for run in alike.values() if places(run) > 1]
    if any(places(run) == len(counts) for run in nested):
        return nested
    # As in cover_001, page_002, plate_003, or in letter1_001, letter1_002, letter2_003.
    last = sorted(own[-1] for own in counts)
    is_running = last and places(last) == len(last) > _DENSE * (last[-1].number - last[0].number)
    return [last] if is_running else nested


def places(run: Sequence[Numbered]) -> int:
    """Fewer than its names where it counts letters or volumes, each of several pages."""
    return len({(each.number, each.side) for each in run})


def _numbers_in(name: str) -> list[Numbered]:
    stem = fold(name.rpartition(".")[0] if re.search(r"\.[^\W\d]\w*$", name) else name)
    stem = _NO_COUNT.sub(lambda found: found[0].translate(_AS_LETTERS), stem)
    return [
        Numbered(int(found[1]), found[2] or "", name, len(found[1]), stem[: found.start()])
        for found in _COUNT.finditer(stem)
    ]
