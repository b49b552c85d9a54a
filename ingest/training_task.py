"""What a worker does with one pinned page for `ingest train`."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ingest.scans.decoding import decode, read
from ingest.scans.facts import READING_SIDE, ScanPage
from ingest.scans.resampling import grey_of, shrunk
from orientation.detector import has_writing, load
from orientation.evidence import Evidence, gather
from orientation.page_model import PageModel
from orientation.reading import Profile, Reading, Turn, Writing
from orientation.training.fit_fusion import harder

_page_model = cache(PageModel)


@dataclass(frozen=True, slots=True)
class Task:
    document: str
    source: str
    page: ScanPage
    pin: Turn
    profile: Profile
    writing: Writing
    model: Path | None
    """The model to beat."""
    page_model: Path | None


@dataclass(frozen=True, slots=True)
class Lesson:
    reading: Reading
    """By the model to beat."""
    evidence: dict[str, Evidence]
    """Of the "real" page and, if that shows writing, of a "part" of it."""


def study(task: Task) -> Lesson | None:
    """None for a page without writing, whose pin says nothing about its pixels."""
    picture = decode(task.page)
    page = shrunk(grey_of(picture.pixels), READING_SIDE)
    part = harder(np.random.default_rng(zlib.crc32(page[::16].tobytes())), page)
    page_model = _page_model(task.page_model) if task.page_model else None
    gathered = {
        kind: gather(pixels, load().network, task.writing, page_model)
        for kind, pixels in (("real", page), ("part", part))
    }
    evidence = {kind: found for kind, found in gathered.items() if has_writing(found.survey)}
    if "real" not in evidence:
        return None
    return Lesson(read(picture, task.profile, task.writing, task.model), evidence)
