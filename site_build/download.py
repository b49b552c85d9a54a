"""The PDF of a document that readers can download, from its large images and its text."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import BinaryIO

from site_build.bundle import Bundle, digest
from site_build.catalogue import Document
from site_build.metadata import LANGUAGE
from site_build.naming import page_names
from site_build.page_text import LinesOf, PageText, Texts, without_repeats
from site_build.theme import Words


def pdf_bundles(
    document: Document, texts: Texts, lines_of: LinesOf, words: Words, folder: Path
) -> Iterator[Bundle]:
    """One, if the document has a PDF. The images must be in `folder` when it is rendered."""
    if not (path := document.pdf):
        return
    from site_build import pdf

    images = [page.images["large"] for page in document.pages]
    labels = [name.tab for name in page_names(document.pages, words)]
    once = without_repeats(document.pages, texts)
    title, language, reading = document.title, document.metadata[LANGUAGE], document.reading

    def pages() -> Iterator[pdf.PdfPage]:
        for page, image, label in zip(document.pages, images, labels, strict=True):
            text = once.get(page.slug)
            placed = PageText(text.html, lines_of(page.slug)) if text else None
            yield pdf.PdfPage(folder / image.path, label, placed)

    def write(file: BinaryIO) -> None:
        pdf.write_pdf(file, pages(), title=title, language=language, reading=reading)

    key = digest(pdf.REVISION, _recipe(), title, language, reading, images, labels, once)
    yield Bundle(path, key, lambda: {path: write})


@cache
def _recipe() -> str:
    here = Path(__file__)
    return digest([file.read_bytes() for file in (here, *sorted(here.parent.glob("pdf/*.py")))])
