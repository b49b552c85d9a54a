"""What is asked of a page's derivatives, and what came of it. Standard library only."""

from dataclasses import dataclass
from typing import Literal

from ingest.files import digest
from orientation.reading import Writing
from site_build.catalogue import Half, Transform
from site_build.tiles import tile_plan

REVISION = 1
"""Raise it when the same pixels and settings would be encoded differently."""

GEOMETRY_REVISION = 1
"""Raise it when tilts, gutters or blank pages would be found differently."""

PREVIEW = "medium"
"""The one size at which a dropped page is made, for the report."""


@dataclass(frozen=True, slots=True)
class Recipe:
    sizes: dict[str, int]
    """Long sides by name, from the largest down."""
    quality: int
    tiles: bool
    decode_side: int

    def __str__(self) -> str:
        sizes = ",".join(map(str, self.sizes.values()))
        return f"{REVISION}/{self.decode_side}/{sizes}/q{self.quality}"


@dataclass(frozen=True, slots=True)
class Shaping:
    """What follows the turn. "find" measures it, and a number is an editor's pin."""

    cut: float | Literal["find"] | None = None
    skew: float | Literal["find"] | None = None
    drop_blank: bool = False
    writing: Writing = "horizontal"


@dataclass(frozen=True, slots=True)
class Leaf:
    """A whole page, or one half of a spread."""

    tag: str
    sizes: dict[str, tuple[int, int]]
    """Width and height by name."""
    transform: Transform
    """From the large image to the scan's stored pixels."""
    half: Half | None = None
    skew: float = 0.0
    dropped: bool = False
    tiled_size: tuple[int, int] | None = None

    @property
    def version(self) -> str:
        return digest(self.tag.encode())[:8]

    def image_tags(self) -> dict[str, str]:
        names = [PREVIEW] if self.dropped else self.sizes
        return {name: f"{self.tag} size={name}" for name in names}

    def tile_tags(self) -> dict[str, str]:
        """By path in the tile service's folder."""
        tiles = tile_plan(*self.tiled_size) if self.tiled_size else ()
        return {tile.path: f"{self.tag} tile={tile.path}" for tile in tiles}

    def tags(self) -> list[str]:
        return [*self.image_tags().values(), *self.tile_tags().values()]


@dataclass(frozen=True, slots=True)
class Rendition:
    """A page at one turn."""

    leaves: tuple[Leaf, ...]
    """From left to right."""
    cut_doubt: str = ""

    def tags(self) -> list[str]:
        return [tag for leaf in self.leaves for tag in leaf.tags()]
