"""Pictures as archives hold them: postcards, mounted photographs, and rows of like shapes."""

import cv2
import numpy as np

from orientation.training.blanks import framed, grey, paper
from orientation.training.hand import Word
from orientation.training.sheets import sheet, stamp, tilted
from orientation.turning import turned
from orientation.views import Grey, to_shape

MOUNTS = ("postcard", "mounted photograph", "studio portrait", "negative", "arcade")


def mounted(rng: np.random.Generator, picture: Grey, words: list[Word], mount: str) -> Grey:
    """An upright picture with a line or two of `words`, which need not run the same way."""
    scale = rng.uniform(800, 1400) / max(picture.shape)
    picture = to_shape(picture, *(round(side * scale) for side in picture.shape))
    if mount == "arcade":
        return with_rows(rng, picture)
    margin = int(rng.integers(45, 80) if mount == "postcard" else rng.integers(110, 260))
    shape = (picture.shape[0] + 2 * margin, picture.shape[1] + 2 * margin)
    ink = np.zeros(shape, np.uint8)

    def lines(count: int, length: float, size: float) -> Grey:
        return sheet(rng, words, "", (round(size * (0.2 + 1.6 * count)), round(length)), size)

    if rng.random() < 0.7:
        caption = lines(int(rng.integers(1, 3)), shape[1] * rng.uniform(0.25, 0.7), margin**0.65)
        stamp(ink, caption, shape[0] - margin + 4, (shape[1] - caption.shape[1]) // 2)
    if mount != "mounted photograph":  # A printer's line, a studio's stamp or a film's edge print.
        imprint = lines(1, shape[0] * rng.uniform(0.3, 0.8), rng.uniform(13, 24))
        stamp(ink, turned(imprint, int(rng.choice([90, 270]))), shape[0] // 10, margin - 42)
    tone = rng.uniform(0.2, 1) if mount == "mounted photograph" else 1
    card = paper(rng, shape) * tone
    card += (255 * (tone < 0.5) - card) * (ink / 300)
    card[margin:-margin, margin:-margin] = picture
    return framed(rng, 255 - grey(card) if mount == "negative" else grey(card))


def with_rows(rng: np.random.Generator, picture: Grey) -> Grey:
    """With rows of one shape repeated, as arches, windows, railings and friezes are."""
    values = picture.astype(np.float32)
    for _ in range(max(round(picture.size / rng.uniform(250, 450) ** 2), 1)):
        motif = _motif(rng)
        rows = np.tile(motif, (rng.choice([1, 1, 1, 2, 4]), rng.integers(6, 30)))
        rows = tilted(np.pad(rows, [(80, 80), (9, 9)]), rng.normal(0, rng.choice([1, 12])), 0)
        ink = np.zeros_like(picture)
        stamp(ink, rows, *(rng.integers(picture.shape) - np.array(rows.shape) // 2))
        values += (rng.choice([20, 20, 240]) - values) * (ink / np.float32(270))
    return grey(values)


def _motif(rng: np.random.Generator) -> Grey:
    """A few strokes, arcs, boxes and dots, any way up."""
    ink, width = np.zeros((64, 64), np.uint8), int(rng.integers(3, 9))
    for shape in rng.integers(5, size=rng.integers(1, 4)):
        x, y, far_x, far_y = rng.choice([8, 20, 32, 44, 56], 4).tolist()
        if shape == 0:
            cv2.ellipse(ink, (32, 56), (24, 56 - min(y, 40)), 0, 180, 360, 255, width)
        elif shape == 1:
            cv2.rectangle(ink, (x, y), (far_x, far_y), 255, int(rng.choice([width, -1])))
        elif shape == 2:
            cv2.circle(ink, (x, y), int(rng.integers(5, 16)), 255, int(rng.choice([width, -1])))
        else:
            cv2.line(ink, (x, 4), (x if shape == 3 else far_x, 60), 255, width)
            cv2.line(ink, (0, y), (64 * int(rng.integers(2)), y), 255, width)
    height = rng.uniform(9, 45)
    motif = turned(ink, 90 * int(rng.integers(4)))
    return to_shape(motif, round(height), round(height * rng.uniform(0.45, 1.2)))
