"""What reading a transcript gives. Markers stay as typed: only the caller knows the pages."""

from dataclasses import dataclass
from typing import Literal


class TranscriptError(Exception):
    """The cause and the remedy, worded to follow the file's name and a colon."""


class NotATranscript(TranscriptError):
    """The file is sound, but holds something else."""


@dataclass(frozen=True, slots=True)
class Section:
    html: str
    """Sanitised, with its own footnotes. Empty for a blank page."""
    marker: str | None = None
    """What the marker names, such as "12" or "0012.jpg"."""
    in_line: bool = False
    """Words stand before the marker on its line, so it might be a cross-reference instead."""
    first_page: str | None = None
    """If it runs on past a page break, or a line much like a marker, the HTML before that."""
    only_turn: str | None = None
    """If it does so just once, what that line names, or "" for a page break."""
    without_note: tuple[str, ...] = ()
    """The labels of its calls that have no note, or none that is surely theirs."""
    layout: bytes = b""
    """A packed `Layout`, if the file says where its lines lie."""
    image: str = ""
    """What a recogniser's file calls the picture."""


@dataclass(frozen=True, slots=True)
class Transcript:
    divided_by: Literal["markers", "breaks", "nothing"]
    sections: tuple[Section, ...]
    """Divided by markers, only text before the first marker makes a section without one."""
