"""Suggests `mirror` or `invert` to an editor. A build never flips a page by itself."""

from collections.abc import Iterator, Sequence

import editorial
from ingest.document.outcome import PageOutcome
from ingest.report.model import Flip
from orientation.flips import flipped_runs


def flips_of(undecided: Sequence[str], outcomes: Sequence[PageOutcome]) -> Iterator[Flip]:
    pages = list({each.page: each for each in outcomes}.values())  # Halves share their signs.
    for setting in undecided:
        signs = [getattr(each.read.signs, setting) for each in pages]
        if not (runs := flipped_runs(signs)):
            continue
        places = [at for run in runs for at in run]
        ayes = [pages[at] for at in places if signs[at] == "yes"]
        sample = ayes[len(ayes) // 2]
        ends = (dict.fromkeys(pages[at].page.name for at in (run[0], run[-1])) for run in runs)
        value = len(places) == len(pages) or tuple(map("-".join, ends))
        yield Flip(
            setting=setting,
            line=editorial.pin_line(setting, value),
            numbers=tuple(pages[at].page.number for at in places),
            sample=sample.page.number,
            turn=sample.read.signs.turn if setting == "mirror" else sample.decision.turn,
        )
