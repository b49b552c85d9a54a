"""What a worker does with one pinned page for `ingest train`."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ingest.workers.page_task import DecodedPage
from orientation.detector import has_writing, load
from orientation.evidence import Evidence, gather
from orientation.page_model import PageModel
from orientation.reading import Reading
from orientation.training.fit_fusion import harder

_page_model = cache(PageModel)


@dataclass(frozen=True, slots=True)
class Lesson:
    reading: Reading
    """By the model to beat."""
    evidence: dict[str, Evidence]
    """Of the "real" page and, if that shows writing, of a "part" of it."""


def study(page: DecodedPage, page_model: Path | None) -> Lesson | None:
    """None for a page without writing, whose pin says nothing about its pixels."""
    part = harder(np.random.default_rng(zlib.crc32(page.grey[::16].tobytes())), page.grey)
    voter = _page_model(page_model) if page_model else None
    gathered = {
        kind: gather(pixels, load().network, page.reader.writing, voter)
        for kind, pixels in (("real", page.grey), ("part", part))
    }
    evidence = {kind: found for kind, found in gathered.items() if has_writing(found.survey)}
    return Lesson(page.reading, evidence) if "real" in evidence else None
