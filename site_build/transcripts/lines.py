"""A tree of HTML elements as a flat run of lines, which can be cut anywhere and written out again.

Only the tags and attributes named here are ever written, and all text is escaped.
"""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from xml.etree.ElementTree import Element

from site_build.languages import direction_marks

# Noncharacters, which no text holds, and which unlike a form feed pass through XML.
PAGE_BREAK = "\ufdd0"
FRESH_PAGE = "\ufdd1"
"""Starts a page unless one has just begun, like Word's "page break before"."""
NOTE_CALL = "\ufdd2"
"""Stands for a footnote's number, which would otherwise turn "Page 1" into "Page 12"."""
_BREAKS = re.compile(f"([{PAGE_BREAK}{FRESH_PAGE}])")

HEADINGS = {f"h{level}" for level in range(1, 7)}
_CELLS = {"td", "th"}
_PROSE = {"p", "li", "blockquote"}
_BLOCKS = HEADINGS | _CELLS | _PROSE | {"ul", "ol", "table", "thead", "tbody", "tr", "hr"}
_INLINE = {"em", "strong", "u", "s", "sub", "sup"}
_ATTRIBUTES = dict.fromkeys(("colspan", "rowspan", "value"), r"\d+") | {"type": "[aAiI]"}

Ancestors = tuple[Element, ...]


@dataclass(slots=True)
class Line:
    blocks: Ancestors
    runs: list[tuple[Ancestors, str]] = field(default_factory=list)
    """Each stretch of text, with the inline elements around it."""

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.runs)

    @property
    def is_heading(self) -> bool:
        return any(block.tag in HEADINGS for block in self.blocks)

    def part(self, start: int, end: int | None = None) -> "Line":
        runs, offset = [], 0
        for inline, text in self.runs:
            stop = None if end is None else max(0, end - offset)
            if piece := text[max(0, start - offset) : stop]:
                runs.append((inline, piece))
            offset += len(text)
        return Line(self.blocks, runs)


def flatten(root: Element) -> list[Line | Element | str]:
    """The lines in order, with `PAGE_BREAK`, `FRESH_PAGE` and Markdown's notes between them."""
    flow: list[Line | Element | str] = []
    line = Line(())

    def start(blocks: Ancestors, *, keep_blank: bool = False) -> None:
        nonlocal line
        if keep_blank or line.text.strip():
            flow.append(line)
        line = Line(blocks)

    def add(text: str | None, inline: Ancestors) -> None:
        for piece in filter(None, _BREAKS.split(text or "")):
            if piece in (PAGE_BREAK, FRESH_PAGE):
                start(line.blocks)
                flow.append(piece)
            else:
                line.runs.append((inline, piece))

    def walk(element: Element, blocks: Ancestors, inline: Ancestors) -> None:
        add(element.text, inline)
        for child in element:
            if child.tag == "br":
                start(blocks, keep_blank=True)
            elif child.tag == "typed-note":
                start(blocks)
                flow.extend(child.iter(child.tag))
            elif child.tag in _BLOCKS:
                start((*blocks, child))
                before = len(flow)
                walk(child, (*blocks, child), inline)
                start(blocks, keep_blank=len(flow) == before and child.tag in {*_CELLS, "hr"})
            else:
                walk(child, blocks, (*inline, child))
            add(child.tail, inline)

    walk(root, (), ())
    start(())
    return flow


def to_html(lines: Iterable[Line]) -> str:
    out: list[str] = []
    open_now: Ancestors = ()
    for ancestors, content in [*_leaves(lines), ((), "")]:
        # It is a tree, so two paths that have parted do not meet again.
        shared = sum(old is new for old, new in zip(open_now, ancestors, strict=False))
        out += [_tags(element)[1] for element in reversed(open_now[shared:])]
        out += [_tags(element, element is ancestors[0])[0] for element in ancestors[shared:]]
        out.append(content)
        open_now = ancestors
    return "".join(out)


def _leaves(lines: Iterable[Line]) -> Iterator[tuple[Ancestors, str]]:
    for blocks, group in groupby(lines, key=lambda line: line.blocks):
        filled = _trimmed(list(group))
        if not filled and any(block.tag in {*_CELLS, "hr"} for block in blocks):
            yield blocks, ""
        marks = direction_marks([line.text for line in filled])
        for position, line in enumerate(filled):
            if position:
                yield blocks, "<br>"
            if marks[position]:
                yield blocks, marks[position]
            for inline, text in line.runs:
                shown = text.replace("\n", "").replace(NOTE_CALL, "")
                yield blocks + inline, html.escape(unicodedata.normalize("NFC", shown), quote=False)


def _trimmed(lines: Sequence[Line]) -> Sequence[Line]:
    filled = [position for position, line in enumerate(lines) if line.text.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _tags(element: Element, outermost: bool = False) -> tuple[str, str]:
    """The opening and closing tags. Links, images and the unknown leave only their text."""
    # The page has two levels of heading of its own, and a reader may land on any page.
    tag = "h3" if element.tag in HEADINGS else element.tag
    kept = {
        name: value
        for name, value in element.items()
        if name in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[name], value)
    }
    attributes = "".join(f' {name}="{value}"' for name, value in kept.items())
    if element.tag in HEADINGS - {"h1"}:
        attributes += f' class="level-{min(int(element.tag[1]), 3)}"'
    number = kept.get("value")
    match tag:
        case "hr":
            return "<hr>", ""
        case "table":
            # A wide table scrolls, which has to be possible from the keyboard too.
            return '<div class="table" tabindex="0" dir="auto"><table>', "</table></div>"
        case "small-caps":
            return '<span class="small-caps">', "</span>"
        case "unclear":
            return '<u class="unclear">', "</u>"
        case "supplied":
            return "[", "]"
        case "line" if number:
            return f'<span data-line="{number}">', "</span>"
        case "note-link" if number:
            return f'<a href="#note-{number}">{number}', "</a>"
        case "typed-call" if number:
            return f'<sup><a href="#note-{number}">{number}', "</a></sup>"
        case "typed-call":
            return html.escape(f"[^{element.get('label')}]", quote=False), ""
        case "li" if element.get("class") == "note":
            return f'<li id="note-{number}"{attributes}>', "</li>"
        case "ol" if element.get("class") == "notes":
            return '<ol class="notes" dir="auto">', "</ol>"
    if tag in _INLINE:
        return f"<{tag}>", f"</{tag}>"
    if tag not in _BLOCKS:
        return "", ""
    # A list or table takes its direction from its first words, unless they have one of their own.
    direction = ' dir="auto"' if outermost else ""
    return f"<{tag}{attributes}{direction}>", f"</{tag}>"
