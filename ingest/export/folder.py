"""The folder that an export writes. A file is ours while the record has its path and its hash."""

import os
import posixpath
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ingest.discover.archive import Archive
from ingest.errors import IngestError
from ingest.export.record import RECORD, File, Frame, Record, read_record
from ingest.files import Signature, file_digest, signature, write_atomically
from ingest.state.store import Store
from ingest.texts.files import text_digest, texts_under

STAGING = ".ingest-staged"
"""In the folder itself, since that may lie on another drive than the project."""

_SAVING_SHARE = 0.02
"""Of the time. The record is saved whole, so a long one is saved less often."""


class ExportFolder:
    def __init__(self, path: Path, store: Store) -> None:
        self.path, self.staging, self._store = path, path / STAGING, store
        self.record = read_record(path) or Record()
        self._hashes = store.get("export folder", str(path), dict[str, tuple[Signature, str]]) or {}
        self._arrivals: list[tuple[Path, str]] = []
        self._next_save = 0.0

    def check_is_of(self, archive: Archive) -> None:
        """Exporting over another project's folder would remove all its pages."""
        files = self.record.files.values()
        scans = {header.digest for header in archive.headers.values()}
        if files and not any(
            file.document in archive or scan in scans for file in files for _, scan in file.pages
        ):
            raise IngestError(
                f"{self.path}: this folder holds an export of other scans. Nothing was changed. "
                "Check --raw, or name another folder with --to."
            )

    def is_there(self, path: str) -> bool:
        return os.path.lexists(self.path / path)

    def is_ours(self, path: str) -> bool:
        """Whether the file is there, just as we wrote it."""
        whole, file = self.path / path, self.record.files.get(path)
        if not (file and self.is_inside(path) and whole.is_file() and not whole.is_symlink()):
            return False
        if (seen := signature(whole)) and self._hashes.get(path, (None,))[0] != seen:
            self._hashes[path] = seen, file_digest(whole)
        return bool(seen) and self._hashes[path][1] == file.digest

    def is_inside(self, path: str) -> bool:
        """A subfolder may be a link, and somebody may have edited the record."""
        return Path(os.path.realpath((self.path / path).parent)).is_relative_to(self.path)

    def remove(self, path: str) -> None:
        (self.path / path).unlink()
        with suppress(OSError):
            while path := posixpath.dirname(path):
                (self.path / path).rmdir()

    @contextmanager
    def changing(self, staged: Collection[str]) -> Iterator[None]:
        """Of what a stopped export left, only the files with the `staged` names are kept."""
        self.staging.mkdir(parents=True, exist_ok=True)
        texts = (path for path, seen in texts_under(self.path) if seen)
        self.record.begin_round({path: text_digest(self.path / path) for path in texts})
        for file in (file for file in self.staging.iterdir() if file.name not in staged):
            file.unlink()
        try:
            yield
            self.record.forget_gone()
        finally:
            self._save()
        shutil.rmtree(self.staging)

    def needs_tidying(self) -> bool:
        texts = (path for paths in self.record.texts.values() for path in paths)
        return self.staging.exists() or not all(map(self.is_there, texts))

    def add(self, path: str, staged: Path, file: File, frame: Frame | None = None) -> None:
        self.record.files[path] = file
        if frame:
            self.record.show(posixpath.splitext(path)[0], frame, file.digest)
        self._arrivals.append((staged, path))
        if time.monotonic() > self._next_save:
            self._save()

    def remember_hashes(self) -> None:
        own = {path: self._hashes[path] for path in self.record.files if path in self._hashes}
        self._store.put("export folder", str(self.path), own)

    def _save(self) -> None:
        """A file is on record before it arrives, so a kill leaves none that we do not know."""
        start = time.monotonic()
        write_atomically(self.path / RECORD, bytes(self.record), through=self.staging / RECORD)
        self._next_save = start + max(1, (time.monotonic() - start) / _SAVING_SHARE)
        while self._arrivals:
            staged, path = self._arrivals.pop()
            if not self.is_there(path):
                (self.path / path).parent.mkdir(parents=True, exist_ok=True)
                if seen := signature(staged.rename(self.path / path)):
                    self._hashes[path] = seen, self.record.files[path].digest
