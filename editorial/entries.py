"""Finds what editorial.toml says of one document, however an editor has spelt and placed it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from editorial import values
from editorial.documents import number_pages
from editorial.errors import Mistake
from editorial.names import Names
from editorial.pages import Matcher, Scan, Selection
from editorial.settings import Editorial, Entry, Table
from editorial.statements import Keys


@dataclass(frozen=True, slots=True)
class Entries:
    editorial: Editorial
    names: Names
    matcher: Matcher

    @classmethod
    def of_document(
        cls, editorial: Editorial, scans: Mapping[str, Sequence[Scan]], document: str
    ) -> "Entries":
        names = Names(scans)
        if (name := names.find(document)) not in scans:
            raise Mistake(f'"{document}" is a folder with no pages. Name a document in it.')
        order = list(cls(editorial, names, Matcher(name, ())).of("order"))
        return cls(editorial, names, number_pages(editorial.source, name, scans[name], order)[0])

    def of(self, kind: str) -> Iterator[Entry]:
        return (entry for table in self._tables() for entry in table.entries if entry.kind == kind)

    def selections(self, kind: str) -> Iterator[tuple[Entry, Selection]]:
        for entry in self.of(kind):
            with suppress(Mistake):  # The build reports an entry that matches nothing.
                yield entry, self.matcher.select(entry.pages)

    def same(self, kind: str, pages: str) -> list[Entry]:
        """Those that name just these pages."""
        ours = self.select(pages)
        return [
            entry
            for entry, theirs in self.selections(kind)
            if theirs.is_range == ours.is_range and list(theirs.numbers) == list(ours.numbers)
        ]

    def select(self, pages: str) -> Selection:
        selection = self.matcher.select(values.name(pages))
        if not selection.numbers:
            raise Mistake(f'"{pages}" is in a scan that cannot be read. Mend the scan first.')
        return selection

    def name(self, pages: str) -> str:
        """What a new entry should call them."""
        selection = self.select(pages)
        if not selection.is_range:
            return self.matcher.pin_name(selection.numbers[0])
        if selection.by_number:
            return self.matcher.range_name(selection.numbers, by_number=True)
        return values.name(pages)

    def keys(self, key: str) -> Keys:
        """Under the document's name as the editor spelt it, where `key` is if it is anywhere."""
        tables = sorted(self._tables(), key=lambda table: key not in table.settings)
        names = [entry.keys[1] for entry in self.of(key)] + [table.name for table in tables]
        return ("documents", names[0] if names else self.matcher.document, key)

    def _tables(self) -> Iterator[Table]:
        for table in self.editorial.tables:
            with self.editorial.source.at(("documents", table.name)):
                name = self.names.find(table.name)
            if name == self.matcher.document:
                yield table
