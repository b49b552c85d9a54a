"""Makes the derivatives of a decoded page, and stages them. Runs on a worker."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np
import simplejpeg

from ingest.decode.decoding import decode
from ingest.derivatives import shaping
from ingest.derivatives.comments import staged_name, with_comment
from ingest.derivatives.order import Made, Order, PageReading
from ingest.derivatives.rendition import Derivatives, Rendition
from ingest.derivatives.treatment import Measured, Treatment
from ingest.errors import cannot_write
from ingest.files import write_atomically
from ingest.workers.page_task import DecodedPage
from orientation.geometry.fullness import fullness
from orientation.likeness import likeness_of
from orientation.reading import Writing
from orientation.resampling import Pixels, fitted, refined, resized, size_of
from orientation.signs import signs_of
from orientation.turning import mirrored
from site_build.catalogue import Transform
from site_build.tiles import tile_plan


def make(page: DecodedPage, order: Order) -> Made:
    picture, recipe, scan = page.picture, order.recipe, page.page
    turn = page.reading.turn if order.turn is None else order.turn
    treatment = replace(order.treatment, turn=turn)
    upright, to_scan = shaping.upright(picture, treatment)

    @functools.cache
    def upright_in_full() -> Pixels:
        is_full = size_of(picture.pixels) == picture.full_size
        return upright if is_full else shaping.upright(decode(scan, None), treatment)[0]

    if treatment.crop:  # It was decoded larger, so even a page with nothing to trim may differ.
        recipe = replace(recipe, decode_side=max(recipe.decode_side, *size_of(upright)))
    found = _measured(upright, treatment, page.reader.writing, recipe.drop_blank)
    renditions, encoded, side = [], False, recipe.sizes["large"]
    for part, is_blank in found.parts:
        canvas = shaping.canvas_of(size_of(upright), part)
        is_small = part.crop and max(shaping.extent(size_of(upright), canvas)) < side
        large, to_page = shaping.shaped(upright_in_full() if is_small else upright, part, side)
        rendition = Rendition(
            comment=recipe.comment(scan.header.digest, scan.index, picture.revision, part),
            sizes={name: fitted(*size_of(large), side) for name, side in recipe.sizes.items()},
            transform=cast(Transform, tuple(round(n, 8) + 0.0 for n in to_page.then(to_scan))),
            fullness=fullness(large),
            half=part.half,
            skew=float(part.skew),
            crop=canvas if part.crop else None,
            dropped=is_blank,
        )
        wanted = list(_images(rendition, large))
        if recipe.tiles and not is_blank:
            full, _ = shaping.shaped(upright_in_full(), part, None)
            rendition = replace(rendition, tiled_size=size_of(full))
            wanted += _tiles(rendition, full)
        for comment, pixels in (each for each in wanted if each[0] not in order.held):
            _stage(page, order, comment, pixels)
            encoded = True
        renditions.append(rendition)
    read = read_page(page) if order.read else None
    derivatives = Derivatives(tuple(renditions), found.cut_doubt, found.crop_doubt, found.gutter)
    return Made(read, turn, derivatives, encoded)


def _measured(page: Pixels, asked: Treatment, writing: Writing, find_blanks: bool) -> Measured:
    if not (asked.cut or "find" in (asked.skew, asked.crop) or find_blanks):
        return Measured([(asked, False)])
    from ingest.derivatives.measuring import measured

    return measured(page, asked, writing, find_blanks)


def read_page(page: DecodedPage) -> tuple[PageReading, str]:
    """With its likeness."""
    # A mirror swaps the two sideways turns, so mirrored pages vote among themselves.
    tag = " and ".join(filter(None, [page.picture.tag, "mirror" * page.view.mirror]))
    signs = signs_of(page.grey, page.reading, lambda: page.read(mirrored(page.grey)))
    return PageReading.of(page.reading, tag, signs), likeness_of(page.shown)


def _images(rendition: Rendition, pixels: Pixels) -> Iterator[tuple[str, Pixels]]:
    """Each size comes from the one before."""
    comments = rendition.image_comments()
    for name, size in rendition.sizes.items():
        pixels = refined(pixels, size)
        if name in comments:
            yield comments[name], pixels


def _tiles(rendition: Rendition, pixels: Pixels) -> Iterator[tuple[str, Pixels]]:
    comments, scale = rendition.tile_comments(), 1
    for tile in tile_plan(*size_of(pixels)):
        while scale < tile.scale:
            width, height = size_of(pixels)
            pixels, scale = resized(pixels, (-(-width // 2), -(-height // 2))), 2 * scale
        left, top = tile.box[0] // scale, tile.box[1] // scale
        yield comments[tile.path], pixels[top : top + tile.size[1], left : left + tile.size[0]]


def _stage(page: DecodedPage, order: Order, comment: str, pixels: Pixels) -> None:
    spaces = ("GRAY", "Gray") if pixels.ndim == 2 else ("RGB", "420")
    samples = np.ascontiguousarray(np.atleast_3d(pixels))
    jpeg = simplejpeg.encode_jpeg(samples, order.recipe.quality, *spaces)
    page.check_unchanged()
    try:
        write_atomically(order.staging / staged_name(comment), with_comment(jpeg, comment))
    except OSError as error:
        raise cannot_write(error, order.staging) from None
