"""Weighs a page's evidence: the layout SVM, the trees over every voter, and the thresholds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import numpy as np

from orientation.evidence import Evidence
from orientation.layout import LayoutSvm
from orientation.trees import Trees
from orientation.views import Floats


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Scores above which a page is sure under each profile, and decisive under either."""

    conservative: float
    balanced: float
    decisive: float


@dataclass(frozen=True, slots=True)
class Fusion:
    layout: LayoutSvm
    trees: Trees
    thresholds: Thresholds

    def __call__(self, evidence: Evidence) -> Floats:
        """A score from 0 to 1 for each candidate turn."""
        return scores(self.trees, rows_of([evidence], self.layout))[0]  # type: ignore[no-any-return]

    def save(self, path: Path) -> None:
        parts = asdict(self).values()
        np.savez_compressed(path, **{name: value for part in parts for name, value in part.items()})

    @staticmethod
    def load(path: Path) -> "Fusion":
        with np.load(path, allow_pickle=False) as arrays:
            return Fusion(
                LayoutSvm(*(arrays[field.name] for field in fields(LayoutSvm))),
                Trees(*(arrays[field.name] for field in fields(Trees))),
                Thresholds(*(float(arrays[field.name]) for field in fields(Thresholds))),
            )


def rows_of(pages: Sequence[Evidence], layout: LayoutSvm) -> Floats:
    """(pages, 4, n): what the trees see of each candidate turn."""
    return np.stack(
        [np.column_stack([p.measures, layout(p.heatmaps), p.page_scores]) for p in pages]
    )


def scores(trees: Trees, rows: Floats) -> Floats:
    """(pages, 4): the trees' belief in each turn, less the share that they give its best rival."""
    belief = trees(rows)
    ranked = np.sort(belief, axis=1)
    rival = np.where(belief == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
    return belief * (1 - rival)
