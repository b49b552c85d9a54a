"""IIIF Presentation 3: a manifest for each document, their collection, and each `info.json`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from site_build import addresses
from site_build.bundle import Bundle, digest
from site_build.catalogue import About, Document
from site_build.iiif.resources import Json, Writer
from site_build.page_text import Texts
from site_build.theme import Words


class Iiif:
    def __init__(self, about: About, words: Words) -> None:
        self._writer = Writer(about.base_url, about.language, words)
        here = Path(__file__).parent
        files = sorted([*here.glob("*.py"), *here.parent.glob("*.py")])
        self._recipe = digest([file.read_bytes() for file in files], self._writer)

    def collection_bundle(self, about: About, documents: Sequence[Document]) -> Bundle:
        inputs = about.title, about.description, list(map(self._writer.reference, documents))
        return self._bundle(addresses.COLLECTION, self._writer.collection, *inputs)

    def document_bundles(self, document: Document, texts: Texts) -> Iterator[Bundle]:
        own = [texts[page.slug].html if page.slug in texts else "" for page in document.pages]
        # A viewer cannot be forwarded. At a former address the canvases also keep their former
        # ids, to which readers' annotations point.
        for slug in dict.fromkeys([document.slug, *document.former_slugs]):
            path = addresses.manifest_path(replace(document, slug=slug))
            yield self._bundle(path, self._writer.manifest, path, document, own)
        for page in document.pages:
            if page.tiles:
                yield self._bundle(f"{page.tiles.path}/info.json", self._writer.info, page.tiles)

    def _bundle(self, path: str, write: Callable[..., Json], *inputs: object) -> Bundle:
        return Bundle(path, digest(self._recipe, inputs), partial(_encoded, path, write, inputs))


def _encoded(path: str, write: Callable[..., Json], inputs: tuple[object, ...]) -> dict[str, bytes]:
    return {path: msgspec.json.encode(write(*inputs)) + b"\n"}
