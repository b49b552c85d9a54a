"""IIIF Presentation 3: a manifest for each document, their collection, and each `info.json`."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from site_build import addresses, metadata, tiles
from site_build.bundle import Bundle, digest
from site_build.catalogue import About, Document, Image, Page, Texts, Tiles
from site_build.languages import language_tag
from site_build.theme import Words

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
# `rights` takes only these vocabularies, and in their http spelling.
_LICENCE = re.compile(r"https?(://(?:creativecommons\.org|rightsstatements\.org)/\S+)")

Json = dict[str, object]


class Iiif:
    def __init__(self, base_url: str, words: Words) -> None:
        self._writer = _Writer(base_url, words)
        files = __file__, tiles.__file__, addresses.__file__, metadata.__file__
        self._recipe = digest([Path(file).read_bytes() for file in files], self._writer)

    def collection_bundle(self, about: About, documents: Sequence[Document]) -> Bundle:
        inputs = about.title, about.description, list(map(self._writer.reference, documents))
        return self._bundle(addresses.COLLECTION, self._writer.collection, *inputs)

    def document_bundles(self, document: Document, texts: Texts) -> Iterator[Bundle]:
        own = [texts.get(page.number, "") for page in document.pages]
        yield self._bundle(addresses.manifest_path(document), self._writer.manifest, document, own)
        for page in document.pages:
            if page.tiles:
                yield self._bundle(f"{page.tiles.path}/info.json", self._writer.info, page.tiles)

    def _bundle(self, path: str, write: Callable[..., Json], *inputs: object) -> Bundle:
        return Bundle(path, digest(self._recipe, inputs), partial(_encoded, path, write, inputs))


def _encoded(path: str, write: Callable[..., Json], inputs: tuple[object, ...]) -> dict[str, bytes]:
    return {path: msgspec.json.encode(write(*inputs)) + b"\n"}


@dataclass(frozen=True, slots=True)
class _Writer:
    base_url: str
    words: Words

    def collection(self, title: str, description: str, members: list[Json]) -> Json:
        return _without_blanks(
            {
                "@context": CONTEXT,
                "id": self._url(addresses.COLLECTION),
                "type": "Collection",
                "label": _label(title),
                "summary": description and _prose(description),
                "homepage": [self._homepage(addresses.HOME, title)],
                "items": members,
            }
        )

    def reference(self, document: Document) -> Json:
        return {
            "id": self._url(addresses.manifest_path(document)),
            "type": "Manifest",
            "label": _label(document.title),
            "thumbnail": [self._image(document.pages[0].images["thumb"])],
        }

    def manifest(self, document: Document, texts: list[str]) -> Json:
        details = metadata.details(document.metadata, metadata.RIGHTS)
        summary, rights = (document.metadata[n] for n in (metadata.DESCRIPTION, metadata.RIGHTS))
        licence = _LICENCE.search(rights)
        return _without_blanks(
            {
                "@context": CONTEXT,
                **self.reference(document),
                "summary": summary and _prose(summary),
                "metadata": [self._pair(name, value) for name, value in details.items()] or "",
                "rights": f"http{licence[1]}" if licence and licence[0] == rights else "",
                "requiredStatement": rights and self._pair("rights", rights),
                "viewingDirection": "right-to-left"
                if document.reading == "rtl"
                else "left-to-right",
                "homepage": [self._homepage(addresses.document_path(document), document.title)],
                "partOf": [{"id": self._url(addresses.COLLECTION), "type": "Collection"}],
                "items": list(map(partial(self._canvas, document), document.pages, texts)),
            }
        )

    def info(self, service: Tiles) -> Json:
        return tiles.service_info(self._url(service.path), service.width, service.height)

    def _canvas(self, document: Document, page: Page, text: str) -> Json:
        url = f"{self._url(addresses.manifest_path(document))}/canvas/{page.slug}"
        full = page.tiles or page.images["large"]
        scan = self._image(page.images["large"])
        if page.tiles:
            info = self.info(page.tiles)
            scan["service"] = [{key: info[key] for key in ("id", "type", "profile", "sizes")}]
        half = f", {self.words[page.half]}" if page.half else ""
        transcript = _without_blanks(
            {
                "type": "TextualBody",
                "format": "text/html",
                "language": language_tag(document.metadata[metadata.LANGUAGE]),
                "value": text,
            }
        )
        # Mirador shows comments, but hides what is only supplementing.
        motivation = ["supplementing", "commenting"]
        return _without_blanks(
            {
                "id": url,
                "type": "Canvas",
                "label": _label(f"{page.number}{half}"),
                "width": full.width,
                "height": full.height,
                "thumbnail": [self._image(page.images["thumb"])],
                "items": _annotated(url, "scan", "painting", scan),
                "annotations": text and _annotated(url, "transcript", motivation, transcript),
            }
        )

    def _image(self, image: Image) -> Json:
        return {
            "id": self._url(addresses.image_url(image)),
            "type": "Image",
            "format": "image/jpeg",
            "width": image.width,
            "height": image.height,
        }

    def _homepage(self, path: str, title: str) -> Json:
        return {
            "id": self._url(path),
            "type": "Text",
            "format": "text/html",
            "label": _label(title),
        }

    def _pair(self, name: str, value: str) -> Json:
        return {"label": _label(self.words[name]), "value": _prose(value)}

    def _url(self, path: str) -> str:
        return addresses.absolute(self.base_url, path)


def _annotated(canvas: str, name: str, motivation: object, body: Json) -> list[Json]:
    annotation = {
        "id": f"{canvas}/{name}/1",
        "type": "Annotation",
        "motivation": motivation,
        "body": body,
        "target": canvas,
    }
    return [{"id": f"{canvas}/{name}", "type": "AnnotationPage", "items": [annotation]}]


def _label(text: str) -> Json:
    return {"none": [text]}


def _prose(text: str) -> Json:
    """Viewers read summaries and values as HTML, so text that looks like markup is escaped."""
    escaped = html.escape(text, quote=False)
    return _label(text if escaped == text else f"<span>{escaped}</span>")


def _without_blanks(resource: Json) -> Json:
    return {key: value for key, value in resource.items() if value != ""}
