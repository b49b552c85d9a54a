"""Where each thing lies in the output folder. Addresses come from slugs, so they are stable."""

from site_build.catalogue import Document, Image, Page

HOME = "index.html"
SEARCH = "search/index.html"
COLLECTION = "iiif/collection.json"

# No slug holds a bracket, so a name with this added clashes with no other.
_APART = "(1)"


def document_path(document: Document) -> str:
    return f"documents/{_folder(document)}/index.html"


def page_path(document: Document, page: Page) -> str:
    name = page.slug + _APART if page.slug == "index" else page.slug
    return f"documents/{_folder(document)}/{name}.html"


def manifest_path(document: Document) -> str:
    return f"iiif/{_folder(document)}/manifest.json"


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
