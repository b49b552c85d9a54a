"""The patches of a page that the network has looked at, and what it said of each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from orientation.network import Network, votes_of
from orientation.patches import SIDE, Points, cut
from orientation.reading import TURNS
from orientation.views import Floats, Grey, Views, to_shape

CLEAR = 0.8
"""A patch is clear when this likely to be unmirrored writing in one particular turn."""
LINE = 2 * SIDE // 3
"""Pixels. Patches that are nearer than this across the lines may show the same line."""

Sides = NDArray[np.intp]


@dataclass(frozen=True)
class Survey:
    """One row for each patch. Positions are pixels of the working view."""

    centres: Points
    sides: Sides
    answers: Floats
    pictured: float = 0
    """From 0 to 1: how much of the page is picture. Only a finished survey says."""

    def __add__(self, other: "Survey") -> "Survey":
        return Survey(
            np.concatenate([self.centres, other.centres]),
            np.concatenate([self.sides, other.sides]),
            np.concatenate([self.answers, other.answers]),
        )

    @cached_property
    def votes(self) -> Floats:
        return votes_of(self.answers)

    def clear_places(self, level: float = CLEAR) -> NDArray[np.intp]:
        """For each turn, the separate places with a clear patch: one word seen twice is one."""
        clear = self.votes > level
        return np.asarray((clear & ~(self._overlaps @ clear)).sum(axis=0))

    @cached_property
    def _overlaps(self) -> NDArray[np.bool_]:
        """(n, n): whether a patch covers much of an earlier one."""
        rows, columns = (abs(each[:, None] - each) < SIDE // 2 for each in self.centres.T)
        return np.asarray(rows & columns & np.tri(len(rows), k=-1, dtype=bool))

    def weights(self) -> Floats:
        """(n,): each patch's say in the page's answer."""
        return np.asarray(self.votes.sum(axis=1) ** 2)

    def lines(self) -> int:
        """How many separate lines the clear patches of the leading turn lie on, at least."""
        votes = self.votes
        leader = int(votes.sum(axis=0).argmax())
        starts = [-LINE - 1]
        for place in np.sort(self.centres[votes[:, leader] > CLEAR, leader % 2]):
            if place - starts[-1] > LINE:
                starts.append(place)
        return len(starts) - 1

    def clarity(self) -> float:
        """The mean of each patch's strongest vote."""
        return float(self.votes.max(axis=1).sum() / max(len(self.sides), 1))

    def settled(self, places: int, agreement: float) -> bool:
        """Whether enough places are clear, and one turn has that share of the say."""
        weights = self.weights()
        leading = (weights[:, None] * self.answers[:, :4]).sum(axis=0).max()
        return bool(self.clear_places().max() >= places and leading >= agreement * weights.sum())

    def dissenters(self) -> Points:
        """The places that lean to another turn than most do, the firmest first."""
        votes = self.votes
        rival = np.delete(votes, votes.sum(axis=0).argmax(), axis=1).max(axis=1)
        return self.centres[np.argsort(-rival, kind="stable")[: np.count_nonzero(rival > 0.7)]]


def look(network: Network, views: Views, centres: Points, sides: Sides | int) -> Survey:
    """At squares of `sides` working pixels, each enlarged or reduced to a patch."""
    sides = np.broadcast_to(sides, len(centres))
    return Survey(centres, sides, network(_patches(views, centres, sides)))


def steadied(network: Network, views: Views, found: Survey) -> Survey:
    """Where few places are clear, the most telling are seen from all four sides, and averaged.

    The network's errors differ from side to side, and the writing does not.
    """
    if found.clear_places().sum() >= 8:
        return found
    votes = found.votes.max(axis=1)
    best = np.argsort(-votes, kind="stable")[:6]
    best = best[votes[best] > 0.3]
    patches = _patches(views, found.centres[best], found.sides[best])
    answers = found.answers.copy()
    answers[best] += sum(network.turned(patches, turn) for turn in TURNS[1:])
    answers[best] /= len(TURNS)
    return Survey(found.centres, found.sides, answers)


def _patches(views: Views, centres: Points, sides: Sides) -> Grey:
    patches = np.empty((len(sides), SIDE, SIDE), np.uint8)
    for side in set(sides.tolist()):
        [own] = np.nonzero(sides == side)
        if side < SIDE and views.double is not None:
            squares = cut(views.double, 2 * centres[own], 2 * side)
        else:
            squares = cut(views.working, centres[own], side)
        patches[own] = [to_shape(square, SIDE, SIDE) for square in squares]
    return patches
