"""Finds gaps in a document's numbering, by the pattern of its own file names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ingest.check.numbering import Numbered, numberings, places
from ingest.wording import listed

_CAMERA = re.compile(
    r"(?<![a-z])(img|imgp|_mg|dsc[nf]?|pict|pxl|dji|gopr|cimg|sam)[_-]?#{4}|^p#{7}|^_\w{3}#{4}"
    r"|[A-J]{8}\D#{6}|#{12}"
)
"""Its counter or its clock, where `#` is a digit of the number and A to J are those of a date."""
_MONTH = re.compile(r"(?<!\d)(1[0-9]|20)\d\d-##$")
_PAIRS = (
    ("r", "v"),
    ("recto", "verso"),
    ("front", "back"),
    ("f", "b"),
    ("a", "b"),
    ("l", "r"),
)
_REGULAR = 0.5
"""The share of its steps that must be alike for a numbering to count as a sequence."""
_SELECTIVE = 0.05
"""Dates and a camera's counter are taken for a selection when more of their steps jump."""


@dataclass(frozen=True, slots=True)
class Gap:
    before: str
    after: str
    message: str


def gaps_in(names: Sequence[str]) -> list[Gap]:
    """Names that are no sequence, such as a camera's counter over a selection, give one at most."""
    gaps, jumps = [], []
    for frames in numberings(names):
        numbers = sorted({frame.number for frame in frames})
        steps = Counter(after - before for before, after in pairwise(numbers))
        step = min(steps, key=lambda step: (-steps[step], step), default=1)
        step = 1 if numbers == [1, 3] else step
        found = list(_gaps(frames, step))
        is_regular = steps[step] >= _REGULAR * steps.total() or numbers[-1] < 2 * len(numbers)
        is_selection = len(found) > _SELECTIVE * steps.total() and _may_select(frames, len(found))
        if is_regular and not is_selection:
            gaps += found
        elif step == 1:
            jumps += found
    if jumps[1:]:
        after = listed([jump.before for jump in jumps], 5)
        message = f"the numbering jumps after {after}, so this may be a selection"
        jumps = [Gap(jumps[0].before, jumps[0].after, message)]
    return gaps + jumps


def _may_select(frames: Sequence[Numbered], gaps: int) -> bool:
    """Whether the numbers may be dates, shelfmarks or a camera's own, which need not run on."""
    first, last = frames[0], frames[-1]
    pattern = first.before + "#" * first.digits
    return bool(
        (_CAMERA.search(pattern) and first.number > 1)
        or (_MONTH.search(pattern) and last.number <= 12)
        or (first.digits == 4 and 1200 <= first.number <= last.number <= 2100)
        or (len(frames) > 2 * places(frames) and gaps > 3)
    )


def _gaps(frames: Sequence[Numbered], step: int) -> Iterator[Gap]:
    numbers, leaves = {frame.number for frame in frames}, {(f.number, f.side) for f in frames}
    sides = Counter(side for _, side in leaves)
    pair = next((p for p in _PAIRS if 2 * min(sides[side] for side in p) >= len(numbers)), ("",))
    # A frame such as 12 or 12c, which is neither side, stands for its whole number.
    sided = {frame.number for frame in frames if frame.side in pair}
    counted = [
        replace(frame, side=side)
        for frame in frames
        for side in pair
        if frame.side == side or frame.number not in sided
    ]
    are_padded = any(len(str(frame.number)) < frame.digits for frame in frames)

    def place(frame: Numbered) -> int:
        return frame.number // step * len(pair) + pair.index(frame.side)

    def called(at: int, like: Numbered) -> str:
        number = at // len(pair) * step + like.number % step
        return f"{number:0{like.digits if are_padded else 1}}{pair[at % len(pair)]}"

    for before, after in pairwise(sorted(counted, key=place)):
        if lost := range(place(before) + 1, place(after)):
            ends = " to ".join(dict.fromkeys(called(at, before) for at in (lost[0], lost[-1])))
            yield _gap(before, after, ends, len(lost))
    # Letters that most numbers have, as a master's and a copy's, are no insertions.
    usual = {side for side in sides if 2 * sides[side] > len(numbers) > 1}
    for before, after in pairwise(frames):
        letters = before.side + after.side
        is_inserted = (
            before.number == after.number
            and len(letters) == 2
            and not {*letters} <= usual
            and "a" <= letters[0] <= letters[1] < "l"
        )
        if is_inserted and (lost := range(ord(letters[0]) + 1, ord(letters[1]))):
            yield _gap(before, after, f"{before.number}{chr(lost[0])}", len(lost))


def _gap(before: Numbered, after: Numbered, which: str, count: int) -> Gap:
    frames = "1 frame is" if count == 1 else f"{count:,} frames are"
    return Gap(
        before.name,
        after.name,
        f"{frames} missing between {before.name} and {after.name} ({which})",
    )
