"""Makes training frames: real ones whose paper is labelled, and real pages on drawn backdrops."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.geometry.corpus import Page
from benchmarks.geometry.regions import props
from benchmarks.geometry.regions.canvas import (
    APPARATUS,
    BACKDROP,
    IN_THE_BOX,
    LEAF,
    SQUARE,
    Canvas,
    oblong,
    textured,
)
from orientation.geometry.regions import SIDE
from orientation.resampling import grey_of

STORED = 256
CHANCES = {
    props.scale: 0.3,
    props.clip: 0.2,
    props.perforation: 0.1,
    props.caption: 0.07,
    props.slip: 0.3,
    props.seal: 0.7,
}
_ALL_LEAF = np.full((SIDE, SIDE, 4), LEAF, np.uint8)
_ALL_BACKDROP = np.full((SIDE, SIDE, 4), BACKDROP, np.uint8)


@dataclass(frozen=True, slots=True)
class Sources:
    """Square RGB images."""

    frames: list[tuple[np.ndarray, np.ndarray]]
    """Each with the box round its paper."""
    pages: list[np.ndarray]
    """Paper and nothing else."""
    pictures: list[np.ndarray]


def sources_of(pages: list[Page]) -> Sources:
    found = Sources([], [], [])
    for page in pages:
        image = cv2.resize(page.colour(), (STORED, STORED), interpolation=cv2.INTER_AREA)
        if page.paper is not None:
            found.frames.append((image, page.paper))
            found.pages.append(_within(image, page.paper + np.array([1, 1, -1, -1]) * 0.025))
        elif page.kind in ("picture", "map"):
            found.pictures.append(image)
        else:
            inset = 0.02 if _has_plain_rim(image) else 0.13
            found.pages.append(_within(image, np.array([inset, inset, 1 - inset, 1 - inset])))
    return found


def scene(sources: Sources, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A frame and its truth."""
    kind = rng.choice([_real, _composed, _bare], p=[0.45, 0.44, 0.11])
    canvas = kind(sources, rng)
    bare = canvas.truth.copy()
    for prop, chance in CHANCES.items():
        for _ in range(rng.binomial(2, chance / (2 if kind is _composed else 5))):
            if (side := canvas.turned(rng.integers(4))).room() > 0.04:
                prop(side, _page(sources, rng), rng)
    truth = cv2.copyTo(bare, bare[..., 0].copy(), canvas.truth)
    return _photographed(canvas.pixels, rng), truth


def _bare(sources: Sources, rng: Generator) -> Canvas:
    """A page or a picture with no surroundings."""
    image = _pick(sources.pictures, rng) if rng.random() < 0.55 else _page(sources, rng)
    insets = rng.uniform(0, 0.15, 4) * (rng.random() < 0.5)
    pixels = cv2.resize(_within(image, np.abs(insets - (0, 0, 1, 1))), (SIDE, SIDE))
    return Canvas(pixels, _ALL_LEAF.copy(), SQUARE * SIDE)


def _real(sources: Sources, rng: Generator) -> Canvas:
    """A box says little about the pixels near it, since the leaf may be crooked or torn."""
    choices = (_pick(sources.frames, rng) for _ in range(2))
    image, box = min(choices, key=lambda frame: np.prod(frame[1][2:] - frame[1][:2]))
    # The frame's rim is drawn out to widen its backdrop, but only where that is not paper.
    margins = np.where(np.abs(box - (0, 0, 1, 1)) > 0.012, rng.exponential(0.06, 4), 0)
    margins = margins * (rng.random() < 0.6) - rng.uniform(0, 0.025, 4)
    corners = SIDE * oblong(*margins[:2].clip(max=0.3), *1 - margins[2:].clip(max=0.3))
    matrix = cv2.getPerspectiveTransform(SQUARE * STORED, corners)
    pixels = cv2.warpPerspective(image, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
    truth = _ALL_BACKDROP.copy()
    is_busy = cv2.blur(cv2.morphologyEx(grey_of(pixels), cv2.MORPH_GRADIENT, None), (5, 5)) > 25
    truth[..., 2] = 255 * is_busy
    leaf = cv2.perspectiveTransform(oblong(*box)[None] * STORED, matrix)[0]
    canvas = Canvas(pixels, truth, leaf)
    canvas.label(SQUARE, IN_THE_BOX)
    canvas.label(oblong(0.025, 0.025, 0.975, 0.975), LEAF)
    if rng.random() < 0.4:
        inner = oblong(0.05, 0.05, 0.95, 0.95)
        page, own = _page(sources, rng), cv2.mean(_within(image, box))[:3]
        canvas.paint(inner, cv2.transform(page, np.diag(own / np.add(cv2.mean(page)[:3], 1))))
    return canvas


def _composed(sources: Sources, rng: Generator) -> Canvas:
    is_picture = rng.random() < 0.1
    page = _pick(sources.pictures, rng) if is_picture else _page(sources, rng)
    colour = props.ground(rng)
    if is_picture:  # On a light ground, it could not be told from a plate and its margins.
        colour = np.minimum(colour, rng.uniform(20, 120))
    elif rng.random() < 0.12:
        colour = np.percentile(page[::16, ::16], 70, axis=(0, 1)) + rng.normal(18, 6, 3)
    pixels = textured(
        colour.clip(0, 255), rng.exponential(0.012 if colour.min() > 150 else 0.07), rng
    )
    for _ in range(rng.integers(30) * (rng.random() < 0.2)):
        pixels[*rng.integers(SIDE, size=2)] = rng.uniform(40, 160)
    canvas = Canvas(pixels, _ALL_BACKDROP.copy(), _placing(rng))
    if rng.random() < 0.3:  # A cradle, a second backdrop, or the edge of the film.
        cradle = oblong(*-rng.exponential(0.2, 2), *1 + rng.exponential(0.2, 2))
        other = props.ground(rng)
        canvas.paint(cradle, textured(other * min(1, 130 / (other.mean() + 1)), 0.05, rng))
    if rng.random() < 0.25:
        props.shadow(canvas, rng)
    if rng.random() < 0.25:
        boards = oblong(*-rng.uniform(0, 0.05, 2), *1 + rng.uniform(0, 0.05, 2))
        leather = rng.uniform(0.2, 1.2) * np.array([110, 65, 40]) + rng.normal(0, 10, 3)
        canvas.paint(boards, textured(leather.clip(0), 0.2, rng), APPARATUS, rng.uniform(0, 0.5))
    spine = canvas.turned(rng.integers(4))
    if rng.random() < 0.15:
        props.fore_edge(spine.turned(2), page, rng)
    if rng.random() < 0.3:
        rng.choice([props.guard, props.facing_page, props.facing_page])(spine, page, rng)
    canvas.paint(_outline(rng), page, LEAF, rng.uniform(0, 0.5) * (rng.random() < 0.7))
    return canvas


def _placing(rng: Generator) -> np.ndarray:
    """The corners of a leaf that may be small, crooked, foreshortened, or run out of the frame."""
    margins = rng.uniform(0.01, rng.choice([0.06, 0.15, 0.25, 0.36]), 4)
    margins[rng.random(4) < 0.13] = -0.03
    if rng.random() < 0.2:
        spare, share = rng.uniform(0.3, 0.85) * rng.uniform(0.6, 1, 2), rng.uniform(0.02, 0.98, 2)
        margins = np.concatenate([spare * share, spare * (1 - share)])
    corners = oblong(*margins[:2], *1 - margins[2:]) + rng.normal(0, rng.exponential(0.004), (4, 2))
    turn = cv2.getRotationMatrix2D((0.5, 0.5), rng.laplace(0, rng.choice([0.4, 1.5, 5])), 1)
    return np.float32(cv2.transform(corners[None], turn)[0] * SIDE)


def _outline(rng: Generator) -> np.ndarray:
    """Cut straight, deckled or torn."""
    points = np.linspace(SQUARE, np.roll(SQUARE, -1, axis=0), 10, False, axis=1).reshape(-1, 2)
    wear = np.abs(rng.normal(0, rng.choice([0, 0.004, 0.015]), (len(points), 1)))
    if rng.random() < 0.2:
        wear[(at := rng.integers(len(points))) : at + rng.integers(1, 4)] += rng.uniform(0.03, 0.3)
    return 0.5 + (points - 0.5) * (1 - wear)


def _page(sources: Sources, rng: Generator) -> np.ndarray:
    """Some are blank, some are darkened towards an edge, and some are cut through their lines."""
    page, chance = _pick(sources.pages, rng), rng.random()
    if chance < 0.1:
        page = cv2.blur(cv2.dilate(page, np.ones((13, 13), np.uint8)), (9, 9))
    elif chance < 0.3:
        page = _within(page, np.abs(rng.uniform(0, 0.2, 4) - (0, 0, 1, 1)))
    if rng.random() < 0.2:
        away = np.linspace(0, 1, len(page), dtype=np.float32)[:, None, None]
        depth = rng.uniform(0.1, rng.choice([0.55, 0.55, 1.5])) * np.float32([0.85, 1, 1.2])
        shade = depth * np.exp(-away / rng.uniform(0.03, 0.5))
        page = np.uint8(page * (1 - shade).clip(0.08))
    return np.ascontiguousarray(np.rot90(page, rng.integers(4)))


def _photographed(pixels: np.ndarray, rng: Generator) -> np.ndarray:
    """Under uneven and tinted light, and sometimes as film: grey, harsh or negative."""
    lamps = rng.normal(1, rng.uniform(0, 0.1), (3, 3, 1)) * rng.normal(1, 0.03, 3)
    light = cv2.resize(np.float32(lamps * rng.uniform(0.75, 1.12)), (SIDE, SIDE))
    pixels = cv2.multiply(pixels, light, dtype=cv2.CV_8U)
    tones = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))
    if rng.random() < 0.33:
        pixels = cv2.merge([cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)] * 3)
        if rng.random() < 0.15:
            tones = (tones - 0.4) * rng.uniform(1, 2) + 0.5
        if rng.random() < 0.2:
            tones = 1 - tones
    elif rng.random() < 0.12:
        pixels = pixels[..., rng.permutation(3)]
    pixels = cv2.LUT(pixels, np.uint8(255 * tones.clip(0, 1)))
    return (
        cv2.addWeighted(pixels, 1.3, cv2.blur(pixels, (3, 3)), -0.3, 0)
        if rng.random() < 0.5
        else pixels
    )


def _has_plain_rim(image: np.ndarray) -> bool:
    paper = np.percentile(image[40:-40:4, 40:-40:4], 75, axis=(0, 1))
    sides = np.median([image[5], image[-6], image[:, 5], image[:, -6]], axis=1)
    return bool(np.abs(sides - paper).max() < 22)


def _within(image: np.ndarray, box: np.ndarray) -> np.ndarray:
    left, top, right, bottom = np.rint(box * (image.shape[1::-1] * 2)).astype(int)
    return image[top:bottom, left:right]


def _pick(choices: list, rng: Generator):
    return choices[rng.integers(len(choices))]
