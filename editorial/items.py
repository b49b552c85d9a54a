"""Matches the rows of the handlist to documents, and its parts to their pages."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from editorial.claims import BY_HANDLIST, claims_of
from editorial.documents import Document, Part
from editorial.errors import Mistake
from editorial.handlist import Handlist, Item
from editorial.names import Names
from editorial.pages import Selection
from editorial.settings import METADATA


@dataclass(frozen=True, slots=True)
class Matched:
    settings: dict[str, dict[str, Any]]
    """By document or folder. They have `publish` only where it is false."""
    parts: dict[str, list[Item]]
    unmatched: list[str]
    """Why each of the other rows is not used."""


def match_items(handlist: Handlist | None, names: Names) -> Matched:
    found = Matched(defaultdict(dict), defaultdict(list), [])
    for item in handlist.items if handlist else ():
        assert handlist
        with handlist.at(item.place):
            try:
                name = _name(item, names)
            except Mistake as mistake:
                if item.withholds:
                    raise Mistake(f"{mistake} The row would withhold nothing as it is.") from None
                found.unmatched.append(f"{item.place} is not used: {mistake}")
                continue
            if item.pages:
                found.parts[name].append(item)
            else:
                _merge(found.settings[name], item, name)
    return found


def _name(item: Item, names: Names) -> str:
    if not item.document:
        raise Mistake("it names no document. Write a document's id in each row.")
    try:
        name = names.find(item.document)
    except Mistake:
        if not item.document.lower().endswith(".pdf"):
            raise
        name = names.find(item.document[: -len(".pdf")])
    if item.pages and name not in names.documents:
        raise Mistake(f'"{name}" is a folder with no pages of its own. Name a document in it.')
    return name


def _merge(settings: dict[str, Any], item: Item, name: str) -> None:
    fields = settings.setdefault("fields", {}) if item.fields else {}
    for known, said in ((settings, item.settings), (fields, item.fields)):
        for key, text in said.items():
            if known.setdefault(key, text) != text:
                raise Mistake(
                    f'an earlier row gives "{name}" another {key}. Keep one of the two or, if '
                    "this row is about some of its pages, give those in a column headed pages."
                )
    if item.withholds:
        settings["publish"] = False


def with_parts(document: Document, handlist: Handlist, items: Sequence[Item]) -> Document:
    """A part that is withheld excludes its pages, and nothing else of it is passed on."""
    parts, claims, withheld = [], list(document.claims), set()
    for item in items:
        with handlist.at(item.place):
            selections = _selections(document, item)
        numbers = sorted({number for each in selections.values() for number in each.numbers})
        for typed, each in selections.items():
            kind = "exclude" if item.withholds else "part"
            own = claims_of(kind, typed, each.numbers, each.by_number)
            claims += (replace(claim, label=claim.label + BY_HANDLIST) for claim in own)
        if item.withholds:
            withheld.update(numbers)
        elif numbers:
            metadata = {name: item.settings.get(name, "") for name in METADATA}
            title = item.settings.get("title", item.pages)
            parts.append(Part(title, tuple(numbers), metadata, item.fields))
    pages = (replace(p, excluded=True) if p.number in withheld else p for p in document.pages)
    parts.sort(key=lambda part: part.numbers[0])
    return replace(document, pages=tuple(pages), claims=tuple(claims), parts=tuple(parts))


def _selections(document: Document, item: Item) -> dict[str, Selection]:
    """A cell may list several pages or ranges, unless it is one scan's name."""
    pages, select = item.pages, partial(document.matcher.select, withholds=item.withholds)
    with suppress(Mistake):
        return {pages: select(pages)}
    if re.fullmatch(r"\d+[-/. ](?:[^\W\d]{3,}\.?|\d+[-/.]\d+)|[^\W\d]{3}-\d+", pages):
        raise Mistake(
            f'"{pages}" under pages looks like a range that the spreadsheet took for a date. '
            "Format the column as text, and type the pages again."
        )
    listed = filter(None, map(str.strip, re.split(r"[,;\n]", pages)))
    return {typed: select(typed) for typed in listed}
