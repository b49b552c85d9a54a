"""The JSON of a collection, a manifest and its canvases."""

import html
from dataclasses import dataclass
from functools import partial

from site_build import addresses, metadata, tiles
from site_build.catalogue import Document, Image, Page, Part, Tiles
from site_build.iiif.transcript import for_viewers
from site_build.languages import language_tag
from site_build.naming import Name, page_names
from site_build.rights import licence
from site_build.theme import Words

CONTEXT = "http://iiif.io/api/presentation/3/context.json"

Json = dict[str, object]


@dataclass(frozen=True, slots=True)
class Writer:
    base_url: str
    language: str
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
            "thumbnail": [self._image(document.cover_page.images["thumb"])],
        }

    def manifest(self, path: str, document: Document, texts: list[str]) -> Json:
        url, pages = self._url(path), document.pages
        names = page_names(pages, self.words)
        canvases = list(map(partial(self._canvas, url, document), pages, names, texts))
        by_number: dict[int, list[Json]] = {}
        for page, canvas in zip(pages, canvases, strict=True):
            by_number.setdefault(page.number, []).append({"id": canvas["id"], "type": "Canvas"})
        ranges = [
            {
                "id": f"{url}/range/{position}",
                "type": "Range",
                "label": _label(part.title),
                **self._description(part),
                "items": [canvas for number in part.numbers for canvas in by_number[number]],
            }
            for position, part in enumerate(document.parts, start=1)
        ]
        return _without_blanks(
            {
                "@context": CONTEXT,
                **self.reference(document),
                "id": url,
                **self._description(document, document.collection),
                "viewingDirection": "right-to-left"
                if document.reading == "rtl"
                else "left-to-right",
                "homepage": [self._homepage(addresses.document_path(document), document.title)],
                "partOf": [{"id": self._url(addresses.COLLECTION), "type": "Collection"}],
                "items": canvases,
                "structures": ranges or "",
            }
        )

    def info(self, service: Tiles) -> Json:
        return tiles.service_info(self._url(service.path), service.width, service.height)

    def _description(self, item: Document | Part, collection: str = "") -> Json:
        details = metadata.readable(item.metadata, self.language) | {"collection": collection}
        rights = details.pop(metadata.RIGHTS, "")
        summary = item.metadata.get(metadata.DESCRIPTION, "")
        pairs = [
            *((self.words[name], text) for name, text in details.items()),
            *item.fields.items(),
        ]
        return _without_blanks(
            {
                "summary": summary and _prose(summary),
                "metadata": [_pair(name, text) for name, text in pairs if text] or "",
                "rights": licence(rights),
                "requiredStatement": rights and _pair(self.words[metadata.RIGHTS], rights),
            }
        )

    def _canvas(self, manifest: str, document: Document, page: Page, name: Name, text: str) -> Json:
        url = f"{manifest}/canvas/{page.slug}"
        full = page.tiles or page.images["large"]
        scan = self._image(page.images["large"])
        if page.tiles:
            info = self.info(page.tiles)
            scan["service"] = [{key: info[key] for key in ("id", "type", "profile", "sizes")}]
        text = for_viewers(text)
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
                "label": _label(f"{name.short}, {name.half}" if name.half else name.short),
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


def _pair(name: str, value: str) -> Json:
    return {"label": _label(name), "value": _prose(value)}


def _label(text: str) -> Json:
    return {"none": [text]}


def _prose(text: str) -> Json:
    """Viewers read summaries and values as HTML, so text that looks like markup is escaped."""
    escaped = html.escape(text, quote=False)
    return _label(text if escaped == text else f"<span>{escaped}</span>")


def _without_blanks(resource: Json) -> Json:
    return {key: value for key, value in resource.items() if value != ""}
