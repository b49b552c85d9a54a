"""What one page says about being mirrored or negative."""

from collections.abc import Callable

from orientation.flips import Sign, Signs
from orientation.polarity import is_written_light
from orientation.reading import Reading
from orientation.views import Grey

FEWEST = 2, 4
"""Patches: that must seem mirrored on the page, and that must then read in its mirror image."""
STRANGE, SURELY = 0.25, 0.7
"""Shares of a page's writing that seem mirrored: to be read again, and to need no better score."""
FAMILIAR = 0.12
"""The most that may seem so in the mirror image. A strange script looks mirrored both ways."""
GAIN = 0.3
"""How much higher the mirror image must score. With these no plain tuning page says yes."""


def signs_of(page: Grey, reading: Reading, read_in_mirror: Callable[[], Reading]) -> Signs:
    """Only a page that seems partly mirrored is read again, so a plain archive pays little."""
    mirror: Sign = "no" if reading.decisive else "unclear"
    if reading.mirrored >= FEWEST[0] and _mirrored_share(reading) >= STRANGE:
        other = read_in_mirror()
        if _reads_better(other, reading):
            mirror, reading, page = "yes", other, page[:, ::-1]
    if reading.state == "no writing":
        return Signs("no writing", "no writing", 0)
    invert: Sign = "no" if reading.sure else "unclear"
    if is_written_light(page, reading.patches):
        invert = "yes"
    return Signs(mirror, invert, reading.turn)


def _reads_better(other: Reading, own: Reading) -> bool:
    if other.unmirrored < FEWEST[1] or _mirrored_share(other) > FAMILIAR:
        return False
    return other.score - own.score > GAIN or (other.sure and _mirrored_share(own) >= SURELY)


def _mirrored_share(reading: Reading) -> float:
    return reading.mirrored / (reading.mirrored + reading.unmirrored)
