"""Crops real frames whose paper is labelled, and real pages that were laid on drawn backdrops."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import cv2
import numpy as np

from benchmarks.geometry.corpus import Page, sample
from benchmarks.geometry.surroundings import BACKDROPS, EXTRAS, laid
from orientation.geometry.crop import find_crop

WHOLE = np.array([0, 0, 1, 1])
OUTCOMES = ("within 3%", "looser", "tighter", "listed")

Case = tuple[str, np.ndarray, np.ndarray, float]
"""A group, a frame, the box round its paper, and how far that box may be out."""


def report(pages: list[Page], material: list[Page], count: int) -> Iterator[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for group, frame, paper, slack in cases(pages, material, count):
        counts[group][outcome(kept_of(frame), paper, slack)] += 1
    yield f"{'Crops':42}" + "".join(f"{name:>11}" for name in OUTCOMES)
    for group, tally in counts.items():
        yield f"  {group:40}" + "".join(f"{tally[name]:11}" for name in OUTCOMES)


def kept_of(frame: np.ndarray) -> np.ndarray | None:
    if not (found := find_crop(frame)):
        return WHOLE
    corners = found.outline.clip(0, 1)
    return None if found.doubt else np.concatenate([corners.min(axis=0), corners.max(axis=0)])


def outcome(kept: np.ndarray | None, paper: np.ndarray, slack: float) -> str:
    if kept is None:
        return "listed"
    spare = (kept - paper) * (-1, -1, 1, 1)
    return "tighter" if spare.min() < -slack else "looser" if spare.max() > 0.0301 else "within 3%"


def cases(pages: list[Page], material: list[Page], count: int) -> Iterator[Case]:
    for page in pages + material:
        if page.paper is not None:
            # Leaving a frame whole is enough where its rim is thin, so those are counted apart.
            rim = "a wide" if np.abs(page.paper - WHOLE).max() > 0.0301 else "a thin"
            yield f"real frames with {rim} rim", page.colour(), page.paper, 0.01
    rng = np.random.default_rng(8)
    for index, page in enumerate(sample(pages, count)):
        # Without the scan's own backdrop, so that writing often runs to the very edge.
        height, width, _ = (colour := page.colour()).shape
        leaf = colour[height // 14 : -height // 14, width // 10 : -width // 10]
        turn, backdrop = divmod(index, len(BACKDROPS))
        frame, kept = laid(leaf, BACKDROPS[backdrop], extra := EXTRAS[turn % len(EXTRAS)], rng)
        left, top, wide, high = cv2.boundingRect(kept.astype(np.uint8))
        box = np.divide([left, top, left + wide, top + high], kept.shape[::-1] * 2)
        yield f"laid on drawn backdrops, with {extra}", frame, box, 0.002
    for page in material:
        if page.kind in ("picture", "map") and page.paper is None:
            yield "pictures and maps, against the frame", page.colour(), WHOLE, 0.03
