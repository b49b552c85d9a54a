"""Weighs a page's evidence: the layout SVM, the trees over every voter, and the thresholds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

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
    trusts_network: bool = False
    """Where the network is decisive, the slower voters need not be heard. A refit never does:
    it may have learnt that the network is steadily wrong about its archive's script."""

    def __call__(self, evidence: Evidence) -> tuple[int, float, Floats]:
        """The likeliest of the evidence's candidate turns, its score, and the belief in each."""
        rows = rows_of([evidence], self.layout)
        beliefs = self.trees(rows)
        [best], [score] = verdicts(beliefs, rows)
        return int(best), float(score), beliefs[0]

    def save(self, path: Path) -> None:
        arrays = asdict(self.layout) | asdict(self.trees) | asdict(self.thresholds)
        np.savez_compressed(path, trusts_network=self.trusts_network, **arrays)

    @staticmethod
    def load(path: Path) -> "Fusion":
        with np.load(path, allow_pickle=False) as arrays:
            return Fusion(
                LayoutSvm(*(arrays[field.name] for field in fields(LayoutSvm))),
                Trees(*(arrays[field.name] for field in fields(Trees))),
                Thresholds(*(float(arrays[field.name]) for field in fields(Thresholds))),
                bool(arrays.get("trusts_network", False)),
            )


def rows_of(pages: Sequence[Evidence], layout: LayoutSvm) -> Floats:
    """(pages, 4, n): what the trees see of each candidate turn."""
    return np.stack(
        [np.column_stack([p.measures, layout(p.heatmaps), p.page_scores]) for p in pages]
    )


def verdicts(belief: Floats, rows: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Each page's likeliest candidate, and the trees' belief in it less that in its best rival."""
    ranked = np.sort(belief, axis=1)
    rival = np.where(belief == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
    scores = belief * (1 - rival)
    # Where the trees cannot choose, the network's guess is better than that of the lesser voters.
    best = np.where(scores.max(axis=1) > 0.5, scores.argmax(axis=1), rows[..., 0].argmax(axis=1))
    return best, scores[np.arange(len(best)), best]
