"""Refits the SVM, the trees and the thresholds to one archive, and measures the result."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from orientation import models
from orientation.detector import judge
from orientation.fusion import Fusion, Thresholds
from orientation.reading import Profile, Reading, Turn
from orientation.training.fit_fusion import (
    SEED,
    Examples,
    Sample,
    fit_layout,
    fit_thresholds,
    fit_trees,
    layouts_without,
    unseen_examples,
    wrong_scores,
)
from orientation.trees import Trees
from orientation.views import Floats

MAX_REPEATS = 5
"""How many times over an archive's few pages may count against the many shipped examples."""


@dataclass(frozen=True, slots=True)
class Tally:
    pages: int
    wrong: int
    sure_and_wrong: int
    not_sure: int

    @staticmethod
    def of(answers: Iterable[tuple[Reading, Turn | None]]) -> "Tally":
        """From readings with their pages' true turns."""
        marks = [(reading.sure, reading.turn != turn) for reading, turn in answers]
        wrong = sum(wrong for _, wrong in marks)
        not_sure = sum(not sure for sure, _ in marks)
        return Tally(len(marks), wrong, marks.count((True, True)), not_sure)

    def beats(self, other: "Tally") -> bool:
        """No gain elsewhere pays for one more wrong answer."""
        ours, theirs = ((t.sure_and_wrong, t.wrong, t.not_sure) for t in (self, other))
        return self.wrong <= other.wrong and ours < theirs


def refit(samples: Sequence[Sample], profile: Profile) -> tuple[Fusion, Tally]:
    """The new fusion, and how the whole pages fare when their fold is left out of it.

    The samples have writing, and those of kind "real" come from at least two folds.
    """
    layouts = layouts_without(samples)
    examples = unseen_examples(samples, layouts)
    folds = np.array([sample.fold for sample in samples])
    trees = {fold: _trees(examples[folds != fold]) for fold in layouts}
    whole = np.array([sample.kind == "real" for sample in samples])
    mistakes = np.zeros(len(samples))
    for fold in layouts:
        mistakes[folds == fold] = wrong_scores(trees[fold], examples[folds == fold])
    without = {
        fold: Fusion(layouts[fold], trees[fold], _thresholds(mistakes[whole & (folds != fold)]))
        for fold in layouts
    }
    tally = Tally.of(
        (judge(sample.evidence, without[sample.fold], profile), sample.turn)
        for sample in samples
        if sample.kind == "real"
    )
    return Fusion(fit_layout(samples), _trees(examples), _thresholds(mistakes[whole])), tally


def _trees(own: Examples) -> Trees:
    """The shipped examples stay in: pinned pages alone would not teach what to doubt."""
    with np.load(models.SHIPPED / models.EXAMPLES) as arrays:
        rows, labels = arrays["rows"], arrays["labels"]
    # They have no page model's scores, so they borrow some at random, which say nothing.
    spare = own.rows[..., rows.shape[-1] :].reshape(4 * len(own.rows), -1)
    borrowed = spare[np.random.default_rng(SEED).integers(len(spare), size=labels.shape)]
    repeats = int(np.clip(len(rows) // len(own.rows), 1, MAX_REPEATS))
    mixed = Examples(
        np.concatenate([np.dstack([rows, borrowed]), *[own.rows] * repeats]),
        np.concatenate([labels, *[own.labels] * repeats]),
    )
    # Not monotone, since the network may be steadily wrong about this archive's script.
    return fit_trees(mixed, monotone=False)


def _thresholds(mistakes: Floats) -> Thresholds:
    """Never below the shipped ones: a few pages without a mistake do not show that less is safe."""
    shipped = Fusion.load(models.SHIPPED / models.FUSION).thresholds
    return Thresholds(
        *map(max, astuple(shipped), astuple(fit_thresholds(mistakes, np.ones(len(mistakes), bool))))
    )
