"""Whether two scans show the same picture. Comparing two needs the standard library only.

A likeness is a hash of a page's exact pixels, a dot, and one bit for each cell of a 32 × 32 grid:
whether the cell is darker than its surroundings. That is far too coarse to read, so it can be
stored for a withheld page. Projects keep likenesses in editorial.lock, so the method is fixed.
"""

from __future__ import annotations

import base64
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar, cast

import xxhash

if TYPE_CHECKING:
    from orientation.views import Floats, Grey

_Count = TypeVar("_Count", float, "Floats")

_SIDE = 32
_CELLS = _SIDE**2
_AT_ONCE = 1000

# These bars were set on `fit` pages that were saved again smaller and darker, or scanned again
# with a shift, a tilt and another exposure. `python -m benchmarks.likeness` tries them on others.
_SAME_PICTURE = 0.85
_UNMOVED = 0.93
_SAME_LEAF, _LEAD_OVER_OTHER_TURNS = 0.5, 0.15


def likeness_of(grey: Grey) -> str:
    import cv2
    import numpy as np

    from orientation.views import halved

    exact = xxhash.xxh3_64_hexdigest(np.ascontiguousarray(grey).data)
    while min(grey.shape) >= 16 * _SIDE:
        grey = halved(grey)
    fine = cv2.resize(grey.astype(np.float32), (4 * _SIDE,) * 2, interpolation=cv2.INTER_AREA)
    # Without this blur, lines of writing would beat against the grid.
    cells = cv2.resize(cv2.GaussianBlur(fine, (0, 0), 2), (_SIDE,) * 2, None, 0, 0, cv2.INTER_AREA)
    depth = cv2.GaussianBlur(cells, (0, 0), 1.5) - cells
    dark = depth > max(0.3, 0.5 * float(np.median(np.abs(depth))))
    return f"{exact}.{base64.b64encode(np.packbits(dark).tobytes()).decode()}"


def resemblance(one: str, other: str) -> float:
    """1 for the same pixels, 0 for different pictures, and between for one picture saved twice.

    A page that was turned by quarters is the same picture. One that was laid down anew is not.
    """
    if not (one and other):
        return 0
    if one == other:
        return 1
    best = max(_correlation(_grid(one), turned) for turned in _turns(other))
    return min(best, 0.999) if best >= _SAME_PICTURE else 0


def lookalikes(wanted: Sequence[str], among: Sequence[str]) -> dict[str, int]:
    """`resemblance` in bulk: for each likeness that has one, the place of a picture like it.

    A featureless page resembles none here, since every archive is full of them.
    """
    import numpy as np

    def cells_of(grids: Iterable[int]) -> Floats:
        packed = np.frombuffer(b"".join(grid.to_bytes(_CELLS // 8) for grid in grids), np.uint8)
        return np.unpackbits(packed).reshape(-1, _CELLS).astype(np.float32)

    found: dict[str, int] = {}
    for first in range(0, len(wanted), _AT_ONCE):
        own = wanted[first : first + _AT_ONCE]
        turned = cells_of(grid for likeness in own for grid in _turns(likeness))
        for start in range(0, len(among), _AT_ONCE):
            others = cells_of(map(_grid, among[start : start + _AT_ONCE]))
            scores = _phi(turned @ others.T, turned.sum(axis=1, keepdims=True), others.sum(axis=1))
            for row in np.flatnonzero(scores.max(axis=1) >= _SAME_PICTURE).tolist():
                found.setdefault(own[row // 4], start + int(scores[row].argmax()))
    return found


def is_unmoved(old: str, new: str) -> bool:
    """Whether the leaf has the same place and tilt in its frame, however the frame is turned."""
    return resemblance(old, new) >= _UNMOVED


def lies_alike(old: str, new: str) -> bool:
    """Whether `new` shows the leaf of `old` the same way up, perhaps shifted a little."""
    if not (old and new):
        return False
    if old == new or _grid(old) == _grid(new) != 0:
        return True
    same_way, *others = (_best_fit(_grid(old), turned) for turned in _turns(new))
    return same_way >= max(_SAME_LEAF, max(others) + _LEAD_OVER_OTHER_TURNS)


def _best_fit(one: int, other: int) -> float:
    """Over shifts of a cell. The rim is left out, since a shift carries it round the edge."""
    inner = int(f"0{'1' * (_SIDE - 2)}0" * (_SIDE - 2) + "0" * _SIDE, 2)
    shifts = (down * _SIDE + across for down in range(3) for across in range(3))
    shifted = (other << (_SIDE + 1) >> shift for shift in shifts)
    return max(_correlation(one & inner, each & inner, inner.bit_count()) for each in shifted)


def _correlation(one: int, other: int, cells: int = _CELLS) -> float:
    return one == other or _phi(
        (one & other).bit_count(), one.bit_count(), other.bit_count(), cells
    )


def _phi(both: _Count, ones: _Count, others: _Count, cells: int = _CELLS) -> _Count:
    """Two grids' correlation, from how many cells are dark in both and in each; 0 if bare."""
    spread, other_spread = ((dark * (cells - dark)) ** 0.5 + 1e-9 for dark in (ones, others))
    return cast("_Count", (cells * both - ones * others) / spread / other_spread)


@lru_cache(maxsize=1024)
def _grid(likeness: str) -> int:
    return int.from_bytes(base64.b64decode(likeness.partition(".")[2]))


@lru_cache(maxsize=1024)
def _turns(likeness: str) -> tuple[int, ...]:
    """The grid as it is, and after each quarter turn."""
    turns = [f"{_grid(likeness):0{_CELLS}b}"]
    for _ in range(3):
        turns.append("".join(turns[-1][column::_SIDE][::-1] for column in range(_SIDE)))
    return tuple(int(bits, 2) for bits in turns)
