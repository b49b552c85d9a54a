"""Which note each call means. Word records that, and Markdown leaves it to a label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from site_build.transcripts.lines import NOTE_CALL, Line

Notes = dict[Element, Element]
"""Each note, by its call."""
Page = Sequence[Line | Element]
"""A page's lines, with each Markdown note where it was typed."""


def detach_notes(tree: Element) -> Notes:
    """Take Word's notes, and Markdown's ^[inline ones], from the list at the end."""
    items = {f"#{item.get('id')}": item for item in tree.iterfind(".//li[@id]")}
    for closing in [child for child in tree if child.find("li[@id]") is not None]:
        tree.remove(closing)
    for item in items.values():
        for back_link in item.iterfind(".//a[@href]"):
            if back_link.attrib["href"].startswith(("#footnote-ref", "#endnote-ref")):
                back_link.text = ""
    notes = {}
    for link in tree.findall(".//sup/a"):
        if (note := items.get(link.get("href", ""))) is not None:
            link.tag, link.text = "note-link", NOTE_CALL
            notes[link] = note
    return notes


def attach_notes(pages: Sequence[Page], known: Notes) -> Notes:
    """Add the notes that labels call for, and number them all through the file."""
    notes = known | _by_label(pages)
    numbers: dict[Element, int] = {}
    for call in (call for page in pages for call in calls(page) if call in notes):
        call.set("value", str(numbers.setdefault(notes[call], len(numbers) + 1)))
    return notes


def calls(page: Iterable[Line | Element]) -> Iterator[Element]:
    runs = (run for line in page if isinstance(line, Line) for run in line.runs)
    return (inline[-1] for inline, text in runs if inline and text == NOTE_CALL)


def _by_label(pages: Sequence[Page]) -> Notes:
    """Any page may be an excluded one, so a note that could be either of two pages' is no one's."""
    notes: Notes = {}
    waiting: defaultdict[str, dict[int, list[Element]]] = defaultdict(dict)
    for position, page in enumerate(pages):
        own = _on_their_own_page(page)
        # With a note to spare, it may be holding those of the pages before it.
        holds_others = len(set(own.values())) < sum(isinstance(item, Element) for item in page)
        disputed = {c for c in own if holds_others and c.attrib["label"] in waiting}
        for call in calls(page):
            if call in own and call not in disputed:
                notes[call] = own[call]
            elif label := call.get("label"):
                waiting[label].setdefault(position, []).append(call)

    taken = set(notes.values())
    for label, (note, *rivals) in _gathered(pages).items():
        if len(waiting[label]) == 1 and not rivals and note not in taken:
            notes |= {call: note for on_page in waiting[label].values() for call in on_page}
    return notes


def _on_their_own_page(page: Page) -> Notes:
    """A call means the next note with its label, or else the page's last."""
    notes = {}
    nearest = {item.attrib["label"]: item for item in page if isinstance(item, Element)}
    for item in reversed(page) if nearest else ():
        if isinstance(item, Element):
            nearest[item.attrib["label"]] = item
        for call in calls([item]):
            if (note := nearest.get(call.get("label", ""))) is not None:
                notes[call] = note
    return notes


def _gathered(pages: Sequence[Page]) -> dict[str, list[Element]]:
    """By label, the file's notes if they all stand at its end. Otherwise each has its page."""
    notes: defaultdict[str, list[Element]] = defaultdict(list)
    for page in pages:
        if notes and page:
            return {}
        for item in page:
            if isinstance(item, Element):
                notes[item.attrib["label"]].append(item)
            elif notes and item.text.strip():
                return {}
    return notes
