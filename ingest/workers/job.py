"""One piece of work on one scan."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Job:
    function: str
    """As "module:name", so that the main process need not import the image libraries."""
    argument: object
    seconds: float
    """How long it may take before its worker is stopped."""
    memory: int = 0
    """About how many bytes it needs at its peak."""


def survey_job(path: Path, size: int, timeout: float) -> Job:
    """Hashing a file of `size` bytes gets more time for each 100 MB."""
    return Job("ingest.scans.survey:survey", path, timeout * max(1, size / 1e8))


def page_job(function: str, argument: object, megapixels: float, timeout: float) -> Job:
    """Decoding gets more time for each 50 megapixels. It takes about 8 bytes a pixel."""
    return Job(function, argument, timeout * max(1, megapixels / 50), int(megapixels * 8e6))
