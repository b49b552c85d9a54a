"""Gives each published page, and each half of a spread, its text."""

from collections.abc import Iterator, Sequence

from ingest.document.plan import DocumentPlan
from ingest.run import Run
from site_build import catalogue
from site_build.page_text import PageText


def page_texts(
    run: Run, plan: DocumentPlan, pages: Sequence[catalogue.Page]
) -> Iterator[tuple[str, PageText]]:
    """By slug, for those of the `pages` that have one. Halves with equal texts share it."""
    html = run.store.need("texts", plan.texts, dict[int, str])
    for page in pages:
        if page.number in html:
            yield page.slug, PageText(html[page.number])
