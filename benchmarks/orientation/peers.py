"""The other ways to tell which way up a page is."""

import io
import os
import re
import subprocess
from dataclasses import dataclass

import numpy as np
from PIL import Image
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from orientation.ink import block_votes, direction, ink_of, up_share
from orientation.layout import writing_box
from orientation.page_model import SIDE, PageModel
from orientation.turning import turned
from orientation.views import Floats, Grey, to_shape

NO_ANSWER = -1


def lcnet(model: PageModel, page: Grey) -> Floats:
    """The probability of each turn, from the middle of the page at 256 px, as PaddleOCR runs it."""
    scale = 256 / min(page.shape[:2])
    small = to_shape(page, *(round(side * scale) for side in page.shape[:2]))
    top, left = ((side - SIDE) // 2 for side in small.shape[:2])
    # Its classes say how far the page has been turned, which is the opposite of our turn.
    return model.classify(small[top : top + SIDE, left : left + SIDE])[[0, 3, 2, 1]]


def ink_rules(page: Grey) -> int:
    """At the page's full size, as they were published."""
    ink = ink_of(page)
    across = direction(block_votes(ink))
    if abs(across) <= 1 or (share := up_share(ink, across=across > 0)) == 0.5:
        return NO_ANSWER
    return 90 * (across < 0) + 180 * (share < 0.5)


def tesseract(page: Grey) -> int:
    file = io.BytesIO()
    Image.fromarray(page).save(file, "PPM")
    found = subprocess.run(
        ["tesseract", "-", "-", "--psm", "0", "--dpi", "200"],
        input=file.getvalue(),
        capture_output=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        check=False,
    )
    answer = re.search(rb"Rotate: (\d+)", found.stdout)
    return int(answer[1]) if answer else NO_ANSWER


def at_75_dpi(colour: Grey) -> Grey:
    """Taking the page for A4."""
    scale = min(877 / max(colour.shape), 1)
    return to_shape(colour, *(round(side * scale) for side in colour.shape[:2]))


def recipe_features(model: PageModel, page: Grey) -> Floats:
    """The published fusion's 1,440 heatmap values and 16 probabilities, of RGB at 75 dpi."""
    darkest = np.minimum(np.minimum(page[..., 0], page[..., 1]), page[..., 2])
    ink, faint = (
        np.pad(darkest[15:-15, 15:-15] < level, 15).view(np.uint8) for level in (100, 140)
    )
    box = writing_box(ink, 12) if ink.sum() >= 5 else (slice(None), slice(None))
    features = []
    for mask in (ink, ink[box], faint):
        for shape in ((12, 8), (24, 16)):
            grid = np.sqrt(to_shape(mask.astype(np.float32), *shape)).ravel()
            features.append(grid / max(float(np.linalg.norm(grid)), 1e-9))
    for view in (to_shape(page, SIDE, SIDE), to_shape(page[box], SIDE, SIDE)):
        features += [model.classify(view), model.classify(turned(view, 180))]
    return np.concatenate(features)


@dataclass(frozen=True, slots=True)
class Recipe:
    """The published upside-down screen, with its conservative profile."""

    svm: Pipeline
    trees: ExtraTreesClassifier
    threshold: float

    @staticmethod
    def fit(features: Floats, collections: list[str]) -> "Recipe":
        """`features` is (pages, 2, 1456): upright and inverted. A quarter sets the threshold."""
        apart = np.isin(collections, sorted(set(collections))[::4])
        rows = features[~apart].reshape(-1, features.shape[-1])
        inverted = np.arange(len(rows)) % 2
        groups = np.repeat(np.array(collections)[~apart], 2)
        svm = make_pipeline(StandardScaler(), SVC(C=3, gamma="scale"))
        unseen = cross_val_predict(
            svm,
            rows[:, :-16],
            inverted,
            groups=groups,
            cv=GroupKFold(4),
            method="decision_function",
        )
        trees = ExtraTreesClassifier(200, min_samples_leaf=5, max_features=1.0, random_state=514)
        trees.fit(np.column_stack([unseen, rows[:, -16:]]), inverted)
        upright = Recipe(svm.fit(rows[:, :-16], inverted), trees, 0).scores(features[apart, 0])
        return Recipe(svm, trees, float(np.quantile(upright, 0.99)))

    def scores(self, rows: Floats) -> Floats:
        layout = self.svm.decision_function(rows[:, :-16])
        return np.asarray(self.trees.predict_proba(np.column_stack([layout, rows[:, -16:]]))[:, 1])
