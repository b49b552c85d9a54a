"""The files of an IIIF Image API 3 level 0 service, which a plain web server can host."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

TILE_SIDE = 512
LARGEST_SIZE = 2048
"""Whole pages are offered up to this long side, for thumbnails. Beyond it viewers use tiles."""
JPEG_LIMIT = 65_500
"""The longest side that libjpeg writes."""


@dataclass(frozen=True, slots=True)
class Tile:
    path: str
    """Relative to the service's folder."""
    box: tuple[int, int, int, int]
    """Left, top, right and bottom, in pixels of the full upright page."""
    size: tuple[int, int]
    scale: int
    """A power of two: `size` is the box's size divided by it, rounded up."""


def tile_plan(width: int, height: int) -> Sequence[Tile]:
    """Every JPEG of the service of a `width` × `height` page, the finest scale first."""
    page = (0, 0, width, height)
    tiles = [_tile(page, _scale_to_fit(width, height, JPEG_LIMIT), "full", "max")]
    tiles += [_tile(page, scale, "full") for scale in _whole_scales(width, height)]
    for scale in _scales(width, height):
        tiles += _grid(width, height, scale)
    return sorted(tiles, key=lambda tile: tile.scale)


def service_info(url: str, width: int, height: int) -> dict[str, object]:
    """The `info.json` of the service at `url`, which advertises just what `tile_plan` lists."""
    sizes = [_reduced(width, height, scale) for scale in reversed(_whole_scales(width, height))]
    info: dict[str, object] = {
        "@context": "http://iiif.io/api/image/3/context.json",
        "id": url,
        "type": "ImageService3",
        "protocol": "http://iiif.io/api/image",
        "profile": "level0",
        "width": width,
        "height": height,
        "sizes": [{"width": across, "height": down} for across, down in sizes],
        "tiles": [
            {"width": TILE_SIDE, "height": TILE_SIDE, "scaleFactors": _scales(width, height)}
        ],
    }
    if (scale := _scale_to_fit(width, height, JPEG_LIMIT)) > 1:
        info["maxWidth"], info["maxHeight"] = _reduced(width, height, scale)
    return info


def _grid(width: int, height: int, scale: int) -> Iterator[Tile]:
    step = TILE_SIDE * scale
    for top in range(0, height, step):
        for left in range(0, width, step):
            right, bottom = min(left + step, width), min(top + step, height)
            region = f"{left},{top},{right - left},{bottom - top}"
            yield _tile((left, top, right, bottom), scale, region)


def _tile(box: tuple[int, int, int, int], scale: int, region: str, size: str = "") -> Tile:
    width, height = _reduced(box[2] - box[0], box[3] - box[1], scale)
    size = size or f"{width},{height}"
    return Tile(f"{region}/{size}/0/default.jpg", box, (width, height), scale)


def _scales(width: int, height: int) -> list[int]:
    """1, 2, 4 and so on, until one tile holds the page."""
    return [1 << level for level in range(_scale_to_fit(width, height, TILE_SIDE).bit_length())]


def _whole_scales(width: int, height: int) -> list[int]:
    """The scales offered in one piece. OpenSeadragon asks for the coarsest tile that way too."""
    scales = _scales(width, height)
    finest = max(2, _scale_to_fit(width, height, LARGEST_SIZE))
    return [scale for scale in scales if scale >= finest] or scales


def _scale_to_fit(width: int, height: int, side: int) -> int:
    return 1 << ((max(width, height) - 1) // side).bit_length()


def _reduced(width: int, height: int, scale: int) -> tuple[int, int]:
    return -(-width // scale), -(-height // scale)
