"""Affine maps between the frames of one page.

x runs right and y down. Coordinates measure from pixel edges, so the first pixel's centre is at
(0.5, 0.5).
"""

import math
from typing import NamedTuple

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Affine(NamedTuple):
    """Carries (x, y) to (a·x + b·y + c, d·x + e·y + f). `Affine(*page["transform"])` builds one."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float

    @classmethod
    def scaling(cls, x: float, y: float) -> "Affine":
        return cls(x, 0, 0, 0, y, 0)

    @classmethod
    def shift(cls, x: float, y: float) -> "Affine":
        return cls(1, 0, x, 0, 1, y)

    @classmethod
    def rotation(cls, degrees: float) -> "Affine":
        """Clockwise about the origin."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return cls(cos, -sin, 0, sin, cos, 0)

    def point(self, x: float, y: float) -> Point:
        return self.a * x + self.b * y + self.c, self.d * x + self.e * y + self.f

    def box(self, left: float, top: float, right: float, bottom: float) -> Box:
        """The smallest level box that holds the four carried corners."""
        corners = [self.point(x, y) for x in (left, right) for y in (top, bottom)]
        xs, ys = zip(*corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def then(self, other: "Affine") -> "Affine":
        c, f = other.point(self.c, self.f)
        return Affine(
            other.a * self.a + other.b * self.d,
            other.a * self.b + other.b * self.e,
            c,
            other.d * self.a + other.e * self.d,
            other.d * self.b + other.e * self.e,
            f,
        )

    def inverse(self) -> "Affine":
        area = self.a * self.e - self.b * self.d
        linear = Affine(self.e / area, -self.b / area, 0, -self.d / area, self.a / area, 0)
        return Affine.shift(-self.c, -self.f).then(linear)


UNDO_TURN = {
    0: Affine(1, 0, 0, 0, 1, 0),
    90: Affine(0, 1, 0, -1, 0, 1),
    180: Affine(-1, 0, 1, 0, -1, 1),
    270: Affine(0, -1, 1, 1, 0, 0),
}
"""For each turn, from the unit square of the turned page to that of the page before."""

MIRROR = Affine(-1, 0, 1, 0, 1, 0)
