"""How to run a build, as opposed to what it should make."""

from dataclasses import dataclass

from ingest.progress import Progress, silent


@dataclass(frozen=True, slots=True)
class Options:
    jobs: int | None = None
    """Worker processes; None is one for each usable core."""
    scheduler: str | None = None
    accept_order: bool = False
    accept_removal: bool = False
    progress: Progress = silent
