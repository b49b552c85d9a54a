"""What earlier builds worked out, in one append-only file.

Each line is a checksum, a key's digest and a JSON value. A line that was torn by a kill or damaged
later is passed over, and the work behind it is done again.
"""

import base64
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec
import xxhash

Value = TypeVar("Value")

_TOLERATED_WASTE = 0.1


class Cache:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._values: dict[bytes, bytes] = {}
        self._unused: set[bytes] = set()
        self._unsaved: list[bytes] = []
        self._file: BinaryIO | None = None
        self._lines = 0

    def load(self) -> None:
        """What was put before stays."""
        if not self._path.is_file():
            return
        newer = dict(self._values)
        with self._path.open("rb") as file:
            for line in file:
                self._lines += 1
                if line[:8] == b"%08x" % zlib.crc32(line[8:]):
                    key, _, value = line[8:-1].partition(b"\t")
                    self._values[key] = value
        self._unused = self._values.keys() - newer.keys()
        self._values |= newer

    def get(self, key: str, kind: type[Value]) -> Value | None:
        name = _name(key)
        if (value := self._values.get(name)) is None:
            return None
        self._unused.discard(name)
        try:
            return msgspec.json.decode(value, type=kind)
        except msgspec.DecodeError:  # Another release wrote it.
            return None

    def put(self, key: str, value: object) -> None:
        name, encoded = _name(key), msgspec.json.encode(value)
        self._unused.discard(name)
        if self._values.get(name) == encoded:
            return
        self._values[name] = encoded
        self._lines += 1
        if self._file:
            self._file.write(_line(name, encoded))
        else:
            self._unsaved.append(name)

    def flush(self) -> None:
        if self._file:
            self._file.flush()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Nothing reaches the disk outside this block. If it ends well, unused entries go."""
        with self._path.open("ab") as self._file:
            if self._unsaved or self._lines > len(self._values):
                self._file.write(b"\n")  # The last line may be torn.
            self._file.writelines(_line(name, self._values[name]) for name in self._unsaved)
            self._unsaved.clear()
            self.flush()
            yield
        self._file = None
        if self._lines > (len(self._values) - len(self._unused)) * (1 + _TOLERATED_WASTE):
            compacted = self._path.with_suffix(".part")
            with compacted.open("wb") as file:
                used = (entry for entry in self._values.items() if entry[0] not in self._unused)
                file.writelines(_line(*entry) for entry in used)
            compacted.replace(self._path)


def _name(key: str) -> bytes:
    """Keys are long, and a large build holds hundreds of thousands."""
    return base64.b64encode(xxhash.xxh3_128_digest(key.encode(errors="surrogateescape")))[:22]


def _line(name: bytes, value: bytes) -> bytes:
    body = b"%b\t%b\n" % (name, value)
    return b"%08x%b" % (zlib.crc32(body), body)
