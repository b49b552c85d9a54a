"""How far an upright page is tilted."""

from orientation.geometry.lines import find_lines
from orientation.geometry.strokes import Grey, find_strokes, shrink
from orientation.reading import Writing

MIN_TILT = 0.3
"""Degrees. Under this, resampling would blur a page more than it would straighten it."""

WIDE_SEARCH = 39


def measure_skew(grey: Grey, writing: Writing = "horizontal") -> float:
    """Degrees, to 0.01, positive when the lines fall to the right; 0.0 without clear lines."""
    lines = find_lines(find_strokes(shrink(grey)), writing, WIDE_SEARCH)
    return round(lines.tilt, 2) + 0.0 if lines else 0.0
