"""ALTO and PAGE XML, of any version, as a tree of HTML elements: a paragraph for each block."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring

from site_build.transcripts.lines import PAGE_BREAK
from site_build.transcripts.records import NotATranscript, TranscriptError

_ALTO_STYLES = {"bold": "strong", "italics": "em", "superscript": "sup", "subscript": "sub"}


def ocr_tree(content: bytes) -> Element:
    try:
        source = fromstring(content)
    except (ParseError, ValueError, LookupError) as error:
        raise TranscriptError(f"its XML is damaged ({error}). Export it again.") from error
    for element in source.iter():
        element.tag = element.tag.rpartition("}")[2]
    fonts = {font.get("ID", ""): font.get("FONTSTYLE", "") for font in source.iter("TextStyle")}
    readers = {"alto": lambda page: _alto_blocks(page, fonts), "PcGts": _page_blocks}
    if source.tag not in readers:
        raise NotATranscript(
            "it is neither ALTO nor PAGE XML. If it is a transcript, export it as one of those."
        )

    root = Element("div")
    for page in source.iter("Page"):
        root.extend(readers[source.tag](page))
        SubElement(root, "p").text = PAGE_BREAK
    return root


def _alto_blocks(page: Element, fonts: dict[str, str]) -> Iterator[Element]:
    for block in page.iter("TextBlock"):
        paragraph = Element("p")
        for line in block.iter("TextLine"):
            # <SP> is optional, so words are spaced whether or not it is there.
            for position, word in enumerate(line.findall("String") + line.findall("HYP")):
                if position and word.tag == "String":
                    paragraph[-1].tail = " "
                holder = SubElement(paragraph, "span")
                used = word.get("STYLEREFS") or line.get("STYLEREFS") or block.get("STYLEREFS", "")
                styles = word.get("STYLE") or " ".join(fonts.get(font, "") for font in used.split())
                for style in styles.split():
                    holder = SubElement(holder, _ALTO_STYLES.get(style, "span"))
                holder.text = "-" if word.tag == "HYP" else word.get("CONTENT")
            SubElement(paragraph, "br")
        yield paragraph


def _page_blocks(page: Element) -> Iterator[Element]:
    order = {name: rank for rank, name in enumerate(_reading_order(page.findall("ReadingOrder")))}
    ranked = sorted(_regions(page, order, len(order)), key=lambda pair: pair[0])
    for _, region in ranked:
        yield _table(region) if region.tag == "TableRegion" else _paragraph(_lines(region))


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


def _table(region: Element) -> Element:
    """Transkribus writes TableCell elements, and the standard gives text regions a role."""
    rows: dict[int, list[tuple[int, Element]]] = {}
    for source in region.findall("TableCell") + region.findall("TextRegion"):
        role = source.find("Roles/TableCellRole")
        place = source if role is None else role
        spans = {"rowspan": place.get("rowSpan", "1"), "colspan": place.get("colSpan", "1")}
        cell = Element("td", spans)
        cell.append(_paragraph(_lines(source)))
        column = _index(place, "col", "columnIndex")
        rows.setdefault(_index(place, "row", "rowIndex"), []).append((column, cell))
    table = Element("table")
    for _, cells in sorted(rows.items()):
        SubElement(table, "tr").extend(cell for _, cell in sorted(cells, key=lambda pair: pair[0]))
    return table


def _lines(region: Element) -> list[str]:
    """From the lines, which editors correct, or else from their words or the region as a whole."""
    lines = [
        _text(line) or " ".join(map(_text, line.findall("Word")))
        for line in sorted(region.findall("TextLine"), key=_index)
    ]
    if any(lines) or region.find("TextRegion") is not None:
        return lines
    return _text(region).splitlines()


def _text(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    readings = sorted(element.findall("TextEquiv"), key=_index)
    return readings[0].findtext("Unicode", "").strip() if readings else ""


def _paragraph(lines: Iterable[str]) -> Element:
    paragraph = Element("p")
    for line in lines:
        SubElement(paragraph, "br").tail = line
    return paragraph


def _index(element: Element, *names: str) -> int:
    values = (element.get(name, "") for name in names or ["index"])
    return next((int(value) for value in values if value.isdecimal()), 0)
