"""What one pinned page can teach a refit."""

import zlib
from functools import cache
from pathlib import Path

import numpy as np

from orientation.detector import has_writing, load
from orientation.evidence import Evidence, gather
from orientation.page_model import PageModel
from orientation.reading import Writing
from orientation.training.fit_fusion import harder
from orientation.views import Grey

Lesson = dict[str, Evidence]
"""Of the "real" page and, if that shows writing, of a "part" of it."""

_page_model = cache(PageModel)


def lesson_of(page: Grey, writing: Writing, page_model: Path | None) -> Lesson:
    """Empty for a page without writing, whose pin says nothing about its pixels."""
    part = harder(np.random.default_rng(zlib.crc32(page[::16].tobytes())), page)
    voter = _page_model(page_model) if page_model else None
    gathered = {
        kind: gather(pixels, load().network, writing, voter)
        for kind, pixels in (("real", page), ("part", part))
    }
    lesson = {kind: found for kind, found in gathered.items() if has_writing(found.survey)}
    return lesson if "real" in lesson else {}
