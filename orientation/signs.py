"""What one page says about being mirrored or negative."""

from collections.abc import Callable

from orientation.flips import Sign, Signs
from orientation.polarity import is_written_light
from orientation.reading import Reading
from orientation.views import Grey

SUSPECTED, UNSUSPECTED = 0.2, 0.3
"""How much higher the mirror image must score, where the page itself looks mirrored and where it
only looks strange. With these no plain page of the tuning collections says yes."""


def signs_of(page: Grey, reading: Reading, read_in_mirror: Callable[[], Reading]) -> Signs:
    """Only a page that looks mirrored or strange is read again, so a plain archive pays little."""
    if reading.state == "no writing":
        return Signs("no writing", "no writing", 0)
    mirror: Sign = "no" if reading.decisive else "unclear"
    if _looks_mirrored(reading) or "unfamiliar" in reading.doubt:
        other = read_in_mirror()
        if _reads_better(other, reading):
            mirror, reading, page = "yes", other, page[:, ::-1]
    invert: Sign = "no" if reading.sure else "unclear"
    if is_written_light(page, reading.patches):
        invert = "yes"
    return Signs(mirror, invert, reading.turn)


def _reads_better(other: Reading, own: Reading) -> bool:
    gain = other.score - own.score
    if _looks_mirrored(own) and not _looks_mirrored(other):
        return other.sure or gain > SUSPECTED
    return other.sure and gain > UNSUSPECTED


def _looks_mirrored(reading: Reading) -> bool:
    return "mirrored" in reading.doubt
