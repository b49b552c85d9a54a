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


def worn(page: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """Laid down again: bent by up to 0.25% of its length, unevenly lit, and with six specks."""

    def field(low: float, high: float, side: int) -> np.ndarray:
        coarse = chance.uniform(low, high, (side, side)).astype(np.float32)
        return cv2.resize(coarse, page.shape[::-1], interpolation=cv2.INTER_CUBIC)

    unit = max(page.shape) / 1000
    places = (at + unit * field(-2.5, 2.5, 3) for at in np.indices(page.shape, np.float32)[::-1])
    bent = cv2.remap(page, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    lit = (bent * field(0.85, 1, 2)).clip(0, 255).astype(np.uint8)
    for centre in chance.integers(page.shape[::-1], size=(6, 2)).tolist():
        cv2.circle(lit, centre, round(unit * chance.uniform(1, 2)), 40, -1)
    return lit


def showing_through(leaf: np.ndarray, page: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """A blank leaf with 5% to 25% of the ink of the page on its other side."""
    behind = cv2.resize(page[:, ::-1], leaf.shape[::-1]).astype(np.float32)
    ink = (1 - behind / max(float(np.percentile(behind, 70)), 1)).clip(0, 1)
    soft = cv2.GaussianBlur(ink, (0, 0), chance.uniform(0.001, 0.0035) * max(leaf.shape))
    return (leaf * (1 - chance.uniform(0.05, 0.25) * soft)).astype(np.uint8)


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
