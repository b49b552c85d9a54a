"""Draws what lies beside a leaf. Each thing goes at the foot of the canvas, which may be turned."""

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.geometry.regions.canvas import (
    APPARATUS,
    BELONGING,
    LEAF,
    Canvas,
    blob,
    oblong,
    textured,
)

WAXES = np.array([(150, 35, 28), (110, 65, 40), (45, 70, 45), (30, 28, 28), (190, 160, 110)])


def ground(rng: Generator) -> np.ndarray:
    """The colour of film, a scanner's lid, a cradle, wood or cloth."""
    tint = rng.normal(0, 3, 3)
    return [
        rng.uniform(0, 50) + tint,
        rng.uniform(215, 258) + tint,
        rng.uniform(50, 200) + 2 * tint,
        rng.uniform(0.4, 1.4) * np.array([150, 100, 55]) + 3 * tint,
        rng.uniform(10, 150, 3),
    ][rng.choice(5, p=[0.32, 0.24, 0.16, 0.13, 0.15])].clip(0, 255)


def seal(canvas: Canvas, _: np.ndarray, rng: Generator) -> None:
    """On a cord or a tag, or at the edge. Two in five have about the backdrop's own colour."""
    radius = min(rng.uniform(0.025, 0.11), max(canvas.room() / 2, 0.025))
    x, y = rng.uniform(0.08, 0.92), 1 + rng.uniform(0, max(canvas.room() - radius, 0.01))
    wax = WAXES[rng.integers(len(WAXES))] * rng.uniform(0.7, 1.3) + rng.normal(0, 12, 3)
    shadow = rng.uniform(0.1, 0.5) * (rng.random() < 0.7)
    if rng.random() < 0.4:
        column, row = canvas.placed([(x, y)])[0].astype(int).clip(0, len(canvas.pixels) - 1)
        change = rng.normal(0, 1, 3)
        wax = canvas.pixels[row, column] + change / np.linalg.norm(change) * rng.uniform(12, 45)
    if rng.random() < 0.8:
        half, start = np.exp(rng.uniform(-7, -3.7)), x + rng.normal(0, 0.02)
        cord = [(start - half, 0.97), (start + half, 0.97), (x + half, y), (x - half, y)]
        canvas.paint(cord, rng.uniform(0.4, 1.3) * np.array([170, 145, 100]), BELONGING)
    fill = textured(wax, rng.uniform(0, 0.2), rng)[:24, :24] if rng.random() < 0.6 else wax
    canvas.paint(blob(x, y, radius, rng), fill, BELONGING, shadow)
    if rng.random() < 0.4:
        canvas.paint(blob(x, y, 0.65 * radius, rng), wax * rng.uniform(0.7, 1.3))


def slip(canvas: Canvas, page: np.ndarray, rng: Generator) -> None:
    """A piece of another page, which overlaps the leaf or lies near it."""
    width, height = rng.uniform(0.07, 0.5), rng.uniform(0.05, 0.3)
    if is_strip := rng.random() < 0.2:
        width, height = rng.uniform(0.5, 1), rng.uniform(0.035, 0.1)
    left = rng.uniform(-0.05, 1.05 - width)
    overlaps = rng.random() < (0.2 if is_strip else 0.75)
    top = 1 + (rng.uniform(-0.5, 0) * height if overlaps else rng.uniform(0, 0.08))
    rows, columns = (
        np.multiply(page.shape[:2], (height, width)) * rng.uniform(0.7, min(1.4, 1 / width))
    ).astype(int)
    y, x = (np.subtract(page.shape[:2], (rows, columns)) * rng.uniform(0.2, 0.8, 2)).astype(int)
    tint = np.diag(rng.uniform(0.7, 1.2, 3) if rng.random() < 0.4 else np.ones(3))
    piece = cv2.transform(page[y : y + rows + 2, x : x + columns + 2], tint)
    if not is_strip and rng.random() < 0.4:
        piece = _label(np.median(piece, axis=(0, 1)), rng)
    shape = oblong(left, top, left + width, top + height) + rng.normal(0, 0.005, (4, 2))
    canvas.paint(shape, piece, BELONGING, rng.uniform(0, 0.3))


def caption(canvas: Canvas, _: np.ndarray, rng: Generator) -> None:
    """Written on the mount or the film itself."""
    [place] = canvas.placed([(rng.uniform(0, 0.8), 1 + canvas.room() * rng.uniform(0.3, 0.8))])
    x, y = place.astype(int).clip(0, len(canvas.pixels) - 1).tolist()
    under, text, size = canvas.pixels[y, x], _words(rng), rng.uniform(0.15, 0.35)
    ink = under * rng.uniform(0.1, 0.6) if under.mean() > 110 else np.full(3, rng.uniform(150, 255))
    cv2.putText(canvas.pixels, text, (x, y), 0, size, ink.tolist(), 1, cv2.LINE_AA)
    (width, height), _ = cv2.getTextSize(text, 0, size, 1)
    cv2.rectangle(canvas.truth, (x, y - height + 2), (x + width, y), BELONGING, cv2.FILLED)


def scale(canvas: Canvas, _: np.ndarray, rng: Generator) -> None:
    """A ruler, a colour bar or a grey scale, or two of them side by side."""
    top = 1 + rng.uniform(0.005, max(0.85 * canvas.room(), 0.01))
    for _ in range(rng.integers(1, 3)):
        length, depth = rng.uniform(0.55, 1.3), rng.uniform(0.03, 0.1)
        if rng.random() < 0.5:
            body = rng.uniform(170, 250) * np.array([1, 1, rng.uniform(0.6, 1)])
            image = np.full((16, 240, 3), body.tolist(), np.uint8)
            step = int(rng.integers(6, 24))
            image[: rng.integers(2, 6), ::2] = body * rng.uniform(0.2, 0.7)
            image[:8, ::step] = image[9:12, 1::step] = image[9:12, ::step] = 40
            image = ~image if rng.random() < 0.2 else image
        else:
            length *= rng.uniform(0.4, 1)
            patches = rng.uniform(-60, 300, (rng.integers(1, 4), rng.integers(5, 13), 3))
            if rng.random() < 0.4:
                patches[-1] = np.linspace(250, 15, patches.shape[1])[:, None]
            image = patches.clip(15, 240).astype(np.uint8).repeat(8, axis=0).repeat(8, axis=1)
            if rng.random() < 0.6:
                image[::8] = image[:, :: rng.choice([8, 999])] = rng.choice([20, 20, 230])
        left = rng.uniform(*sorted([0, 1 - length]))
        shape = oblong(left, top, left + length, top + depth)
        canvas.paint(shape, image, APPARATUS, rng.uniform(0, 0.3))
        top += depth + rng.uniform(0, 0.03)


def clip(canvas: Canvas, _: np.ndarray, rng: Generator) -> None:
    """Or a finger or a pointer: bare, and reaching in from the rim."""
    x, half, reach = rng.uniform(0.05, 0.95), rng.uniform(0.01, 0.06), rng.uniform(0.96, 1.05)
    tip, rim = half * rng.choice([0.2, 0.7, 1, 1]), 1.1 + canvas.room()
    colour = (
        ground(rng) if rng.random() < 0.7 else np.array([200, 150, 125]) * rng.uniform(0.6, 1.1)
    )
    shape = [(x - tip, reach), (x + tip, reach), (x + half, rim), (x - half, rim)]
    canvas.paint(shape, colour, APPARATUS)


def perforation(canvas: Canvas, _: np.ndarray, rng: Generator) -> None:
    if (room := canvas.room()) < 0.07:
        return
    pitch, depth = rng.uniform(0.07, 0.18), rng.uniform(0.025, 0.06)
    top, tone = 1 + room - depth - rng.uniform(0, 0.03), np.full(3, rng.uniform(170, 255))
    for left in np.arange(-1, 2, pitch):
        canvas.paint(oblong(left, top, left + 0.4 * pitch, top + depth), tone)
    canvas.label(oblong(-1, top - 0.01, 2, top + depth + 0.01), APPARATUS)


def guard(canvas: Canvas, page: np.ndarray, rng: Generator) -> None:
    """The strip on which a leaf is bound. Only the part beside the leaf counts as the leaf."""
    depth = rng.uniform(0.03, 0.13)
    colour = np.median(page[::16, ::16], axis=(0, 1)) * rng.uniform(0.8, 1.15) + rng.normal(0, 5, 3)
    strip = oblong(-rng.uniform(0, 1), 1, 1 + rng.uniform(0, 1), 1 + depth)
    canvas.paint(strip, textured(colour, 0.03, rng), APPARATUS, rng.uniform(0, 0.3))
    if rng.random() < 0.5:
        fold = oblong(-1, start := 1 + depth * rng.uniform(0.5, 1), 2, start + 0.01)
        canvas.paint(fold, colour * rng.uniform(0.2, 0.8))
    canvas.label(oblong(0, 1, 1, 1 + depth), LEAF)


def shadow(canvas: Canvas, rng: Generator) -> None:
    """The broad one that a thick book or a curled leaf casts."""
    shape = canvas.placed(oblong(0, 0, 1, 1) + rng.normal(0, 0.04, 2) + rng.normal(0, 0.02, (4, 2)))
    shade = cv2.fillPoly(np.zeros_like(canvas.pixels[..., 0]), [shape.astype(np.int32)], 255)
    canvas.darken(cv2.blur(shade, rng.integers(3, 15, 2).tolist()), rng.uniform(0.2, 0.8))


def fore_edge(canvas: Canvas, page: np.ndarray, rng: Generator) -> None:
    depth, slope = rng.uniform(0.01, 0.12), rng.uniform(-0.01, 0.03)
    tones = rng.normal(rng.uniform(0.45, 0.85), 0.1, (rng.integers(3, 12), 1, 1))
    leaves = (tones * np.median(page[::16, ::16], axis=(0, 1))).clip(0, 255).astype(np.uint8)
    canvas.paint([(0, 1), (1, 1), (1 - slope, 1 + depth), (slope, 1 + depth)], leaves)


def facing_page(canvas: Canvas, page: np.ndarray, rng: Generator) -> None:
    """Beyond a shaded fold or, as on film, beyond a gap."""
    gap = rng.uniform(0.01, 0.08) * (rng.random() < 0.25)
    rows = np.linspace(0, 1, len(page), dtype=np.float32)[:, None, None]
    light = rng.uniform(0.7, 1.05) - rng.uniform(0, 0.6) * np.exp(-rows / rng.uniform(0.01, 0.1))
    shaded = (page * light).clip(0, 255).astype(np.uint8)
    canvas.paint(oblong(0, 1 + gap, 1, 2 + gap), shaded, LEAF)


def _label(colour: np.ndarray, rng: Generator) -> np.ndarray:
    label = np.full((32, 48, 3), colour.tolist(), np.uint8)
    ink = (colour * rng.uniform(0.1, 0.8)).tolist()
    at = rng.integers((2, 12), (16, 28)).tolist()
    return cv2.putText(label, _words(rng), at, 0, rng.uniform(0.2, 0.5), ink, 1, cv2.LINE_AA)


def _words(rng: Generator) -> str:
    return "".join(rng.choice(list("0123456789 MSfolrvAB."), rng.integers(2, 12)))
