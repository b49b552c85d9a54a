"""Searches a page that is still in doubt, wherever the finder expects legible writing."""

import numpy as np

from orientation.finder import Finder
from orientation.looks import Sides, Survey, look, steadied
from orientation.network import Network
from orientation.patches import CELL, SIDE, Places, Points
from orientation.views import Grey, Views, halved

MIN_PROMISE = 0.08
MIN_TRACE = 0.4
"""With no patch even this legible after the first round, a page is not worth searching further."""


class Leads:
    """The promising places of the page at one scale, where a patch covers `side` working pixels."""

    def __init__(self, finder: Finder, half: Grey, side: int) -> None:
        """`half` is the page at half of that scale."""
        self._side = side
        self._promise = finder(half)
        best = self._promise.max(axis=0)
        self._places = Places(best * best * (best > MIN_PROMISE), side=SIDE // 2, apart=40)

    def take(self, count: int) -> tuple[Points, Sides]:
        """The centres and sides of the best patches not yet taken, in working pixels."""
        points = self._places.spread(count)
        here, closer = self._promise[:, *(points // CELL).T]
        # The finder's view of a cell is centred near the cell's corner.
        centres = (points - CELL // 3) * self._side // SIDE
        return centres, np.where(closer > here, self._side // 2, self._side)


def search(network: Network, finder: Finder, views: Views, found: Survey) -> Survey:
    half = halved(views.working)
    leads = [Leads(finder, half, SIDE)]
    rounds = [look(network, views, *leads[0].take(12))]
    found += rounds[0]
    if found.settled(8, 0.88) or found.votes.sum(axis=1).max(initial=0) < MIN_TRACE:
        return found

    # Titles show from further off, and the names on a map only from close by.
    scales = [(halved(half), 2 * SIDE, 6)]
    if views.double is not None:
        scales.append((views.working, SIDE // 2, 12))
    for image, side, count in scales:
        leads.append(Leads(finder, image, side))
        rounds.append(look(network, views, *leads[-1].take(count)))
        found += rounds[-1]
    if found.settled(8, 0.88):
        return found

    clearest = int(np.argmax([patches.clarity() for patches in rounds]))
    found += look(network, views, *leads[clearest].take(16))
    return steadied(network, views, found)
