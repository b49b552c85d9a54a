"""Finds what lies over a PDF's scan and PDFium would pass over without a word."""

import io
from collections.abc import Iterator

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.affine import Box
from ingest.decode.pdf_file import CANNOT_DRAW
from ingest.errors import WouldMislead

_MOST_FORMS = 40
"""PDFium takes a form inside this many others to be empty."""

_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NEVER_DRAWN = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_NEED_AN_APPEARANCE = (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_POLYLINE)
"""Other viewers draw these from their points."""


def objects(page: pdfium.PdfPage, form: pdfium.PdfObject | None = None) -> list[pdfium.PdfObject]:
    """All that a page draws, or else a form of one of its annotations, at any depth."""
    items = list(page.get_objects(max_depth=_MOST_FORMS + 1, form=form, level=1 if form else 0))
    if any(item.type == raw.FPDF_PAGEOBJ_FORM and item.level == _MOST_FORMS for item in items):
        raise WouldMislead(CANNOT_DRAW.format(f"forms nested more than {_MOST_FORMS} deep"))
    return items


def redactions(page: pdfium.PdfPage, number: int) -> list[Box]:
    """The areas marked for redaction, in points. Any other annotation must be one we can draw.

    `number` is the page's place in its file, from 0.
    """
    marked = {}
    for index, annotation in _annotations(page):
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_REDACT:
            rect = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(annotation, rect)
            marked[index] = _around([rect.left, rect.right], [rect.bottom, rect.top])
        else:
            _check_drawn(page, annotation)
    quads = _quads(page, number) if marked else {}
    return [box for index, rect in marked.items() for box in _areas(rect, quads.get(index, []))]


def _annotations(page: pdfium.PdfPage) -> Iterator[tuple[int, raw.FPDF_ANNOTATION]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield index, annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _check_drawn(page: pdfium.PdfPage, annotation: raw.FPDF_ANNOTATION) -> None:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind in _NEVER_DRAWN or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
        return
    if raw.FPDFAnnot_HasKey(annotation, b"OC"):  # PDFium would draw it with its layer off, too.
        raise WouldMislead(CANNOT_DRAW.format("an annotation in a layer"))
    if kind in _NEED_AN_APPEARANCE and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
        raise WouldMislead(CANNOT_DRAW.format("a line or polygon with no stored appearance"))
    for index in range(raw.FPDFAnnot_GetObjectCount(annotation)):
        item = pdfium.PdfObject(raw.FPDFAnnot_GetObject(annotation, index), page, page.pdf)
        if item.type == raw.FPDF_PAGEOBJ_FORM:
            objects(page, item)


def _quads(page: pdfium.PdfPage, number: int) -> dict[int, list[Box]]:
    """PDFium gives a link's QuadPoints but not a redaction's, so they are links in a copy."""
    saved, quad = io.BytesIO(), raw.FS_QUADPOINTSF()
    with pdfium.PdfDocument.new() as copy:
        copy.import_pages(page.pdf, [number])
        copy.save(saved)
    found: dict[int, list[Box]] = {}
    with pdfium.PdfDocument(saved.getvalue().replace(b"/Redact", b"/Link  ")) as copy:
        for index, annotation in _annotations(copy[0]):
            for each in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, each, quad)
                xs, ys = [quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]
                found.setdefault(index, []).append(_around(xs, ys))
    return found


def _around(xs: list[float], ys: list[float]) -> Box:
    return min(xs), min(ys), max(xs), max(ys)


def _areas(rect: Box, quads: list[Box]) -> list[Box]:
    """The quads say what is meant. Where they are empty or stray from it, the rectangle may."""
    left, bottom, right, top = rect
    sound = all(
        left - 1 <= x0 < x1 <= right + 1 and bottom - 1 <= y0 < y1 <= top + 1
        for x0, y0, x1, y1 in quads
    )
    boxes = quads if quads and sound else [rect, *quads]
    if not any(x0 < x1 and y0 < y1 for x0, y0, x1, y1 in boxes):
        raise WouldMislead(CANNOT_DRAW.format("a redaction that marks no area"))
    return boxes
