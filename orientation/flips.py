"""Whether a document, or a run of its frames, is mirrored or negative. Standard library only.

One page proves nothing: show-through reads best in a mirror, and a gilt title is light on dark.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from orientation.reading import Turn

Sign = Literal["yes", "no", "unclear", "no writing"]

# Set on documents of five neighbouring pages from the tuning collections, plain and flipped.
MOST, NEARLY_ALL = 0.6, 0.75
"""The share of its written pages that must say yes: of a document, and of a run within one."""
FEWEST, SHORTEST_RUN = 2, 3
"""How many pages must say yes: in a document, and in a run."""


@dataclass(frozen=True, slots=True)
class Signs:
    """What one page says."""

    mirror: Sign
    invert: Sign
    turn: Turn
    """The likeliest turn of the page once it is mirrored, if `mirror` is yes."""


def flipped_runs(signs: Sequence[Sign]) -> list[range]:
    """The places of the pages to flip, given each page's sign in order."""
    stretches = [
        [at for at, _ in group]
        for is_plain, group in groupby(enumerate(signs), lambda pair: pair[1] == "no")
        if not is_plain
    ]
    ayes = [[at for at in stretch if signs[at] == "yes"] for stretch in stretches]
    if _carries(signs, FEWEST, MOST) and signs.count("yes") >= 3 * signs.count("no"):
        return [range(s[0], s[-1] + 1) for s, yes in zip(stretches, ayes, strict=True) if yes]
    runs = (range(yes[0], yes[-1] + 1) for yes in ayes if yes)
    return [run for run in runs if _carries(signs[run.start : run.stop], SHORTEST_RUN, NEARLY_ALL)]


def _carries(signs: Sequence[Sign], fewest: int, share: float) -> bool:
    return signs.count("yes") >= max(fewest, share * (len(signs) - signs.count("no writing")))
