"""The network's raw material: squares cut from real, rendered and blank pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.patches import CELL, Points, cut, texture
from orientation.training import blanks, layouts, maps, music, pictures
from orientation.training.corpus import CorpusPage
from orientation.training.fonts import COMMON, Typecase, typecase
from orientation.training.hand import Word, write
from orientation.training.scripts import FOLDS, ON_PALM_LEAVES, SQUARE
from orientation.training.sheets import sheet
from orientation.training.wording import Content
from orientation.views import Floats, Grey, halved, to_shape, views_of

TILE = 144
"""Leaves room to tilt and shrink a 96 px patch."""

_RARITY = {"music": 1.2, "map": 1.5}
_SUBJECTS = {
    "text": 0.495,
    "Hebrew": 0.075,
    "minuscule": 0.05,
    "Bengali": 0.025,
    "columns": 0.06,
    "music": 0.085,
    "map": 0.1,
    "figures": 0.05,
    "formulas": 0.03,
    "title": 0.03,
}
"""The shares of the rendered sheets. "text" is in every script; three hard ones get more."""
_SCRIPT_OF = {"Hebrew": "Hebrew", "minuscule": "Greek", "Bengali": "Bengali", "columns": "Chinese"}
_SCRIPT_OF |= dict.fromkeys(("music", "map", "figures", "formulas", "title"), "Latin")
_CONTENT_OF: dict[str, Content] = {
    "minuscule": "minuscule",
    "map": "names",
    "figures": "figures",
    "formulas": "formulas",
    "title": "capitals",
}
_BY_HAND = {
    "Hebrew": 0.9,
    "minuscule": 1,
    "Bengali": 0.9,
    "columns": 0.4,
    "map": 0.2,
    "title": 0.2,
    "music": 0.4,
}


class Kind(IntEnum):
    WRITING = 0
    """From the most textured parts of a real page: nearly always writing."""
    ANYTHING = 1
    """From anywhere on a real page: margins, edges and ornaments too. Or from a map."""
    INK = 2
    """Rendered writing without its paper."""
    PAPER = 3
    """A real page with its strokes erased."""
    BLANK = 4
    """Leaves, bindings and rulers, and maps without their lettering."""
    PICTURE = 5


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
) -> Iterator[Tiles]:
    sizes = Counter((page.collection, page.kind) for page in pages)
    # Small collections, and the few that are not Latin text, would otherwise be drowned.
    weights = [
        sizes[p.collection, p.kind] ** -0.5 * _RARITY.get(p.kind, 1 if p.script == "Latin" else 2.5)
        for p in pages
    ]
    batches = [
        pool.map(_real, range(len(pages)), pages, weights, chunksize=4),
        pool.map(partial(_rendered, fonts), range(sheets), chunksize=16),
        pool.map(_blank, range(sheets // 6), chunksize=8),
    ]
    return (tiles for batch in batches for made in batch for tiles in made)


def _real(seed: int, page: CorpusPage, weight: float) -> list[Tiles]:
    # The pictures among running text are maps and plates, with lettering that runs every way.
    if page.content == "marked" or (page.content, page.kind) == ("picture", "text"):
        return []
    rng = np.random.default_rng([1, seed])
    full = page.pixels()
    working = views_of(full).working.size
    made = []
    for zoom, count in ((1.9, 10), (1.3, 11), (0.95, 12), (0.55, 5), (0.3, 1)):
        scale = min(zoom * np.sqrt(working / full.size), 2) * rng.uniform(0.9, 1.1)
        image = to_shape(full, *(round(side * scale) for side in full.shape))
        for kind, odds, share in _sources(page, texture(image)):
            pixels = cut(image, _drawn(rng, odds, round(count * share)), TILE)
            made.append(Tiles(pixels, kind, page.fold, page.script, weight))
        if zoom == 0.95 and page.content == "writing":
            bare = blanks.erased(image)
            odds = texture(bare) ** 2 + 0.5
            made.append(Tiles(cut(bare, _drawn(rng, odds, 6), TILE), Kind.PAPER, page.fold))
        elif zoom == 0.95 and page.content == "picture" and not page.captioned:
            rows = pictures.with_rows(rng, image)
            odds = texture(cv2.absdiff(rows, image).astype(np.uint8)) ** 3
            pixels = cut(rows, _drawn(rng, odds, 20), TILE)
            made.append(Tiles(pixels, Kind.PICTURE, page.fold, weight=weight))
    return made


def _sources(page: CorpusPage, strokes: Floats) -> list[tuple[Kind, Floats, float]]:
    """The kinds of tile that a page gives, each with where to cut it and its share of tiles."""
    top = np.percentile(strokes, 99.5)
    if page.content == "none":
        return [(Kind.BLANK, strokes**2, 2)]
    if page.content == "picture":
        return [
            (Kind.ANYTHING, strokes**2, 1) if page.captioned else (Kind.PICTURE, strokes**3, 2.5)
        ]
    if page.kind in ("map", "cover"):
        return [(Kind.ANYTHING, strokes**3, 4)]
    if page.kind == "music":  # Song books have ornaments that outdo their staves.
        return [(Kind.ANYTHING, strokes, 5)]
    return [
        (Kind.WRITING, strokes * (strokes > 0.62 * top), 1 if page.script == "Latin" else 2.5),
        (Kind.ANYTHING, (strokes + 0.05 * top) * (strokes < 0.55 * top), 0.45),
    ]


def _rendered(fonts: Path, seed: int) -> list[Tiles]:
    rng = np.random.default_rng([2, seed])
    case = typecase(fonts)
    subject = str(rng.choice(list(_SUBJECTS), p=list(_SUBJECTS.values())))
    face = case.pick(rng, [*range(FOLDS), COMMON], _SCRIPT_OF.get(subject, ""))
    by_hand = rng.random() < _BY_HAND.get(subject, 0.65)
    content = _CONTENT_OF.get(subject, "prose")
    if subject in ("map", "text") and rng.random() < 0.15:
        content = "capitals"
    words = write(rng, case, face, content, by_hand, 70 if face.script in SQUARE else 28)
    pieces = []
    for _ in range(2):
        ink, centres = _sheet(rng, case, face.script, subject, words, by_hand)
        if rng.random() < 0.15:  # A coarse scan, which the survey enlarges.
            ink = to_shape(halved(ink), *ink.shape)
        pieces.append(cut(ink, centres, TILE))
    fold = seed % FOLDS if face.fold == COMMON else face.fold
    return [Tiles(np.concatenate(pieces), Kind.INK, fold, face.script)]


def _sheet(
    rng: np.random.Generator,
    case: Typecase,
    script: str,
    subject: str,
    words: list[Word],
    by_hand: bool,
) -> tuple[Grey, Points]:
    """A sheet's ink, and where to cut it."""
    shape = (520, 520)
    size = float(np.clip(np.exp(rng.normal(3.1, 0.5)), 8 if script == "Latin" else 11, 80))
    if subject == "map":
        ink, names = maps.lettered(rng, words, shape, max(0.7 * size, 8))
        return ink, names[:12]
    if subject == "music":
        lyrics, signs = words * (rng.random() < 0.35), case.folder / rng.choice(case.music)
        ink = music.staves(rng, signs, lyrics, shape, float(np.clip(size / 2.6, 4.5, 18)), by_hand)
    elif subject == "figures":
        ink = layouts.ledger(rng, words, shape, 0.8 * size)
    elif subject == "columns":
        ink = layouts.ruled_columns(rng, words, shape, max(0.7 * size, 8))
    elif subject == "title":
        ink = layouts.title(rng, words, shape, 1.2 * size)
    else:
        columns = script in SQUARE and rng.random() < 0.55
        ragged = rng.choice([0, 0, 0, 0.3, 0.8])
        ink = sheet(rng, words, script, shape, size, columns=columns, ragged=ragged)
    ink = np.pad(ink, 40)
    centres = _drawn(rng, texture(ink) ** 3, 12 * bool(ink.any()))
    on_a_leaf = by_hand and script in ON_PALM_LEAVES and rng.random() < 0.5
    return layouts.fibrous(rng, ink) if on_a_leaf else ink, centres


def _blank(seed: int) -> list[Tiles]:
    rng = np.random.default_rng([3, seed])
    name, shape = rng.choice([*blanks.BLANKS, "terrain", "terrain"]), (700, 600)
    if name == "terrain":
        scan = blanks.grey(blanks.paper(rng, shape) * (1 - maps.terrain(rng, shape) / 280))
    else:
        scan = blanks.BLANKS[name](rng, shape)
    kind = Kind.PICTURE if name in ("photograph", "clutter") else Kind.BLANK
    if kind == Kind.PICTURE and rng.random() < 0.6:
        scan = pictures.with_rows(rng, scan)
    zoom = rng.choice([1.5, 1, 1, 0.7, 0.5, 0.3])
    scan = to_shape(scan, *(round(side * zoom) for side in scan.shape))
    pixels = cut(scan, _drawn(rng, texture(scan) ** 2, 20), TILE)
    return [Tiles(pixels, kind, seed % FOLDS, weight=0.25)]


def _drawn(rng: np.random.Generator, odds: Floats | NDArray[np.bool_], count: int) -> Points:
    chances = odds.ravel().astype(float) + 1e-9
    cells = rng.choice(odds.size, count, p=chances / chances.sum())
    corners = np.stack(np.unravel_index(cells, odds.shape), axis=1) * CELL
    return corners + rng.integers(CELL, size=(count, 2))
