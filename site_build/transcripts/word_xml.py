"""Mends a Word file's XML where mammoth would read it otherwise than Word shows it.

mammoth publishes hidden text, knows only one of Word's three ways to start a page, and drops the
text of a few wrappers. Its time also goes by the count of elements, most of which say nothing.
"""

from dataclasses import dataclass
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from site_build.transcripts.lines import FRESH_PAGE, PAGE_BREAK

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
_RUN_PROPERTIES = {"rStyle", "b", "i", "u", "strike", "smallCaps", "vertAlign", "del"}
_PARAGRAPH_PROPERTIES = {"pStyle", "numPr", "rPr"}
_SILENT = {"proofErr", "bookmarkStart", "bookmarkEnd", "lastRenderedPageBreak"}


@dataclass(frozen=True, slots=True)
class Styles:
    """Style ids, by what the style does."""

    hidden: frozenset[str] = frozenset()
    start_a_page: frozenset[str] = frozenset()


def slim_styles(root: Element) -> Styles:
    """Note which styles hide text or start a page, then cut each down to what mammoth reads."""
    w = _namespace(root)
    by_id = {style.get(f"{w}styleId", ""): style for style in root.findall(f"{w}style")}

    def having(path: str) -> frozenset[str]:
        return frozenset(name for name in by_id if inherits(name, path, ()))

    def inherits(name: str, path: str, seen: tuple[str, ...]) -> bool:
        if name not in by_id or name in seen:
            return False
        parent = _value(by_id[name], f"{w}basedOn")
        return _is_on(by_id[name], path, inherits(parent, path, (*seen, name)))

    styles = Styles(having(f"{w}rPr/{w}vanish"), having(f"{w}pPr/{w}pageBreakBefore"))
    root[:] = by_id.values()
    for style in root:
        _keep(style, {"name", "pPr"} if style.find(f"{w}pPr/{w}numPr") is not None else {"name"})
    return styles


def prepare_text(root: Element, styles: Styles) -> None:
    w = _namespace(root)
    for element in root.iter():
        if element.tag == f"{w}br" and element.get(f"{w}type") == "page":
            element.tag, element.text = f"{w}t", PAGE_BREAK
        elif renamed := _RENAMED.get(element.tag.removeprefix(w)):
            element.tag = w + renamed

    # How a section begins is recorded where it ends, so each break is told by the next record.
    records = root.findall(f".//{w}pPr/{w}sectPr") + root.findall(f"{w}body/{w}sectPr")
    page_ends = {
        record
        for record, following in pairwise(records)
        if _value(following, f"{w}type") not in ("continuous", "nextColumn")
    }
    for paragraph in root.findall(f".//{w}p"):
        style = _value(paragraph, f"{w}pPr/{w}pStyle")
        for run in paragraph.iter(f"{w}r"):
            by_style = {style, _value(run, f"{w}rPr/{w}rStyle")} & styles.hidden
            if _is_on(run, f"{w}rPr/{w}vanish", bool(by_style)):
                run.clear()
        if paragraph.find(f"{w}pPr/{w}rPr/{w}del") is None:
            if _is_on(paragraph, f"{w}pPr/{w}pageBreakBefore", style in styles.start_a_page):
                paragraph.insert(0, _fresh_page(w))
            if paragraph.find(f"{w}pPr/{w}sectPr") in page_ends:
                paragraph.append(_fresh_page(w))
    _thin(root, w)


def _thin(root: Element, w: str) -> None:
    for properties in root.findall(f".//{w}rPr"):
        _keep(properties, _RUN_PROPERTIES)
    for properties in root.findall(f".//{w}pPr"):
        _keep(properties, _PARAGRAPH_PROPERTIES)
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


def _keep(element: Element, names: set[str]) -> None:
    element[:] = [child for child in element if child.tag.rpartition("}")[2] in names]


def _is_on(element: Element, path: str, otherwise: bool) -> bool:
    if element.find(path) is None:
        return otherwise
    return _value(element, path) not in ("0", "false", "off")


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get(f"{_namespace(found)}val", "")


def _namespace(element: Element) -> str:
    """In braces. It differs between ordinary and Strict files."""
    return element.tag.rpartition("}")[0] + "}"
