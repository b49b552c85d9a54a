"""Where each thing lies in the output folder. Addresses come from slugs, so they are stable."""

from dataclasses import replace
from itertools import groupby

from site_build.catalogue import Document, Image, Page

HOME = "index.html"
SEARCH = "search/index.html"
COLLECTION = "iiif/collection.json"
SITEMAP = "sitemap.xml"

SHEET = 100
"""Page numbers on one contact sheet."""

# No slug holds a bracket, so a name with this added clashes with no other.
_APART = "(1)"


def document_path(document: Document) -> str:
    return f"documents/{_folder(document)}/index.html"


def page_path(document: Document, page: Page) -> str:
    name = page.slug + _APART if page.slug == "index" else page.slug
    return f"documents/{_folder(document)}/{name}.html"


def sheets(document: Document) -> dict[str, range]:
    """Each contact sheet's address, with the places of its pages. The first is the document's."""
    found: dict[str, range] = {}
    start = 0
    for _, own in groupby(document.pages, lambda page: (page.number - 1) // SHEET):
        suffix = f"({len(found) + 1})" if found else ""
        places = range(start, start + len(list(own)))
        found[f"documents/{_folder(document)}/index{suffix}.html"] = places
        start = places.stop
    return found


def html_paths(document: Document) -> list[str]:
    return [*sheets(document), *(page_path(document, page) for page in document.pages)]


def forwards(document: Document) -> dict[str, str]:
    """The present address for each former one."""
    if not (document.former_slugs or any(page.former_slugs for page in document.pages)):
        return {}
    present, found = html_paths(document), dict[str, str]()
    for slug in (document.slug, *document.former_slugs):
        earlier = replace(document, slug=slug)
        for page in document.pages:
            for name in page.former_slugs:
                found[page_path(earlier, replace(page, slug=name))] = page_path(document, page)
        # Last, since a page that has a name now has a better claim than one that had it once.
        found.update(zip(html_paths(earlier), present, strict=True))
    for path in present:
        del found[path]
    return found


def manifest_path(document: Document) -> str:
    return f"iiif/{_folder(document)}/manifest.json"


def lines_path(document: Document, page: Page) -> str:
    """Of the IIIF annotations of its lines."""
    return f"iiif/{_folder(document)}/{page.slug}.lines.json"


def image_url(image: Image) -> str:
    """Relative to the output folder, and new whenever the pixels are."""
    return f"{image.path}?v={image.version}"


def root_from(path: str) -> str:
    """The prefix that leads from the file at `path` up to the output folder."""
    return "../" * path.count("/")


def absolute(base_url: str, path: str) -> str:
    return f"{base_url.rstrip('/')}/{path}"


def _folder(document: Document) -> str:
    """A nested document's folder must not take the name of one of its parent's files."""
    closed = document.slug + "/"
    return closed.replace(".html/", f".html{_APART}/").replace(".json/", f".json{_APART}/")[:-1]
