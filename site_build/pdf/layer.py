"""Draws a page's text invisibly, each word stretched over its place on the picture.

A PDF has no words or lines. Viewers infer them from gaps and baselines, so those are kept within
what Poppler and PDFium expect. Points are complex numbers here, with y upwards.
"""

import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from site_build.page_text import Line, PageText, Quad
from site_build.pdf.direction import visual_order
from site_build.pdf.font import ASCENT, DESCENT, WIDTH, Font
from site_build.pdf.objects import numbers
from site_build.pdf.unplaced import unplaced_lines

_UNSEEN = re.compile(
    r"[\0-\x08\x0e-\x1b\x7f\ud800-\udfff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
)
_TALLEST = 3
"""A line's height, in widths of its characters. Poppler drops narrower ones as doubles."""
_TALLEST_WORD = 1.5
"""That counts toward its line's height, in those of the middling word. Taller ones are blots."""
_GAPS = 0.2, 0.65
"""Between words, in line heights. Poppler joins them under 0.15, and sees columns in wide ones."""
_PULL = 0.4
"""How far a word may move toward its line's baseline or its neighbour, in line heights. Poppler
breaks a line that strays by half of one."""


@dataclass(frozen=True, slots=True)
class _Span:
    """A word, measured along and across the way in which its line runs."""

    text: str
    """From left to right."""
    start: float
    end: float
    middle: float
    height: float


def text_layer(text: PageText, size: tuple[float, float], font: Font) -> str:
    """Operators for a page of this size in points, whose resources call the font /Text."""
    lines = *text.lines, *unplaced_lines(text, size)
    drawn = [operators for line in lines for operators in _drawn(line, size, font)]
    return "\n".join(["BT 3 Tr", *drawn, "ET"]) if drawn else ""


def _drawn(line: Line, size: tuple[float, float], font: Font) -> Iterator[str]:
    way, spans = _spans(line, size)
    if not spans:
        return
    advance = sum(span.end - span.start for span in spans) / sum(len(s.text) for s in spans)
    heights = [span.height for span in spans]
    tall = min(max(heights), _TALLEST_WORD * statistics.median_high(heights))
    height = max(0.01, min(tall, _TALLEST * advance))
    middles = [span.middle for span in spans]
    level, pull = (min(middles) + max(middles)) / 2, _PULL * height
    yield f"/Text {numbers(height)} Tf"
    for span in (spans := _spaced(spans, height)):
        width = span.end - span.start
        middle = min(max(level, span.middle - pull), span.middle + pull)
        origin = complex(span.start, middle - (ASCENT - DESCENT) / 2 * height) * way
        matrix = numbers(way.real, way.imag, -way.imag, way.real, origin.real, origin.imag)
        stretch = max(1, 100 * width / (len(span.text) * WIDTH * height))
        shown = font.encoded(span.text + " " * (span is not spans[-1]))
        yield f"{numbers(stretch)} Tz {matrix} Tm {shown} Tj"


def _spaced(spans: list[_Span], height: float) -> list[_Span]:
    """Words that nearly touch are shortened, and those far apart reach out to each other."""
    spaced = spans[:1]
    for span in spans[1:]:
        last, gap = spaced[-1], span.start - spaced[-1].end
        reach = min(max(0, gap - _GAPS[1] * height) / 2, _PULL * height)
        end = min(last.end + reach, span.start - _GAPS[0] * height)
        spaced[-1] = replace(last, end=max(end, (last.start + last.end) / 2))
        spaced.append(replace(span, start=span.start - reach))
    return spaced


def _spans(line: Line, size: tuple[float, float]) -> tuple[complex, list[_Span]]:
    """The nearest of the four ways along the page's edges, and the words in order along it."""
    words = [(text, word.quad) for word in line.words if (text := _plain(word.text))]
    whole = _plain(line.text)
    if len(words) > 1 and whole and " " not in whole:  # Chinese, say, has no gaps to keep.
        words = []
    whole = " ".join(text for text, _ in words) or whole
    corners = _corners(line.quad, size)
    along, down = corners[1] - corners[0], corners[3] - corners[0]
    is_column = len(whole) > 2 and abs(down) > 2 * abs(along)
    run = down if is_column else along
    way = max((1, 1j, -1, -1j), key=lambda way: (run / way).real)
    order = visual_order(whole)
    if not words:
        corners = corners[1:] + corners[:1] if is_column else corners
        return way, list(_spread("".join(whole[at] for at in order), [c / way for c in corners]))
    spans, ranks = list[_Span](), sorted(range(len(whole)), key=order.__getitem__)
    starts = accumulate((len(text) + 1 for text, _ in words), initial=0)
    for (text, quad), start in zip(words, starts, strict=False):
        own = sorted(range(start, start + len(text)), key=ranks.__getitem__)
        box = [corner / way for corner in _corners(quad, size)]
        box = box[1:] + box[:1] if is_column else box
        spans += _spread("".join(whole[at] for at in own), box)
    return way, sorted(spans, key=lambda span: span.start)


def _spread(text: str, corners: list[complex]) -> Iterator[_Span]:
    """Shares a box out among the words in it, by their lengths."""
    left, right = (corners[0] + corners[3]) / 2, (corners[1] + corners[2]) / 2
    left, right = sorted((left, right), key=lambda point: point.real)
    height = (abs(corners[0] - corners[3]) + abs(corners[1] - corners[2])) / 2
    for word in re.finditer(r"\S+", text):
        start, end = (left + (right - left) * at / len(text) for at in word.span())
        yield _Span(word[0], start.real, end.real, (start + end).imag / 2, height)


def _corners(quad: Quad, size: tuple[float, float]) -> list[complex]:
    """Poppler passes over text that lies beyond the page's edge."""
    inside = [min(1, max(0, value)) for value in quad]
    pairs = zip(inside[::2], inside[1::2], strict=True)
    return [complex(x * size[0], (1 - y) * size[1]) for x, y in pairs]


def _plain(text: str) -> str:
    return " ".join(_UNSEEN.sub("", text).split())
