"""The whole site, as bundles that are rendered only when their key is new.

Each document's files are made from that document alone. The files that they share are made from an
outline of each, so that an edit costs the same however large the archive is.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from site_build import iiif, pages, search, sitemap
from site_build.bundle import Bundle, digest
from site_build.catalogue import About, Document
from site_build.download import Pictures, pdf_bundles, write_document
from site_build.outline import Outline
from site_build.page_text import LinesOf, Texts
from site_build.pages.document import DocumentPages
from site_build.text_files import text_bundles
from site_build.theme import Theme, words_of


class Site:
    """Every file but the images, the tiles' JPEGs and `catalogue.json`."""

    def __init__(self, about: About, templates: Path | None, *, html: bool = True) -> None:
        """`templates` is the project's folder of overrides, which need not exist."""
        self.about = about
        self._theme = Theme(templates, about.language) if html else None
        self._words = self._theme.words if self._theme else words_of(templates, about.language)
        self._iiif = iiif.Iiif(about, self._words, has_html=html)

    @property
    def key(self) -> str:
        """Of the templates, words and assets."""
        return self._theme.key if self._theme else digest(self._words)

    def check(self) -> None:
        """Raise `SiteError` for a template of the project's that does not even compile."""
        if self._theme:
            self._theme.check()

    def outline(self, document: Document, texts: Texts) -> Outline:
        runs = search.digests_of(document, texts, self._words) if self._theme else {}
        return Outline.of(document, runs, sum(len(text.html.encode()) for text in texts.values()))

    def pdf_bundles(
        self, document: Document, texts: Texts, lines_of: LinesOf, folder: Path
    ) -> Iterator[Bundle]:
        return pdf_bundles(document, texts, lines_of, self._words, folder)

    def write_pdf(
        self, file: BinaryIO, document: Document, texts: Texts, lines_of: LinesOf, own: Pictures
    ) -> list[tuple[int, int]]:
        """As readers get it, but with other pictures. Returns where each lies in the file."""
        return write_document(file, document, texts, lines_of, self._words, own)

    def document_bundles(
        self, document: Document, texts: Texts, lines_of: LinesOf, pdf_size: int = 0
    ) -> Iterator[Bundle]:
        """`pdf_size` is in bytes, for the link to the PDF."""
        yield from text_bundles(document, texts, lines_of)
        yield from self._iiif.service_bundles(document)
        if self._theme:
            own = DocumentPages(self.about, document, texts, self._words, pdf_size)
            yield from pages.document_bundles(own, lines_of, self._theme)
        if self.about.base_url:
            yield from self._iiif.manifest_bundles(document, texts, lines_of)

    def shared_bundles(
        self, outlines: Sequence[Outline], load: Callable[[str], tuple[Document, Texts]]
    ) -> Iterator[Bundle]:
        """`load` gives a document by its id, for a part of the index or sitemap that changed."""
        if self.about.base_url:
            yield self._iiif.collection_bundle(self.about, [each.document for each in outlines])
        if not self._theme:
            return
        # GitHub Pages would otherwise run Jekyll, which drops names that start with an underscore.
        yield Bundle(".nojekyll", "empty", lambda: {".nojekyll": b""})
        yield from self._theme.asset_bundles()
        yield from search.search_bundles(outlines, load, self._words)
        yield from pages.shared_bundles(self.about, outlines, self._theme)
        if self.about.base_url:
            yield from sitemap.sitemap_bundles(self.about.base_url, outlines, load)
