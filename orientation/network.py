"""ONNX Runtime, and the patch network that runs on it."""

import base64
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from orientation.finder import Finder
from orientation.turning import turned
from orientation.views import Floats, Grey

WRITING, MIRRORED, PICTURE, LATIN = 4, 5, 6, 7
"""Columns of the network's answer, after one for each turn. The other scripts follow Latin."""
FINDER = "finder"
"""A network's file carries the finder that it taught, under this key. Format 1 has none."""
_FIRST_WIDTH = 52
"""Of the answer of a format 1 network, which has no column for pictures."""


def votes_of(answers: Floats) -> Floats:
    """(n, 4): the chance that a patch is unmirrored writing which each turn rights."""
    legible = answers[:, WRITING] * (1 - answers[:, MIRRORED])
    return answers[:, :4] * legible[:, None]


def session(source: Path | bytes) -> Any:
    """One thread: the build already runs a worker on each core, and sums keep their order."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


class Network:
    def __init__(self, path: Path) -> None:
        self._session = session(path)
        packed = self._session.get_modelmeta().custom_metadata_map.get(FINDER)
        self.finder = Finder(session(base64.b64decode(packed))) if packed else None

    def __call__(self, patches: Grey) -> Floats:
        """(n, 96, 96) patches to a row of probabilities each.

        The first four are the turns that would right the patch, and sum to 1. Then: that it shows
        writing, that the writing is mirrored, that it is part of a picture, and each script. The
        network cannot tell a script it never met from that script's mirror image, which is how we
        know such writing.
        """
        if len(patches) == 0:
            answers = np.zeros((0, self._session.get_outputs()[0].shape[1]), np.float32)
        else:
            [answers] = self._session.run(None, {"patches": patches[:, None].astype(np.float32)})
        if answers.shape[1] == _FIRST_WIDTH:
            answers = np.insert(answers, PICTURE, 0, axis=1)
        return np.asarray(answers)

    def turned(self, patches: Grey, turn: int) -> Floats:
        """The answers for the patches as they are, but from a look at them in another turn."""
        answers = self(np.array([turned(patch, turn) for patch in patches]))
        answers[:, :4] = np.roll(answers[:, :4], turn // 90, axis=1)
        return answers
