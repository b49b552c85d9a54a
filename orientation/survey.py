"""Shows the network a few patches of a page, and more only while they leave doubt."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from orientation.network import MIRRORED, WRITING, Network
from orientation.patches import SIDE, Places, Points, cut
from orientation.views import Floats, Grey, Views, halved, to_shape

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

    def clear_places(self, level: float = CLEAR) -> NDArray[np.intp]:
        """For each turn, the separate places with a clear patch: one word seen twice is one."""
        clear = self.votes > level
        overlap = np.abs(self.centres[:, None] - self.centres).max(axis=2, initial=0) < SIDE // 2
        repeats = (np.tril(overlap, -1)[:, :, None] & clear).any(axis=1)
        return np.asarray((clear & ~repeats).sum(axis=0))

    def weights(self) -> Floats:
        """(n,): each patch's say in the page's answer."""
        return np.asarray(self.votes.sum(axis=1) ** 2)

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


def survey(views: Views, crosswise: Floats, network: Network) -> Survey:
    """`crosswise` is a grid over the page, high where the ink runs against the other lines.

    The bars for stopping were tuned on the `fit` pages, read by networks that had not seen them.
    """
    page = views.working
    places = Places(page)
    blocks = np.minimum(places.points, np.subtract(page.shape, 1)) * crosswise.shape // page.shape
    odd = places.favouring(crosswise[*blocks.T], 2)
    first = np.concatenate([odd, places.spread(8 - len(odd))])
    found = _look(network, page, first, SIDE)
    if found.settled(4, 0.95):
        return found

    # A docket is small, so look around any patch that disagrees.
    for centre in found.dissenters()[:2]:
        nearness = np.exp(-np.hypot(*(places.points - centre).T) / SIDE)
        found += _look(network, page, places.favouring(nearness, 2), SIDE)
    found += _look(network, page, places.spread(4), SIDE)
    if found.settled(6, 0.92):
        return found

    # Small type reads better from close by, and a large hand from further off.
    half = halved(page)
    wider = Places(half)
    far = _look(network, half, wider.spread(3), 2 * SIDE)
    near = _look_closer(network, views, _likeliest(found)[:3])
    here, pieces = _clarity(found), found
    found += far + near
    if found.settled(6, 0.9):
        return found
    if _clarity(far) > max(_clarity(near), here, 0.3):
        quarter = halved(half)
        larger = _look(network, half, wider.spread(9), 2 * SIDE)
        larger += _look(network, quarter, Places(quarter).spread(5), 4 * SIDE)
        if _only_too_close(pieces, far + larger):
            return far + larger
        found += larger
    elif _clarity(near) > max(here, 0.3):
        found += _look_closer(network, views, places.spread(10))
    else:
        found += _look(network, page, places.spread(10), SIDE)
    if found.settled(7, 0.88):
        return found

    # What is left is hard, or has its few words among pictures and stains.
    found += _look(network, page, places.spread(16), SIDE)
    return found if found.clear_places().sum() >= 8 else _look_from_all_sides(network, views, found)


def _only_too_close(pieces: Survey, whole: Survey) -> bool:
    """Whether `pieces` saw parts of large letters, and adds nothing but noise to `whole`.

    From afar, show-through and strange scripts can look like good writing too, so the close view
    must have found strokes, and lean the same way.
    """
    inked = pieces.answers[:, WRITING].mean() > 0.5
    agreed = pieces.votes.sum(axis=0).argmax() == whole.votes.sum(axis=0).argmax()
    return bool(inked and agreed and _clarity(pieces) < 0.6 and whole.settled(6, 0.85))


def _likeliest(found: Survey) -> Points:
    return found.centres[np.argsort(-found.answers[:, WRITING], kind="stable")]


def _clarity(found: Survey) -> float:
    return float(found.votes.max(axis=1).sum() / max(len(found.sides), 1))


def _look(network: Network, image: Grey, centres: Points, side: int) -> Survey:
    """`image` is the page at the scale where a patch covers `side` working pixels."""
    answers = network(cut(image, centres))
    return Survey(centres * side // SIDE, np.full(len(centres), side), answers)


def _look_closer(network: Network, views: Views, centres: Points) -> Survey:
    patches = _patches(views, centres, np.full(len(centres), SIDE // 2))
    return Survey(centres, np.full(len(centres), SIDE // 2), network(patches))


def _look_from_all_sides(network: Network, views: Views, found: Survey) -> Survey:
    """With a steadier answer for each of the most telling patches."""
    votes = found.votes.max(axis=1)
    best = np.argsort(-votes, kind="stable")[:6]
    best = best[votes[best] > 0.3]
    patches = _patches(views, found.centres[best], found.sides[best])
    answers = found.answers.copy()
    answers[best] = network.from_all_sides(patches)
    return Survey(found.centres, found.sides, answers)


def _patches(views: Views, centres: Points, sides: NDArray[np.intp]) -> Grey:
    patches = [
        cut(views.double, 2 * centre[None])[0]
        if side < SIDE and views.double is not None
        else to_shape(cut(views.working, centre[None], int(side))[0], SIDE, SIDE)
        for centre, side in zip(centres, sides, strict=True)
    ]
    return np.array(patches, np.uint8).reshape(-1, SIDE, SIDE)
