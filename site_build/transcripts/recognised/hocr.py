"""hOCR, which is HTML whose classes say what each element is, and whose titles say where."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

from site_build.transcripts.recognised.layout import Block, Layout, Mark, SeenLine
from site_build.transcripts.recognised.outlines import Outline, box, line_of, numbers, points
from site_build.transcripts.records import TranscriptError

_LINES = {"ocr_line", "ocrx_line"}
_WORDS = {"ocrx_word", "ocr_word"}
_STYLES = {
    "b": "strong",
    "i": "em",
    "del": "s",
    "strike": "s",
    **{tag: tag for tag in ("strong", "em", "s", "u", "sub", "sup")},
}
_EMPTY = {"br", "hr", "img", "link", "meta"}
_PROPERTY = re.compile(r'(\w+)\s*((?:"[^"]*"|[^;])*)')
_TEXT = "#text"


class _Tree(HTMLParser):
    """Few programs write hOCR that is also sound XML."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.open = [Element("root")]
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in _EMPTY:
            self.open.append(element)
        if len(self.open) > 200:
            raise RecursionError

    def handle_endtag(self, tag: str) -> None:
        places = [place for place, element in enumerate(self.open) if place and element.tag == tag]
        if places:
            del self.open[places[-1] :]

    def handle_data(self, data: str) -> None:
        if self.open[-1].tag not in ("script", "style"):
            SubElement(self.open[-1], _TEXT).text = data


def hocr_pages(markup: str) -> Iterator[Layout]:
    tree = _Tree(markup)
    if any("ocr_page" in _classes(element) for element in tree.open):
        raise TranscriptError("its hOCR ends in the middle of a page. Export it again.")
    for page in (each for each in tree.open[0].iter() if "ocr_page" in _classes(each)):
        said = _properties(page)
        left, top, right, bottom = (*numbers(said.get("bbox")), 0, 0, 0, 0)[:4]
        size = (0, 0) if left or top else (right, bottom)
        yield Layout(size, list(_blocks(page, None)), said.get("image", "").strip("\"' "))


def _blocks(parent: Element, angle: float | None) -> Iterator[Block]:
    """Lines that stand side by side in one element make a paragraph."""
    lines: list[SeenLine] = []
    for child in parent:
        # A `textangle` counts anticlockwise.
        own = next((-n for n in numbers(_properties(child).get("textangle"))), angle)
        if _is_line(child):
            lines.append(_line(child, own))
        elif child.tag == _TEXT:
            lines += [line_of(text) for text in (child.text or "").splitlines() if text.strip()]
        elif below := list(_blocks(child, own)):
            yield from [Block(lines), *below] if lines else below
            lines = []
    if lines:
        yield Block(lines)


def _is_line(element: Element) -> bool:
    """Tesseract calls some lines captions or headers, so whatever holds words is one."""
    classes = _classes(element)
    return bool(classes & (_LINES | _WORDS)) or any(_classes(child) & _WORDS for child in element)


def _line(line: Element, angle: float | None) -> SeenLine:
    text = ""
    words: list[tuple[str, Outline]] = []
    marks: list[Mark] = []

    def walk(element: Element, in_word: bool) -> None:
        nonlocal text
        is_word = not in_word and bool(_classes(element) & _WORDS)
        text += " " * (is_word and not text.endswith(" "))
        start = len(text)
        if element.tag == _TEXT and not (in_word and (element.text or "").isspace()):
            piece = re.sub(r"\s+", " ", element.text or "")
            text += piece.lstrip() if text.endswith(" ") else piece
        for child in element:
            if not _is_alternative(child, element):
                walk(child, in_word or is_word)
        if element.tag in _STYLES:
            marks.append((start, len(text), _STYLES[element.tag]))
        if is_word:
            words.append((text[start:], _outline(element)))

    walk(line, False)
    return line_of(text, _outline(line), words, marks, angle=angle)


def _is_alternative(element: Element, parent: Element) -> bool:
    """Another reading, which the recogniser thought less likely."""
    is_choice = element.get("id", "").startswith(("lstm_choices", "timestep", "symbol"))
    return is_choice or (element.tag == "del" and "alternatives" in _classes(parent))


def _outline(element: Element) -> Outline:
    said = _properties(element)
    if len(outline := points(said.get("poly"))) > 2:
        return outline
    return box(*edges) if len(edges := numbers(said.get("bbox"))) == 4 else ()


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _properties(element: Element) -> dict[str, str]:
    return dict(_PROPERTY.findall(element.get("title", "")))
