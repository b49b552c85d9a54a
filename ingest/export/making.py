"""Decodes a page in full, treats it as a build does, and stages it. Runs on a worker."""

from collections.abc import Iterator
from dataclasses import replace

from ingest.affine import UNDO_TURN, Affine
from ingest.decode.opening import explained
from ingest.decode.picture import Picture
from ingest.derivatives import shaping
from ingest.derivatives.treatment import Treatment
from ingest.errors import cannot_write
from ingest.export import jpegs
from ingest.export.encoding import Raster, save
from ingest.export.order import Made, Order
from ingest.export.original import original_of
from ingest.files import file_digest
from ingest.workers.page_task import check_unchanged


def make(order: Order) -> list[Made]:
    try:
        made = _copied(order) or list(_saved(order))
    except OSError as error:
        raise cannot_write(error, order.files[0][1].parent.parent, "export") from None
    check_unchanged(order.page.path, order.seen)
    return made


def _copied(order: Order) -> list[Made]:
    part, path = order.files[0]
    if order.page.header.format != "JPEG" or order.format not in ("jpeg", "pdf"):
        return []
    with explained():
        own = jpegs.untouched(order.page.path.read_bytes(), part, order.format)
    if not own:
        return []
    path.write_bytes(own[0])
    return [own[1]]


def _saved(order: Order) -> Iterator[Made]:
    parts = [part for part, _ in order.files]
    original, turn = original_of(order.page, order.format, parts), parts[0].turn
    dpi = original.dpi[::-1] if original.dpi and turn % 180 else original.dpi
    is_bitonal, shown = original.is_bitonal and order.format != "jpeg", original.shown
    whole = Raster(original.picture.pixels, turn, is_bitonal, original.profile, dpi)
    pages = _treated(whole, original.picture, parts)
    for (_, path), (page, to_scan) in zip(order.files, pages, strict=True):
        save(page, order.format, path)
        transform = Affine(*(round(number, 8) + 0.0 for number in to_scan))
        yield Made(file_digest(path), page.size, transform, shown, dpi and dpi[0], is_bitonal)


def _treated(
    whole: Raster, picture: Picture, parts: list[Treatment]
) -> Iterator[tuple[Raster, Affine]]:
    """Each with the map from its pixels to the scan's."""
    if parts[0].is_only_a_turn:
        to_page = Affine.scaling(*whole.size).inverse()
        yield whole, to_page.then(UNDO_TURN[parts[0].turn]).then(picture.to_scan)
        return
    upright, to_scan = shaping.upright(picture, parts[0])
    for part in parts:
        pixels, to_page = shaping.shaped(upright, part, None)
        yield replace(whole, pixels=pixels, turn=0), to_page.then(to_scan)
