"""What the site showed after the last build."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from ingest.derivatives.tags import origin
from site_build import catalogue


@dataclass(frozen=True, slots=True)
class Published:
    """One page of the site, and the content that its images were made from."""

    document: str
    scan: str
    index: int
    digest: str
    """Empty if its images are lost."""
    halves: tuple[catalogue.Page, ...]
    """One, unless it was split."""


History = Mapping[str, Published]
"""By the page's source."""


def history_of(
    documents: Iterable[catalogue.Document], tag_at: Callable[[str], str | None]
) -> dict[str, Published]:
    pages: dict[str, Published] = {}
    for document in documents:
        for page in document.pages:
            scan, _, number = page.source.rpartition("#")
            if not (scan and number.isdecimal()):
                scan, number = page.source, "1"
            tags = filter(None, (tag_at(image.path) for image in page.images.values()))
            digest = next((origin(tag)[0] for tag in tags), "")
            halves = (*pages[page.source].halves, page) if page.source in pages else (page,)
            pages[page.source] = Published(document.id, scan, int(number) - 1, digest, halves)
    return pages
