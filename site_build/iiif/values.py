"""The small values of which all IIIF resources are made."""

import html

from site_build import addresses
from site_build.catalogue import Image

CONTEXT = "http://iiif.io/api/presentation/3/context.json"

Json = dict[str, object]


def image(base_url: str, shown: Image) -> Json:
    return {
        "id": addresses.absolute(base_url, addresses.image_url(shown)),
        "type": "Image",
        "format": "image/jpeg",
        "width": shown.width,
        "height": shown.height,
    }


def pair(name: str, value: str) -> Json:
    return {"label": label(name), "value": prose(value)}


def label(text: str) -> Json:
    return {"none": [text]}


def prose(text: str) -> Json:
    """Viewers read summaries and values as HTML, so text that looks like markup is escaped."""
    escaped = html.escape(text, quote=False)
    return label(text if escaped == text else f"<span>{escaped}</span>")


def without_blanks(resource: Json) -> Json:
    return {key: value for key, value in resource.items() if value != ""}
