"""What each HTML page shows. A page is given nothing else, so nothing else can make it stale."""

from collections.abc import Iterator, Sequence
from functools import partial

from site_build import addresses
from site_build.bundle import Bundle
from site_build.catalogue import About
from site_build.outline import Outline
from site_build.page_text import LinesOf
from site_build.pages.describing import Context, site_of
from site_build.pages.document import DocumentPages, with_outlines
from site_build.pages.home import home
from site_build.theme import Theme


def shared_bundles(about: About, outlines: Sequence[Outline], theme: Theme) -> Iterator[Bundle]:
    counted = [(outline.document, outline.count) for outline in outlines]
    yield theme.html_from(addresses.HOME, "home.html", home, about, counted)
    # A project's copy of the search.html of 0.1.0 asks for these two.
    search: Context = site_of(about) | {"indexes": [], "titles": {}}
    yield theme.html(addresses.SEARCH, "search.html", search)


def document_bundles(pages: DocumentPages, lines_of: LinesOf, theme: Theme) -> Iterator[Bundle]:
    complete = partial(with_outlines, lines_of)
    for path, template, context in pages.all():
        yield theme.html_from(path, template, complete, context)
