"""The real pages: a folder with `pages.csv` and the upright images that it lists."""

import csv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from orientation.training.scripts import FOLDS
from orientation.views import Grey, as_grey

CHECK = -1
"""The fold of the pages that are for reporting only."""
_SCRIPTS = {"Greek+Latin": "Latin", "various": "Latin", "Han": "Chinese"}


@dataclass(frozen=True, slots=True)
class CorpusPage:
    path: Path
    collection: str
    content: str
    """"writing", "none" or "picture"."""
    script: str
    fold: int

    def pixels(self) -> Grey:
        with Image.open(self.path) as image:
            return as_grey(image)


def corpus_pages(folder: Path) -> list[CorpusPage]:
    with (folder / "pages.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    sizes = Counter(_source(row["collection"]) for row in rows if row["split"] == "fit")
    folds, totals = {}, [0] * FOLDS
    for source, size in sizes.most_common():
        folds[source] = totals.index(min(totals))
        totals[folds[source]] += size
    return [
        CorpusPage(
            folder / row["file"],
            row["collection"],
            row["content"],
            _SCRIPTS.get(row["script"], row["script"]),
            folds[_source(row["collection"])] if row["split"] == "fit" else CHECK,
        )
        for row in rows
    ]


def _source(collection: str) -> str:
    """Medieval collections from one project may share manuscripts, so they share a fold."""
    projects = ("htrogene", "htromance-project-m", "htr-united-cremma-medieval", "gallicorpora")
    return next((project for project in projects if collection.startswith(project)), collection)
