"""A document and its pages, with everything that editorial.toml says of them applied."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from editorial.claims import Claim, claims_of
from editorial.errors import Mistake
from editorial.labels import LabelRun
from editorial.pages import Match, Matcher, Scan
from editorial.settings import FLIPS, METADATA, PAGE_TABLES, Entry
from editorial.source import Source
from editorial.values import Box, Turn, shown

Direction = Literal["ltr", "rtl"]


@dataclass(frozen=True, slots=True)
class Outdated:
    """A pin, skew, cut or crop that was written for an earlier scan, and is not applied."""

    kind: str
    value: float | Box | Literal[False]
    remark: str
    """The comment that says it is meant for the present scan."""


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    scan: str
    index: int
    """From 0, within the scan's file."""
    name: str
    """What a pin should call it: its file name where it has one, or else its number."""
    excluded: bool
    pin: Turn | None
    """Its own pin, else a range's, else the document's `turn`."""
    skew: float | None
    """Degrees, positive when the upright page's lines fall to the right."""
    cut: float | Literal[False] | None
    """The gutter as a fraction of the upright width, or False to leave the page whole."""
    crop: Box | Literal[False] | None
    """What to keep of the upright page, or False to keep all of it."""
    keep: bool
    """It is exempt from `drop_blank`."""
    mirror: bool
    invert: bool
    outdated: tuple[Outdated, ...] = ()
    has_older_text: bool = False
    """Its text says where its lines lay in a scan that this one has replaced."""


@dataclass(frozen=True, slots=True)
class Part:
    """One item within a document, such as a letter on a reel."""

    title: str
    numbers: tuple[int, ...]
    metadata: dict[str, str]
    fields: dict[str, str]


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    pages: tuple[Page, ...]
    """In number order, with the excluded ones."""
    claims: tuple[Claim, ...]
    """What editorial.toml says of particular pages. Of two that disagree, the later one holds."""
    matcher: Matcher = field(repr=False, compare=False)
    metadata: dict[str, str]
    """Every field of `METADATA`, empty where it is not set."""
    fields: dict[str, str] = field(default_factory=dict)
    """Further columns of the handlist."""
    exclude: Sequence[str] = ()
    """As it is typed in editorial.toml."""
    parts: tuple[Part, ...] = ()
    labels: Sequence[LabelRun] = ()
    slugs: tuple[str, ...] = ()
    """The address that an editor gave it, and then any that it had before."""
    collection: str = ""
    """The titles, or else the names, of the folders that hold it."""
    title: str = ""
    turn: Turn | None = None
    writing: Literal["horizontal", "vertical"] = "horizontal"
    reading: Direction = "ltr"
    publish: bool = True
    transcript: str | Literal[False] | None = None
    """False publishes no text at all."""
    deskew: bool = False
    split: bool = False
    crop: bool = False
    drop_blank: bool = False
    mirror: bool | None = None
    invert: bool | None = None
    """None until an editor has said. False also where only the pages of a list are treated."""
    cover: int | None = None
    """The number of the page that an editor chose to stand for it."""

    def find(self, text: str) -> Match | None:
        """The page that "12" or "0012.jpg" names. Raises EditorialError if it could be two."""
        return self.matcher.find(text)


def assemble(
    source: Source,
    document_id: str,
    scans: Sequence[Scan],
    settings: Mapping[str, Any],
    entries: Sequence[Entry],
    withholding: Sequence[str],
) -> Document:
    matcher, claims = number_pages(source, document_id, scans, entries)
    every_page = range(1, len(matcher.places) + 1)
    claims += (Claim(label, every_page) for label in withholding)
    if settings.get("turn") is not None:
        claims += claims_of("pins", "(turn)", every_page, False, settings["turn"])
    singles: list[Claim] = []
    labels: list[tuple[bool, LabelRun]] = []
    said: defaultdict[tuple[str, bool], dict[int, Entry]] = defaultdict(dict)
    for entry in (entry for entry in entries if entry.kind != "order"):
        with source.at(entry.keys, entry.pages):
            selection = matcher.select(entry.pages, withholds=entry.kind == "exclude")
            equals = said[entry.kind, selection.is_range]
            for number in selection.numbers:
                rival = equals.setdefault(number, entry)
                if rival.value != entry.value and entry.kind in PAGE_TABLES:
                    raise Mistake(
                        f'"{entry.pages}" gives page {number} {shown(entry.value)}, but '
                        f'"{rival.pages}" on line {source.line(rival.keys)} gives it '
                        f"{shown(rival.value)}. Change or remove one of them."
                    )
        if entry.kind == "labels":
            labels.append((not selection.is_range, LabelRun(selection.numbers, entry.value)))
        (claims if selection.is_range else singles).extend(
            claims_of(entry.kind, entry.pages, selection.numbers, selection.by_number, entry.value)
        )

    pins, skews, cuts, crops, excluded, kept, mirrored, inverted, covers = (
        {n: entry.value for n, entry in (said[kind, True] | said[kind, False]).items()}
        for kind in ("pins", "skews", "cuts", "crops", "exclude", "keep", *FLIPS, "cover")
    )
    with source.at(next((entry.keys for entry in entries if entry.kind == "cover"), ())):
        if len(covers) > 1:
            raise Mistake(f"cover names {len(covers)} pages. Name one.")
        if covers.keys() & excluded.keys():
            raise Mistake("cover names a page that is excluded. Name one that is published.")
    pages = tuple(
        Page(
            number=number,
            scan=scan.name,
            index=index,
            name=matcher.pin_name(number),
            excluded=number in excluded,
            pin=pins.get(number, settings.get("turn")),
            skew=skews.get(number),
            cut=cuts.get(number),
            crop=crops.get(number),
            keep=number in kept or number in covers,
            mirror=settings.get("mirror") or number in mirrored,
            invert=settings.get("invert") or number in inverted,
        )
        for number, (scan, index) in enumerate(matcher.places, 1)
    )
    metadata = {name: settings.get(name, "") for name in METADATA}
    others = {name: value for name, value in settings.items() if name not in metadata}
    others["cover"] = next(iter(covers), None)
    others["exclude"] = [entry.pages for entry in entries if entry.kind == "exclude"]
    others["labels"] = [run for _, run in sorted(labels, key=lambda label: label[0])]
    return Document(document_id, pages, (*claims, *singles), matcher, metadata, **others)


def number_pages(
    source: Source, document_id: str, scans: Sequence[Scan], entries: Sequence[Entry]
) -> tuple[Matcher, list[Claim]]:
    """The pages in their `order`, and what that claims.

    Each listed run stands together, where the earliest of its pages sorted.
    """
    natural = Matcher(document_id, [(scan, index) for scan in scans for index in range(scan.pages)])
    if not (order := [entry for entry in entries if entry.kind == "order"]):
        return natural, []
    runs: defaultdict[int, list[int]] = defaultdict(list)
    listed: set[int] = set()
    claims: list[Claim] = []
    for entry in order:
        with source.at(entry.keys, entry.pages):
            selection = natural.select(entry.pages)
            for number in selection.numbers:
                if number in listed:
                    raise Mistake(f'"{entry.pages}" repeats a page of order. List each page once.')
                listed.add(number)
            runs[entry.value] += selection.numbers
            claims += claims_of("order", entry.pages, selection.numbers, selection.by_number)
    with source.at(order[0].keys):
        if len(order) == len(listed) == 1 < len(natural.places):
            raise Mistake("order lists one page alone. Add the page that it comes before or after.")
    starts = {min(run): run for run in runs.values() if run}
    sequence = [
        number
        for place in range(1, len(natural.places) + 1)
        for number in (starts.get(place, ()) if place in listed else (place,))
    ]
    new = {old: number for number, old in enumerate(sequence, 1)}
    claims = [replace(claim, numbers=[new[old] for old in claim.numbers]) for claim in claims]
    return Matcher(natural.document, [natural.places[number - 1] for number in sequence]), claims
