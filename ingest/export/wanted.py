"""The files that an export should hold, each with a key over all that shapes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ingest.document.inputs import TEMPLATES
from ingest.document.plan import DocumentPlan
from ingest.export.order import SUFFIXES, Format
from ingest.export.plates import Plate
from ingest.export.record import File
from ingest.files import fingerprint
from ingest.texts.laying import INK_REVISION
from site_build.download import recipe


@dataclass(frozen=True, slots=True, eq=False)
class Wanted:
    path: str
    key: str
    plan: DocumentPlan
    plates: Sequence[Plate]
    """For a PDF, the blank ones too, since they count in the labels."""

    @property
    def shown(self) -> list[Plate]:
        return [plate for plate in self.plates if not plate.is_blank]

    def recorded(self, digest: str) -> File:
        pages = dict.fromkeys((each.page.source, each.page.scan.digest) for each in self.shown)
        return File(self.plan.id, self.key, digest, tuple(pages))


def wanted_files(
    plan: DocumentPlan, name: str, plates: Sequence[Plate], kind: Format
) -> Iterator[Wanted]:
    """`name` is that of the document's PDF."""
    shown = [plate for plate in plates if not plate.is_blank]
    if kind != "pdf":
        for plate in shown:
            key = fingerprint(plate.key(kind), plate.page.source)
            yield Wanted(plate.name + SUFFIXES[kind], key, plan, [plate])
    elif shown:
        pages = [(p.key(kind), p.page.source, p.page.number, p.is_blank) for p in plates]
        how = plan.inputs[TEMPLATES], recipe(), INK_REVISION
        key = fingerprint(pages, repr(plan.description), plan.texts, how)
        yield Wanted(name + SUFFIXES[kind], key, plan, plates)
