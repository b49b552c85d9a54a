"""What the ink rules and the layout SVM add to the network, on the fusion's own hard examples."""

import numpy as np

from benchmarks.orientation.tables import share, table
from orientation import models
from orientation.evidence import MEASURES
from orientation.fusion import verdicts
from orientation.training.fit_fusion import Examples, fit_trees

_INK = [list(MEASURES).index(name) for name in ("direction", "up-share")]
_SILENCED = {
    "All three": [],
    "Without the ink rules": _INK,
    "Without the layout SVM": [len(MEASURES)],
    "The network alone": [*_INK, len(MEASURES)],
}
MISTAKES = 10
"""Each set of voters gets the threshold that lets this many wrong answers through."""


def ablation() -> str:
    """Each fold is scored by trees that were fitted on the others, without the silenced voters."""
    with np.load(models.SHIPPED / models.EXAMPLES) as arrays:
        rows, labels, folds = arrays["rows"], arrays["labels"], arrays["folds"]
    written = labels.any(axis=1)
    lines = []
    for name, columns in _SILENCED.items():
        examples = Examples(rows.astype(np.float32), labels)
        examples.rows[..., columns] = 0
        beliefs = np.zeros(labels.shape)
        for fold in np.unique(folds):
            trees = fit_trees(examples[folds != fold])
            beliefs[folds == fold] = trees(examples.rows[folds == fold])
        best, scores = (part[written] for part in verdicts(beliefs, examples.rows))
        right = labels[written, best]
        threshold = np.sort(scores * ~right)[-MISTAKES - 1]
        lines.append([name, share(~right), share(right & (scores > threshold))])
    return table(["Voters", "Wrong", f"Right and sure, with {MISTAKES} sure and wrong"], lines)
