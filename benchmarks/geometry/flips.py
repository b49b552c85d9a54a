"""Offers documents of five neighbouring pages: plain, mirrored, negative, and both."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from benchmarks.geometry.corpus import Page
from orientation import detect
from orientation.flips import FEWEST, Signs, flipped_runs
from orientation.geometry.strokes import Grey
from orientation.signs import signs_of
from orientation.turning import mirrored

PAGES = 5
SETTINGS = ("mirror", "invert")
FLIPS = (("mirror",), ("invert",), SETTINGS)


def report(pages: list[Page], material: list[Page]) -> Iterator[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for source, every_page in ("corpus", pages), ("material", material):
        for _, collection in groupby(every_page, lambda page: page.collection):
            greys = (page.grey() for page in collection)
            signs = [{flips: _signs(grey, flips) for flips in ((), *FLIPS)} for grey in greys]
            documents = [signs[at : at + PAGES] for at in range(0, len(signs) - PAGES + 1, PAGES)]
            counts[f"{source}: plain, whole collections"].update(_verdicts(signs, ()))
            for document in documents:
                written = sum(page[()].mirror != "no writing" for page in document)
                group = source + ", with lettering on under two pages" * (written < FEWEST)
                for flips in (), *FLIPS:
                    name = " and ".join(flips) or "plain"
                    counts[f"{group}: {name}"].update(_verdicts(document, flips))
    yield f"{'Suggestions':66}documents    right  for just those pages"
    for name, tally in sorted(counts.items()):
        yield f"  {name:64}{tally['all']:9}{tally['right']:9}{tally['exact']:9}"


def _signs(grey: Grey, flips: tuple[str, ...]) -> Signs:
    page = mirrored(grey) if "mirror" in flips else grey
    page = ~page if "invert" in flips else page
    return signs_of(page, detect(page), lambda: detect(mirrored(page)))


def _verdicts(document: list[dict], flips: tuple[str, ...]) -> Iterator[str]:
    runs = {
        setting: flipped_runs([getattr(page[flips], setting) for page in document])
        for setting in SETTINGS
    }
    yield "all"
    if flips == tuple(filter(runs.get, SETTINGS)):
        yield "right"
        if all(runs[setting] == [range(len(document))] for setting in flips):
            yield "exact"
