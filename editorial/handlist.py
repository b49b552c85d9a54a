"""The archive's own spreadsheet: which of its columns are ours, and what each row says."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from editorial import values
from editorial.errors import EditorialError, Mistake, did_you_mean
from editorial.pages import fold
from editorial.sheets import Sheets

_YES = {"yes", "y", "true", "1", "ja", "wahr", "oui", "vrai"}
_NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux"}
"""Excel writes a tick box's value in the language of its menus."""


@dataclass(frozen=True, slots=True)
class Item:
    """One row: a document or a folder or, with `pages`, a part of a document."""

    place: str
    """Such as "row 12"."""
    document: str
    pages: str
    settings: dict[str, str]
    """Its title and metadata, without the empty cells."""
    fields: dict[str, str]
    withholds: bool


@dataclass(frozen=True, slots=True)
class Handlist:
    path: Path
    items: list[Item] = field(default_factory=list)
    can_withhold: bool = False
    """It has a `publish` column."""

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Give any `Mistake` raised inside the file and the row."""
        try:
            yield
        except Mistake as mistake:
            raise EditorialError(f"{self.path}, {place}: {mistake}") from None


def header_row(rows: Sequence[Sequence[str]]) -> int | None:
    """From 0. A title may stand above it."""
    return next((at for at, row in enumerate(rows) if "document" in map(_heading, row)), None)


def read_handlist(
    path: Path, sheets: Sheets, columns: Sequence[str], fields: Sequence[str]
) -> Handlist:
    """`columns` are those that are always published, and `fields` the further ones that are."""
    handlist, seen, can_withhold = Handlist(path), set(), False
    further = {_heading(name): name for name in fields if _heading(name) not in columns}
    for sheet, rows in sheets.items():
        if (top := header_row(rows)) is None:
            if sheet and _says_no(rows):
                raise EditorialError(
                    f'{path}, sheet "{sheet}": it says no under publish, but has no column headed '
                    '"document", so it would withhold nothing. Give the ids that heading.'
                )
            continue
        header = list(map(_heading, rows[top]))
        seen.update(header)
        can_withhold |= "publish" in header
        prefix = f'sheet "{sheet}", ' if len(sheets) > 1 else ""
        with handlist.at(f"{prefix}row {top + 1}"):
            for name in ("document", "pages", "publish", *columns, *further):
                if header.count(name) > 1:
                    raise Mistake(f'two columns are headed "{name}". Rename one of them.')
        for number, row in enumerate(rows[top + 1 :], top + 2):
            cells = [cell.replace("\r\n", "\n").strip() for cell in row]
            if any(cells) and list(map(_heading, cells)) != header:
                with handlist.at(place := f"{prefix}row {number}"):
                    if any(cells[len(header) :]) and not sheet:
                        raise Mistake(
                            "it has more cells than the header, so they may be in the wrong "
                            'columns. Put a cell that holds a comma or a semicolon in "quotes".'
                        )
                    own = dict(zip(header, cells, strict=False))
                    handlist.items.append(_item(place, own, columns, further))
    if not seen:
        raise EditorialError(
            f'{path} has no column headed "document", for the ids of the documents. Add one or, '
            "if this file is not the handlist, write metadata = false under [site]."
        )
    for heading in further.keys() - seen:
        remedy = did_you_mean(heading, seen, "Add the column, or take its name out.")
        raise EditorialError(
            f'{path} has no column "{further[heading]}", which fields names. {remedy}'
        )
    return Handlist(path, handlist.items, can_withhold)


def _item(
    place: str, cells: dict[str, str], columns: Sequence[str], further: dict[str, str]
) -> Item:
    if (answer := fold(cells.get("publish", ""))) and answer not in _YES | _NO:
        raise Mistake(
            f'"{cells["publish"]}" under publish is neither yes nor no. Write one of them.'
        )
    for heading, cell in cells.items():
        if heading != "publish" and fold(cell) in _NO and _resembles_publish(heading):
            raise Mistake(
                f'the column "{heading}" says "{cell}", but only a column headed "publish" '
                "withholds. Give it that heading, or one that is nothing like it."
            )
    return Item(
        place,
        values.name(" ".join(cells.get("document", "").split("\n"))),
        cells.get("pages", ""),
        {name: cells[name] for name in columns if cells.get(name)},
        {name: cells[heading] for heading, name in further.items() if cells.get(heading)},
        withholds=answer in _NO,
    )


def _says_no(rows: Sequence[Sequence[str]]) -> bool:
    columns = {at for row in rows for at, cell in enumerate(row) if _heading(cell) == "publish"}
    return any(fold(row[at].strip()) in _NO for row in rows for at in columns if at < len(row))


def _heading(cell: str) -> str:
    return re.sub(r"\s+", " ", fold(cell)).strip(" \u200b\ufeff:?*")


def _resembles_publish(heading: str) -> bool:
    return "publi" in heading or SequenceMatcher(None, heading, "publish").ratio() > 0.8
