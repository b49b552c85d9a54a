"""Writes one document as a PDF: a picture on each page, and its text invisibly over it.

ReportLab, fpdf2 and pydyf keep every image in memory until they save, and pikepdf does so with
any that does not come from another PDF. So we write the file ourselves, one page at a time.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from site_build.languages import language_tag
from site_build.page_text import PageText
from site_build.pdf.direction import leaning
from site_build.pdf.font import Font
from site_build.pdf.images import Bitonal, Images
from site_build.pdf.layer import text_layer
from site_build.pdf.objects import Objects, numbers, string

_TAG = re.compile(r"<[^>]*>")
_A4 = 842
"""The long side, in points, of a page whose real size is unknown."""
_SIDES = 72, 14400
"""Of the long side, in points. Acrobat opens nothing larger."""


@dataclass(frozen=True, slots=True)
class PdfPage:
    image: Path | bytes | Bitonal
    """A path or bytes are a grey or colour JPEG. None is encoded again."""
    label: str = ""
    """What a viewer shows in place of its number."""
    text: PageText | None = None
    dpi: float | None = None


def write_pdf(
    file: BinaryIO,
    pages: Iterable[PdfPage],
    *,
    title: str,
    language: str = "",
    reading: Literal["ltr", "rtl"] = "ltr",
) -> list[tuple[int, int]]:
    """Returns the offset and length of each page's image. The same pages give the same bytes."""
    objects = Objects(file)
    tree, font, images = objects.reserve(), Font(objects), Images(objects)
    kids, labels, lean = [], [], 0
    for index, page in enumerate(pages):
        if reading == "rtl" and page.text:
            lean += leaning(_TAG.sub("", page.text.html))
        kids.append(_write_page(objects, page, tree, font, images))
        style = f"/P {string(page.label)}" if page.label else f"/S /D /St {index + 1}"
        labels.append(f"{index} <<{style}>>")
    objects.add(f"/Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}]", at=tree)
    font.write()
    tag = language_tag(language)
    # Chromium would reverse the words of every line, as of an Arabic book's English translation.
    direction = " /Direction /R2L" if reading == "rtl" and lean >= 0 else ""
    root = objects.add(
        f"/Type /Catalog /Pages {tree} /PageLabels <</Nums [{' '.join(labels)}]>> "
        f"/ViewerPreferences <</DisplayDocTitle true{direction}>>"
        + (f" /Lang {string(tag)}" if tag else "")
    )
    objects.finish(root, objects.add(f"/Title {string(title)} /Producer (archive-ingest)"))
    return images.places


def _write_page(objects: Objects, page: PdfPage, tree: str, font: Font, images: Images) -> str:
    data = page.image.read_bytes() if isinstance(page.image, Path) else page.image
    image, pixels = images.add(data)
    side = min(max(max(pixels) * 72 / page.dpi, _SIDES[0]), _SIDES[1]) if page.dpi else _A4
    width, height = (each * side / max(pixels) for each in pixels)
    layer = text_layer(page.text, (width, height), font) if page.text else ""
    drawing = f"q {numbers(width, 0, 0, height, 0, 0)} cm /Scan Do Q\n{layer}"
    fonts = f" /Font <</Text {font.reference}>>" if layer else ""
    return objects.add(
        f"/Type /Page /Parent {tree} /MediaBox [{numbers(0, 0, width, height)}] "
        f"/Resources <</XObject <</Scan {image}>>{fonts}>> "
        f"/Contents {objects.add_deflated(drawing.encode())}"
    )
