"""Telling whether a file changed, and replacing one whole."""

import os
from pathlib import Path

import msgspec
import xxhash

Signature = tuple[int, int, int, int]
"""Size, times of modification and of change, and inode.

The time of change is there because nobody can set it back: a scan replaced by a file of the same
size and date still shows.
"""

_SECOND = 10**9
_CLOCK_TICK = _SECOND // 100
_FAT_TICK = 2 * _SECOND


def signature(path: str | Path) -> Signature | None:
    """None for a file that is not there, or out of reach."""
    try:
        stat = os.stat(path)  # noqa: PTH116 (runs for every file, and a Path costs more than a stat)
    except OSError:
        return None
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino % 2**63


def is_racy(seen: Signature | None, when: int) -> bool:
    """Whether the file was then so new that another write could leave its signature as it is."""
    if seen is None:
        return False
    tick = _CLOCK_TICK if seen[2] % _CLOCK_TICK else _FAT_TICK
    return -60 * _SECOND < when - seen[2] < tick


def digest(data: bytes | bytearray) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def file_digest(path: Path) -> str:
    hasher = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            hasher.update(block)
    return hasher.hexdigest()


def fingerprint(*values: object) -> str:
    """A digest of plain values and dataclasses."""
    return digest(msgspec.json.encode(values))


def program() -> str:
    """Changes with any file of our own code."""
    found = []
    for package in ("editorial", "ingest", "orientation", "site_build"):
        for parent, folders, names in os.walk(Path(__file__).parent.with_name(package)):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            found += [signature(f"{parent}/{name}") for name in sorted(names)]
    return fingerprint(found)


def write_atomically(path: Path, data: bytes | bytearray, *, through: Path | None = None) -> None:
    """Write to `through` (by default, beside `path`), then move it into place."""
    through = through or path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        through.write_bytes(data)
        through.replace(path)
    except BaseException:
        through.unlink(missing_ok=True)
        raise
