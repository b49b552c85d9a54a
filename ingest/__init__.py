"""Turns a folder of scans into upright web images and a reading site."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ingest.affine import Affine
from ingest.errors import IngestError

if TYPE_CHECKING:
    from ingest.report.model import Report

__all__ = ["Affine", "IngestError", "build"]

Folder = str | PathLike[str]


def build(
    project: Folder = ".",
    *,
    raw: Folder | None = None,
    out: Folder | None = None,
    jobs: int | None = None,
    accept_order: bool = False,
    accept_removal: bool = False,
    scheduler: str | None = None,
) -> Report:
    """Do what `ingest build` does, and return the report.

    A scan that cannot be read is one of the report's `failures`. Bad configuration raises
    `IngestError` or `editorial.EditorialError` before anything is written.
    """
    from ingest.pipeline.build import build
    from ingest.project import Project
    from ingest.run import Options

    folders = Project.at(Path(project), Path(raw) if raw else None, Path(out) if out else None)
    return build(folders, Options(jobs, scheduler, accept_order, accept_removal))
