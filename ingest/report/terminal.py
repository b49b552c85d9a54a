"""The report as text."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

import click

from editorial.snippets import pin_line, table_header
from ingest.discover.selection import LOOSE
from ingest.report.model import (
    DocumentReport,
    Flip,
    PageReport,
    Report,
    Summary,
    exceptions,
    riskiest_first,
)
from ingest.wording import counted, listed, plain
from orientation.settling import Vote
from site_build.changes import Change, Verb

_MOST_CHANGES = 10

_EXIF_TURNS = {"3": 180, "6": 90, "8": 270}


def as_text(report: Report) -> str:
    """With colour codes, which `click.echo` leaves out of a log."""
    # The halves of a spread share their number, their turn and their pin.
    pages = list({page.source: page for page in (*report.dropped, *report.pages)}.values())
    by_document: dict[str, list[PageReport]] = {document.id: [] for document in report.documents}
    for page in pages:
        by_document[page.document].append(page)
    parts = [
        _part(
            "Turned upside down as a whole: please check", "red", _turned_over(report, by_document)
        ),
        _part("Mirrored or negative: check, and paste into editorial.toml", "red", _flips(report)),
        _part(
            "Documents",
            None,
            (line for d in report.documents for line in _document(d, by_document[d.id])),
        ),
        _part("Changed since the last build", None, _changes(report.changes)),
        _part("Not published", None, report.withheld),
        _part(
            "Turned against their document",
            None,
            (f"{p.source}: turned {p.turn}°; {p.reason}" for p in pages if p.dissents),
        ),
        _part("Dropped as blank", None, map(_leaf, report.dropped)),
        _part("Notes", None, (f"{note.source}: {note.note}" for note in report.notes)),
        _part(
            "Left whole, but may be spreads",
            "yellow",
            (f"{p.source}: {p.cut_doubt}" for p in pages if p.cut_doubt),
        ),
        _part(
            "Left uncropped: give each a box under crops, or false",
            "yellow",
            (f"{p.source}: {p.crop_doubt}" for p in pages if p.crop_doubt),
        ),
        _part(
            "Unsure: run `ingest review`, or check and paste into editorial.toml",
            "yellow",
            _unsure(report, pages),
        ),
        _part(
            "Rescanned: these are not applied until you put a new line in place of the old",
            "yellow",
            _outdated(pages),
        ),
        _part("Failed", "red", (f"{f.source}: {f.error}" for f in report.failures)),
        _summary(report, pages),
    ]
    return "\n\n".join(filter(None, parts))


def _part(heading: str, colour: str | None, lines: Iterable[str]) -> str:
    body = "".join(f"\n  {plain(line)}" for line in lines)
    return body and click.style(heading, fg=colour, bold=True) + body


def _turned_over(report: Report, pages: Mapping[str, Sequence[PageReport]]) -> Iterator[str]:
    for document in (document for document in report.documents if document.turned_over):
        yield f"{document.id}: if that is right, say so with these lines; if not, with turn = 0"
        yield f"  {table_header(document.id, '')}"
        yield "  turn = 180"
        if others := exceptions(pages[document.id]):
            yield f"  {table_header(document.id)}"
            yield from (f"  {pin_line(page.name, page.turn)}" for page in others)


def _flips(report: Report) -> Iterator[str]:
    for document in (document for document in report.documents if document.flips):
        yield table_header(document.id, "")
        for flip in document.flips:
            yield f"# {suspicion(flip)}; if not, write {flip.setting} = false"
            yield flip.line


def suspicion(flip: Flip) -> str:
    fault = "mirrored, as if scanned from the back" if flip.setting == "mirror" else "negatives"
    return f"pages {_ranges(flip.numbers)} seem to be {fault}"


def _document(document: DocumentReport, pages: Sequence[PageReport]) -> Iterator[str]:
    votes = [vote for vote in document.groups if vote.counts or vote.pooled]
    verdicts = "; ".join(map(_verdict, votes)) or "no common turn (no page is sure)"
    name = f"{LOOSE} (loose pages)" if document.id == LOOSE else document.id
    yield f"{name}: {counted(len(pages), 'page')}, {verdicts}"
    for turn in (90, 180, 270):
        if turned := [page.number for page in pages if page.turn == turn]:
            yield f"  turned {turn}°: {_ranges(turned)}"
    if pinned := [page.number for page in pages if page.basis == "pin"]:
        yield f"  pinned: {_ranges(pinned)}"


def voters(vote: Vote) -> str:
    """What sets a group of pages apart, as words that follow "those"."""
    return " and ".join(map(_already, vote.tag.split(" and ")))


def _already(tag: str) -> str:
    match tag.split():
        case ["/Rotate", turn]:
            return f"already turned {turn}° by the PDF"
        case ["orientation", "3" | "6" | "8" as code]:
            return f"already turned {_EXIF_TURNS[code]}° by their EXIF tag"
        case ["orientation", _]:
            return "already mirrored by their EXIF tag"
    return "that you mirrored"


def _verdict(vote: Vote) -> str:
    verdict = {None: "no common turn", 0: "upright"}.get(vote.turn, f"turn {vote.turn}°")
    votes = Counter(vote.counts) + Counter(vote.leanings if vote.pooled else {})
    counts = ", ".join(f"{count:,} for {turn}°" for turn, count in sorted(votes.items()))
    return f"{f'those {voters(vote)}: ' if vote.tag else ''}{verdict} (votes: {counts})"


def _ranges(numbers: Iterable[int]) -> str:
    runs = itertools.groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)


def _changes(changes: Sequence[Change]) -> Iterator[str]:
    """A line for each document, or one for all when many changed in the same way."""
    for verb in get_args(Verb):
        alike = [change for change in changes if change.change == verb]
        yield from (f"{each.document}: {described(each)}" for each in alike[:_MOST_CHANGES])
        if others := [change.document for change in alike[_MOST_CHANGES:]]:
            yield f"also {verb}, in whole or in part: {listed(others, 30)}"


def described(change: Change, most: int = 8) -> str:
    count, folder = counted(len(change.sources), "page"), f"{change.document}/"
    names = [source.removeprefix(folder) for source in change.sources]
    if change.change == "moved":
        moves = zip(change.moved_from, names, strict=True)
        names = [f"{old.removeprefix(folder)} to {new}" for old, new in moves]
    if not change.whole:
        return f"{change.change} {listed(names, most)}"
    if change.change == "moved":
        return f"moved here, with {count} ({listed(names, 1)})"
    return f"{change.change}, with {count}"


def _outdated(pages: Iterable[PageReport]) -> Iterator[str]:
    for page in pages:
        for old in (old for old in page.outdated if old.kind != "pins"):
            yield f"{table_header(page.document, old.kind)}  # {page.source}"
            yield pin_line(page.name, old.value, old.remark)


def _leaf(page: PageReport) -> str:
    return f"{page.source}, {page.half} half" if page.half else page.source


def _unsure(report: Report, pages: Iterable[PageReport]) -> Iterator[str]:
    documents = {document.id: document for document in report.documents}
    for unsure in riskiest_first(pages):
        document = documents[unsure[0].document]
        if document.doubt:
            yield table_header(document.id, "")
            yield f"# Which way up is this document? {document.doubt}."
            yield "# Write 0 if it is right as it is shown."
            yield f"turn = {document.proposed_turn}"
        if singly := [page for page in unsure if page.outdated or not document.doubt]:
            yield table_header(document.id)
        for page in singly:
            yield f"# {page.source} (page {page.number}): {page.reason}"
            yield page.pin


def _summary(report: Report, pages: Sequence[PageReport]) -> str:
    turned, unsure = sum(page.turn != 0 for page in pages), sum(page.unsure for page in pages)
    found = (
        f"{counted(len(pages), 'page')} in {counted(len(report.documents), 'document')}: "
        f"{turned:,} turned, {unsure:,} unsure, {len(report.failures):,} failed."
    )
    return f"{click.style(found, bold=True)}\n{_work(report.summary)}"


def _work(summary: Summary) -> str:
    site = (
        f"The site is {summary.site_bytes / 1e6:,.1f} MB in {counted(summary.site_files, 'file')}."
    )
    if not (summary.pages_read or summary.files_written or summary.files_removed):
        return f"Nothing had changed. {site}"
    return (
        f"Read {counted(summary.pages_read, 'page')}, encoded {summary.pages_encoded:,}; wrote "
        f"{counted(summary.files_written, 'file')}, removed {summary.files_removed:,}. {site}"
    )
