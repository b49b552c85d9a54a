"""Whole rendered pages, on each kind of material that archives hold."""

import cv2
import numpy as np

from orientation.training import layouts, maps, music
from orientation.training.blanks import framed, grey, paper, rulings
from orientation.training.fonts import Face, Typecase
from orientation.training.hand import write
from orientation.training.noise import field
from orientation.training.scripts import SQUARE
from orientation.training.sheets import sheet, stamp, tilted
from orientation.training.wording import Content
from orientation.turning import turned
from orientation.views import Floats, Grey

_LAYOUTS = {
    # The page and its block of text as (rows, columns), and a word's height, in pixels.
    "plain": ((1800, 1300), (1500, 1050), 32),
    "index card": ((750, 1250), (380, 950), 36),
    "newspaper": ((2200, 1600), (2050, 1480), 12),
    "envelope": ((1000, 1600), (270, 750), 55),
    "large hand": ((1800, 1300), (1500, 1100), 150),
    "small hand": ((1800, 1300), (1500, 1050), 14),
    "strip": ((250, 1550), (170, 1450), 40),
    "palm leaf": ((280, 1900), (220, 1750), 22),
    "account book": ((1800, 1300), (1500, 1050), 26),
    "title page": ((1800, 1300), (1200, 1100), 50),
    "music": ((1800, 1300), (1600, 1150), 28),
    "map": ((1300, 1700), (1200, 1600), 15),
}
MATERIALS = (
    *_LAYOUTS,
    *("negative", "dark film", "pencil", "bitonal", "show-through", "table", "formulas", "tilted"),
)
TWO_WAYS = ("sideways leaf", "docket")
_CONTENTS: dict[str, Content] = {
    "table": "figures",
    "account book": "figures",
    "formulas": "formulas",
    "title page": "capitals",
}


def page(
    rng: np.random.Generator, case: Typecase, face: Face, material: str, columns: bool | None = None
) -> Grey:
    """An upright page. Square scripts run in rows or columns at random, unless told."""
    shape, block, typical = _LAYOUTS.get(material, _LAYOUTS["plain"])
    size = typical * rng.uniform(0.85, 1.25) * (1.3 if face.script != "Latin" else 1)
    if columns is None:
        columns = face.script in SQUARE and shape[0] > 300 and rng.random() < 0.5
    by_hand = "hand" in material or (material != "newspaper" and rng.random() < 0.5)
    prose: Content = "minuscule" if by_hand and face.script == "Greek" else "prose"
    words = write(rng, case, face, prose, by_hand, 30 if material in _CONTENTS else 70)
    if material in _CONTENTS:
        words += write(rng, case, face, _CONTENTS[material], by_hand, 60)

    def text(rows: int, length: int, ragged: float = 0) -> Grey:
        return sheet(rng, words, face.script, (rows, length), size, columns=columns, ragged=ragged)

    ink = np.zeros(shape, np.uint8)
    top, left = (int(rng.uniform(0.25, 0.75) * (a - b)) for a, b in zip(shape, block, strict=True))
    if material == "account book":
        body = layouts.ledger(rng, words, block, size)
    elif material == "title page":
        body = layouts.title(rng, words, block, size)
    elif material == "map":
        body, _ = maps.lettered(rng, words, block, size)
    elif material == "music":
        signs = case.folder / rng.choice(case.music)
        body = music.staves(rng, signs, words * int(rng.integers(2)), block, size / 3, by_hand)
    else:
        body = text(*block, 0.4 if material == "table" else 0)
    stamp(ink, body, top, left)
    if material == "palm leaf":
        ink = layouts.fibrous(rng, ink)
    elif material == "table":
        ink |= rulings(rng, shape, 2 * size)
    elif material == "newspaper":
        for gutter in range(left + 290, left + block[1] - 100, 296):
            ink[:, gutter - 8 : gutter + 8] = 0
            ink[top : top + block[0], gutter] = 255
    elif material == "docket":
        ink[:, :330] = 0
        stamp(ink, turned(text(230, 1200), int(rng.choice([90, 270]))), 250, 50)
    elif material == "sideways leaf":
        other = np.pad(text(block[1], block[0]), [(125, 125), (150, 150)])
        ink = np.hstack([ink, turned(other, int(rng.choice([90, 270])))])
    elif material == "tilted":
        ink = tilted(ink, rng.choice([-1, 1]) * rng.uniform(5, 15), 0)

    cover = ink / np.float32(255) * rng.uniform(0.6, 0.9)
    if material == "pencil":
        cover *= 0.25 * (1 + 0.4 * field(rng, ink.shape, 1.5))
    elif material == "show-through":
        cover = np.maximum(cover, showing_through(rng, np.roll(ink, round(size / 2), axis=0)))
    scan = grey(paper(rng, ink.shape) * (1 - cover))
    return scanned(rng, scan if material == "strip" else framed(rng, scan), material)


def showing_through(rng: np.random.Generator, ink: Grey) -> Floats:
    """How much the writing on its back darkens a leaf, from 0 to 1."""
    blurred = cv2.GaussianBlur(ink[:, ::-1], (0, 0), rng.uniform(1.2, 2.5))
    return np.asarray(blurred * np.float32(rng.uniform(0.08, 0.3) / 255))


def scanned(rng: np.random.Generator, scan: Grey, material: str = "plain") -> Grey:
    """Through a lens, a sensor or film, and JPEG."""
    values = np.asarray(cv2.GaussianBlur(scan, (0, 0), rng.uniform(0.4, 1.1)), np.float32)
    if material == "negative":
        values = 255 - values
    elif material == "dark film":
        values = 15 + values * (rng.uniform(0.15, 0.3) + 0.03 * field(rng, scan.shape, 600))
    values += rng.uniform(1, 4) * rng.standard_normal(scan.shape, np.float32)
    if material == "bitonal":
        return (values > 0.75 * np.median(values)) * np.uint8(255)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 92))]
    coded = cv2.imencode(".jpg", grey(values), quality)[1]
    return np.asarray(cv2.imdecode(coded, cv2.IMREAD_GRAYSCALE), np.uint8)
