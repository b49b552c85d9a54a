"""Which way up is a page? Pixels in, readings out. Importing this loads no image library."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from orientation.models import ModelError, model_id
from orientation.reading import TURNS, Patch, Profile, Reading, State, Turn, Writing

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

__all__ = [
    "TURNS",
    "ModelError",
    "Patch",
    "Profile",
    "Reading",
    "State",
    "Turn",
    "Writing",
    "detect",
    "model_id",
]


def detect(
    image: Image | NDArray[Any],
    *,
    profile: Profile = "conservative",
    writing: Writing = "horizontal",
    model: Path | None = None,
) -> Reading:
    """Read one page on its own evidence.

    `image` is a Pillow image of any mode, taken as a viewer shows it, or a grey, RGB or RGBA array
    (uint8, uint16, bool, or floats from 0 to 1). `writing="vertical"` hints that lines run down
    the upright page. `model` is a folder written by `ingest train`; None is the shipped model.
    """
    from orientation.detector import read

    return read(image, profile, writing, model)
