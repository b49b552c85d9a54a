"""What a build leaves for the next one: a result for each document, and one for the whole."""

from dataclasses import dataclass

from ingest.files import Signature
from ingest.report.model import Note, Report, Summary
from site_build.changes import Change
from site_build.outline import Outline

Inputs = dict[str, str]
"""A digest of each thing that a document is built from, under a name that a message can use."""


@dataclass(frozen=True, slots=True)
class Files:
    """The files that one document owns, or else those that all share."""

    paths: dict[str, list[str]]
    """In the folders "site" and "report"."""
    signatures: str
    """A digest of their sizes, dates and inodes."""
    site_bytes: int


@dataclass(frozen=True, slots=True)
class DocumentResult:
    inputs: Inputs
    report: Report
    """Of this document alone."""
    listing: bytes
    """Its part of catalogue.json. Empty if it has no page on the site."""
    outline: Outline | None
    texts: str
    """The name under which the store has its pages' texts."""
    files: Files
    site_key: str
    report_key: str
    """With `site_key`, a digest of what it adds to the files that all documents share."""

    def is_from(self, inputs: Inputs) -> bool:
        """What failed is tried again in every build."""
        return self.inputs == inputs and not self.report.failures


@dataclass(frozen=True, slots=True)
class LastBuild:
    raw: str
    out: str
    """Relative to the project where they lie in it, so that it can be moved."""
    notes: list[Note]
    """On the files that belong to no document."""
    changes: tuple[Change, ...]
    latest_changes: tuple[Change, ...]
    """Those of the last build that had any, so that a second build does not hide them."""
    summary: Summary
    catalogue: Signature | None
