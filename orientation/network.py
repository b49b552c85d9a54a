"""ONNX Runtime, and the patch network that runs on it."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from orientation.reading import TURNS
from orientation.turning import turned
from orientation.views import Floats, Grey

WRITING, MIRRORED, LATIN = 4, 5, 6
"""Columns of the network's answer, after one for each turn. The other scripts follow Latin."""


def session(path: Path) -> Any:
    """One thread: the build already runs a worker on each core, and sums keep their order."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Network:
    def __init__(self, path: Path) -> None:
        self._session = session(path)

    def __call__(self, patches: Grey) -> Floats:
        """(n, 96, 96) patches to a row of probabilities each.

        The first four are the turns that would right the patch, and sum to 1. Then: that it shows
        writing, that the writing is mirrored, and each script. The network cannot tell a
        script it never met from that script's mirror image, which is how we know such writing.
        """
        if len(patches) == 0:
            return np.zeros((0, self._session.get_outputs()[0].shape[1]), np.float32)
        [answers] = self._session.run(None, {"patches": patches[:, None].astype(np.float32)})
        return np.asarray(answers)

    def from_all_sides(self, patches: Grey) -> Floats:
        """The mean over each patch's four turns, which cancels much of the error."""
        looks = [self(np.array([turned(patch, turn) for patch in patches])) for turn in TURNS]
        for quarters, look in enumerate(looks):
            look[:, :4] = np.roll(look[:, :4], quarters, axis=1)
        return np.asarray(np.mean(looks, axis=0))
