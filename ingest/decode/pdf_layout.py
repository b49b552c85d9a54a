"""Where a PDF's page puts its images, and how many pixels it takes to do them justice."""

import math
from dataclasses import dataclass

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.affine import Affine
from ingest.decode import formats
from orientation.resampling import Size

_DRAWN_DPI, _DRAWN_SIDES = 300, (2400, 10_000)
"""For type and line art, which have no resolution of their own."""
_STAMPED_SIDE = 1600
"""The least long side for a scan with type on top of it, such as a library's stamp."""

MOST_OF_A_PAGE = 0.5
_MORE_THAN_A_LOGO = 0.01
_FINEST_TEXT_DPI = 650
"""Copiers go up to 600. Anything small and finer is a signature or a bar code."""


@dataclass(frozen=True, slots=True)
class Placed:
    image: pdfium.PdfImage
    size: Size
    to_page: Affine
    """From the image's unit square, y down, to the unit square of the page as shown."""

    @property
    def share(self) -> float:
        return abs(self.to_page.a * self.to_page.e - self.to_page.b * self.to_page.d)

    def density(self, page: tuple[float, float]) -> float:
        """Pixels to a point, along the image's finer axis."""
        a, b, _, d, e, _ = self.to_page.then(Affine.scaling(*page))
        return max(self.size[0] / math.hypot(a, d), self.size[1] / math.hypot(b, e))


def contents(items: list[pdfium.PdfObject], from_points: Affine) -> tuple[list[Placed], bool]:
    """The images among a page's objects, and whether any of the others can be seen."""
    images, drawn = [], False
    for item in items:
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            formats.check_size(*item.get_px_size())
            to_page, holder = Affine(1, 0, 0, 0, -1, 1), item
            while holder is not None:
                a, d, b, e, c, f = holder.get_matrix().get()
                to_page, holder = to_page.then(Affine(a, b, c, d, e, f)), holder.container
            placed = Placed(item, item.get_px_size(), to_page.then(from_points))
            if placed.share > 0:
                images.append(placed)
        elif item.type == raw.FPDF_PAGEOBJ_TEXT:
            drawn |= raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        elif item.type != raw.FPDF_PAGEOBJ_FORM:
            drawn = True
    return images, drawn


def full_size(
    points: tuple[float, float], images: list[Placed], drawn: bool, plain: bool
) -> tuple[Size, bool]:
    """With it, whether revision 1 gave another."""
    large = [placed for placed in images if placed.share >= _MORE_THAN_A_LOGO] or images
    small = [placed for placed in images if placed.share < _MORE_THAN_A_LOGO]
    # A copier's compact PDF lays the text in small pieces over a coarse picture of the paper.
    in_pieces = sum(placed.share for placed in small) >= _MORE_THAN_A_LOGO
    text = [
        placed
        for placed in small
        if 72 * placed.density(points) <= _FINEST_TEXT_DPI
        and (in_pieces or placed.image.get_metadata().bits_per_pixel == 1)
    ]
    scans = large if large is images else large + text
    # Or it keeps the text's sharpness in a mask, whose size PDFium does not show.
    cover = 0 if plain else sum(placed.share for placed in large)
    size = _size(points, scans, drawn, is_layered=cover > (1.1 if images[1:] else 1.5))
    return size, size != _size(points, large, drawn, is_layered=cover > 1.5)


def _size(points: tuple[float, float], scans: list[Placed], drawn: bool, is_layered: bool) -> Size:
    longest = max(points)
    side = clamped(longest * _DRAWN_DPI / 72, _DRAWN_SIDES)
    if scans and (not drawn or sum(placed.share for placed in scans) >= MOST_OF_A_PAGE):
        own = round(longest * max(placed.density(points) for placed in scans))
        side = max(own, side if is_layered else _STAMPED_SIDE if drawn else 0)
    return max(1, round(points[0] * side / longest)), max(1, round(points[1] * side / longest))


def clamped(side: float, limits: tuple[int, int]) -> int:
    return min(max(round(side), limits[0]), limits[1])
