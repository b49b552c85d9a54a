"""IIIF Presentation 3: manifests and their collection, pages' lines, and each `info.json`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from site_build import addresses
from site_build.bundle import Bundle, digest
from site_build.catalogue import About, Document
from site_build.iiif.canvases import Canvas
from site_build.iiif.resources import Writer
from site_build.iiif.values import Json
from site_build.page_text import LinesOf, Texts
from site_build.theme import Words


class Iiif:
    def __init__(self, about: About, words: Words, *, has_html: bool) -> None:
        self._writer = Writer(about.base_url, about.language, words, has_html)
        here = Path(__file__).parent
        files = sorted([*here.glob("*.py"), *here.parent.glob("*.py")])
        self._recipe = digest([file.read_bytes() for file in files], self._writer)

    def collection_bundle(self, about: About, documents: Sequence[Document]) -> Bundle:
        inputs = about.title, about.description, list(map(self._writer.reference, documents))
        return self._bundle(addresses.COLLECTION, self._writer.collection, *inputs)

    def service_bundles(self, document: Document) -> Iterator[Bundle]:
        for page in document.pages:
            if page.tiles:
                yield self._bundle(f"{page.tiles.path}/info.json", self._writer.info, page.tiles)

    def manifest_bundles(
        self, document: Document, texts: Texts, lines_of: LinesOf
    ) -> Iterator[Bundle]:
        # A viewer cannot be forwarded. At a former address the canvases also keep their former
        # ids, to which readers' annotations point.
        for slug in dict.fromkeys([document.slug, *document.former_slugs]):
            shown, base_url = replace(document, slug=slug), self._writer.base_url
            canvases = [Canvas.of(base_url, shown, p, texts.get(p.slug)) for p in document.pages]
            for canvas in canvases:
                if canvas.text and canvas.text.lines:
                    yield self._bundle(canvas.lines_path, partial(_lines, lines_of), canvas)
            path = addresses.manifest_path(shown)
            yield self._bundle(path, self._writer.manifest, path, document, canvases)

    def _bundle(self, path: str, write: Callable[..., Json], *inputs: object) -> Bundle:
        return Bundle(path, digest(self._recipe, inputs), partial(_encoded, path, write, inputs))


def _lines(lines_of: LinesOf, canvas: Canvas) -> Json:
    return canvas.lines_json(lines_of(canvas.page.slug))


def _encoded(path: str, write: Callable[..., Json], inputs: tuple[object, ...]) -> dict[str, bytes]:
    return {path: msgspec.json.encode(write(*inputs)) + b"\n"}
