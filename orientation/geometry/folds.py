"""Tells a spread's fold from a table's rule, the space between two columns, and a crease."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from orientation.geometry.columns import LEANS, Columns

# All set on the corpus's tuning collections, and on spreads and fold-outs composed from them.
OFF_CENTRE = 0.17
"""How far from the middle a gutter may lie, in widths of the paper."""
VISIBLE = 9
"""Grey levels of seam, margins and shadow together from which a line can be a fold."""
CLEAR, CROSSED = 0.12, 0.4
"""Writing across a line, as a share of that across the written columns: under `CLEAR` it is
stitching and stray flourishes, and over `CROSSED` the lines run on."""
MARGINS, COLUMN_GAP = 0.05, 0.02
"""Widths of the paper. Two inner margins make a gap of `MARGINS`; words make up to `COLUMN_GAP`."""
PAGE_SHAPED = 1.12
"""The least width over height at which a gap alone can be a gutter."""


@dataclass(frozen=True, slots=True)
class Fold:
    column: float
    """Where it meets the paper's middle row."""
    lean: float
    """Columns a row."""
    doubt: str = ""


def find_fold(columns: Columns, aspect: float) -> Fold | None:
    """A visible fold if there is one, or else the gap between two pages' writing."""
    line = _by_line(columns, aspect)
    if line and not line.doubt:
        return line
    return line or (_by_gap(columns) if aspect >= PAGE_SHAPED else None)


def _by_line(columns: Columns, aspect: float) -> Fold | None:
    seam, through, shadow = (
        np.maximum(measure - np.median(measure.max(axis=0)), 0)
        for measure in (columns.seam, columns.through, columns.shadow)
    )
    # Clips and stitches are blacker than any fold, and must not outweigh its length.
    strength = seam + np.minimum(through, 3 * seam) + 2 * shadow
    width = strength.shape[1]
    off_centre = np.abs(np.linspace(-0.5, 0.5, width))
    crossed = columns.crossed / max(np.percentile(columns.crossed[0], 80), 0.01)
    nearness = np.exp(-((off_centre / 0.12) ** 2)) * (off_centre < OFF_CENTRE)
    score = strength * nearness * np.clip(1 - crossed, 0.2, 1) * (1 - np.abs(LEANS))[:, None]
    lean, column = np.unravel_index(score.argmax(), score.shape)
    best = strength[lean, column]
    if score[lean, column] < VISIBLE / 2 or best < VISIBLE or crossed[lean, column] > CROSSED:
        return None
    start, end = next(run for run in _runs(strength[lean] >= 0.8 * best) if run[1] > column)
    rivals = [
        run
        for run in _runs((strength.max(axis=0) > 0.6 * best) & (off_centre < 0.36))
        if min(abs(run[0] - column), abs(run[1] - column)) > 0.05 * width
        and not run[0] <= column < run[1]
    ]
    bound = (
        shadow[lean, start:end].max() >= 3
        or through[lean, start:end].max() >= 0.4 * seam[lean, column]
    )
    doubt = ""
    if len(rivals) >= 3 and not bound:
        return None
    if len(rivals) >= 2 or not bound:
        doubt = "the line down the middle may be a rule and not a fold"
    elif crossed[lean, column] > CLEAR:
        doubt = "some writing runs across the fold"
    elif aspect < PAGE_SHAPED and off_centre[column] > 0.05:
        doubt = "the fold is far from the middle"
    return Fold((start + end - 1) / 2, LEANS[lean], doubt)


def _by_gap(columns: Columns) -> Fold | None:
    width = columns.writing.shape[1]
    typical = max(np.percentile(columns.writing[0], 85), 0.01)
    clear = columns.writing < 0.06 * typical
    middle = slice(int(width * (0.5 - OFF_CENTRE)), int(width * (0.5 + OFF_CENTRE)))
    lean = int((clear[:, middle].mean(axis=1) - np.abs(LEANS) / 2).argmax())
    gaps = [gap for gap in _runs(clear[lean]) if gap[1] - gap[0] > COLUMN_GAP * width]
    central = [gap for gap in gaps if gap[1] > middle.start and gap[0] < middle.stop]
    if not central or clear[lean].mean() > 0.9:
        return None

    def reach(gap: tuple[int, int]) -> float:
        away = max(gap[0] - width / 2, width / 2 - gap[1], 0)
        return min(gap[1] - gap[0], 0.15 * width) - away / 2

    start, end = max(central, key=reach)
    inset = min((end - start) / 2, 0.04 * width)
    column = min(max(width / 2, start + inset), end - inset)
    inner = [b - a for a, b in gaps if a != start and a > 0.12 * width and b < 0.88 * width]
    rivals = sum(gap > 0.7 * min(end - start, 0.12 * width) for gap in inner)
    if rivals >= 2 or abs(column / width - 0.5) > OFF_CENTRE:
        return None
    doubt = ""
    if rivals or end - start < MARGINS * width or abs(column / width - 0.5) > 0.1:
        doubt = "there is no fold to see, and the gap may only part two columns"
    elif columns.crossed[lean, int(column)] > 0:
        doubt = "a line of writing runs across the middle"
    return Fold(column, LEANS[lean], doubt)


def _runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Each stretch of true values as (start, end), the end excluded."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))
