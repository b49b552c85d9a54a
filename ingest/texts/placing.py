"""Lays a transcript's sections on pages. Where a page is in doubt, its text is held back."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field

from editorial import Document, EditorialError
from ingest.texts.run_ons import RunOn, find_run_ons
from ingest.wording import listed
from site_build.transcripts import Section, Transcript

_LOOK_AHEAD = 20
"""Markers. More references than a page is likely to hold, and it keeps the time linear."""


@dataclass(frozen=True, slots=True)
class Placement:
    texts: dict[int, str] = field(default_factory=dict)
    """HTML by page number, with that of excluded pages still in it."""
    marked: dict[int, bool] = field(default_factory=dict)
    """Each page that a marker or page break names, and whether one reached it by position."""
    problems: list[str] = field(default_factory=list)


def place(
    transcript: Transcript, document: Document, numbers: Sequence[int], wanted: Set[int]
) -> Placement:
    """`numbers` are the pages it is for, of which it is expected to cover those `wanted`."""
    if transcript.divided_by == "markers":
        return _by_markers(transcript.sections, document, numbers, wanted)
    placement = _by_position([section.html for section in transcript.sections], numbers)
    if placement.texts:
        placement.problems.extend(
            _notes_to_add(zip(transcript.sections, numbers, strict=False), wanted)
        )
    return placement


def _by_position(texts: list[str], numbers: Sequence[int]) -> Placement:
    if not any(texts):
        # OCR leaves an empty file for a blank scan.
        return Placement(problems=["it holds no text."] if len(numbers) > 1 else [])
    while len(texts) > len(numbers) and not texts[-1]:
        texts.pop()
    # The lock guards a miscounted transcript too: a scan added in the wrong place mends the count.
    marked = dict.fromkeys(numbers[: len(texts)], True) if len(texts) > 1 else {}
    if len(texts) == len(numbers):
        return Placement(dict(zip(numbers, texts, strict=True)), marked)
    found = f"its page breaks make {len(texts)} pages" if marked else "it is one undivided page"
    problem = (
        f"{found}, but the scans make {len(numbers)}, counting any that are excluded. "
        "None of it is published. Start each page with a marker such as [page 1]."
    )
    return Placement({}, marked, [problem])


def _by_markers(
    sections: Sequence[Section], document: Document, numbers: Sequence[int], wanted: Set[int]
) -> Placement:
    placement = Placement()
    allowed = set(numbers)
    marked = [section for section in sections if section.marker is not None]
    found: list[tuple[Section, int]] = []
    counts_within_file = False
    for section in marked:
        try:
            match = document.find(section.marker or "")
        except EditorialError as error:
            placement.problems.append(_held_back(section, f"is ambiguous: {error}"))
            continue
        if match and match.by_number and match.number < min(numbers[0], len(numbers) + 1):
            counts_within_file = True
        if match is None or match.number not in allowed:
            span = f"{numbers[0]} to {numbers[-1]}"
            cause = f"matches no page. Write a scan's file name, or a number from {span}."
            placement.problems.append(_held_back(section, cause))
            continue
        found.append((section, match.number))
        placement.marked[match.number] = match.by_number or placement.marked.get(
            match.number, False
        )
    if counts_within_file:
        problem = (
            f"it counts pages within its file, which holds pages {numbers[0]} to {numbers[-1]} "
            "of the document. None of it is published. Use those numbers in its markers."
        )
        return Placement({}, placement.marked, [problem])

    excluded = [number for number in numbers if document.pages[number - 1].excluded]
    starts = _without_references(found, excluded, placement.problems)
    run_ons = find_run_ons(starts, document, numbers)
    placement.problems.extend(_markers_to_add(run_ons, document, wanted))
    claims = Counter(number for _, number in starts)
    unclaimed = allowed - claims.keys()
    for section, number in (start for start in starts if claims[start[1]] == 1):
        if number in run_ons:
            if (safe := run_ons[number].safe) is not None:
                placement.texts[number] = safe
        elif section.first_page is None or number + 1 not in unclaimed:
            placement.texts[number] = section.html
        else:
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

    placed = (start for start in starts if start[1] in placement.texts)
    placement.problems.extend(_notes_to_add(placed, wanted))
    if len(marked) < len(sections) and numbers[0] not in claims:
        placement.problems.append(
            "the text before its first marker is not published. "
            f"If it is a page's, start it with a marker such as [page {numbers[0]}]."
        )
    if unmarked := sorted(unclaimed & wanted):
        placement.problems.append(
            f"it has no marker for {len(unmarked)} of {len(numbers)} pages: "
            f"{listed(unmarked)}. A blank page needs only its marker."
        )
    return placement


def _markers_to_add(
    run_ons: dict[int, RunOn], document: Document, wanted: Set[int]
) -> Iterable[str]:
    held = defaultdict(list)
    for number, run_on in sorted(run_ons.items()):
        if number in wanted:
            held[run_on.excluded].append(number)
    for excluded, pages in held.items():
        name = document.pages[excluded - 1].name
        marker = f"[page {excluded}]" if name.isdecimal() else f"[{name}] or [page {excluded}]"
        part = "the text" if run_ons[pages[0]].safe is None else "the end of the text"
        yield (
            f"the excluded page {excluded} has no marker in its place, so {part} under "
            f"page{'s' * (len(pages) > 1)} {listed(pages)} may run on into it, and is not "
            f"published. Put {marker} where page {excluded} begins, and nowhere else."
        )


def _notes_to_add(placed: Iterable[tuple[Section, int]], wanted: Set[int]) -> Iterable[str]:
    calls = [
        f"[^{label}] on page {number}"
        for section, number in placed
        if number in wanted
        for label in section.without_note
    ]
    if calls:
        yield (
            f"it has no note that surely belongs to {listed(calls)}. Type each note under the "
            "page that calls it, or gather all at the end, each with a label of its own."
        )


def _without_references(
    found: Sequence[tuple[Section, int]], excluded: Sequence[int], problems: list[str]
) -> list[tuple[Section, int]]:
    """A marker within a line begins a page only where it lies between, and next to, others."""
    starts: list[tuple[Section, int]] = []
    for position, (section, number) in enumerate(found, start=1):
        before = starts[-1][1] if starts else 0
        later = (each for _, each in found[position : position + _LOOK_AHEAD] if each > before)
        after = next(later, math.inf)
        in_sequence = before < number < after and number in (before + 1, after - 1)
        # After words that may be an excluded page's, it must not skip a published page.
        passed = range(bisect_left(excluded, before), bisect_left(excluded, number))
        skips = passed and before != number - 1 != excluded[passed[-1]]
        if section.in_line and (skips or not in_sequence):
            cause = "is out of sequence. If it only refers to that page, use round brackets."
            problems.append(_held_back(section, cause))
        else:
            starts.append((section, number))
    return starts


def _held_back(section: Section, cause: str, place: str = "it") -> str:
    result = f"Until then, the text after {place} is not published."
    return f'the marker "{section.marker}" {cause} {result}'
