"""Holds each entry of editorial.toml, and each marker, to the picture that it was written for."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Generic, TypeVar, cast

from editorial.astray import check_releases
from editorial.claims import Claim
from editorial.documents import Document
from editorial.errors import refusal
from editorial.finder import Pictures
from editorial.findings import Findings
from editorial.following import follow
from editorial.lock import ACCEPT, Lock, Row, section
from editorial.missing import check_missing
from editorial.settings import Editorial

Pictured = TypeVar("Pictured", bound=Pictures)


class Guard(Generic[Pictured]):
    """Follows each changed document, then checks them together, and at last gives their rows."""

    def __init__(
        self,
        editorial: Editorial,
        lock: Lock,
        documents: Collection[str],
        hashes: Mapping[str, Collection[str]],
    ) -> None:
        """`documents` are all that there are, and `hashes` those of the changed ones' scans."""
        self._editorial, self._lock, self._documents = editorial, lock, documents
        new = {name: hashes[name] for name in hashes.keys() - lock.sections.keys()}
        self._former_names = _former_names(lock, self._vanished(), new)
        self._findings: list[Findings] = []
        self._missing: dict[str, list[Row]] = {}

    def follow(
        self, document: Document, texts: Sequence[Claim], more_texts: bool, pictures: Pictured
    ) -> Document:
        """The document without the pins that a rescan has outdated.

        `texts` are the claims of its transcripts. `more_texts` says that one could not be read.
        """
        rows = self._lock.rows(self._former_names.get(document.id, document.id))
        found = follow(document, texts, rows, pictures, more_texts)
        found.outdated += pictures.unsuited(found.unconfirmed(self._editorial))
        self._findings.append(found)
        return found.without_outdated()

    def check(self, *, accept: bool) -> None:
        """Raise if an entry has slipped, or a withheld picture may be about to be published."""
        slips = [slip for found in self._findings for slip in found.slips]
        if slips and not accept:
            raise refusal(
                f"{self._lock.path}: entries or markers now land on other scans.",
                [slip.story for slip in sorted(slips, key=lambda slip: not slip.withholds)],
                f"Correct their names or numbers. If they are right as they stand, run {ACCEPT}.",
            )
        if not accept:
            check_releases(self._editorial, self._documents, self._findings)
        self._missing = check_missing(self._lock, self._documents, self._findings, accept=accept)

    def unknown(self) -> Iterator[tuple[Pictured, int]]:
        """The pages whose likeness `sections` will ask for."""
        return (
            (cast(Pictured, f.pictures), number) for f in self._findings for number in f.unknown()
        )

    def sections(self) -> dict[str, str]:
        """The rows of each document that has changed or gone, or has lost a withheld picture."""
        sections = dict.fromkeys(self._vanished(), "")
        while self._findings:
            found = self._findings.pop()
            sections[found.document.id] = section(found.rows(), found.document.slugs)
        for name, rows in self._missing.items():
            if name not in sections:
                others = (row for row in self._lock.rows(name) if row.state != "gone")
                sections[name] = section(others, self._lock.slugs(name))
            sections[name] += section(dict.fromkeys(rows))
        return sections

    def _vanished(self) -> list[str]:
        return [name for name in self._lock.sections if name not in self._documents]


def _former_names(
    lock: Lock, vanished: Sequence[str], new: Mapping[str, Collection[str]]
) -> dict[str, str]:
    """By the most scans in common. One that is on several reels, like a target, says nothing."""
    owners: dict[str, str | None] = {}
    for name, digests in new.items() if vanished else ():
        owners |= {digest: None if digest in owners else name for digest in digests}
    shared = Counter(
        (owner, former)
        for former in sorted(vanished)
        for row in lock.rows(former)
        if (owner := owners.get(row.digest))
    )
    return {owner: former for (owner, former), _ in reversed(shared.most_common())}
