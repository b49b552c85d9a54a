"""Cuts real and composed spreads, and offers frames that must stay whole."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.geometry.compose import (
    erased,
    ink_of,
    photographed,
    postcard,
    shaded,
    table,
    tilted,
)
from benchmarks.geometry.corpus import Page, sample
from orientation import detect
from orientation.geometry.gutter import Gutter, find_gutter
from orientation.geometry.strokes import Grey

Writing = tuple[np.ndarray, np.ndarray]
"""The (x, y) that the left half must hold and those that the right must, as shares of the frame."""
Case = tuple[str, Grey, Writing | None]

KINDS = ("shadow", "no shadow", "blank half", "off centre", "film border", "negative", "crooked")
OUTCOMES = ("cut", "bad cut", "listed", "whole")


def report(pages: list[Page], material: list[Page], count: int) -> Iterator[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for group, frame, writing in cases(pages, material, count):
        result = outcome(find_gutter(frame), writing)
        counts[group][result] += 1
        if result == "cut":
            # A quarter turn loses nothing, so a spread that is turned back gets this same cut.
            turns = [detect(np.rot90(frame, quarters)).turn for quarters in range(4)]
            counts[group]["in order"] += turns == [0, 90, 180, 270]
    yield f"{'Spreads':30}" + "".join(f"{name:>9}" for name in OUTCOMES) + "  cut, in order 4 ways"
    for group, tally in counts.items():
        figures = "".join(f"{tally[name]:9}" for name in OUTCOMES)
        yield f"  {group:28}{figures}{tally['in order'] if tally['cut'] else '':>9}"


def outcome(gutter: Gutter | None, writing: Writing | None) -> str:
    if gutter is None:
        return "whole"
    if gutter.doubt:
        return "listed"
    if not writing:
        return "bad cut"
    left, right = (x - gutter.slant * (y - 0.5) for x, y in (side.T for side in writing))
    inset = abs(gutter.slant) / 2
    keeps_all = all(left <= gutter.left_end - inset) and all(right >= gutter.right_start + inset)
    return "cut" if keeps_all else "bad cut"


def cases(pages: list[Page], material: list[Page], count: int) -> Iterator[Case]:
    rng = np.random.default_rng(7)
    for page in pages:
        if page.gutter:
            # The labels are good to half a percent.
            sides = np.array([[(page.gutter - 0.005, 0.5)], [(page.gutter + 0.005, 0.5)]])
            yield "real spreads", page.grey(), tuple(sides)
    singles = [page for page in pages if page.layout == "single"]
    leaves = [grey for page in sample(singles, count) if _is_portrait(grey := page.grey())]
    for index, pair in enumerate(pairwise(leaves)):
        kind = KINDS[index % len(KINDS)]
        yield f"composed: {kind}", *_spread(*pair, kind, rng)
    for page in singles:
        grey = page.grey()
        yield f"real {'portrait' if _is_portrait(grey) else 'wide'} single leaves", grey, None
    for index, leaf in enumerate(filter(_is_written_across, leaves)):
        sheet = _landscape(leaf)
        creased = shaded(sheet, sheet.shape[1] / 2, 5, 0.25 * (index % 2))
        yield "composed fold-outs", photographed(creased, rng), None
    for index in range(count // 4):
        yield "composed landscape tables", photographed(table(rng, index % 2 == 0), rng), None
    for leaf in leaves[::4]:
        yield "composed postcards", photographed(postcard(leaf, rng), rng), None
    for page in material:
        if page.kind in ("picture", "map") and page.layout == "single":
            yield "real pictures and maps", page.grey(), None


def _spread(first: Grey, second: Grey, kind: str, rng: Generator) -> tuple[Grey, Writing]:
    left, right = _leaf(first), _leaf(second)
    if kind == "blank half":
        left, right = (erased(left), right) if rng.random() < 0.5 else (left, erased(right))
    frame = np.hstack([left, right])
    seam = left.shape[1]
    sides = np.hstack([_writing(left), 2 * _writing(right)])
    if kind != "no shadow":
        frame = shaded(frame, seam, rng.uniform(4, 25), rng.uniform(0.15, 0.7))
    border = {
        "off centre": ((0, 0), rng.permutation([0, 350])),
        "film border": rng.integers(30, 200, (2, 2)),
    }
    tone = 15 if kind == "film border" else int(np.median(frame))
    frame = np.pad(frame, border.get(kind, 0), constant_values=tone)
    sides = np.pad(sides, border.get(kind, 0))
    if kind == "crooked":
        tilt = rng.uniform(-8, 8)
        frame = tilted(frame, tilt, 15)
        sides = (tilted((sides == 1) * np.uint8(255), tilt, 0) > 127) + 2 * (
            tilted((sides == 2) * np.uint8(255), tilt, 0) > 127
        )
    writing = tuple((np.argwhere(sides == side) / frame.shape)[:, ::-1] for side in (1, 2))
    return photographed(255 - frame if kind == "negative" else frame, rng), writing


def _leaf(page: Grey) -> Grey:
    """The page without its backdrop's rim, 1,000 by 1,400 with margins of 30 px or more."""
    height, width = page.shape
    inner = page[height // 30 : -height // 30, width // 20 : -width // 20]
    body = cv2.resize(inner, (940, 1400), interpolation=cv2.INTER_AREA)
    leaf = cv2.copyMakeBorder(erased(body), 0, 0, 30, 30, cv2.BORDER_REPLICATE)
    leaf[:, 30:-30] = body
    return leaf


def _writing(leaf: Grey) -> Grey:
    """A mask of plain ink in letter-sized pieces, among other such pieces."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((ink_of(leaf) > 50).astype(np.uint8))
    letters = ((boxes[:, 2] > 4) & (boxes[:, 3] > 6) & (boxes[:, 3] < 80))[labels]
    return (letters & (cv2.blur(letters.astype(np.float32), (61, 61)) > 0.04)).astype(np.uint8)


def _is_portrait(page: Grey) -> bool:
    return page.shape[1] < 0.92 * page.shape[0]


def _landscape(leaf: Grey) -> Grey:
    height, width = leaf.shape
    return leaf[height // 6 :][: int(width / 1.45)]


def _is_written_across(leaf: Grey) -> bool:
    """Whether every fiftieth of the middle of the leaf's landscape crop has its share of ink."""
    ink = cv2.resize(_writing(_landscape(leaf)) * 255.0, (50, 1), interpolation=cv2.INTER_AREA)[0]
    return bool(ink[17:33].min() > max(0.4 * ink[17:33].mean(), 1))
