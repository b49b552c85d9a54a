"""A folder that we publish into. It holds a list of the files we own, and we touch no others."""

import contextlib
import errno
from collections.abc import Iterable
from pathlib import Path

from ingest.derivatives.addresses import is_derivative
from ingest.derivatives.tags import tag_of
from ingest.errors import IngestError
from ingest.files import digest, packed, signature, write_atomically
from ingest.pipeline.cache import Cache
from ingest.pipeline.ownership import LIST, LIST_HEADING, owned_files
from ingest.project import Project
from site_build.bundle import Bundle

_UNFINISHED = ".ingest-part"


class Output:
    """Files that are neither kept, placed nor written before `finish` are pruned."""

    def __init__(self, folder: Path, name: str, cache: Cache) -> None:
        """`name` stands for the folder in the cache, which thus survives moving the project."""
        self._name = name
        self.folder = folder
        self.owned = owned_files(folder)
        self.written = self.removed = 0
        self._cache = cache
        self._known: dict[str, tuple[bytes, str] | None] = {}
        self._kept: set[str] = set()
        self._is_listed = False

    def label(self, path: str) -> str | None:
        """A derivative's tag, or another file's digest. None if it is missing or damaged."""
        if path not in self._known:
            self._known[path] = self._inspect(path)
        known = self._known[path]
        return known[1] if known else None

    def keep(self, path: str) -> None:
        self._kept.add(path)

    def place(self, path: str, staged: Path, tag: str, *, move: bool) -> None:
        """Publish a staged derivative."""
        target = self._claim(path)
        if move:
            try:
                staged.replace(target)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
                move = False
        if not move:
            write_atomically(target, staged.read_bytes(), through=self.folder / _UNFINISHED)
        self._record(path, tag)

    def write(self, path: str, data: bytes) -> str:
        label = (is_derivative(path) and tag_of(data)) or digest(data)
        if self.label(path) == label:
            self.keep(path)
        else:
            write_atomically(self._claim(path), data, through=self.folder / _UNFINISHED)
            self._record(path, label)
        return label

    def files_of(self, bundle: Bundle) -> Iterable[str] | None:
        """None unless all of the bundle's files are here, made from the same key."""
        key, labels = self._cache.get(self._bundle_key(bundle), tuple[str, dict[str, str]]) or (
            "",
            {},
        )
        current = key == bundle.key and all(self.label(path) == labels[path] for path in labels)
        return labels if current else None

    def add(self, bundle: Bundle) -> None:
        if (paths := self.files_of(bundle)) is not None:
            self._kept.update(paths)
        else:
            labels = {path: self.write(path, data) for path, data in bundle.render().items()}
            self._cache.put(self._bundle_key(bundle), (bundle.key, labels))

    def check_free(self, path: str) -> None:
        """Refuse to replace a file of somebody else's."""
        if path not in self.owned and (self.folder / path).exists():
            raise IngestError(
                f"{self.folder / path}: the build would replace this file, which it did not write. "
                "Move it away, or build into another folder with --out."
            )

    def finish(self) -> None:
        for path in self.owned - self._kept:
            self._remove(self.folder / path)
        self.owned = self._kept
        (self.folder / _UNFINISHED).unlink(missing_ok=True)
        listed = _as_list(self.owned)
        if not (self.folder / LIST).is_file() or (self.folder / LIST).read_bytes() != listed:
            self._write_list()

    def signatures(self) -> list[bytes]:
        """Packed, of the files we own, in order of path, as this build last saw them."""
        return [known[0] if (known := self._known[path]) else b"" for path in sorted(self.owned)]

    def _file_key(self, path: str) -> str:
        return f"{self._name}/{path}"

    def _bundle_key(self, bundle: Bundle) -> str:
        return f"bundle {self._file_key(bundle.name)}"

    def _inspect(self, path: str) -> tuple[bytes, str] | None:
        file = f"{self.folder}/{path}"
        if not (seen := packed(signature(file))):
            return None
        known = self._cache.get(self._file_key(path), tuple[bytes, str])
        if known and known[0] == seen:
            return known
        data = Path(file).read_bytes()
        label = tag_of(data) if is_derivative(path) else digest(data)
        if label is None:
            return None
        self._cache.put(self._file_key(path), (seen, label))
        return seen, label

    def _claim(self, path: str) -> Path:
        """A file is listed before it is written, so that a kill cannot leave a stray one."""
        self.check_free(path)
        target = self.folder / path
        if path not in self.owned:
            if not self._is_listed:
                self._write_list()
            with (self.folder / LIST).open("ab") as listed:
                listed.write(f"{path}\n".encode())
            self.owned.add(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    def _write_list(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        listed = _as_list(self.owned)
        write_atomically(self.folder / LIST, listed, through=self.folder / _UNFINISHED)
        self._is_listed = True

    def _record(self, path: str, label: str) -> None:
        seen = packed(signature(self.folder / path))
        self._known[path] = seen, label
        self._cache.put(self._file_key(path), (seen, label))
        self.keep(path)
        self.written += 1

    def _remove(self, file: Path) -> None:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            file.unlink()
            self.removed += 1
        for folder in file.relative_to(self.folder).parents[:-1]:
            with contextlib.suppress(OSError):  # It is not empty.
                (self.folder / folder).rmdir()


def outputs(project: Project, cache: Cache) -> tuple[Output, Output]:
    """The site's folder, and the editors' desk: the report's."""
    return Output(project.out, "site", cache), Output(project.report, "report", cache)


def _as_list(paths: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in (LIST_HEADING, *sorted(paths))).encode()
