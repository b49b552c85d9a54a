"""A folder that we publish into. It holds a list of the files we own, and we touch no others."""

import contextlib
import errno
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ingest.derivatives.addresses import is_derivative
from ingest.derivatives.comments import comment_in
from ingest.errors import IngestError
from ingest.files import Signature, digest, file_digest, signature, write_atomically
from ingest.publish.ownership import LIST, as_list, is_inside, listed_files, recognised_files
from site_build.bundle import Bundle, Stream

_UNFINISHED = ".ingest-part"


@dataclass(frozen=True, slots=True)
class Share:
    """One owner's files in a folder. A file's label is its JPEG comment, or else its digest."""

    labels: dict[str, tuple[Signature, str]] = field(default_factory=dict)
    bundles: dict[str, tuple[str, dict[str, str]]] = field(default_factory=dict)
    """By name, each one's key and its files' labels."""


class Folder:
    """What is kept, placed or written goes to the present share."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.written = self.removed = 0
        self._known, self._share = Share(), Share()
        self._is_listed = False

    @cached_property
    def owned(self) -> set[str]:
        listed = listed_files(self.path)
        return recognised_files(self.path) if listed is None else set(listed)

    def recall(self, share: Share) -> None:
        """Spares reading the files that are as an earlier build left them."""
        self._known.labels.update(share.labels)
        self._known.bundles.update(share.bundles)

    def take_share(self) -> Share:
        share, self._share = self._share, Share()
        return share

    def label(self, path: str) -> str | None:
        """None if the file is missing or damaged."""
        if not (seen := signature(f"{self.path}/{path}")):
            return None
        known = self._known.labels.get(path) or self._share.labels.get(path)
        if known and known[0] == seen:
            return known[1]
        file = self.path / path
        if label := comment_in(file.read_bytes()) if is_derivative(path) else file_digest(file):
            self._known.labels[path] = seen, label
        return label

    def size(self, path: str) -> int:
        return (self.path / path).stat().st_size

    def keep(self, path: str) -> None:
        """A file whose label has just been asked for."""
        if path in self._known.labels:
            self._share.labels[path] = self._known.labels.pop(path)

    def place(self, path: str, staged: Path, comment: str) -> None:
        target = self._claim(path)
        try:
            staged.replace(target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            write_atomically(target, staged.read_bytes(), through=self.path / _UNFINISHED)
        self._record(path, comment)

    def write(self, path: str, data: bytes | Stream) -> str:
        if not isinstance(data, bytes):
            return self._stream(path, data)
        label = digest(data)
        if self.label(path) == label:
            self.keep(path)
        else:
            write_atomically(self._claim(path), data, through=self.path / _UNFINISHED)
            self._record(path, label)
        return label

    def fault_of(self, bundle: Bundle) -> str:
        """Why the bundle has to be rendered; empty if its files are here, from the same key."""
        key, labels = self._known.bundles.get(bundle.name, ("", {}))
        if key != bundle.key:
            return "changed" if key else "new"
        return "" if all(self.label(path) == labels[path] for path in labels) else "damaged"

    def add(self, bundles: Iterable[Bundle]) -> None:
        for bundle in bundles:
            if self.fault_of(bundle):
                labels = {path: self.write(path, data) for path, data in bundle.render().items()}
            else:
                labels = self._known.bundles[bundle.name][1]
                for path in labels:
                    self.keep(path)
            self._known.bundles.pop(bundle.name, None)
            self._share.bundles[bundle.name] = bundle.key, labels

    def check_free(self, path: str) -> None:
        """Refuse to replace a file of somebody else's."""
        if path not in self.owned and (self.path / path).exists():
            raise IngestError(
                f"{self.path / path}: the build would replace this file, which it did not write. "
                "Move it away, or build into another folder with --out."
            )

    def finish(self, paths: Iterable[str]) -> None:
        """Remove all our other files. The list of them joins the present share."""
        kept = set(paths)
        for path in filter(is_inside, self.owned - kept):
            self._remove(self.path / path)
        self.owned = kept
        listed = self.path / LIST
        if not listed.is_file() or listed.read_bytes() != as_list(kept):
            self._write_list()
        self._share.labels[LIST] = signature(listed) or (0, 0, 0, 0), ""

    def clear_unfinished(self) -> None:
        """A build that was killed may have left half a file."""
        (self.path / _UNFINISHED).unlink(missing_ok=True)

    def _stream(self, path: str, write: Stream) -> str:
        target, unfinished = self._claim(path), self.path / _UNFINISHED
        try:
            with unfinished.open("wb") as file:
                write(file)
            if (label := file_digest(unfinished)) == self.label(path):
                self.keep(path)
            else:
                unfinished.replace(target)
                self._record(path, label)
        finally:
            self.clear_unfinished()
        return label

    def _claim(self, path: str) -> Path:
        """A file is listed before it is written, so that a kill cannot leave a stray one."""
        self.check_free(path)
        target = self.path / path
        if path not in self.owned:
            if not self._is_listed:
                self._write_list()
            with (self.path / LIST).open("ab") as listed:
                listed.write(f"{path}\n".encode())
            self.owned.add(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    def _write_list(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path / LIST, as_list(self.owned), through=self.path / _UNFINISHED)
        self._is_listed = True

    def _record(self, path: str, label: str) -> None:
        self._known.labels.pop(path, None)
        self._share.labels[path] = signature(self.path / path) or (0, 0, 0, 0), label
        self.written += 1

    def _remove(self, file: Path) -> None:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            file.unlink()
            self.removed += 1
        for folder in file.relative_to(self.path).parents[:-1]:
            with contextlib.suppress(OSError):  # It is not empty.
                (self.path / folder).rmdir()
