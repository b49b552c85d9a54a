"""An optional whole-page classifier, viewed as in Copienator's recipe."""

from pathlib import Path

import numpy as np

from orientation.layout import writing_box
from orientation.models import ModelError
from orientation.network import session
from orientation.reading import TURNS
from orientation.turning import turned
from orientation.views import Floats, Grey, to_shape

SIDE = 224
PROBABILITIES = 16
_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None]
_IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None]


class PageModel:
    """Any ONNX model from (1, 3, 224, 224) to four probabilities, such as PP-LCNet_x1_0_doc_ori."""

    def __init__(self, path: Path) -> None:
        try:
            self._session = session(path)
            self.classify(np.zeros((SIDE, SIDE), np.uint8))
        except Exception as error:  # ONNX Runtime's errors share no narrower parent.
            raise ModelError(
                f"{path} cannot be used as a page model. Give an ONNX file that takes one "
                f"{SIDE}×{SIDE} RGB image and returns four probabilities. ({error})"
            ) from error

    def classify(self, view: Grey) -> Floats:
        """Four probabilities for one 224×224 grey or RGB view."""
        planes = np.atleast_3d(view).transpose(2, 0, 1).astype(np.float32) / 255
        pixels = (planes - _IMAGENET_MEAN) / _IMAGENET_DEVIATION
        answer = self._session.run(None, {self._session.get_inputs()[0].name: pixels[None]})[0]
        return np.asarray(answer).reshape(4)

    def __call__(self, page: Grey, ink: Grey) -> Floats:
        """(4, 16): for each candidate turn, the page and its writing, as turned and half-turned."""
        views = [to_shape(view, SIDE, SIDE) for view in (page, page[writing_box(ink, 12)])]
        answers = np.array([[self.classify(turned(v, turn)) for v in views] for turn in TURNS])
        return np.hstack([answers, np.roll(answers, 2, axis=0)]).reshape(4, PROBABILITIES)
