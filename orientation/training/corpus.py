"""The real pages: folders that each hold a `pages.csv` and the upright images that it lists."""

import csv
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PIL import Image

from orientation.training.scripts import FOLDS
from orientation.views import Grey, as_grey

CHECK = -1
"""The fold of the pages that are for reporting only."""

Content = Literal["writing", "picture", "none", "marked"]
"""Music and maps are writing. A marked leaf has one small mark, which may lie any way up."""

_SCRIPTS = {"Greek+Latin": "Latin", "various": "Latin", "": "Latin", "Han": "Chinese"}
_CONTENTS: dict[str, Content] = {"picture": "picture", "none": "none", "marked": "marked"}
_PROJECTS = (
    *("htrogene", "htromance-project-m", "htr-united-cremma-medieval", "gallicorpora"),
    "kbnlwikimedia",
)
"""The collections of each may share volumes, so they share a fold."""

_Row = dict[str, str]


@dataclass(frozen=True, slots=True)
class CorpusPage:
    path: Path
    collection: str
    content: Content
    script: str
    fold: int
    kind: str = "text"
    """Or "music", "map", "table", "cover", "picture" and so on, where the folder says."""
    captioned: bool = False

    def pixels(self) -> Grey:
        with Image.open(self.path) as image:
            return as_grey(image)


def corpus_pages(*folders: Path) -> list[CorpusPage]:
    """Each folder is dealt into folds in its turn, so a further one moves no earlier page."""
    folds: dict[str, int] = {}
    pages = []
    for folder in folders:
        with (folder / "pages.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        _deal([row for row in rows if row["split"] == "fit"], folds)
        pages += [
            CorpusPage(
                folder / row["file"],
                row["collection"],
                _content(row),
                _SCRIPTS.get(row["script"], row["script"]),
                folds[_source(row)] if row["split"] == "fit" else CHECK,
                _kind(row),
                "caption" in row.get("traits", ""),
            )
            for row in rows
        ]
    return pages


def _deal(rows: list[_Row], folds: dict[str, int]) -> None:
    """The largest source first, each to the fold that has least of its commonest kind."""
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        kinds[_source(row)][_kind(row)] += 1
    held: list[Counter[str]] = [Counter() for _ in range(FOLDS)]
    for source in sorted(kinds, key=lambda name: (name not in folds, -kinds[name].total())):
        [(kind, _)] = kinds[source].most_common(1)
        totals = [fold[kind] for fold in held]
        held[folds.setdefault(source, totals.index(min(totals)))] += kinds[source]


def _content(row: _Row) -> Content:
    if row.get("has_a_way_up") == "no" and row["kind"] != "marked":
        return "none"
    return _CONTENTS.get(row.get("content") or row["kind"], "writing")


def _kind(row: _Row) -> str:
    """A folder with a `content` column is of running text, and its `kind` is not ours."""
    return "text" if "content" in row else row["kind"]


def _source(row: _Row) -> str:
    """Blank leaves are filed as "leaves-" and the collection that they came from."""
    collection = row["collection"].removeprefix("leaves-")
    return next((project for project in _PROJECTS if collection.startswith(project)), collection)
