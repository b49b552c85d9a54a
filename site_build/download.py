"""The PDF of a document that readers can download, from its large images and its text."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from site_build.bundle import Bundle, digest
from site_build.catalogue import Document
from site_build.metadata import LANGUAGE
from site_build.naming import page_names
from site_build.page_text import LinesOf, PageText, Texts, without_repeats
from site_build.theme import Words

if TYPE_CHECKING:
    from site_build.pdf.images import Bitonal

Pictures = Iterable[tuple["Path | Bitonal", float | None]]
"""Each page's image, and its dpi if that is known."""


def pdf_bundles(
    document: Document, texts: Texts, lines_of: LinesOf, words: Words, folder: Path
) -> Iterator[Bundle]:
    """One, if the document has a PDF. The images must be in `folder` when it is rendered."""
    if not (path := document.pdf):
        return
    images = [page.images["large"] for page in document.pages]

    def write(file: BinaryIO) -> None:
        pictures = ((folder / image.path, None) for image in images)
        write_document(file, document, texts, lines_of, words, pictures)

    about = document.title, document.metadata[LANGUAGE], document.reading
    names, once = page_names(document.pages, words), without_repeats(document.pages, texts)
    key = digest(recipe(), about, images, [name.tab for name in names], once)
    yield Bundle(path, key, lambda: {path: write})


def write_document(
    file: BinaryIO,
    document: Document,
    texts: Texts,
    lines_of: LinesOf,
    words: Words,
    pictures: Pictures,
) -> list[tuple[int, int]]:
    """Returns where each picture lies in the file."""
    from site_build import pdf

    names, once = page_names(document.pages, words), without_repeats(document.pages, texts)

    def pages() -> Iterator[pdf.PdfPage]:
        for page, (image, dpi), name in zip(document.pages, pictures, names, strict=True):
            text = once.get(page.slug)
            placed = PageText(text.html, lines_of(page.slug)) if text else None
            yield pdf.PdfPage(image, name.tab, placed, dpi)

    title, language, reading = document.title, document.metadata[LANGUAGE], document.reading
    return pdf.write_pdf(file, pages(), title=title, language=language, reading=reading)


@cache
def recipe() -> str:
    """Changes with the code that writes a PDF."""
    here = Path(__file__)
    return digest([file.read_bytes() for file in (here, *sorted(here.parent.glob("pdf/*.py")))])
