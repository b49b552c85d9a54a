"""Turns an editor's answer into lines of editorial.toml."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence

from editorial import Document, Draft, Page
from ingest.editing.review import actions
from ingest.editing.review.built import Built
from ingest.editing.review.states import FIELDS
from ingest.report.html.listing import lying_otherwise

_SHORTEST_RANGE = 3


def answer_for_pages(draft: Draft, action: actions.OnPages, pages: Sequence[Page]) -> None:
    """`pages` are those that the action names, in its order."""
    match action:
        case actions.Pin():
            turns = {p.number: own.turn for p, own in zip(pages, action.pages, strict=True)}
            _pin(draft, turns, action.note, action.own_note)
        case actions.Unpin():
            for run in runs([page.number for page in pages]):
                draft.release(run)
        case actions.Shape():
            for page in pages:
                draft.put(action.kind, page.name, action.value)
        case actions.Rescan():
            for page in pages:
                _judge_rescan(draft, page, action)
        case actions.Include():
            for page in pages:
                draft.include(page.name)
        case _:
            for page in reversed(pages):  # Each goes to the head of its list.
                draft.enlist("keep" if isinstance(action, actions.Keep) else "exclude", page.name)


def settle(draft: Draft, built: Built, turn: int) -> None:
    about = built.documents[draft.document_id]
    reported = {leaf.page.name: leaf.page for leaf in built.leaves[about.id]}
    unpinned = {page.name: page.number for page in draft.document().pages if page.pin is None}
    others = {page.name: page.turn for page in lying_otherwise(about, reported.values())}
    for name in (name for name, own in others.items() if own != turn and name in unpinned):
        draft.pin(name, others[name], "lies otherwise than its document")
    asked = {name: page for name, page in reported.items() if name in unpinned}
    if about.doubt or not any(page.unsure for page in asked.values()):
        draft.set_turn(turn)
        return
    # The document's turn would also answer for the unsure pages, which nobody has looked at.
    sure = (name for name, page in asked.items() if not page.unsure)
    _pin(draft, {unpinned[name]: turn for name in sure if others.get(name, turn) == turn})


def flip(draft: Draft, built: Built, action: actions.Flip) -> None:
    before = draft.document()
    value: bool | list[str] = action.value
    for suggestion in built.documents[before.id].flips:
        if action.suggested and action.value and suggestion.setting == action.setting:
            value = tomllib.loads(suggestion.line)[action.setting]
    draft.flip(action.setting, value)
    _follow_mirror(draft, before)


def runs(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    """Consecutive pages, or every other one, where there are enough; the rest one by one."""
    left = sorted(numbers)
    while left:
        step, length = min(left[1] - left[0], 2) if left[1:] else 1, 1
        while length < len(left) and left[length] == left[0] + step * length:
            length += 1
        length = length if length >= _SHORTEST_RANGE else 1
        yield left[:length]
        left = left[length:]


def _pin(
    draft: Draft, turns: Mapping[int, int], note: str | None = None, own_note: str | None = None
) -> None:
    pages, notes = draft.document().pages, draft.notes()
    for turn in sorted(set(turns.values())):
        for run in runs([number for number in turns if turns[number] == turn]):
            name, old = pages[run[0] - 1].name, notes.get(run[0])
            if run[1:]:
                for number in (n for n in run if n in notes and pages[n - 1].pin != turn):
                    draft.unpin(pages[number - 1].name)  # Its own pin would beat the range.
                name = draft.range_name(run)
            elif old and old != own_note and (note is not None or pages[run[0] - 1].pin != turn):
                draft.unpin(name)  # Its line stays as a comment, so the words keep their value.
            elif old and note is not None:
                draft.drop_note(name, old)
            draft.pin(name, turn, note or "")


def _judge_rescan(draft: Draft, page: Page, action: actions.Rescan) -> None:
    value = getattr(draft.document().pages[page.number - 1], FIELDS[action.kind])
    if action.holds:
        draft.put(action.kind, page.name, list(value) if isinstance(value, tuple) else value)
    else:
        draft.remove(action.kind, page.name)


def _follow_mirror(draft: Draft, before: Document) -> None:
    """Entries count from after the mirroring, so they must change sides with their picture."""
    pairs = zip(before.pages, draft.document().pages, strict=True)
    pages = [old for old, new in pairs if old.mirror != new.mirror]
    if before.turn in (90, 270) and len(pages) == len(before.pages):
        draft.set_turn(360 - before.turn)
    now = draft.document().pages
    sideways = {page.number: 360 - page.pin for page in pages if page.pin in (90, 270)}
    _pin(draft, {number: pin for number, pin in sideways.items() if now[number - 1].pin != pin})
    for page in pages:
        if page.skew:
            draft.put("skews", page.name, -page.skew)
        if page.cut:
            draft.put("cuts", page.name, round(1 - page.cut, 4))
        if page.crop:
            left, top, right, bottom = page.crop
            draft.put("crops", page.name, [round(1 - right, 4), top, round(1 - left, 4), bottom])
