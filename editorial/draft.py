"""Changes to one document's pins and settings, gathered and then saved in one step."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, filterfalse, product
from pathlib import Path
from typing import Literal

from editorial import rewriting, values
from editorial.claims import kind_of
from editorial.documents import Document
from editorial.entries import Entries
from editorial.errors import Mistake
from editorial.folders import instructions
from editorial.loading import load
from editorial.lock import Lock, confirmation
from editorial.pages import Scan, Selection, fold
from editorial.saving import Edit
from editorial.settings import PAGE_TABLES, Entry, check
from editorial.source import Source
from editorial.statements import statements

MODEL_LABEL = "model-labelled"
"""How the comment on a model's pin begins."""

_MODEL_COMMENT = rf"{MODEL_LABEL} by [^\s;]+"
_BY_A_TOOL = re.compile(rf"{_MODEL_COMMENT}|checked [0-9a-f]{{8}}")


class Draft:
    """`scans` is what `resolve` takes. Pages are named as in editorial.toml."""

    def __init__(self, path: Path, scans: Mapping[str, Sequence[Scan]], document: str) -> None:
        self._editorial = load(path)
        self._before = self._editorial.source
        self._scans = scans
        self._entries = Entries.of_document(self._editorial, scans, document)
        self.document_id, self._matcher = self._entries.matcher.document, self._entries.matcher

    @property
    def text(self) -> str:
        return self._editorial.source.text

    def document(self) -> Document:
        """The document with the changes so far."""
        own = instructions(self._editorial, self._scans)[self.document_id]
        return own.applied(self._editorial, self.document_id, self._scans[self.document_id])

    def numbers(self, pages: str) -> Sequence[int]:
        return self._entries.select(pages).numbers

    def range_name(self, numbers: Sequence[int]) -> str:
        return self._matcher.range_name(numbers)

    def pin(self, pages: str, turn: object, why: str = "") -> list[int]:
        """Pin a page or a range. A range takes its pages out of any older range.

        Returns the numbers of the pages in it that keep another turn, by a pin of their own.
        """
        degrees, numbers = values.turn(turn), self.numbers(pages)
        self.put("pins", pages, degrees, why)
        own = (
            theirs.numbers
            for entry, theirs in self._entries.selections("pins")
            if not theirs.is_range and entry.value != degrees
        )
        return sorted(set(numbers).intersection(chain.from_iterable(own)))

    def unpin(self, pages: str) -> bool:
        return self.remove("pins", pages)

    def remove(self, kind: str, pages: str) -> bool:
        """Remove the entry for just these pages, and say whether there was one."""
        try:
            doomed = self._entries.same(kind, pages)
        except Mistake:  # It may be a pin whose scan has gone.
            doomed = [entry for entry in self._entries.of(kind) if fold(entry.pages) == fold(pages)]
            if not doomed:
                raise
        for entry in doomed:
            self._set(rewriting.remove(self._without_model_comment(entry), entry.keys))
        return bool(doomed)

    def release(self, run: Sequence[int]) -> None:
        """Take consecutive pages, or every other one, out of all pins and ranges."""
        for entry, theirs in list(self._entries.selections("pins")):
            self._trim(entry, theirs, set(run))

    def notes(self) -> dict[int, str]:
        """For each page with a pin of its own, what a person wrote beside that."""
        lines = {each.keys: each for each in statements(self._text) if each.key}
        notes = {}
        for entry, theirs in self._entries.selections("pins"):
            if theirs.numbers and not theirs.is_range:
                remarks = rewriting.remarks(lines, entry.keys)
                notes[theirs.numbers[0]] = "; ".join(filterfalse(_BY_A_TOOL.fullmatch, remarks))
        return notes

    def drop_note(self, page: str, note: str) -> None:
        for entry, part in product(self._entries.same("pins", page), note.split("; ")):
            self._set(rewriting.drop_remark(self._text, entry.keys, re.escape(part)))

    def set_turn(self, turn: object, why: str = "") -> None:
        self._set(rewriting.put(self._text, self._entries.keys("turn"), values.turn(turn), why))

    def flip(self, setting: str, pages: bool | list[str]) -> None:
        self._set(rewriting.put(self._text, self._entries.keys(setting), pages))

    def enlist(self, kind: Literal["keep", "exclude"], page: str) -> None:
        if not self._entries.same(kind, page):
            name = self._entries.name(page)
            self._set(rewriting.change_list(self._text, self._entries.keys(kind), [name]))

    def include(self, page: str) -> None:
        """Take a page out of `exclude`, if that names it alone."""
        for entry in self._entries.same("exclude", page):
            typed = self._editorial.source.parse()["documents"][entry.keys[1]]["exclude"]
            items = typed if isinstance(typed, list) else [typed]
            own = [i for i in items if not isinstance(i, list) and values.name(i) == entry.pages]
            self._set(rewriting.change_list(self._text, entry.keys, [], own))

    def save(self) -> Edit:
        edit = Edit(self._before.path, self._before.text, self._editorial.source.text)
        edit.apply()
        return edit

    def put(self, kind: str, pages: str, value: object, why: str = "") -> None:
        """Set an entry among the pins, skews, cuts or crops."""
        PAGE_TABLES[kind](value)
        selection, same = self._entries.select(pages), self._entries.same(kind, pages)
        why = "; ".join(filter(None, [why, *self._confirmations(kind, selection.numbers)]))
        if selection.is_range:
            for entry, theirs in list(self._entries.selections(kind)):
                if theirs.is_range and entry not in same and entry.value != value:
                    self._trim(entry, theirs, set(selection.numbers))
        for entry in same:
            self._set(rewriting.put(self._without_model_comment(entry), entry.keys, value, why))
        if not same:
            keys = (*self._entries.keys(kind), self._entries.name(pages))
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
        self._set(rewriting.remove(self._without_model_comment(entry), entry.keys))
        before = [number for number in numbers if number < lost[0]]
        between = [n for n in numbers if lost[0] < n < lost[-1] and n not in taken]
        after = [number for number in numbers if number > lost[-1]]
        for rest in filter(None, (before, between, after)):
            keys = (*entry.keys[:3], self._matcher.range_name(rest, by_number=held.by_number))
            self._set(rewriting.put(self._text, keys, entry.value))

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
        self._entries = replace(self._entries, editorial=self._editorial)
