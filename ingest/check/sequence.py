"""Finds gaps in a document's numbering, by the pattern of its own file names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from editorial.pages import fold
from ingest.wording import listed

_DATE = re.compile(
    r"(?<!\d)(?:(?:1[0-9]|20)\d\d([-_. ]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])"
    r"|\d\d?[-_.]\d\d?[-_.](?:1[0-9]|20)\d\d)(?!\d)"
)
_AS_LETTERS = str.maketrans("0123456789", "ABCDEFGHIJ")
"""A date is a name, not a count."""
_NUMBER = re.compile(r"(\d{1,18})")
_CAMERA = re.compile(r"(img|_mg|dsc[nf]?|_dsc|pict|pxl|dji|gopr|cimg|sam)[_-]?(?=\d{4})")
_SIDE = re.compile(r"(?<=\d)[-_ ]?(recto|verso|[a-z])$")
_PAIRS = (("r", "v"), ("recto", "verso"), ("a", "b"), ("l", "r"))
_REGULAR = 0.5
"""The share of its steps that must be alike for a numbering to count as a sequence."""
_SELECTIVE = 0.05
"""Years and a camera's counter are taken for a selection when more of their steps jump."""


@dataclass(frozen=True, slots=True)
class Gap:
    before: str
    after: str
    message: str


@dataclass(frozen=True, slots=True, order=True)
class _Frame:
    number: int
    side: str
    name: str
    digits: int


def gaps_in(names: Sequence[str]) -> list[Gap]:
    """Names that are no sequence, such as a camera's counter over a selection, give one at most."""
    gaps, jumps = [], []
    for pattern, frames in _runs(names).items():
        numbers = sorted({frame.number for frame in frames})
        steps = Counter(after - before for before, after in pairwise(numbers))
        step = min(steps, key=lambda step: (-steps[step], step), default=1)
        found = list(_gaps(sorted(frames), step))
        are_years = all(frame.digits == 4 and 1000 <= frame.number <= 2100 for frame in frames)
        is_camera = _CAMERA.match(pattern.replace("#", "0000")) and numbers[0] > 1
        may_select = is_camera or (are_years and len(found) > 3)
        is_selection = may_select and len(found) > _SELECTIVE * steps.total()
        if steps[step] >= _REGULAR * steps.total() and not is_selection:
            gaps += found
        elif step == 1:
            jumps += found
    if jumps[1:]:
        after = listed([jump.before for jump in jumps], 5)
        message = f"the numbering jumps after {after}, so this may be a selection"
        jumps = [Gap(jumps[0].before, jumps[0].after, message)]
    return gaps + jumps


def _runs(names: Sequence[str]) -> dict[str, list[_Frame]]:
    """Names that differ only in their last changing number, and in a letter after that.

    Where that leaves next to nothing in a run, the number that changes most is followed instead.
    """
    shapes = defaultdict(list)
    for name in names:
        stem = fold(name.rpartition(".")[0] if re.search(r"\.[^\W\d]\w*$", name) else name)
        side = _SIDE.search(stem)
        counted = stem[: side.start() if side else None]
        parts = _NUMBER.split(_DATE.sub(lambda date: date[0].translate(_AS_LETTERS), counted))
        shapes[tuple(parts[::2])].append((parts, side[1] if side else "", name))
    runs: dict[str, list[_Frame]] = {}
    for members in shapes.values():
        places = range(1, len(members[0][0]), 2)
        values = {at: len({parts[at] for parts, _, _ in members}) for at in places}
        changing = [at for at in places if values[at] > 1]
        if not changing:
            continue
        at, own = changing[-1], defaultdict(list)
        for parts, letter, name in members:
            pattern = "".join([*parts[:at], "#", *parts[at + 1 :]])
            own[pattern].append(_Frame(int(parts[at]), letter, name, len(parts[at])))
        counter = max(changing, key=lambda at: values[at])
        if counter != at and len(members) < 3 * len(own):  # As in 0001_f1r, 0002_f1v, 0003_f2r.
            frames = (_Frame(int(p[counter]), "", name, len(p[counter])) for p, _, name in members)
            own = defaultdict(list, {"#".join(members[0][0][::2]): list(frames)})
        runs |= own
    return runs


def _gaps(frames: Sequence[_Frame], step: int) -> Iterator[Gap]:
    numbers, sides = {frame.number for frame in frames}, Counter(frame.side for frame in frames)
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

    def place(frame: _Frame) -> int:
        return frame.number // step * len(pair) + pair.index(frame.side)

    def called(at: int, like: _Frame) -> str:
        number = at // len(pair) * step + like.number % step
        return f"{number:0{like.digits if are_padded else 1}}{pair[at % len(pair)]}"

    for before, after in pairwise(counted):
        if lost := range(place(before) + 1, place(after)):
            ends = " to ".join(dict.fromkeys(called(at, before) for at in (lost[0], lost[-1])))
            yield _gap(before, after, ends, len(lost))
    for before, after in pairwise(frames):
        letters = before.side + after.side
        is_inserted = (
            before.number == after.number
            and len(letters) == 2
            and "a" <= letters[0] <= letters[1] < "l"
        )
        if is_inserted and (lost := range(ord(letters[0]) + 1, ord(letters[1]))):
            yield _gap(before, after, f"{before.number}{chr(lost[0])}", len(lost))


def _gap(before: _Frame, after: _Frame, which: str, count: int) -> Gap:
    frames = "1 frame is" if count == 1 else f"{count:,} frames are"
    return Gap(
        before.name,
        after.name,
        f"{frames} missing between {before.name} and {after.name} ({which})",
    )
