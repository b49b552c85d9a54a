"""PAGE XML, of any version.

Its coordinates are those of the picture that `imageFilename` names, even where OCR-D has turned or
cropped a copy. An `orientation` only says how the writing lies in that picture.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from site_build.transcripts.recognised.layout import Block, Cell, Layout, Mark, SeenLine
from site_build.transcripts.recognised.outlines import Outline, line_of, number, points
from site_build.transcripts.recognised.page_styles import BLACKENED, marks_of


def page_xml_pages(source: Element) -> Iterator[Layout]:
    for page in source.iter("Page"):
        size = number(page.get("imageWidth")), number(page.get("imageHeight"))
        yield Layout(size, list(_blocks(page)), page.get("imageFilename", ""))


def _blocks(page: Element) -> Iterator[Block]:
    order = {name: rank for rank, name in enumerate(_reading_order(page.findall("ReadingOrder")))}
    ranked = sorted(_regions(page, order, len(order)), key=lambda pair: pair[0])
    for place, (_, region) in enumerate(ranked):
        if region.tag == "TableRegion":
            yield from _cells(region, place, page)
        else:
            yield Block(_lines(region, page))


def _regions(parent: Element, order: dict[str, int], rank: int) -> Iterator[tuple[int, Element]]:
    """Each with its rank in the reading order, which a nested region may take from its parent."""
    for region in parent:
        if region.tag.endswith("Region"):
            own = order.get(region.get("id", ""), rank)
            yield own, region
            if region.tag != "TableRegion":
                yield from _regions(region, order, own)


def _reading_order(groups: Iterable[Element]) -> Iterator[str]:
    for group in sorted(groups, key=_index):
        if "regionRef" in group.attrib:
            yield group.attrib["regionRef"]
        yield from _reading_order(group)


def _cells(region: Element, table: int, page: Element) -> Iterator[Block]:
    """Transkribus writes TableCell elements, and the standard gives text regions a role."""
    cells = []
    for source in region.findall("TableCell") + region.findall("TextRegion"):
        role = source.find("Roles/TableCellRole")
        place = source if role is None else role
        row, column = _index(place, "row", "rowIndex"), _index(place, "col", "columnIndex")
        cell = Cell(table, row, place.get("rowSpan", "1"), place.get("colSpan", "1"))
        cells.append(((row, column), Block(_lines(source, page), cell)))
    return (block for _, block in sorted(cells, key=lambda pair: pair[0]))


def _lines(region: Element, page: Element) -> list[SeenLine]:
    """From the lines, which editors correct, or else from their words or the region as a whole."""
    # Transkribus gives every region an orientation of 0, whichever way it lies.
    angle = -(number(region.get("orientation")) or number(page.get("orientation"))) or None
    lines = [_line(line, region, angle) for line in sorted(region.findall("TextLine"), key=_index)]
    if any(line.text for line in lines) or region.find("TextRegion") is not None:
        return lines
    whole = _blackened(SeenLine(_text(region), tuple(marks_of(region, _text(region))))).text
    return [line_of(t, marks=marks_of(region, t, ranges=False)) for t in whole.splitlines()]


def _line(line: Element, region: Element, angle: float | None) -> SeenLine:
    words = [(word, _text(word).strip()) for word in line.findall("Word")]
    text = _text(line) if _text(line).strip() else " ".join(own for _, own in words if own)
    is_styled = line.find("TextStyle") is not None
    marks: list[Mark] = [] if is_styled else marks_of(region, text, ranges=False)
    marks += marks_of(line, text)
    at = 0
    for word, own in words:
        if own and (found := text.find(own, at)) >= 0:
            marks += [(found + start, found + end, tag) for start, end, tag in marks_of(word, own)]
            at = found + len(own)
    placed = [(own, _points(word, "Coords")) for word, own in words]
    outline, baseline = _points(line, "Coords"), _points(line, "Baseline")
    return _blackened(line_of(text, outline, placed, marks, baseline, angle))


def _blackened(line: SeenLine) -> SeenLine:
    text = line.text
    for start, end, _ in (mark for mark in line.marks if mark[2] == BLACKENED):
        text = text[:start] + "█" * len(text[start:end]) + text[end:]
    return replace(line, text=text)


def _points(element: Element, name: str) -> Outline:
    """Before 2013, each point was an element."""
    if (holder := element.find(name)) is None:
        return ()
    return points(holder.get("points")) or [
        (number(p.get("x")), number(p.get("y"))) for p in holder
    ]


def _text(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    readings = sorted(element.findall("TextEquiv"), key=_index)
    return readings[0].findtext("Unicode", "") if readings else ""


def _index(element: Element, *names: str) -> int:
    values = (element.get(name, "") for name in names or ["index"])
    return next((int(value) for value in values if value.isdecimal() and len(value) < 10), 0)
