"""The site's folder and the report's, and which document owns each file in them."""

import os
import urllib.parse
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from ingest.files import fingerprint, signature
from ingest.project import Project
from ingest.publish.folder import Folder, Share
from ingest.state.results import Files
from ingest.state.store import Store


@dataclass(frozen=True, slots=True)
class Details:
    """What is needed of a document's last build only once it has changed."""

    shares: dict[str, Share]
    """By folder."""
    keys: dict[str, tuple[str, str]]
    """By source, each page's keys for its reading and its derivatives."""


class Outputs:
    def __init__(self, project: Project, store: Store) -> None:
        self.site, self.report, self._store = Folder(project.out), Folder(project.report), store
        self.folders = {"site": self.site, "report": self.report}
        self.site_url = f"{project.out.as_uri()}/"
        """From the report's folder."""
        if project.out.drive == project.report.drive:
            way = Path(os.path.relpath(project.out, project.report))
            self.site_url = urllib.parse.quote(f"{way.as_posix()}/")

    def has(self, files: Files) -> bool:
        """Whether they are all as we left them, at the cost of one stat each."""
        tops = {name: f"{folder.path}/" for name, folder in self.folders.items()}
        seen = [[signature(top + path) for path in files.paths[name]] for name, top in tops.items()]
        return fingerprint(seen) == files.signatures

    def details(self, owner: str) -> Details:
        return self._store.get("details", owner, Details) or Details({}, {})

    def recall(self, owner: str) -> None:
        for name, share in self.details(owner).shares.items():
            self.folders[name].recall(share)

    def hand_to(self, owner: str, keys: dict[str, tuple[str, str]]) -> Files:
        """Record all that was kept or written since the last call as this owner's."""
        shares = {name: folder.take_share() for name, folder in self.folders.items()}
        self._store.put("details", owner, Details(shares, keys))
        seen = [[seen for seen, _ in share.labels.values()] for share in shares.values()]
        paths = {name: list(share.labels) for name, share in shares.items()}
        return Files(paths, fingerprint(seen), sum(each[0] for each in seen[0]))

    def renew(self, owner: str, made_from: object, write: Callable[[], None]) -> Files:
        """Files that all documents share. No document's id begins with a slash, as `owner` does."""
        key, known = fingerprint(made_from), self._store.get("shared", owner, tuple[str, Files])
        if not (known and known[0] == key and self.has(known[1])):
            self.recall(owner)
            write()
            self._store.put("shared", owner, known := (key, self.hand_to(owner, {})))
        return known[1]

    def prune(self, kept: Collection[Files]) -> None:
        for name, folder in self.folders.items():
            folder.finish(path for files in kept for path in files.paths[name])
