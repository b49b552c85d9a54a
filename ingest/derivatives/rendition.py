"""What came of making a page's derivatives. Standard library only."""

from dataclasses import dataclass

from ingest.affine import Affine, Box
from ingest.derivatives.treatment import REVISION
from ingest.files import digest
from site_build.catalogue import Half, Transform
from site_build.tiles import tile_plan

PREVIEW = "medium"
"""The one size at which a dropped page is made, for the report."""


@dataclass(frozen=True, slots=True)
class Rendition:
    """A whole page, or one half of a spread, in all its sizes."""

    comment: str
    """What the JPEG comments of its images begin with."""
    sizes: dict[str, tuple[int, int]]
    """Width and height by name."""
    transform: Transform
    """From the large image to the scan's stored pixels."""
    fullness: float
    """The share of it that is fine detail."""
    half: Half | None = None
    skew: float = 0.0
    crop: Box | None = None
    """What its images show of the upright page, if that was cropped."""
    dropped: bool = False
    tiled_size: tuple[int, int] | None = None

    @property
    def version(self) -> str:
        """It is part of addresses, so it changes with the picture and not with the encoder."""
        return digest(self.comment.encode())[:8]

    @property
    def _encoded(self) -> str:
        return f"{self.comment} encoding={REVISION}"

    def image_comments(self) -> dict[str, str]:
        names = [PREVIEW] if self.dropped else self.sizes
        return {name: f"{self._encoded} size={name}" for name in names}

    def tile_comments(self) -> dict[str, str]:
        """By path in the tile service's folder."""
        tiles = tile_plan(*self.tiled_size) if self.tiled_size else ()
        return {tile.path: f"{self._encoded} tile={tile.path}" for tile in tiles}


@dataclass(frozen=True, slots=True)
class Shown:
    """A page as an image viewer shows it, at the scan's own resolution."""

    size: tuple[int, int]
    to_scan: Affine
    """From its unit square to the scan's stored pixels."""


@dataclass(frozen=True, slots=True)
class Derivatives:
    """Of one page at one turn."""

    renditions: tuple[Rendition, ...]
    """From left to right."""
    shown: Shown
    cut_doubt: str = ""
    crop_doubt: str = ""
    gutter: float | None = None
