"""Draws maps: rivers, roads, streets and hills, with names that run every way. Ink is 255."""

import cv2
import numpy as np

from orientation.patches import Points
from orientation.training.hand import Word, sized
from orientation.training.noise import field
from orientation.training.sheets import stamp, tilted
from orientation.views import Grey

LEVEL = 30
"""Degrees. A name that leans further than this teaches nothing about which way is up."""


def terrain(rng: np.random.Generator, shape: tuple[int, int]) -> Grey:
    """A map without its lettering."""
    ink = np.zeros(shape, np.uint8)
    squares = ink.size / 100**2
    if rng.random() < 0.5:  # Contours, or the lines that follow a coast.
        height = field(rng, shape, rng.uniform(50, 200)) + 0.06 * field(rng, shape, 12)
        bands = (height.clip(rng.uniform(-1, 1)) * rng.uniform(1, 7) + 99).astype(np.uint8)
        ink[cv2.morphologyEx(bands, cv2.MORPH_GRADIENT, np.ones((2, 2), "u1")) > 0] = 170
    if rng.random() < 0.5:  # Hachures, or woods.
        relief, length = field(rng, shape, rng.uniform(30, 90)), rng.uniform(0.5, 7)
        slopes = np.dstack([np.gradient(relief, axis=axis) for axis in (1, 0)])
        for y, x in rng.integers(shape, size=(int(squares * rng.uniform(50, 400)), 2)):
            if 0.4 < relief[y, x] < 1.3:
                dx, dy = length * slopes[y, x] / (np.hypot(*slopes[y, x]) + 1e-9)
                cv2.line(ink, (x, y), (round(x + dx), round(y + dy)), 200, 1, cv2.LINE_AA)
    if rng.random() < 0.3:
        ink |= _streets(rng, shape)
    for _ in range(int(squares * rng.uniform(0.2, 2.5))):
        bends = rng.normal(0, rng.choice([0.05, 0.15, 0.5]), rng.integers(10, 120))
        heading = rng.uniform(0, 7) + bends.cumsum() / 2 + bends
        path = 4 * np.stack([np.cos(heading), np.sin(heading)], axis=1).cumsum(axis=0)
        path += rng.random(2) * shape[::-1]
        pieces = [path[at : at + 2] for at in range(0, len(path), 3)]
        lines = [[path], [path], [path, path + 3], pieces][rng.integers(4)]
        tone, width = int(rng.integers(140, 256)), int(rng.choice([1, 1, 1, 2]))
        cv2.polylines(ink, [p.astype(np.int32) for p in lines], False, tone, width, cv2.LINE_AA)
    return ink


def lettered(
    rng: np.random.Generator, names: list[Word], shape: tuple[int, int], size: float
) -> tuple[Grey, Points]:
    """A map, and the middles of its level names. `size` is a name's height in pixels."""
    ink = (terrain(rng, shape) * rng.uniform(0.5, 1)).astype(np.uint8)
    names, level = sized(names, size), []
    askew, cleared = rng.uniform(0.1, 0.5), rng.random() < 0.5
    for centre in rng.integers(shape, size=(int(ink.size / size**2 / rng.uniform(25, 90)) + 1, 2)):
        if not names:
            break
        name = names[rng.integers(len(names))].scaled(rng.choice([0.85, 1, 1, 1, 1.4])).ink
        degrees = rng.uniform(-95, 95) if rng.random() < askew else rng.normal(0, 3)
        side = max(name.shape) + round(size)
        mark = np.zeros((side, side), np.uint8)
        stamp(mark, name, (side - name.shape[0]) // 2, (side - name.shape[1]) // 2)
        mark = tilted(mark, degrees, 0)
        top, left = centre - side // 2
        if cleared:
            halo = np.zeros_like(ink)
            stamp(halo, np.asarray(cv2.dilate(mark, np.ones((5, 5), "u1")), np.uint8), top, left)
            cv2.subtract(ink, halo, ink)
        stamp(ink, mark, top, left)
        if rng.random() < 0.4:
            cv2.circle(ink, (int(left), int(centre[0])), 1 + round(size / 8), 255, 1, cv2.LINE_AA)
        if abs(degrees) < LEVEL:
            level.append(centre)
    return ink, np.array(level, np.intp).reshape(-1, 2)


def _streets(rng: np.random.Generator, shape: tuple[int, int]) -> Grey:
    ink = np.zeros(shape, np.uint8)
    high, wide, street = map(int, [*rng.integers(25, 130, 2), rng.integers(5, 22)])
    for top in range(0, shape[0], high + street):
        for left in range(0, shape[1], wide + street):
            cv2.rectangle(ink, (left, top), (left + wide, top + high), 220)
            for lot in rng.integers(wide, size=rng.integers(5)).tolist():
                cv2.rectangle(ink, (left + lot, top), (left + wide, top + high // 3), 180)
    return tilted(ink, rng.choice([0, rng.uniform(-45, 45)]), 0)
