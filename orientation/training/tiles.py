"""The network's raw material: squares cut from real, rendered and blank pages."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from orientation.patches import CELL, Points, cut, texture
from orientation.training import blanks
from orientation.training.corpus import CorpusPage
from orientation.training.fonts import typecase
from orientation.training.hand import Content, write
from orientation.training.scripts import FOLDS, SQUARE
from orientation.training.sheets import sheet
from orientation.views import Floats, Grey, to_shape, views_of

TILE = 144
"""Leaves room to tilt and shrink a 96 px patch."""


class Kind(IntEnum):
    WRITING = 0
    """From the most textured parts of a real page: nearly always writing."""
    ANYTHING = 1
    """From anywhere on a real page: margins, edges and ornaments too."""
    INK = 2
    """Rendered writing without its paper."""
    PAPER = 3
    """A real page with its strokes erased."""
    BLANK = 4


@dataclass(frozen=True, slots=True)
class Tiles:
    """Tiles from one page or sheet."""

    pixels: Grey
    kind: Kind
    fold: int
    script: str = "Latin"
    weight: float = 1
    """How often each is drawn, against others of its kind."""


def make_tiles(
    pool: Executor, pages: Sequence[CorpusPage], fonts: Path, sheets: int
) -> list[Tiles]:
    sizes = Counter(page.collection for page in pages)
    # Small collections, and the few that are not in Latin script, would otherwise be drowned.
    weights = [sizes[p.collection] ** -0.5 * (1 if p.script == "Latin" else 2.5) for p in pages]
    batches = [
        pool.map(_real, range(len(pages)), pages, weights, chunksize=4),
        pool.map(partial(_rendered, fonts), range(sheets), chunksize=16),
        pool.map(_blank, range(sheets // 8), chunksize=8),
    ]
    return [tiles for batch in batches for made in batch for tiles in made]


def _real(seed: int, page: CorpusPage, weight: float) -> list[Tiles]:
    if page.content == "picture":  # Maps and plates have lettering that runs every way.
        return []
    rng = np.random.default_rng([1, seed])
    full = page.pixels()
    working = views_of(full).working.size
    made = []
    for zoom, count in ((1.8, 30), (1.3, 32), (0.95, 32), (0.55, 9), (0.3, 2)):
        scale = min(zoom * np.sqrt(working / full.size), 1.3) * rng.uniform(0.9, 1.1)
        image = to_shape(full, *(round(side * scale) for side in full.shape))
        strokes = texture(image)
        top = np.percentile(strokes, 99.5)
        written = page.content == "writing"
        for kind, odds, share in (
            (Kind.WRITING, strokes * (strokes > 0.62 * top), 1),
            (Kind.ANYTHING, (strokes + 0.05 * top) * (strokes < 0.55 * top), 0.6),
        ):
            pixels = cut(image, _drawn(rng, odds, round(count * share)), TILE)
            made.append(
                Tiles(pixels, kind if written else Kind.BLANK, page.fold, page.script, weight)
            )
        if zoom == 0.95:
            bare = blanks.erased(image)
            odds = texture(bare) ** 2 + 0.5
            made.append(Tiles(cut(bare, _drawn(rng, odds, 24), TILE), Kind.PAPER, page.fold))
    return made


def _rendered(fonts: Path, seed: int) -> list[Tiles]:
    rng = np.random.default_rng([2, seed])
    case = typecase(fonts)
    face = case.pick(rng, range(FOLDS))
    contents: list[Content] = ["prose", "capitals", "figures", "formulas"]
    odds = [0.68, 0.14, 0.11, 0.07] if face.script == "Latin" else [0.9, 0.1, 0, 0]
    content = contents[rng.choice(4, p=odds)]
    square = face.script in SQUARE
    words = write(rng, case, face, content, rng.random() < 0.6, 90 if square else 36)
    pieces = []
    for _ in range(2):
        size = float(
            np.clip(np.exp(rng.normal(3.05, 0.5)), 11 if face.script != "Latin" else 8, 80)
        )
        columns = square and rng.random() < 0.55
        ragged = rng.choice([0, 0, 0, 0.3, 0.8])
        ink = sheet(rng, words, face.script, (520, 520), size, columns=columns, ragged=ragged)
        ink = np.pad(ink, 40)
        pieces.append(cut(ink, _drawn(rng, texture(ink) ** 3, 10 * bool(ink.any())), TILE))
    return [Tiles(np.concatenate(pieces), Kind.INK, face.fold, face.script)]


def _blank(seed: int) -> list[Tiles]:
    rng = np.random.default_rng([3, seed])
    scan = rng.choice(np.array(list(blanks.BLANKS.values())))(rng, (900, 700))
    zoom = rng.choice([1.5, 1, 1, 0.7, 0.5, 0.3])
    scan = to_shape(scan, *(round(side * zoom) for side in scan.shape))
    return [Tiles(cut(scan, _drawn(rng, texture(scan) ** 2, 30), TILE), Kind.BLANK, seed % FOLDS)]


def _drawn(rng: np.random.Generator, odds: Floats | NDArray[np.bool_], count: int) -> Points:
    chances = odds.ravel().astype(float) + 1e-9
    cells = rng.choice(odds.size, count, p=chances / chances.sum())
    corners = np.stack(np.unravel_index(cells, odds.shape), axis=1) * CELL
    return corners + rng.integers(CELL, size=(count, 2))
