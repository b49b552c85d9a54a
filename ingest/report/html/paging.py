"""Cuts the lists and the contact sheets into HTML pages that are short enough to open at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ingest.files import digest
from ingest.report.html.leaves import Leaf
from ingest.report.model import Absent, DocumentReport

_PER_PAGE = {
    "sheet": 200,
    "dropped": 100,
    "failures": 200,
    "notes": 200,
    "changes": 200,
    "documents": 500,
}
_CARDS_PER_PAGE = 25


@dataclass(frozen=True, slots=True)
class Part:
    """As much of one list as fits on one HTML page."""

    kind: str
    items: Sequence[object]
    total: int
    files: tuple[str, ...]
    """The HTML page of each part of the list."""
    place: int


@dataclass(frozen=True, slots=True)
class Screen:
    """One HTML page, not yet rendered."""

    name: str
    template: str
    context: dict[str, object]

    def render(self, images: str, live: object = None) -> bytes:
        """`live` is the build that `ingest review` serves, and adds its controls."""
        from ingest.report.html.rendering import environment

        template = environment().get_template(self.template)
        return template.render(self.context, images=images, live=live).encode()


def list_screens(lists: Mapping[str, Sequence[object]]) -> Iterator[Screen]:
    first_parts = {}
    for kind, items in lists.items():
        first_parts[kind], *rest = _parts(kind, items, "index.html", kind)
        yield from (Screen(part.files[part.place], "list.html", {"part": part}) for part in rest)
    yield Screen("index.html", "index.html", {"parts": first_parts})


def sheet_screens(document: DocumentReport, leaves: Sequence[Leaf]) -> Iterator[Screen]:
    tiles: list[Leaf | Absent] = [*leaves, *document.absent]
    tiles.sort(key=lambda tile: tile.number)
    for part in _parts("sheet", tiles, sheet_of(document.id), sheet_stem(document.id)):
        yield Screen(part.files[part.place], "sheet.html", {"document": document, "part": part})


def sheet_of(document_id: str, number: int = 1) -> str:
    return f"{sheet_stem(document_id)}-{(number - 1) // _PER_PAGE['sheet'] + 1}.html"


def sheet_stem(document_id: str) -> str:
    return f"sheet-{digest(document_id.encode())[:12]}"


def _parts(kind: str, items: Sequence[object], first: str, stem: str) -> list[Part]:
    size = _PER_PAGE.get(kind, _CARDS_PER_PAGE)
    starts = range(0, len(items) or 1, size)
    files = (first, *(f"{stem}-{place + 1}.html" for place in range(1, len(starts))))
    return [
        Part(kind, items[start : start + size], len(items), files, place)
        for place, start in enumerate(starts)
    ]
