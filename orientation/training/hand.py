"""Draws words in a font, and can make them look written with a pen."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage.morphology import skeletonize

from orientation.training.fonts import Face, Typecase
from orientation.training.scripts import MARKS, SQUARE
from orientation.views import Floats, Grey, to_shape

Content = Literal["prose", "capitals", "figures", "formulas"]

EM = 48
_JOINED = ("Latin", "Cyrillic", "Armenian", "Greek", "Georgian")
_TERMS = (
    "x",
    "y",
    "a",
    "b",
    "n",
    "k",
    "2",
    "3",
    "f(x)",
    "dx",
    "(n+1)",
    "sin t",
    "log p",
    "4ac",
    "A",
)


@dataclass(frozen=True, slots=True)
class Word:
    ink: Grey
    baseline: int
    """Rows from the top."""


def field(rng: np.random.Generator, shape: tuple[int, ...], wavelength: float) -> Floats:
    """Smooth noise with a deviation near 1."""
    coarse = rng.standard_normal([int(side / wavelength) + 3 for side in shape], np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC), np.float32)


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
    tremor = rng.uniform(0.6, 2.3) if by_hand else 0
    slant = rng.uniform(-0.15, 0.2 if face.script in SQUARE else 0.5) if by_hand else 0
    nib = _nib(rng) if by_hand and rng.random() < 0.65 else None
    joined = by_hand and face.script in _JOINED and content == "prose" and rng.random() < 0.4
    spacing = " " if not by_hand and face.script in _JOINED and rng.random() < 0.05 else ""
    words = []
    for text in _texts(rng, case, face, content, count):
        word = _drawn(rng, font, spacing.join(text), content == "formulas")
        ink = word.ink
        if nib is not None:
            ink = skeletonize(ink > 90).view(np.uint8) * np.uint8(255)
        if joined:
            _join(ink, word.baseline)
        if nib is not None:
            ink = np.asarray(cv2.dilate(ink, nib), np.uint8)
        if by_hand:
            ink = _warped(rng, ink, word.baseline, tremor, slant)
        left, top, width, height = cv2.boundingRect(ink)
        if width:
            words.append(Word(ink[top : top + height, left : left + width], word.baseline - top))
    return words


def _texts(
    rng: np.random.Generator, case: Typecase, face: Face, content: Content, count: int
) -> list[str]:
    languages = case.words[face.script]
    source = languages[rng.integers(len(languages))]
    texts = [source[index] for index in rng.integers(len(source), size=count)]
    if face.script in SQUARE:
        texts = [text[rng.integers(len(text))] for text in texts]
    elif content == "capitals":
        texts = [text.upper() for text in texts]
    elif content == "formulas":
        texts = [f"{rng.choice(_TERMS)} {rng.choice(list('+-==<'))}" for _ in texts]
    elif face.script in MARKS and rng.random() < 0.3:
        marks = [*MARKS[face.script], "", ""]
        texts = ["".join(c + rng.choice(marks) for c in text) for text in texts]
    else:
        names = rng.choice([0.1, 0.1, 0.7])
        texts = [text.capitalize() if rng.random() < names else text for text in texts]
    if face.script == "Latin" and rng.random() < 0.15 and "ſ" not in face.lacks:
        texts = [text[:-1].replace("s", "ſ") + text[-1] for text in texts]
    if face.script == "Cyrillic" and rng.random() < 0.3:  # As Russian was spelt before 1918.
        texts = [text + "ъ" * (text[-1] in "бвгдзклмнпрстх") for text in texts]
    for index in np.flatnonzero(rng.random(count) < (0.75 if content == "figures" else 0.02)):
        texts[index] = f"{int(10 ** rng.uniform(0.5, 5))}{rng.choice(['', '', '.', ',50', '/7'])}"
    return ["".join(c for c in text if c not in face.lacks) for text in texts]


def _drawn(
    rng: np.random.Generator, font: ImageFont.FreeTypeFont, text: str, formula: bool
) -> Word:
    image = Image.new("L", (int(font.getlength(text)) + 3 * EM, 3 * EM))
    draw = ImageDraw.Draw(image)
    baseline = 2 * EM
    if formula and rng.random() < 0.25:
        term = text[:-2]
        draw.text((EM, baseline - 24), term, 255, font, "ls")
        draw.line([EM, baseline - 12, EM + font.getlength(term), baseline - 12], 255, 2)
        draw.text((EM, baseline + 26), str(rng.integers(2, 30)), 255, font, "ls")
    else:
        draw.text((EM, baseline), text, 255, font, "ls")
    ink = np.array(image)
    if formula and rng.random() < 0.4:
        index = to_shape(_drawn(rng, font, rng.choice(list("2nij3")), False).ink, 86, 86)
        top, left = rng.choice([20, 50]), max(int(font.getlength(text[:-2])) + 22, 0)
        corner = ink[top : top + 86, left : left + 86]
        np.maximum(corner, index[:, : corner.shape[1]], out=corner)
    return Word(ink, baseline)


def _nib(rng: np.random.Generator) -> Grey:
    """Round, or broad and held at an angle."""
    if rng.random() < 0.5:
        size = int(rng.integers(2, 6))
        return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size)), np.uint8)
    angle, half = rng.uniform(0, np.pi), rng.uniform(1.5, 4)
    x, y = round(half * np.cos(angle)), round(half * np.sin(angle))
    nib = np.zeros((9, 9), np.uint8)
    cv2.line(nib, (4 - x, 4 + y), (4 + x, 4 - y), 1, int(rng.integers(1, 3)), cv2.LINE_4)
    return nib


def _join(ink: Grey, baseline: int) -> None:
    """Lead the pen from the foot of each letter up to the next."""
    band = ink[baseline - EM // 3 : baseline]
    columns = np.flatnonzero(band.max(axis=0) > 90)
    for gap in np.flatnonzero(np.diff(columns) > 1):
        start, end = int(columns[gap]), int(columns[gap + 1])
        cv2.line(ink, (start - 2, baseline - 2), (end + 1, baseline - EM // 4), 255, 1, cv2.LINE_AA)


def _warped(
    rng: np.random.Generator, ink: Grey, baseline: int, tremor: float, slant: float
) -> Grey:
    rows, columns = np.indices(ink.shape, np.float32)
    down, across = (
        tremor * (field(rng, ink.shape, 0.35 * EM) + 1.3 * field(rng, ink.shape, EM)) for _ in "yx"
    )
    across += columns + (slant + rng.normal(0, 0.05)) * (rows - baseline)
    down += rows + rng.normal(0, 0.015 * tremor) * (columns - ink.shape[1] / 2)
    moved = cv2.remap(ink, across.astype(np.float32), down.astype(np.float32), cv2.INTER_LINEAR)
    return np.asarray(moved, np.uint8)
