"""Fits the layout SVM, the trees and the thresholds, with scikit-learn alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import LinearSVC

from orientation.detector import has_writing
from orientation.evidence import MEASURES, Evidence
from orientation.fusion import Fusion, Thresholds, rows_of, scores
from orientation.layout import LayoutSvm
from orientation.reading import Turn
from orientation.trees import Trees
from orientation.views import Floats, Grey, resized

SEED = 514
COMPONENTS = 32
LANDMARKS = 256
TREES = 100


@dataclass(frozen=True, slots=True)
class Sample:
    evidence: Evidence
    turn: Turn | None
    """The right answer; None for a page without writing."""
    fold: int
    kind: str = "real"
    """"real" pages set the thresholds. A "part" of one, "rendered" or "blank" only teach."""
    group: str = ""

    @property
    def labels(self) -> NDArray[np.bool_]:
        """Which of the evidence's candidate turns is right."""
        return np.asarray((90 * np.arange(4) + self.evidence.turn) % 360 == self.turn)


def harder(rng: np.random.Generator, page: Grey) -> Grey:
    """A small part of a page, or all of it at too low a resolution: this is what teaches doubt."""
    if rng.random() < 0.3:
        scale = rng.uniform(350, 800) / max(page.shape)
        return resized(page, *(round(side * scale) for side in page.shape))
    height, width = (max(round(side * rng.uniform(0.06, 0.4)), 1) for side in page.shape)
    top, left = (np.subtract(page.shape, (height, width)) * rng.uniform(0.15, 0.85, 2)).astype(int)
    return np.ascontiguousarray(page[top : top + height, left : left + width])


def fit_fusion(samples: Sequence[Sample]) -> Fusion:
    """Each stage learns from scores that the stage before gave to folds it had not seen."""
    samples = [sample for sample in samples if has_writing(sample.evidence.survey)]
    rows, labels = unseen_rows(samples), np.array([sample.labels for sample in samples])
    folds = np.array([sample.fold for sample in samples])
    found = np.zeros(labels.shape)
    for fold in np.unique(folds):
        trees = fit_trees(rows[folds != fold], labels[folds != fold])
        found[folds == fold] = scores(trees, rows[folds == fold])
    return Fusion(fit_layout(samples), fit_trees(rows, labels), fit_thresholds(found, labels))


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


def unseen_rows(samples: Sequence[Sample]) -> Floats:
    """The trees' rows, each page scored by an SVM that has not seen its fold."""
    folds = {sample.fold for sample in samples}
    layouts = {fold: fit_layout([s for s in samples if s.fold != fold]) for fold in folds}
    return np.concatenate([rows_of([s.evidence], layouts[s.fold]) for s in samples])


def fit_trees(rows: Floats, labels: NDArray[np.bool_], *, monotone: bool = True) -> Trees:
    """Monotone trees never score a turn lower because a voter favours it more."""
    signs = [*MEASURES.values(), 1]
    forest = ExtraTreesClassifier(
        TREES,
        min_samples_leaf=5,
        max_features=1.0,
        random_state=SEED,
        monotonic_cst=signs + [0] * (rows.shape[-1] - len(signs)) if monotone else None,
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


def fit_thresholds(found: Floats, labels: NDArray[np.bool_]) -> Thresholds:
    """Each is the lowest score that lets no more than its share of wrong answers through."""
    right = np.take_along_axis(labels, found.argmax(axis=1)[:, None], axis=1)[:, 0]
    wrong = np.sort(found.max(axis=1) * ~right)[::-1]
    return Thresholds(*(float(wrong[int(share * len(wrong))]) for share in (0.002, 0.001, 0)))
