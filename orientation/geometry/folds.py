"""Tells a spread's fold from a table's rule, the space between two columns, and a crease.

Lengths are shares of the paper's width. The bars were set on the real spreads of the corpus's
tuning collections, and on spreads, fold-outs and tables composed from them.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from orientation.geometry.columns import LEANS, Columns
from orientation.geometry.strokes import Plane

OFF_CENTRE = 0.17
"""How far from the middle a gutter may lie."""
VISIBLE, INKED = 9, 25
"""Grey levels from which a line may be a fold, and from which it may be a printed rule."""
CLEAR, CROSSED = 0.2, 0.45
"""Writing across a line, as a share of that across the written columns. Under `CLEAR` it is
stitching and stray flourishes; over `CROSSED` the lines run on."""
WORD_GAP, MARGINS = 0.02, 0.04
"""Gaps between words line up to a width of `WORD_GAP`. Two inner margins make `MARGINS` or more."""
SQUARE, OBLONG = 0.95, 1.12
"""Width over height from which a visible fold is believed, and from which a mere gap is."""


@dataclass(frozen=True, slots=True)
class Fold:
    start: float
    end: float
    """The columns between which it meets the paper's middle row."""
    lean: float
    """Columns a row."""
    doubt: str = ""
    shaded: bool = False
    """It is a shadow, and too broad for a rule."""


def find_fold(columns: Columns, aspect: float) -> Fold | None:
    """A visible fold, or else the gap between two pages' writing. `aspect` is width over height."""
    width = columns.seam.shape[1]
    seam, through, shadow = map(_standing_out, (columns.seam, columns.through, columns.shadow))
    # Rules and clips are blacker than most folds, and must not outweigh a fold's shadow.
    strength = np.minimum(seam, 50) + np.minimum(through, np.minimum(3 * seam, 50)) + 2 * shadow
    crossed = columns.crossed / max(np.percentile(columns.crossed[0], 80), 0.03)
    off_centre = np.abs(np.linspace(-0.5, 0.5, width))
    nearness = np.exp(-((off_centre / 0.12) ** 2)) * (off_centre < OFF_CENTRE)
    score = strength * nearness * np.clip(1 - crossed, 0.2, 1) * (1 - np.abs(LEANS))[:, None]
    lean, column = divmod(int(score.argmax()), width)
    gap = (_find_gap(columns) or _find_thinning(columns)) if aspect >= OBLONG else None
    if score.max() < VISIBLE / 2 or strength[lean, column] < VISIBLE:
        return gap
    if crossed[lean, column] > CROSSED:
        return gap

    start, end = _extent(strength[lean], column)
    shaded = shadow[lean, start:end].max() >= VISIBLE / 2
    fold = Fold(start, end, LEANS[lean], shaded=shaded)
    central = off_centre[column] < 0.04
    if aspect < SQUARE:
        narrow = "there is a fold down the middle, but the pages would be very narrow"
        return (
            replace(fold, doubt=narrow)
            if shaded and central and not _flanked(columns, lean, column)
            else None
        )

    rivals = min(
        _count_rivals(measure, columns.writing[lean], measure[lean, start:end].max(), column)
        for measure in (strength, shadow if shaded else seam)
    )
    depth = seam[lean, column]
    like_a_rule = not shaded and depth >= INKED and through[:, start:end].max() < 0.4 * depth
    between_margins = gap and not gap.doubt and abs(gap.start - column) < MARGINS * width
    if rivals >= 3 and not central:
        return gap and replace(gap, doubt="the gap near the middle may be part of a table")
    if rivals >= (2 if central else 1) or (like_a_rule and (rivals or not between_margins)):
        return replace(fold, doubt="the line down the middle may be a rule and not a fold")
    if crossed[lean, column] > CLEAR or _flanked(columns, lean, column):
        return replace(fold, doubt="some writing runs across the fold")
    if aspect < OBLONG and not central:
        return replace(fold, doubt="the fold is far from the middle")
    return fold


def _standing_out(measure: Plane) -> Plane:
    return (measure - float(np.median(measure.max(axis=0)))).clip(0)


def _extent(strength: Plane, column: int) -> tuple[int, int]:
    """The dark band round `column`. Both halves keep all of it, as writing may run into it."""
    start, end = next(run for run in _runs(strength >= 0.7 * strength[column]) if run[1] > column)
    reach = round(0.02 * len(strength))
    return max(start, column - reach), min(end, column + reach + 1)


def _count_rivals(measure: Plane, writing: Plane, best: float, column: int) -> int:
    """How many other lines are nearly as strong. Those beyond the writing are page edges."""
    width = len(writing)
    written = np.flatnonzero(writing >= 0.12 * np.percentile(writing, 90))
    first, last = max(written[0], 0.14 * width), min(written[-1], 0.86 * width)
    return sum(
        first < (start + end) / 2 < last and max(start - column, column - end) > 0.05 * width
        for start, end in _runs(measure.max(axis=0) > 0.6 * best)
    )


def _flanked(columns: Columns, lean: int, column: int) -> bool:
    """Whether writing comes right up to both sides, as a large or loose hand does to a crease."""
    writing = columns.writing[lean]
    reach = round(0.02 * len(writing))
    typical = max(np.percentile(writing, 75), 0.03)
    return bool(writing[column - reach : column + reach + 1].min() > 0.4 * typical)


def _find_gap(columns: Columns) -> Fold | None:
    """The clear channel near the middle, when it is much wider than any other."""
    width = columns.writing.shape[1]
    clear = columns.writing < 0.06 * max(np.percentile(columns.writing[0], 85), 0.01)
    middle = slice(int(width * (0.5 - OFF_CENTRE)), int(width * (0.5 + OFF_CENTRE)))
    lean = int((clear[:, middle].mean(axis=1) - np.abs(LEANS)).argmax())
    gaps = [(first / width, last / width) for first, last in _runs(clear[lean])]
    gaps = [(first, last) for first, last in gaps if last - first > WORD_GAP]
    if not gaps or clear[lean].mean() > 0.9:
        return None

    def merit(gap: tuple[float, float]) -> float:
        return min(gap[1] - gap[0], 0.15) - max(gap[0] - 0.5, 0.5 - gap[1], 0) / 2

    start, end = max(gaps, key=merit)
    inset = min((end - start) / 2, MARGINS)
    cut = min(max(0.5, start + inset), end - inset)
    others = [last - first for first, last in gaps if first != start and 0.12 < first < last < 0.88]
    rivals = sum(other > 0.5 * min(end - start, 0.12) for other in others)
    if rivals >= 3 or abs(cut - 0.5) > OFF_CENTRE:
        return None
    fold = Fold(cut * width, cut * width, LEANS[lean])
    if rivals or end - start < MARGINS or abs(cut - 0.5) > 0.1:
        return replace(fold, doubt="there is no fold to see, and the gap may only part two columns")
    if columns.crossed[lean, int(cut * width)] > 0:
        return replace(fold, doubt="a line of writing runs across the middle")
    return fold


def _find_thinning(columns: Columns) -> Fold | None:
    """Where a full sheet's writing all but stops at the middle, as on a crowded, flat spread."""
    width = columns.writing.shape[1]
    first = int(0.46 * width)
    middle = columns.writing[0, first : width - first]
    usual = np.percentile(columns.writing[0, width // 5 : width - width // 5], 25)
    if usual < 0.08 or middle.min() >= 0.3 * usual:
        return None
    column = first + int(middle.argmin())
    return Fold(
        column, column, 0, "the writing thins out at the middle, but there is no fold to see"
    )


def _runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Each stretch of true values as (start, end), the end excluded."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))
