"""Makes one training example out of a real patch: as it is, with a fault, or with a mark."""

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.geometry.marks.drawing import SIDE, fault, mark, mottle
from orientation.geometry.marks import planes_of


def example(
    ground: np.ndarray, patches: dict[str, np.ndarray], marked: bool, rng: Generator
) -> np.ndarray | None:
    """The network's input. None if the mark fell on the backdrop, where it would not show."""
    if is_picture := marked and rng.random() < 0.04:
        ground = patches["drawn"][rng.integers(len(patches["drawn"]))]
    top, left = rng.integers(len(ground) - SIDE + 1, size=2)
    ground = ground[top : top + SIDE, left : left + SIDE]
    paper = np.rot90(ground[:: rng.choice([1, -1])], rng.integers(4)).astype(np.float32)
    paper = (200 + (paper - 200) * rng.uniform(0.8, 1.4)).clip(5) * rng.uniform(0.85, 1.1)
    for _ in range(rng.binomial(3, 0.22)):
        paper *= 1 - fault(patches["ink"], rng)
    strength = 1.0
    if marked and not is_picture:
        faintest = rng.choice([0.09, 0.09, 0.09, 0.6])
        cover, strength = mark(patches["ink"], rng), np.exp(rng.uniform(np.log(faintest), 0))
        if (paper * cover).sum() <= 120 * cover.sum():
            return None
        # A lone stroke has to be darker than a line of writing before anyone could call it a mark.
        strength = max(strength, min(0.35, 9 / cover.sum()), 2 * _roughness(paper, cover))
        blur = rng.uniform(0.3, 0.8 if strength < 0.2 else 1.5)
        cover = cv2.GaussianBlur(cover * (1 + rng.uniform(0, 0.3) * mottle(40, rng)), (0, 0), blur)
        paper *= 1 - (cover * strength).clip(0, 0.95)
    return planes_of(_scanned(paper, strength, rng))


def _roughness(paper: np.ndarray, cover: np.ndarray) -> float:
    return float((np.abs(paper - cv2.blur(paper, (7, 7))) * cover).sum() / (paper * cover).sum())


def _scanned(paper: np.ndarray, strength: float, rng: Generator) -> np.ndarray:
    """Coarse, sharpened, noisy or bitonal. The corpus's AVIF has smoothed all of that away."""
    if rng.random() < 0.25:
        paper += rng.uniform(0.3, 1) * (paper - cv2.GaussianBlur(paper, (0, 0), 1.2))
    side = SIDE if rng.random() < 0.7 else int(SIDE * rng.uniform(0.45, 0.9))
    paper = cv2.resize(paper, (side, side), interpolation=cv2.INTER_AREA)
    paper += rng.standard_normal(paper.shape, np.float32) * rng.uniform(0, 2.3) ** 2
    if strength > 0.8 and rng.random() < 0.06:
        paper = np.where(paper > 135, 200, 0)
    grey = paper.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.3:
        jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 90))])[1]
        grey = cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)
    return cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
