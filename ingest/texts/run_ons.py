"""Finds the sections of a transcript in which an excluded page's text may stand unmarked."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from editorial import Document
from site_build.transcripts import Section


@dataclass(frozen=True, slots=True)
class RunOn:
    excluded: int
    """The page that the section may run on into."""
    safe: str | None
    """The HTML of its own page alone, if the transcript shows where that ends."""


def find_run_ons(
    starts: Sequence[tuple[Section, int]], document: Document, numbers: Sequence[int]
) -> dict[int, RunOn]:
    """By page number. `starts` are in the order of the file, each with the page that it names."""
    typed = [number for _, number in starts]
    claims = Counter(typed)
    next_marked = dict(pairwise([0, *(n for n in numbers if n in claims), math.inf]))
    next_typed = dict(pairwise([0, *typed, math.inf]))
    next_page = dict(pairwise([0, *numbers, math.inf]))

    # A marker away from both its neighbours may be mistyped, or added without the page's text.
    in_order = {n for pair in next_typed.items() if next_marked[pair[0]] == pair[1] for n in pair}
    if len(claims) == len(numbers):
        in_order.update(number for section, number in starts if section.html)
    adrift = [
        n
        for n in numbers
        if document.pages[n - 1].excluded and not (claims[n] == 1 and n in in_order)
    ]

    run_ons = {}
    for section, number in starts if adrift else ():
        if claims[number] > 1 or document.pages[number - 1].excluded or not section.html:
            continue
        excluded = adrift[min(bisect(adrift, number), len(adrift) - 1)]
        after = next_typed[number]
        if after != next_marked[number]:
            # Where the file leaves the order of the pages, any page may follow.
            run_ons[number] = RunOn(excluded, None)
        elif number < excluded <= after:
            alone = next_page[number] == excluded and next_page[excluded] == after
            ends_at_turn = alone and _turns_to(excluded, section, document)
            run_ons[number] = RunOn(excluded, section.first_page if ends_at_turn else None)
    return run_ons


def _turns_to(number: int, section: Section, document: Document) -> bool:
    """Another line, such as the leaf's number "[12]", may stand in the middle of the page."""
    return section.only_turn in ("", str(number), document.pages[number - 1].name)
