"""One piece of work on one scan."""

from dataclasses import dataclass
from pathlib import Path

from ingest.files import Signature


@dataclass(frozen=True, slots=True)
class Job:
    function: str
    """As "module:name", so that the main process need not import the image libraries."""
    argument: object
    seconds: float
    """How long it may take before its worker is stopped."""
    memory: int = 0
    """About how many bytes it needs at its peak."""


def header_job(path: Path, seen: Signature | None, timeout: float) -> Job:
    return hashing_job("ingest.decode.inspecting:read_header", path, seen, timeout)


def hashing_job(function: str, argument: object, seen: Signature | None, timeout: float) -> Job:
    """It gets more time for each 100 MB of its file."""
    return Job(function, argument, timeout * max(1, seen[0] / 1e8 if seen else 1))
