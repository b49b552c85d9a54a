"""Every method on the corpus's pages, with their pixels really turned."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

import orientation
from benchmarks.orientation import peers
from benchmarks.orientation.tables import share, table
from orientation.detector import judge, load
from orientation.evidence import gather
from orientation.page_model import PageModel
from orientation.reading import TURNS, Reading
from orientation.training.corpus import CHECK, CorpusPage
from orientation.training.samples import fold_folder
from orientation.turning import turned
from orientation.views import Floats, as_grey, to_shape

OURS = "archive-ingest"
_page_model = cache(PageModel)


@dataclass(frozen=True, slots=True)
class Trial:
    page: CorpusPage
    readings: list[Reading]
    """For the page lying so that it needs each turn."""
    answers: dict[str, dict[int, int]]
    """By method, then by the turn that was needed."""
    recipe: Floats


def trial(left_out: Path, lcnet: Path, tesseract_step: int, index: int, page: CorpusPage) -> Trial:
    model = load(None if page.fold == CHECK else fold_folder(left_out, page.fold))
    with Image.open(page.path) as image:
        colour = np.asarray(image.convert("RGB"))
    grey = as_grey(colour)
    lying = {turn: turned(grey, -turn) for turn in TURNS}
    evidence = {turn: gather(pixels, model.network) for turn, pixels in lying.items()}
    readings = [judge(found, model.fusion) for found in evidence.values()]
    views = [peers.lcnet(_page_model(lcnet), turned(colour, -turn)) for turn in TURNS]
    together = 90 * int(sum(np.roll(view, -k) for k, view in enumerate(views)).argmax())
    answers = {
        OURS: {turn: reading.turn for turn, reading in zip(TURNS, readings, strict=True)},
        "its network alone": {
            turn: (90 * int(e.measures[:, 0].argmax()) + e.turn) % 360
            for turn, e in evidence.items()
        },
        "its layout SVM alone": {
            turn: (90 * int(model.fusion.layout(e.heatmaps).argmax()) + e.turn) % 360
            for turn, e in evidence.items()
        },
        "Ink rules alone": {turn: peers.ink_rules(pixels) for turn, pixels in lying.items()},
        "PP-LCNet, one view": {t: 90 * int(v.argmax()) for t, v in zip(TURNS, views, strict=True)},
        "PP-LCNet, four views": {turn: (together + turn) % 360 for turn in TURNS},
    }
    if tesseract_step and index % tesseract_step == 0:
        turn = TURNS[index // tesseract_step % 4]
        answers["Tesseract OSD"] = {turn: peers.tesseract(lying[turn])}
    small = peers.at_75_dpi(colour)
    recipe = [peers.recipe_features(_page_model(lcnet), turned(small, turn)) for turn in (0, 180)]
    return Trial(page, readings, answers, np.stack(recipe))


def accuracy(trials: list[Trial], recipes: dict[int, peers.Recipe]) -> Iterator[str]:
    """`recipes` holds, for each fold, one that has not seen it."""
    written = [t for t in trials if t.page.content == "writing"]
    rows = []
    for method in dict.fromkeys(method for t in written for method in t.answers):
        pairs = [pair for t in written for pair in t.answers.get(method, {}).items()]
        wrong = [needed != given for needed, given in pairs]
        silent = [given == peers.NO_ANSWER for _, given in pairs]
        flags = ([given == 180 for needed, given in pairs if needed == turn] for turn in (180, 0))
        rows.append([method, share(wrong), share(silent), *map(share, flags)])
    flagged = np.array(
        [recipes[t.page.fold].scores(t.recipe) > recipes[t.page.fold].threshold for t in written]
    )
    rows.append(["Published fusion", "", "", share(flagged[:, 1]), share(flagged[:, 0])])
    yield table(
        ["Method", "Wrong", "Of which no answer", "Inverted caught", "Upright flagged"], rows
    )

    groups = {"All": written} | {
        script: [t for t in written if t.page.script == script]
        for script, _ in Counter(t.page.script for t in written).most_common()
    }
    yield table(
        [
            "Script",
            "Wrong",
            "Sure",
            "Sure and wrong",
            "Called blank",
            "Does not turn with its pixels",
        ],
        [[name, *map(share, zip(*map(_marks, own), strict=True))] for name, own in groups.items()],
    )
    if blank := [t.readings[0].sure for t in trials if t.page.content == "none"]:
        yield f"Pages without writing that are sure: {share(blank)}"


def _marks(trial: Trial) -> tuple[bool, ...]:
    upright = trial.readings[0]
    wrong = any(reading.turn != turn for reading, turn in zip(trial.readings, TURNS, strict=True))
    seen = {
        ((r.turn - t) % 360, r.state, r.score) for r, t in zip(trial.readings, TURNS, strict=True)
    }
    return wrong, upright.sure, upright.sure and wrong, upright.state == "no writing", len(seen) > 1


def speed(files: list[Path], side: int, lcnet: Path, recipe: peers.Recipe) -> list[str]:
    """Mean CPU ms for a decoded page of `side` px. The recipe gets its 75 dpi page for nothing."""
    model, totals = _page_model(lcnet), np.zeros(3)
    load()
    for file in files:
        with Image.open(file) as image:
            colour = np.asarray(image.convert("RGB"))
        scale = min(side / max(colour.shape), 1)
        colour = to_shape(colour, *(round(length * scale) for length in colour.shape[:2]))
        grey, small = as_grey(colour), peers.at_75_dpi(colour)
        marks = [time.process_time()]
        orientation.detect(grey)
        marks.append(time.process_time())
        recipe.scores(peers.recipe_features(model, small)[None])
        marks.append(time.process_time())
        peers.lcnet(model, small)
        totals += np.diff([*marks, time.process_time()]) * 1000 / len(files)
    return [*(f"{total:.1f}" for total in totals), f"{totals[0] / totals[1]:.2f}"]
