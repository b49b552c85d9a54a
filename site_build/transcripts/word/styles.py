"""What a Word file's styles do. mammoth knows a style only by its name."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement

from site_build.transcripts.word.elements import is_on, keep, name, namespace, value

EMPHASIS = {"b", "i", "u", "strike", "dstrike", "smallCaps", "vertAlign"}


@dataclass(frozen=True, slots=True)
class Style:
    """With all that it takes from the styles that it is based on."""

    hidden: bool = False
    starts_a_page: bool = False
    heading: int = 0
    """Its level, or 0 for body text."""
    list_id: str = ""
    emphasis: dict[str, Element] = field(default_factory=dict)


Styles = dict[str, Style]
"""By id."""
PLAIN = Style()


def slim_styles(root: Element) -> Styles:
    """Note what each style does, then cut it down to what mammoth reads."""
    w = namespace(root)
    by_id = {style.get(f"{w}styleId", ""): style for style in root.findall(f"{w}style")}

    def resolved(style_id: str, seen: tuple[str, ...] = ()) -> Style:
        if style_id not in by_id or style_id in seen:
            return PLAIN
        style = by_id[style_id]
        parent = resolved(value(style, f"{w}basedOn"), (*seen, style_id))
        title, level = value(style, f"{w}name").lower(), value(style, f"{w}pPr/{w}outlineLvl")
        own = {name(each): each for each in style.iterfind(f"{w}rPr/*") if name(each) in EMPHASIS}
        return Style(
            # A table of contents would repeat every marker that is a heading.
            hidden=is_on(style, f"{w}rPr/{w}vanish", parent.hidden)
            or bool(re.fullmatch(r"toc \d", title)),
            starts_a_page=is_on(style, f"{w}pPr/{w}pageBreakBefore", parent.starts_a_page),
            # Word counts from 0, and 9 stands for body text.
            heading=(int(level) + 1) % 10 if level.isdecimal() else parent.heading,
            list_id=value(style, f"{w}pPr/{w}numPr/{w}numId") or parent.list_id,
            emphasis={} if title.endswith("link") else parent.emphasis | own,
        )

    styles = {style_id: resolved(style_id) for style_id in by_id}
    root[:] = by_id.values()
    for style_id, style in by_id.items():
        keep(style, {"name", "pPr"} if styles[style_id].list_id else {"name"})
        if level := styles[style_id].heading:
            style.clear()
            style.attrib = {f"{w}type": "paragraph", f"{w}styleId": style_id}
            SubElement(style, f"{w}name", {f"{w}val": f"heading {min(level, 6)}"})
    return styles
