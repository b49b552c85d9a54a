"""A forest kept as flat arrays, so that reading a page needs no scikit-learn."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from orientation.views import Floats


@dataclass(frozen=True, slots=True)
class Trees:
    """All the trees' nodes in one row. Both children of a leaf are the leaf itself."""

    roots: NDArray[np.int32]
    children: NDArray[np.int32]
    """(nodes, 2): where to go when the measure is at most the node's value, and when above."""
    measures: NDArray[np.uint8]
    values: Floats
    """A split's threshold, or a leaf's share of right turns."""

    def __call__(self, rows: Floats) -> Floats:
        """(..., measures) to (...): the mean of the leaves reached, from 0 to 1."""
        flat = rows.reshape(-1, rows.shape[-1]).astype(np.float32)
        nodes = np.tile(self.roots, (len(flat), 1))
        offsets = np.arange(0, flat.size, flat.shape[1])[:, None]
        while True:
            above = flat.take(offsets + self.measures.take(nodes)) > self.values.take(nodes)
            reached, nodes = nodes, self.children.take(2 * nodes + above)
            if np.array_equal(reached, nodes):
                return np.asarray(self.values[nodes].mean(axis=1).reshape(rows.shape[:-1]))
