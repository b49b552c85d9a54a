"""Which way pages lean, alone and together. Pure, and standard library only.

Support is counted in whole hundredths of a natural logarithm, so that a sum depends neither on the
order of the pages nor on the machine.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from orientation.reading import TURNS, Reading, Turn

LEAST_BELIEF = 0.004
"""Added to each belief, since the trees say 0 of what they have merely never seen."""


@dataclass(frozen=True, slots=True)
class Leaning:
    support: Mapping[Turn, int]

    @property
    def turn(self) -> Turn:
        return max(TURNS, key=self.support.__getitem__)

    def lead(self, turn: Turn) -> int:
        """How far a turn is ahead of its best rival; 100 is odds of e to 1."""
        return self.support[turn] - max(self.support[other] for other in TURNS if other != turn)

    def chance_against(self, turn: Turn, expected: Mapping[Turn, float]) -> float:
        """That `turn` is wrong, given how likely each turn was before the pixels were seen."""
        top = max(self.support.values())
        odds = {t: expected[t] * math.exp((self.support[t] - top) / 100) for t in TURNS}
        return round(1 - odds[turn] / sum(odds.values()), 4)


def leaning_of(reading: Reading) -> Leaning:
    """Writing that runs two ways counts for half: the larger part need not be the upright one."""
    scale = 50 if reading.state == "conflicting" else 100
    beliefs = zip(TURNS, reading.beliefs or _beliefs_from_score(reading), strict=True)
    return Leaning({turn: round(scale * math.log(b + LEAST_BELIEF)) for turn, b in beliefs})


def together(leanings: Sequence[Leaning]) -> Leaning:
    """Pages in one hand share its quirks, so four of them count as two and not as four."""
    damping = math.sqrt(max(len(leanings), 1))
    return Leaning({t: round(sum(one.support[t] for one in leanings) / damping) for t in TURNS})


def _beliefs_from_score(reading: Reading) -> list[float]:
    """A score is the belief in a turn times the disbelief in its rival, mostly the opposite one."""
    if reading.state == "no writing":
        return [0.25] * 4
    belief = max(math.sqrt(reading.score), 0.5)
    by_offset = (belief, (1 - belief) / 4, 1 - belief, (1 - belief) / 4)
    return [by_offset[(turn - reading.turn) // 90 % 4] for turn in TURNS]
