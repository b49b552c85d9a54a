"""Scans that hold no writing: leaves, bindings, photographs, colour charts and rulers."""

from collections.abc import Callable

import cv2
import numpy as np
import skimage.data

from orientation.training.noise import field
from orientation.training.sheets import stamp, tilted
from orientation.turning import turned
from orientation.views import Floats, Grey, as_grey, to_shape

Shape = tuple[int, int]

PHOTOGRAPHS = (
    *("astronaut", "brick", "camera", "cell", "chelsea", "clock", "coins", "grass", "gravel"),
    *("horse", "hubble_deep_field", "immunohistochemistry", "moon", "retina"),
)
RESERVED_PHOTOGRAPHS = ("coffee", "rocket")
"""Kept for the benchmark. All come with scikit-image."""


def grey(values: Floats) -> Grey:
    return np.asarray(values.clip(0, 255), np.uint8)


def paper(rng: np.random.Generator, shape: Shape) -> Floats:
    tone = rng.uniform(170, 245) + rng.uniform(0, 8) * field(rng, shape, 400)
    return np.asarray(tone + rng.uniform(0, 2.5) * field(rng, shape, rng.uniform(2, 12)))


def framed(rng: np.random.Generator, leaf: Grey) -> Grey:
    """A leaf on a scanner's bed, over the edges of the leaves below it."""
    for _ in range(rng.integers(0, 10)):
        top, bottom, left, right = rng.integers(0, 5, 4).tolist()
        leaf = np.pad(leaf, [(top, bottom), (left, right)], constant_values=rng.integers(70, 220))
    bed = int(rng.choice([10, 30, 60, 128, 250]))
    leaf = np.pad(leaf, rng.integers(5, 90, (2, 2)), constant_values=bed)
    return tilted(leaf, rng.normal(0, 0.8), bed)


def rulings(rng: np.random.Generator, shape: Shape, pitch: float) -> Grey:
    """The ink of a ruled, squared or dotted page, a ledger, or staves."""
    ink = np.zeros(shape, np.uint8)
    width = int(rng.integers(1, 4))
    for index, row in enumerate(np.arange(pitch, shape[0] - pitch / 2, pitch).astype(int)):
        if pitch > 16 or index % 9 < 5:
            ink[row : row + width] = 255
    if rng.random() < 0.2:
        ink[:, np.arange(shape[1]) % 9 > 3] = 0
    step = rng.choice([pitch, rng.uniform(80, 300), shape[1]])
    for column in np.arange(step, shape[1], step).astype(int):
        ink[:, column : column + width] = 255
    return ink


def leaf(rng: np.random.Generator, shape: Shape) -> Grey:
    """Foxed, stained, creased or ruled."""
    marks = np.zeros(shape, np.uint8)
    for _ in range(int(10 ** rng.uniform(0, 3.3))):
        centre = (int(rng.integers(shape[1])), int(rng.integers(shape[0])))
        cv2.circle(marks, centre, int(rng.exponential(1.5)), int(rng.integers(30, 255)), -1)
    for _ in range(rng.integers(0, 12)):
        steps = rng.normal(rng.normal(0, 4, 2), 2.5, (rng.integers(5, 120), 2))
        path = (steps.cumsum(axis=0) + rng.random(2) * shape[::-1]).astype(np.int32)
        cv2.polylines(marks, [path], False, int(rng.integers(40, 220)), 1, cv2.LINE_AA)
    if rng.random() < 0.5:
        marks |= rulings(rng, shape, rng.uniform(9, 70))
    stains = (field(rng, shape, 90) + 0.3 * field(rng, shape, 10) - rng.uniform(1, 3)).clip(0, 0.4)
    return framed(rng, grey(paper(rng, shape) * (1 - stains) * (1 - marks * rng.uniform(0, 0.003))))


def binding(rng: np.random.Generator, shape: Shape) -> Grey:
    """Leather, cloth or marbled paper, sometimes tooled with a repeated ornament."""
    rows, columns = np.indices(shape, np.float32)
    grain = field(rng, shape, rng.uniform(1.5, 12))
    period = rng.uniform(0.6, 4)
    swirl = rng.uniform(1, 12) * field(rng, shape, rng.uniform(15, 120))
    pattern = [
        grain,
        1.5 - 2 * np.abs(grain),
        np.sin(rows / period) * np.sin(columns / period) + grain / 2,
        np.sin(swirl + rows / (3 * period)) + grain / 4,
        np.tanh(4 * (field(rng, shape, rng.uniform(5, 40)) + grain / 3 - rng.random())),
    ][rng.integers(5)]
    cover = grey(rng.uniform(40, 170) + rng.uniform(4, 45) * pattern + 10 * field(rng, shape, 200))
    if rng.random() < 0.5:
        quarter = field(rng, (int(rng.integers(8, 40)),) * 2, rng.uniform(3, 9)) > 0.4
        tool = np.pad(quarter, [(0, len(quarter))] * 2, "symmetric") * np.uint8(220)
        inset, bands = int(rng.integers(20, 90)), rng.integers(1, 6)
        for top in range(inset, shape[0] - inset - len(tool), len(tool)):
            for left in range(inset, shape[1] - inset - len(tool), len(tool)):
                if min(top, left, shape[0] - top, shape[1] - left) < inset + bands * len(tool):
                    stamp(cover, tool, top, left)
        cv2.rectangle(cover, (inset - 9,) * 2, (shape[1] - inset, shape[0] - inset), 220, 3)
    return framed(rng, cover)


def photograph(
    rng: np.random.Generator, shape: Shape, names: tuple[str, ...] = PHOTOGRAPHS
) -> Grey:
    picture = as_grey(getattr(skimage.data, rng.choice(names))())
    scale = rng.uniform(0.3, 1) * max(shape) / max(picture.shape)
    picture = to_shape(picture, *(round(side * scale) for side in picture.shape))
    if rng.random() < 0.25:  # Engraved, or printed through a screen.
        rows, columns = np.indices(picture.shape) + 3 * field(rng, picture.shape, 60)
        screen = np.sin(rows * rng.uniform(0.5, 1.3) + columns * rng.uniform(-1, 1))
        picture = grey(128 + 4 * (picture - 128.0 + 90 * screen))
    return framed(rng, picture)


def clutter(rng: np.random.Generator, shape: Shape) -> Grey:
    """Overlapping shapes of every size, which have the statistics of a photograph."""
    picture = np.full(shape, 128, np.uint8)
    for radius in np.sort(9 / rng.uniform(0.02, 1, rng.integers(500, 5000)))[::-1]:
        corners = rng.random(2) * shape[::-1] + rng.normal(0, radius, (rng.integers(3, 6), 2))
        outline = cv2.convexHull(corners.astype(np.int32))
        cv2.fillConvexPoly(picture, outline, int(rng.integers(256)), cv2.LINE_AA)
    return grey(cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.4, 2)) + 5 * field(rng, shape, 3))


def target(rng: np.random.Generator, shape: Shape) -> Grey:
    """Colour charts and rulers, with their numerals."""
    scan = np.full(shape, rng.choice([20, 60, 128, 230]), np.uint8)
    for _ in range(rng.integers(2, 5)):
        piece = turned(
            _ruler(rng) if rng.random() < 0.6 else _chart(rng), 90 * int(rng.integers(4))
        )
        place = scan[rng.integers(shape[0] * 3 // 4) :, rng.integers(shape[1] * 3 // 4) :]
        place[: piece.shape[0], : piece.shape[1]] = piece[: place.shape[0], : place.shape[1]]
    return tilted(scan, rng.normal(0, 1), int(scan[0, 0]))


def _ruler(rng: np.random.Generator) -> Grey:
    tick, face = int(rng.integers(3, 11)), int(rng.choice([0, 2, 4]))
    ruler = np.full((tick * int(rng.integers(9, 20)), tick * 200), 240, np.uint8)
    for index in range(200):
        length = tick * (2 + (index % 5 == 0) + (index % 10 == 0))
        ruler[:length, index * tick : index * tick + 1 + tick // 6] = 20
        if index % 10 == 0:
            foot = (index * tick - tick, 8 * tick)
            cv2.putText(
                ruler, str(index // 10), foot, face, tick / 8, 20, 1 + tick // 6, cv2.LINE_AA
            )
    return ruler if rng.random() < 0.6 else ~ruler


def _chart(rng: np.random.Generator) -> Grey:
    side, count = int(rng.integers(25, 130)), int(rng.integers(6, 20))
    tones = rng.integers(20, 250, (rng.integers(1, 5), count))
    square = np.pad(np.ones((side, side), int), rng.integers(0, 9))
    chart = np.pad(np.kron(tones, square), [(side // 2, 4), (4, 4)]).astype(np.uint8)
    for index in range(count * int(rng.random() < 0.6)):
        foot = (index * len(square) + side // 3, side // 3)
        cv2.putText(chart, str(index + 1), foot, 0, side / 110, 230, 1, cv2.LINE_AA)
    return chart


BLANKS: dict[str, Callable[[np.random.Generator, Shape], Grey]] = {
    "leaf": leaf,
    "binding": binding,
    "photograph": photograph,
    "clutter": clutter,
    "target": target,
}


def erased(page: Grey) -> Grey:
    """A page at the working size with its strokes closed over, which leaves its edges."""
    small = cv2.medianBlur(page, 3)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (17, 17))
    return np.asarray(cv2.morphologyEx(small, cv2.MORPH_CLOSE, disc), np.uint8)
