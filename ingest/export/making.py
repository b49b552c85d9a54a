"""Decodes a page in full, treats it as a build does, and stages it. Runs on a worker."""

from collections.abc import Iterator
from dataclasses import replace

from ingest.affine import Affine
from ingest.derivatives import shaping
from ingest.errors import cannot_write
from ingest.export import jpegs
from ingest.export.encoding import Raster, save
from ingest.export.order import Made, Order
from ingest.export.original import original_of
from ingest.files import file_digest
from ingest.workers.page_task import check_unchanged
from orientation.resampling import size_of


def make(order: Order) -> list[Made]:
    try:
        made = _copied(order) or list(_saved(order))
    except OSError as error:
        check_unchanged(order.page.path, order.seen)
        raise cannot_write(error, order.files[0][1].parent.parent, "export") from None
    check_unchanged(order.page.path, order.seen)
    return made


def _copied(order: Order) -> list[Made]:
    part, path = order.files[0]
    if order.page.header.format != "JPEG" or order.format not in ("jpeg", "pdf"):
        return []
    if not (own := jpegs.untouched(order.page.path.read_bytes(), part, order.format)):
        return []
    path.write_bytes(own[0])
    return [own[1]]


def _saved(order: Order) -> Iterator[Made]:
    parts = [part for part, _ in order.files]
    original = original_of(order.page, order.format, parts)
    upright, to_scan = shaping.upright(original.picture, parts[0])
    dpi, shown = original.dpi, original.shown
    if dpi and parts[0].turn % 180:
        dpi = dpi[1], dpi[0]
    whole = Raster(upright, original.profile, dpi)
    is_bitonal = original.is_bitonal and order.format != "jpeg"
    del original  # Its pixels take as much memory again.
    for part, path in order.files:
        pixels, to_page = shaping.shaped(upright, part, None)
        save(replace(whole, pixels=pixels > 127 if is_bitonal else pixels), order.format, path)
        transform = Affine(*(round(n, 8) + 0.0 for n in to_page.then(to_scan)))
        yield Made(file_digest(path), size_of(pixels), transform, shown, dpi and dpi[0], is_bitonal)
