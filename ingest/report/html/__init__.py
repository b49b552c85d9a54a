"""The files of report/: what needs an editor's eye, and a contact sheet for each document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from ingest.files import digest, fingerprint
from ingest.report.html.leaves import LISTS, Leaf, leaves
from ingest.report.model import DocumentReport, Report, exceptions
from site_build.bundle import Bundle

HOME = Path(__file__).parent

# Items on one HTML page, so that it opens at once however large the archive is.
_PER_PAGE = {
    "sheet": 200,
    "dropped": 100,
    "failures": 200,
    "notes": 200,
    "changes": 200,
    "documents": 500,
}
_CARDS_PER_PAGE = 25
_SAMPLES = 6


@dataclass(frozen=True, slots=True)
class Card:
    """A listed page between its neighbours."""

    leaf: Leaf
    before: Leaf | None
    after: Leaf | None
    title: str
    sheet: str


@dataclass(frozen=True, slots=True)
class Part:
    """As much of one list as fits on one HTML page."""

    kind: str
    items: Sequence[object]
    total: int
    files: tuple[str, ...]
    """The HTML page of each part of the list."""
    place: int


def lists(report: Report, images: str, *, live: bool = False) -> Iterator[Bundle]:
    """`images` is the output folder's URL from report/. `live` adds the controls of review."""
    for asset in sorted(HOME.glob("assets/*.*")):
        if live or not asset.name.startswith("review"):
            yield _asset(asset)
    page, first_parts = partial(_page, images=images, live=live), {}
    for kind, items in _lists(report, leaves(report)).items():
        first_parts[kind], *rest = _parts(kind, items, "index.html", kind)
        yield from (page(part.files[part.place], "list.html", part=part) for part in rest)
    yield page("index.html", "index.html", parts=first_parts)


def sheets(report: Report, images: str, *, live: bool = False) -> Iterator[Bundle]:
    """The contact sheets, each of which depends on its own document alone."""
    page, documents = partial(_page, images=images, live=live), leaves(report)
    for document in report.documents:
        stem = _sheet_stem(document.id)
        for part in _parts("sheet", documents[document.id], f"{stem}-1.html", stem):
            yield page(part.files[part.place], "sheet.html", document=document, part=part)


def _page(name: str, template: str, **context: object) -> Bundle:
    return Bundle(name, fingerprint(_theme(), context), partial(_render, name, template, context))


@cache
def _theme() -> list[str]:
    files = [*sorted(HOME.glob("*.py")), *sorted(HOME.glob("templates/*.html"))]
    return [digest(file.read_bytes()) for file in files]


def _lists(report: Report, documents: dict[str, list[Leaf]]) -> dict[str, Sequence[object]]:
    cards: dict[str, list[Card]] = {kind: [] for kind in LISTS}
    titles = {document.id: document.title or document.id for document in report.documents}
    pages = (*report.pages, *report.dropped)
    listed = {kind: {(p.document, p.number) for p in pages if on(p)} for kind, on in LISTS.items()}
    for name, document in documents.items():
        for at, leaf in enumerate(document):
            for kind in (kind for kind in LISTS if (name, leaf.page.number) in listed[kind]):
                before = document[at - 1] if at else None
                after = document[at + 1] if at + 1 < len(document) else None
                sheet = f"{_sheet_stem(name)}-{at // _PER_PAGE['sheet'] + 1}.html"
                cards[kind].append(Card(leaf, before, after, titles[name], sheet))
    rows = [_row(document, documents[document.id]) for document in report.documents]
    over = [
        row
        | {
            "samples": _samples(documents[each.id]),
            "pins": exceptions(leaf.page for leaf in documents[each.id]),
        }
        for each, row in zip(report.documents, rows, strict=True)
        if each.turned_over
    ]
    flips = [
        row | {"flip": flip, "leaf": leaf}
        for each, row in zip(report.documents, rows, strict=True)
        for flip in each.flips
        for leaf in documents[each.id]
        if leaf.page.number == flip.sample
    ]
    others = {"failures": report.failures, "notes": report.notes, "withheld": report.withheld}
    of_documents = {"flips": flips, "over": over, "documents": rows}
    return {**of_documents, **cards, **others, "changes": report.changes}


def _row(document: DocumentReport, pages: list[Leaf]) -> dict[str, object]:
    return {
        "document": document,
        "sheet": f"{_sheet_stem(document.id)}-1.html",
        "pages": len(pages),
        "turned": sum(leaf.page.turn != 0 for leaf in pages),
        "pinned": sum(leaf.page.basis == "pin" for leaf in pages),
        "unsure": sum(leaf.page.unsure for leaf in pages),
    }


def _samples(pages: list[Leaf]) -> list[Leaf]:
    voters = [leaf for leaf in pages if leaf.page.turn == 180 and leaf.page.reading.sure]
    return voters[:: max(1, len(voters) // _SAMPLES)][:_SAMPLES]


def _parts(kind: str, items: Sequence[object], first: str, stem: str) -> list[Part]:
    size = _PER_PAGE.get(kind, _CARDS_PER_PAGE)
    starts = range(0, len(items) or 1, size)
    files = (first, *(f"{stem}-{place + 1}.html" for place in range(1, len(starts))))
    return [
        Part(kind, items[start : start + size], len(items), files, place)
        for place, start in enumerate(starts)
    ]


def _sheet_stem(document_id: str) -> str:
    return f"sheet-{digest(document_id.encode())[:12]}"


def _asset(path: Path) -> Bundle:
    name, data = f"assets/{path.name}", path.read_bytes()
    return Bundle(name, digest(data), lambda: {name: data})


def _render(name: str, template: str, context: dict[str, Any]) -> dict[str, bytes]:
    from ingest.report.html.rendering import environment

    return {name: environment().get_template(template).render(context).encode()}
