"""What comes of reading the text layer of a PDF's page. Standard library only."""

from dataclasses import dataclass

REVISION = 2
"""Raise it when a page's layer would be read differently."""


@dataclass(frozen=True, slots=True)
class Layer:
    html: str = ""
    layout: bytes = b""
    """Packed, in pixels of the page as a viewer shows it."""
    hidden: int = 0
    """How many words were left out."""
    is_misplaced: bool = False
    """Its invisible words do not lie on the writing. They are left out if any may be covered."""
    is_forbidden: bool = False
    """The PDF does not let viewers copy its text."""
