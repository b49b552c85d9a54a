"""Cuts the tuning pages into patches: of bare paper, of edges and surroundings, and of ink."""

from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.geometry.corpus import Page
from orientation.detector import load
from orientation.geometry.marks import PAPER, standard
from orientation.geometry.paper import paper_tone
from orientation.geometry.strokes import Grey, find_strokes
from orientation.network import MIRRORED, WRITING

SIDE = 96


def gather(pages: list[Page], rng: Generator) -> dict[str, Grey]:
    """(n, SIDE, SIDE) by kind.

    `bare` comes from leaves that are labelled blank. `unlabelled` comes from the margins of written
    pages, and a few of those hold a mark. `ink` is writing as a coverage, and `drawn` is pictures.
    """
    found = defaultdict(list)
    for page in pages:
        for kind, patch in _of_page(page, rng):
            found[kind].append(patch.copy())
    return {kind: np.array(patches) for kind, patches in found.items()}


def _of_page(page: Page, rng: Generator) -> Iterator[tuple[str, Grey]]:
    for part, grey in page.parts().items():
        if (tone := paper_tone(grey)) < 90 or page.kind == "marked":
            continue
        leaf = standard(grey, tone, rng.uniform(1300, 1900))
        if page.blank in (part, "both"):
            for each in leaf, standard(grey, tone, rng.uniform(1100, 2200)):
                yield from (("bare", patch) for patch in _busiest(each, 300, rng)[0])
            continue
        if page.blank == "foot":
            foot = leaf[int(len(leaf) * 0.72) :]
            yield from (("bare", patch) for patch in _busiest(foot, 80, rng)[0])
        if page.kind in ("picture", "map", "music"):
            patches, insets = _busiest(leaf, 30, rng)
            yield from (("drawn", patch) for patch in patches[insets > 0.2][:4])
        elif page.kind != "cover":
            yield from _of_written(leaf, rng)


def _of_written(leaf: Grey, rng: Generator) -> Iterator[tuple[str, Grey]]:
    patches, insets = _busiest(leaf, 10_000, rng)
    depths = np.array([_depth(patch) for patch in patches])
    inner = patches[insets > 0.15][:4]
    rim = rng.permutation(patches[insets < 0.04])[:30]
    pale = patches[(depths < 0.16) & (insets >= 0.04)][:10]
    answers = load().network(np.concatenate([inner, rim, pale]))
    for at, (patch, answer) in enumerate(zip([*inner, *rim, *pale], answers, strict=True)):
        if at < len(inner):
            if answer[WRITING] > 0.9 and answer[MIRRORED] < 0.3 and _depth(patch) > 0.25:
                yield "ink", _coverage(patch)
        elif answer[WRITING] < 0.3 or (answer[MIRRORED] > 0.7 and _depth(patch) < 0.16):
            yield "unlabelled", patch


def _busiest(leaf: Grey, count: int, rng: Generator) -> tuple[Grey, np.ndarray]:
    """Mostly those with strokes or specks, and how far in each lies, as a share of the leaf."""
    strokes = find_strokes(cv2.resize(leaf, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    busy = cv2.dilate(strokes, np.ones((15, 15), np.uint8))
    room = np.subtract(leaf.shape, SIDE)
    tops, lefts = (np.linspace(0, side, side // 64 + 2).astype(int) for side in room)
    corners = np.array([(top, left) for top in tops for left in lefts])
    merit = busy[*((corners + SIDE // 2) // 4).T] * rng.uniform(0.5, 1, len(corners))
    corners = corners[np.argsort(-merit)[:count]]
    patches = np.array([leaf[top : top + SIDE, left : left + SIDE] for top, left in corners])
    return patches, (np.minimum(corners, room - corners) / leaf.shape).min(axis=1)


def _relief(patch: Grey) -> Grey:
    return cv2.morphologyEx(patch, cv2.MORPH_BLACKHAT, np.ones((15, 15), np.uint8))


def _depth(patch: Grey) -> float:
    return int(_relief(patch[::2, ::2]).max()) / PAPER


def _coverage(patch: Grey) -> Grey:
    ink = _relief(patch).astype(np.float32)
    return (255 * (ink / np.percentile(ink, 99) * 1.2 - 0.2).clip(0, 1)).astype(np.uint8)
