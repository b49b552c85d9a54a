"""Makes frames whose truth is known out of real pages, and wears them as a camera would."""

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from orientation.geometry.strokes import Grey


def as_grey(values: np.ndarray) -> Grey:
    return np.clip(values, 0, 255).round().astype(np.uint8)


def tilted(page: Grey, degrees: float, fill: int) -> Grey:
    """On a larger canvas, with the lines falling to the right by `degrees`."""
    image = Image.fromarray(page)
    return np.asarray(image.rotate(-degrees, Image.Resampling.BICUBIC, True, fillcolor=fill))


def photographed(page: Grey, rng: Generator) -> Grey:
    """With sensor noise and JPEG artefacts, which the corpus's AVIF has smoothed away."""
    noise = rng.standard_normal(page.shape, np.float32) * rng.uniform(1, 4)
    _, jpeg = cv2.imencode(".jpg", as_grey(page + noise), [cv2.IMWRITE_JPEG_QUALITY, 80])
    return cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)


def ink_of(page: Grey) -> Grey:
    """How much darker than its paper each pixel is."""
    return cv2.morphologyEx(page, cv2.MORPH_BLACKHAT, np.ones((21, 21), np.uint8))


def erased(page: Grey) -> Grey:
    """The page's paper, shading, edges and backdrop, without its strokes."""
    closed = cv2.morphologyEx(page, cv2.MORPH_CLOSE, np.ones((31, 31), np.uint8))
    return cv2.GaussianBlur(cv2.medianBlur(closed, 31), (0, 0), 2)


def shaded(page: Grey, column: float, width: float, depth: float) -> Grey:
    """With a shadow down the page. `column` and `width` are in pixels, `depth` from 0 to 1."""
    away = np.abs(np.arange(page.shape[1], dtype=np.float32) - column) / width
    return as_grey(page * (1 - depth * np.exp(-away)))


def foxed(page: Grey, rng: Generator) -> Grey:
    """With 40 soft spots and 20 specks of dust."""
    spots, dust = np.zeros((2, *page.shape), np.float32)
    for layer, count, radii, depths in (spots, 40, (3, 14), (8, 35)), (dust, 20, (1, 3), (40, 150)):
        for _ in range(count):
            centre = rng.integers(page.shape[::-1]).tolist()
            axes = rng.integers(*radii, size=2).tolist()
            cv2.ellipse(layer, centre, axes, rng.uniform(0, 180), 0, 360, rng.uniform(*depths), -1)
    return as_grey(page - cv2.GaussianBlur(spots, (0, 0), 3) - cv2.GaussianBlur(dust, (0, 0), 0.7))


def lettering(shape: tuple[int, ...], text: str, at: tuple[float, float], size: int) -> np.ndarray:
    """Coverage from 0 to 1 of `text`, centred `at` these shares of the width and the height."""
    layer = Image.new("L", shape[::-1])
    centre = (at[0] * shape[1], at[1] * shape[0])
    ImageDraw.Draw(layer).text(centre, text, 255, ImageFont.load_default(size), anchor="mm")
    return cv2.GaussianBlur(np.asarray(layer, np.float32) / 255, (0, 0), 0.6)


def postcard(message: Grey, rng: Generator) -> Grey:
    """The back of a card: real writing on the left, a printed rule, and an address on the right."""
    card = np.ones((900, 1400), np.float32)
    height, width = message.shape
    words = ink_of(message[height // 4 : height // 2, width // 5 : width * 3 // 5])
    card[170:830, 50:590] -= cv2.resize(words, (540, 660), interpolation=cv2.INTER_AREA) / 255
    rule, (top, foot) = int(rng.uniform(0.46, 0.55) * 1400), rng.uniform(0.04, 0.2, 2) * 900
    cv2.line(card, (rule, int(top)), (rule, 900 - int(foot)), rng.uniform(0.1, 0.6), 2)
    cv2.rectangle(card, (1190, 40), (1350, 230), 0.3, 2)
    for row, line in enumerate(["Miss A. Harker", "12 Quay Street", "Whitby"]):
        card[450 + 130 * row, 850:1330] = 0.4
        card -= 0.7 * lettering(card.shape, line, (0.77, 0.47 + 0.144 * row), 48)
    if top > 110:
        card -= 0.8 * lettering(card.shape, "POST CARD", (0.5, 0.07), 52)
    frame = as_grey(card * rng.uniform(190, 235))
    return (
        tilted(np.pad(frame, 50, constant_values=20), rng.uniform(-2, 2), 20)
        if rng.random() < 0.5
        else frame
    )


def table(rng: Generator, ruled: bool) -> Grey:
    """A landscape sheet with 3 to 9 columns of figures, of uneven widths."""
    sheet = Image.new("L", (2000, 1400), 225)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(26)
    widths = rng.uniform(1, 1.8, rng.integers(3, 10))
    edges = 120 + 1760 * np.cumsum([0, *widths]) / widths.sum()
    for y in range(140, 1260, 56):
        for left, width in zip(edges, np.diff(edges), strict=False):
            digits = rng.integers(10, size=int(width * rng.uniform(0.4, 0.75) / 15))
            draw.text((left + 14, y + 12), "".join(map(str, digits)), 40, font)
            if ruled:
                draw.rectangle((left, y, left + width, y + 56), outline=60, width=2)
    return np.asarray(sheet)
