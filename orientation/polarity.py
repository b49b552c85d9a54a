"""Whether a page is a negative: light strokes on a dark ground."""

from orientation.views import Floats


def is_negative(departures: Floats) -> bool:
    """`departures` says how much lighter each pixel is than its surroundings.

    Strokes are rarer than paper, so they make the long tail, and skew these to their own side.
    """
    return bool((departures * departures * departures).sum() > 0)
