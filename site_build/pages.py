"""What each HTML page shows. A page is given nothing else, so nothing else can make it stale."""

from collections.abc import Iterator, Sequence
from typing import Any

from site_build import addresses
from site_build.bundle import Bundle
from site_build.catalogue import Catalogue, Document, Page, Texts
from site_build.theme import Theme

Context = dict[str, Any]


def page_bundles(
    catalogue: Catalogue, texts: Texts, theme: Theme, indexes: Sequence[str]
) -> Iterator[Bundle]:
    """`indexes` are the folders of the search index."""
    site = {"title": catalogue.title, "base_url": ""}
    if catalogue.base_url:
        site["base_url"] = addresses.absolute(catalogue.base_url, "")

    yield theme.html(addresses.HOME, "home.html", {"site": site, **_home(catalogue)})
    titles = {addresses.document_path(document): document.title for document in catalogue.documents}
    search = {"site": site, "indexes": indexes, "titles": titles}
    yield theme.html(addresses.SEARCH, "search.html", search)
    for document in catalogue.documents:
        contents = {"site": site, **_contents(document, texts)}
        yield theme.html(addresses.document_path(document), "document.html", contents)
        for path, reading in _reading_pages(document, texts):
            yield theme.html(path, "page.html", {"site": site, **reading})


def _home(catalogue: Catalogue) -> Context:
    folders: dict[str, list[Context]] = {}
    for document in catalogue.documents:
        card = _heading(document) | {
            "count": len(document.pages),
            "cover": _thumbnail(document.pages[0]),
        }
        folders.setdefault(document.id.rpartition("/")[0], []).append(card)
    return {
        "description": catalogue.description,
        # Documents at the top come first, where they need no heading.
        "folders": sorted(folders.items(), key=lambda folder: bool(folder[0])),
        "collection": addresses.COLLECTION,
    }


def _contents(document: Document, texts: Texts) -> Context:
    return {
        "document": _citation(document) | {"description": document.description},
        "manifest": addresses.manifest_path(document),
        "pages": [
            {
                "path": addresses.page_path(document, page),
                "number": page.number,
                "half": page.half,
                "images": _thumbnail(page),
                "transcribed": bool(texts.get((document.id, page.number))),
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
            "text": texts.get((document.id, page.number), ""),
            "last_number": document.pages[-1].number,
            "previous": neighbours[position],
            "next": neighbours[position + 2],
        }
        yield path, context


def _heading(document: Document) -> Context:
    return {
        "path": addresses.document_path(document),
        "title": document.title,
        "date": document.date,
        "shelfmark": document.shelfmark,
    }


def _citation(document: Document) -> Context:
    return _heading(document) | {
        "language": document.language,
        "rights": document.rights,
        "reading": document.reading,
    }


def _thumbnail(page: Page) -> Context:
    return {size: page.images[size] for size in ("thumb", "medium")}
