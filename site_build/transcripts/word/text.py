"""Mends a Word file's XML where mammoth would read it otherwise than Word shows it.

mammoth publishes hidden text, knows only one of Word's three ways to start a page, and drops the
text of a few wrappers. Its time also goes by the count of elements, most of which say nothing.
"""

from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from site_build.transcripts.lines import FRESH_PAGE, PAGE_BREAK
from site_build.transcripts.word.elements import is_on, keep, name, namespace, value
from site_build.transcripts.word.styles import EMPHASIS, PLAIN, Styles

# Each to an element that mammoth reads in the right way: it unwraps a smartTag.
_RENAMED = {
    "fldSimple": "smartTag",
    "bdo": "smartTag",
    "dir": "smartTag",
    "ruby": "smartTag",
    "rubyBase": "smartTag",
    "dstrike": "strike",
    "cr": "br",
    "ptab": "tab",
}
_RUN_PROPERTIES = EMPHASIS | {"del"}
_RIGHT_TO_LEFT_EMPHASIS = {"bCs": "b", "iCs": "i"}
_PARAGRAPH_PROPERTIES = {"pStyle", "numPr", "rPr"}
_SILENT = {"proofErr", "bookmarkStart", "bookmarkEnd", "lastRenderedPageBreak"}


def prepare_text(root: Element, styles: Styles) -> None:
    w = namespace(root)
    for mark in root.iterfind(f".//{w}pPr/{w}rPr/{w}moveFrom"):
        mark.tag = f"{w}del"  # A paragraph that was moved away is as gone as a deleted one.
    for paragraph in root.findall(f".//{w}p"):
        style = styles.get(value(paragraph, f"{w}pPr/{w}pStyle"), PLAIN)
        for run in paragraph.iter(f"{w}r"):
            _apply_style(run, styles, style.hidden, w)
    _mark_page_starts(root, styles, w)
    for element in root.iter():
        if renamed := _RENAMED.get(element.tag.removeprefix(w)):
            element.tag = w + renamed
    if root.find(f".//{w}txbxContent") is not None:
        for parent in root.findall(f".//{w}p/.."):
            parent[:] = [part for child in parent for part in _with_boxes_on_their_page(child, w)]
    _thin(root, w)


def _apply_style(run: Element, styles: Styles, in_hidden_paragraph: bool, w: str) -> None:
    if (own := run.find(f"{w}rPr")) is None:
        own = Element("")
    style = styles.get(value(own, f"{w}rStyle"), PLAIN)
    if is_on(own, f"{w}vanish", style.hidden or in_hidden_paragraph):
        run.clear()
    elif run.find(f"{w}t") is not None:  # A footnote's call is raised already.
        own.extend(style.emphasis.values())  # After its own, since mammoth reads the first.
        for each in own if is_on(own, f"{w}rtl") else ():
            each.tag = w + _RIGHT_TO_LEFT_EMPHASIS.get(name(each), name(each))


def _mark_page_starts(root: Element, styles: Styles, w: str) -> None:
    # LibreOffice writes the break before a table twice, once of them in its first cell.
    in_cells = set(root.iterfind(f".//{w}tc//{w}br"))
    for element in root.findall(f".//{w}br[@{w}type='page']"):
        element.tag, element.text = f"{w}t", FRESH_PAGE if element in in_cells else PAGE_BREAK

    # How a section begins is recorded where it ends, so each break is told by the next record.
    records = root.findall(f".//{w}pPr/{w}sectPr") + root.findall(f"{w}body/{w}sectPr")
    page_ends = {
        record
        for record, following in pairwise(records)
        if value(following, f"{w}type") not in ("continuous", "nextColumn")
    }
    for paragraph in root.findall(f".//{w}p"):
        style = styles.get(value(paragraph, f"{w}pPr/{w}pStyle"), PLAIN)
        if paragraph.find(f"{w}pPr/{w}rPr/{w}del") is None:
            if is_on(paragraph, f"{w}pPr/{w}pageBreakBefore", style.starts_a_page):
                paragraph.insert(0, _fresh_page(w))
            if paragraph.find(f"{w}pPr/{w}sectPr") in page_ends:
                paragraph.append(_fresh_page(w))


def _with_boxes_on_their_page(paragraph: Element, w: str) -> list[Element]:
    """mammoth puts a text box after its paragraph, so the paragraph has to end before a break."""
    if paragraph.tag != f"{w}p" or paragraph.find(f".//{w}txbxContent") is None:
        return [paragraph]
    parts = [Element(paragraph.tag)]
    for child in paragraph:
        if any(text.text in (PAGE_BREAK, FRESH_PAGE) for text in child.iterfind(f"{w}t")):
            parts.append(Element(paragraph.tag))
            parts[-1].extend(paragraph.findall(f"{w}pPr"))
        parts[-1].append(child)
    # LibreOffice anchors a box after the break that closes its page.
    if parts[1:] and all(text.text == PAGE_BREAK for text in parts[-1].iterfind(f"*/{w}t")):
        parts[-2].extend(run for run in parts[-1] if run.find(f".//{w}txbxContent") is not None)
        parts[-1][:] = [run for run in parts[-1] if run not in parts[-2]]
    return parts


def _thin(root: Element, w: str) -> None:
    for properties in root.findall(f".//{w}rPr"):
        keep(properties, _RUN_PROPERTIES)
    for properties in root.findall(f".//{w}pPr"):
        keep(properties, _PARAGRAPH_PROPERTIES)
    for paragraph in root.findall(f".//{w}p"):
        paragraph.attrib.clear()
        # Word starts a new run at every edit and spelling doubt.
        merged: list[Element] = []
        last_format = None
        for child in paragraph:
            if child.tag.removeprefix(w) in _SILENT:
                continue
            this_format = _format(child, w)
            if this_format is not None and this_format == last_format:
                merged[-1][-1].text = (merged[-1][-1].text or "") + (child[-1].text or "")
            else:
                merged.append(child)
            last_format = this_format
        paragraph[:] = merged


def _format(run: Element, w: str) -> list[tuple[str, dict[str, str]]] | None:
    """The properties of a run that holds only text, and None for anything else."""
    if run.tag != f"{w}r" or [child.tag for child in run if child.tag != f"{w}rPr"] != [f"{w}t"]:
        return None
    return [(each.tag, each.attrib) for properties in run[:-1] for each in properties]


def _fresh_page(w: str) -> Element:
    run = Element(f"{w}r")
    SubElement(run, f"{w}t").text = FRESH_PAGE
    return run
