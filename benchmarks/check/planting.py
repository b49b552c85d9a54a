"""What goes wrong under a camera, done to a real grey page."""

import cv2
import numpy as np


def noisy(tones: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    grain = chance.standard_normal(tones.shape, np.float32) * chance.uniform(1, 3)
    return (tones + grain).clip(0, 255).astype(np.uint8)


def retaken(page: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """Shifted by up to 4%, tilted by up to 3°, nearer or further, relit, and at times softer."""
    size = np.array(page.shape[::-1])
    move = cv2.getRotationMatrix2D(size / 2, chance.uniform(-3, 3), chance.uniform(0.95, 1.05))
    move[:, 2] += chance.uniform(-0.04, 0.04, 2) * size
    moved = cv2.warpAffine(page, move, size, borderValue=float(chance.choice([15, 240])))
    if chance.random() < 0.3:
        moved = cv2.GaussianBlur(moved, (0, 0), chance.uniform(0.0005, 0.0015) * size.max())
    tones = 255 * chance.uniform(0.7, 1.15) * (np.arange(256) / 255) ** chance.uniform(0.75, 1.35)
    lit = noisy(tones.astype(np.float32)[moved], chance)
    return np.ascontiguousarray(np.rot90(lit, chance.choice([0, 0, 0, 1, 2, 3])))


def blurred(page: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """A Gaussian of 0.25% to 0.6% of the long side, which is 5 to 12 px on 2,000."""
    return noisy(
        cv2.GaussianBlur(page, (0, 0), chance.uniform(0.0025, 0.006) * max(page.shape)), chance
    )


def darkened(page: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    return noisy(page * np.float32(chance.uniform(0.08, 0.25)), chance)


def washed_out(page: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    return noisy(255 - (255 - page) * np.float32(chance.uniform(0.06, 0.2)), chance)


def filled_in(page: np.ndarray, hand: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """A printed page with six fields cleared in it, and a scrap of another's writing in each."""
    copy, (height, width) = page.astype(np.float32), page.shape
    ink = (cv2.resize(hand, (width, height)) / np.float32(np.median(hand))).clip(0, 1)
    for field in range(6):
        top, left = int(height * (0.2 + 0.1 * field)), int(width * (0.2 + 0.3 * (field % 2)))
        down, across = (chance.uniform(0.2, 0.65, 2) * page.shape).astype(int)
        scrap = ink[down : down + height // 25, across : across + width // 4]
        copy[top : top + len(scrap), left : left + scrap.shape[1]] = np.median(page) * scrap
    return copy.astype(np.uint8)


ILLEGIBLE = {"blurred": blurred, "too dark": darkened, "washed out": washed_out}
