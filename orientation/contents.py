"""What kind of page a survey shows: none written, a picture, or writing that runs two ways.

The bars were chosen on the `fit` pages and on rendered ones, each read by a network that had not
seen it.
"""

import numpy as np

from orientation.looks import CLEAR, Survey
from orientation.network import WRITING
from orientation.patches import SIDE

MIN_LEGIBLE = 0.6
CERTAIN = 0.95
MIN_RIVAL_PLACES = 3
MIN_SIDEWAYS_SHARE = 0.1
MIN_OPPOSITE_SHARE = 0.3

PICTURES = ((0.15, 2), (0.3, 3))
"""A page is a picture if more than this share of it is, and it has at most this many lines."""


def has_writing(found: Survey) -> bool:
    """A picture always has some shapes that resemble letters, so it must show more.

    Mirrored writing counts when it is sharp from close by, as on film scanned from the back.
    """
    sharp = (found.answers[:, WRITING] > 0.9) & (found.sides <= SIDE)
    legible = found.votes.sum(axis=1) > MIN_LEGIBLE
    if found.pictured > PICTURES[0][0]:
        return bool(found.clear_places().any() or np.count_nonzero(legible) >= 6)
    return bool(legible.any() or np.count_nonzero(sharp) >= 3)


def is_picture(found: Survey) -> bool:
    """Whether the page is a picture, with too little lettering to be judged by."""
    return any(found.pictured > least and found.lines() <= most for least, most in PICTURES)


def runs_two_ways(found: Survey) -> bool:
    """The network seldom mistakes the lines' direction, so a sideways rival needs less support."""
    leader = int(found.votes.sum(axis=0).argmax())
    from_leader = (leader + np.arange(4)) % 4
    clear, certain = (found.clear_places(level)[from_leader] for level in (CLEAR, CERTAIN))
    sideways = max(clear[1], clear[3]) >= max(MIN_RIVAL_PLACES, MIN_SIDEWAYS_SHARE * clear[0])
    return bool(sideways or certain[2] >= max(MIN_RIVAL_PLACES, MIN_OPPOSITE_SHARE * certain[0]))
