"""Matches the tables of editorial.toml to documents and folders, and passes settings down."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from editorial import values
from editorial.documents import Document, assemble
from editorial.errors import Mistake, did_you_mean
from editorial.pages import Scan, fold
from editorial.settings import GEOMETRY, Editorial, Entry
from editorial.snippets import header

# A folder with scans of its own is a document. Its turn or date says nothing of those below it.
_PASSED_BY_DOCUMENTS = ("language", "rights")


@dataclass(frozen=True, slots=True)
class Instructions:
    """All that editorial.toml says of one document, before it is matched to the scans."""

    settings: dict[str, Any]
    """Its own, and those passed down to it."""
    entries: Sequence[Entry]

    def applied(self, editorial: Editorial, document: str, scans: Sequence[Scan]) -> Document:
        """`scans` come in natural order."""
        return assemble(editorial.source, document, scans, self.settings, self.entries)


def resolve(editorial: Editorial, documents: Mapping[str, Sequence[Scan]]) -> dict[str, Document]:
    return {
        name: own.applied(editorial, name, documents[name])
        for name, own in instructions(editorial, documents).items()
    }


def instructions(editorial: Editorial, documents: Collection[str]) -> dict[str, Instructions]:
    settings, entries, spellings = _gather(editorial, documents)
    defaults = {key: getattr(editorial.build, key) for key in GEOMETRY}
    found = {}
    for document_id in documents:
        inherited = dict(defaults)
        for folder in _folders_above(document_id):
            for key, value in settings[folder].items():
                if folder not in documents or key in _PASSED_BY_DOCUMENTS:
                    inherited[key] = value
            if folder not in documents and settings[folder].get("title"):
                inherited["title"] += ": " + document_id.removeprefix(folder + "/")
        guards = [*_folders_above(document_id), document_id]
        if document_id.lower().endswith(".pdf"):
            guards.append(document_id[: -len(".pdf")])
            if guards[-1] in documents and document_id not in spellings:
                _check_namesake(
                    editorial, spellings.get(guards[-1], ""), settings[guards[-1]], document_id
                )
        publish = all(settings[guard].get("publish", True) for guard in guards)
        own = inherited | settings[document_id] | {"publish": publish}
        found[document_id] = Instructions(own, entries.get(document_id, ()))
    return found


def withheld_folders(editorial: Editorial, documents: Collection[str]) -> list[str]:
    settings = _gather(editorial, documents)[0]
    return [name for name, own in settings.items() if not own.get("publish", True)]


class Names:
    """The documents, and the folders that hold them, by whatever an editor may call them."""

    def __init__(self, documents: Collection[str]) -> None:
        self._known = {name for each in documents for name in (*_folders_above(each), each)}
        self._alike = defaultdict(list)
        for name in sorted(self._known):
            self._alike[fold(name.strip())].append(name)

    def find(self, typed: str) -> str:
        if typed in self._known:
            return typed
        match self._alike.get(fold(values.name(typed).removeprefix("./").strip("/")), []):
            case [name]:
                return name
            case []:
                remedy = "Write its path under the scans folder, or remove what names it."
                remedy = did_you_mean(typed, self._known, remedy)
                raise Mistake(f'"{typed}" matches no document or folder. {remedy}')
            case names:
                raise Mistake(f'"{typed}" could be {" or ".join(names)}. Write the exact name.')


def _check_namesake(editorial: Editorial, table: str, settings: Collection[str], pdf: str) -> None:
    """A folder that gains scans takes over the id of a PDF of its name, and so its settings."""
    if any(key in settings for key in ("turn", "transcript", "rights")):
        with editorial.source.at(("documents", table)):
            raise Mistake(
                f'"{table}" is both a folder and a PDF, and this table would go to the folder. '
                f"Add a table {header(('documents', pdf))}, even an empty one, for the PDF."
            )


def _folders_above(document_id: str) -> list[str]:
    """The outermost first."""
    parts = document_id.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]


def _gather(
    editorial: Editorial, documents: Collection[str]
) -> tuple[dict[str, dict[str, Any]], dict[str, list[Entry]], dict[str, str]]:
    """Settings, entries and the name as typed, by document or folder.

    Tables that spell one name two ways merge.
    """
    source, names = editorial.source, Names(documents)
    settings: dict[str, dict[str, Any]] = defaultdict(dict)
    entries: dict[str, list[Entry]] = defaultdict(list)
    spellings = {}
    for table in editorial.tables:
        keys = ("documents", table.name)
        with source.at(keys):
            name = names.find(table.name)
        for key in (*table.settings, *(entry.kind for entry in table.entries[:1])):
            with source.at((*keys, key)):
                if name not in documents and key in (
                    "transcript",
                    *(e.kind for e in table.entries),
                ):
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
