"""The site's folder and the report's, and which document owns each file in them."""

import os
import urllib.parse
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ingest.files import fingerprint, signature
from ingest.project import Project
from ingest.publish.folder import Folder, Share
from ingest.state.results import Files
from ingest.state.store import Store

SHARED = ""
"""Owns the files that belong to no one document."""


@dataclass(frozen=True, slots=True)
class Details:
    """What is needed of a document's last build only once it has changed."""

    site: Share = field(default_factory=Share)
    report: Share = field(default_factory=Share)
    keys: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By source, each page's keys for its reading and its derivatives."""


class Outputs:
    def __init__(self, project: Project, store: Store) -> None:
        self.site, self.report, self._store = Folder(project.out), Folder(project.report), store

    @property
    def site_url(self) -> str:
        """From the report's folder."""
        site, report = self.site.path, self.report.path
        if site.drive != report.drive:
            return f"{site.as_uri()}/"
        return urllib.parse.quote(f"{Path(os.path.relpath(site, report)).as_posix()}/")

    def has(self, files: Files) -> bool:
        """Whether they are all as we left them, at the cost of one stat each."""
        site, report = f"{self.site.path}/", f"{self.report.path}/"
        seen = (
            [signature(site + p) for p in files.site],
            [signature(report + p) for p in files.report],
        )
        return fingerprint(*seen) == files.signatures

    def details(self, owner: str) -> Details:
        return self._store.get("details", owner, Details) or Details()

    def recall(self, owner: str) -> None:
        details = self.details(owner)
        self.site.recall(details.site)
        self.report.recall(details.report)

    def hand_to(self, owner: str, keys: dict[str, tuple[str, str]]) -> Files:
        """Record all that was kept or written since the last call as this owner's."""
        site, report = self.site.take_share(), self.report.take_share()
        self._store.put("details", owner, Details(site, report, keys))
        seen = [[seen for seen, _ in share.labels.values()] for share in (site, report)]
        size = sum(each[0] for each in seen[0])
        return Files(list(site.labels), list(report.labels), fingerprint(*seen), size)

    def prune(self, others: Collection[Files]) -> None:
        """Remove all that is neither theirs, nor kept or written since the last `hand_to`."""
        self.site.finish(path for files in others for path in files.site)
        self.report.finish(path for files in others for path in files.report)
