"""Divides a transcript into one section a page, each with its own footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement

from site_build.transcripts import markers
from site_build.transcripts.lines import PAGE_BREAK, Line, flatten, to_html
from site_build.transcripts.names import ScanNames
from site_build.transcripts.notes import Notes, attach_notes, calls, detach_notes
from site_build.transcripts.records import Section, Transcript

_WORD = re.compile(r"\S")

Flow = Sequence[Line | Element | str]


@dataclass(slots=True)
class _Draft:
    marker: str | None = None
    in_line: bool = False
    items: list[Line | Element] = field(default_factory=list)
    """Its lines, and the notes that were typed among them."""
    turns: dict[int, str] = field(default_factory=dict)
    """The items that might begin another page, each with what it names, or "" after a break."""

    @property
    def is_blank(self) -> bool:
        return not any(line.text.strip() for line in _lines(self.items))

    def stretches(self) -> list[tuple[int, str | None]]:
        """Where each stretch of words (None) begins, and each of turns, with what it names."""
        found: list[tuple[int, str | None]] = []
        for at, item in enumerate([*self.items, Line(())]):
            if at in self.turns:
                found.append((at, self.turns[at]))
            if isinstance(item, Line) and item.text.strip() and not self.turns.get(at):
                found.append((at, None))
        return [next(group) for _, group in groupby(found, lambda each: each[1] is None)]


def divide(tree: Element, names: ScanNames, *, whole: bool) -> Transcript:
    notes = detach_notes(tree)
    flow = flatten(tree)
    if whole:
        page = _Draft(items=[item for item in flow if not isinstance(item, str)])
        return Transcript("nothing", _finished([page], notes))

    pages = _at_breaks(flow)
    drafts = _at_markers(flow, names, _trusts_bare_lines(_lines(flow), pages, names))
    if len(drafts) > 1:
        return Transcript("markers", _finished(drafts, notes)[drafts[0].is_blank :])
    sections = _finished(pages, notes)
    # A last break closes a page. Counted as a blank one, it could hide that another is missing.
    if len(pages) > 1 and pages[-1].is_blank:
        sections = sections[:-1]
    return Transcript("breaks" if len(sections) > 1 else "nothing", sections)


def _lines(items: Flow) -> list[Line]:
    return [item for item in items if isinstance(item, Line)]


def _trusts_bare_lines(lines: Sequence[Line], pages: Sequence[_Draft], names: ScanNames) -> bool:
    """Whether a line "Page 2" is the editor's. Typed originals head their own pages that way."""
    if any(any(markers.bracketed(line.text, names)) for line in lines):
        return False
    if len(pages) - pages[-1].is_blank <= 1 or any(
        line.is_heading and any(markers.heading(line.text, names)) for line in lines
    ):
        return True
    return any(any(markers.bare(line.text)) for line in _lines(pages[0].items))


def _at_breaks(flow: Flow) -> list[_Draft]:
    pages = [_Draft()]
    for item in flow:
        if not isinstance(item, str):
            pages[-1].items.append(item)
        elif item == PAGE_BREAK or not pages[-1].is_blank:
            pages.append(_Draft())
    return pages


def _at_markers(flow: Flow, names: ScanNames, bare_lines: bool) -> list[_Draft]:
    """The first draft holds whatever stands before the first marker."""
    drafts = [_Draft()]
    for line in flow:
        if isinstance(line, str):
            drafts[-1].turns[len(drafts[-1].items)] = ""
            continue
        if isinstance(line, Element):
            drafts[-1].items.append(line)
            continue
        text, position, in_line = line.text, 0, False
        found = _markers_in(line, names, bare_lines)
        if not found and (name := markers.near_miss(text, names)):
            drafts[-1].turns[len(drafts[-1].items)] = name
        for marker in found:
            if before := text[position : marker.start].rstrip():
                drafts[-1].items.append(line.part(position, position + len(before)))
                in_line = True
            drafts.append(_Draft(marker.name, in_line))
            position = word.start() if (word := _WORD.search(text, marker.end)) else len(text)
        drafts[-1].items.append(line.part(position))
    return drafts


def _markers_in(line: Line, names: ScanNames, bare_lines: bool) -> list[markers.Marker]:
    if found := list(markers.bracketed(line.text, names)):
        return found
    if line.is_heading:
        return list(markers.heading(line.text, names))
    return list(markers.bare(line.text)) if bare_lines else []


def _finished(drafts: Sequence[_Draft], known: Notes) -> tuple[Section, ...]:
    notes = attach_notes([draft.items for draft in drafts], known)
    return tuple(_finish(draft, notes) for draft in drafts)


def _finish(draft: _Draft, notes: Notes) -> Section:
    stretches = draft.stretches() if draft.turns else []
    words = [place for place, (_, name) in enumerate(stretches) if name is None]
    first_page = only_turn = None
    if len(words) > 1:
        end, name = stretches[words[0] + 1]
        # A note that is typed or called after the turn may be the next page's.
        later = {notes.get(call) for call in calls(draft.items[end:])}
        later.update(item for item in draft.items[end:] if isinstance(item, Element))
        own = {
            c: notes[c] for c in calls(draft.items[:end]) if c in notes and notes[c] not in later
        }
        first_page = _html(draft.items[:end], own)
        only_turn = name if words == [0, 2] else None
    html = "" if draft.is_blank else _html(draft.items, notes)
    lacking = dict.fromkeys(call.get("label") for call in calls(draft.items) if call not in notes)
    without_note = tuple(filter(None, lacking))
    return Section(html, draft.marker, draft.in_line, first_page, only_turn, without_note)


def _html(items: Sequence[Line | Element], notes: Notes) -> str:
    holder = Element("div")
    listing = SubElement(holder, "ol", {"class": "notes"})
    called = {notes[call]: call.attrib["value"] for call in calls(items) if call in notes}
    for note, number in called.items():
        item = SubElement(listing, "li", {"class": "note", "value": number})
        item.text = note.text
        item.extend(note)
    return to_html(_lines([*items, *flatten(holder)]))
