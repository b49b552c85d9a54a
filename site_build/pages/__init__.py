"""What each HTML page shows. A page is given nothing else, so nothing else can make it stale."""

from collections.abc import Iterator, Sequence

from site_build import addresses
from site_build.bundle import Bundle
from site_build.catalogue import About, Document, Texts
from site_build.outline import Outline
from site_build.pages.describing import Context
from site_build.pages.document import DocumentPages
from site_build.pages.home import home
from site_build.theme import Theme


def shared_bundles(about: About, outlines: Sequence[Outline], theme: Theme) -> Iterator[Bundle]:
    yield theme.html(addresses.HOME, "home.html", _site(about) | home(about, outlines))
    # A project's copy of the search.html of 0.1.0 asks for these two.
    search: Context = _site(about) | {"indexes": [], "titles": {}}
    yield theme.html(addresses.SEARCH, "search.html", search)


def document_bundles(
    about: About, document: Document, texts: Texts, theme: Theme
) -> Iterator[Bundle]:
    site = _site(about)
    for path, template, context in DocumentPages(about, document, texts, theme.words).all():
        yield theme.html(path, template, site | context)
    for former, present in addresses.forwards(document).items():
        yield theme.html(former, "moved.html", site | {"title": document.title, "to": present})


def _site(about: About) -> Context:
    base_url = about.base_url and addresses.absolute(about.base_url, "")
    return {"site": {"title": about.title, "base_url": base_url}}
