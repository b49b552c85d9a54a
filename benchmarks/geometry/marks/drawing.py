"""Draws what a leaf may bear, as a coverage from 0 to 1: marks, and faults that are not marks."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

SIDE = 80

_FIGURES = [
    "50 12 06 39 77 83 50",
    "23 60 60 59",
    "12 40 72 55 09 09 48 89",
    "11 50 72 34 34 76 59 18",
    "50 06 06 86 86 63 63 69",
    "80 20 20 14 14 54 77 49 08",
    "70 32 07 39 77 55 16",
    "00 80 80 39",
    "71 40 12 77 49 17 71",
    "72 40 12 34 72 72 67 29",
    "00 89 89 44 44 80 80 09",
    "50 54 49",
    "50 44 59",
    "06 29 29 90",
]
"""A pen's paths through 0 to 9, a cross, two plain 1s and a tick. A doubled point is a corner."""

_font = cache(ImageFont.load_default)


def mark(ink: np.ndarray, rng: Generator) -> np.ndarray:
    """`ink` holds patches of real writing."""
    kind = rng.choice(5, p=[0.32, 0.18, 0.05, 0.27, 0.18])
    if kind < 3:
        return _placed((_figures, _type, _stamp)[kind](rng), rng)
    writing, zoom = ink[rng.integers(len(ink))], max(1, rng.uniform(0, 2))
    writing = cv2.resize(writing, None, fx=zoom, fy=zoom)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((writing > 90).astype(np.uint8))
    _, _, wide, high, area = boxes.T
    letters = np.flatnonzero((high > 10) & (wide > 7) & (high < 60) & (area < 0.6 * wide * high))
    if kind == 4 or not letters.size:
        return writing[:SIDE, :SIDE].astype(np.float32) / 255
    near = cv2.dilate((labels == rng.choice(letters)).astype(np.uint8), np.ones((3, 3)))
    return _placed(writing * near, rng)


def fault(ink: np.ndarray, rng: Generator) -> np.ndarray:
    """With its strength: show-through, foxing, dust, ruling, mottling, a fibre or a stain."""
    layer, kind = np.zeros((SIDE, SIDE), np.float32), rng.integers(8)
    if kind < 2:
        behind = ink[rng.integers(len(ink))][:SIDE, ::-1][:, :SIDE].astype(np.float32) / 255
        blur = rng.uniform(1.5, 3.5)
        behind = cv2.GaussianBlur(behind, (0, 0), blur) * (1 + 0.4 * mottle(10, rng)).clip(0)
        return behind * rng.uniform(0.02, 0.08 * blur)
    if kind < 4:
        radius, depth, blur = ((9, 0.3, 2.5), (3, 0.9, 0.8))[kind - 2]
        for _ in range(rng.integers(1, 7)):
            axes = (rng.uniform(0.7, 1.2, 2) * rng.uniform(0.5, radius)).astype(int).tolist()
            centre, strength = rng.integers(SIDE, size=2).tolist(), rng.uniform(0.1, depth)
            cv2.ellipse(layer, centre, axes, rng.uniform(0, 180), 0, 360, strength, -1)
        return cv2.GaussianBlur(layer, (0, 0), rng.uniform(0.5, blur))
    if kind == 4:
        start, step = rng.integers(SIDE), rng.integers(18, 70)
        columns = slice(rng.integers(step), None, rng.choice([step, SIDE]))
        layer[start % step :: step] = layer[:, columns] = rng.uniform(0.1, 0.6)
        return cv2.GaussianBlur(layer, (0, 0), rng.uniform(0.5, 1.2))
    if kind == 5:
        return sum(mottle(cells, rng) * rng.uniform(0, 0.025) for cells in rng.integers(8, 60, 2))
    return _fibre(rng) if kind == 6 else _stain(rng)


def _fibre(rng: Generator) -> np.ndarray:
    """Fainter than any lone mark, and it may be curled."""
    angles = rng.uniform(0, 7) + rng.normal(0, 0.5) * np.arange(6) + rng.normal(0, 0.2, 6)
    steps = rng.uniform(2, 6) * np.column_stack([np.cos(angles), np.sin(angles)])
    path = rng.uniform(10, 70, 2) + np.cumsum(steps, axis=0)
    return _stroked([path], 1) / np.float32(255) * rng.uniform(0.03, 0.16)


def _stain(rng: Generator) -> np.ndarray:
    """Darkest along its tide line."""
    across, down = np.indices((SIDE, SIDE)) - rng.uniform(0, SIDE, (2, 1, 1))
    within = rng.uniform(12, 60) - np.hypot(across, down) + 1.5 * mottle(rng.integers(5, 20), rng)
    depth = (within / 1.5).clip(0, 1) * (0.35 + np.exp(-np.abs(within) / rng.uniform(2, 6)))
    return (depth * rng.uniform(0.04, 0.2)).astype(np.float32)


def mottle(cells: int, rng: Generator) -> np.ndarray:
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), (SIDE, SIDE))


def _figures(rng: Generator) -> np.ndarray:
    count = _count(rng)
    height, slant, paths = rng.uniform(9, 46 - 8 * count), rng.uniform(-0.1, 0.5), []
    for place in range(count):
        points = [[int(x), int(y)] for x, y in _FIGURES[rng.integers(len(_FIGURES))].split()]
        path = np.array(points) + rng.normal(0, 0.5, (10, 10, 2))[*np.transpose(points)]
        path *= height / 9 * np.array([rng.uniform(0.5, 0.9), 1])
        path[:, 0] += place * height * 0.8 - slant * path[:, 1]
        paths.append(path + np.array([16, 12]))
    return _stroked(paths, rng.uniform(1, 1.3 + height / 12))


def _count(rng: Generator) -> int:
    """Of figures. One alone is the hardest to tell from a speck."""
    return int(rng.choice([1, 1, 1, 2, 3]))


def _stroked(paths: list[np.ndarray], width: float) -> np.ndarray:
    layer = np.zeros((3 * SIDE, 3 * SIDE), np.uint8)
    for path in paths:
        for _ in range(2):  # Chaikin's corner cutting.
            cuts = np.stack([3 * path[:-1] + path[1:], path[:-1] + 3 * path[1:]], axis=1) / 4
            path = np.vstack([path[:1], cuts.reshape(-1, 2), path[-1:]])
        cv2.polylines(layer, [(3 * path).astype(np.int32)], False, 255, round(3 * width) - 1)
    return cv2.resize(layer, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _type(rng: Generator) -> np.ndarray:
    letters = list("1110123456789" if rng.random() < 0.6 else "iiiIIvxABCEGLRS")
    layer, text = Image.new("L", (SIDE, SIDE)), "".join(rng.choice(letters, _count(rng)))
    ImageDraw.Draw(layer).text((8, 8), text, 255, _font(int(rng.integers(11, 36))))
    return np.asarray(layer)


def _stamp(rng: Generator) -> np.ndarray:
    layer, radius = _type(rng).copy(), int(rng.integers(25, 80))
    return cv2.circle(layer, (30, radius + 2), radius, 255, int(rng.integers(2, 5)))


def _placed(layer: np.ndarray, rng: Generator) -> np.ndarray:
    left, top, width, height = cv2.boundingRect(layer)
    centre = np.array([left + width / 2, top + height / 2])
    matrix = cv2.getRotationMatrix2D(centre, rng.laplace(0, 5) + 90 * (rng.random() < 0.1), 1)
    reach = np.maximum(SIDE - 10 - np.array([width, height]), 2) / 2
    matrix[:, 2] += SIDE / 2 - centre + rng.uniform(-reach, reach)
    return cv2.warpAffine(layer.astype(np.float32) / max(layer.max(), 1), matrix, (SIDE, SIDE))
