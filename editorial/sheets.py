"""Reads a CSV file or an Excel workbook as rows of text, the way its author saw them."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from editorial.errors import EditorialError
from editorial.source import Source

LARGEST_MB = 100
"""Of text, once unzipped. A row of a handlist is about 0.001 MB."""

Sheets = dict[str, list[list[str]]]
"""Each sheet's rows by its name, which is empty in a CSV file."""

_NOT_SHOWN = re.compile(r'\[[^\]]*\]|;.*|[\\"]')
_PART_OF_A_DATE = re.compile(r"y+|m+|d+", re.IGNORECASE)
_DEPENDS_ON_THE_COUNTRY = "mm-dd-yy"
"""How openpyxl names Excel's short date, which each computer shows in its own way."""


def read_sheets(path: Path) -> Sheets:
    try:
        is_workbook = zipfile.is_zipfile(path)
        if _size(path, is_workbook) > LARGEST_MB * 1e6:
            raise EditorialError(
                f"{path} holds over {LARGEST_MB} MB. Save only the handlist in it."
            )
        return _workbook(path) if is_workbook else {"": _csv(path)}
    except OSError as error:
        raise EditorialError(f"{path} cannot be read: {error.strerror}.") from None


def _size(path: Path, is_workbook: bool) -> int:
    if not is_workbook:
        return path.stat().st_size
    with zipfile.ZipFile(path) as parts:
        return sum(part.file_size for part in parts.infolist() if part.filename.endswith(".xml"))


def _csv(path: Path) -> list[list[str]]:
    if path.suffix.lower() != ".csv":
        raise _not_a_workbook(path)
    text = Source.read(path).toml
    # Any other cell may hold commas or semicolons of its own.
    header = re.search(r'(?im)(?:^|([,;\t]))[ "\xa0]*document[ "\xa0:?*]*(?:([,;\t])|\r?$)', text)
    separator = (header[2] or header[1] or ",") if header else ","
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise EditorialError(
            f"{path}, row {len(rows) + 1}: a quotation mark is out of place ({error}). "
            "Save the file from a spreadsheet program, which puts them right."
        ) from None
    return rows


def _workbook(path: Path) -> Sheets:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, data_only=True, keep_links=False)
    except Exception:  # It raises whatever its XML and ZIP readers do.
        raise _not_a_workbook(path) from None
    sheets: Sheets = {}
    for sheet in book.worksheets:
        # Not `iter_rows`, which would fill in a million rows for one stray cell.
        filled = {at: c for at, c in sheet._cells.items() if c.value is not None}
        rows = sheets[sheet.title] = [[] for _ in range(max(filled, default=(0,))[0])]
        texts = {at: _as_shown(cell.value, cell.number_format) for at, cell in filled.items()}
        for span in sheet.merged_cells.ranges:  # One "no" may stand beside several rows.
            if text := texts.get((span.min_row, span.min_col)):
                last = min(span.max_row, len(rows))
                texts |= {(row, span.min_col): text for row in range(span.min_row, last + 1)}
        for (row, column), text in sorted(texts.items()):
            rows[row - 1] += [*[""] * (column - 1 - len(rows[row - 1])), text]
    return sheets


def _not_a_workbook(path: Path) -> EditorialError:
    return EditorialError(
        f"{path} is damaged, has a password, or is not an Excel workbook. "
        "Save it as .xlsx or as CSV in UTF-8, without a password."
    )


def _as_shown(value: object, style: str) -> str:
    style = _NOT_SHOWN.sub("", style)
    if isinstance(value, datetime.date):
        return "".join(_date(value, style)).strip()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if digits := re.fullmatch(r"(0+)(?:\.(0+))?", style):
        return f"{value:0{len(style)}.{len(digits[2] or '')}f}"
    return f"{value:.15g}"


def _date(day: datetime.date, style: str) -> Iterator[str]:
    """With the year in full, since an archive spans centuries, and without a time of day."""
    style = re.split(r"T?h", style, flags=re.IGNORECASE)[0]
    if style == _DEPENDS_ON_THE_COUNTRY or "y" not in style.lower():
        style = "yyyy-mm-dd"
    at = 0
    for part in _PART_OF_A_DATE.finditer(style):
        letter, width = part[0][0].lower(), len(part[0])
        yield style[at : part.start()]
        if letter == "y":
            yield str(day.year)
        elif width > 2:
            yield day.strftime({"m": ("%b", "%B"), "d": ("%a", "%A")}[letter][width > 3])
        else:
            yield f"{day.month if letter == 'm' else day.day:0{width}}"
        at = part.end()
    yield style[at:]
