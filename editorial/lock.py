"""The file editorial.lock: which picture each entry and marker was written about."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import xxhash

from editorial.claims import BY_HANDLIST, PUBLISH_FALSE, WITHHOLDING, kind_of
from editorial.errors import EditorialError
from editorial.source import BOM, Source
from editorial.values import PLAIN_NAME

ACCEPT = "`ingest build --accept-order`"
BY_NUMBER = "number"
"""The kind of a claim from format 1, which did not say who used a page's number."""

_HEAD = (
    "# Written by `ingest build`. Commit it with editorial.toml, and do not edit it.\n"
    "# format 2\n"
    "# scan, page in the scan, pages in the scan, what names it, state, content hash, likeness\n"
)
_DOCUMENT = "\ndocument "


class Row(NamedTuple):
    """One picture."""

    scan: str
    page: int
    """From 1, within the scan's file."""
    pages: int
    labels: tuple[str, ...]
    """Of the claims that name it."""
    state: Literal["", "gone", "rescanned"]
    """A withheld picture that is "gone" is still looked for. A "rescanned" one has outdated its
    pins or its text, and keeps the likeness of the scan that they were written for."""
    digest: str
    likeness: str

    def __str__(self) -> str:
        return self.scan if self.pages == 1 else f"{self.scan}#{self.page} of {self.pages} pages"


_ROW = msgspec.json.Decoder(Row)
_SLUGS = re.compile(r"\A(?:slug [a-z0-9_-]+\n)+")
_LIKENESS = re.compile(r"(\w+\.[A-Za-z0-9+/]{171}=)?")


@dataclass(frozen=True, slots=True)
class Lock:
    path: Path
    sections: Mapping[str, str]
    """Each document's rows as text, so that only those of a changed document are parsed."""
    is_current: bool = True
    """False if the file has to be written even when no section changes."""
    lenient: bool = False
    """What is damaged counts as not recorded."""

    @classmethod
    def read(cls, path: Path, *, lenient: bool = False) -> "Lock":
        text = Source.read(path).text.removeprefix(BOM)
        version = re.search(r"^# format (\d+)", text[:1000], re.MULTILINE)
        if version and int(version[1]) > 2:
            raise EditorialError(f"{path} is from a newer archive-ingest. Upgrade it.")
        try:
            if version and version[1] == "1":
                return cls(path, _from_format_1(path, text), False, lenient)
            sections = _split(path, text.replace("\r\n", "\n") if "\r" in text else text)
            return cls(path, sections, lenient=lenient)
        except EditorialError:
            if not lenient:
                raise
            return cls(path, {}, False, lenient)

    def rows(self, document: str) -> list[Row]:
        rows = []
        for line in filter(None, _SLUGS.sub("", self.sections.get(document, ""), 1).split("\n")):
            try:
                rows.append(_row(line))
            except ValueError:
                if not self.lenient:
                    raise _damaged(self.path, line) from None
        return rows

    def slugs(self, document: str) -> list[str]:
        """Every address that an editor has given it. They stand before its rows."""
        found = _SLUGS.match(self.sections.get(document, ""))
        return found[0].split()[1::2] if found else []

    def withholding(self, *, by_handlist: bool) -> list[str]:
        """The documents of which the handlist, or else editorial.toml, withheld something."""
        signs = [BY_HANDLIST] if by_handlist else [f'"{kind} ' for kind in WITHHOLDING]
        return [
            name
            for name, text in self.sections.items()
            if any(sign in text for sign in signs)
            and any(
                kind_of(label) in WITHHOLDING and label.endswith(BY_HANDLIST) == by_handlist
                for row in self.rows(name)
                for label in row.labels
            )
        ]

    def was_published(self, document: str) -> bool:
        rows = self.rows(document)
        return not any(label.startswith(PUBLISH_FALSE) for row in rows for label in row.labels)

    def replacing(self, sections: Mapping[str, str]) -> bytes | None:
        """The file with these sections replaced. None if it is right as it is."""
        if self.is_current and all(self.sections.get(n, "") == new for n, new in sections.items()):
            return None
        merged = sorted({**self.sections, **sections}.items())
        parts = (f"{_DOCUMENT}{json.dumps(n, ensure_ascii=False)}\n{s}" for n, s in merged if s)
        return b"".join(part.encode() for part in chain([_HEAD], parts))


def section(rows: Iterable[Row], slugs: Iterable[str] = ()) -> str:
    plain = (slug for slug in sorted(slugs) if re.fullmatch(PLAIN_NAME, slug))
    return (
        "".join(f"slug {slug}\n" for slug in plain)
        + msgspec.json.Encoder().encode_lines(rows).decode()
    )


def confirmation(kind: str, digest: str, page: int) -> str:
    """The words which, in a comment of editorial.toml, say that a pin is meant for this rescan."""
    return f"checked {xxhash.xxh32_hexdigest(f'{kind} {digest} {page}'.encode())}"


def _row(line: str) -> Row:
    row = _ROW.decode(line)
    if not _LIKENESS.fullmatch(row.likeness):
        raise ValueError(line)
    return row


def _split(path: Path, text: str) -> dict[str, str]:
    head, *parts = text.split(_DOCUMENT)
    for line in head.split("\n"):
        if line and not line.startswith("#"):
            raise _damaged(path, line)
    sections: dict[str, str] = {}
    for part in parts:
        name, _, rows = part.partition("\n")
        try:
            document = msgspec.json.decode(name, type=str)
        except ValueError:
            raise _damaged(path, name) from None
        sections[document] = sections.get(document, "") + rows
    return sections


def _from_format_1(path: Path, text: str) -> dict[str, str]:
    """Its columns: document, page number, scan, page in the scan, pages in the scan, hash."""
    documents: dict[str, list[Row]] = {}
    cells: list[str] = []
    try:
        for cells in csv.reader(io.StringIO(text, newline=""), csv.excel_tab):
            if cells and not (len(cells) == 1 and cells[0].startswith("#")):
                name, number, scan, page, pages, digest = cells
                labels = (f"{BY_NUMBER} {int(number)}",)
                row = Row(scan, int(page), int(pages), labels, "", digest, "")
                documents.setdefault(name, []).append(row)
    except (ValueError, csv.Error):
        raise _damaged(path, "\t".join(cells)) from None
    return {name: section(rows) for name, rows in documents.items()}


def _damaged(path: Path, line: str) -> EditorialError:
    number = Source.read(path).text.partition(line or "\n")[0].count("\n") + 1
    cause = "has a merge conflict" if line.startswith(("<" * 7, "=" * 7, ">" * 7)) else "is damaged"
    return EditorialError(
        f"{path}, line {number}: the lock {cause}. Restore one version of it, or check the pages "
        f"that editorial.toml and the transcripts name, and run {ACCEPT}."
    )
