"""Which of a PDF's words a reader can see: as type, or in the scan that they were read from.

Whatever hides a word, be it a box, an annotation, a clip or its own colour, shows in the pixels.
"""

import ctypes
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import cast

import cv2
import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.affine import Box
from ingest.decode.pdf_layout import MOST_OF_A_PAGE, Placed, contents
from ingest.decode.pdf_text.covers import Showing, in_the_scan
from ingest.decode.pdf_text.drawing import Drawing
from ingest.decode.pdf_text.patches import FAINTEST, holds, patch, shrunk
from ingest.decode.pdf_text.words import Letter, Word, address, middle
from orientation.resampling import Pixels

_MOST_OVERLAPS = 8
"""Each costs a drawing of the page. Type under more is taken for unreadable."""


def showing(
    drawing: Drawing, words: Sequence[Word], forms_may_be_off: Callable[[], bool]
) -> Showing:
    texts = {address(i.raw): i for i in drawing.items if i.type == raw.FPDF_PAGEOBJ_TEXT}
    whole, page = drawing.published(), (0, 0, *drawing.size)
    words = [
        word
        for word in words
        if all(each.holder in texts and holds(page, middle(each.cell)) for each in word.letters)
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
            and any(holds(area, (x / page[2], y / page[3])) for area in areas)
            and all(holds(clip, (x, y)) for clip in drawing.clips(item))
            and not drawing.is_switched_off(item)
            and not (item.level and forms_may_be_off())
        )

    layer = [w for w in words if w not in found and all(map(is_in_layer, _ends(w)))]
    if not layer:
        return Showing(found)
    has_more = drawn or len(scans) < len(images) or raw.FPDFPage_GetAnnotCount(drawing.page)
    bare = drawing.only(scan.image for scan in scans) if has_more or drawing.redactions else whole
    read = in_the_scan(layer, bare, whole)
    # Type under a picture that does not show it was never a recogniser's. It is simply covered.
    kept = (w for w in read.words if not (read.is_misplaced and w.letters[0].holder in inked))
    return Showing(found.union(kept), read.is_misplaced)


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
        seen.update(letter for letter in own if _stands(patch(changed, letter.strokes)))
    for word in words:
        if seen.issuperset([each for each in word.letters if each.text.isalnum()] or word.letters):
            yield word


def _stands(changed: Pixels) -> bool:
    """Its head or tail alone may stick out from under a box."""
    for axis in (0, 1):
        places = np.flatnonzero(changed.max(axis=axis) > FAINTEST)
        if not places.size or places[-1] - places[0] + 1 < 0.6 * (changed.shape[1 - axis] - 2):
            return False
    return True


def _apart(letters: dict[int, list[Letter]], page: Pixels) -> list[list[int]]:
    """Objects in groups without overlaps, or "REDACTED" would vouch for the word beneath it."""
    groups: list[tuple[list[int], Pixels]] = []
    for holder, own in letters.items():
        boxes = [shrunk(letter.strokes, 0.25) for letter in own]
        free = (g for g in groups if not any(patch(g[1], box).any() for box in boxes))
        if not (group := next(free, None)):
            if len(groups) == _MOST_OVERLAPS:
                continue
            groups.append(group := ([], np.zeros_like(page)))
        group[0].append(holder)
        for letter in own:
            patch(group[1], letter.strokes)[:] = 1
    return [holders for holders, _ in groups]


def _scans(images: Sequence[Placed]) -> Iterator[Placed]:
    """Without the patches that were pasted onto one. A copier lays its bitonal text on top."""
    areas: list[Box] = []
    for placed in images:
        is_patch = any(holds(area, placed.to_page.point(0.5, 0.5)) for area in areas)
        if not is_patch:
            areas.append(placed.to_page.box(0, 0, 1, 1))
        if not is_patch or placed.share > 0.9 or placed.image.get_metadata().bits_per_pixel == 1:
            yield placed
