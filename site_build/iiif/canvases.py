"""The JSON of a document's canvases, with their transcripts and lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from site_build import addresses, tiles
from site_build.bundle import digest
from site_build.catalogue import Document, Page
from site_build.iiif.transcript import for_viewers, lines_for_viewers
from site_build.iiif.values import CONTEXT, Json, image, label, without_blanks
from site_build.languages import language_tag
from site_build.metadata import LANGUAGE
from site_build.naming import Name
from site_build.page_text import Line, Quad, Text

GRANULARITY = "http://iiif.io/api/extension/text-granularity/context.json"
TEXT = ("supplementing", "commenting")
"""Mirador shows comments, but hides what is only supplementing."""


@dataclass(frozen=True, slots=True)
class Canvas:
    """One page. It holds all that shapes its JSON but the lines, for which `text` has a digest."""

    base_url: str
    id: str
    page: Page
    language: str
    text: Text | None
    lines_path: str

    @classmethod
    def of(cls, base_url: str, document: Document, page: Page, text: Text | None) -> "Canvas":
        manifest = addresses.absolute(base_url, addresses.manifest_path(document))
        language, path = document.metadata[LANGUAGE], addresses.lines_path(document, page)
        return cls(
            base_url, f"{manifest}/canvas/{page.slug}", page, language_tag(language), text, path
        )

    @property
    def size(self) -> tuple[int, int]:
        full = self.page.tiles or self.page.images["large"]
        return full.width, full.height

    def json(self, name: Name) -> Json:
        scan, notes = image(self.base_url, self.page.images["large"]), []
        if service := self.page.tiles:
            info = tiles.service_info(addresses.absolute(self.base_url, service.path), *self.size)
            scan["service"] = [{key: info[key] for key in ("id", "type", "profile", "sizes")}]
        if self.text and (transcript := for_viewers(self.text.html)):
            notes.append(self._whole("transcript", TEXT, self._body(transcript, "text/html")))
        if self.text and self.text.lines:
            notes.append(self._lines_reference())
        return without_blanks(
            {
                "id": self.id,
                "type": "Canvas",
                "label": label(name.tab),
                "width": self.size[0],
                "height": self.size[1],
                "thumbnail": [image(self.base_url, self.page.images["thumb"])],
                "items": [self._whole("scan", "painting", scan)],
                "annotations": notes or "",
            }
        )

    def lines_json(self, lines: Sequence[Line]) -> Json:
        """A file of its own, which a viewer fetches when it shows the page."""
        written, items = lines_for_viewers(self.text.html if self.text else ""), []
        for place, line in enumerate(lines):
            if (text := written.get(place)) and (region := _region(line.quad, *self.size)):
                # Viewers read any body as HTML, so it is plain only where that is all the same.
                is_plain = "<" not in text and "&" not in text
                body = (text, "text/plain") if is_plain else (f"<span>{text}</span>", "text/html")
                note = self._annotation(f"line/{place + 1}", TEXT, self._body(*body), region)
                items.append(note | {"textGranularity": "line"})
        return {"@context": [GRANULARITY, CONTEXT], **self._lines_reference(), "items": items}

    def _lines_reference(self) -> Json:
        """With a version, or a cache would give the old lines for a page that was turned."""
        url = addresses.absolute(self.base_url, self.lines_path)
        return {"id": f"{url}?v={digest(self.text, self.size)[:8]}", "type": "AnnotationPage"}

    def _whole(self, name: str, motivation: object, body: Json) -> Json:
        items = [self._annotation(f"{name}/1", motivation, body)]
        return {"id": f"{self.id}/{name}", "type": "AnnotationPage", "items": items}

    def _annotation(self, name: str, motivation: object, body: Json, region: str = "") -> Json:
        return {
            "id": f"{self.id}/{name}",
            "type": "Annotation",
            "motivation": motivation,
            "body": body,
            "target": self.id + region,
        }

    def _body(self, value: str, kind: str) -> Json:
        body: Json = {"type": "TextualBody", "format": kind, "language": self.language}
        return without_blanks(body | {"value": value})


def _region(quad: Quad, width: int, height: int) -> str:
    """The level box around the part that lies on the canvas. Empty if none does."""
    (left, right), (top, bottom) = _span(quad[::2], width), _span(quad[1::2], height)
    is_on_canvas = left < right and top < bottom
    return f"#xywh={left},{top},{right - left},{bottom - top}" if is_on_canvas else ""


def _span(fractions: Sequence[float], side: int) -> tuple[int, int]:
    return max(0, round(min(fractions) * side)), min(side, round(max(fractions) * side))
