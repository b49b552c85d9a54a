"""Draws a PDF's page with some of its objects left out, to learn what each one shows."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.affine import Affine, Box, Point
from ingest.decode.pdf_page import black_out, layers_of, rendered
from ingest.decode.pdf_text.words import address
from orientation.resampling import Pixels, Size, grey_of


@dataclass
class Drawing:
    page: pdfium.PdfPage
    items: list[pdfium.PdfObject]
    """At any depth, in the order in which they are drawn."""
    redactions: list[Box]
    """In points."""
    from_points: Affine
    """To the unit square of the page as shown."""
    size: Size
    _layers: dict[int, bool] = field(default_factory=dict)

    @cached_property
    def order(self) -> dict[int, int]:
        """Each item's place, by its address."""
        return {address(item.raw): place for place, item in enumerate(self.items)}

    @cached_property
    def to_pixels(self) -> Affine:
        return self.from_points.then(Affine.scaling(*self.size))

    def published(self, without: Iterable[pdfium.PdfObject] = ()) -> Pixels:
        """Grey, with its annotations, and black where it is marked for redaction."""
        with _left_out(without):
            pixels = grey_of(rendered(self.page, self.size))
        for box in self.redactions:
            black_out(pixels, self.from_points.box(*box))
        return pixels

    def only(self, kept: Iterable[pdfium.PdfObject], size: Size | None = None) -> Pixels:
        """Grey, and without annotations."""
        size, addresses = size or self.size, {address(item.raw) for item in kept}
        drawn = (item for item in self.items if item.type != raw.FPDF_PAGEOBJ_FORM)
        bitmap = pdfium.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR, rev_byteorder=True)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        with _left_out(item for item in drawn if address(item.raw) not in addresses):
            flags = raw.FPDF_REVERSE_BYTE_ORDER
            raw.FPDF_RenderPageBitmap(bitmap, self.page, 0, 0, *size, 0, flags)
        return grey_of(bitmap.to_numpy())

    def is_switched_off(self, item: pdfium.PdfObject) -> bool:
        marks = (mark for each in _with_forms(item) for mark in layers_of(each))
        return not all(map(self._is_on, marks))

    def _is_on(self, mark: raw.FPDF_PAGEOBJECTMARK) -> bool:
        """Only the renderer knows, so it is given a black page in that layer."""
        if address(mark) not in self._layers:
            left, bottom, right, top = self.page.get_bbox()
            probe = raw.FPDFPageObj_CreateNewRect(left, bottom, right - left, top - bottom)
            raw.FPDFPath_SetDrawMode(probe, raw.FPDF_FILLMODE_WINDING, False)
            raw.FPDFPageObj_SetFillColor(probe, 0, 0, 0, 255)
            is_marked = raw.FPDFPageObj_AddExistingMark(probe, mark)
            raw.FPDFPage_InsertObject(self.page, probe)
            self._layers[address(mark)] = bool(is_marked and self.only((), (4, 4)).min() < 128)
            raw.FPDFPageObj_SetIsActive(probe, False)
        return self._layers[address(mark)]

    def clips(self, item: pdfium.PdfObject) -> Iterator[Box]:
        """The box, in pixels, around each path that clips it."""
        to_pixels = self.to_pixels
        for each in reversed(list(_with_forms(item))):
            clip = raw.FPDFPageObj_GetClipPath(each)
            for path in range(raw.FPDFClipPath_CountPaths(clip)):
                points = [to_pixels.point(*point) for point in _points(clip, path)]
                xs, ys = zip(*points or [(0, 0)], strict=True)
                yield min(xs), min(ys), max(xs), max(ys)
            a, d, b, e, c, f = each.get_matrix().get()
            to_pixels = Affine(a, b, c, d, e, f).then(to_pixels)


def _with_forms(item: pdfium.PdfObject) -> Iterator[pdfium.PdfObject]:
    """It, and then the forms that hold it."""
    while item is not None:
        yield item
        item = item.container


def _points(clip: raw.FPDF_CLIPPATH, path: int) -> Iterator[Point]:
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
        yield x.value, y.value


@contextmanager
def _left_out(items: Iterable[pdfium.PdfObject]) -> Iterator[None]:
    hidden = [item for item in items if raw.FPDFPageObj_SetIsActive(item, False)]
    try:
        yield
    finally:
        for item in hidden:
            raw.FPDFPageObj_SetIsActive(item, True)
