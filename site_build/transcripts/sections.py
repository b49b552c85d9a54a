"""Divides a transcript into one section a page, each with its own footnotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from xml.etree.ElementTree import Element

from site_build.transcripts import markers
from site_build.transcripts.lines import NOTE_CALL, PAGE_BREAK, Line, flatten, to_html
from site_build.transcripts.names import ScanNames
from site_build.transcripts.records import Section, Transcript

_WORD = re.compile(r"\S")

Flow = Sequence[Line | str]
Notes = dict[Element, Element]
"""Each note's list item, by the link that calls it."""


@dataclass(slots=True)
class _Draft:
    marker: str | None = None
    in_line: bool = False
    lines: list[Line] = field(default_factory=list)
    turns: dict[int, str] = field(default_factory=dict)
    """The lines that might begin another page, each with what it names, or "" after a break."""

    @property
    def is_blank(self) -> bool:
        return not any(line.text.strip() for line in self.lines)

    def stretches(self) -> list[tuple[int, str | None]]:
        """Where each stretch of words (None) begins, and each of turns, with what it names."""
        found: list[tuple[int, str | None]] = []
        for at, line in enumerate([*self.lines, Line(())]):
            if at in self.turns:
                found.append((at, self.turns[at]))
            if line.text.strip() and not self.turns.get(at):
                found.append((at, None))
        return [next(group) for _, group in groupby(found, lambda each: each[1] is None)]


def divide(tree: Element, names: ScanNames, *, whole: bool) -> Transcript:
    notes = _detach_notes(tree)
    flow = flatten(tree)
    lines = [line for line in flow if isinstance(line, Line)]
    if whole:
        return Transcript("nothing", (_finish(_Draft(lines=lines), notes),))

    pages = _at_breaks(flow)
    drafts = _at_markers(flow, names, _trusts_bare_lines(lines, pages, names))
    if len(drafts) > 1:
        marked = drafts[1:] if drafts[0].is_blank else drafts
        return Transcript("markers", tuple(_finish(draft, notes) for draft in marked))
    sections = tuple(_finish(page, notes) for page in pages)
    return Transcript("breaks" if len(sections) > 1 else "nothing", sections)


def _trusts_bare_lines(lines: Sequence[Line], pages: Sequence[_Draft], names: ScanNames) -> bool:
    """Whether a line "Page 2" is the editor's. Typed originals head their own pages that way."""
    if any(any(markers.bracketed(line.text, names)) for line in lines):
        return False
    if len(pages) == 1 or any(
        line.is_heading and any(markers.heading(line.text, names)) for line in lines
    ):
        return True
    return any(any(markers.bare(line.text)) for line in pages[0].lines)


def _at_breaks(flow: Flow) -> list[_Draft]:
    pages = [_Draft()]
    for item in flow:
        if isinstance(item, Line):
            pages[-1].lines.append(item)
        elif item == PAGE_BREAK or not pages[-1].is_blank:
            pages.append(_Draft())
    # A last break closes a page. Counted as a blank one, it could hide that another is missing.
    return pages[:-1] if len(pages) > 1 and pages[-1].is_blank else pages


def _at_markers(flow: Flow, names: ScanNames, bare_lines: bool) -> list[_Draft]:
    """The first draft holds whatever stands before the first marker."""
    drafts = [_Draft()]
    for line in flow:
        if isinstance(line, str):
            drafts[-1].turns[len(drafts[-1].lines)] = ""
            continue
        text, position, in_line = line.text, 0, False
        found = _markers_in(line, names, bare_lines)
        if not found and (name := markers.near_miss(text, names)):
            drafts[-1].turns[len(drafts[-1].lines)] = name
        for marker in found:
            if before := text[position : marker.start].rstrip():
                drafts[-1].lines.append(line.part(position, position + len(before)))
                in_line = True
            drafts.append(_Draft(marker.name, in_line))
            position = word.start() if (word := _WORD.search(text, marker.end)) else len(text)
        drafts[-1].lines.append(line.part(position))
    return drafts


def _markers_in(line: Line, names: ScanNames, bare_lines: bool) -> list[markers.Marker]:
    if found := list(markers.bracketed(line.text, names)):
        return found
    if line.is_heading:
        return list(markers.heading(line.text, names))
    return list(markers.bare(line.text)) if bare_lines else []


def _detach_notes(tree: Element) -> Notes:
    """Take the footnotes from the end, where mammoth and markdown-it both put them."""
    items = {f"#{item.get('id')}": item for item in tree.iterfind(".//li[@id]")}
    for closing in [child for child in tree if child.find("li[@id]") is not None]:
        tree.remove(closing)
    for number, item in enumerate(items.values(), start=1):
        item.attrib = {"class": "note", "value": str(number)}
        for back_link in item.iterfind(".//a[@href]"):
            if back_link.attrib["href"].startswith(("#footnote-ref", "#endnote-ref")):
                back_link.text = ""
    notes = {}
    for link in tree.findall(".//sup/a"):
        if (note := items.get(link.get("href", ""))) is not None:
            link.tag, link.text = "note-link", NOTE_CALL
            link.set("value", note.attrib["value"])
            notes[link] = note
    return notes


def _finish(draft: _Draft, notes: Notes) -> Section:
    def html(lines: Sequence[Line]) -> str:
        return "" if draft.is_blank else to_html([*lines, *_called_notes(lines, notes)])

    stretches = draft.stretches() if draft.turns else []
    words = [place for place, (_, name) in enumerate(stretches) if name is None]
    first_page = only_turn = None
    if len(words) > 1:
        end, name = stretches[words[0] + 1]
        first_page = html(draft.lines[:end])
        only_turn = name if words == [0, 2] else None
    return Section(html(draft.lines), draft.marker, draft.in_line, first_page, only_turn)


def _called_notes(lines: Sequence[Line], notes: Notes) -> Iterator[Line]:
    elements = (element for line in lines for inline, _ in line.runs for element in inline)
    holder = Element("div")
    holder.append(Element("ol", {"class": "notes"}))
    holder[0].extend(dict.fromkeys(notes[element] for element in elements if element in notes))
    return (line for line in flatten(holder) if isinstance(line, Line))
