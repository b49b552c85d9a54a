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
    """Hashing gets more time for each 100 MB."""
    seconds = timeout * max(1, seen[0] / 1e8 if seen else 1)
    return Job("ingest.decode.inspecting:read_header", path, seconds)
