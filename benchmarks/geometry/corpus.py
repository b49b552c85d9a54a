"""The pages that the geometry is tuned on, and the others, which it is reported on."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from orientation.geometry.gutter import cut_at
from orientation.geometry.strokes import Grey
from orientation.resampling import grey_of

SET_ASIDE = {
    "banq-dcn-copiste-d-un-jour",
    "gallicorpora-htr-imprime-18e-siecle",
    "htr-united-cremma-mss-18",
    "htr-united-lectaurep-bronod",
    "htr-united-tapuscorpus",
    "htrogene-latin",
    "htromance-project-medieval-italian",
    "kellia-copticocr",
    "psl-hn2021-ocr-poesie-corse",
}
"""Collections of the `fit` split that, like all of `check`, no geometry threshold was set on."""

LABELS = Path(__file__).with_name("labels.csv")
"""Model-labelled: every frame at least 0.92 times as wide as high, and the blank parts of pages."""
PAPERS = Path(__file__).with_name("papers.csv")
"""Model-labelled from magnified edges, without sight of any crop: a box in hundredths of the frame.

It holds the leaf, what shows of the facing page, seals and written slips. It leaves out the
binding, the fore-edge, and a bare guard where that sticks out beyond the leaf.
"""


@dataclass(frozen=True, slots=True)
class Page:
    path: Path
    collection: str
    kind: str
    layout: str
    """`single`, `spread`, or `unclear` where the frame could be either."""
    gutter: float | None
    """Where a spread's fold meets the middle row, as a share of the width."""
    blank: str
    """What is blank: `left`, `right`, `both` (all of a single leaf), its `foot` (the lowest 28%),
    its `foot but for a mark`, or nothing."""

    @property
    def paper(self) -> np.ndarray | None:
        """Left, top, right and bottom, as shares of the frame, where they are labelled."""
        return _papers().get("/".join(self.path.parts[-4:]))

    def colour(self) -> np.ndarray:
        with Image.open(self.path) as image:
            return np.asarray(image.convert("RGB"))

    def grey(self) -> Grey:
        return grey_of(self.colour())

    def parts(self) -> dict[str, Grey]:
        """Its halves or, as `both`, the whole of a single leaf."""
        grey = self.grey()
        if self.gutter is None:
            return {"both": grey}
        cut, width = cut_at(self.gutter), grey.shape[1]
        return {
            "left": grey[:, : round(cut.left_end * width)],
            "right": grey[:, round(cut.right_start * width) :],
        }


def list_pages(corpus: Path, tuning: bool) -> list[Page]:
    labels = {row["file"]: row for row in _rows(LABELS)}
    pages = []
    for row in _rows(corpus / "pages.csv"):
        if tuning != (row["split"] == "fit" and row["collection"] not in SET_ASIDE):
            continue
        label = labels.get(row["file"], {"layout": "single", "gutter": "", "blank": ""})
        pages.append(
            Page(
                corpus / row["file"],
                row["collection"],
                "picture" if row["content"] == "picture" else row["kind"],
                label["layout"],
                float(label["gutter"]) if label["gutter"] else None,
                label["blank"],
            )
        )
    return pages


def list_material(material: Path, tuning: bool) -> list[Page]:
    """Pictures, maps, music and the like, and leaves of the kinds `blank` and `marked`."""
    return [
        Page(
            material / row["file"],
            row["collection"],
            row["kind"],
            "spread" if "spread" in row["traits"] else "single",
            None,
            "both" if row["kind"] == "blank" else "",
        )
        for row in _rows(material / "pages.csv")
        if tuning == (row["split"] == "fit")
    ]


def sample(pages: list[Page], count: int) -> list[Page]:
    """Up to `count` pages, evenly spaced, so that each collection keeps its share."""
    count = min(count, len(pages))
    return [pages[index * len(pages) // count] for index in range(count)]


@cache
def _papers() -> dict[str, np.ndarray]:
    return {row.pop("file"): np.array([*row.values()], float) / 100 for row in _rows(PAPERS)}


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
