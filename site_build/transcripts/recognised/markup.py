"""A recognised page as sanitised HTML: a paragraph for each block, and its tables as tables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count, pairwise
from xml.etree.ElementTree import Element

from site_build.transcripts.lines import Ancestors, Line, to_html
from site_build.transcripts.recognised.layout import Block, SeenLine


def html_of(blocks: Sequence[Block], first: int | None = None) -> str:
    """With a `first` number, each line that has corners stands in a `<span data-line="n">`."""
    if not any(line.text for block in blocks for line in block.lines):
        return ""
    return to_html(_lines(blocks, None if first is None else count(first)))


def _lines(blocks: Iterable[Block], numbers: Iterator[int] | None) -> Iterator[Line]:
    # Neighbours share a tag only if they share the very element.
    shared = cache(lambda tag, *_: Element(tag))
    for block in blocks:
        around: Ancestors = (Element("p"),)
        if cell := block.cell:
            own = Element("td", rowspan=cell.rows, colspan=cell.columns)
            around = shared("table", cell.table), shared("tr", cell.table, cell.row), own, *around
        if cell and not any(line.text for line in block.lines):
            yield Line(around[:-1])
            continue
        for line in block.lines:
            outer: Ancestors = ()
            if numbers and line.corners:
                outer = (Element("line", value=str(next(numbers))),)
            runs = [((*outer, *map(shared, tags)), text) for tags, text in _runs(line)]
            if line.whole_word:
                runs.append(((), f" [{line.whole_word}]"))
            yield Line(around, runs)


def _runs(line: SeenLine) -> Iterator[tuple[list[str], str]]:
    """Each stretch of one style. Words of one style that stand in a row are one stretch."""
    text, length = line.text, len(line.text)
    gaps = {min(start, length) for start, end, tag in line.marks if tag == "gap" and start == end}
    opening: dict[int, list[tuple[str, int]]] = {0: [], length: []}
    for start, end, tag in line.marks:
        opening.setdefault(min(start, length), []).append((tag, end))
        opening.setdefault(min(end, length), [])
    ends: dict[str, int] = {}
    for start, end in pairwise([*sorted(opening), length]):
        before = [tag for tag in ends if ends[tag] == start]
        for tag, until in opening[start]:
            ends[tag] = max(until, ends.get(tag, 0))
        tags = {tag for tag in ends if ends[tag] > start}
        if text[start:end] == " ":
            tags.update(tag for tag, _ in opening[end] if tag in before)
        if start in gaps:
            yield [], "[…]"
        if start < end:
            yield sorted(tags), text[start:end]
