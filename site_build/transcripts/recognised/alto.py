"""ALTO, of any version. Its unit does not matter, since the page's size is in the same one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element

from site_build.transcripts.recognised.layout import Block, Layout, SeenLine
from site_build.transcripts.recognised.outlines import Outline, box, line_of_words, number, points

_STYLES = {
    "bold": "strong",
    "italics": "em",
    "smallcaps": "small-caps",
    "strikethrough": "s",
    "subscript": "sub",
    "superscript": "sup",
    "unclear": "unclear",
    "underline": "u",
}
_HYPHENS = tuple("-‐‑=⸗¬")


def alto_pages(source: Element) -> Iterator[Layout]:
    named = {font.get("ID", ""): font.get("FONTSTYLE", "") for font in source.iter("TextStyle")}
    named |= {tag.get("ID", ""): tag.get("LABEL", "") for tag in source.iterfind("Tags/*")}
    image = source.findtext("Description/sourceImageInformation/fileName", "").strip()
    for page in source.iter("Page"):
        lines = [line for block in page.iter("TextBlock") for line in block.iter("TextLine")]
        following = dict(pairwise(lines))
        blocks = [
            Block(
                [_line(line, block, following.get(line), named) for line in block.iter("TextLine")]
            )
            for block in page.iter("TextBlock")
        ]
        yield Layout((number(page.get("WIDTH")), number(page.get("HEIGHT"))), blocks, image)


def _line(
    line: Element, block: Element, following: Element | None, named: Mapping[str, str]
) -> SeenLine:
    # <SP> is optional, so words are spaced whether or not it is there.
    strings = line.findall("String")
    texts = [string.get("CONTENT", "").strip() for string in strings]
    is_broken = bool(strings) and strings[-1].get("SUBS_TYPE") == "HypPart1"
    if texts and (is_broken or line.find("HYP") is not None) and not texts[-1].endswith(_HYPHENS):
        texts[-1] = texts[-1].removesuffix("\u00ad") + "-"
    words = [
        (text, _outline(string), _styles(string, line, block, named))
        for text, string in zip(texts, strings, strict=True)
    ]
    found = line_of_words(words, _outline(line), points(line.get("BASELINE")))
    if not is_broken:
        return found
    rest = None if following is None else following.find("String")
    parts = texts[-1] + ("" if rest is None else rest.get("CONTENT", ""))
    whole = " ".join(strings[-1].get("SUBS_CONTENT", "").split())
    return found if _letters(whole) in _letters(parts) else replace(found, whole_word=whole)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _styles(word: Element, line: Element, block: Element, named: Mapping[str, str]) -> list[str]:
    fonts = word.get("STYLEREFS") or line.get("STYLEREFS") or block.get("STYLEREFS", "")
    used = (
        f"{'' if word.get('STYLE') else fonts} {word.get('TAGREFS', '')} {line.get('TAGREFS', '')}"
    )
    styles = " ".join([word.get("STYLE", ""), *(named.get(name, "") for name in used.split())])
    return [_STYLES[style] for style in styles.lower().split() if style in _STYLES]


def _outline(element: Element) -> Outline:
    polygon = element.find("Shape/Polygon")
    if polygon is not None and len(outline := points(polygon.get("POINTS"))) > 2:
        return outline
    if "HPOS" not in element.attrib or "VPOS" not in element.attrib:
        return ()
    left, top, width, height = (number(element.get(n)) for n in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    return box(left, top, left + width, top + height) if width and height else ()
