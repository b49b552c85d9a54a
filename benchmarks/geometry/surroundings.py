"""Lays real pages on drawn film, cloth and wood, so that the paper's place is known."""

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.geometry.compose import as_grey, lettering

BACKDROPS = ("film", "cloth", "wood")
EXTRAS = ("nothing", "a seal", "a slip", "a written strip")
WAXES = (135, 35, 25), (135, 35, 25), (95, 60, 35), (40, 70, 45), (35, 32, 30), (190, 160, 105)


def laid(
    page: np.ndarray, backdrop: str, extra: str, rng: Generator
) -> tuple[np.ndarray, np.ndarray]:
    """An RGB frame, and a mask of what must be kept. `extra` is one of `EXTRAS`."""
    page = cv2.resize(page, None, fx=(fit := 900 / max(page.shape)), fy=fit, interpolation=3)
    height, width = page.shape[:2]
    hangs = extra in ("a seal", "a written strip")
    least = (135 if extra == "a slip" else 45, 155 if hangs else 45), (45, 45)
    (top, bottom), (left, right) = margins = rng.integers(least, 300)
    shape = height + top + bottom, width + left + right
    sheet = np.pad(page, [*margins, (0, 0)])
    cover = np.pad(np.full((height, width), 255, np.uint8), margins)
    x = left + int(rng.integers(width // 4, width * 3 // 4))
    if extra == "a seal":
        colour = WAXES[rng.integers(len(WAXES))]
        for layer, cord, wax in (sheet, (150, 120, 70), colour), (cover, 255, 255):
            cv2.line(layer, (x, top + height - 9), (x, top + height + 70), cord, 4)
            cv2.circle(layer, (x, top + height + 85), 35, wax, -1)
    if extra == "a slip":
        slip = 1 - 0.8 * lettering((110, 170), "No. 14", (0.5, 0.3), 26)
        sheet[top - 90 : top + 20, x - 85 : x + 85] = slip[..., None] * rng.uniform(170, 230, 3)
        cover[top - 90 : top, x - 85 : x + 85] = 255
    if extra == "a written strip":
        row = height // 4 + int(page[height // 4 : -height // 4].std(axis=(1, 2)).argmax())
        strip = page[row - (half := int(rng.integers(16, 34))) : row + half]
        place = np.s_[(y := top + height + int(rng.integers(70))) : y + len(strip), left:-right]
        sheet[place], cover[place] = strip, 255
    tilt = cv2.getRotationMatrix2D((shape[1] / 2, shape[0] / 2), rng.uniform(-3, 3), 1)
    sheet, cover = (cv2.warpAffine(each, tilt, shape[::-1]) for each in (sheet, cover))
    ground = {"film": _film, "cloth": _cloth, "wood": _wood}[backdrop](shape, cover, rng)
    shadow = cv2.blur(np.roll(cover, (5, 4), (0, 1)), (13, 13))
    frame = sheet + ground * ((1 - shadow / 600) * (1 - cover / 255))[..., None].astype("f4")
    rows, columns = np.ogrid[-1 : 1 : shape[0] * 1j, -1 : 1 : shape[1] * 1j]
    light = 1 - rng.uniform(0, 0.12) * (rows**2 + columns**2) + rng.uniform(-0.08, 0.08) * columns
    frame = as_grey(frame * light[..., None].astype("f4") + 3 * _noise(shape, 1, 1, rng)[..., None])
    if backdrop == "film":
        frame = np.dstack([cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)] * 3)
    return frame, cover > 127


def _noise(shape: tuple[int, int], down: int, across: int, rng: Generator) -> np.ndarray:
    cells = rng.standard_normal((shape[0] // down + 2, shape[1] // across + 2), np.float32)
    return cv2.resize(cells, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _film(shape: tuple[int, int], cover: np.ndarray, rng: Generator) -> np.ndarray:
    """With dust and scratches, and sometimes with perforation."""
    film = rng.uniform(8, 45) + 3 * _noise(shape, 2, 2, rng)
    for _ in range(25):
        cv2.circle(film, rng.integers(shape[::-1]).tolist(), int(rng.integers(1, 3)), 190, -1)
    film[:, rng.integers(shape[1], size=2)] += 70
    if rng.random() < 0.4 and not cover[:, :70].any():
        for top in range(20, shape[0] - 40, 90):
            film[top : top + 30, 14:52] = 240
    return film[..., None]


def _cloth(shape: tuple[int, int], _: np.ndarray, rng: Generator) -> np.ndarray:
    dyes = [(25, 25, 28), (30, 75, 50), (35, 50, 105), (110, 30, 35), (85, 85, 88)]
    weave = _noise(shape, 2, 9, rng) + _noise(shape, 9, 2, rng) + _noise(shape, 260, 120, rng)
    return (1 + rng.uniform(0.04, 0.12) * weave)[..., None] * np.float32(dyes[rng.integers(5)])


def _wood(shape: tuple[int, int], _: np.ndarray, rng: Generator) -> np.ndarray:
    grain = _noise(shape, 3, 150, rng) + _noise(shape, 25, 500, rng)
    timber = np.float32([(95, 58, 32), (140, 92, 50), (175, 125, 72)][rng.integers(3)])
    return (1 + rng.uniform(0.04, 0.1) * grain)[..., None] * timber
