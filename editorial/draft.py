"""Changes to one document's pins and settings, gathered and then saved in one step."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Literal

from editorial import rewriting, values
from editorial.claims import kind_of
from editorial.documents import Document, number_pages
from editorial.errors import Mistake
from editorial.folders import instructions
from editorial.loading import load
from editorial.lock import Lock, confirmation
from editorial.names import Names
from editorial.pages import Scan, Selection, fold
from editorial.saving import Edit
from editorial.settings import Entry, Table, check
from editorial.source import Source
from editorial.statements import Keys

MODEL_LABEL = "model-labelled"
"""How the comment on a model's pin begins."""

_MODEL_COMMENT = rf"{MODEL_LABEL} by [^\s;]+"


class Draft:
    """`scans` is what `resolve` takes. Pages are named as in editorial.toml."""

    def __init__(self, path: Path, scans: Mapping[str, Sequence[Scan]], document: str) -> None:
        self._editorial = load(path)
        self._before = self._editorial.source
        self._scans, self._names = scans, Names(scans)
        self.document_id = self._names.find(document)
        if self.document_id not in scans:
            raise Mistake(f'"{document}" is a folder with no pages. Name a document in it.')
        self._matcher, _ = number_pages(
            self._before, self.document_id, scans[self.document_id], list(self._entries("order"))
        )

    def document(self) -> Document:
        """The document with the changes so far."""
        own = instructions(self._editorial, self._scans)[self.document_id]
        return own.applied(self._editorial, self.document_id, self._scans[self.document_id])

    def numbers(self, pages: str) -> Sequence[int]:
        return self._select(pages).numbers

    def range_name(self, numbers: Sequence[int]) -> str:
        return self._matcher.range_name(numbers)

    def pin(self, pages: str, turn: object, why: str = "") -> list[int]:
        """Pin a page or a range. A range takes its pages out of any older range.

        Returns the numbers of the pages in it that keep another turn, by a pin of their own.
        """
        degrees, numbers = values.turn(turn), self.numbers(pages)
        self._put("pins", pages, degrees, why)
        own = (
            theirs.numbers
            for entry, theirs in self._selections("pins")
            if not theirs.is_range and entry.value != degrees
        )
        return sorted(set(numbers).intersection(chain.from_iterable(own)))

    def cut(self, pages: str, cut: float | Literal[False]) -> None:
        self._put("cuts", pages, values.cut(cut), "")

    def unpin(self, pages: str) -> bool:
        """Remove the pin on just these pages, and say whether there was one."""
        try:
            doomed = self._same("pins", pages)
        except Mistake:  # It may be a pin whose scan has gone.
            doomed = [entry for entry in self._entries("pins") if fold(entry.pages) == fold(pages)]
            if not doomed:
                raise
        for entry in doomed:
            self._set(rewriting.remove(self._without_model_comment(entry), entry.keys))
        return bool(doomed)

    def set_turn(self, turn: object, why: str = "") -> None:
        self._set(rewriting.put(self._text, self._keys("turn"), values.turn(turn), why))

    def keep(self, page: str) -> None:
        keys, kept = self._keys("keep"), [entry.pages for entry in self._entries("keep")]
        name = self._name(page, self._select(page))
        if name in kept:
            return
        table = self._editorial.source.parse().get("documents", {}).get(keys[1], {})
        if isinstance(table.get("keep"), list):
            self._set(rewriting.add_item(self._text, keys, name))
        else:
            self._set(rewriting.put(self._text, keys, [*kept, name]))

    def save(self) -> Edit:
        edit = Edit(self._before.path, self._before.text, self._editorial.source.text)
        edit.apply()
        return edit

    def _put(self, kind: str, pages: str, value: object, why: str) -> None:
        selection, same = self._select(pages), self._same(kind, pages)
        why = "; ".join(filter(None, [why, *self._confirmations(kind, selection.numbers)]))
        if selection.is_range:
            for entry, theirs in list(self._selections(kind)):
                if theirs.is_range and entry not in same and entry.value != value:
                    self._trim(entry, theirs, set(selection.numbers))
        for entry in same:
            self._set(rewriting.put(self._without_model_comment(entry), entry.keys, value, why))
        if not same:
            keys = (*self._keys(kind), self._name(pages, selection))
            self._set(rewriting.put(self._text, keys, value, why))

    def _confirmations(self, kind: str, numbers: Sequence[int]) -> Iterator[str]:
        """Pinning a rescan as it was pinned before would otherwise leave the file as it is."""
        rows = Lock.read(self._before.path.with_suffix(".lock"), lenient=True).rows(
            self.document_id
        )
        outdated = {
            (row.digest, row.page)
            for row in rows
            if row.state == "rescanned" and kind_of(row.labels[0]) == kind
        }
        for scan, index in (self._matcher.places[number - 1] for number in numbers):
            if (scan.digest, index + 1) in outdated:
                yield confirmation(kind, scan.digest, index + 1)

    def _trim(self, entry: Entry, held: Selection, taken: set[int]) -> None:
        numbers = held.numbers
        if not (lost := [number for number in numbers if number in taken]):
            return
        self._set(rewriting.remove(self._text, entry.keys))
        before = [number for number in numbers if number < lost[0]]
        between = [n for n in numbers if lost[0] < n < lost[-1] and n not in taken]
        after = [number for number in numbers if number > lost[-1]]
        for rest in filter(None, (before, between, after)):
            keys = (*entry.keys[:3], self._matcher.range_name(rest, by_number=held.by_number))
            self._set(rewriting.put(self._text, keys, entry.value))

    def _select(self, pages: str) -> Selection:
        selection = self._matcher.select(values.name(pages))
        if not selection.numbers:
            raise Mistake(f'"{pages}" is in a scan that cannot be read. Mend the scan first.')
        return selection

    def _name(self, pages: str, selection: Selection) -> str:
        if not selection.is_range:
            return self._matcher.pin_name(selection.numbers[0])
        if selection.by_number:
            return self._matcher.range_name(selection.numbers, by_number=True)
        return values.name(pages)

    def _same(self, kind: str, pages: str) -> list[Entry]:
        ours = self._select(pages)
        return [
            entry
            for entry, theirs in self._selections(kind)
            if theirs.is_range == ours.is_range and list(theirs.numbers) == list(ours.numbers)
        ]

    def _selections(self, kind: str) -> Iterator[tuple[Entry, Selection]]:
        for entry in self._entries(kind):
            with suppress(Mistake):  # The build reports an entry that matches nothing.
                yield entry, self._matcher.select(entry.pages)

    def _tables(self) -> Iterator[Table]:
        for table in self._editorial.tables:
            with self._editorial.source.at(("documents", table.name)):
                name = self._names.find(table.name)
            if name == self.document_id:
                yield table

    def _entries(self, kind: str) -> Iterator[Entry]:
        return (entry for table in self._tables() for entry in table.entries if entry.kind == kind)

    def _keys(self, key: str) -> Keys:
        """Under the document's name as the editor spelt it, where `key` is if it is anywhere."""
        tables = sorted(self._tables(), key=lambda table: key not in table.settings)
        names = [entry.keys[1] for entry in self._entries(key)] + [table.name for table in tables]
        return ("documents", names[0] if names else self.document_id, key)

    def _without_model_comment(self, entry: Entry) -> str:
        """A pin that a person has set again is no longer the model's."""
        return rewriting.drop_remark(self._text, entry.keys, _MODEL_COMMENT)

    @property
    def _text(self) -> str:
        return self._editorial.source.toml

    def _set(self, toml: str) -> None:
        byte_order_mark = self._before.text.removesuffix(self._before.toml)
        changed = check(Source(self._before.path, byte_order_mark + toml))
        self._editorial = replace(changed, handlist=self._editorial.handlist)
