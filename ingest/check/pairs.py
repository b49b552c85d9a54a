"""Duplicates and retakes, and the line that leaves one of each pair out."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

import editorial
from ingest.check.finding import Finding
from ingest.check.frames import Frame
from ingest.document.page import Page

_AS_SHARP = 0.03


def duplicates_in(documents: Mapping[str, Sequence[Frame]]) -> Iterator[Finding]:
    first: dict[str, str] = {}
    for name, frames in documents.items():
        for scan in {frame.page.scan.source: frame.page.scan for frame in frames}.values():
            if (other := first.setdefault(scan.digest, scan.source)) != scan.source:
                message = f"it is the same file as {other}"
                yield Finding("duplicate", name, scan.source, message, other, exclude=scan.source)


def retake(earlier: Frame, later: Frame, faulty: Container[str]) -> Finding | None:
    """None for two copies of one file, which are duplicates. It names no document yet.

    `faulty` holds the sources that have a finding of their own, which is why frames are retaken.
    """
    one, other = earlier.page, later.page
    if (one.scan.digest, one.index) == (other.scan.digest, other.index):
        return None
    softer, sharper = sorted((later, earlier), key=lambda frame: frame.look.quality.sharpness)
    verdict = f"{sharper.page.source} is the sharper"
    if sharper.look.quality.sharpness < (1 + _AS_SHARP) * softer.look.quality.sharpness:
        verdict = f"{sharper.page.source} is the sharper, but only just"
    worse = softer.page.source
    if sharper.page.source in faulty and worse not in faulty:
        worse = sharper.page.source
        verdict = f"{worse} is the sharper, but has a fault of its own"
    message = f"it shows the same page as {one.source}; {verdict}"
    return Finding("retake", "", other.source, message, one.source, exclude=worse)


def with_exclusions(
    findings: Sequence[Finding],
    documents: Mapping[str, editorial.Document],
    pages: Mapping[str, Page],
) -> tuple[list[Finding], dict[str, str]]:
    """Each pair's finding gains its own lines, and each document gets those for all its pairs."""

    def lines(document: str, sources: Sequence[str]) -> str:
        names = (pages[s].name if s in pages else s.rpartition("/")[2] for s in sources)
        # A table can have only one `exclude`, so the line keeps what is excluded already.
        every = tuple(dict.fromkeys([*documents[document].exclude, *names]))
        return f"{editorial.table_header(document, '')}\n{editorial.pin_line('exclude', every)}"

    sources = defaultdict(list)
    for each in (each for each in findings if each.exclude):
        sources[each.document].append(each.exclude)
    return (
        [replace(f, remedy=lines(f.document, [f.exclude])) if f.exclude else f for f in findings],
        {document: lines(document, own) for document, own in sources.items()},
    )
