"""Shows the network a few patches of a page, and more only while they leave doubt."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from orientation.network import MIRRORED, WRITING, Network
from orientation.patches import SIDE, Places, Points, cut
from orientation.turning import turned
from orientation.views import Floats, Grey, Views, halved, resized

CLEAR = 0.8
"""A patch is clear when this likely to be unmirrored writing in one particular turn."""


@dataclass(frozen=True, slots=True)
class Survey:
    """One row for each patch. Positions are pixels of the working view."""

    centres: Points
    sides: NDArray[np.intp]
    answers: Floats

    def __add__(self, other: "Survey") -> "Survey":
        return Survey(
            np.concatenate([self.centres, other.centres]),
            np.concatenate([self.sides, other.sides]),
            np.concatenate([self.answers, other.answers]),
        )

    @property
    def votes(self) -> Floats:
        """(n, 4): the chance that a patch is unmirrored writing which each turn rights."""
        legible = self.answers[:, WRITING] * (1 - self.answers[:, MIRRORED])
        return self.answers[:, :4] * legible[:, None]

    def clear_places(self) -> NDArray[np.intp]:
        """For each turn, the separate places with a clear patch: one word seen twice is one."""
        counts = np.zeros(4, np.intp)
        for index, clear in enumerate(self.votes.T > CLEAR):
            centres = self.centres[clear]
            overlap = np.abs(centres[:, None] - centres).max(axis=2, initial=0) < SIDE // 2
            counts[index] = np.count_nonzero(~np.tril(overlap, -1).any(axis=1))
        return counts

    def dissenters(self) -> NDArray[np.bool_]:
        votes = self.votes
        return np.asarray(np.delete(votes, votes.sum(axis=0).argmax(), axis=1).max(axis=1) > 0.6)


def survey(views: Views, crosswise: Floats, network: Network) -> Survey:
    """`crosswise` is a grid over the page, high where the ink runs against the other lines."""
    page, half = views.working, halved(views.working)
    places = Places(page)
    blocks = np.minimum(places.points, np.subtract(page.shape, 1)) * crosswise.shape // page.shape
    first = np.concatenate([places.spread(8), places.favouring(crosswise[*blocks.T], 2)])
    found = _look(network, page, first, SIDE)
    if found.clear_places().max() >= 5 and not found.dissenters().any():
        return found

    # A docket is small, so look around any patch that disagrees.
    for centre in found.centres[found.dissenters()][:2]:
        nearness = np.exp(-np.hypot(*(places.points - centre).T) / SIDE)
        found += _look(network, page, places.favouring(nearness, 3), SIDE)
    found += _look(network, page, places.spread(10), SIDE)
    found += _look(network, half, Places(half).spread(5), 2 * SIDE)
    found += _look_closer(network, views, first[:5])
    if found.clear_places().max() >= 8 and not found.dissenters().any():
        return found

    quarter = halved(half)
    found += _look(network, page, places.spread(24), SIDE)
    found += _look(network, quarter, Places(quarter).spread(3), 4 * SIDE)
    likeliest = found.centres[np.argsort(-found.answers[:, WRITING], kind="stable")[:8]]
    found += _look_closer(network, views, likeliest)
    return _look_from_all_sides(network, views, found)


def _look(network: Network, image: Grey, centres: Points, side: int) -> Survey:
    """`image` is the page at the scale where a patch covers `side` working pixels."""
    answers = network(cut(image, centres))
    return Survey(centres * side // SIDE, np.full(len(centres), side), answers)


def _look_closer(network: Network, views: Views, centres: Points) -> Survey:
    patches = _patches(views, centres, np.full(len(centres), SIDE // 2))
    return Survey(centres, np.full(len(centres), SIDE // 2), network(patches))


def _look_from_all_sides(network: Network, views: Views, found: Survey) -> Survey:
    """Average the most telling patches over their four turns, which cancels much of the error."""
    votes = found.votes.max(axis=1)
    best = np.argsort(-votes, kind="stable")[:8]
    best = best[votes[best] > 0.1]
    patches = _patches(views, found.centres[best], found.sides[best])
    answers = found.answers.copy()
    for quarters in (1, 2, 3):
        again = network(np.array([turned(patch, 90 * quarters) for patch in patches]))
        again[:, :4] = np.roll(again[:, :4], quarters, axis=1)
        answers[best] += again
    answers[best] /= 4
    return Survey(found.centres, found.sides, answers)


def _patches(views: Views, centres: Points, sides: NDArray[np.intp]) -> Grey:
    patches = [
        cut(views.double, 2 * centre[None])[0]
        if side < SIDE and views.double is not None
        else resized(cut(views.working, centre[None], int(side))[0], SIDE, SIDE)
        for centre, side in zip(centres, sides, strict=True)
    ]
    return np.array(patches, np.uint8).reshape(-1, SIDE, SIDE)
