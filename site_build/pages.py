"""What each HTML page shows. A page is given nothing else, so nothing else can make it stale."""

from collections.abc import Iterator, Sequence
from typing import Any

from site_build import addresses, metadata
from site_build.bundle import Bundle
from site_build.catalogue import About, Document, Page, Texts
from site_build.outline import Outline
from site_build.theme import Theme

Context = dict[str, Any]


def shared_bundles(about: About, outlines: Sequence[Outline], theme: Theme) -> Iterator[Bundle]:
    yield theme.html(addresses.HOME, "home.html", _site(about) | _home(about, outlines))
    # A project's copy of the search.html of 0.1.0 asks for these two.
    search: Context = _site(about) | {"indexes": [], "titles": {}}
    yield theme.html(addresses.SEARCH, "search.html", search)


def document_bundles(
    about: About, document: Document, texts: Texts, theme: Theme
) -> Iterator[Bundle]:
    site = _site(about)
    contents = site | _contents(document, texts)
    yield theme.html(addresses.document_path(document), "document.html", contents)
    for path, reading in _reading_pages(document, texts):
        yield theme.html(path, "page.html", site | reading)


def _site(about: About) -> Context:
    base_url = about.base_url and addresses.absolute(about.base_url, "")
    return {"site": {"title": about.title, "base_url": base_url}}


def _home(about: About, outlines: Sequence[Outline]) -> Context:
    folders: dict[str, list[Context]] = {}
    for outline in outlines:
        document = outline.document
        card = _citation(document) | {
            "count": outline.count,
            "cover": _thumbnail(document.pages[0]),
        }
        card["identifying"] = metadata.identifying(document.metadata)
        folders.setdefault(document.id.rpartition("/")[0], []).append(card)
    return {
        "description": about.description,
        # Documents at the top come first, where they need no heading.
        "folders": sorted(folders.items(), key=lambda folder: bool(folder[0])),
        "collection": addresses.COLLECTION,
    }


def _contents(document: Document, texts: Texts) -> Context:
    return {
        "document": _citation(document)
        | {metadata.DESCRIPTION: document.metadata[metadata.DESCRIPTION]},
        "manifest": addresses.manifest_path(document),
        "pages": [
            {
                "path": addresses.page_path(document, page),
                "number": page.number,
                "half": page.half,
                "images": _thumbnail(page),
                "transcribed": bool(texts.get(page.number)),
            }
            for page in document.pages
        ],
    }


def _reading_pages(document: Document, texts: Texts) -> Iterator[tuple[str, Context]]:
    citation = _citation(document)
    paths = [addresses.page_path(document, page) for page in document.pages]
    neighbours = ["", *paths, ""]
    for position, (page, path) in enumerate(zip(document.pages, paths, strict=True)):
        context = {
            "document": citation,
            "page": page,
            "text": texts.get(page.number, ""),
            "last_number": document.pages[-1].number,
            "previous": neighbours[position],
            "next": neighbours[position + 2],
        }
        yield path, context


def _citation(document: Document) -> Context:
    """Without the description, so that an edit to it rewrites no reading page."""
    fields = {
        name: text for name, text in document.metadata.items() if name != metadata.DESCRIPTION
    }
    return fields | {
        "path": addresses.document_path(document),
        "title": document.title,
        "details": list(metadata.details(document.metadata)),
        "reading": document.reading,
    }


def _thumbnail(page: Page) -> Context:
    return {size: page.images[size] for size in ("thumb", "medium")}
