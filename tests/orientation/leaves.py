"""Drawn leaves for the geometry tests."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

PAPER = 215
SENTENCE = "the harbour court sat again on Friday and heard what was said of a ship lost by night"


def leaf(width=1000, height=1400):
    return np.full((height, width), PAPER, np.uint8)


def marked(page, text, at, size=24, tone=40):
    image = Image.fromarray(page)
    ImageDraw.Draw(image).text(at, text, tone, ImageFont.load_default(size))
    return np.array(image)


def written(width=1000, height=1400, margin=80, tone=40):
    return _written(width, height, margin, tone).copy()


@cache
def _written(width, height, margin, tone):
    rng = np.random.default_rng(width)
    block = leaf(width - 2 * margin, height)
    for y in range(120, height - 140, 40):
        block = marked(
            block, " ".join(rng.choice(SENTENCE.split(), width // 40)), (0, y), tone=tone
        )
    return np.pad(block, ((0, 0), (margin, margin)), constant_values=PAPER)


def tilted(page, degrees, fill=PAPER):
    image = Image.fromarray(page).rotate(-degrees, Image.Resampling.BICUBIC, True, fillcolor=fill)
    return np.array(image)


def shaded(page, column, width=12, depth=0.5):
    shadow = depth * np.exp(-np.abs(np.arange(page.shape[1]) - column) / width)
    return (page * (1 - shadow)).astype(np.uint8)


def noisy(page, deviation=3):
    noise = np.random.default_rng(0).standard_normal(page.shape, np.float32) * deviation
    return np.clip(page + noise, 0, 255).astype(np.uint8)
