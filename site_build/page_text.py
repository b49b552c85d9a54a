"""A published page's text, and where its lines and words lie on the page."""

from collections.abc import Mapping
from dataclasses import dataclass

Quad = tuple[float, float, float, float, float, float, float, float]
"""The x and y of four corners, in fractions of the published page's width and height.

They are the top left, top right, bottom right and bottom left as the recogniser saw the writing.
"""


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    quad: Quad


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    quad: Quad
    words: tuple[Word, ...] = ()
    """In reading order. Empty if only the line's place is known."""


@dataclass(frozen=True, slots=True)
class PageText:
    html: str
    """Sanitised. The text of `lines[n]` stands in a `<span data-line="n">`."""
    lines: tuple[Line, ...] = ()
    """In reading order. Empty if the text has no coordinates, or none that can be trusted."""


Texts = Mapping[str, PageText]
"""Those of a document's transcribed pages, by slug. Halves with equal texts share a transcript."""
