"""The JSON of a collection, a manifest and an image service."""

from collections.abc import Sequence
from dataclasses import dataclass

from site_build import addresses, metadata, tiles
from site_build.catalogue import Document, Part, Tiles
from site_build.iiif.canvases import Canvas
from site_build.iiif.values import CONTEXT, Json, image, label, pair, prose, without_blanks
from site_build.naming import page_names
from site_build.rights import licence
from site_build.theme import Words


@dataclass(frozen=True, slots=True)
class Writer:
    base_url: str
    language: str
    words: Words
    has_html: bool

    def collection(self, title: str, description: str, members: list[Json]) -> Json:
        return without_blanks(
            {
                "@context": CONTEXT,
                "id": self._url(addresses.COLLECTION),
                "type": "Collection",
                "label": label(title),
                "summary": description and prose(description),
                "homepage": self._homepage(addresses.HOME, title),
                "items": members,
            }
        )

    def reference(self, document: Document) -> Json:
        return {
            "id": self._url(addresses.manifest_path(document)),
            "type": "Manifest",
            "label": label(document.title),
            "thumbnail": [image(self.base_url, document.cover_page.images["thumb"])],
        }

    def manifest(self, path: str, document: Document, canvases: Sequence[Canvas]) -> Json:
        url, names = self._url(path), page_names(document.pages, self.words)
        pdf = document.pdf
        by_number: dict[int, list[Json]] = {}
        for canvas in canvases:
            by_number.setdefault(canvas.page.number, []).append({"id": canvas.id, "type": "Canvas"})
        ranges = [
            {
                "id": f"{url}/range/{position}",
                "type": "Range",
                "label": label(part.title),
                **self._description(part),
                "items": [canvas for number in part.numbers for canvas in by_number[number]],
            }
            for position, part in enumerate(document.parts, start=1)
        ]
        return without_blanks(
            {
                "@context": CONTEXT,
                **self.reference(document),
                "id": url,
                **self._description(document, document.collection),
                "viewingDirection": "right-to-left"
                if document.reading == "rtl"
                else "left-to-right",
                "homepage": self._homepage(addresses.document_path(document), document.title),
                "rendering": [self._link(pdf, "application/pdf", "PDF")] if pdf else "",
                "partOf": [{"id": self._url(addresses.COLLECTION), "type": "Collection"}],
                "items": list(map(Canvas.json, canvases, names)),
                "structures": ranges or "",
            }
        )

    def info(self, service: Tiles) -> Json:
        """Without a `base_url`, its id can only be its path in the output folder."""
        url = self._url(service.path) if self.base_url else service.path
        return tiles.service_info(url, service.width, service.height)

    def _description(self, item: Document | Part, collection: str = "") -> Json:
        details = metadata.readable(item.metadata, self.language) | {"collection": collection}
        rights = details.pop(metadata.RIGHTS, "")
        summary = item.metadata.get(metadata.DESCRIPTION, "")
        pairs = [
            *((self.words[name], text) for name, text in details.items()),
            *item.fields.items(),
        ]
        return without_blanks(
            {
                "summary": summary and prose(summary),
                "metadata": [pair(name, text) for name, text in pairs if text] or "",
                "rights": licence(rights),
                "requiredStatement": rights and pair(self.words[metadata.RIGHTS], rights),
            }
        )

    def _homepage(self, path: str, title: str) -> object:
        return [self._link(path, "text/html", title)] if self.has_html else ""

    def _link(self, path: str, kind: str, name: str) -> Json:
        return {"id": self._url(path), "type": "Text", "format": kind, "label": label(name)}

    def _url(self, path: str) -> str:
        return addresses.absolute(self.base_url, path)
