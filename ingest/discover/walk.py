"""Lists the files under `raw/`."""

import os
import re
import stat
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

from ingest.errors import IngestError
from ingest.files import Signature, fingerprint, is_racy, signature
from ingest.project import Project

_CLUTTER = re.compile(
    r"\._.*|~\$.*|\.~lock\..*#|~WRL\d+\.tmp|(eh)?thumbs\.db|desktop\.ini|\.DS_Store|Icon\r"
    r"|\.git(keep|ignore|attributes)?|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information"
    r"|lost\+found|\.Trash.*|\.Spotlight-V100|\.fseventsd|\.TemporaryItems|\.AppleDouble",
    re.IGNORECASE | re.DOTALL,
)
"""What operating systems, file servers and Office leave in a folder."""
MISNAMED = "its name is not valid Unicode; rename it"


@dataclass(slots=True)
class Listing:
    """Paths are relative to `raw/`, with forward slashes."""

    files: dict[str, Signature | None] = field(default_factory=dict)
    """A link that leads nowhere has no signature."""
    skipped: dict[str, str] = field(default_factory=dict)
    """What was not looked into, and why."""
    time: int = field(default_factory=time.time_ns)
    """When the walk began."""

    def key(self, seen: Sequence[Signature | None], *more: object) -> str:
        """A file that is brand new might change again unseen, so its key matches no later one."""
        newest = max(filter(None, seen), key=itemgetter(2), default=None)
        return fingerprint(seen, more, is_racy(newest, self.time) and self.time)


def walk(project: Project) -> Listing:
    listing = Listing()
    seen: set[str] = set()
    # Links wait at the back, so a folder that can be reached both ways keeps its real name.
    folders = deque([("", str(project.raw))])
    while folders:
        prefix, folder = folders.popleft()
        if folder in seen:
            listing.skipped[prefix[:-1]] = "it is a link to a folder that is read already"
            continue
        seen.add(folder)
        for entry in _entries(folder):
            source = prefix + entry.name
            if _CLUTTER.fullmatch(entry.name):
                continue
            if not source.isascii() and (plain := _as_text(source)) != source:
                listing.skipped[plain] = MISNAMED
            elif entry.name.startswith("."):
                listing.skipped[source] = "it is hidden"
            elif _is_file(entry):
                listing.files[source] = signature(entry.path)
            elif not entry.is_dir():
                listing.skipped[source] = "it is neither a file nor a folder"
            elif (target := Path(entry.path).resolve()) == Path(entry.path):
                folders.appendleft((f"{source}/", entry.path))
            elif project.raw.is_relative_to(target):
                listing.skipped[source] = "it is a link to a folder that holds it"
            else:
                project.check_apart(target)
                folders.append((f"{source}/", str(target)))
    return listing


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError as error:
        raise IngestError(
            f"{folder}: cannot list the scans ({error.strerror}). Nothing was changed. "
            "Check that the drive is mounted and readable, or name the folder with --raw."
        ) from None


def _is_file(entry: os.DirEntry[str]) -> bool:
    """A broken link counts as a file, so that it fails by name and keeps its page number."""
    if not entry.is_symlink():
        return entry.is_file()
    try:
        return stat.S_ISREG(entry.stat().st_mode)
    except OSError:
        return True


def _as_text(name: str) -> str:
    return name.encode(errors="replace").decode()
