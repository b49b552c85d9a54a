"""Makes a word that was drawn in a font look written with a pen."""

from dataclasses import dataclass

import cv2
import numpy as np
from skimage.morphology import skeletonize

from orientation.training.noise import field
from orientation.training.scripts import ALPHABETS, HEADLINED, SQUARE
from orientation.views import Grey

EM = 48
"""Pixels, at which every word is drawn."""


@dataclass(frozen=True, slots=True)
class Pen:
    """One writer's habits."""

    tremor: float
    slant: float
    nib: Grey | None
    """None keeps the font's own strokes."""
    pressure: float
    """From 0 to 1: how far strokes thin out to a hairline."""
    reach: float
    """How much longer than in print the ascenders and descenders are."""
    unevenness: float
    """The deviation of the letters' sizes and places, in ems. At 0 a word is set whole."""
    joins: bool
    lifts: bool
    """The line that Indic letters hang from is drawn in pieces."""

    @staticmethod
    def drawn(rng: np.random.Generator, script: str) -> "Pen":
        alphabet = script in ALPHABETS
        return Pen(
            tremor=rng.uniform(0.6, 2.5),
            slant=rng.uniform(-0.15, 0.2 if script in SQUARE else 0.55),
            nib=_nib(rng) if rng.random() < 0.7 else None,
            pressure=rng.choice([0, rng.random()]),
            reach=rng.choice([1, rng.uniform(1, 2.2)]) if alphabet or script in HEADLINED else 1,
            unevenness=rng.uniform(0.02, 0.08) * (alphabet and rng.random() < 0.6),
            joins=alphabet and rng.random() < (0.1 if script == "Hebrew" else 0.4),
            lifts=script in HEADLINED and rng.random() < 0.6,
        )

    def rewrite(self, rng: np.random.Generator, ink: Grey, baseline: int) -> Grey:
        if self.nib is not None:
            ink = skeletonize(ink > 90).view(np.uint8) * np.uint8(255)
        if self.lifts:
            _break_headline(rng, ink)
        if self.joins:
            _join(ink, baseline)
        if self.nib is not None:
            light = (self.pressure * (0.5 + field(rng, ink.shape, EM / 4))).clip(0, 1)
            hair = cv2.dilate(ink, np.ones((2, 2), np.uint8))
            ink = (light * hair + (1 - light) * cv2.dilate(ink, self.nib)).astype(np.uint8)
        return self._warped(rng, ink, baseline)

    def _warped(self, rng: np.random.Generator, ink: Grey, baseline: int) -> Grey:
        rows, columns = np.indices(ink.shape, np.float32)
        down, across = (
            self.tremor * (field(rng, ink.shape, 0.35 * EM) + 1.3 * field(rng, ink.shape, EM))
            for _ in "yx"
        )
        across += columns + (self.slant + rng.normal(0, 0.05)) * (rows - baseline)
        down += rows + rng.normal(0, 0.015 * self.tremor) * (columns - ink.shape[1] / 2)
        body = down.clip(baseline - 0.6 * EM, baseline + 0.06 * EM)
        down = body + (down - body) / self.reach
        moved = cv2.remap(ink, across.astype(np.float32), down.astype(np.float32), cv2.INTER_LINEAR)
        return np.asarray(moved, np.uint8)


def _nib(rng: np.random.Generator) -> Grey:
    """Round, or broad and held at an angle."""
    if rng.random() < 0.5:
        size = int(rng.integers(2, 7))
        return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size)), np.uint8)
    angle, half = rng.uniform(0, np.pi), rng.uniform(1.5, 4)
    x, y = round(half * np.cos(angle)), round(half * np.sin(angle))
    nib = np.zeros((9, 9), np.uint8)
    cv2.line(nib, (4 - x, 4 + y), (4 + x, 4 - y), 1, int(rng.integers(1, 3)), cv2.LINE_4)
    return nib


def _join(ink: Grey, baseline: int) -> None:
    """Lead the pen from the foot of each letter up to the next."""
    band = ink[baseline - EM // 3 : baseline]
    columns = np.flatnonzero(band.max(axis=0) > 90)
    for gap in np.flatnonzero(np.diff(columns) > 1):
        start, end = int(columns[gap]), int(columns[gap + 1])
        cv2.line(ink, (start - 2, baseline - 2), (end + 1, baseline - EM // 4), 255, 1, cv2.LINE_AA)


def _break_headline(rng: np.random.Generator, ink: Grey) -> None:
    row = int(ink.sum(axis=1).argmax())
    gaps = field(rng, (1, ink.shape[1]), EM / 3)[0] > rng.uniform(-0.6, 0.6)
    ink[max(row - 2, 0) : row + 3, gaps] = 0
