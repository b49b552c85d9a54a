"""What the catalogue says of a document besides its images: its address, parts and labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import editorial
from ingest.derivatives.addresses import document_slug, former_document_slugs
from ingest.discover.selection import LOOSE
from ingest.errors import IngestError
from ingest.run import Run
from site_build import catalogue


@dataclass(frozen=True, slots=True)
class Description:
    document: catalogue.Document
    """Without pages."""
    labels: Sequence[editorial.LabelRun]
    split: bool

    @classmethod
    def of(cls, own: editorial.Document) -> "Description":
        slug, *former = dict.fromkeys(
            [*own.slugs, document_slug(own.id), *former_document_slugs(own.id)]
        )
        document = catalogue.Document(
            id=own.id,
            slug=slug,
            title=own.title or ("Loose pages" if own.id == LOOSE else own.id),
            pages=(),
            metadata=own.metadata,
            reading=own.reading,
            fields=own.fields,
            parts=tuple(
                catalogue.Part(p.title, p.numbers, p.metadata, p.fields) for p in own.parts
            ),
            collection=own.collection,
            former_slugs=tuple(sorted(former)),
        )
        return cls(document, own.labels, own.split)

    def with_pages(self, pages: Sequence[tuple[catalogue.Page, bool]]) -> catalogue.Document:
        """Each page or half comes with whether it is on the site. A dropped one still counts."""
        counts = Counter(page.number for page, _ in pages)
        halves = {n: counts[n] or 1 + self.split for run in self.labels for n in run.numbers}
        labels = {n: iter(own) for n, own in editorial.labels_of(self.labels, halves).items()}
        labelled = (
            (replace(p, label=next(labels[p.number]) if p.number in labels else ""), on)
            for p, on in pages
        )
        shown = tuple(page for page, is_on_site in labelled if is_on_site)
        numbers = {page.number for page in shown}
        parts = (
            replace(part, numbers=own)
            for part in self.document.parts
            if (own := tuple(filter(numbers.__contains__, part.numbers)))
        )
        return replace(self.document, pages=shown, parts=tuple(parts))


def with_slugs(
    run: Run, documents: Mapping[str, editorial.Instructions]
) -> Mapping[str, editorial.Instructions]:
    """Adds the slugs that each document has had, as far as no other has taken them since."""
    chosen = {
        name: own.settings["slugs"][0] for name, own in documents.items() if "slugs" in own.settings
    }
    recorded = {name: slugs for name in documents if (slugs := run.lock.slugs(name))}
    if not (chosen or recorded):
        return documents
    by_slug = {slug: name for name, slug in chosen.items()}
    for gone in sorted(run.lock.sections.keys() - documents):  # It may be renamed, with its table.
        slugs = [*run.lock.slugs(gone), document_slug(gone)]
        for name in {by_slug[slug] for slug in slugs if slug in by_slug}:
            recorded[name] = recorded.get(name, []) + slugs
    owners = {document_slug(name): name for name in documents}
    for name, slug in chosen.items():
        if owners.setdefault(slug, name) != name:
            raise IngestError(
                f'{run.project.editorial}: the slug "{slug}" of "{name}" is the address of '
                f'"{owners[slug]}" already. Choose another.'
            )
    found = dict(documents)
    for name, slugs in recorded.items():
        former = [slug for slug in slugs if owners.setdefault(slug, name) == name]
        every = tuple(dict.fromkeys([chosen.get(name, document_slug(name)), *former]))
        found[name] = replace(found[name], settings=found[name].settings | {"slugs": every})
    return found
