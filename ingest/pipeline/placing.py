"""Lays a transcript's sections on pages. Where a page is in doubt, its text is held back."""

import math
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from editorial import Document, EditorialError
from site_build.transcripts import Section, Transcript

_LISTED = 8
_LOOK_AHEAD = 20
"""Markers. More references than a page is likely to hold, and it keeps the time linear."""


@dataclass(frozen=True, slots=True)
class Placement:
    texts: dict[int, str] = field(default_factory=dict)
    """HTML by page number, with that of excluded pages still in it."""
    numbers_used: set[int] = field(default_factory=set)
    """The pages reached by position, which editorial.lock has to guard."""
    problems: list[str] = field(default_factory=list)


def place(
    transcript: Transcript, document: Document, numbers: Sequence[int], wanted: Set[int]
) -> Placement:
    """`numbers` are the pages it is for, of which it is expected to cover those `wanted`."""
    if transcript.divided_by == "markers":
        return _by_markers(transcript.sections, document, numbers, wanted)
    return _by_position([section.html for section in transcript.sections], numbers)


def _by_position(texts: list[str], numbers: Sequence[int]) -> Placement:
    if not any(texts):
        # OCR leaves an empty file for a blank scan.
        return Placement(problems=["it holds no text."] if len(numbers) > 1 else [])
    while len(texts) > len(numbers) and not texts[-1]:
        texts.pop()
    # The lock guards a miscounted transcript too: a scan added in the wrong place mends the count.
    used = set(numbers[: len(texts)]) if len(texts) > 1 else set()
    if len(texts) == len(numbers):
        return Placement(dict(zip(numbers, texts, strict=True)), used)
    found = f"its page breaks make {len(texts)} pages" if used else "it is one undivided page"
    problem = (
        f"{found}, but the scans make {len(numbers)}, counting any that are excluded. "
        "None of it is published. Start each page with a marker such as [page 1]."
    )
    return Placement({}, used, [problem])


def _by_markers(
    sections: Sequence[Section], document: Document, numbers: Sequence[int], wanted: Set[int]
) -> Placement:
    placement = Placement()
    allowed = set(numbers)
    marked = [section for section in sections if section.marker is not None]
    found: list[tuple[Section, int]] = []
    for section in marked:
        try:
            match = document.find(section.marker or "")
        except EditorialError as error:
            placement.problems.append(_held_back(section, f"is ambiguous: {error}"))
            continue
        if match and match.by_number and match.number < min(numbers[0], len(numbers) + 1):
            problem = (
                f"it counts pages within its file, which holds pages {numbers[0]} to {numbers[-1]} "
                "of the document. None of it is published. Use those numbers in its markers."
            )
            return Placement(problems=[problem])
        if match is None or match.number not in allowed:
            span = f"{numbers[0]} to {numbers[-1]}"
            cause = f"matches no page. Write a scan's file name, or a number from {span}."
            placement.problems.append(_held_back(section, cause))
            continue
        found.append((section, match.number))
        if match.by_number:
            placement.numbers_used.add(match.number)

    starts = _without_references(found, placement.problems)
    claims = Counter(number for _, number in starts)
    unclaimed = allowed - claims.keys()
    for section, number in (start for start in starts if claims[start[1]] == 1):
        placement.texts[number] = section.html
        if section.first_page is not None and number + 1 in unclaimed:
            placement.texts[number] = section.first_page
            cause = (
                "is followed by a page break, or a line much like a marker, and page "
                f"{number + 1} has no marker. Give it one."
            )
            placement.problems.append(_held_back(section, cause, "that"))
    # Either of two might be the slip, so neither is trusted.
    for number, section in {n: section for section, n in starts if claims[n] > 1}.items():
        cause = f"is one of {claims[number]} for page {number}. Give each page one marker."
        placement.problems.append(_held_back(section, cause))

    if len(marked) < len(sections) and numbers[0] not in claims:
        placement.problems.append(
            "the text before its first marker is not published. "
            f"If it is a page's, start it with a marker such as [page {numbers[0]}]."
        )
    # An excluded page that was skipped may have its text under the marker before it.
    skipped = {n + 1 for n in placement.texts.keys() & wanted if n + 2 in claims}
    unmarked = sorted(
        n for n in unclaimed if n in wanted or (n in skipped and document.pages[n - 1].excluded)
    )
    if unmarked:
        more = f" and {len(unmarked) - _LISTED} more" if len(unmarked) > _LISTED else ""
        placement.problems.append(
            f"it has no marker for {len(unmarked)} of {len(numbers)} pages: "
            f"{', '.join(map(str, unmarked[:_LISTED]))}{more}. A blank page needs only its marker."
        )
    return placement


def _without_references(
    found: Sequence[tuple[Section, int]], problems: list[str]
) -> list[tuple[Section, int]]:
    """A marker within a line begins a page only where it lies between, and next to, others."""
    starts: list[tuple[Section, int]] = []
    for position, (section, number) in enumerate(found, start=1):
        before = starts[-1][1] if starts else 0
        later = (each for _, each in found[position : position + _LOOK_AHEAD] if each > before)
        after = next(later, math.inf)
        in_sequence = before < number < after and number in (before + 1, after - 1)
        if section.in_line and not in_sequence:
            cause = "is out of sequence. If it only refers to that page, use round brackets."
            problems.append(_held_back(section, cause))
        else:
            starts.append((section, number))
    return starts


def _held_back(section: Section, cause: str, place: str = "it") -> str:
    result = f"Until then, the text after {place} is not published."
    return f'the marker "{section.marker}" {cause} {result}'
