"""A published page's text, and where its lines and words lie on the page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from site_build.bundle import digest
from site_build.catalogue import Page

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


@dataclass(frozen=True, slots=True)
class Text:
    """As much of a `PageText` as it takes to search it, and to tell whether it has changed."""

    html: str
    lines: str = ""
    """A digest of them, or empty. A long document's would take hundreds of megabytes."""

    @classmethod
    def of(cls, text: PageText) -> "Text":
        return cls(text.html, digest(text.lines) if text.lines else "")


Texts = Mapping[str, Text]
"""Those of a document's transcribed pages, by slug. Halves with equal texts share a transcript."""
LinesOf = Callable[[str], tuple[Line, ...]]
"""Fetches a page's lines by its slug, for a file that has to be made."""


def without_repeats(pages: Sequence[Page], texts: Texts) -> dict[str, Text]:
    """A transcript that the halves of a spread share stays with the first, to be found once."""
    firsts: dict[tuple[int, Text], str] = {}
    for page in pages:
        if page.slug in texts:
            firsts.setdefault((page.number, texts[page.slug]), page.slug)
    return {slug: text for (_, text), slug in firsts.items()}
