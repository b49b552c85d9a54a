"""Fits the layout SVM, the trees and the thresholds, with scikit-learn alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import LinearSVC

from orientation.contents import is_picture, runs_two_ways
from orientation.evidence import MEASURES, Evidence
from orientation.fusion import Fusion, Thresholds, rows_of, verdicts
from orientation.layout import LayoutSvm
from orientation.reading import Turn
from orientation.trees import Trees
from orientation.views import Floats, Grey, to_shape

SEED = 514
COMPONENTS = 32
LANDMARKS = 256
TREES = 100
WRONG_SHARES = (0.004, 0.002, 0.001)
"""Of all samples, those that may be wrong above the conservative, balanced and decisive scores.

Most samples are made to be hard: scraps, unseen fonts, unseen scripts. No whole real page may be.
"""


@dataclass(frozen=True, slots=True)
class Sample:
    evidence: Evidence
    turn: Turn | None
    """The right answer; None for a page without writing."""
    fold: int
    kind: str = "real"
    """Only "real" pages teach the SVM: not a "part" of one, nor "rendered" or "blank" ones."""

    @property
    def labels(self) -> NDArray[np.bool_]:
        """Which of the evidence's candidate turns is right."""
        return np.asarray((90 * np.arange(4) + self.evidence.turn) % 360 == self.turn)


def harder(rng: np.random.Generator, page: Grey) -> Grey:
    """A small part of a page, or all of it at too low a resolution: this is what teaches doubt."""
    if rng.random() < 0.3:
        scale = rng.uniform(350, 800) / max(page.shape)
        return to_shape(page, *(round(side * scale) for side in page.shape))
    height, width = (max(round(side * rng.uniform(0.06, 0.4)), 1) for side in page.shape)
    top, left = (np.subtract(page.shape, (height, width)) * rng.uniform(0.15, 0.85, 2)).astype(int)
    return np.ascontiguousarray(page[top : top + height, left : left + width])


@dataclass(frozen=True, slots=True)
class Examples:
    """What the trees learn from."""

    rows: Floats
    """(pages, 4, n)."""
    labels: NDArray[np.bool_]
    """(pages, 4)."""

    def __getitem__(self, pages: NDArray[np.bool_]) -> "Examples":
        return Examples(self.rows[pages], self.labels[pages])


def fit_fusion(samples: Sequence[Sample]) -> tuple[Fusion, Examples]:
    """Each stage learns from scores that the stage before gave to folds it had not seen.

    The samples are those in which the network found writing.
    """
    examples = unseen_examples(samples, layouts_without(samples))
    folds = np.array([sample.fold for sample in samples])
    mistakes = np.zeros(len(samples))
    for fold in np.unique(folds):
        trees = fit_trees(examples[folds != fold])
        mistakes[folds == fold] = wrong_scores(trees, examples[folds == fold])
    # These are never sure, whatever they score.
    mistakes *= [
        not (is_picture(s.evidence.survey) or runs_two_ways(s.evidence.survey)) for s in samples
    ]
    thresholds = fit_thresholds(mistakes, np.array([sample.kind == "real" for sample in samples]))
    return Fusion(
        fit_layout(samples), fit_trees(examples), thresholds, trusts_network=True
    ), examples


def fit_layout(samples: Sequence[Sample]) -> LayoutSvm:
    whole = [sample for sample in samples if sample.kind == "real"]
    maps = np.concatenate([sample.evidence.heatmaps for sample in whole])
    mean, deviation = maps.mean(axis=0), maps.std(axis=0) + 1e-3
    pca = PCA(min(COMPONENTS, len(maps) - 1), random_state=SEED).fit((maps - mean) / deviation)
    # As gamma="scale": the kernel falls to 1/e at the spread of the pages themselves.
    components = pca.components_ / deviation / np.sqrt(pca.explained_variance_.sum() + 1e-9)
    points = (maps - mean) @ components.T
    kernel = Nystroem(gamma=1, n_components=min(LANDMARKS, len(maps)), random_state=SEED)
    labels = np.concatenate([sample.labels for sample in whole])
    svm = LinearSVC(C=3, dual=False).fit(kernel.fit_transform(points), labels)
    arrays = mean, components, kernel.components_, svm.coef_[0] @ kernel.normalization_
    return LayoutSvm(*(np.asarray(array, np.float32) for array in arrays))


def layouts_without(samples: Sequence[Sample]) -> dict[int, LayoutSvm]:
    """For each fold, an SVM that has not seen it."""
    folds = sorted({sample.fold for sample in samples})
    return {fold: fit_layout([s for s in samples if s.fold != fold]) for fold in folds}


def unseen_examples(samples: Sequence[Sample], layouts: dict[int, LayoutSvm]) -> Examples:
    rows = [rows_of([sample.evidence], layouts[sample.fold]) for sample in samples]
    return Examples(np.concatenate(rows), np.array([sample.labels for sample in samples]))


def fit_trees(examples: Examples, *, monotone: bool = True) -> Trees:
    """Monotone trees never score a turn lower because a voter favours it more."""
    rows, labels = examples.rows, examples.labels
    signs = [*MEASURES.values(), 1]
    forest = ExtraTreesClassifier(
        TREES,
        min_samples_leaf=5,
        max_features=1.0,
        random_state=SEED,
        monotonic_cst=signs if monotone else None,
    ).fit(rows.reshape(-1, rows.shape[-1]), labels.ravel())
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children, measures, values = [], [], []
    for root, tree in zip(roots, trees, strict=True):
        leaf = tree.children_left < 0
        pairs = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(leaf[:, None], np.arange(tree.node_count)[:, None], pairs))
        measures.append(np.where(leaf, 0, tree.feature))
        values.append(np.where(leaf, tree.value[:, 0, 1], tree.threshold))
    return Trees(
        roots.astype(np.int32),
        np.concatenate(children).astype(np.int32),
        np.concatenate(measures).astype(np.uint8),
        np.concatenate(values).astype(np.float32),
    )


def wrong_scores(trees: Trees, examples: Examples) -> Floats:
    """For each page, the score of its likeliest turn if that is wrong, and otherwise 0."""
    best, scores = verdicts(trees(examples.rows), examples.rows)
    return np.asarray(scores * ~examples.labels[np.arange(len(best)), best])


def fit_thresholds(mistakes: Floats, whole: NDArray[np.bool_]) -> Thresholds:
    """From each sample's `wrong_scores`, and whether it is a whole real page."""
    ranked, floor = np.sort(mistakes)[::-1], mistakes[whole].max()
    return Thresholds(*(float(max(ranked[int(s * len(ranked))], floor)) for s in WRONG_SHARES))
