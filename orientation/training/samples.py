"""Pages for fitting the fusion, each scored by a network that has seen nothing of its fold."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cache, partial
from pathlib import Path

import numpy as np

from orientation import models
from orientation.evidence import gather
from orientation.network import Network
from orientation.training import blanks, materials, pictures
from orientation.training.corpus import CorpusPage
from orientation.training.fit_fusion import Sample, harder
from orientation.training.fonts import typecase
from orientation.training.scripts import FOLDS
from orientation.views import Grey, to_shape


def fold_folder(work: Path, fold: int) -> Path:
    return work / f"without-fold-{fold}"


def make_samples(
    pool: Executor, pages: Sequence[CorpusPage], work: Path, rendered: int
) -> list[Sample]:
    batches = [
        pool.map(partial(_real, work), range(len(pages)), pages, chunksize=8),
        pool.map(partial(_rendered, work), range(rendered), chunksize=8),
    ]
    return [sample for batch in batches for made in batch for sample in made]


def emptied(rng: np.random.Generator, page: Grey) -> Grey:
    """A real page as a blank leaf, half the time with its writing showing through from the back."""
    page = to_shape(page, *(round(side * 1100 / max(page.shape)) for side in page.shape))
    bare = blanks.erased(page)
    ink = np.maximum(bare, page) - page
    through = materials.showing_through(rng, ink) * rng.integers(2)
    return materials.scanned(rng, blanks.grey((1 - through) * bare))


def _real(work: Path, seed: int, page: CorpusPage) -> list[Sample]:
    # Nobody has said which way the lettering on these runs.
    if (
        page.content == "marked"
        or page.captioned
        or (page.content, page.kind) == ("picture", "text")
    ):
        return []
    rng = np.random.default_rng([4, seed])
    pixels = page.pixels()
    sample = partial(_sample, work, page.fold)
    if page.content == "picture":
        return [sample(pixels, "blank"), sample(pictures.with_rows(rng, pixels), "blank")]
    if page.content == "none":
        return [sample(pixels, "blank")]
    made = [sample(pixels, "real"), sample(harder(rng, pixels), "part")]
    return [*made, sample(emptied(rng, pixels), "blank")] if seed % 6 == 0 else made


def _rendered(work: Path, seed: int) -> list[Sample]:
    rng = np.random.default_rng([5, seed])
    fold = seed % FOLDS
    if rng.random() < 0.2:
        kind = str(rng.choice(list(blanks.BLANKS)))
        scan = materials.scanned(rng, blanks.BLANKS[kind](rng, (1100, 800)))
        return [_sample(work, fold, scan, "blank")]
    case = typecase(work / "fonts")
    face = case.pick(rng, [fold])
    scan = materials.page(rng, case, face, str(rng.choice(materials.MATERIALS)))
    return [_sample(work, fold, scan, "rendered")]


def _sample(work: Path, fold: int, page: Grey, kind: str) -> Sample:
    evidence = gather(page, _network(fold_folder(work, fold)))
    return Sample(evidence, None if kind == "blank" else 0, fold, kind)


@cache
def _network(folder: Path) -> Network:
    return Network(folder / models.NETWORK)
