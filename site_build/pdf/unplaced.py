"""Lays text whose place is unknown over the page, so that it can still be found and copied."""

import math
import textwrap
from html.parser import HTMLParser

from site_build.page_text import Line, PageText
from site_build.pdf.direction import leaning

_BREAKS = {"p", "br", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "div"}
_CELLS = {"td", "th"}
_PAGE, _FOOT = (0.05, 0.95), (0.98, 1.0)
"""From where to where down the page. The foot is for what a placed text has besides its lines."""
_MARGIN = 0.05
_FEWEST_ROWS, _FEWEST_COLUMNS = 30, 80


class _Rows(HTMLParser):
    """The text, line by line, without the lines that are placed."""

    def __init__(self, placed: int) -> None:
        super().__init__()
        self.rows: list[list[str]] = [[]]
        self._placed = {("data-line", str(number)) for number in range(placed)}
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "span" and (self._depth or self._placed.intersection(attrs)):
            self._depth += 1
        self._part(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == "span" and self._depth:
            self._depth -= 1
        self._part(tag)

    def handle_data(self, data: str) -> None:
        if not self._depth:
            self.rows[-1].append(data)

    def _part(self, tag: str) -> None:
        if tag in _BREAKS:
            self.rows.append([])
        elif tag in _CELLS:
            self.rows[-1].append(" ")


def unplaced_lines(text: PageText, size: tuple[float, float]) -> list[Line]:
    parser = _Rows(len(text.lines))
    parser.feed(text.html)
    parser.close()
    whole = [row for parts in parser.rows if (row := " ".join("".join(parts).split()))]
    columns = max(_FEWEST_COLUMNS, 2 * math.isqrt(sum(map(len, whole))))
    rows = [part for row in whole for part in textwrap.wrap(row, columns, break_on_hyphens=False)]
    top, foot = _FOOT if text.lines else _PAGE
    pitch = (foot - top) / max(len(rows), 1 if text.lines else _FEWEST_ROWS)
    # Viewers take a space that is much wider than the line is high for a gap between columns.
    advance = min((1 - 2 * _MARGIN) / columns, pitch * size[1] / size[0] / 2)
    lines = []
    for number, row in enumerate(rows):
        width, above = advance * len(row), top + number * pitch
        left = 1 - _MARGIN - width if leaning(row) > 0 else _MARGIN
        right, below = left + width, above + 0.9 * pitch
        lines.append(Line(row, (left, above, right, above, right, below, left, below)))
    return lines
