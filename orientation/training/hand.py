"""Draws words in a font, as print or as one writer's hand."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from orientation.training.fonts import Face, Typecase
from orientation.training.pens import EM, Pen
from orientation.training.scripts import ALPHABETS
from orientation.training.wording import Content, letters, texts
from orientation.views import Grey, to_shape

_BASELINE = 2 * EM


@dataclass(frozen=True, slots=True)
class Word:
    ink: Grey
    baseline: int
    """Rows from the top."""

    def scaled(self, scale: float, stretch: float = 1) -> "Word":
        height, width = self.ink.shape
        ink = to_shape(self.ink, round(height * scale), round(width * scale * stretch))
        return Word(ink, round(self.baseline * scale))


def write(
    rng: np.random.Generator,
    case: Typecase,
    face: Face,
    content: Content,
    by_hand: bool,
    count: int,
) -> list[Word]:
    """Up to `count` words in one style, at 48 px to the em."""
    font = ImageFont.truetype(case.folder / face.file, EM)
    pen = Pen.drawn(rng, face.script if content != "figures" else "") if by_hand else None
    spaced = face.script in ALPHABETS and rng.random() < (0.3 if content == "capitals" else 0.05)
    pitch = rng.uniform(0.7, 0.95) if content == "minuscule" else rng.uniform(0.85, 1.15)
    words = []
    for text in texts(rng, case, face, content, count):
        if content == "formulas":
            ink = _formula(rng, font, text)
        elif pen and (pen.unevenness or content == "minuscule"):
            ink = _lettered(rng, font, text, pen.unevenness, pitch, content == "minuscule")
        else:
            ink = _set(font, " ".join(text) if spaced and not pen else text)
        if pen:
            ink = pen.rewrite(rng, ink, _BASELINE)
        left, top, width, height = cv2.boundingRect(ink)
        if width:
            words.append(Word(ink[top : top + height, left : left + width], _BASELINE - top))
    return words


def sized(words: list[Word], size: float, stretch: float = 1) -> list[Word]:
    """The words scaled so that a typical one is `size` pixels high."""
    scale = size / float(np.median([word.ink.shape[0] for word in words])) if words else 1
    return [word.scaled(scale, stretch) for word in words]


def _canvas(length: float) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("L", (int(length) + 3 * EM, 3 * EM))
    return image, ImageDraw.Draw(image)


def _set(font: ImageFont.FreeTypeFont, text: str) -> Grey:
    image, draw = _canvas(font.getlength(text))
    draw.text((EM, _BASELINE), text, 255, font, "ls")
    return np.array(image)


def _lettered(
    rng: np.random.Generator,
    font: ImageFont.FreeTypeFont,
    text: str,
    unevenness: float,
    pitch: float,
    stacked: bool,
) -> Grey:
    """A letter at a time. A `stacked` hand enlarges some, and writes others above the line."""
    ink = np.zeros((3 * EM, int(1.5 * font.getlength(text)) + 3 * EM), np.uint8)
    along = float(EM)
    for letter in letters(text):
        scale, rise = np.exp(rng.normal(0, 2 * unevenness)), rng.normal(0, 0.6 * unevenness)
        advance, chance = font.getlength(letter) * pitch, rng.random() if stacked else 1
        if chance < 0.06:
            scale, rise, along = 0.75, 0.6, along - advance * 0.75
        elif chance < 0.13:
            scale, rise = rng.uniform(1.4, 1.9), -0.15
        glyph = _set(font, letter)
        move = [[scale, 0, along - scale * EM], [0, scale, (1 - scale) * _BASELINE - rise * EM]]
        np.maximum(ink, cv2.warpAffine(glyph, np.array(move), ink.shape[::-1]), out=ink)
        along += advance * scale
    return ink


def _formula(rng: np.random.Generator, font: ImageFont.FreeTypeFont, text: str) -> Grey:
    """A term and its operator: plain, as a fraction, or under a root, and maybe with an index."""
    term = text[:-2]
    end, chance = EM + font.getlength(term), rng.random()
    image, draw = _canvas(font.getlength(text))
    if chance < 0.25:
        draw.text((EM, _BASELINE - 24), term, 255, font, "ls")
        draw.line([EM, _BASELINE - 12, end, _BASELINE - 12], 255, 2)
        draw.text((EM, _BASELINE + 26), str(rng.integers(2, 30)), 255, font, "ls")
    else:
        draw.text((EM, _BASELINE), text, 255, font, "ls")
    top = _BASELINE - 42
    if chance > 0.92:
        draw.line([EM - 22, top + 26, EM - 14, top + 46, EM - 4, top, end, top], 255, 2)
    elif chance > 0.84:  # An integral sign.
        draw.arc([EM - 18, top - 14, EM - 2, top + 50], 180, 300, 255, 2)
        draw.arc([EM - 32, top - 4, EM - 16, top + 64], 0, 120, 255, 2)
    ink = np.array(image)
    if rng.random() < 0.4:
        index = to_shape(_set(font, rng.choice(list("2nij3"))), 86, 86)
        row = rng.choice([20, 50])
        corner = ink[row : row + 86, int(end) - 26 :][:, :86]
        np.maximum(corner, index[:, : corner.shape[1]], out=corner)
    return ink
