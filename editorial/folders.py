"""Matches the tables of editorial.toml to documents and folders, and passes settings down."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from editorial.claims import PUBLISH_FALSE, withheld_by_row
from editorial.documents import Document, assemble
from editorial.errors import EditorialError, Mistake
from editorial.handlist import Item
from editorial.items import match_items, with_parts
from editorial.names import Names, folders_above
from editorial.pages import Scan
from editorial.settings import GEOMETRY, Editorial, Entry
from editorial.snippets import header

# A folder with scans of its own is a document. Its turn or date says nothing of those below it.
_PASSED_BY_DOCUMENTS = ("language", "rights")


@dataclass(frozen=True, slots=True)
class Instructions:
    """All that editorial.toml and the handlist say of one document, whatever its scans are."""

    settings: dict[str, Any]
    """Its own, and those passed down to it."""
    entries: Sequence[Entry]
    withholding: Sequence[str]
    """A claim's label for editorial.toml, and for each row of the handlist, that withholds it."""
    parts: Sequence[Item]

    def applied(self, editorial: Editorial, name: str, scans: Sequence[Scan]) -> Document:
        """`scans` come in natural order."""
        document = assemble(
            editorial.source, name, scans, self.settings, self.entries, self.withholding
        )
        if self.parts and editorial.handlist:
            return with_parts(document, editorial.handlist, self.parts)
        return document


def resolve(editorial: Editorial, documents: Mapping[str, Sequence[Scan]]) -> dict[str, Document]:
    return {
        name: own.applied(editorial, name, documents[name])
        for name, own in instructions(editorial, documents).items()
    }


def resolve_delivery(
    editorial: Editorial, documents: Mapping[str, Sequence[Scan]]
) -> dict[str, Document]:
    """For scans that may be only a part of the archive, or lack a frame. Never publish these.

    Other documents' tables are passed over, and so are the entries of one that they do not fit.
    """
    names, tables, found = Names(documents), [], {}
    for table in editorial.tables:
        with suppress(Mistake):
            names.find(table.name)
            tables.append(table)
    for name, own in instructions(
        replace(editorial, tables=tuple(tables), handlist=None), documents
    ).items():
        try:
            found[name] = own.applied(editorial, name, documents[name])
        except EditorialError:
            bare = replace(own, entries=()).applied(editorial, name, documents[name])
            found[name] = replace(
                bare, exclude=[e.pages for e in own.entries if e.kind == "exclude"]
            )
    return found


def instructions(editorial: Editorial, documents: Collection[str]) -> dict[str, Instructions]:
    names = Names(documents)
    typed, entries, spellings = _gather(editorial, names)
    listed, settings = (
        match_items(editorial.handlist, names),
        defaultdict[str, dict[str, Any]](dict),
    )
    settings |= {name: listed.settings[name] | typed[name] for name in {*listed.settings, *typed}}
    defaults = {key: getattr(editorial.build, key) for key in GEOMETRY}
    found = {}
    for document_id in documents:
        inherited = dict(defaults)
        for folder in folders_above(document_id):
            for key, value in settings[folder].items():
                if folder not in documents or key in _PASSED_BY_DOCUMENTS:
                    inherited[key] = value
            if folder not in documents and settings[folder].get("title"):
                inherited["title"] += ": " + document_id.removeprefix(folder + "/")
        guards = [*folders_above(document_id), document_id]
        if document_id.lower().endswith(".pdf"):
            guards.append(document_id[: -len(".pdf")])
            if guards[-1] in documents and document_id not in spellings:
                _check_namesake(
                    editorial, spellings.get(guards[-1], ""), settings[guards[-1]], document_id
                )
        withholding = [withheld_by_row(g) for g in guards if "publish" in listed.settings[g]]
        if not all(typed[guard].get("publish", True) for guard in guards):
            withholding.append(PUBLISH_FALSE)
        titles = (
            settings[f].get("title") or f.rpartition("/")[2] for f in folders_above(document_id)
        )
        own = inherited | settings[document_id] | {"collection": " / ".join(titles)}
        own["publish"] = not withholding
        if slug := own.pop("slug", ""):
            own["slugs"] = (slug,)
        parts = listed.parts.get(document_id, ())
        found[document_id] = Instructions(own, entries.get(document_id, ()), withholding, parts)
    return found


def unused_rows(editorial: Editorial, documents: Collection[str]) -> list[str]:
    return match_items(editorial.handlist, Names(documents)).unmatched if editorial.handlist else []


def _check_namesake(editorial: Editorial, table: str, settings: Collection[str], pdf: str) -> None:
    """A folder that gains scans takes over the id of a PDF of its name, and so its settings."""
    if any(key in settings for key in ("turn", "transcript", "rights")):
        with editorial.source.at(("documents", table)):
            raise Mistake(
                f'"{table}" is both a folder and a PDF, and this table would go to the folder. '
                f"Add a table {header(('documents', pdf))}, even an empty one, for the PDF."
            )


def _gather(
    editorial: Editorial, names: Names
) -> tuple[dict[str, dict[str, Any]], dict[str, list[Entry]], dict[str, str]]:
    """Settings, entries and the name as typed, by document or folder.

    Tables that spell one name two ways merge.
    """
    source, documents = editorial.source, names.documents
    settings: dict[str, dict[str, Any]] = defaultdict(dict)
    entries: dict[str, list[Entry]] = defaultdict(list)
    spellings = {}
    for table in editorial.tables:
        keys = ("documents", table.name)
        with source.at(keys):
            name = names.find(table.name)
        for key in (*table.settings, *(entry.kind for entry in table.entries[:1])):
            with source.at((*keys, key)):
                is_of_pages = key in ("transcript", "slug", *(e.kind for e in table.entries))
                is_passed_down = key == "transcript" and table.settings[key] is False
                if name not in documents and is_of_pages and not is_passed_down:
                    below = next(each for each in documents if each.startswith(name + "/"))
                    raise Mistake(
                        f'"{name}" is a folder with no pages of its own. '
                        f'Move "{key}" to a document in it, such as "{below}".'
                    )
                if key in settings[name] and settings[name][key] != table.settings[key]:
                    raise Mistake(f'another table for "{name}" sets {key} too. Keep one of them.')
        settings[name] |= table.settings
        entries[name] += table.entries
        spellings[name] = table.name
    return settings, entries, spellings
