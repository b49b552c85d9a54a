"""What workers do for `ingest check`: look at a page, and compare small views of neighbours."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ingest.decode.header import ScanPage
from ingest.derivatives.order import PageReading
from ingest.errors import ScanError
from ingest.workers.page_task import DecodedPage
from orientation import quality

if TYPE_CHECKING:
    from orientation.retakes import Features

REVISION = 3
"""Raise it when a page would be measured, or a pair judged, differently."""
NEARBY = 4
"""How many frames later a retake is looked for."""

_VIEW_SIDE = 500


@dataclass(frozen=True, slots=True)
class Look:
    quality: quality.Quality
    size: tuple[int, int]
    dpi: float
    """As the file states it; 0 if it does not."""


def look(page: DecodedPage, read: bool) -> tuple[Look, bytes, tuple[PageReading, str] | None]:
    """With a small grey JPEG and, if asked, the reading that a build would make."""
    import simplejpeg

    from ingest.derivatives.making import read_page
    from orientation.resampling import fitted, refined, size_of

    grey = refined(page.shown, fitted(*size_of(page.shown), quality.SIDE))
    view = refined(grey, fitted(*size_of(grey), _VIEW_SIDE))
    found = Look(quality.quality_of(grey), page.picture.full_size, _stated_dpi(page.page))
    jpeg = simplejpeg.encode_jpeg(view[..., None].copy(), 75, "GRAY", "Gray")
    return found, jpeg, read_page(page) if read else None


def _stated_dpi(page: ScanPage) -> float:
    from PIL import Image

    from ingest.decode.opening import explained
    from ingest.decode.raster import dpi_of

    with suppress(ScanError), explained(), Image.open(page.path) as image:
        if page.header.directories:
            image.seek(page.header.directories[page.index])
        dpi = float(max(dpi_of(image) or [0]))
        return dpi if 10 < dpi < 100_000 else 0
    return 0


def retakes_among(asked: tuple[list[bytes], int]) -> list[tuple[int, int]]:
    """The places of each pair, of which the later is at least the given place."""
    from orientation.retakes import is_retake

    views, first = list(map(_features, asked[0])), asked[1]
    pairs = []
    for later in range(first, len(views)):
        earlier = range(later - 1, max(0, later - NEARBY) - 1, -1)
        alike = next((at for at in earlier if is_retake(views[at], views[later])), None)
        pairs += [] if alike is None else [(alike, later)]
    return pairs


def _features(jpeg: bytes) -> Features:
    import simplejpeg

    from orientation.retakes import features_of

    return features_of(simplejpeg.decode_jpeg(jpeg, "GRAY")[..., 0])
