"""Reads editorial.toml together with the handlist that lies beside it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from editorial.errors import EditorialError, Mistake
from editorial.handlist import header_row, read_handlist
from editorial.pages import fold
from editorial.settings import METADATA, Editorial, check
from editorial.sheets import Sheets, read_sheets
from editorial.source import Source

_HANDLISTS = ("metadata.csv", "metadata.xlsx")
_LIKE_A_HANDLIST = re.compile(r"metadata\b.*\.(csv|tsv|txt|xls[xmb]?|ods|numbers)")


def load(path: Path, read: Callable[[Path], Sheets] = read_sheets) -> Editorial:
    """Without the files, everything has its default. A caller may `read` through a cache."""
    editorial = check(Source.read(path))
    if not (file := _handlist_of(editorial)):
        with editorial.source.at(("site", "fields")):
            if editorial.site.fields and editorial.site.metadata is not False:
                raise Mistake(f"fields names columns, but there is no {' or '.join(_HANDLISTS)}.")
        return editorial
    handlist = read_handlist(file, read(file), ("title", *METADATA), editorial.site.fields)
    return replace(editorial, handlist=handlist)


def stray_handlists(editorial: Editorial, among_scans: Iterable[Path]) -> list[Path]:
    """The files that seem meant as the handlist, and are not read."""
    if editorial.site.metadata is not None or editorial.handlist:
        return []
    beside = sorted(editorial.source.path.parent.iterdir())
    strays = [path for path in beside if _LIKE_A_HANDLIST.fullmatch(fold(path.name))]
    # A delivery may well have a file of this name that is about something else.
    for path in (path for path in among_scans if fold(path.name) in _HANDLISTS):
        with suppress(EditorialError):
            if any(header_row(rows) is not None for rows in read_sheets(path).values()):
                strays.append(path)
    return strays


def _handlist_of(editorial: Editorial) -> Path | None:
    folder, named = editorial.source.path.parent, editorial.site.metadata
    if named is False:
        return None
    if named:
        found = _spelt_like(folder / named, [fold(Path(named).name)])
        with editorial.source.at(("site", "metadata")):
            if not found:
                raise Mistake(f'"{named}" is not there. Give its path from the project\'s folder.')
        return folder / named if folder / named in found else found[0]
    found = _spelt_like(folder / _HANDLISTS[0], _HANDLISTS)
    if found[1:]:
        raise EditorialError(
            f"{found[0]} and {found[1].name} could each be the handlist. Take one away, or name "
            f'one under [site] in {editorial.source.path.name}: metadata = "{found[1].name}".'
        )
    return found[0] if found else None


def _spelt_like(path: Path, names: Iterable[str]) -> list[Path]:
    """A name that opens on an editor's Mac has to open on Linux too."""
    others = path.parent.iterdir() if path.parent.is_dir() else ()
    return sorted(other for other in others if fold(other.name) in names)
