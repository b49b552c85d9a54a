"""Offers real and composed blank leaves, and leaves with very little on them."""

from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.geometry import compose
from benchmarks.geometry.corpus import Page, sample
from orientation.geometry.blank import is_blank
from orientation.geometry.strokes import Grey
from orientation.resampling import shrunk


def report(pages: list[Page], material: list[Page], count: int) -> Iterator[str]:
    dropped = defaultdict(list)
    for group, frame in cases(pages, material, count):
        dropped[group].append(is_blank(frame))
    yield f"{'Blank pages':58}dropped"
    for group, answers in sorted(dropped.items()):
        yield f"  {group:56}{sum(answers):4} of {len(answers)}"


def cases(pages: list[Page], material: list[Page], count: int) -> Iterator[tuple[str, Grey]]:
    for page in material:
        groups = {"blank": "blank: real leaves", "marked": "written: real leaves with one mark"}
        group = groups.get(page.kind, "written: real pictures, maps and music")
        yield group, page.colour()
    for page in pages:
        if page.layout != "unclear":
            for part, grey in page.parts().items():
                blank = page.blank in (part, "both")
                yield f"{'blank' if blank else 'written'}: real pages and halves", grey
        if page.blank.startswith("foot"):
            verdict = "blank" if page.blank == "foot" else "written"
            yield f"{verdict}: real feet of pages, mirrored", _leaf_of_foot(page.grey())
    rng = np.random.default_rng(7)
    for page in sample([page for page in pages if page.layout == "single"], count):
        grey = page.grey()
        paper, ink = compose.erased(grey), compose.ink_of(grey).astype(np.float32)
        height, width = grey.shape
        # A picture or a backdrop in the middle outlasts erasing, and such a leaf is not blank.
        if np.ptp(paper[height // 9 : -height // 9, width // 9 : -width // 9]) > 40:
            continue
        ink = np.minimum(ink / max(np.percentile(ink, 99.5), 1), 1)
        for group, leaf in _leaves(paper, ink, rng).items():
            if rng.random() < 0.3:
                leaf = np.pad(leaf, rng.integers(20, 120, (2, 2)), constant_values=15)
            if rng.random() < 0.2:
                leaf = 255 - leaf
            yield group, compose.photographed(leaf, rng)


def _leaf_of_foot(grey: Grey) -> Grey:
    """A whole leaf of real paper, with real edges, stains and show-through."""
    foot = grey[int(len(grey) * 0.72) :]
    middle = foot[: len(foot) * 2 // 3]
    return np.vstack([foot[::-1], middle, middle[::-1], foot])


def _on_paper(paper: Grey, across: float, down: float) -> tuple[float, float]:
    """The first place that is clear of the backdrop, on the way from this one to the middle."""
    for x, y in np.linspace((across, down), (0.5, 0.5), 50):
        centre = (x * paper.shape[1], y * paper.shape[0])
        patch = cv2.getRectSubPix(paper, (90, 60), centre)
        if np.ptp(patch) < 25 and patch.min() > 0.8 * np.median(paper[::9, ::9]):
            break
    return x, y


def _leaves(paper: Grey, ink: np.ndarray, rng: Generator) -> dict[str, Grey]:
    """`ink` is the page's own writing, from 0 to 1. Strengths are shares of the paper's tone."""

    def marked(coverage: np.ndarray, weakest: float, strongest: float) -> Grey:
        return compose.as_grey(paper * (1 - coverage * rng.uniform(weakest, strongest)))

    shape, side = paper.shape, max(paper.shape)
    corner = _on_paper(paper, rng.choice([0.04, 0.5, 0.96]), rng.choice([0.03, 0.97]))
    number, size = str(rng.choice([1, 7, 8, 23, 140])), int(side * rng.uniform(0.011, 0.02))
    folio = compose.lettering(shape, number, corner, size)
    at = rng.uniform(0.25, 0.75, 2)
    stamp = compose.lettering(shape, "ARCHIVES", tuple(at), side // 70)
    cv2.circle(stamp, (at * shape[::-1]).astype(int).tolist(), side // 22, 1, 3)
    row = (
        cv2.blur(ink, (1, 60))[shape[0] // 6 : -shape[0] // 6].sum(axis=1).argmax() + shape[0] // 6
    )
    line = ink * (np.abs(np.arange(shape[0]) - row) < 40)[:, None]
    behind = cv2.GaussianBlur(ink[:, ::-1], (0, 0), rng.uniform(1.5, 3))
    return {
        "blank: erased, with a gutter shadow": compose.shaded(paper, 0, rng.uniform(10, 50), 0.6),
        "blank: erased, with foxing and dust": compose.foxed(paper, rng),
        "blank: erased, with show-through": marked(behind, 0.04, 0.1),
        "written: a page of faint pencil": marked(ink, 0.1, 0.2),
        "written: one line of faint pencil": marked(line, 0.1, 0.2),
        "written: a folio number in ink": marked(folio, 0.5, 0.9),
        "written: a folio number in pencil": marked(folio, 0.25, 0.4),
        "written: a page as blurred as show-through": marked(behind[:, ::-1], 0.1, 0.2),
        "written: a folio number at 800 px": shrunk(marked(folio, 0.3, 0.9), 800),
        "written: a pale stamp": marked(cv2.GaussianBlur(stamp, (0, 0), 1), 0.15, 0.4),
    }
