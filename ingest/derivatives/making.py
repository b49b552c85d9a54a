"""Makes the derivatives of a decoded page. Runs on a worker."""

import functools
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import cast

import numpy as np
import simplejpeg

from ingest.affine import UNDO_TURN
from ingest.derivatives import tags
from ingest.derivatives.rendition import Leaf, Recipe, Rendition, Shaping
from ingest.derivatives.shaping import cutouts, shaped
from ingest.scans.decoding import decode
from ingest.scans.facts import ScanPage
from ingest.scans.picture import Picture
from ingest.scans.resampling import Pixels, fitted, refined, resized, size_of
from orientation.reading import Turn
from orientation.turning import turned
from site_build.catalogue import Transform
from site_build.tiles import tile_plan


def make(
    page: ScanPage,
    picture: Picture,
    turn: Turn,
    shaping: Shaping,
    recipe: Recipe,
    held: Container[str],
    stage: Callable[[str, bytes], None],
) -> Rendition:
    """Hand `stage` the tag and bytes of each derivative whose tag is not `held` already."""
    upright = turned(picture.pixels, turn)
    to_scan = UNDO_TURN[turn].then(picture.to_scan)
    tag = tags.page_tag(page.facts.digest, page.index, turn, f"v{picture.revision}.{recipe}")

    @functools.cache
    def upright_in_full() -> Pixels:
        is_full = size_of(picture.pixels) == picture.full_size
        return upright if is_full else turned(decode(page, None).pixels, turn)

    found, doubt = cutouts(upright, shaping)
    leaves = []
    for cutout in found:
        large, to_page = shaped(upright, cutout, recipe.sizes["large"])
        leaf = Leaf(
            tag=f"{tag}{cutout}",
            sizes={name: fitted(*size_of(large), side) for name, side in recipe.sizes.items()},
            transform=cast(Transform, tuple(round(n, 8) + 0.0 for n in to_page.then(to_scan))),
            half=cutout.half,
            skew=float(cutout.skew),
            dropped=cutout.blank,
        )
        wanted = list(_images(leaf, large))
        if recipe.tiles and not leaf.dropped:
            full, _ = shaped(upright_in_full(), cutout, None)
            leaf = replace(leaf, tiled_size=size_of(full))
            wanted += _tiles(leaf, full)
        for full_tag, pixels in wanted:
            if full_tag not in held:
                stage(full_tag, tags.tagged(_encoded(pixels, recipe.quality), full_tag))
        leaves.append(leaf)
    return Rendition(tuple(leaves), doubt)


def _images(leaf: Leaf, pixels: Pixels) -> Iterator[tuple[str, Pixels]]:
    """Each size comes from the one before."""
    image_tags = leaf.image_tags()
    for name, size in leaf.sizes.items():
        pixels = refined(pixels, size)
        if name in image_tags:
            yield image_tags[name], pixels


def _tiles(leaf: Leaf, pixels: Pixels) -> Iterator[tuple[str, Pixels]]:
    tile_tags, scale = leaf.tile_tags(), 1
    for tile in tile_plan(*size_of(pixels)):
        while scale < tile.scale:
            width, height = size_of(pixels)
            pixels, scale = resized(pixels, (-(-width // 2), -(-height // 2))), 2 * scale
        left, top = tile.box[0] // scale, tile.box[1] // scale
        yield tile_tags[tile.path], pixels[top : top + tile.size[1], left : left + tile.size[0]]


def _encoded(pixels: Pixels, quality: int) -> bytes:
    pixels = np.ascontiguousarray(pixels)
    if pixels.ndim == 2:
        return bytes(simplejpeg.encode_jpeg(pixels[..., None], quality, "GRAY", "Gray"))
    return bytes(simplejpeg.encode_jpeg(pixels, quality, "RGB", "420"))
