"""The file that the catalogue names for a page's text: its HTML, its lines and their words."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import msgspec

from site_build.bundle import Bundle, digest
from site_build.catalogue import Document
from site_build.page_text import Line, LinesOf, Texts, Word

GENERATOR = "archive-ingest"
"""Stands first, so that the file can be told from anyone else's."""
DECIMALS = 5
"""A tenth of a pixel in 10,000."""


def text_bundles(document: Document, texts: Texts, lines_of: LinesOf) -> Iterator[Bundle]:
    for page in document.pages:
        if page.text:
            text = texts[page.slug]
            render = partial(_file, page.text, text.html, page.slug, lines_of)
            yield Bundle(page.text, digest(_recipe(), text), render)


@cache
def _recipe() -> str:
    return digest(Path(__file__).read_bytes())


def _file(path: str, html: str, slug: str, lines_of: LinesOf) -> dict[str, bytes]:
    lines = [_placed(line) | {"words": list(map(_placed, line.words))} for line in lines_of(slug)]
    content = {"generator": GENERATOR, "html": html, "lines": lines}
    return {path: msgspec.json.encode(content) + b"\n"}


def _placed(piece: Line | Word) -> dict[str, object]:
    return {"text": piece.text, "quad": [round(value, DECIMALS) for value in piece.quad]}
