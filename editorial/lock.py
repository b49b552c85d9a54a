"""editorial.lock: which scan each page number in use stood for."""

import csv
import io
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from editorial.documents import Document
from editorial.errors import EditorialError
from editorial.pages import Scan, fold
from editorial.source import BOM, Source

_HEAD = (
    "# Written by `ingest build`. Commit it with editorial.toml, and do not edit it.\n"
    "# format 1\n"
    "# document, page number, scan, page in the scan, pages in the scan, content hash\n"
)
_ACCEPT = "`ingest build --accept-order`"
_SHIFTS_SHOWN = 5


class Record(NamedTuple):
    scan: str
    page: int
    pages: int
    digest: str

    def __str__(self) -> str:
        return self.scan if self.pages == 1 else f"{self.scan}#{self.page} of {self.pages} pages"


def check_lock(
    path: Path,
    documents: Mapping[str, Document],
    also_used: Mapping[str, Collection[int]],
    *,
    accept: bool,
) -> str | None:
    """The lock's new text, or None if there is no lock and nothing to record. Writes nothing.

    Raises EditorialError if a number in use now lands on another scan, unless `accept` is set.
    """
    try:
        recorded = _read(path)
    except EditorialError:
        if not accept:
            raise
        recorded = {}
    records: dict[str, dict[int, Record]] = {}
    shifts = []
    for name, document in documents.items():
        old, places = recorded.get(name, {}), document.matcher.places
        if not document.publish:  # It is checked when it comes back.
            records[name] = old
            continue
        in_doubt = any(scan.failed for scan, _ in places)
        records[name] = {n: old[n] for n in old if n > len(places) and in_doubt}
        digests = {scan.digest for scan, _ in places if scan.digest}
        for number in sorted(document.numbers_used.union(also_used.get(name, ()))):
            if number > len(places):
                continue
            scan, index = places[number - 1]
            was, now = old.get(number), Record(scan.name, index + 1, scan.pages, scan.digest)
            if was and not _is_same_page(was, scan, index, digests):
                shifts.append(f'  page {number} of "{name}" {_describe(was, now, document)}')
            elif was and scan.failed:
                now = was
            if not (scan.count_is_open and now is not was):
                records[name][number] = now
    if shifts and not accept:
        more = [f"  and {len(shifts) - _SHIFTS_SHOWN} more"] if shifts[_SHIFTS_SHOWN:] else []
        cause = f"{path}: page numbers in pins or transcripts now land on other scans."
        remedy = f"Correct the numbers, or write file names. If they are right, run {_ACCEPT}."
        raise EditorialError("\n".join([cause, *shifts[:_SHIFTS_SHOWN], *more, remedy]))
    return _write(records) if any(records.values()) or path.exists() else None


def _is_same_page(was: Record, scan: Scan, index: int, digests: Collection[str]) -> bool:
    same_name = fold(was.scan) in map(fold, (scan.name, *scan.aliases))
    still_here = was.digest in digests
    if still_here and was.digest != scan.digest:
        return False
    if scan.failed and same_name:
        return True
    return (was.page, was.pages) == (index + 1, scan.pages) and (same_name or still_here)


def _describe(was: Record, now: Record, document: Document) -> str:
    if str(was) != str(now):
        return f"was {was}, and is now {now}"
    renamed = next(scan.name for scan, _ in document.matcher.places if scan.digest == was.digest)
    return f"was the scan that is now named {renamed}, and is now {now}"


def _read(path: Path) -> dict[str, dict[int, Record]]:
    recorded: dict[str, dict[int, Record]] = {}
    lines = io.StringIO(Source.read(path).text.removeprefix(BOM), newline="")
    rows = csv.reader(lines, csv.excel_tab)
    row: list[str] = []
    try:
        for row in rows:
            if len(row) == 1 and row[0].startswith("#"):
                if row[0].startswith("# format") and row[0].strip() != "# format 1":
                    raise EditorialError(f"{path} is from a newer archive-ingest. Upgrade it.")
            elif row:
                name, number, scan, page, pages, digest = row
                record = Record(scan, int(page), int(pages), digest)
                recorded.setdefault(name, {})[int(number)] = record
    except (ValueError, csv.Error):
        cause = "has a merge conflict" if "".join(row).startswith("<<<<<<<") else "is damaged"
        raise EditorialError(
            f"{path}, line {rows.line_num}: the lock {cause}. Restore one version of it, or check "
            f"the page numbers in pins and transcripts and run {_ACCEPT}."
        ) from None
    return recorded


def _write(records: Mapping[str, Mapping[int, Record]]) -> str:
    text = io.StringIO()
    csv.writer(text, csv.excel_tab, lineterminator="\n").writerows(
        (name, number, *record)
        for name in sorted(records)
        for number, record in sorted(records[name].items())
    )
    return _HEAD + text.getvalue()
