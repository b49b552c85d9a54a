"""Which of a PDF's words a reader can see: as type, or in the scan that they were read from.

Whatever hides a word, be it a box, an annotation, a clip or its own colour, shows in the pixels.
"""

import ctypes
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import cast

import cv2
import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.affine import Box, Point
from ingest.decode.pdf_layout import MOST_OF_A_PAGE, Placed, contents
from ingest.decode.pdf_text.drawing import Drawing
from ingest.decode.pdf_text.words import Letter, Word, address, middle
from orientation.resampling import Pixels

_FAINTEST = 20
"""Grey levels. A JPEG's noise within a plain box stays below it, and pale pencil does not."""
_MOST_OVERLAPS = 8
"""Each costs a drawing of the page. Type under more is taken for unreadable."""


def showing(
    drawing: Drawing, words: Sequence[Word], forms_may_be_off: Callable[[], bool]
) -> set[Word]:
    texts = {address(i.raw): i for i in drawing.items if i.type == raw.FPDF_PAGEOBJ_TEXT}
    whole, page = drawing.published(), (0, 0, *drawing.size)
    words = [
        word
        for word in words
        if all(each.holder in texts and _holds(page, middle(each.cell)) for each in word.letters)
    ]
    inked = {holder for holder, item in texts.items() if not _is_invisible(item)}
    found = set(_in_type(drawing, whole, [w for w in words if w.letters[0].holder in inked], texts))

    images, drawn = contents(drawing.items, drawing.from_points)
    scans = list(_scans(images))
    large = (scan for scan in scans if scan.share >= MOST_OF_A_PAGE)
    last_scan = max((drawing.order[address(scan.image.raw)] for scan in large), default=-1)
    areas = [scan.to_page.box(0, 0, 1, 1) for scan in scans]

    def is_in_layer(letter: Letter) -> bool:
        """Recognisers make their text invisible, or put it under the scan."""
        item, (x, y) = texts[letter.holder], middle(letter.cell)
        return (
            (letter.holder not in inked or drawing.order[letter.holder] < last_scan)
            and any(_holds(area, (x / page[2], y / page[3])) for area in areas)
            and all(_holds(clip, (x, y)) for clip in drawing.clips(item))
            and not drawing.is_switched_off(item)
            and not (item.level and forms_may_be_off())
        )

    layer = [w for w in words if w not in found and all(map(is_in_layer, _ends(w)))]
    if layer and (drawn or len(scans) < len(images) or raw.FPDFPage_GetAnnotCount(drawing.page)):
        bare = drawing.only(scan.image for scan in scans)
        layer = [word for word in layer if not _is_covered(word, bare, whole)]
    paper = float(np.median(whole[::8, ::8]))
    on_ink = [word for word in layer if not _is_blotted(word, whole, paper)]
    # Text that mostly lies on bare paper is of some other picture, which this one has replaced.
    return found.union(on_ink) if 2 * len(on_ink) >= len(layer) else found


def _ends(word: Word) -> list[Letter]:
    """Its first letter, and the last of each object that draws it."""
    return [word.letters[0], *{letter.holder: letter for letter in word.letters}.values()]


def _is_invisible(item: pdfium.PdfObject) -> bool:
    mode, colour = raw.FPDFTextObj_GetTextRenderMode(item), [ctypes.c_uint() for _ in "rgba"]
    if mode == raw.FPDF_TEXTRENDERMODE_FILL and raw.FPDFPageObj_GetFillColor(item, *colour):
        return colour[3].value == 0
    return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _in_type(
    drawing: Drawing, whole: Pixels, words: Sequence[Word], texts: dict[int, pdfium.PdfObject]
) -> Iterator[Word]:
    """Those whose every letter changes the page when it is taken away."""
    letters = defaultdict(list)
    for letter in (letter for word in words for letter in word.letters):
        letters[letter.holder].append(letter)
    seen: set[Letter] = set()
    for group in _apart(letters, whole):
        changed = cast(Pixels, cv2.absdiff(whole, drawing.published(texts[h] for h in group)))
        own = (letter for holder in group for letter in letters[holder])
        seen.update(letter for letter in own if _stands(_part(changed, letter.strokes)))
    for word in words:
        if seen.issuperset([each for each in word.letters if each.text.isalnum()] or word.letters):
            yield word


def _stands(changed: Pixels) -> bool:
    """Its head or tail alone may stick out from under a box."""
    for axis in (0, 1):
        places = np.flatnonzero(changed.max(axis=axis) > _FAINTEST)
        if not places.size or places[-1] - places[0] + 1 < 0.6 * (changed.shape[1 - axis] - 2):
            return False
    return True


def _apart(letters: dict[int, list[Letter]], page: Pixels) -> list[list[int]]:
    """Objects in groups without overlaps, or "REDACTED" would vouch for the word beneath it."""
    groups: list[tuple[list[int], Pixels]] = []
    for holder, own in letters.items():
        boxes = [_shrunk(letter.strokes, 0.25) for letter in own]
        free = (g for g in groups if not any(_part(g[1], box).any() for box in boxes))
        if not (group := next(free, None)):
            if len(groups) == _MOST_OVERLAPS:
                continue
            groups.append(group := ([], np.zeros_like(page)))
        group[0].append(holder)
        for letter in own:
            _part(group[1], letter.strokes)[:] = 1
    return [holders for holders, _ in groups]


def _scans(images: Sequence[Placed]) -> Iterator[Placed]:
    """Without the patches that were pasted onto one. A copier lays its bitonal text on top."""
    areas: list[Box] = []
    for placed in images:
        is_patch = any(_holds(area, placed.to_page.point(0.5, 0.5)) for area in areas)
        if not is_patch:
            areas.append(placed.to_page.box(0, 0, 1, 1))
        if not is_patch or placed.share > 0.9 or placed.image.get_metadata().bits_per_pixel == 1:
            yield placed


def _is_covered(word: Word, bare: Pixels, whole: Pixels) -> bool:
    """Some letter of the scan no longer shows. A highlighter only tints it."""
    if not cv2.norm(_part(bare, word.box), _part(whole, word.box), cv2.NORM_INF) > _FAINTEST:
        return False
    for letter in word.letters:
        band = _band(letter.cell, word.is_level)
        before, after = (_part(each, band).ravel().astype(float) for each in (bare, whole))
        has_ink = np.ptp(before) > 2 * _FAINTEST
        if has_ink and (np.ptp(after) <= _FAINTEST or np.corrcoef(before, after)[0, 1] < 0.5):
            return True
    return False


def _is_blotted(word: Word, whole: Pixels, paper: float) -> bool:
    """A box was painted into the scan itself, after it was recognised."""
    band = _part(whole, _band(word.box, word.is_level))
    band = band if word.is_level else band.T
    if not any(letter.text.isalnum() for letter in word.letters):
        band = _part(whole, word.box)
        return bool(np.ptp(band) <= _FAINTEST)
    height, width = band.shape
    stretch = np.ones((1, min(width, max(round(0.4 * width), 2 * height))), np.uint8)
    lightest = cv2.dilate(band.max(axis=0)[None], stretch)
    darkest = cv2.erode(band.min(axis=0)[None], stretch)
    first = stretch.size // 2
    is_plain = (lightest - darkest)[0, first : first + width - stretch.size + 1].min() <= _FAINTEST
    return bool(is_plain or (paper > 128 and np.mean(band < paper / 4) > 0.7))


def _band(box: Box, is_level: bool) -> Box:
    """The middle of a line, since a box that is drawn over it may leave its edges."""
    left, top, right, bottom = _shrunk(box, 0.25)
    return (box[0], top, box[2], bottom) if is_level else (left, box[1], right, box[3])


def _shrunk(box: Box, share: float) -> Box:
    across, down = share * (box[2] - box[0]), share * (box[3] - box[1])
    return box[0] + across, box[1] + down, box[2] - across, box[3] - down


def _part(pixels: Pixels, box: Box) -> Pixels:
    """At least one pixel."""
    height, width = pixels.shape
    left, top = min(max(0, int(box[0])), width - 1), min(max(0, int(box[1])), height - 1)
    return pixels[top : max(top + 1, math.ceil(box[3])), left : max(left + 1, math.ceil(box[2]))]


def _holds(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]
