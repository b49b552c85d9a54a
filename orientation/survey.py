"""Shows the network a few patches of a page, and more only while they leave doubt."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from orientation.contents import is_picture
from orientation.looks import Survey, look, steadied
from orientation.network import MIRRORED, PICTURE, WRITING, Network
from orientation.patches import SIDE, Places, Points, cut, texture
from orientation.search import Leads, search
from orientation.views import Floats, Grey, Views, halved

TEXTURED = 12
"""The first patches are chosen for their texture alone, so they show what the page is made of."""
SETTLED_EARLY = 16
"""The most patches of a page that needed no look at another scale."""
FEW_LINES = 3
"""So much writing may be only a caption."""
STRIP = 3.5
"""Length to width. On a strip the grid sees single strokes, and takes them for a picture."""
_GRID = np.array([(row, column) for row in (3, 5, 7) for column in (3, 5, 7)])
"""Tenths of the page."""


def surveys(views: Views, crosswise: Floats, network: Network) -> Iterator[Survey]:
    """The last is the whole survey. Before the costly looks, there may be one that could do.

    `crosswise` is a grid over the page, high where the ink runs against the other lines.
    """
    places = Places(texture(views.working))
    found, is_settled = _first_looks(views.working, places, crosswise, network)
    if not is_settled:
        if found.lines() > FEW_LINES and not len(found.dissenters()):
            yield _finished(views, found, network)
        found = _further_looks(views, places, found, network)
    yield _finished(views, found, network)


def _finished(views: Views, found: Survey, network: Network) -> Survey:
    """With how much of the page is picture."""
    if not network.finder:  # Nor does such a network know pictures.
        return found
    pictured = found.answers[:TEXTURED, PICTURE].sum() / TEXTURED
    # A sharp caption has more texture than a soft photograph, and may have drawn every look.
    shape = views.working.shape
    if 0 < found.lines() <= FEW_LINES and max(shape) < STRIP * min(shape):
        middle = look(network, views, _GRID * shape // 10, min(shape) // 6)
        # A desk or a binding around the leaf has texture too, so the middle has the greater say.
        share = middle.answers[:, PICTURE].mean()
        pictured = max(share, np.sqrt(share * pictured))
    found = replace(found, pictured=float(pictured))
    # The few looks that settle a turn do not show whether there is a paragraph or only a caption.
    if len(found.sides) <= SETTLED_EARLY and is_picture(found):
        leads = Leads(network.finder, halved(views.working), SIDE)
        further = look(network, views, *leads.take(12))
        return replace(found + further, pictured=found.pictured)
    return found


def _first_looks(
    page: Grey, places: Places, crosswise: Floats, network: Network
) -> tuple[Survey, bool]:
    """With whether they settle the page.

    All bars for stopping were tuned on the `fit` pages, by networks that had not seen them.
    """
    blocks = np.minimum(places.points, np.subtract(page.shape, 1)) * crosswise.shape // page.shape
    odd = places.favouring(crosswise[*blocks.T], 2)
    first = np.concatenate([odd, places.spread(8 - len(odd))])
    found = _look(network, page, first, SIDE)
    if found.settled(4, 0.95):
        return found, True

    # A docket is small, so look around any patch that disagrees.
    for centre in found.dissenters()[:2]:
        nearness = np.exp(-np.hypot(*(places.points - centre).T) / SIDE)
        found += _look(network, page, places.favouring(nearness, 2), SIDE)
    found += _look(network, page, places.spread(4), SIDE)
    return found, found.settled(6, 0.92)


def _further_looks(views: Views, places: Places, found: Survey, network: Network) -> Survey:
    page = views.working
    # A search of mirrored film would turn up only the places that pass for writing upside down.
    finder = None if _plainly_mirrored(found) else network.finder

    # Small type reads better from close by, and a large hand from further off.
    half = halved(page)
    wider = Places(texture(half))
    far = _look(network, half, wider.spread(3), 2 * SIDE)
    near = look(network, views, _likeliest(found)[:3], SIDE // 2)
    here, pieces = found.clarity(), found
    found += far + near
    if found.settled(6, 0.9):
        return found
    if far.clarity() > max(near.clarity(), here, 0.3):
        quarter = halved(half)
        larger = _look(network, half, wider.spread(9), 2 * SIDE)
        larger += _look(network, quarter, Places(texture(quarter)).spread(5), 4 * SIDE)
        if _only_too_close(pieces, far + larger):
            return far + larger
        found += larger
    elif finder:
        return search(network, finder, views, found)
    elif near.clarity() > max(here, 0.3):
        found += look(network, views, places.spread(10), SIDE // 2)
    else:
        found += _look(network, page, places.spread(10), SIDE)
    if found.settled(7, 0.88):
        return found

    # What is left is hard, or has its few words among pictures and stains.
    if finder:
        return search(network, finder, views, found)
    found += _look(network, page, places.spread(16), SIDE)
    return steadied(network, views, found)


def _plainly_mirrored(found: Survey) -> bool:
    first = found.answers[:TEXTURED]
    return bool((first[:, WRITING] * first[:, MIRRORED]).sum() > 0.8 * TEXTURED)


def _only_too_close(pieces: Survey, whole: Survey) -> bool:
    """Whether `pieces` saw parts of large letters, and adds nothing but noise to `whole`.

    From afar, show-through and strange scripts can look like good writing too, so the close view
    must have found strokes, and lean the same way.
    """
    inked = pieces.answers[:, WRITING].mean() > 0.5
    agreed = pieces.votes.sum(axis=0).argmax() == whole.votes.sum(axis=0).argmax()
    return bool(inked and agreed and pieces.clarity() < 0.6 and whole.settled(6, 0.85))


def _likeliest(found: Survey) -> Points:
    return found.centres[np.argsort(-found.answers[:, WRITING], kind="stable")]


def _look(network: Network, image: Grey, centres: Points, side: int) -> Survey:
    """`image` is the page at the scale where a patch covers `side` working pixels."""
    answers = network(cut(image, centres))
    return Survey(centres * side // SIDE, np.full(len(centres), side), answers)
