"""A check's findings as text for the terminal, and as a table for the bureau."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence

import click

from ingest.check.checking import Verdict
from ingest.check.finding import Finding
from ingest.wording import counted, listed, plain

_SHOWN_OF_A_KIND, _DOCUMENTS_SHOWN = 3, 30
_COLUMNS = ("document", "source", "kind", "other", "message")


def by_document(findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.document].append(finding)
    return groups


def as_text(verdict: Verdict) -> str:
    parts, documents = [], by_document(verdict.findings)
    for name, findings in list(documents.items())[:_DOCUMENTS_SHOWN]:
        lines = [*_lines(findings), *verdict.exclusions.get(name, "").splitlines()]
        heading = click.style(plain(name or "The delivery"), bold=True)
        parts.append(heading + "".join(f"\n  {plain(line)}" for line in lines))
    if others := list(documents)[_DOCUMENTS_SHOWN:]:
        parts.append(plain(f"There are findings in {listed(others)} too."))
    return "\n\n".join([*parts, click.style(total(verdict), bold=True)])


def total(verdict: Verdict) -> str:
    checksums = (
        f"{counted(verdict.verified, 'file')} had a checksum"
        if verdict.verified
        else "No file had a checksum"
    )
    accepted = f", and {verdict.accepted:,} accepted" if verdict.accepted else ""
    return (
        f"{counted(len(verdict.pages), 'page')} in {counted(verdict.documents, 'document')}: "
        f"{counted(len(verdict.findings), 'finding')}{accepted}. {checksums}."
    )


def _lines(findings: Sequence[Finding]) -> Iterator[str]:
    for kind in dict.fromkeys(finding.kind for finding in findings):
        alike = [finding for finding in findings if finding.kind == kind]
        yield from (f"{kind}: {each.source}: {each.message}" for each in alike[:_SHOWN_OF_A_KIND])
        if more := alike[_SHOWN_OF_A_KIND:]:
            yield f"{kind}: also {listed([each.source.rpartition('/')[2] for each in more], 5)}"


def as_csv(findings: Sequence[Finding]) -> bytes:
    """With a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    rows = ([_as_text(getattr(each, name) or "") for name in _COLUMNS] for each in findings)
    csv.writer(text).writerows([_COLUMNS, *rows])
    return text.getvalue().encode("utf-8-sig")


def is_ours(table: bytes) -> bool:
    """Whether a file may be written over. With notes in a column of their own, it may not."""
    return table.startswith(as_csv([]))


def _as_text(cell: str) -> str:
    """A spreadsheet would take a cell that begins like this for a formula."""
    return (
        f"'{cell}"
        if cell.lstrip().startswith(("=", "+", "-", "@")) or cell[:1] in ("\t", "\r")
        else cell
    )
