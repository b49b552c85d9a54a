"""Reads the text layer of a PDF's pages, without what a reader cannot see. Runs on a worker."""

import math
import mmap
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.decode import pdf_image, pdf_overlays
from ingest.decode.header import ScanPage
from ingest.decode.opening import explained
from ingest.decode.pdf_file import open_mended
from ingest.decode.pdf_layout import clamped
from ingest.decode.pdf_page import opened_at, unit_square_to_points
from ingest.decode.pdf_text.drawing import Drawing
from ingest.decode.pdf_text.layer import Layer
from ingest.decode.pdf_text.order import in_reading_order
from ingest.decode.pdf_text.showing import showing
from ingest.decode.pdf_text.words import Word, words_of
from ingest.errors import WouldMislead
from ingest.files import Signature
from ingest.workers.page_task import check_unchanged
from site_build.transcripts.recognised.layout import Block, Layout, SeenLine
from site_build.transcripts.recognised.markup import html_of
from site_build.transcripts.recognised.outlines import box, line_of

_DPI, _SIDES = 144, (1600, 4000)
"""Enough to tell whether a letter of a footnote shows."""
_MAY_COPY = 1 << 4
_IN_A_LAYER = re.compile(rb"/OC\s*(?:\d+\s+\d+\s+R|<<)")


def read_layers(asked: tuple[Sequence[ScanPage], Signature | None]) -> list[Layer]:
    with explained():
        layers = list(map(_layer, asked[0]))
    check_unchanged(asked[0][0].path, asked[1])
    return layers


def _layer(scan: ScanPage) -> Layer:
    document = opened_at(scan)
    # A page that cannot be drawn faithfully fails by itself, and may be hiding any of its text.
    with closing(document[scan.index]) as page, suppress(WouldMislead):
        if not page.get_textpage().count_chars():
            return Layer()
        if not raw.FPDF_GetDocUserPermissions(document) & _MAY_COPY:
            return Layer(is_forbidden=True)
        images = (item for item in pdf_overlays.objects(page) if isinstance(item, pdfium.PdfImage))
        if mends := list(filter(None, map(pdf_image.mended_jpeg, images))):
            with open_mended(scan.path, mends) as mended:
                return _read(mended[scan.index], scan)
        return _read(page, scan)
    return Layer()


def _read(page: pdfium.PdfPage, scan: ScanPage) -> Layer:
    points = page.get_size()
    scale = clamped(max(points) * _DPI / 72, _SIDES) / max(points)
    size = max(1, round(points[0] * scale)), max(1, round(points[1] * scale))
    items, redactions = pdf_overlays.objects(page), pdf_overlays.redactions(page, scan.index)
    drawing = Drawing(page, items, redactions, unit_square_to_points(page).inverse(), size)
    words = list(words_of(page.get_textpage(), drawing.to_pixels))
    shown = showing(drawing, words, lambda: _has_forms_in_layers(scan.path, scan.header.digest))
    # PDFium's own order follows the page's /Rotate, even where the writing does not.
    kept = sorted(
        (w for w in words if w in shown.words), key=lambda w: drawing.order[w.letters[0].holder]
    )
    layout = Layout(size, list(_blocks(_lines(kept))))
    html, hidden = html_of(layout.blocks), len(words) - len(kept)
    if shown.is_misplaced:
        return Layer(html, hidden=hidden, is_misplaced=True)
    return Layer(html, layout.packed(), hidden)


@lru_cache(maxsize=1)
def _has_forms_in_layers(path: Path, digest: str) -> bool:
    """PDFium does not say which. A form's dictionary stands in the file as plain text."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return _IN_A_LAYER.search(data) is not None


def _lines(words: Sequence[Word]) -> Iterator[list[Word]]:
    line: list[Word] = []
    for word in words:
        if line and abs(_step(line[-1], word)) > 0.5:
            yield line
            line = []
        line.append(word)
    if line:
        yield line


def _blocks(lines: Iterator[list[Word]]) -> Iterator[Block]:
    block: list[SeenLine] = []
    last = None
    for line in map(in_reading_order, lines):
        if last and not 0 < _step(last, line[0]) < 2:
            yield Block(block)
            block = []
        words = [(word.text, box(*word.box)) for word in line]
        block.append(line_of(" ".join(text for text, _ in words), (), words, angle=line[0].angle))
        last = line[0]
    if block:
        yield Block(block)


def _step(one: Word, other: Word) -> float:
    """How many heights of a line the other lies further down, as the first one runs."""
    cos, sin = math.cos(math.radians(one.angle)), math.sin(math.radians(one.angle))
    if math.cos(math.radians(one.angle - other.angle)) < 0.9:
        return math.inf
    cells = one.letters[-1].cell, other.letters[0].cell
    (x0, y0), (x1, y1) = one.origin, other.origin
    height = max(abs((c[3] - c[1]) * cos) + abs((c[2] - c[0]) * sin) for c in cells)
    return ((y1 - y0) * cos - (x1 - x0) * sin) / max(height, 1)
