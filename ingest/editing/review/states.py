"""What editorial.toml says of each page now, laid over what the last build found out about it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import editorial
from ingest.affine import Box
from ingest.files import fingerprint
from ingest.report.html.leaves import Leaf

FIELDS = {"pins": "pin", "skews": "skew", "cuts": "cut", "crops": "crop"}
"""For each table of editorial.toml, the field of a page that it sets."""

_TURNS = {0: "as scanned", 90: "turned right", 180: "turned over", 270: "turned left"}


@dataclass(frozen=True, slots=True)
class PageState:
    """A page as the browser gets it."""

    document: str
    title: str
    number: int
    name: str
    source: str
    picture: str
    seen: str
    """An edit of this page sends it back, to say which state it was made against."""
    turn: int
    pinned: bool
    note: str | None
    """None unless it has a pin of its own."""
    dissents: bool
    reason: str
    excluded: bool
    mirror: bool
    invert: bool
    skew: float
    cut: float | Literal[False] | None
    gutter: float | None
    crop: Box | Literal[False] | None
    shown: Box
    """What the site shows of its frame."""
    outdated: dict[str, object]
    """By table, the values that were written for an earlier scan."""


def in_force(document: editorial.Document, leaves: Sequence[Leaf], text: str) -> editorial.Document:
    """Without the entries that the build found outdated by a rescan, unless `text` renews them."""
    pages = list(document.pages)
    outdated = {leaf.page.name: leaf.page.outdated for leaf in leaves}
    for at, page in enumerate(pages):
        for old in outdated.get(page.name, ()):
            if getattr(page, FIELDS[old.kind]) == old.value and old.remark not in text:
                pages[at] = replace(pages[at], **{FIELDS[old.kind]: None})  # type: ignore[arg-type]
    return replace(document, pages=tuple(pages))


def picture_of(document: editorial.Document, page: editorial.Page) -> str:
    return f"{document.matcher.places[page.number - 1][0].digest}-{page.index}"


def seen_page(document: editorial.Document, page: editorial.Page) -> str:
    """Not its number, so that a scan inserted before it is no clash."""
    return fingerprint(picture_of(document, page), replace(page, number=0), document.publish)[:16]


def seen_document(document: editorial.Document) -> str:
    """Not its pages' pins, which an answer for the whole leaves alone."""
    pages = [(picture_of(document, page), page.mirror, page.invert) for page in document.pages]
    return fingerprint(pages, document.turn, document.mirror, document.invert)[:16]


def described(page: editorial.Page) -> str:
    """As the end of "It is now …"."""
    if page.excluded:
        return "left out"
    words = ["not pinned" if page.pin is None else f"pinned {_TURNS[page.pin]}"]
    others = {
        "mirrored": page.mirror,
        "inverted": page.invert,
        "cut": page.cut,
        "cropped": page.crop,
    }
    return " and ".join(words + [word for word, is_so in others.items() if is_so])


def page_states(
    document: editorial.Document, leaves: Sequence[Leaf], notes: Mapping[int, str]
) -> Iterator[PageState]:
    """Of the pages that have a picture. `document` is as `in_force` gives it."""
    by_name = {leaf.page.name: leaf for leaf in leaves}
    for page in document.pages if document.publish else ():
        if not (leaf := by_name.get(page.name)):
            continue
        built, reason = leaf.page, leaf.page.reason
        if page.excluded or page.pin is not None or built.basis == "pin":
            reason = described(page)
        yield PageState(
            document=document.id,
            title=document.title or document.id,
            number=page.number,
            name=page.name,
            source=built.source,
            picture=picture_of(document, page),
            seen=seen_page(document, page),
            turn=built.turn if page.pin is None else page.pin,
            pinned=page.pin is not None,
            note=notes.get(page.number),
            dissents=built.dissents,
            reason=reason,
            excluded=page.excluded,
            mirror=page.mirror,
            invert=page.invert,
            skew=built.skew if page.skew is None else page.skew,
            cut=page.cut,
            gutter=built.gutter,
            crop=page.crop,
            shown=leaf.shown,
            outdated={old.kind: old.value for old in built.outdated},
        )
