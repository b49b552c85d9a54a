"""A check, stage by stage. It shares the build's workers and store, and publishes nothing."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

import editorial
from ingest.check.faults import faults_of, mirrored_in
from ingest.check.finding import Finding, Kind
from ingest.check.fixity import fixity
from ingest.check.frames import frame_of, look_at, retakes_in
from ingest.check.lists import checksum_lists
from ingest.check.pairs import duplicates_in, retake, with_exclusions
from ingest.check.sequence import gaps_in
from ingest.discover.archive import Archive, discover
from ingest.discover.selection import LOOSE
from ingest.discover.walk import MISNAMED
from ingest.document.page import Page, pages_of
from ingest.files import fingerprint
from ingest.run import Run


@dataclass(frozen=True, slots=True)
class Verdict:
    findings: list[Finding]
    exclusions: dict[str, str]
    """By document, the lines that leave out one of each of its pairs."""
    accepted: int
    """How many more there are that editorial.toml accepts."""
    pages: dict[str, Page]
    """All that were looked at, by source."""
    documents: int
    verified: int
    """Files that have a checksum."""


def check_delivery(run: Run) -> Verdict:
    archive = discover(run)
    documents = editorial.resolve_delivery(run.settings, archive)
    pages = {name: _pages(run, document) for name, document in documents.items()}
    by_source = {page.source: page for own in pages.values() for page in own}

    lists = list(checksum_lists(run.project.raw, archive))
    findings = list(_in_documents(archive, fixity(run, archive, lists)))
    findings += _in_documents(archive, _misnamed(archive))
    errors = look_at(run, list(by_source.values()))
    frames = {
        name: [frame_of(run.store, p) for p in own if p not in errors]
        for name, own in pages.items()
    }
    for name, document in documents.items():
        findings += _unreadable(name, pages[name], errors)
        findings += _gaps(name, archive)
        findings += [*faults_of(name, frames[name]), *mirrored_in(document, frames[name])]
    faulty = {each.source for each in findings if each.is_about_a_page or each.kind == "checksum"}
    findings += duplicates_in(frames)
    retakes = (retake(*pair, faulty) for pair in retakes_in(run, list(frames.values())))
    findings += _in_documents(archive, filter(None, retakes))

    # A file may fail in two lists, or in a list and in the decoder.
    once = {
        (each.kind, each.source, each.source == each.other and each.message): each
        for each in findings
    }
    order = {name: at for at, name in enumerate(archive)}
    left = sorted(
        filter(None, (coded(each, archive, run.settings) for each in once.values())),
        key=lambda each: (order.get(each.document, -1), get_args(Kind).index(each.kind)),
    )
    return Verdict(
        *with_exclusions(left, documents, by_source),
        accepted=len(once) - len(left),
        pages=by_source,
        documents=len(documents),
        verified=len({source for each in lists for source, _ in each.found}),
    )


def _pages(run: Run, document: editorial.Document) -> tuple[Page, ...]:
    """Those of a withheld document too. An excluded page has been dealt with."""
    return pages_of(replace(document, publish=True), run.settings, run.jobs_for(document))


def _unreadable(
    document: str, pages: Sequence[Page], errors: Mapping[Page, str]
) -> Iterator[Finding]:
    for page in (page for page in pages if page in errors):
        source = page.scan.source if page.scan.failed else page.source
        yield Finding("unreadable", document, source, errors[page])


def _misnamed(archive: Archive) -> Iterator[Finding]:
    """The walk passes over these, so nothing else would tell that they went unchecked."""
    for source, why in archive.listing.skipped.items():
        if why == MISNAMED:
            yield Finding("unreadable", "", source, why)


def _gaps(document: str, archive: Archive) -> Iterator[Finding]:
    sources = {posixpath.basename(source): source for source in archive.sources[document]}
    for gap in gaps_in(list(sources)):
        yield Finding("gap", document, sources[gap.after], gap.message, sources[gap.before])


def _in_documents(archive: Archive, findings: Iterable[Finding]) -> Iterator[Finding]:
    owners = {source: name for name, sources in archive.sources.items() for source in sources}
    for finding in findings:
        folder = posixpath.dirname(finding.source) or LOOSE
        owner = owners.get(finding.source) or owners.get(finding.source.rpartition("#")[0])
        yield replace(finding, document=owner or (folder if folder in archive else ""))


def coded(finding: Finding, archive: Archive, settings: editorial.Editorial) -> Finding | None:
    """With the line that accepts it, which holds only while its scans do. None if that is there."""
    sources = (finding.source, finding.other or "")
    headers = (archive.headers.get(s) or archive.headers.get(s.rpartition("#")[0]) for s in sources)
    # Only scans have headers. For any other file, the message holds its checksum.
    held = [h and h.digest for h in headers], finding.kind == "checksum" and finding.message
    name, code = f"{finding.kind} {finding.source}", fingerprint(held)[:8]
    if settings.accepted.get(name) == code:
        return None
    return replace(finding, accept=editorial.pin_line(name, code))
