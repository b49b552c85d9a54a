"""The keys of editorial.toml, checked as far as they can be without seeing the scans."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from editorial import values
from editorial.errors import Mistake, did_you_mean
from editorial.handlist import Handlist
from editorial.snippets import header
from editorial.source import Source
from editorial.statements import Keys

Readers = Mapping[str, Callable[[object], object]]

SIZES = {"large": 2400, "medium": 1200, "thumb": 300}
GEOMETRY: Readers = dict.fromkeys(("deskew", "split", "crop", "drop_blank"), values.flag)
PAGE_TABLES: Readers = {
    "pins": values.turn,
    "skews": values.skew,
    "cuts": values.cut,
    "crops": values.crop,
    "labels": values.text,
}
METADATA = ("description", "date", "shelfmark", "creator", "subject", "place", "language", "rights")
"""The fields that describe a document, in the order in which the site shows them."""
FLIPS = ("mirror", "invert")
"""Each is true or false for a whole document, or else a list of its pages."""
PAGE_LISTS = ("exclude", "keep", "order", "cover", *FLIPS)

_SITE: Readers = {
    **dict.fromkeys(("title", "description", "language"), values.text),
    **dict.fromkeys(("html", "tiles", "pdf"), values.flag),
    "base_url": values.base_url,
    "metadata": values.path_or_false,
    "fields": values.texts,
}
_BUILD: Readers = {
    "quality": values.whole(1, 100),
    "profile": values.choice("conservative", "balanced"),
    "timeout": values.seconds,
    "texts": values.name,
    **GEOMETRY,
}
_DOCUMENT: Readers = {
    **dict.fromkeys(("title", *METADATA), values.text),
    "turn": values.turn,
    "writing": values.choice("horizontal", "vertical"),
    "reading": values.choice("ltr", "rtl"),
    "publish": values.flag,
    "slug": values.slug,
    "transcript": values.path_or_false,
    **GEOMETRY,
}
_HOMES = {"[documents.NAME]": (*_DOCUMENT, *PAGE_LISTS), "[site]": _SITE, "[build]": _BUILD}
_JPEG_MAX_SIDE = 65_500


@dataclass(frozen=True, slots=True)
class Site:
    title: str = ""
    description: str = ""
    language: str = ""
    base_url: str = ""
    """Empty, or an http(s) address that ends in "/"."""
    html: bool = True
    tiles: bool = False
    pdf: bool = False
    metadata: str | Literal[False] | None = None
    """The handlist's path. None looks for the usual names, and False for nothing."""
    fields: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Build:
    sizes: dict[str, int] = field(default_factory=SIZES.copy)
    """The long side in pixels of "large", "medium" and "thumb", in that order."""
    quality: int = 82
    profile: Literal["conservative", "balanced"] = "conservative"
    timeout: float = 120.0
    """The seconds that one page may take."""
    texts: str = ""
    """An export folder, with a recogniser's files beside its pages."""
    deskew: bool = False
    split: bool = False
    crop: bool = False
    drop_blank: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of a page table such as `pins`, or an item of a page list such as `exclude`."""

    keys: Keys
    pages: str
    value: Any
    """A turn, skew, cut or crop. In a page list, the count of the item's inner list."""

    @property
    def kind(self) -> str:
        return self.keys[2]


@dataclass(frozen=True, slots=True)
class Table:
    """One [documents.NAME], with the name as typed."""

    name: str
    settings: dict[str, Any]
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class Editorial:
    source: Source
    site: Site
    build: Build
    tables: tuple[Table, ...]
    is_empty: bool
    """The file is missing, or holds at most comments."""
    accepted: dict[str, str]
    """The findings of `ingest check` that need no action, each with the code of its scans."""
    handlist: Handlist | None = None


def check(source: Source) -> Editorial:
    top = source.parse()
    _read(source, (), top, {}, others=("site", "build", "documents", "accepted"))
    site, build, documents = (_table(source, (key,), top) for key in ("site", "build", "documents"))
    return Editorial(
        source,
        Site(**_read(source, ("site",), site, _SITE)),
        Build(_sizes(source, build), **_read(source, ("build",), build, _BUILD, ("sizes",))),
        tuple(_document(source, name, documents) for name in documents),
        is_empty=not top,
        accepted=_accepted(source, _table(source, ("accepted",), top)),
    )


def _table(source: Source, keys: Keys, parent: dict[str, Any]) -> dict[str, Any]:
    table = parent.get(keys[-1], {})
    with source.at(keys):
        if not isinstance(table, dict):
            remedy = _move(keys[-1]) or f"Write {header(keys)} on a line, and its keys below."
            raise Mistake(f'"{keys[-1]}" is {values.shown(table)}, not a table. {remedy}')
    return table


def _read(
    source: Source, keys: Keys, table: dict[str, Any], readers: Readers, others: Keys = ()
) -> dict[str, Any]:
    settings = {}
    for key, value in table.items():
        with source.at((*keys, key)):
            if key in readers:
                settings[key] = readers[key](value)
            elif key not in others:
                valid = [*readers, *others]
                remedy = f"The keys here are {', '.join(valid)}."
                if keys[:1] == ("documents",) and isinstance(value, dict):
                    remedy = f'If it is part of a name, quote the whole: "{keys[1]}.{key}".'
                remedy = _move(key) or did_you_mean(key, valid, remedy)
                raise Mistake(f'the key "{key}" is unknown here. {remedy}')
    return settings


def _accepted(source: Source, table: dict[str, Any]) -> dict[str, str]:
    return _read(source, ("accepted",), table, dict.fromkeys(table, values.text))


def _move(key: str) -> str:
    homes = " or ".join(home for home, known in _HOMES.items() if key in known)
    return homes and f"Move it directly under {homes}."


def _sizes(source: Source, build: dict[str, Any]) -> dict[str, int]:
    keys, readers = ("build", "sizes"), dict.fromkeys(SIZES, values.whole(16, _JPEG_MAX_SIDE))
    typed = _read(source, keys, _table(source, keys, build), readers)
    sizes, larger = {}, _JPEG_MAX_SIDE
    for size, default in SIZES.items():
        sizes[size] = typed.get(size, min(default, larger))
        with source.at((*keys, size)):
            if sizes[size] > larger:
                raise Mistake(f"{size} exceeds {larger}. Keep large ≥ medium ≥ thumb.")
        larger = sizes[size]
    return sizes


def _document(source: Source, name: str, documents: dict[str, Any]) -> Table:
    keys = ("documents", name)
    table = _table(source, keys, documents)
    settings = _read(source, keys, table, _DOCUMENT, (*PAGE_TABLES, *PAGE_LISTS))
    entries: list[Entry] = []
    for kind in PAGE_TABLES:
        entries += _page_table(source, (*keys, kind), _table(source, (*keys, kind), table))
    for kind in PAGE_LISTS:
        items = table.get(kind, [])
        if kind in FLIPS and kind in table:
            settings[kind] = values.is_flag(items) and values.flag(items)
            items = [] if values.is_flag(items) else items
        with source.at((*keys, kind)):
            for place, item in enumerate(items if isinstance(items, list) else [items], 1):
                run, pages = (place, item) if isinstance(item, list) else (0, [item])
                entries += [Entry((*keys, kind), values.name(page), run) for page in pages]
    return Table(name, settings, tuple(entries))


def _page_table(source: Source, keys: Keys, table: dict[str, Any]) -> Iterator[Entry]:
    for key, value in table.items():
        here = (*keys, key)
        if isinstance(value, dict) and value:  # An unquoted 0012.jpg is a nested table to TOML.
            yield from _page_table(source, here, value)
            continue
        pages = ".".join(here[3:])
        with source.at(here):
            if remedy := _move(pages):
                raise Mistake(f'"{pages}" is a setting, but stands among the {keys[2]}. {remedy}')
            entry = Entry(here, values.name(pages), PAGE_TABLES[keys[2]](value))
        yield entry
