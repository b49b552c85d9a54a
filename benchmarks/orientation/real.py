"""Reads the real pages, with their pixels really turned, and times the reading."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

import orientation
from benchmarks.orientation.tables import table
from benchmarks.orientation.targets import Read
from orientation.reading import TURNS
from orientation.training.corpus import CHECK, CorpusPage
from orientation.training.samples import fold_folder
from orientation.turning import turned


def read(left_out: Path, page: CorpusPage) -> Read:
    """By the shipped model for a `check` page, and otherwise by the one made without its fold."""
    model = None if page.fold == CHECK else fold_folder(left_out, page.fold)
    pixels = page.pixels()
    return Read(page, {t: orientation.detect(turned(pixels, -t), model=model) for t in TURNS})


def speed(sets: Mapping[str, Sequence[CorpusPage]], models: Mapping[str, Path | None]) -> str:
    """Mean CPU ms for a decoded page. The models take turns, so a busy machine slows them alike."""
    for model in models.values():
        orientation.detect(np.eye(99), model=model)
    rows = []
    for name, pages in sets.items():
        totals = np.zeros(len(models))
        for page in pages:
            pixels, marks = page.pixels(), [time.process_time()]
            for model in models.values():
                orientation.detect(pixels, model=model)
                marks.append(time.process_time())
            totals += np.diff(marks) * 1000 / len(pages)
        rows.append([name, *(f"{total:.1f}" for total in totals)])
    return table(["Pages", *models], rows)
