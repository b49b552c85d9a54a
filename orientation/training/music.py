"""Draws staves of music, engraved or by hand. Ink is 255 and paper 0."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from orientation.training.hand import Word, sized
from orientation.training.noise import field
from orientation.training.sheets import stamp
from orientation.views import Grey, to_shape

SPACE = 16
"""Pixels between the lines of a stave, as it is drawn."""

# Each sign's height, and its top below the stave's top line or its note, in spaces.
_CLEFS = (("𝄞", 7, -1.4), ("𝄞", 7, -1.4), ("𝄢", 3.3, 0), ("𝄡", 4, 0))
_RESTS = (("𝄽", 3, 0.5), ("𝄾", 1.8, 1.2), ("𝄾", 1.8, 1.2), ("𝄿", 2.8, 1.2))
_ACCIDENTALS = (("♭", 2.4, -1.8), ("♯", 2.7, -1.35), ("♮", 2.6, -1.3))
_MARKINGS = (("𝄐", 1.3, -2.5), ("𝆑", 2.2, 5.2), ("𝆏", 1.7, 5.5))

_Sign = tuple[str, float, float]


@dataclass(frozen=True, slots=True)
class _Stave:
    rng: np.random.Generator
    ink: Grey
    font: Path
    top: int
    by_hand: bool
    head: float
    """A note head's half width, in spaces."""
    stroke: int
    stems_right: bool
    """Many copyists, and some early printers, hang a stem from the right of its head too."""

    def sign(self, sign: _Sign, left: float, line: float = 0) -> float:
        """Returns the column after it."""
        glyph = _glyph(self.font, sign[0])
        scale = sign[1] * SPACE / glyph.shape[0]
        glyph = to_shape(glyph, *(round(side * scale) for side in glyph.shape))
        stamp(self.ink, glyph, round(self.top + (line + sign[2]) * SPACE), round(left))
        return float(left + glyph.shape[1] + 0.25 * SPACE)

    def line(self, start: tuple[float, float], end: tuple[float, float], width: int = 0) -> None:
        """Points are a column, and spaces below the top line."""
        first, last = ((round(x), round(self.top + y * SPACE)) for x, y in (start, end))
        cv2.line(self.ink, first, last, 255, width or self.stroke, cv2.LINE_AA)

    def pick(self, signs: tuple[_Sign, ...]) -> _Sign:
        return signs[self.rng.integers(len(signs))]


def staves(
    rng: np.random.Generator,
    font: Path,
    lyrics: list[Word],
    shape: tuple[int, int],
    space: float,
    by_hand: bool,
) -> Grey:
    """`space` is in pixels. `lyrics`, if there are any, go under each stave."""
    rows, columns = (round(side * SPACE / space) for side in shape)
    notes, ruling = np.zeros((2, rows, columns), np.uint8)
    head = rng.uniform(0.35, 0.6) if by_hand else rng.uniform(0.58, 0.7)
    stroke, stems_right = int(rng.integers(1, 4)), rng.random() < (0.6 if by_hand else 0.1)
    lyrics, step = sized(lyrics, SPACE * rng.uniform(1.4, 2.4)), SPACE * rng.uniform(2, 4.5)
    pitch = round(SPACE * (rng.uniform(8, 11) + 2 * bool(lyrics)))
    for top in range(3 * SPACE, rows - 5 * SPACE, pitch):
        for line in range(5):
            ruling[top + line * SPACE :][: 1 + stroke // 2 + (not by_hand), SPACE:] = 255
        _fill(_Stave(rng, notes, font, top, by_hand, head, stroke, stems_right), step)
        left = 5 * SPACE
        while lyrics and left < columns:
            word = lyrics[rng.integers(len(lyrics))]
            stamp(notes, word.ink, top + round(7.5 * SPACE) - word.baseline, left)
            left += word.ink.shape[1] + round(rng.uniform(0.5, 3) * SPACE)
    notes, ruling = to_shape(notes, *shape), to_shape(ruling, *shape)
    if by_hand:
        down, across = (
            axis + 0.09 * space * field(rng, shape, 1.5 * space) for axis in np.indices(shape)
        )
        shaken = cv2.remap(notes, across.astype("f4"), down.astype("f4"), cv2.INTER_LINEAR)
        notes = np.asarray(shaken, np.uint8)
    return np.maximum(notes, (ruling * rng.uniform(0.6, 1)).astype(np.uint8))


def _fill(stave: _Stave, step: float) -> None:
    rng = stave.rng
    left = stave.sign(stave.pick(_CLEFS), 1.5 * SPACE)
    key = stave.pick(_ACCIDENTALS[:2])
    for line in (2, 0.5, 2.5, 1)[: rng.integers(5)]:
        left = stave.sign(key, left, line)
    while (left := left + 0.4 * step) < stave.ink.shape[1] - 2 * SPACE:
        chance = rng.random()
        if chance < 0.2:
            stave.line((left, 0), (left, 4))
            left += 0.3 * step
        elif chance < 0.32:
            left = stave.sign(stave.pick(_RESTS), left)
        else:
            if chance > 0.94:
                stave.sign(stave.pick(_MARKINGS), left)
            left = _notes(stave, left, step, int(rng.choice([1, 1, 1, 1, 2, 3, 4])))


def _notes(stave: _Stave, left: float, step: float, count: int) -> float:
    """One note or chord, or several under a beam. Returns the column after them."""
    rng, radius = stave.rng, stave.head * SPACE
    lines = (rng.integers(-1, 10) + rng.integers(-2, 3, count).cumsum()).clip(-3, 11) / 2
    way = -1 if lines.mean() > 2 else 1
    ends = np.linspace(lines[0], (lines[0] + lines[-1]) / 2, count)
    ends += way * (rng.uniform(2.8, 3.5) + (way * (lines - ends)).max())
    hollow, chord = count == 1 and rng.random() < 0.2, rng.choice([0, 0, 0, 1, 1.5, 2.5])
    stems = []
    for line, end in zip(lines, ends, strict=True):
        if rng.random() < 0.1:
            left = stave.sign(stave.pick(_ACCIDENTALS), left, line)
        left += radius
        for place in (line, line - way * chord):
            centre = round(left), round(stave.top + place * SPACE)
            axes = round(radius), round(0.7 * radius)
            cv2.ellipse(stave.ink, centre, axes, -25, 0, 360, 255, 3 if hollow else -1, cv2.LINE_AA)
        for ledger in (*range(-1, int(np.ceil(line)) - 1, -1), *range(5, int(line) + 1)):
            stave.line((left - 1.5 * radius, ledger), (left + 1.5 * radius, ledger))
        stem = left + 0.9 * radius * (1 if way < 0 or stave.stems_right else -1)
        stems.append((stem + stave.by_hand * rng.normal(0, 2.5), end))
        stave.line((stem, line - way * chord), stems[-1])
        if rng.random() < 0.12:
            dot = round(left + radius + 0.5 * SPACE), round(stave.top + (line // 1 + 0.5) * SPACE)
            cv2.circle(stave.ink, dot, 3, 255, -1, cv2.LINE_AA)
        left += 0.6 * step
    for bar in range(rng.choice([1, 1, 2]) if count > 1 or rng.random() < 0.45 else 0):
        (x, y), (last_x, last_y) = ((x, y - 0.75 * way * bar) for x, y in (stems[0], stems[-1]))
        if count > 1:
            stave.line((x, y), (last_x, last_y), 4 if stave.by_hand else 7)
        elif not hollow:  # A flag always flies to the right.
            bend = (x + 0.85 * SPACE, y - 1.3 * way)
            stave.line((x, y), bend, 4)
            stave.line(bend, (x + 0.6 * SPACE, y - 2.4 * way), 2)
    if count > 1 and rng.random() < 0.3:
        half = round((stems[-1][0] - stems[0][0]) / 2)
        middle = round(stems[0][0] + half), round(stave.top + (lines.mean() - 1.2 * way) * SPACE)
        cv2.ellipse(stave.ink, middle, (abs(half), 9), 90 + 90 * way, 0, 180, 255, 2, cv2.LINE_AA)
    return left


@cache
def _glyph(font: Path, character: str) -> Grey:
    image = Image.new("L", (400, 400))
    ImageDraw.Draw(image).text((100, 250), character, 255, ImageFont.truetype(font, 110), "ls")
    return np.asarray(image.crop(image.getbbox()))
