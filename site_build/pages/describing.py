"""A document, a part and a citation as the templates are given them."""

from typing import Any
from urllib.parse import quote

from site_build import addresses, metadata
from site_build.catalogue import About, Document, Page, Part

Context = dict[str, Any]


def site_of(about: About) -> Context:
    base_url = about.base_url and addresses.absolute(about.base_url, "")
    return {"site": {"title": about.title, "base_url": base_url}}


def described(document: Document) -> Context:
    """Without the description, so that an edit to it rewrites no reading page."""
    fields = {
        name: text for name, text in document.metadata.items() if name != metadata.DESCRIPTION
    }
    return fields | {
        "path": addresses.document_path(document),
        "slug": document.slug,
        "title": document.title,
        "details": list(metadata.details(document.metadata)),
        "reading": document.reading,
        "collection": document.collection,
        "group": "in-" + quote(folder_of(document)),
    }


def folder_of(document: Document) -> str:
    return document.id.rpartition("/")[0]


def in_full(item: Document | Part, about: About) -> Context:
    """What the `details` macro shows."""
    return {
        "readable": metadata.readable(item.metadata, about.language),
        "fields": {heading: text for heading, text in item.fields.items() if text},
    }


def thumbnail(page: Page) -> Context:
    return {size: page.images[size] for size in ("thumb", "medium")}


def citation(about: About, document: Document, part: Part | None = None, page: str = "") -> Context:
    """Its `pieces` for a reader, and its `tags` for Zotero. A part's own fields come first."""
    fields = metadata.details(document.metadata) | metadata.details(part.metadata if part else {})
    titles = [document.title, part.title] if part else [document.title]
    location = list(filter(None, [fields.get(metadata.SHELFMARK), page]))
    # Dublin Core has no terms for an archive and a shelfmark, so those are Zotero's own.
    tags = [
        ("z.itemType", "manuscript"),
        ("DC.title", titles[-1]),
        *(("DC.creator", each) for each in metadata.several(fields.get(metadata.CREATOR, ""))),
        *(("DC.subject", each) for each in metadata.several(fields.get(metadata.SUBJECT, ""))),
        ("DC.date", fields.get(metadata.DATE)),
        ("DC.language", fields.get(metadata.LANGUAGE)),
        ("DC.rights", fields.get(metadata.RIGHTS)),
        ("z.place", fields.get(metadata.PLACE)),
        ("z.archive", about.title),
        ("z.archiveLocation", ", ".join([*titles[:-1], *location])),
    ]
    return {"pieces": [about.title, *titles, *location], "tags": [tag for tag in tags if tag[1]]}
