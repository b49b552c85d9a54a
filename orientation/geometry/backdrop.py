"""Tells a frame's paper from its backdrop by colour. The backdrop is what lies along the rim.

Distances between colours are in grey levels. The bars were set as those of `crop`.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from orientation.geometry.strokes import Grey, Pixel, Plane, morphed
from orientation.resampling import Pixels

STRETCHES = 6
"""Each side of the rim gives this many colours, which follow uneven light and a wood's grain."""
APART, SAME = 24, 9
"""Distances: from which a colour is not the paper's, and under which two colours are one."""
EDGE = 8
"""The change of colour over two pixels from which paper may have ended."""
SHADE = 0.5
"""The share of its tone to which paper can darken before it is lost in a black backdrop."""
_OPPONENTS = np.array([[0.3, 0.59, 0.11], [1, -1, 0], [0.5, 0.5, -1]])
"""A change of hue counts for more than a change of tone, which a shadow can make."""


@dataclass(frozen=True, slots=True)
class Scene:
    """Arrays of the view's shape."""

    colours: Plane
    """(height, width, 3): tone, red against green, and yellow against blue, without the ink."""
    paper_colour: Plane
    paper: Grey
    """A mask of what is nearer to the paper's colour than to any of the backdrop's."""
    other: Grey
    """A mask of all that is not the backdrop, such as a seal or a binding."""


def scene_of(view: Pixels) -> Scene | None:
    """None if the rim is paper all round. `view` is RGB, a few hundred pixels long."""
    bare = morphed(np.asarray(cv2.medianBlur(view, 3), np.uint8), cv2.MORPH_CLOSE, 5)
    colours = np.asarray(cv2.transform(bare.astype(np.float32), _OPPONENTS), np.float32)
    rim = _rim(colours)
    stretches = np.median(rim, axis=1)
    paper = _paper_colour(colours, stretches)
    sheet = _unbroken(colours, paper)
    is_backdrop = (distance(stretches, paper) > APART) & (_rim(sheet).mean(axis=(1, 2)) < 0.3)
    backdrop: list[Plane] = []
    for colour in stretches[is_backdrop]:
        if not backdrop or distance(np.array(backdrop), colour).min() > SAME:
            backdrop.append(colour)
    if not backdrop:
        return None
    grain = np.median(np.sort(distance(rim, stretches[:, None])[is_backdrop], axis=1)[:, -3])
    planes = np.ascontiguousarray(colours.reshape(-1, 3).T)
    centres = np.array([paper, *backdrop], np.float32)
    # Squared distances, less the square of each pixel's own length.
    squares = (centres * centres).sum(axis=1)[:, None] - 2 * centres @ planes
    nearest = squares[1:].min(axis=0)
    is_paper = (squares[0] < nearest) | (sheet.ravel() > 0)
    stands_out = nearest + (planes * planes).sum(axis=0) > (1.5 * SAME + 2 * grain) ** 2
    masks = (is_paper, is_paper | stands_out)
    return Scene(colours, paper, *(m.reshape(view.shape[:2]).astype(np.uint8) for m in masks))


def distance(one: Plane, other: Plane) -> Plane:
    return np.asarray(np.sqrt(np.square(one - other).sum(axis=-1)), np.float32)


def _unbroken(colours: Plane, paper: Plane) -> Grey:
    """A mask of the paper that is browned or shaded: no edge parts it from the plain paper."""
    height, width = colours.shape[:2]
    tone, red, yellow = cv2.split(cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, np.ones((3, 3))))
    even = (cv2.max(tone, cv2.max(red, yellow)) < EDGE) & (colours[..., 0] > SHADE * paper[0])
    count, labels = cv2.connectedComponents(even.astype(np.uint8), connectivity=4)
    inner = np.s_[height // 8 : -height // 8 : 4, width // 8 : -width // 8 : 4]
    plain = labels[inner][distance(colours[inner], paper) < APART / 2]
    is_paper = np.bincount(plain, minlength=count) > len(plain) / 20
    is_paper[0] = False
    return np.asarray(np.take(is_paper, labels), np.uint8)


def _rim(colours: NDArray[Pixel]) -> NDArray[Pixel]:
    """(stretches, samples, channels). Two rings, because a scan may be padded with a thin frame."""
    sides = [
        side[np.linspace(0, len(side) - 1, 15 * STRETCHES).astype(int)]
        for at in (0, 3)
        for side in (colours[at], colours[-1 - at], colours[:, at], colours[:, -1 - at])
    ]
    return np.reshape(sides, (8 * STRETCHES, 15, -1))


def _paper_colour(colours: Plane, rim: Plane) -> Plane:
    """That of the frame's middle or, if the backdrop lies there too, of a lighter thing on it."""
    height, width = colours.shape[:2]
    middle = _lighter(colours[height // 5 : -height // 5 : 4, width // 5 : -width // 5 : 4])
    if np.mean(distance(rim, middle) > 2 * APART) < 0.25:
        samples = colours[::4, ::4]
        lighter = samples[..., 0] > max(middle[0], np.percentile(rim[:, 0], 75)) + 2 * APART
        if lighter.mean() > 0.02:
            return _lighter(samples[lighter])
    return middle


def _lighter(colours: Plane) -> Plane:
    """The colour between the strokes."""
    samples = colours.reshape(-1, 3)
    ranked = np.argsort(samples[:, 0], kind="stable")
    return np.asarray(np.median(samples[ranked[len(ranked) * 2 // 3 :]], axis=0), np.float32)
