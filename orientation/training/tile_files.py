"""Keeps the tiles on disk between stages, as one array of pixels and one of facts."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from orientation.training.scripts import SCRIPTS
from orientation.training.tiles import TILE, Tiles
from orientation.views import Floats, Grey

_PIXELS, _FACTS = "tiles.raw", "tiles.npy"


def save_tiles(tiles: Iterable[Tiles], folder: Path) -> None:
    facts = []
    with (folder / _PIXELS).open("wb") as file:
        for t in tiles:
            file.write(t.pixels.tobytes())
            facts += [(t.kind, t.fold, list(SCRIPTS).index(t.script), t.weight)] * len(t.pixels)
    np.save(folder / _FACTS, np.array(facts, float))


def load_tiles(folder: Path) -> tuple[Grey, Floats]:
    """The pixels, and each tile's kind, fold, script and weight."""
    pixels = np.fromfile(folder / _PIXELS, np.uint8).reshape(-1, TILE, TILE)
    return pixels, np.load(folder / _FACTS)
