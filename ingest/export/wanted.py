"""The files that an export should hold, each with a key over all that shapes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.document.inputs import TEMPLATES
from ingest.document.plan import DocumentPlan
from ingest.export.order import SUFFIXES, Format
from ingest.export.pieces import Piece
from ingest.export.record import File
from ingest.files import fingerprint
from ingest.texts.laying import INK_REVISION
from site_build.download import recipe


@dataclass(frozen=True, slots=True, eq=False)
class Wanted:
    path: str
    key: str
    plan: DocumentPlan
    pieces: Sequence[Piece]
    """For a PDF, the blank ones too, since they count in the labels."""

    @property
    def shown(self) -> list[Piece]:
        return [piece for piece in self.pieces if not piece.is_blank]

    def recorded(self, digest: str) -> File:
        pages = dict.fromkeys((each.page.source, each.page.scan.digest) for each in self.shown)
        return File(self.plan.id, self.key, digest, tuple(pages))


def wanted_files(
    plan: DocumentPlan, name: str, pieces: Sequence[Piece], kind: Format
) -> Iterator[Wanted]:
    """`name` is that of the document's PDF."""
    shown = [piece for piece in pieces if not piece.is_blank]
    if kind != "pdf":
        for piece in shown:
            key = fingerprint(piece.key(kind), piece.page.source)
            yield Wanted(piece.name + SUFFIXES[kind], key, plan, [piece])
    elif shown:
        pages = [(p.key(kind), p.page.source, p.page.number, p.is_blank) for p in pieces]
        how = plan.inputs[TEMPLATES], recipe(), INK_REVISION
        key = fingerprint(pages, repr(plan.description), plan.texts, how)
        yield Wanted(name + SUFFIXES[kind], key, plan, pieces)
