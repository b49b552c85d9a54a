"""Makes the derivatives of a decoded page, and stages them. Runs on a worker."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ingest.derivatives.comments import staged_name, with_comment
from ingest.derivatives.order import Made, Order, PageReading
from ingest.derivatives.planes import Planes
from ingest.derivatives.rendition import Derivatives, Rendition, Shown
from ingest.derivatives.treated import TreatedPage
from ingest.errors import cannot_write
from ingest.files import write_atomically
from ingest.workers.page_task import DecodedPage
from orientation.geometry.fullness import fullness
from orientation.likeness import likeness_of
from orientation.resampling import fitted, size_of
from orientation.signs import signs_of
from orientation.turning import mirrored
from site_build.catalogue import Transform
from site_build.tiles import tile_plan


def make(page: DecodedPage, order: Order) -> Made:
    picture, recipe, scan = page.picture, order.recipe, page.page
    turn = page.reading.turn if order.turn is None else order.turn
    treatment = replace(order.treatment, turn=turn)
    treated = TreatedPage(page, treatment)
    # With room for a crop or a cut, even a page that needs neither may come out differently.
    side = max(size_of(picture.pixels))
    if page.view.is_of_parts and side != min(recipe.decode_side, max(picture.full_size)):
        recipe = replace(recipe, decode_side=side)
    found = treated.measured(find_blanks=recipe.drop_blank)
    renditions, encoded = [], False
    for part, is_blank in found.parts:
        large, to_scan = treated.large(part, recipe.sizes["large"])
        rendition = Rendition(
            comment=recipe.comment(scan.header.digest, scan.index, picture.revision, part),
            sizes={name: fitted(*large.size, side) for name, side in recipe.sizes.items()},
            transform=cast(Transform, tuple(round(n, 8) + 0.0 for n in to_scan)),
            fullness=fullness(large.luma),
            half=part.half,
            skew=float(part.skew),
            crop=treated.canvas(part) if part.crop else None,
            dropped=is_blank,
        )
        wanted = list(_images(rendition, large))
        if recipe.tiles and not is_blank:
            full = treated.in_full(part)
            rendition = replace(rendition, tiled_size=full.size)
            wanted += _tiles(rendition, full)
        page.check_unchanged()
        for comment, planes in (each for each in wanted if each[0] not in order.held):
            _stage(order, comment, planes)
            encoded = True
        renditions.append(rendition)
    read = read_page(page) if order.read else None
    shown = Shown(picture.full_size, picture.to_scan)
    derivatives = Derivatives(
        tuple(renditions), shown, found.cut_doubt, found.crop_doubt, found.gutter
    )
    return Made(read, turn, derivatives, encoded)


def read_page(page: DecodedPage) -> tuple[PageReading, str]:
    """With its likeness."""
    # A mirror swaps the two sideways turns, so mirrored pages vote among themselves.
    tag = " and ".join(filter(None, [page.picture.tag, "mirror" * page.view.mirror]))
    signs = signs_of(page.grey, page.reading, lambda: page.read(mirrored(page.grey)))
    return PageReading.of(page.reading, tag, signs), likeness_of(page.shown)


def _images(rendition: Rendition, planes: Planes) -> Iterator[tuple[str, Planes]]:
    """Each size comes from the one before."""
    comments = rendition.image_comments()
    for name, size in rendition.sizes.items():
        planes = planes.reduced(size)
        if name in comments:
            yield comments[name], planes


def _tiles(rendition: Rendition, planes: Planes) -> Iterator[tuple[str, Planes]]:
    comments, scale = rendition.tile_comments(), 1
    for tile in tile_plan(*planes.size):
        while scale < tile.scale:
            planes, scale = planes.halved(), 2 * scale
        left, top = tile.box[0] // scale, tile.box[1] // scale
        yield comments[tile.path], planes.part(left, top, tile.size)


def _stage(order: Order, comment: str, planes: Planes) -> None:
    jpeg = with_comment(planes.jpeg(order.recipe.quality), comment)
    try:
        write_atomically(order.staging / staged_name(comment), jpeg)
    except OSError as error:
        raise cannot_write(error, order.staging) from None
