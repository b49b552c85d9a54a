"""Which of a recogniser's invisible words still show in the scan that they were read from.

A word is judged at the place that the PDF gives it. So where anything may be covered, the layer
first has to show that those places are right.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from ingest.decode.pdf_text.patches import FAINTEST, band_of, patch
from ingest.decode.pdf_text.words import Word
from orientation.boxes import are_in_place, are_level, height_of
from orientation.ink import ink_of
from orientation.resampling import Pixels
from orientation.views import Floats
from site_build.transcripts.recognised.outlines import box

_AT_A_SPACE = 0.9
"""Of the words. On print, Tesseract's reach 0.97, and evenly spaced ones seldom 0.87."""
_NEARBY = 4
"""In heights of a line."""
_ENOUGH_WORDS = 10
"""Fewer may fit as well somewhere else by chance."""


@dataclass(frozen=True, slots=True)
class Showing:
    words: set[Word] = field(default_factory=set)
    is_misplaced: bool = False
    """The invisible words do not lie on the writing."""


def in_the_scan(layer: Sequence[Word], bare: Pixels, whole: Pixels) -> Showing:
    """`bare` is the scan alone, and `whole` is the page as it is published."""
    paper, ink = float(np.median(whole[::8, ::8])), ink_of(bare)
    height = height_of(quads := _quads(layer), ink)
    blots = _blots(whole, paper, height, are_level(quads))
    covers = blots if bare is whole else blots | _lost_ink(bare, whole, ink, height)
    on_ink = [word for word in layer if not _is_blotted(word, whole, paper)]
    shown = [word for word in on_ink if not _is_covered(word, bare, whole)]
    # A box that was painted in has taken away ink on which words may well have lain.
    ink_before = np.where(blots, np.uint8(FAINTEST), ink)
    is_heap = 2 * len({word.origin for word in layer}) < len(layer)
    if is_heap or not are_in_place(quads, ink_before):
        # White paint on white paper shows only as a word without ink. In a heap, not even so.
        may_hide = covers.any() or len(shown) < len(layer) or is_heap
        return Showing(set() if may_hide else set(shown), is_misplaced=True)
    # Text that mostly lies on bare paper is of some other picture, which this one has replaced.
    if 2 * len(on_ink) < len(layer):
        return Showing()
    if not covers.any():
        return Showing(set(shown))
    # One paragraph may have slipped, while the page as a whole fits.
    reach = 2 * round(_NEARBY * height) + 1
    around = np.asarray(cv2.dilate(covers, np.ones((reach, reach), np.uint8)), np.uint8)
    near = [word for word in layer if _line_of(word, around).any()]
    if len(near) >= _ENOUGH_WORDS and not are_in_place(_quads(near), ink_before):
        return Showing(set(shown).difference(near))
    if _is_placed_by_word(shown, ink):
        return Showing(set(shown))
    return Showing({word for word in shown if not _line_of(word, covers).any()})


def _quads(words: Sequence[Word]) -> Floats:
    return np.array([box(*word.box) for word in words])


def _blots(whole: Pixels, paper: float, height: float, is_level: bool) -> Pixels:
    """255 in each plain area, as large as a short word, that has not the tone of the paper."""
    side = np.ones((max(3, round(0.6 * height)),) * 2, np.uint8)
    spread = cv2.morphologyEx(whole, cv2.MORPH_GRADIENT, side)
    # A program's paint is even and square, in any tone. A felt pen's is nearly black.
    is_plain = spread <= np.where(is_dark := whole < paper / 4, FAINTEST, 2)
    stands_out = (np.abs(whole - np.float32(paper)) > 2 * FAINTEST) | (whole > max(253, paper + 5))
    plain = cv2.dilate((is_plain & stands_out).astype(np.uint8), side)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(plain)
    sides, areas = stats[:, 2:4], stats[:, 4]
    is_black = np.bincount(labels[is_dark], minlength=len(areas)) > areas / 2
    is_full = areas > np.where(is_black, 0.6, 0.9) * sides.prod(axis=1)
    is_blot = is_full & (sides[:, 0 if is_level else 1] > 1.5 * height)
    # What reaches the edge is the scanner's lid or the film's border.
    is_blot[np.r_[0, labels[0], labels[-1], labels[:, 0], labels[:, -1]]] = False
    return np.asarray(255 * is_blot.astype(np.uint8)[labels], np.uint8)


def _lost_ink(bare: Pixels, whole: Pixels, ink: Pixels, height: float) -> Pixels:
    """255 where something is drawn over the scan's writing. A highlighter only tints it."""
    side = np.ones((max(3, round(height / 4)),) * 2, np.uint8)
    before, after = (cv2.morphologyEx(each, cv2.MORPH_GRADIENT, side) for each in (bare, whole))
    return 255 * ((ink > FAINTEST) & (after < before // 3)).astype(np.uint8)


def _is_placed_by_word(words: Sequence[Word], ink: Pixels) -> bool:
    """Their starts, or else their ends, lie at the spaces of the writing.

    Some programs know only where a line lies, and spread its words along it.
    """
    found = []
    for word in words:
        left, top, right, bottom = band_of(word.box, word.is_level)
        if not word.is_level:
            left, top, right, bottom = top, left, bottom, right
        pixels, height = ink if word.is_level else ink.T, 2 * (bottom - top)
        if right - left < 1.5 * height:
            continue
        faint = 0.2 * patch(pixels, (left, top, right, bottom)).mean()
        sides = (
            (left - 0.5 * height, left + 0.2 * height),
            (right - 0.2 * height, right + height / 2),
        )
        around = (patch(pixels, (start, top, end, bottom)).mean(axis=0) for start, end in sides)
        space = np.full(max(1, round(height / 5)), 1 / max(1, round(height / 5)))
        found.append([np.convolve(each, space, "valid").min() < faint for each in around])
    return not found or bool(np.mean(found, axis=0).max() >= _AT_A_SPACE)


def _line_of(word: Word, pixels: Pixels) -> Pixels:
    """Right across the page."""
    left, top, right, bottom = band_of(word.box, word.is_level)
    height, width = pixels.shape
    return patch(pixels, (0, top, width, bottom) if word.is_level else (left, 0, right, height))


def _is_covered(word: Word, bare: Pixels, whole: Pixels) -> bool:
    """Some letter of the scan no longer shows. A highlighter only tints it."""
    if not cv2.norm(patch(bare, word.box), patch(whole, word.box), cv2.NORM_INF) > FAINTEST:
        return False
    for letter in word.letters:
        band = band_of(letter.cell, word.is_level)
        before, after = (patch(each, band).ravel().astype(float) for each in (bare, whole))
        has_ink = np.ptp(before) > 2 * FAINTEST
        if has_ink and (np.ptp(after) <= FAINTEST or np.corrcoef(before, after)[0, 1] < 0.5):
            return True
    return False


def _is_blotted(word: Word, whole: Pixels, paper: float) -> bool:
    """A box was painted into the scan itself, after it was recognised."""
    band = patch(whole, band_of(word.box, word.is_level))
    band = band if word.is_level else band.T
    if not any(letter.text.isalnum() for letter in word.letters):
        band = patch(whole, word.box)
        return bool(np.ptp(band) <= FAINTEST)
    height, width = band.shape
    stretch = np.ones((1, min(width, max(round(0.4 * width), 2 * height))), np.uint8)
    lightest = cv2.dilate(band.max(axis=0)[None], stretch)
    darkest = cv2.erode(band.min(axis=0)[None], stretch)
    first = stretch.size // 2
    is_plain = (lightest - darkest)[0, first : first + width - stretch.size + 1].min() <= FAINTEST
    return bool(is_plain or (paper > 128 and np.mean(band < paper / 4) > 0.7))
