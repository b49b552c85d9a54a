"""Pages for the detector's tests, in the font that comes with Pillow."""

import functools
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

TEXT = (
    "Received of the lighthouse keeper fifteen barrels of oil and a bundle of wicks, which the "
    "carrier brought by the coast road on Thursday. He begs that the gallery may be painted before "
    "winter, and asks whether his daughter might keep the log while he is laid up with gout."
)
PAPER = 232


@functools.cache
def printed(seed=0, shape=(1000, 750), size=22, lines=99):
    """An upright grey page, read-only."""
    choose = random.Random(seed).choices
    image = Image.new("L", shape[::-1], PAPER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    margin = min(shape) // 14
    for top in range(margin, shape[0] - margin - size, size * 3 // 2)[:lines]:
        words = choose(TEXT.split(), k=60)
        while words[1:] and font.getlength(" ".join(words)) > shape[1] - 2 * margin:
            words.pop()
        pen.text((margin, top), " ".join(words), 35, font)
    return np.asarray(image)


def needing(turn, page):
    """The page as it would lie if `turn` clockwise made it upright."""
    return np.asarray(Image.fromarray(page).rotate(turn, expand=True))


def grainy(page, deviation=3):
    noise = np.random.default_rng(0).normal(0, deviation, page.shape)
    return (page + noise).clip(0, 255).astype(np.uint8)


def on_a_bed(page):
    return np.pad(page, [(40, 25), (70, 30)], constant_values=20)
