"""Our likeliest turn beside the answers of other methods, on the written pages of `corpus`."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.orientation import peers
from benchmarks.orientation.tables import share, table
from benchmarks.orientation.targets import Read
from orientation.page_model import PageModel
from orientation.reading import TURNS
from orientation.training.corpus import CHECK, CorpusPage
from orientation.training.scripts import FOLDS
from orientation.turning import turned
from orientation.views import Floats, as_grey

_page_model = cache(PageModel)


@dataclass(frozen=True, slots=True)
class Trial:
    page: CorpusPage
    answers: dict[str, dict[int, int]]
    """By method, then by the turn that was needed."""
    recipe: Floats


def compared(pool: Executor, pages: Sequence[Read], lcnet: Path, step: int) -> Iterator[str]:
    """A table for `check`, and one for the collections left out. Tesseract reads every `step`."""
    pages = [read for read in pages if (read.page.content, read.page.kind) == ("writing", "text")]
    trials = list(pool.map(partial(_trial, lcnet, step), range(len(pages)), pages))
    recipes = {}
    for fold in (CHECK, *range(FOLDS)):
        seen = [t for t in trials if t.page.fold not in (CHECK, fold)]
        features = np.stack([t.recipe for t in seen])
        recipes[fold] = peers.Recipe.fit(features, [t.page.collection for t in seen])
    yield _table("On `check`", [t for t in trials if t.page.fold == CHECK], recipes)
    yield _table("On collections left out", [t for t in trials if t.page.fold != CHECK], recipes)


def _trial(lcnet: Path, tesseract_step: int, index: int, read: Read) -> Trial:
    with Image.open(read.page.path) as image:
        colour = np.asarray(image.convert("RGB"))
    grey = as_grey(colour)
    lying = {turn: turned(grey, -turn) for turn in TURNS}
    views = [peers.lcnet(_page_model(lcnet), turned(colour, -turn)) for turn in TURNS]
    together = 90 * int(sum(np.roll(view, -k) for k, view in enumerate(views)).argmax())
    answers = {
        "archive-ingest": {turn: reading.turn for turn, reading in read.readings.items()},
        "Ink rules alone": {turn: peers.ink_rules(pixels) for turn, pixels in lying.items()},
        "PP-LCNet, one view": {t: 90 * int(v.argmax()) for t, v in zip(TURNS, views, strict=True)},
        "PP-LCNet, four views": {turn: (together + turn) % 360 for turn in TURNS},
    }
    if tesseract_step and index % tesseract_step == 0:
        turn = TURNS[index // tesseract_step % 4]
        answers["Tesseract OSD"] = {turn: peers.tesseract(lying[turn])}
    small = peers.at_75_dpi(colour)
    recipe = [peers.recipe_features(_page_model(lcnet), turned(small, turn)) for turn in (0, 180)]
    return Trial(read.page, answers, np.stack(recipe))


def _table(title: str, trials: list[Trial], recipes: dict[int, peers.Recipe]) -> str:
    """`recipes` holds, for each fold, one that has not seen it."""
    rows = []
    for method in dict.fromkeys(method for t in trials for method in t.answers):
        pairs = [pair for t in trials for pair in t.answers.get(method, {}).items()]
        wrong = [needed != given for needed, given in pairs]
        silent = [given == peers.NO_ANSWER for _, given in pairs]
        flags = ([given == 180 for needed, given in pairs if needed == turn] for turn in (180, 0))
        rows.append([method, share(wrong), share(silent), *map(share, flags)])
    flagged = np.array(
        [recipes[t.page.fold].scores(t.recipe) > recipes[t.page.fold].threshold for t in trials]
    )
    rows.append(["Published fusion", "", "", share(flagged[:, 1]), share(flagged[:, 0])])
    return table([title, "Wrong", "Of which no answer", "Inverted caught", "Upright flagged"], rows)
