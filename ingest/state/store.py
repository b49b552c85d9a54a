"""What earlier builds worked out, in one SQLite file that is always safe to delete."""

import errno
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
import xxhash

Value = TypeVar("Value")

PageShelf = Literal[
    "reading",
    "likeness",
    "derivatives",
    "parts",
    "exported",
    "pin suits",
    "on the ink",
    "text layer",
    "look",
    "view",
    "retakes",
]
"""Their names begin with a scan's content hash, so a renamed scan finds its own."""
Shelf = (
    PageShelf
    | Literal[
        "checksum",
        "export folder",
        "export images",
        "findings",
        "headers",
        "handlist",
        "transcript",
        "texts",
        "lines",
        "result",
        "details",
        "shared",
        "build",
    ]
)

_SECONDS_BETWEEN_COMMITS = 0.2


class Damaged(sqlite3.DatabaseError):
    """A value fails its checksum, or one that must be there is not."""


class Store:
    """Values by shelf and name. Unless it `writes`, what is put lasts only until it is closed."""

    def __init__(self, path: Path | None, *, writes: bool) -> None:
        is_on_disk = path and (writes or path.is_file())
        self._database = sqlite3.connect(path if path and is_on_disk else ":memory:", timeout=60)
        self._unsaved: dict[tuple[str, str], bytes] | None = None if writes else {}
        self._next_commit = 0.0

    @contextmanager
    def opened(self) -> Iterator["Store"]:
        """Finished work is kept however the block ends."""
        try:
            self._database.executescript(
                "PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS kept (shelf, name, value, PRIMARY KEY (shelf, name))"
            )
            try:
                yield self
            finally:
                self._database.commit()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR_WRITE")):
                raise OSError(errno.ENOSPC, "No space left on device") from None
            raise
        finally:
            self._database.close()

    def get(self, shelf: Shelf, name: str, kind: type[Value]) -> Value | None:
        if self._unsaved and (shelf, name) in self._unsaved:
            return _decoded(name, self._unsaved[shelf, name], kind)
        query = "SELECT value FROM kept WHERE shelf = ? AND name = ?"
        row = self._database.execute(query, (shelf, name)).fetchone()
        return _decoded(name, row[0], kind) if row else None

    def need(self, shelf: Shelf, name: str, kind: type[Value]) -> Value:
        if (value := self.get(shelf, name, kind)) is None:
            raise Damaged(name)
        return value

    def all(self, shelf: Shelf, kind: type[Value]) -> dict[str, Value]:
        rows = self._database.execute("SELECT name, value FROM kept WHERE shelf = ?", (shelf,))
        values = ((name, _decoded(name, data, kind)) for name, data in rows)
        return {name: value for name, value in values if value is not None}

    def put(self, shelf: Shelf, name: str, value: object) -> None:
        data = msgspec.msgpack.encode(value)
        data += _checksum(name, data)
        if self._unsaved is not None:
            self._unsaved[shelf, name] = data
            return
        self._database.execute("REPLACE INTO kept VALUES (?, ?, ?)", (shelf, name, data))
        if time.monotonic() > self._next_commit:
            self._database.commit()
            self._next_commit = time.monotonic() + _SECONDS_BETWEEN_COMMITS

    def keep_only(self, shelf: Shelf, is_wanted: Callable[[str], bool]) -> None:
        names = self._database.execute("SELECT name FROM kept WHERE shelf = ?", (shelf,))
        doomed = [(shelf, name) for (name,) in names if not is_wanted(str(name))]
        self._database.executemany("DELETE FROM kept WHERE shelf = ? AND name = ?", doomed)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        self._database.commit()
        self._next_commit = float("inf")
        with self._database:
            yield
        self._next_commit = 0


def using_store(path: Path, action: Callable[[Store], Value], *, writes: bool) -> Value:
    """If the file turns out to be damaged, `action` starts again without it."""
    try:
        with Store(path, writes=writes).opened() as store:
            return action(store)
    except sqlite3.DatabaseError:
        if writes:
            path.unlink(missing_ok=True)
    try:
        with Store(path if writes else None, writes=writes).opened() as store:
            return action(store)
    except sqlite3.OperationalError as error:
        raise OSError(errno.EIO, str(error), str(path)) from None


def _checksum(name: str, data: bytes | memoryview) -> bytes:
    return xxhash.xxh3_64_digest(data, xxhash.xxh3_64_intdigest(name.encode()))


def _decoded(name: object, data: object, kind: type[Value]) -> Value | None:
    if not (isinstance(name, str) and isinstance(data, bytes)):
        raise Damaged(name)
    value = memoryview(data)[:-8]
    if _checksum(name, value) != data[-8:]:
        raise Damaged(name)
    try:
        return msgspec.msgpack.decode(value, type=kind)
    except msgspec.DecodeError:  # Another release wrote it.
        return None
