"""One thing that is wrong with a delivery, field for field as `ingest check --json` prints it."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "checksum",
    "missing",
    "unlisted",
    "unreadable",
    "gap",
    "duplicate",
    "retake",
    "blur",
    "exposure",
    "resolution",
    "mirrored",
]


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    document: str
    """Empty for a file that lies in no document's folder."""
    source: str
    message: str
    other: str | None = None
    """The second of a pair, or the list of checksums that names the file."""
    exclude: str = ""
    """Of a pair, the source of the one to leave out."""
    remedy: str = ""
    """Lines for editorial.toml that put it right."""
    accept: str = ""
    """The line that keeps it quiet, under [accepted]."""

    @property
    def is_about_a_page(self) -> bool:
        """Leaving one page out would put it right."""
        return self.kind not in ("checksum", "missing", "unlisted", "gap", "mirrored")


Pictured = list[tuple[Finding, list[tuple[str, str]]]]
"""Findings, each with the source of its pictures and their path in the report's folder."""
