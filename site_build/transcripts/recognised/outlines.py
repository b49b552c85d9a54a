"""Makes a line from what any format may say of it: a box, a polygon, a baseline or an angle."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from site_build.transcripts.recognised.layout import Corners, Mark, SeenLine, Ways

Point = tuple[float, float]
Outline = Sequence[Point]

_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_LARGEST = 1e7
"""No page is this many pixels long."""
_OBLONG = 1.5
"""Three letters in a row are at least this much longer than they are high."""
_CLEARLY_TIGHTER = 0.8
"""Of its area. Ascenders alone make a level line seem to slant a little."""


def numbers(text: str | None) -> list[float]:
    """None at all, if one of them is absurd."""
    found = [float(each) for each in _NUMBER.findall(text or "")]
    return found if all(abs(each) < _LARGEST for each in found) else []


def number(text: str | None) -> float:
    return next(iter(numbers(text)), 0)


def points(text: str | None) -> list[Point]:
    """From "1,2 3,4" or "1 2 3 4"."""
    found = numbers(text)
    return list(zip(found[::2], found[1::2], strict=False))


def box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)


def line_of(
    text: str,
    outline: Outline = (),
    words: Sequence[tuple[str, Outline]] = (),
    marks: Iterable[Mark] = (),
    baseline: Outline = (),
    angle: float | None = None,
) -> SeenLine:
    """`angle` is the way that the file says the line runs, in degrees clockwise from level."""
    spaced = _NOT_TEXT.sub(" ", text)
    text, lead = spaced.strip(), len(spaced) - len(spaced.lstrip())
    marks = tuple((max(0, start - lead), max(0, end - lead), tag) for start, end, tag in marks)
    words = [(word.strip(), own) for word, own in words if word.strip()]
    of_words = [point for _, own in words for point in own]
    if not (text and (outline := outline or of_words)):
        return SeenLine(text, marks)
    angle, ways = _direction(text, outline, [own for _, own in words if own], baseline, angle)
    corners = _around(outline, angle)
    if len(words) > 1 and of_words and angle % 90:
        # The level box of a slanting line takes in its neighbours, and its words' boxes do not.
        corners = _tighter(corners, _rectangle(of_words, angle))
    if not _area(corners):
        return SeenLine(text, marks)
    return SeenLine(text, marks, corners, ways, _words_in(text, words, angle))


def _direction(
    text: str, outline: Outline, words: Sequence[Outline], baseline: Outline, stated: float | None
) -> tuple[float, Ways]:
    # Tools disagree on which end of an Arabic or Hebrew line comes first.
    ways: Ways = 2 if is_right_to_left(text) else 1
    ends = baseline if baseline[1:] else [_middle(word) for word in (*words[:1], *words[1:][-1:])]
    if ends[1:] and ends[0] != ends[-1]:
        angle = _angle(ends[0], ends[-1])
        if stated is not None and ways == 2:
            return angle + 180 * round((stated - angle) / 180), 1
        return angle, ways
    if stated is not None:
        return stated, 1
    xs, ys = zip(*outline, strict=True)
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    if len(text) < 3 or max(width, height) < _OBLONG * min(width, height):
        return 0, 4
    ordered = sorted(outline, key=lambda point: point[height > width])
    count = max(1, min(len(ordered) // 2, 2))
    return _angle(_middle(ordered[:count]), _middle(ordered[-count:])), 2


def _words_in(
    text: str, words: Sequence[tuple[str, Outline]], angle: float
) -> tuple[tuple[int, int, Corners], ...]:
    """None unless they spell the line: editors correct a line and leave its words as they were."""
    if "".join(text.split()) != "".join("".join(word for word, _ in words).split()):
        return ()
    if len(words) == 1 and " " in text:
        return ()
    found, end = [], 0
    for word, outline in words:
        start = text.find(word, end)
        end = start + len(word)
        if start < 0 or not outline:
            return ()
        found.append((start, end, _around(outline, angle)))
    return tuple(found)


def _around(outline: Outline, angle: float) -> Corners:
    square = _rectangle(outline, 90 * round(angle / 90))
    is_box = len(outline) == 4 and len({x for x, _ in outline}) <= 2
    return square if is_box or not angle % 90 else _tighter(square, _rectangle(outline, angle))


def _tighter(usual: Corners, other: Corners) -> Corners:
    return other if 0 < _area(other) < _CLEARLY_TIGHTER * _area(usual) else usual


def _rectangle(outline: Outline, angle: float) -> Corners:
    """The smallest around the outline whose top runs at this angle."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    along = [x * cos + y * sin for x, y in outline]
    down = [y * cos - x * sin for x, y in outline]
    corners = box(min(along), min(down), max(along), max(down))
    return tuple(round(n) for a, d in corners for n in (a * cos - d * sin, a * sin + d * cos))


def _area(corners: Corners) -> float:
    return math.dist(corners[:2], corners[2:4]) * math.dist(corners[:2], corners[6:])


def _middle(outline: Outline) -> Point:
    xs, ys = zip(*outline, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def _angle(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def line_of_words(
    words: Sequence[tuple[str, Outline, Iterable[str]]],
    outline: Outline = (),
    baseline: Outline = (),
    angle: float | None = None,
) -> SeenLine:
    """For formats that give a line word by word, each with its styles."""
    marks, start = [], 0
    words = [(word.strip(), own, styles) for word, own, styles in words if word.strip()]
    for word, _, styles in words:
        marks += [(start, start + len(word), style) for style in styles]
        start += len(word) + 1
    text = " ".join(word for word, _, _ in words)
    return line_of(text, outline, [word[:2] for word in words], marks, baseline, angle)


def part_of(line: SeenLine, first: int, stop: int) -> SeenLine:
    """A line of some of its words."""
    words = line.words[first:stop]
    start, end = words[0][0], words[-1][1]
    outline = [each for *_, own in words for each in zip(own[::2], own[1::2], strict=True)]
    x0, y0, x1, y1, *_ = line.corners
    return SeenLine(
        line.text[start:end],
        tuple(
            (max(0, a - start), b - start, tag) for a, b, tag in line.marks if b > start and a < end
        ),
        _rectangle(outline, _angle((x0, y0), (x1, y1))),
        line.ways,
        tuple((a - start, b - start, own) for a, b, own in words),
        line.whole_word if stop == len(line.words) else "",
    )
